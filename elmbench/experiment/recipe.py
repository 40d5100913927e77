"""A config's method, resolved and checked: all that a worker needs to build its estimator."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

from elmbench.data.digest import digest_values
from elmbench.errors import ParameterError, unknown
from elmbench.experiment.machine import versions
from elmbench.experiment.registry import METHODS, Method
from elmbench.experiment.schema import MethodConfig
from elmbench.experiment.yaml_loader import Location, Source

NUMERICAL_PACKAGES = ("numpy", "scipy", "scikit-learn")


@dataclass(frozen=True, eq=False)
class Recipe:
    """`name` labels the scores. `params` are the config's; `resolved` adds the estimator's defaults."""

    name: str
    method: Method
    params: dict[str, Any]
    resolved: dict[str, Any]

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything about the method that can change a score, and so not with its name."""
        packages = versions((*NUMERICAL_PACKAGES, *self.method.packages))
        return digest_values(self.method.estimator, self.method.version, self.resolved, packages)

    def build(self, seed: int) -> Any:
        if self.method.preload:
            import_module(self.method.preload)
        return resolve_name(self.method.estimator)(**{"random_state": seed, **self.params})


class Recipes:
    """One method of a config, with its overrides. Building this checks every parameter."""

    def __init__(self, config: MethodConfig, source: Source, location: Location) -> None:
        self.config, self._source, self._location = config, source, location
        key = config.method or config.name
        if key not in METHODS:
            raise source.error((*location, "method"), unknown("method", key, METHODS))
        self.method = METHODS[key]
        self.title = self.method.title if config.name == key else config.name
        self.default = self._resolve([])
        for index in range(len(config.overrides)):
            self._resolve([index])

    def on(self, dataset: str) -> Recipe:
        """The recipe for one data set. Of several matching overrides the later wins."""
        matching = [i for i, override in enumerate(self.config.overrides) if override.dataset in (None, dataset)]
        return self._resolve(matching) if matching else self.default

    def _resolve(self, overrides: list[int]) -> Recipe:
        params = dict(self.config.params)
        places: dict[str, Location] = {key: ("params", key) for key in params}
        for index in overrides:
            params |= self.config.overrides[index].params
            places |= {key: ("overrides", index, "params", key) for key in self.config.overrides[index].params}
        try:
            estimator = _checked(resolve_name(self.method.estimator), params)
        except ParameterError as error:
            location = (*self._location, *places.get(error.parameter, ()))
            raise self._source.error(location, f"{self.config.name}: {error}") from error
        return Recipe(self.config.name, self.method, params, estimator.get_params(deep=False))


def _checked(estimator_class: type, params: dict[str, Any]) -> Any:
    known = estimator_class().get_params()
    for key in params:
        if key not in known:
            raise ParameterError(key, unknown("parameter", key, known))
    estimator = estimator_class(**params)
    estimator.check_params()
    return estimator
