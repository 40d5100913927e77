"""The times of a series as even steps. Gaps, repeated times and changes of the clock are named."""

from datetime import tzinfo
from typing import NamedTuple

import numpy as np
import pandas as pd

from elmbench.data.columns.dates import read_dates, time_zone, utc_offsets
from elmbench.data.columns.kinds import ColumnSchema
from elmbench.data.columns.structure import time_numbers, time_words
from elmbench.data.formats.settings import RawTable, Reading
from elmbench.data.series.clock import SECONDS_IN_DAY, Clock, as_dates
from elmbench.data.series.notations import calendar_format, has_weeks, on_even_steps, parts_of_year
from elmbench.solvers.arrays import Array, Indices

#: A time may miss its step by this share of a step, and a weekly date by two days, as before a holiday.
_JITTER, _JITTER_OF_WEEKS = 0.1, 0.3
#: A few short gaps among weekdays are holidays.
_LONGEST_HOLIDAY, _HOLIDAYS_SHARE = 4, 0.1
_FEWEST_JUMPS = 3
_BY_ROWS = "To take the rows as even steps, give `time` a column that counts them"
_CLOCK_CHANGE = "write the times in UTC, or with their offsets, as in 2024-10-27 02:30+01:00"


class Timeline(NamedTuple):
    """Each row's step (n,) from the first time; its moment and offset (n,) as the `clock` has them; and any zone."""

    steps: Indices
    moments: Array
    offsets: Array
    zone: tzinfo | None
    clock: Clock
    column: ColumnSchema


def read_timeline(
    table: RawTable,
    position: int,
    reading: Reading,
    groups: Indices,
    known: tuple[ColumnSchema, Clock] | None = None,
) -> Timeline:
    """`groups` (n,) number each row's series, or are empty. `known` is how a training table was read."""
    words = time_words(table, position, reading)
    series = groups if groups.size else np.zeros(len(words), dtype=np.intp)
    form = _format(words, reading, known)
    moments, offsets, column = _moments(table, position, words, reading.model_copy(update={"time_format": form}), known)
    if known and known[0].kind != column.kind:
        message = f"{words.iloc[0]!r} is no {known[0].kind}, as the training times were"
        raise table.error(position, words.index[0], message)
    if not known and not np.ptp(moments):
        raise table.error(position, words.index[0], "all rows have the same time, which makes no series")
    per_year = known[1].per_year if known else parts_of_year(moments) if offsets is None and not form else 0
    if per_year:
        moments = on_even_steps(moments, per_year)
    if known:
        clock = known[1]
    else:
        notation = {"per_year": per_year, "week_format": form if has_weeks(form) else ""}
        clock = Clock.of(moments, offsets, series).model_copy(update=notation)
    if known and offsets is not None and len(np.unique(moments)) > _FEWEST_JUMPS:
        own = Clock.of(moments, offsets, series)
        if own.days < clock.days / 1.5 or (
            own.unit == "day" and clock.unit == "weekday" and not _are_open(moments, clock)
        ):
            message = f"this history has steps of {own}, and the model has steps of {clock}"
            raise table.error(position, words.index[0], message)
    steps = _steps(table, position, words, clock.ticks(moments, offsets), series, clock)
    if known and (usual := _usual_jump(steps, series)) > 1:
        own = Clock.of(moments, offsets, series)
        message = f"this history has steps of {own}, which is {usual} times the model's step of {clock}"
        raise table.error(position, words.index[0], message)
    offsets = np.zeros(len(words)) if offsets is None else offsets
    zone = time_zone(table.cells.iloc[:, position], words.iloc[steps.argmax()])
    timeline = Timeline(steps, moments, offsets, zone, clock, column)
    _check_steps(table, position, words, timeline, groups)
    if clock.unit == "second" and (changed := offsets != offsets[0]).any():
        table.notes.append(f"the clock changes by {words.iloc[changed.argmax()]}, and steps follow the elapsed time")
    return timeline


def _are_open(moments: Array, clock: Clock) -> bool:
    return all(clock.open_days[day] == "1" for day in as_dates(moments).day_of_week.unique())


def _format(words: pd.Series, reading: Reading, known: tuple[ColumnSchema, Clock] | None) -> str | None:
    """A history is read as the training table was, since its first twelve weeks would look like months."""
    if reading.time_format or (known and known[0].kind == "number"):
        return reading.time_format
    found = calendar_format(words)
    return known[1].week_format if known and known[1].week_format and found == "%Y%m" else found


def _moments(
    table: RawTable, position: int, words: pd.Series, reading: Reading, known: tuple[ColumnSchema, Clock] | None
) -> tuple[Array, Array | None, ColumnSchema]:
    """Numbers have no offsets."""
    if (numbers := time_numbers(table, position, words, reading)) is not None:
        return np.asarray(numbers, dtype=np.float64), None, ColumnSchema(name=table.names[position], position=position)
    moments, column = read_dates(table, position, reading, known[0] if known else None)
    return moments, utc_offsets(table.cells.iloc[:, position], words), column


def _steps(table: RawTable, position: int, words: pd.Series, ticks: Array, series: Indices, clock: Clock) -> Indices:
    """Each series must keep to the step, but may lie between another's, as when they fall on different weekdays."""
    order = np.lexsort([ticks, series])
    ordered, is_first = ticks[order], np.append(True, np.diff(series[order]) != 0)
    jumps = np.where(is_first, 0, np.diff(ordered, prepend=ordered[0]) / clock.step)
    whole, jitter = np.round(jumps), _JITTER_OF_WEEKS if (clock.unit, clock.step) == ("day", 7) else _JITTER
    if (uneven := (np.abs(jumps - whole) > jitter) | ((whole == 0) & (jumps > 0))).any():
        before, row = order[uneven.argmax() - 1 :][:2]
        message = f"{words.iloc[row]!r} follows {words.iloc[before]!r}, but the series has steps of {clock}. {_BY_ROWS}"
        raise table.error(position, words.index[row], message)
    counted, steps = np.cumsum(whole), np.empty(len(ticks), dtype=np.intp)
    firsts = np.floor((ordered[is_first] - ticks.min()) / clock.step + jitter) - counted[is_first]
    steps[order] = counted + firsts[np.cumsum(is_first) - 1]
    return steps


def _usual_jump(steps: Indices, series: Indices) -> int:
    """The steps from one row of a series to the next. 1 if there are too few rows to tell."""
    order = np.lexsort([steps, series])
    jumps = np.diff(steps[order])[np.diff(series[order]) == 0]
    return int(np.quantile(jumps, 0.25, method="lower")) if len(jumps) >= _FEWEST_JUMPS else 1


def _check_steps(table: RawTable, position: int, words: pd.Series, timeline: Timeline, groups: Indices) -> None:
    """Within each series, a repeated step is refused, and skipped ones draw a warning."""
    series = groups if groups.size else np.zeros(len(words), dtype=np.intp)
    order = np.lexsort([timeline.steps, series])
    skipped = np.where(np.diff(series[order]) == 0, np.diff(timeline.steps[order]) - 1, 0)
    if (repeated := order[1:][skipped < 0]).size:
        advice = "keep one row for each time" + ("" if groups.size else ", or name the series' column with `groups`")
        if _are_at_night(timeline, repeated):
            advice = f"if the clocks went back then, {_CLOCK_CHANGE}"
        row = repeated[0]
        raise table.error(position, words.index[row], f"the time {words.iloc[row]!r} is repeated; {advice}")
    if not (before_gaps := order[:-1][skipped > 0]).size:
        return
    row = before_gaps[0]
    found = (
        f"{skipped.sum()} step(s) of {timeline.clock} have no row or no target, in {len(before_gaps)} gap(s), "
        f"the first after {words.iloc[row]!r}"
    )
    if skipped.sum() > len(words):
        raise table.error(position, words.index[row], f"{found}. If these are dates, set `time_format`. {_BY_ROWS}")
    if timeline.clock.unit == "weekday" and skipped.max() <= _LONGEST_HOLIDAY and skipped.mean() < _HOLIDAYS_SHARE:
        table.notes.append(f"{skipped.sum()} absent day(s) are taken for holidays, the first after {words.iloc[row]}")
        return
    warning = f"{found}. Lags that fall into a gap repeat the value before it"
    if _are_at_night(timeline, before_gaps) and skipped.max() * timeline.clock.step == 3600:
        warning += f". If the clocks went forward then, {_CLOCK_CHANGE}"
    table.warnings.append(warning)


def _are_at_night(timeline: Timeline, rows: Indices) -> bool:
    """When clocks are changed: up to four in the morning."""
    seconds = np.round(timeline.moments[rows] * SECONDS_IN_DAY) % SECONDS_IN_DAY
    return timeline.clock.unit == "second" and bool((seconds <= 4 * 3600).all())
