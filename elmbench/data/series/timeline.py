"""The times of a series as even steps. Gaps, repeated times and changes of the clock are named."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from elmbench.data.columns.dates import read_dates, utc_offsets
from elmbench.data.columns.kinds import ColumnSchema
from elmbench.data.columns.structure import time_numbers, time_words
from elmbench.data.formats.settings import RawTable, Reading
from elmbench.data.series.clock import SECONDS_IN_DAY, Clock
from elmbench.solvers.arrays import Array, Indices

#: A time may miss its step by this share of a step.
_JITTER = 0.1
_BY_ROWS = "To take the rows as even steps, give `time` a column that counts them"
_CLOCK_CHANGE = "write the times in UTC, or with their offsets, as in 2024-10-27 02:30+01:00"


class Timeline(NamedTuple):
    """Each row's step (n,) from the first time, and its moment (n,) as the `clock` has them."""

    steps: Indices
    moments: Array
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
    offsets = None
    if (numbers := time_numbers(table, position, words, reading)) is not None:
        moments: Array = np.asarray(numbers, dtype=np.float64)
        column = ColumnSchema(name=table.names[position], position=position)
    else:
        moments, column = read_dates(table, position, reading, known[0] if known else None)
        offsets = utc_offsets(table.cells.iloc[:, position], words)
    if known and known[0].kind != column.kind:
        raise table.error(
            position, words.index[0], f"{words.iloc[0]!r} is no {known[0].kind}, as the training times were"
        )
    if not known and not np.ptp(moments):
        raise table.error(position, words.index[0], "all rows have the same time, which makes no series")
    clock = known[1] if known else Clock.of(moments, offsets)
    steps = _steps(table, position, words, clock.ticks(moments, offsets), clock)
    timeline = Timeline(steps, moments, clock, column)
    _check_steps(table, position, words, timeline, groups)
    if clock.unit == "second" and offsets is not None and (changed := offsets != offsets[0]).any():
        table.notes.append(f"the clock changes by {words.iloc[changed.argmax()]}, and steps follow the elapsed time")
    return timeline


def _steps(table: RawTable, position: int, words: pd.Series, ticks: Array, clock: Clock) -> Indices:
    distinct, first_rows, places = np.unique(ticks, return_index=True, return_inverse=True)
    jumps = np.diff(distinct) / clock.step
    whole = np.round(jumps)
    if (uneven := (np.abs(jumps - whole) > _JITTER) | (whole == 0)).any():
        before, row = first_rows[uneven.argmax() :][:2]
        message = f"{words.iloc[row]!r} follows {words.iloc[before]!r}, but the series has steps of {clock}. {_BY_ROWS}"
        raise table.error(position, words.index[row], message)
    return np.append(0, np.cumsum(whole)).astype(np.intp)[places]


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
    warning = f"{found}. They count as missing values"
    if _are_at_night(timeline, before_gaps) and skipped.max() * timeline.clock.step == 3600:
        warning += f". If the clocks went forward then, {_CLOCK_CHANGE}"
    table.warnings.append(warning)


def _are_at_night(timeline: Timeline, rows: Indices) -> bool:
    """When clocks are changed: up to four in the morning."""
    seconds = np.round(timeline.moments[rows] * SECONDS_IN_DAY) % SECONDS_IN_DAY
    return timeline.clock.unit == "second" and bool((seconds <= 4 * 3600).all())
