"""The kinds of value that the sections of a config share."""

from collections.abc import Callable, Collection
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from elmbench.config.space import dimension
from elmbench.data.corruptions.kinds import MISSING, NOISE, kinds_along
from elmbench.data.formats.settings import as_list
from elmbench.errors import unknown
from elmbench.results.metrics import METRICS, trained_metric

#: Of one data set: its repeats times its folds.
MOST_SPLITS = 100_000


def _printable(name: str) -> str:
    if not name.strip() or not name.replace("\u200c", "").replace("\u200d", "").isprintable() or len(name) > 120:
        raise ValueError("a name must be one line of 1 to 120 printable characters")
    return name


def _as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _rate(value: float) -> float:
    if not 0 <= value < 1:
        raise ValueError(f"a rate must be at least 0 and below 1 (0.15 for 15%), not {value:g}")
    return float(value)


def _metric(name: str) -> str:
    """One with a colon is a user's function. Those of the training rows are checked with the whole config."""
    if ":" not in name and name not in METRICS and not trained_metric(name):
        raise ValueError(unknown("metric", name, METRICS))
    return name


def _searchable(given: Any) -> Any:
    dimension(given)
    return given


def one_of(kind: str, known: Callable[[], Collection[str]]) -> AfterValidator:
    """Holds a name to the entries of one of the tables of choices."""

    def check(name: str) -> str:
        if name not in known():
            raise ValueError(unknown(kind, name, known()))
        return name

    return AfterValidator(check)


Mechanism = Annotated[str, one_of("mechanism", lambda: kinds_along(MISSING))]
NoiseKind = Annotated[str, one_of("kind of noise", lambda: kinds_along(NOISE))]
MetricName = Annotated[str, AfterValidator(_metric)]
Metrics = Annotated[list[MetricName], BeforeValidator(as_list), Field(min_length=1)]
Imputer = Literal["mean", "knn", "iterative"]
Paper = Literal["trop-elm-2011", "multi-elm-2021"]
Rate = Annotated[float, AfterValidator(_rate)]
Grid = dict[str, Annotated[list[Any], Field(min_length=1)]]
Space = dict[str, Annotated[Any, AfterValidator(_searchable)]]
Name = Annotated[str, BeforeValidator(_as_text), AfterValidator(_printable)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class Named(Section):
    """A list item that may be written as just its name."""

    #: Its label in `scores.csv` and in the tables.
    name: Name

    @model_validator(mode="before")
    @classmethod
    def _expand(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value
