"""A further table as the history of a series, with a row for each forecast past its end."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from elmbench.data.columns.kinds import ColumnSchema, SeriesSchema
from elmbench.data.columns.structure import group_labels, join_time, read_groups
from elmbench.data.dataset import Dataset
from elmbench.data.formats.names import find
from elmbench.data.formats.reader import File
from elmbench.data.formats.settings import RawTable, Reading
from elmbench.data.series.series import Series
from elmbench.data.series.timeline import read_timeline
from elmbench.data.tables.schema import NewRows, Schema
from elmbench.errors import InputError, listed
from elmbench.solvers.arrays import Array, Indices, Mask

#: A series is closed on a day of the week that it has less than this share as often as its commonest.
_RARE_DAY = 0.25


@dataclass(frozen=True)
class Future:
    """For g series and h horizons, `origins` (g,) and `targets` (g, h) are rows of `dataset`.

    Only the `wanted` (g, h) are forecast. `rows` are the file's, with the target as the last input.
    """

    dataset: Series
    origins: Indices
    targets: Indices
    wanted: Mask
    rows: NewRows


def read_future(
    schema: Schema, settings: SeriesSchema, log_target: bool, file: File, reading: Reading, n_steps: int
) -> Future:
    """Each series ends at its last row with a target, and later rows give what is known ahead.

    One at least must span `n_steps`. The others are forecast from what they have, and named.
    """
    history, rows = _read_history(schema, settings, log_target, file, reading)
    warnings, is_known = rows.table.warnings, ~np.isnan(history.y)
    order = np.flatnonzero(is_known)[np.lexsort([history.times[is_known], history.numbers[is_known]])]
    each = np.split(order, np.flatnonzero(np.diff(history.numbers[order])) + 1) if len(order) else []
    spans = np.array([np.ptp(history.times[known]) + 1 for known in each])
    if spans.max(initial=0) < n_steps:
        count = max(map(len, each), default=0)
        raise InputError(f"{history.name} has {count} value(s) of a series, and this forecast needs the last {n_steps}")
    origins = np.array([known[-1] for known in each])
    numbers = history.numbers[origins]
    if short := [repr(history.labels[number]) for number in numbers[spans < n_steps]]:
        warnings.append(
            f"{len(short)} series have fewer than {n_steps} steps, so their forecasts are less sure: {listed(short)}"
        )
    if empty := [repr(history.labels[number]) for number in np.setdiff1d(history.numbers, numbers)]:
        warnings.append(f"{len(empty)} series have no value, and so no forecast: {listed(empty)}")
    last = np.full(history.numbers.max() + 1, -1)
    last[numbers] = history.times[origins]
    if (in_gap := ~is_known & (history.times < last[history.numbers])).any():
        warnings.append(
            f"{in_gap.sum()} row(s) before the last value have no target, first {rows.table.unit} "
            f"{rows.table.cells.index[in_gap.argmax()]}. They count as a gap"
        )
    extended, targets = _extended(history, each)
    wanted = _are_open(extended, targets, len(history.y))
    if not wanted.all():
        closed = extended.shown_times(targets[~wanted][:1])[0]
        warnings.append(
            f"{np.sum(~wanted)} forecast(s) are left out, as their days seem to be closed, such as {closed}"
        )
    return Future(extended, origins, targets, _with_known_ahead(extended, targets, wanted, schema, warnings), rows)


def _read_history(
    schema: Schema, settings: SeriesSchema, log_target: bool, file: File, reading: Reading
) -> tuple[Series, NewRows]:
    named = [column.name for column in (settings.groups, settings.time if schema.time_format else None) if column]
    with_target = schema.model_copy(update={"inputs": schema.inputs + schema.targets, "targets": ()})
    rows = with_target.read(file, reading, as_text=named)
    table, values = rows.table, rows.X
    time = _place(table, settings.time)
    is_filled = ~np.isnan(values).all(axis=1) | table.cells.iloc[:, time].astype(object).fillna("").ne("").to_numpy()
    table.cells, values = table.cells[is_filled], values[is_filled]
    reading = reading.model_copy(update={"time_format": reading.time_format or schema.time_format})
    if settings.time_parts:
        join_time(table, [_place(table, part) for part in settings.time_parts], reading)
    groups = np.empty(0, dtype=np.intp)
    if settings.groups:
        groups = read_groups(table, _place(table, settings.groups), reading, time)
    if log_target and (values[:, -1] < 0).any():
        raise InputError(f"{table.source} has a negative target, and this model takes logarithms")
    plain = Dataset(
        table.source,
        table.source,
        values[:, :-1],
        values[:, -1],
        categorical=tuple(place for place, column in enumerate(schema.inputs) if column.kind == "category"),
        dates=tuple(place for place, column in enumerate(schema.inputs) if column.kind == "date"),
        log_target=log_target,
        groups=groups,
    )
    timeline = read_timeline(table, time, reading, groups, (settings.time, settings.clock))
    labels = group_labels(table, _place(table, settings.groups), groups) if settings.groups else ()
    return Series.on(timeline, plain, settings, labels=labels, target_name=schema.targets[0].name), rows


def _place(table: RawTable, column: ColumnSchema) -> int:
    return find(table, column.name if column.name and any(table.names) else column.position)


def _extended(history: Series, each: list[Indices]) -> tuple[Series, Indices]:
    """With a row of missing values for each forecast that the file has no row for; and `Future.targets`.

    `each` has every series' rows with a value, in order.
    """
    horizons, origins = np.array(history.settings.horizons), np.array([known[-1] for known in each])

    @cache
    def after(moments: bytes, offset: float) -> tuple[Array, Array]:
        """Most series share their dates with others, and the calendar is slow."""
        return history.settings.clock.after(np.frombuffer(moments), offset, history.zone, horizons)

    later = [after(history.moments[known].astype(np.float64).tobytes(), history.offsets[known[-1]]) for known in each]
    moments, offsets = (np.concatenate(parts) for parts in zip(*later, strict=True))
    numbers, steps = (
        np.repeat(history.numbers[origins], len(horizons)),
        (history.times[origins, None] + horizons).ravel(),
    )
    present = pd.MultiIndex.from_arrays([history.numbers, history.times])
    targets = present.get_indexer(pd.MultiIndex.from_arrays([numbers, steps]))
    is_new = targets < 0
    targets[is_new] = len(history.y) + np.arange(is_new.sum())
    extended = replace(
        history,
        X=np.vstack([history.X, np.full((is_new.sum(), history.X.shape[1]), np.nan)]),
        y=np.append(history.y, np.full(is_new.sum(), np.nan)),
        groups=np.append(history.groups, numbers[is_new]) if history.groups.size else history.groups,
        times=np.append(history.times, steps[is_new]),
        moments=np.append(history.moments, moments[is_new]),
        offsets=np.append(history.offsets, offsets[is_new]),
    )
    return extended, targets.reshape(len(each), -1)


def _are_open(series: Series, targets: Indices, n_given: int) -> Mask:
    """Not so a day of the week that its series seldom has, nor a weekday that the file's own future rows skip."""
    clock, is_given = series.settings.clock, targets < n_given
    if clock.unit not in ("day", "weekday") or clock.step != 1 or not series.settings.is_scaled:
        return np.ones(targets.shape, dtype=bool)
    days = np.floor(series.moments).astype(np.intp) % 7
    counts = np.zeros((series.numbers.max() + 1, 7))
    np.add.at(counts, (series.numbers[:n_given], days[:n_given]), 1)
    own = counts[series.numbers[targets], days[targets]]
    is_rare = own + 1 < _RARE_DAY * counts.max(axis=1)[series.numbers[targets]]
    is_skipped = np.logical_or.accumulate(is_given[:, ::-1], axis=1)[:, ::-1] & (clock.unit == "weekday")
    return np.asarray(is_given | ~(is_rare | is_skipped))


def _with_known_ahead(series: Series, targets: Indices, wanted: Mask, schema: Schema, warnings: list[str]) -> Mask:
    """The `wanted` forecasts, without the series that have no future inputs at all, if others have."""
    known_ahead = list(series.settings.known_ahead)
    is_absent = np.isnan(series.X[:, known_ahead][targets])
    if known_ahead and (have_ended := np.asarray(is_absent.all(axis=(1, 2)))).any() and not have_ended.all():
        names = [repr(series.labels[number]) for number in series.numbers[targets[have_ended, 0]]]
        warnings.append(f"{len(names)} series have no rows of future inputs, and so no forecast: {listed(names)}")
        wanted = wanted & ~have_ended[:, None]
    if not (lacking := (is_absent & wanted[..., None]).reshape(targets.size, len(known_ahead))).any():
        return wanted
    first = int(lacking.any(axis=1).argmax())
    row = targets.ravel()[first : first + 1]
    name = f"the series {series.labels[series.numbers[row][0]]!r} of {series.name}" if series.labels else series.name
    columns = listed([repr(schema.inputs[place].label) for place in np.compress(lacking[first], known_ahead)])
    raise InputError(
        f"{name} needs a row for {series.shown_times(row)[0]} with an empty target, and a value for {columns}"
    )
