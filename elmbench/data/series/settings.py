"""A training table's settings as a series, checked."""

from collections.abc import Iterator, Sequence

import numpy as np

from elmbench.data.columns.kinds import ColumnSchema, SeriesSchema
from elmbench.data.formats.settings import SERIES_KEYS, Reading
from elmbench.data.series.clock import Clock
from elmbench.data.series.timeline import Timeline
from elmbench.data.task import CLASSIFICATION
from elmbench.solvers.arrays import Indices

NOT_FORECASTING = (
    "`time` alone only orders the splits, and is not forecasting: to forecast from past values, give `horizons` "
    "(--horizons)"
)
#: `lags: auto` takes at least the first number for one series and the second for several, and at most the third.
_LAGS_OF_ONE, _LAGS_OF_SEVERAL, _MOST_LAGS = 12, 6, 64
#: From 1982 to 2063.
_SPREADSHEET_DAYS = (30_000, 60_000)


def series_faults(reading: Reading, n_targets: int) -> Iterator[str]:
    if not reading.forecasts:
        if given := [key for key in SERIES_KEYS if getattr(reading, key) not in (None, [])]:
            yield f"`{given[0]}` is for a series, which needs `horizons` (--horizons): how many steps to forecast"
        return
    if reading.time is None:
        yield "a series needs a `time` (--time): a column of dates, or one that counts the steps"
    if reading.task == CLASSIFICATION or n_targets > 1:
        yield "a series has one target, of numbers"


def series_schema(
    reading: Reading,
    timeline: Timeline,
    numbers: Indices,
    groups: ColumnSchema | None = None,
    known: Sequence[int] = (),
    time_parts: Sequence[ColumnSchema] = (),
) -> SeriesSchema:
    """With the defaults filled in. `numbers` (n,) tell several series apart; the `known` inputs are known ahead."""
    season, horizons = reading.season or _season(timeline), tuple(reading.horizons or [1])
    lengths = np.bincount(numbers) if numbers.size else np.array([len(timeline.steps)])
    return SeriesSchema(
        time=timeline.column,
        clock=timeline.clock,
        groups=groups,
        lags=reading.lags if isinstance(reading.lags, int) else _automatic_lags(season, lengths, max(horizons)),
        horizons=horizons,
        known_ahead=tuple(known),
        differences=reading.differences is not False,
        calendar=reading.calendar is not False and timeline.clock.unit != "number",
        season=season,
        time_parts=tuple(time_parts),
        is_scaled=reading.windows != "plain",
    )


def _season(timeline: Timeline) -> int:
    """A spreadsheet counts its days from 1900, and saves that count if a column has lost its format."""
    low, high = _SPREADSHEET_DAYS
    are_days = timeline.clock == Clock(unit="number") and low < timeline.moments.min() < timeline.moments.max() < high
    return 7 if are_days else timeline.clock.season


def _automatic_lags(season: int, lengths: Indices, horizon: int) -> int:
    """A season and up to six steps more, as far as the series are long enough."""
    wanted, length = min(season + min(season, 6), _MOST_LAGS), int(np.median(lengths))
    if len(lengths) > 1:
        return max(2, min(max(wanted, _LAGS_OF_SEVERAL), length // 2))
    # A run trains on two thirds, less a horizon for the targets and one before the first test origin.
    return max(3, min(max(wanted, _LAGS_OF_ONE), length // 4, 2 * length // 3 - 2 * horizon - _LAGS_OF_ONE))


def described(series: SeriesSchema) -> str:
    return (
        f"a series in steps of {series.clock}, with a season of {series.season}; "
        f"forecast from the last {series.lags} values{', and the calendar' if series.calendar else ''}"
    )
