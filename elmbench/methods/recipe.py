"""A config's method, resolved: all that a worker needs to build its estimator."""

import gc
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module, metadata
from pkgutil import resolve_name
from typing import Any

from elmbench.config.methods import Treatment
from elmbench.data.digest import digest_values
from elmbench.data.tables.cells import value_of
from elmbench.data.task import CLASSIFICATION, Task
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


def place_of(label: str, classes: tuple[str, ...]) -> int | None:
    """Of the class that is written so, or else of the only one that is the same number: a config's 1 may be 1.0."""
    places = [place for place, other in enumerate(classes) if other == label]
    places = places or [place for place, other in enumerate(classes) if value_of(other) == value_of(label)]
    return places[0] if len(places) == 1 else None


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
    treatment: Treatment
    takes_nan: bool
    takes_groups: bool
    #: None if it is not tuned, or tries every combination of its lists.
    search: Search | None = None
    classes: tuple[str, ...] = ()

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything about the method that can change a score, and so not with its name."""
        packages = versions((*NUMERICAL_PACKAGES, *self.method.packages))
        parts = [self.method.estimator, self.method.version, self._by_place(self._keyed_params), packages]
        # Going without the mask shows in the fit's key instead, so that such a fit serves every rate.
        if treatment := self.treatment.model_dump(exclude_defaults=True, exclude={"unmasked"}):
            parts.append(treatment)
        if self.plugin:
            parts.append(self.plugin.digest)
        if self.treatment.imputer in IMPUTER_VERSIONS:
            parts.append(IMPUTER_VERSIONS[self.treatment.imputer])
        if self._objects_weights or (self.weighted_labels(self.classes) and "class_weight" in self.treatment.tune):
            parts.append(self.classes)
        if self.treatment.tune and self.task == CLASSIFICATION:
            parts.append("stratified folds")  # which format version 1 did not have
        if self.method.estimator.startswith("elmbench:MultiELM") and self.resolved["alpha"] is None:
            parts.append("a penalty for complete rows too")  # which format version 3 did not have
        if self.search:
            parts.append([self.search.key, versions(self.search.packages)])
        return digest_values(*parts)

    @property
    def _keyed_params(self) -> dict[str, Any]:
        """A new argument of our estimators is left out while it does nothing, so that stored fits stay valid."""
        if self.plugin or not self.method.estimator.startswith("elmbench"):
            return self.resolved
        idle = {"copies": self.resolved.get("copies"), "n_jobs": self.resolved.get("n_jobs"), "clip": False, "alpha": 0}
        idle |= {"effort": "full", "normalize": "before", "tune_layers": 1, "decide": "probability", "forgetting": 1}
        idle |= dict.fromkeys(self.method.added)
        return {key: value for key, value in self.resolved.items() if key not in idle or value != idle[key]}

    @property
    def merges_copies(self) -> bool:
        """Whether it may. That shows in the key of a fit whose rows have copies."""
        return self.resolved.get("copies", "merge" if self.plugin else "keep") == "merge"

    def weighted_labels(self, classes: tuple[str, ...]) -> list[str]:
        """The labels that a `class_weight` names, as given or in any setting that `tune` tries."""
        given = [value for key, value in self.params.items() if _is_class_weight(key)]
        tried = [value for key, values in self.treatment.tune.items() if _is_class_weight(key) for value in values]
        settings = [*given, *tried, *self._by_label(classes).values()]
        return [str(label) for weights in settings if isinstance(weights, dict) for label in weights]

    @cached_property
    def _objects_weights(self) -> dict[str, dict[Any, Any]]:
        """The class weights that an estimator object, or a part of it, was given."""
        template = self.plugin.factory if isinstance(self.plugin, ObjectPlugin) else None
        settings = template.settings() if isinstance(template, Template) else {}
        return {key: value for key, value in settings.items() if _is_class_weight(key) and isinstance(value, dict)}

    def _by_label(self, classes: tuple[str, ...]) -> dict[str, dict[Any, Any]]:
        """Those of them that name labels. If they name none, but only numbers from 0, they mean the classes' places."""
        return {
            key: weights
            for key, weights in self._objects_weights.items()
            if any(place_of(str(label), classes) is not None or label not in range(len(classes)) for label in weights)
        }

    def load(self) -> Any:
        """The estimator's class, with all that it needs imported."""
        if self.method.preload:
            _import_large(self.method.preload)
        return self.plugin.load() if self.plugin else resolve_name(self.method.estimator)

    def build(self, seed: int, **chosen: Any) -> Any:
        seeded = {"random_state": seed} if "random_state" in self.resolved else {}
        return self.load()(**self._by_place(seeded | self._by_label(self.classes) | self.params | chosen))

    def _by_place(self, params: dict[str, Any]) -> dict[str, Any]:
        """A config names classes by their labels, and an estimator meets their places."""
        return params | {
            key: {place_of(str(label), self.classes): weight for label, weight in weights.items()}
            for key, weights in params.items()
            if self.classes and _is_class_weight(key) and isinstance(weights, dict)
        }


def _is_class_weight(parameter: str) -> bool:
    """Also of a pipeline's step, and as CatBoost spells it."""
    return parameter.rpartition("__")[2] in ("class_weight", "class_weights")
