"""The versions of the installed libraries behind a user's code, so that a fit is repeated when one is upgraded."""

import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from importlib import metadata

#: Every fit's key has the versions of these already.
_IN_EVERY_KEY = {"numpy", "scipy", "sklearn", "scikit-learn", "elmbench"}


def library_versions(modules: Iterable[str]) -> list[str]:
    """Such as "lightgbm 4.5.0", for the distributions that provide these modules and for all that those require."""
    names = {module.partition(".")[0] for module in modules} - _IN_EVERY_KEY - sys.stdlib_module_names
    queue = [distribution for name in names for distribution in _providers().get(name, ())]
    found: dict[str, str] = {}
    while queue:
        name = re.sub(r"[-_.]+", "-", queue.pop()).lower()
        if name in found or name in _IN_EVERY_KEY:
            continue
        with suppress(metadata.PackageNotFoundError):  # it is required on other platforms only
            version, required = _described(name)
            found[name] = version
            queue += required
    return sorted(f"{name} {version}" for name, version in found.items())


@cache
def _providers() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


@cache
def _described(name: str) -> tuple[str, list[str]]:
    """A distribution's version, and the names of those that it requires without an extra."""
    distribution = metadata.distribution(name)
    lines = [line for line in distribution.requires or () if "extra" not in line.partition(";")[2]]
    return distribution.version, [re.split(r"[^\w.-]", line)[0] for line in lines]
