"""What a config may say of its methods and their tuning."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    WrapValidator,
    model_validator,
)

from elmbench.config.fields import Grid, Imputer, Metrics, Name, Named, Rate, Section, Space, one_of
from elmbench.data.case import Case
from elmbench.data.task import Task


class Override(Section):
    """Parameters for one data set, one missing rate, one task, or several of these at once."""

    dataset: Name | None = None
    rate: Rate | None = None
    task: Task | None = None
    params: dict[str, Any]

    def matches(self, case: Case, task: Task | None) -> bool:
        return (
            self.dataset in (None, case.dataset)
            and self.rate in (None, case.missing_rate)
            and self.task in (None, task)
        )


class Preprocessing(Section):
    """What is done around an estimator."""

    #: `mean`, `knn` or `iterative`, fitted on the training rows. `knn` averages the five nearest neighbours, as
    #: scikit-learn's imputer does; of equally near rows it takes the first.
    imputer: Imputer | None = None
    #: `true` adds a 0/1 input for each column with missing training values. It needs an `imputer`.
    indicators: bool = False
    #: `complete` fits the estimator to complete rows only. The imputer still fills test rows.
    train_on: Literal["all", "complete"] = "all"
    #: `true` gives the method the data before any value was hidden. It then shows the loss in accuracy, and is not
    #: ranked.
    unmasked: bool = False
    tune: Space = {}


class Tuning(Section):
    """How every method with a `tune` searches. `metric` has at most one for each task."""

    #: Any metric, or a list of one for each task. By default the mean squared error, or the log loss. It is computed on
    #: all folds' predictions together, so a rare class counts even if some folds lack it.
    metric: Metrics | None = None
    #: The number of trials. A trial is one setting, fitted to each fold.
    budget: int = Field(default=50, ge=1, le=100_000)
    #: `random`, `grid` or `tpe`.
    search: Annotated[str, one_of("search", lambda: ("random", "grid", "tpe"))] = "random"


@dataclass(frozen=True)
class Given:
    """An estimator object or class in a config. It is wrapped, since some refuse to say whether they are true."""

    estimator: Any


def method_name(estimator: object) -> str:
    return estimator.__name__ if isinstance(estimator, type) else type(estimator).__name__


def _estimator(value: Any) -> Any:
    if isinstance(value, str | Given | None):
        return value
    if not hasattr(value, "fit"):
        raise ValueError(f'give "file.py:Class", or an object with the methods fit and predict, not {value!r:.60}')
    return Given(value)


def _space_or_flag(value: Any, validate: Callable[[Any], Any]) -> Any:
    return (value or {}) if isinstance(value, bool) else validate(value)


def _estimator_as_text(value: Any) -> Any:
    return method_name(value.estimator) if isinstance(value, Given) else value


class MethodConfig(Preprocessing, Named):
    #: Another label for the tables.
    title: Name | None = None
    #: A built-in or installed method. By default `name`.
    method: str | None = None
    #: In place of `method`, your own class as `file.py:Class` or `module:Class`, or a Matlab function as `file.m`.
    estimator: Annotated[Any, BeforeValidator(_estimator), PlainSerializer(_estimator_as_text)] = None
    #: The estimator's arguments, passed as they are. A list is one value, not a search.
    params: dict[str, Any] = {}
    #: `{parameter: [values]}` gives one method for each combination, named like `elm[n_neurons=50]`.
    sweep: Grid = {}
    #: Other `params` for one data set, missing rate or task: a list of `{dataset, rate, task, params}`. Any condition
    #: may be left out, and later entries win.
    overrides: list[Override] = []
    #: Values or a range for each parameter, or `true` for a built-in method's own ranges. Each fit chooses by
    #: cross-validation in its training rows.
    tune: Annotated[Space, WrapValidator(_space_or_flag), PlainSerializer(lambda space: space)] = {}

    @property
    def tuned_keys(self) -> set[str]:
        """Those that the config itself lists."""
        return set(self.tune) if isinstance(self.tune, dict) else set()

    @model_validator(mode="before")
    @classmethod
    def _name_after_method(cls, value: Any) -> Any:
        if hasattr(value, "fit"):
            value = {"estimator": value}
        if not isinstance(value, dict) or "name" in value:
            return value
        named = value.get("method") or value.get("estimator")
        if named is None:
            return value
        if isinstance(named, str) and named.endswith(".m"):
            return {"name": PurePath(named).stem, **value}
        return {"name": named.rpartition(":")[2] if isinstance(named, str) else method_name(named), **value}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.method and self.estimator:
            raise ValueError("give either `method` or `estimator`, not both")
        if self.indicators and not self.imputer:
            raise ValueError("`indicators` needs an `imputer`")
        fixed = {*self.params, *(key for override in self.overrides for key in override.params)}
        if twice := (fixed & {*self.sweep, *self.tuned_keys}) | (self.sweep.keys() & self.tuned_keys):
            raise ValueError(f"{min(twice)!r} may be in only one of `params`, `sweep` and `tune`")
        return self
