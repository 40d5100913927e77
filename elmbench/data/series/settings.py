"""A training table's settings as a series, checked."""

from collections.abc import Iterator

from elmbench.data.columns.kinds import ColumnSchema, SeriesSchema
from elmbench.data.formats.settings import SERIES_KEYS, Reading
from elmbench.data.series.timeline import Timeline
from elmbench.data.task import CLASSIFICATION

NOT_FORECASTING = (
    "`time` alone only orders the splits, and is not forecasting: to forecast from past values, give `lags` (--lags)"
)


def series_faults(reading: Reading, n_targets: int) -> Iterator[str]:
    if not reading.lags:
        if given := [key for key in SERIES_KEYS if getattr(reading, key) not in (None, [])]:
            yield f"`{given[0]}` is for a series, which needs `lags` (--lags): how many past values to use"
        return
    if reading.time is None:
        yield "a series needs a `time` (--time): a column of dates, or one that counts the steps"
    if reading.task == CLASSIFICATION or n_targets > 1:
        yield "a series has one target, of numbers"


def series_schema(reading: Reading, timeline: Timeline, groups: ColumnSchema | None, known: list[int]) -> SeriesSchema:
    """With the defaults filled in. `known` has the places of the inputs that are known ahead."""
    return SeriesSchema(
        time=timeline.column,
        clock=timeline.clock,
        groups=groups,
        lags=reading.lags or 0,
        horizons=tuple(reading.horizons or [1]),
        known_ahead=tuple(known),
        differences=reading.differences is not False,
        calendar=reading.calendar is not False and timeline.clock.unit != "number",
        season=reading.season or timeline.clock.season,
    )


def described(series: SeriesSchema) -> str:
    inputs = (
        f"the changes between the last {series.lags} values" if series.differences else f"the last {series.lags} values"
    )
    return (
        f"a series in steps of {series.clock}, with a season of {series.season}; "
        f"forecast from {inputs}{', and the calendar' if series.calendar else ''}"
    )
