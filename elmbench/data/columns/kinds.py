"""A column as it was read: its values, and what the reading decided."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict

from elmbench.data.series.clock import Clock
from elmbench.migrations.pickles import with_later_fields
from elmbench.solvers.arrays import Array

#: A column with more categories than this is target-encoded, not one-hot encoded.
MANY_CATEGORIES = 100
#: More consecutive whole numbers than this are rather counts than codes of classes.
MOST_CODED_CLASSES = 10
#: A reading of a cell is plausible up to this factor beyond the sizes seen in training.
_PLAUSIBLE_FACTOR = 10


class ColumnSchema(BaseModel):
    """`low` and `high` bound a number or a date.

    `decimal`, and a `date_order` such as "d/m" or "m-d", are None where no cell showed them.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    position: int
    kind: Literal["number", "category", "date"] = "number"
    decimal: str | None = None
    unit: str = ""
    date_order: str | None = None
    low: float | None = None
    high: float | None = None
    keeps_case: bool = False
    categories: tuple[str, ...] = ()

    @property
    def label(self) -> str | int:
        return self.name or self.position

    def with_range(self, values: Array) -> "ColumnSchema":
        if self.kind == "category":
            return self
        low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
        return self.model_copy(update={"low": float(low), "high": float(high)}) if low <= high else self

    def with_rounded_range(self) -> "ColumnSchema":
        """Rounded outwards, since each end is some row's value."""
        if self.low is None or self.high is None:
            return self
        if self.low == self.high:
            return self  # all rows have it, and a constant column must be known as one
        width = self.high - self.low
        low, high = _rounded(self.low, width, ROUND_FLOOR), _rounded(self.high, width, ROUND_CEILING)
        return self.model_copy(update={"low": low, "high": high})

    def is_plausible(self, value: float) -> bool:
        """Whether it has about the size of the training values."""
        if self.low is None or self.high is None:
            return False
        smallest, largest = max(self.low, -self.high, 0), max(self.high, -self.low)
        return smallest / _PLAUSIBLE_FACTOR <= abs(value) <= largest * _PLAUSIBLE_FACTOR

    @property
    def near_range(self) -> tuple[float, float]:
        """The training range, and a quarter of it at each end. A constant column has no bounds."""
        if self.low is None or self.high is None or self.low == self.high:
            return -np.inf, np.inf
        margin = (self.high - self.low) / 4
        return self.low - margin, self.high + margin


def _rounded(end: float, width: float, direction: str) -> float:
    """To two digits of its own, or of the range's width if that is finer."""
    exponent = min(Decimal(repr(size)).adjusted() for size in (end or width, width)) - 1
    return float(Decimal(repr(end)).scaleb(-exponent).to_integral_value(direction).scaleb(exponent))


class SeriesSchema(BaseModel):
    """How a table is a series. `known_ahead` has places among the inputs. docs/reference/series.md has the rest."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    time: ColumnSchema
    clock: Clock
    groups: ColumnSchema | None
    lags: int
    horizons: tuple[int, ...]
    known_ahead: tuple[int, ...]
    differences: bool
    calendar: bool
    season: int
    #: If the time is spread over several columns, those.
    time_parts: tuple[ColumnSchema, ...] = ()
    #: Whether a window is scaled by its series and freed of its season. Format version 1 did neither.
    is_scaled: bool = False

    @property
    def time_name(self) -> str:
        return "time" if self.time_parts else self.time.name

    def __setstate__(self, state: dict[Any, Any]) -> None:
        super().__setstate__(with_later_fields(type(self), state))


class Column(NamedTuple):
    """`values` (n,) are numbers, days since 1970, or places in the categories; NaN is missing."""

    values: Array
    schema: ColumnSchema

    @property
    def categories(self) -> tuple[str, ...]:
        return self.schema.categories
