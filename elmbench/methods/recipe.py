"""A config's method, resolved: all that a worker needs to build its estimator."""

import gc
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module, metadata
from pkgutil import resolve_name
from typing import Any

from elmbench.config.methods import Preprocessing
from elmbench.data.digest import digest_values
from elmbench.data.task import Task
from elmbench.methods.class_weights import by_place, means_places, weighted_labels
from elmbench.methods.matlab import process
from elmbench.methods.matlab.plugin import MatlabPlugin
from elmbench.methods.objects import ObjectPlugin, Template
from elmbench.methods.plugins import Plugin
from elmbench.methods.registry import Method
from elmbench.methods.search import Search

NUMERICAL_PACKAGES = ("numpy", "scipy", "scikit-learn")
#: As a method's `version`, for the imputers whose results have ever changed.
IMPUTER_VERSIONS = {"knn": 2}


@cache
def versions(packages: tuple[str, ...]) -> dict[str, str | None]:
    def version(package: str) -> str | None:
        try:
            return metadata.version(package)
        except metadata.PackageNotFoundError:
            return None

    return {package: version(package) for package in packages}


@cache
def _import_large(module: str) -> None:
    """Without the garbage collector, which takes a third of the time of importing PyTorch."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        import_module(module)
    finally:
        if was_enabled:
            gc.enable()


@dataclass(frozen=True, eq=False)
class Recipe:
    """`name` labels the scores. `params` are the config's; `resolved` adds the estimator's defaults.

    `classes` are the labels of the data set that it is for.
    """

    name: str
    task: Task
    method: Method
    plugin: Plugin | ObjectPlugin | None
    params: dict[str, Any]
    resolved: dict[str, Any]
    preprocessing: Preprocessing
    takes_nan: bool
    takes_groups: bool
    #: Whether its tags say that it learns several targets at once.
    takes_outputs: bool
    #: None if it is not tuned, or tries every combination of its lists.
    search: Search | None = None
    classes: tuple[str, ...] = ()

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything about the method that can change a score, and so not with its name."""
        params = {key: value for key, value in self.resolved.items() if key != "n_jobs" or self.plugin}
        has_weights = self._objects_weights or weighted_labels(self.preprocessing.tune)
        return digest_values(
            self.method.estimator,
            self.plugin.digest if self.plugin else self.method.version,
            by_place(params, self.classes),
            versions((*NUMERICAL_PACKAGES, *self.method.packages)),
            # Going without the mask shows in the fit's key instead, so that such a fit serves every rate.
            self.preprocessing.model_dump(exclude_defaults=True, exclude={"unmasked"}),
            IMPUTER_VERSIONS.get(self.preprocessing.imputer or ""),
            self.classes if has_weights else None,
            self.search and [self.search.key, versions(self.search.packages)],
        )

    @property
    def weighted_labels(self) -> list[str]:
        """Those that class weights name, as given or in any setting that `tune` tries."""
        return [
            str(label)
            for it in (self._objects_weights | self.params, self.preprocessing.tune)
            for label in weighted_labels(it)
        ]

    @cached_property
    def _objects_weights(self) -> dict[str, Any]:
        """The parameters of an estimator object, or of its parts, that weigh classes by their labels."""
        template = self.plugin.factory if isinstance(self.plugin, ObjectPlugin) else None
        settings = template.settings() if isinstance(template, Template) and self.classes else {}
        return {key: it for key, it in settings.items() if not means_places(weighted_labels({key: it}), self.classes)}

    def load(self) -> Any:
        """The estimator's class, with all that it needs imported or started, so that no fit is timed with that."""
        if self.method.preload:
            _import_large(self.method.preload)
        if isinstance(self.plugin, MatlabPlugin):
            process.running()
        return self.plugin.load() if self.plugin else resolve_name(self.method.estimator)

    def build(self, seed: int, **chosen: Any) -> Any:
        seeded = {"random_state": seed} if "random_state" in self.resolved else {}
        return self.load()(**by_place(seeded | self._objects_weights | self.params | chosen, self.classes))
