"""The even steps of a series: numbers, seconds, days, open days of the week, half months or months."""

from datetime import tzinfo
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict

from elmbench.migrations.pickles import with_later_fields
from elmbench.solvers.arrays import Array, Indices

Unit = Literal["number", "second", "day", "weekday", "half-month", "month"]

SECONDS_IN_DAY = 86_400
_SHORTEST_MONTH, _WEEKS_IN_YEAR = 28, 52
#: A day of the week is taken for closed if it never occurs in this many weeks.
_ENOUGH_WEEKS = 2
#: For each unit but "number": its length in days, and how many of it make the usual season.
_UNITS = {
    "second": (1 / SECONDS_IN_DAY, SECONDS_IN_DAY),
    "day": (1.0, 7),
    "weekday": (1.0, 5),
    "half-month": (15.2, 24),
    "month": (30.4, 12),
}
#: The days on which a monthly series may fall. Holidays move some, so this share of its dates is enough.
_DAYS_OF_MONTH = (pd.offsets.MonthEnd(), pd.offsets.BMonthEnd(), pd.offsets.MonthBegin(), pd.offsets.BMonthBegin())
_USUAL_SHARE, _RECENT_DATES = 0.8, 24
#: Readings come a little early or late: a step may miss whole minutes or whole days by these shares.
_SLIP, _JITTER_OF_DAYS = 0.01, 0.1
#: From so many days on, hours that never occur are taken for closed.
_ENOUGH_DAYS = 5


class Clock(BaseModel):
    """One step of the series is `step` of the `unit`.

    A moment is a number, or a date as days since 1970 by the local clock. An offset is that clock's lead on UTC,
    in days.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    unit: Unit
    step: float = 1.0
    #: For weekdays: from Monday to Sunday, 1 if the day counts.
    open_days: str = "1111100"
    #: For opening hours: the second of the day at which they begin, and the steps that they have on each open day.
    opens: float = 0.0
    slots: int = 0
    #: For decimal years: the steps in one.
    per_year: int = 0
    #: For week numbers: how they are written, in the codes of strftime.
    week_format: str = ""

    def __setstate__(self, state: dict[Any, Any]) -> None:
        super().__setstate__(with_later_fields(type(self), state))

    @classmethod
    def of(cls, moments: Array, offsets: Array | None, series: Indices) -> "Clock":
        """With the usual distance between two moments of one of the `series` (n,). Numbers have no `offsets`."""
        clock = cls(unit="number") if offsets is None else _calendar_of(moments, series)
        step = _usual_gap(clock.ticks(moments, offsets), series)
        if clock.unit == "second" and abs(step - 60 * round(step / 60)) < _SLIP * step:
            step = 60 * round(step / 60)
        clock = clock.model_copy(update={"step": float(f"{step:.9g}")})
        return clock._with_opening_hours(moments) if clock.unit == "second" else clock

    def _with_opening_hours(self, moments: Array) -> "Clock":
        """If some hours of the day, or some days of the week, never occur."""
        seconds, days = np.round(moments % 1 * SECONDS_IN_DAY), as_dates(np.unique(np.floor(moments)))
        slots, open_days = round(np.ptp(seconds) / self.step) + 1, _open_days(days)
        has_nights = (slots + 1) * self.step < SECONDS_IN_DAY
        if len(days) < _ENOUGH_DAYS or SECONDS_IN_DAY % self.step or not (has_nights or "0" in open_days):
            return self
        return self.model_copy(update={"opens": float(seconds.min()), "slots": slots, "open_days": open_days})

    def ticks(self, moments: Array, offsets: Array | None) -> Array:
        """In its unit. Steps shorter than a day go by the time that has passed, whatever the local clock does."""
        if self.slots:
            days = np.busday_count(np.datetime64("1970-01-01"), _days(moments), self.open_days)
            return np.round(days * self.slots * self.step + moments % 1 * SECONDS_IN_DAY - self.opens, 3)
        if self.unit == "second":
            return np.round((moments if offsets is None else moments - offsets) * SECONDS_IN_DAY, 3)
        if self.unit == "weekday":
            return np.busday_count(np.datetime64("1970-01-01"), _days(moments), self.open_days).astype(np.float64)
        if self.unit == "number":
            return moments
        if self.unit == "day":  # whatever the time of each day's reading
            return np.round(moments - moments[0]) if self.step % 1 == 0 else moments
        months = _days(moments).astype("datetime64[M]").astype(np.float64)
        if self.unit == "month":
            return months
        days = np.asarray(as_dates(moments).day)
        return 2 * months + (days > 7) + (days > 22)

    def after(self, moments: Array, offset: float, zone: tzinfo | None, steps: Indices) -> tuple[Array, Array]:
        """The moments and offsets so many `steps` (h,) after the last of one series' `moments`, which has `offset`."""
        last, counts = float(moments[-1]), steps * self.step
        if self.slots:
            n_days, slots = np.divmod(round((last % 1 * SECONDS_IN_DAY - self.opens) / self.step) + steps, self.slots)
            days = np.busday_offset(_days(last), n_days, roll="backward", weekmask=self.open_days).astype(np.float64)
            return days + (self.opens + slots * self.step) / SECONDS_IN_DAY, np.full(len(steps), offset)
        if self.unit == "second":
            instants = last - offset + counts / SECONDS_IN_DAY
            local = as_moments(as_dates(instants).tz_localize("UTC").tz_convert(zone or "UTC").tz_localize(None))
            return local, local - instants
        if self.unit in ("number", "day"):
            later = last + counts
        elif self.unit == "weekday":
            dates = np.busday_offset(_days(last), counts.astype(int), roll="backward", weekmask=self.open_days)
            later = dates.astype(np.float64) + last % 1
        else:
            later = as_moments(pd.DatetimeIndex(self._in_later_months(as_dates(moments), counts.astype(int))))
        return later, np.full(len(steps), offset)

    def _in_later_months(self, dates: pd.DatetimeIndex, counts: Indices) -> list[pd.Timestamp]:
        last = dates[-1]
        if self.unit == "half-month":
            kind = pd.offsets.SemiMonthEnd if (dates.day > 22).any() else pd.offsets.SemiMonthBegin
            middle = int(np.median(dates.day[(dates.day > 7) & (dates.day <= 22)].tolist() or [15]))
            return [last + kind(count, day_of_month=middle) for count in counts]
        if dates.day.nunique() > 1 or last.is_month_end:
            rules = list(_DAYS_OF_MONTH)
            if dates.day_of_week.nunique() == 1:  # as on each third Friday
                weekday = last.day_of_week
                rules += [pd.offsets.WeekOfMonth(week=week, weekday=weekday) for week in range(4)]
                rules += [pd.offsets.LastWeekOfMonth(weekday=weekday)]
            shares = [np.mean(list(map(rule.is_on_offset, dates[-_RECENT_DATES:]))) for rule in rules]
            if max(shares) >= _USUAL_SHARE:
                rule = rules[int(np.argmax(shares))]
                return [rule.rollforward(last + pd.DateOffset(months=count, day=1)) for count in counts]
        day = int(dates.day.max()) if last.is_month_end else last.day  # a short month may hide the series' day
        return [last + pd.DateOffset(months=count, day=day) for count in counts]

    def shown(self, moments: Array, offsets: Array | None = None, zone: tzinfo | None = None) -> Any:
        """As dates, in any time `zone`; as week numbers; or as numbers that are whole where they can be."""
        if self.unit == "number":
            return moments.astype(np.int64) if (moments % 1 == 0).all() else moments.round(4 if self.per_year else 12)
        if self.week_format:
            return as_dates(moments).strftime(self.week_format)
        if zone is None or offsets is None:
            return as_dates(moments)
        if self.unit == "second" and not self.slots:
            return as_dates(moments - offsets).tz_localize("UTC").tz_convert(zone)
        return as_dates(moments).tz_localize(zone, np.zeros(len(moments), dtype=bool), "shift_forward")

    @property
    def days(self) -> float:
        """About how long a step of dates is."""
        return _UNITS[self.unit][0] * self.step

    @property
    def season(self) -> int:
        """The steps in a day, a week or a year, whichever is next. 1 where none fits."""
        if self.unit == "number":
            return self.per_year or 1
        if self.slots:
            return self.slots
        if (self.unit, self.step) == ("day", 7):
            return _WEEKS_IN_YEAR
        count = (self.open_days.count("1") if self.unit == "weekday" else _UNITS[self.unit][1]) / self.step
        return int(count) if count.is_integer() else 1

    def __str__(self) -> str:
        count, unit = self.step, str(self.unit)
        if unit == "number":
            return f"1/{self.per_year} year" if self.per_year else f"{count:g}"
        if unit == "weekday" and self.open_days != "1111100":
            unit = "open day"
        for seconds, name in ((3600, "hour"), (60, "minute")):
            if unit == "second" and count % seconds == 0:
                count, unit = count / seconds, name
        return f"{count:g} {unit}{'' if count == 1 else 's'}{' within its opening hours' if self.slots else ''}"


def as_dates(moments: Array) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(np.round(moments * SECONDS_IN_DAY * 1000).astype(np.int64).view("datetime64[ms]"))


def as_moments(dates: pd.DatetimeIndex) -> Array:
    return np.asarray((dates - pd.Timestamp(0)) / pd.Timedelta(days=1))


def _calendar_of(moments: Array, series: Indices) -> Clock:
    gaps, usual = _gaps(moments, series).round(6), round(_usual_gap(moments, series), 6)
    if abs(usual - round(usual)) > _JITTER_OF_DAYS * min(usual, 1):
        return Clock(unit="second")
    gaps, usual = gaps.round(), round(usual)
    dates = as_dates(np.unique(moments))
    if usual >= _SHORTEST_MONTH and (gaps % usual).any():
        return Clock(unit="month")
    if 13 <= usual <= 17 and (gaps % usual).any():
        return Clock(unit="half-month")
    if usual < 7 and 1 < (open_days := _open_days(dates.normalize().unique())).count("1") < 7:
        return Clock(unit="weekday", open_days=open_days)
    return Clock(unit="day")


def _open_days(days: pd.DatetimeIndex) -> str:
    found = set(days.day_of_week)
    return "".join(str(int(day in found or len(days) < _ENOUGH_WEEKS * len(found))) for day in range(7))


def _gaps(ticks: Array, series: Indices) -> Array:
    """Between the neighbours within a series. If no series has two times, between all."""
    order = np.lexsort([ticks, series])
    gaps = np.diff(ticks[order])[np.diff(series[order]) == 0]
    return gaps[gaps > 0] if gaps.any() else np.diff(np.unique(ticks))


def _usual_gap(ticks: Array, series: Indices) -> float:
    return float(np.quantile(_gaps(ticks, series), 0.5, method="lower"))


def _days(moments: Array | float) -> Any:
    return np.floor(moments).astype(np.int64).astype("datetime64[D]")
