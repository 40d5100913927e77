"""A user's file as a data set, with an account of what was understood."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from elmbench.data.dataset import Dataset
from elmbench.data.own.cells import is_missing, plain_name
from elmbench.data.own.columns import Column, read_column
from elmbench.data.own.formats import read_table
from elmbench.data.own.second_file import append_test_rows
from elmbench.data.own.settings import RawTable, Reading
from elmbench.data.own.structure import read_groups, read_times
from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.errors import InputError, unknown

#: Two rows to train on and one to test.
_MIN_ROWS = 3
#: The account lists this many columns of a kind, and a misspelt name is compared with the second number.
_LISTED_COLUMNS, _SUGGESTED_COLUMNS = 12, 100
#: A column is taken for a row counter only after this many steps of 1.
_COUNTER_STEPS = 10
#: More consecutive whole numbers than this are rather counts than codes of classes.
_MOST_CODED_CLASSES = 10

_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|mean|average):?", re.IGNORECASE)


def load_file(
    name: str, file: Path | pd.DataFrame, reading: Reading, test: Path | pd.DataFrame | None = None
) -> tuple[Dataset, str]:
    """Without a target every column is read as an input, which is enough to describe the file."""
    table = _tidy_table(file, reading)
    path = table.source
    targets, dropped, categorical = (
        _find_all(table, columns) for columns in (reading.target, reading.drop, reading.categorical)
    )
    if both := set(targets) & set(dropped):
        raise InputError(f"{path}: the target {table.label(both.pop())!r} is in `drop`")
    structure = _find_structure(table, reading, targets)
    dropped += structure.values()
    if _is_row_label(table) and 0 not in (*targets, *dropped, *categorical):
        dropped.append(0)
        table.notes.append("the unnamed first column labels the rows and is left out")
    if test is not None:
        test_table = _tidy_table(test, reading.model_copy(update={"skip_lines": []}), "the test DataFrame")
        append_test_rows(table, test_table, dropped)
    categorical += [position for position, name in enumerate(table.names) if name in table.nominal]
    classes = reading.task == CLASSIFICATION
    if classes and len(targets) > 1:
        raise InputError(f"{path}: classification takes one target column, not {len(targets)}")

    outputs = [read_column(table, position, reading, classes) for position in targets]
    for position, column in zip(targets, outputs, strict=True):
        if column.categories and not classes:
            raise InputError(
                f"{path}: the target {table.label(position)!r} is text; "
                "to predict it as classes, set `task: classification` (--task)"
            )
    kept = (
        ~np.isnan([column.values for column in outputs]).any(axis=0)
        if outputs
        else np.ones(len(table.cells), dtype=bool)
    )
    if not kept.all():
        table.cells = table.cells[kept]
        table.notes.append(f"{np.sum(~kept)} row(s) with no target left out")
    n_test = int(np.sum(table.cells.index < 0))
    if (usable := kept.sum() - n_test) < _MIN_ROWS:
        raise InputError(f"{path} has {usable} usable row(s), and at least {_MIN_ROWS} are needed")
    if test is not None and not n_test:
        raise InputError(f"{table.test_source} has no row with a target to test on")
    inputs = {
        p: read_column(table, p, reading, p in categorical)
        for p in range(len(table.names))
        if p not in {*targets, *dropped}
    }
    if not inputs:
        raise InputError(f"{path} has no input column left")

    X = np.array([column.values for column in inputs.values()]).T
    Y = np.array([column.values[kept] for column in outputs] or [np.zeros(len(X))]).T
    text = tuple(place for place, column in enumerate(inputs.values()) if column.categories)
    labels = (outputs[0].categories or ()) if classes and outputs else ()
    y = Y[:, 0] if Y.shape[1] == 1 else Y
    dataset = Dataset(name, name, X, y, classes=labels, categorical=text, own=True, n_from_test_file=n_test)
    if "groups" in structure:
        dataset = replace(dataset, groups=read_groups(table, structure["groups"], reading))
        table.notes.append(f"{dataset.groups.max() + 1} groups in {table.label(structure['groups'])!r}")
    if "time" in structure:
        dataset = replace(dataset, times=read_times(table, structure["time"], reading))
        ends = table.cells.iloc[[dataset.times.argmin(), dataset.times.argmax()], structure["time"]]
        table.notes.append(f"times from {ends.iloc[0]} to {ends.iloc[1]} in {table.label(structure['time'])!r}")
    return dataset, _account(table, dataset, inputs, targets)


def infer_task(file: Path | pd.DataFrame, reading: Reading) -> tuple[Task, str]:
    """The task that the target suggests, and why."""
    table = _tidy_table(file, reading)
    target, *others = _find_all(table, reading.target)
    if others:
        return REGRESSION, "there are several targets"
    declared = target in _find_all(table, reading.categorical) or table.names[target] in table.nominal
    column = read_column(table, target, reading, declared)
    if column.categories:
        return CLASSIFICATION, "the target holds labels"
    values = np.unique(column.values[~np.isnan(column.values)])
    if len(values) == 2:
        return CLASSIFICATION, "the target has two values"
    if 2 < len(values) <= _MOST_CODED_CLASSES and values[0] in (-1, 0, 1) and (np.diff(values) == 1).all():
        return CLASSIFICATION, f"the target holds only the whole numbers from {values[0]:g} to {values[-1]:g}"
    return REGRESSION, "the target holds numbers"


def _tidy_table(file: Path | pd.DataFrame, reading: Reading, frame_name: str = "the DataFrame") -> RawTable:
    table = read_table(file, reading, frame_name)
    _tidy(table)
    return table


def _find_structure(table: RawTable, reading: Reading, targets: list[int]) -> dict[str, int]:
    """The positions of the columns `groups` and `time`, as far as they are set."""
    columns = {"groups": reading.groups, "time": reading.time}
    found = {key: _find(table, column) for key, column in columns.items() if column is not None}
    for key, position in found.items():
        if position in targets:
            raise InputError(f"{table.source}: the target {table.label(position)!r} cannot be `{key}` too")
    return found


def _tidy(table: RawTable) -> None:
    """Drop blank rows and unnamed blank columns, and refuse a closing row of totals."""
    blank = table.cells.isna()
    for position in np.flatnonzero([dtype.kind not in "iufb" for dtype in table.cells.dtypes]).tolist():
        blank.iloc[:, position] |= table.cells.iloc[:, position].astype(str).str.strip().eq("")
    if not (rows := ~blank.all(axis=1)).all():
        table.cells = table.cells[rows]
    if table.cells.empty:
        raise InputError(f"{table.source} has no rows of data")
    used = [bool(name) or not empty for name, empty in zip(table.names, blank.all(axis=0), strict=True)]
    if not all(used):
        table.cells = table.cells.loc[:, used]
        table.names = [name for name, keep in zip(table.names, used, strict=True) if keep]
    for position, cell in enumerate(table.cells.iloc[-1]):
        if (
            isinstance(cell, str)
            and _TOTAL.fullmatch(cell.strip())
            and (table.cells.iloc[:, position] == cell).sum() == 1
        ):
            line = table.cells.index[-1]
            raise table.error(
                position, line, f"{cell!r} looks like a row of totals; remove it, or set `skip_lines: [{line}]`"
            )


def _is_row_label(table: RawTable) -> bool:
    """As pandas and R write one: no name among named columns, and no value twice."""
    first = table.cells.iloc[:, 0]
    unnamed = table.names[0] in ("", "Unnamed: 0") and all(table.names[1:])
    return unnamed and first.is_unique and (first.dtype.kind != "f" or (first % 1 == 0).all())


def _find_all(table: RawTable, columns: list[str | int]) -> list[int]:
    """A text that is no column's name may list several with commas, as flags do."""
    names = set(map(plain_name, table.names))
    parts = [
        part for c in columns for part in (c.split(",") if isinstance(c, str) and plain_name(c) not in names else [c])
    ]
    return list(dict.fromkeys(_find(table, part) for part in parts))


def _find(table: RawTable, column: str | int) -> int:
    """A name as written, else but for case and padding, else a position. A number is a position first."""
    width = len(table.names)
    if isinstance(column, int) and -width <= column < width:
        if table.numbered.get(column, column % width) != column % width:
            raise InputError(
                f"{table.source} has one column labelled {column} and another at position {column}; "
                f"write {str(column)!r} for the first, or {table.names[column]!r} for the second"
            )
        return column % width
    text = str(column)
    for same in (text.__eq__, lambda name: plain_name(name) == plain_name(text)):
        if len(places := [place for place, name in enumerate(table.names) if name and same(name)]) == 1:
            return places[0]
        if places:
            raise InputError(f"{table.source}: the columns at {places} are all called {text!r}; give a position")
    if re.fullmatch(r"-?[0-9]{1,9}", text) and -width <= int(text) < width:
        return int(text) % width
    if re.fullmatch(r"-?[0-9]+", text) or not any(table.names):
        unnamed = "" if any(table.names) else "no header was found, so "
        raise InputError(
            f"{table.source} has no column {text!r}: {unnamed}"
            f"give a position from 0 to {width - 1}, or set `header` to its line"
        )
    raise InputError(
        f"{table.source}: "
        + unknown("column", text, [name for name in table.names if not is_missing(name, {""})][:_SUGGESTED_COLUMNS])
    )


def _account(table: RawTable, dataset: Dataset, inputs: dict[int, Column], targets: list[int]) -> str:
    def listed(positions: list[int]) -> str:
        labels = [repr(table.label(position)) for position in positions[:_LISTED_COLUMNS]]
        if len(positions) > _LISTED_COLUMNS:
            labels.append("...")
        return ", ".join(labels)

    text = [position for position, column in inputs.items() if column.categories]
    n, d = dataset.X.shape
    lines = [
        f"{dataset.name}: {n} rows, {d} {'inputs' if targets else 'columns'}, "
        f"{len(text)} text column(s), {np.isnan(dataset.X).sum()} missing cell(s)",
        f"read as: {'; '.join(table.notes)}",
    ]
    if not targets:
        lines.append(f"columns: {listed(list(inputs))}")
    elif dataset.classes:
        lines.append(f"target: {listed(targets)} with {len(dataset.classes)} classes")
    else:
        lines.append(f"target: {listed(targets)}")
    if text:
        lines.append(f"one-hot encoded: {listed(text)}")
    if counters := [position for position, column in inputs.items() if _counts_rows(column)]:
        lines.append(
            f"{listed(counters)} only counts the rows; if it is an identifier, leave it out with `drop` (--drop)"
        )
    return "\n  ".join(lines)


def _counts_rows(column: Column) -> bool:
    """It starts in steps of 1 and rises to the end, perhaps with gaps where rows were removed."""
    if len(column.values) <= _COUNTER_STEPS:
        return False
    start = column.values[: _COUNTER_STEPS + 1]
    return bool((np.diff(start) == 1).all() and (np.diff(column.values) >= 1).all())
