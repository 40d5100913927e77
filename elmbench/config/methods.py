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

    imputer: Imputer | None = None
    indicators: bool = False
    train_on: Literal["all", "complete"] = "all"
    unmasked: bool = False
    tune: Space = {}


class Tuning(Section):
    """How every method with a `tune` searches. `metric` has at most one for each task."""

    metric: Metrics | None = None
    budget: int = Field(default=50, ge=1, le=100_000)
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
    title: Name | None = None
    method: str | None = None
    estimator: Annotated[Any, BeforeValidator(_estimator), PlainSerializer(_estimator_as_text)] = None
    params: dict[str, Any] = {}
    sweep: Grid = {}
    overrides: list[Override] = []
    #: True stands for a built-in method's own space.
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
