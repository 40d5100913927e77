"""A further table as the history of a series, with a row for each forecast past its end."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from elmbench.data.columns.kinds import ColumnSchema, SeriesSchema
from elmbench.data.columns.structure import read_groups
from elmbench.data.formats.names import find
from elmbench.data.formats.reader import File
from elmbench.data.formats.settings import RawTable, Reading
from elmbench.data.series.series import Series
from elmbench.data.series.timeline import read_timeline
from elmbench.data.tables.schema import NewRows, Schema
from elmbench.errors import InputError, listed
from elmbench.solvers.arrays import Indices


@dataclass(frozen=True)
class Future:
    """`targets` (g, h) has the row of `dataset` to forecast, for each of g series and h horizons.

    `labels` (g,) name the series, if the table has groups. `rows` are the file's, with the target as the last input.
    """

    dataset: Series
    targets: Indices
    labels: pd.Series | None
    rows: NewRows


def read_future(
    schema: Schema, series: SeriesSchema, log_target: bool, file: File, reading: Reading, n_steps: int
) -> Future:
    """Each series ends at its last row with a target, and must span `n_steps`. Later rows give what is known ahead."""
    named = [column.name for column in (series.groups, series.time if schema.time_format else None) if column]
    rows = schema.model_copy(update={"inputs": schema.inputs + schema.targets, "targets": ()}).read(
        file, reading, as_text=named
    )
    table, values = rows.table, rows.X
    is_filled = (
        ~np.isnan(values).all(axis=1) | table.cells.iloc[:, _place(table, series.time)].fillna("").ne("").to_numpy()
    )
    table.cells, values = table.cells[is_filled], values[is_filled]
    reading = reading.model_copy(update={"time_format": reading.time_format or schema.time_format})
    groups, labels = np.empty(0, dtype=np.intp), None
    if series.groups:
        groups = read_groups(table, _place(table, series.groups), reading)
        labels = table.cells.iloc[np.unique(groups, return_index=True)[1], _place(table, series.groups)]
    timeline = read_timeline(table, _place(table, series.time), reading, groups, (series.time, series.clock))
    if log_target and (values[:, -1] <= 0).any():
        raise InputError(f"{table.source} has a target of 0 or less, and this model takes logarithms")
    history = Series(
        table.source,
        table.source,
        values[:, :-1],
        values[:, -1],
        categorical=tuple(place for place, column in enumerate(schema.inputs) if column.kind == "category"),
        dates=tuple(place for place, column in enumerate(schema.inputs) if column.kind == "date"),
        log_target=log_target,
        groups=groups,
        times=timeline.steps,
        settings=series,
        moments=timeline.moments,
    )
    _warn_of_empty_targets(table, history)
    return Future(*_extended(history, schema, labels, n_steps), labels, rows)


def _warn_of_empty_targets(table: RawTable, history: Series) -> None:
    numbers, is_empty = history.numbers, np.isnan(history.y)
    origins = np.full(numbers.max() + 1, -1)
    np.maximum.at(origins, numbers[~is_empty], history.times[~is_empty])
    if (in_gap := is_empty & (history.times < origins[numbers])).any():
        table.warnings.append(
            f"{in_gap.sum()} row(s) before the last value have no target, first {table.unit} "
            f"{table.cells.index[in_gap.argmax()]}. They count as missing values"
        )


def _place(table: RawTable, column: ColumnSchema) -> int:
    return find(table, column.name if column.name and any(table.names) else column.position)


def _extended(history: Series, schema: Schema, labels: pd.Series | None, n_steps: int) -> tuple[Series, Indices]:
    """With a row of missing values for each forecast that the file has no row for; and `Future.targets`."""
    series, numbers = history.settings, history.numbers
    rows_at = {key: row for row, key in enumerate(zip(numbers.tolist(), history.times.tolist(), strict=True))}
    added: list[tuple[int, int, float]] = []
    targets = []
    for number in range(numbers.max() + 1):
        name = history.name if labels is None else f"the series {labels.iloc[number]!r} of {history.name}"
        known = np.flatnonzero((numbers == number) & ~np.isnan(history.y))
        if not len(known) or np.ptp(history.times[known]) + 1 < n_steps:
            raise InputError(f"{name} has {len(known)} value(s), and this forecast needs the last {n_steps}")
        origin = known[history.times[known].argmax()]
        for horizon in series.horizons:
            step, moment = history.times[origin] + horizon, series.clock.after(history.moments[known], horizon)
            row = rows_at.get((number, step))
            if lacking := [place for place in series.known_ahead if row is None or np.isnan(history.X[row, place])]:
                columns = listed([repr(schema.inputs[place].label) for place in lacking])
                when = series.clock.shown(np.array([moment]))[0]
                raise InputError(f"{name} needs a row for {when} with an empty target, and a value for {columns}")
            if row is None:
                row = len(history.y) + len(added)
                added.append((number, step, moment))
            targets.append(row)
    new_numbers, steps, moments = np.reshape(added, (-1, 3)).T
    extended = replace(
        history,
        X=np.vstack([history.X, np.full((len(added), history.X.shape[1]), np.nan)]),
        y=np.append(history.y, np.full(len(added), np.nan)),
        groups=np.append(history.groups, new_numbers).astype(np.intp) if history.groups.size else history.groups,
        times=np.append(history.times, steps).astype(np.intp),
        moments=np.append(history.moments, moments),
        places=np.arange(len(history.y) + len(added)),
    )
    return extended, np.reshape(targets, (-1, len(series.horizons)))
