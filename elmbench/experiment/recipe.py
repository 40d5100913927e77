"""A config's method, resolved: all that a worker needs to build its estimator."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

from elmbench.data.digest import digest_values
from elmbench.experiment.machine import versions
from elmbench.experiment.plugins import Plugin
from elmbench.experiment.registry import Method
from elmbench.experiment.schema import Treatment

NUMERICAL_PACKAGES = ("numpy", "scipy", "scikit-learn")


@dataclass(frozen=True, eq=False)
class Recipe:
    """`name` labels the scores. `params` are the config's; `resolved` adds the estimator's defaults."""

    name: str
    method: Method
    plugin: Plugin | None
    params: dict[str, Any]
    resolved: dict[str, Any]
    treatment: Treatment
    takes_nan: bool

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything about the method that can change a score, and so not with its name."""
        packages = versions((*NUMERICAL_PACKAGES, *self.method.packages))
        # Going without the mask shows in the fit's key instead, so that such a fit serves every rate.
        treatment = self.treatment.model_dump(exclude_defaults=True, exclude={"unmasked"})
        optional = filter(None, [treatment, self.plugin and self.plugin.digest])
        return digest_values(self.method.estimator, self.method.version, self.resolved, packages, *optional)

    def load(self) -> Any:
        """The estimator's class, with all that it needs imported."""
        if self.method.preload:
            import_module(self.method.preload)
        return self.plugin.load() if self.plugin else resolve_name(self.method.estimator)

    def build(self, seed: int, **chosen: Any) -> Any:
        seeded = {"random_state": seed} if "random_state" in self.resolved else {}
        return self.load()(**(seeded | self.params | chosen))
