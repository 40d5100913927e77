"""From a config's methods to recipes. Every import and parameter is checked here, before any fit."""

import inspect
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import prod
from pathlib import PurePath
from pkgutil import resolve_name
from typing import Any

from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import get_tags

from elmbench.config.methods import Given, MethodConfig, Preprocessing, Tuning, method_name
from elmbench.config.space import Range, dimension
from elmbench.config.yaml_loader import Location, Source
from elmbench.data.case import Case
from elmbench.data.dataset import Dataset
from elmbench.data.digest import to_text
from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.errors import InputError, ParameterError, unknown
from elmbench.methods.class_weights import place_of
from elmbench.methods.matlab.plugin import MatlabPlugin, find_function
from elmbench.methods.objects import ObjectPlugin, Template, object_plugin
from elmbench.methods.plugins import Plugin, entry_points, find_plugin
from elmbench.methods.recipe import Recipe
from elmbench.methods.registry import METHODS, Method
from elmbench.methods.routing import takes_groups
from elmbench.methods.search import Search, combinations, resolve_searches
from elmbench.methods.spaces import SPACES

MAX_COMBINATIONS = 1000


def resolve_methods(
    entries: Sequence[MethodConfig],
    tuning: Tuning | None,
    tasks: list[Task],
    source: Source,
    imputer: str | None = None,
) -> list["Recipes"]:
    """One for each method, and for each combination of values in its `sweep`. `imputer` serves those that need one."""
    resolved: dict[str, Recipes] = {}
    searches = resolve_searches(tuning or Tuning(), tasks, source) if any(entry.tune for entry in entries) else {}
    for index, entry in enumerate(entries):
        location = ("methods", index)
        # Without `tuning`, lists of values are tried whole.
        is_whole = not tuning and entry.tune is not True and all(isinstance(it, list) for it in entry.tune.values())
        its_searches = searches if entry.tune and not is_whole else {}
        for key, grid in (("sweep", entry.sweep), ("tune", entry.tune if is_whole else {})):
            if prod(map(len, grid.values())) > MAX_COMBINATIONS:
                raise source.error((*location, key), f"{key} may have at most {MAX_COMBINATIONS} combinations")
        method, plugin = _find(entry, source, location)
        for swept in combinations(entry.sweep):
            recipes = Recipes(entry, method, plugin, swept, tasks, its_searches, source, location)
            if imputer and not entry.imputer and not recipes.takes_nan:
                imputed = entry.model_copy(update={"imputer": imputer})
                recipes = Recipes(imputed, method, plugin, swept, tasks, its_searches, source, location)
            if resolved.setdefault(recipes.name, recipes) is not recipes:
                raise source.error(location, f"{recipes.name!r} is in methods twice; each needs its own name")
    return list(resolved.values())


def _find(entry: MethodConfig, source: Source, location: Location) -> tuple[Method, Plugin | ObjectPlugin | None]:
    if isinstance(entry.estimator, Given):
        try:
            given = object_plugin(entry.estimator.estimator)
        except InputError as error:
            raise source.error(location, f"{entry.name}: {error}") from error
        return Method(method_name(entry.estimator.estimator), entry.name, "", cost=1), given
    key = entry.method or entry.name
    if not entry.estimator and key not in entry_points() and key in METHODS:
        return METHODS[key], None
    if not (reference := entry.estimator or entry_points().get(key)):
        raise source.error((*location, "method"), unknown("method", key, [*METHODS, *entry_points()]))
    try:
        is_matlab = reference.endswith(".m")
        plugin = find_function(source.folder / reference) if is_matlab else find_plugin(reference, source.folder)
    except InputError as error:
        raise source.error((*location, "estimator"), f"{entry.name}: {error}") from error
    return Method(PurePath(reference).name, entry.name, "", cost=1), plugin


class Recipes:
    """One method of a run, with its overrides."""

    def __init__(
        self,
        config: MethodConfig,
        method: Method,
        plugin: Plugin | ObjectPlugin | None,
        swept: dict[str, Any],
        tasks: list[Task],
        searches: dict[Task, Search],
        source: Source,
        location: Location,
    ) -> None:
        self.config, self.method, self._searches = config, method, searches
        self._plugin, self.swept, self._source, self._location = plugin, swept, source, location
        suffix = "".join(f"[{key}={to_text(value)}]" for key, value in swept.items())
        self.name = config.name + suffix
        self.plain_title = config.title or (method.title if METHODS.get(config.name) is method else config.name)
        self.title = self.plain_title + suffix
        self._resolved: dict[tuple[Task, tuple[int, ...]], Recipe] = {}
        suited = [task for task in tasks if self.suits(task)]
        if not suited:  # its parameters are checked all the same
            suited = [CLASSIFICATION if self.suits(CLASSIFICATION) else REGRESSION]
        recipes = [self.for_task(task) for task in suited]
        self.takes_nan = all(recipe.takes_nan for recipe in recipes)
        for task, index in product(suited, range(len(config.overrides))):
            if config.overrides[index].task in (None, task):
                self._resolve(task, (index,))

    def suits(self, task: Task) -> bool:
        if self._plugin is None:
            return self.method.does(task)
        factory = self._plugin.load()
        if isinstance(factory, Template):
            kind = get_tags(factory.estimator).estimator_type if isinstance(factory.estimator, BaseEstimator) else None
            return kind != ("regressor" if task == CLASSIFICATION else "classifier")
        other_kind = RegressorMixin if task == CLASSIFICATION else ClassifierMixin
        return not (isinstance(factory, type) and issubclass(factory, other_kind))

    def for_task(self, task: Task) -> Recipe:
        """The recipe where no override applies."""
        return self._resolve(task, ())

    def on(self, dataset: Dataset, case: Case) -> Recipe:
        """The recipe for one case of a data set. Of several matching overrides the later wins."""
        if not self.suits(dataset.task):
            raise self.error(f"it cannot do {dataset.task}, which is the task of {dataset.name}")
        matching = tuple(
            index for index, override in enumerate(self.config.overrides) if override.matches(case, dataset.task)
        )
        recipe = self._resolve(dataset.task, matching)
        if dataset.task != CLASSIFICATION:
            return recipe
        recipe = replace(recipe, classes=dataset.classes)
        for label in recipe.weighted_labels:
            if place_of(label, dataset.classes) is None:
                raise self.error(unknown(f"class of {dataset.name}", label, dataset.classes), "params", "class_weight")
        return recipe

    def error(self, message: str, *place: str | int) -> InputError:
        return self._source.error((*self._location, *place), f"{self.config.name}: {message}")

    def _resolve(self, task: Task, overrides: tuple[int, ...]) -> Recipe:
        if (task, overrides) in self._resolved:
            return self._resolved[task, overrides]
        method = self.method.for_task(task)
        layers: list[tuple[Location, dict[str, Any]]] = [(("params",), dict(method.params) | self.config.params)]
        layers += [(("overrides", index, "params"), self.config.overrides[index].params) for index in overrides]
        layers += [(("sweep",), self.swept)]
        params = {key: value for _, values in layers for key, value in values.items()}
        factory = self._plugin.load() if self._plugin else resolve_name(method.estimator)
        space = self._own_space(factory, params) if self.config.tune is True else self.config.tune
        space = {name: _in_whole_numbers(factory, params, name, given) for name, given in space.items()}
        search = self._searches.get(task) if space else None
        places = {key: (*place, key) for place, values in [*layers, (("tune",), space)] for key in values}
        try:
            estimators = [_checked(factory, params | tried) for tried in (_extremes if search else combinations)(space)]
        except ParameterError as error:
            raise self.error(str(error), *places.get(error.parameter, ())) from error
        except Exception as error:
            raise self.error(f"{type(error).__name__}: {error}", "params") from error
        preprocessing = Preprocessing(
            tune=space, **{key: getattr(self.config, key) for key in Preprocessing.model_fields.keys() - {"tune"}}
        )
        resolved = _defaults(factory) | params
        takes_nan = method.ignores_inputs or _has_tag(estimators[0], "input_tags", "allow_nan")
        takes_nan |= isinstance(self._plugin, MatlabPlugin) and self._plugin.allows_nan
        groups = takes_groups(estimators[0])
        outputs = _has_tag(estimators[0], "target_tags", "multi_output")
        recipe = Recipe(
            self.name, task, method, self._plugin, params, resolved, preprocessing, takes_nan, groups, outputs, search
        )
        return self._resolved.setdefault((task, overrides), recipe)

    def _own_space(self, factory: Any, fixed: dict[str, Any]) -> dict[str, Any]:
        """For `tune: true`, without what the config has fixed, and what only the other task's estimator takes."""
        name = self.config.method or self.config.name
        if self._plugin or name not in SPACES:
            raise self.error("it has no space of its own; under `tune`, give its parameters' values or ranges", "tune")
        known = _defaults(factory)
        return {key: values for key, values in SPACES[name].items() if key in known and key not in fixed}


def _in_whole_numbers(factory: Any, params: dict[str, Any], name: str, given: Any) -> Any:
    """A `log` range between whole numbers becomes one of whole numbers, if the parameter takes no others."""
    if not isinstance(given, dict) or not all(type(end) is int for end in given.get("log", [None])):
        return given
    try:
        estimator = _checked(factory, params | {name: given["log"][1] - 0.5})
    except Exception:  # any other fault is reported when the whole numbers are tried
        return {"log_int": given["log"]}
    checks_itself = hasattr(estimator, "check_params") or hasattr(estimator, "_parameter_constraints")
    default = _defaults(factory).get(name)
    return {"log_int": given["log"]} if not checks_itself and type(default) is int else given


def _extremes(space: dict[str, Any]) -> list[dict[str, Any]]:
    """Each listed value and each end of a range, one parameter at a time."""
    dimensions = {name: dimension(given) for name, given in space.items()}
    values = {name: it.values(2) if isinstance(it, Range) else it for name, it in dimensions.items()}
    first = {name: listed[0] for name, listed in values.items()}
    return [first | {name: value} for name, listed in values.items() for value in listed]


def _defaults(factory: Any) -> dict[str, Any]:
    """Plain defaults only: the text of another object may hold its address, and the source's digest covers it."""

    def plain(value: Any) -> bool:
        return (
            all(map(plain, value)) if isinstance(value, list | tuple) else isinstance(value, str | int | float | None)
        )

    if isinstance(factory, Template):
        own = factory.estimator.get_params(deep=False) if hasattr(factory.estimator, "get_params") else {}
        return {"random_state": None} | {key: value if plain(value) else None for key, value in own.items()}
    named = [
        p for p in inspect.signature(factory).parameters.values() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
    ]
    return {p.name: p.default if plain(p.default) else None for p in named}


def _checked(factory: Any, params: dict[str, Any]) -> Any:
    known = _defaults(factory)
    open_ended = any(p.kind is p.VAR_KEYWORD for p in inspect.signature(factory).parameters.values())
    for key in params:
        if key not in known and not open_ended:
            raise ParameterError(key, unknown("parameter", key, known))
    estimator = factory(**(({"random_state": 0} if "random_state" in known else {}) | params))
    for required in ("fit", "predict"):
        # A StackingRegressor hides its method until it is fitted, so its class is asked too.
        if not any(callable(getattr(it, required, None)) for it in (estimator, type(estimator))):
            raise TypeError(f"{type(estimator).__name__} has no {required} method")
    if hasattr(estimator, "check_params"):
        estimator.check_params()
    elif hasattr(estimator, "_parameter_constraints"):  # scikit-learn's own estimators check only in fit
        estimator._validate_params()
    return estimator


def _has_tag(estimator: Any, group: str, name: str) -> bool:
    try:
        return bool(getattr(getattr(get_tags(estimator), group), name))
    except AttributeError:
        return False
