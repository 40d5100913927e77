"""The even steps of a series: numbers, seconds, days, weekdays or months."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict

from elmbench.solvers.arrays import Array

SECONDS_IN_DAY = 86_400
_SHORTEST_MONTH = 28
#: Daily data without a weekend are taken for weekdays once they have this many dates.
_ENOUGH_WEEKDAYS = 10
#: For each unit but "number": its length in days, and how many of it make the usual season.
_UNITS = {"second": (1 / SECONDS_IN_DAY, SECONDS_IN_DAY), "day": (1.0, 7), "weekday": (1.0, 5), "month": (30.4, 12)}
_WEEKS_IN_YEAR = 52


class Clock(BaseModel):
    """One step of the series is `step` of the `unit`.

    A moment is a number, or a date as days since 1970 by the local clock. `offsets` are that clock's lead on UTC,
    in days.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    unit: Literal["number", "second", "day", "weekday", "month"]
    step: float = 1.0

    @classmethod
    def of(cls, moments: Array, offsets: Array | None) -> "Clock":
        """With the usual distance between these moments, of which two must differ. Numbers have no `offsets`."""
        unstepped = cls(unit="number" if offsets is None else _unit_of(np.unique(moments)))
        step = _lower_median(np.diff(np.unique(unstepped.ticks(moments, offsets))))
        return cls(unit=unstepped.unit, step=float(f"{step:.9g}"))

    def ticks(self, moments: Array, offsets: Array | None) -> Array:
        """In its unit. Steps shorter than a day go by the time that has passed, whatever the local clock does."""
        if self.unit == "second":
            return np.round((moments if offsets is None else moments - offsets) * SECONDS_IN_DAY, 3)
        if self.unit == "month":
            return _days(moments).astype("datetime64[M]").astype(np.float64)
        if self.unit == "weekday":
            return np.busday_count(np.datetime64("1970-01-01"), _days(moments)).astype(np.float64)
        return moments

    def after(self, moments: Array, n_steps: int) -> float:
        """The moment so many steps after the last of a series' `moments`."""
        moment, count = float(moments.max()), n_steps * self.step
        if self.unit == "weekday":
            return float(np.busday_offset(_days(moment), round(count), roll="backward").astype(np.float64)) + moment % 1
        if self.unit == "month":
            dates = self.shown(moments)
            last = dates.max()
            day = last.day
            if last.is_month_end:  # a short month may hide the series' day
                day = 31 if dates.is_month_end.all() else int(dates.day.max())
            later = last + pd.DateOffset(months=round(count), day=day)
            return float((later - pd.Timestamp(0)) / pd.Timedelta(days=1))
        return moment + (count / SECONDS_IN_DAY if self.unit == "second" else count)

    def shown(self, moments: Array) -> Any:
        """As dates, or as numbers that are whole where they can be."""
        if self.unit != "number":
            return pd.DatetimeIndex(np.round(moments * SECONDS_IN_DAY * 1000).astype(np.int64).view("datetime64[ms]"))
        return moments.astype(np.int64) if (moments % 1 == 0).all() else moments

    @property
    def days(self) -> float:
        """About how long a step of dates is."""
        return _UNITS[self.unit][0] * self.step

    @property
    def season(self) -> int:
        """The steps in a day, a week or a year, whichever is next. 1 where none fits."""
        if self.unit == "number":
            return 1
        if (self.unit, self.step) == ("day", 7):
            return _WEEKS_IN_YEAR
        count = _UNITS[self.unit][1] / self.step
        return int(count) if count.is_integer() else 1

    def __str__(self) -> str:
        count, unit = self.step, str(self.unit)
        if unit == "number":
            return f"{count:g}"
        for seconds, name in ((3600, "hour"), (60, "minute")):
            if unit == "second" and count % seconds == 0:
                count, unit = count / seconds, name
        return f"{count:g} {unit}{'' if count == 1 else 's'}"


def _unit_of(days: Array) -> Literal["second", "day", "weekday", "month"]:
    gaps = np.diff(days).round(6)
    usual = _lower_median(gaps)
    if usual < 1:
        return "second"
    if usual >= _SHORTEST_MONTH and (gaps % usual).any():
        return "month"
    if usual == 1 and len(days) >= _ENOUGH_WEEKDAYS and np.is_busday(_days(days)).all():
        return "weekday"
    return "day"


def _lower_median(values: Array) -> float:
    return float(np.quantile(values, 0.5, method="lower"))


def _days(moments: Array | float) -> Any:
    return np.floor(moments).astype(np.int64).astype("datetime64[D]")
