"""A user's file as a data set, with an account of what was understood."""

from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from elmbench.data.dataset import Dataset
from elmbench.data.tables.account import account
from elmbench.data.tables.columns import read_column
from elmbench.data.tables.formats import read_table
from elmbench.data.tables.names import find, find_all
from elmbench.data.tables.second_file import append_test_rows
from elmbench.data.tables.settings import Column, RawTable, Reading
from elmbench.data.tables.structure import read_groups, read_times
from elmbench.data.tables.tidy import drop_blanks, index_columns, refuse_totals
from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.errors import InputError

File: TypeAlias = Path | pd.DataFrame

#: Two rows to train on and one to test.
_MIN_ROWS = 3
#: More consecutive whole numbers than this are rather counts than codes of classes.
_MOST_CODED_CLASSES = 10


def load_file(name: str, file: File, reading: Reading, test: File | None = None) -> tuple[Dataset, str]:
    table = _table(file, reading)
    return _dataset(name, table, _targets(table, reading), reading, test)


def describe_file(name: str, file: Path, reading: Reading) -> str:
    """Without a target every column is read as an input."""
    table = _table(file, reading)
    return _dataset(name, table, find_all(table, reading.target) or table.outputs, reading, None)[1]


def infer_task(file: File, reading: Reading) -> tuple[Task, str]:
    """The task that the target suggests, and why."""
    table = _table(file, reading)
    target, *others = _targets(table, reading)
    if others:
        return REGRESSION, "there are several targets"
    column = read_column(table, target, reading, target in table.categorical | table.nominal)
    if column.categories:
        return CLASSIFICATION, "the target holds labels"
    values = np.unique(column.values[~np.isnan(column.values)])
    if len(values) == 2:
        return CLASSIFICATION, "the target has two values"
    if 2 < len(values) <= _MOST_CODED_CLASSES and values[0] in (-1, 0, 1) and (np.diff(values) == 1).all():
        return CLASSIFICATION, f"the target holds only the whole numbers from {values[0]:g} to {values[-1]:g}"
    return REGRESSION, "the target holds numbers"


def _table(file: File, reading: Reading) -> RawTable:
    table = read_table(file, reading)
    drop_blanks(table)
    table.categorical = set(find_all(table, reading.categorical))
    return table


def _targets(table: RawTable, reading: Reading) -> list[int]:
    if not (targets := find_all(table, reading.target) or table.outputs):
        raise InputError(f"{table.source} needs a `target` (--target): a column's name, or its position from 0")
    return targets


def _dataset(
    name: str, table: RawTable, targets: list[int], reading: Reading, test: File | None
) -> tuple[Dataset, str]:
    labels = table.categorical | table.nominal
    refuse_totals(table, labels | set(targets if reading.task == CLASSIFICATION else ()))
    structure = _structure(table, reading, targets)
    left_out = _left_out(table, reading, targets, structure)
    if test is not None:
        _append_test(table, test, reading, targets, list(left_out))
    outputs = _read_targets(table, targets, reading)
    positions = [position for position in range(len(table.names)) if position not in {*targets, *left_out}]
    if not positions:
        raise InputError(f"{table.source} has no input column left")
    inputs = {position: read_column(table, position, reading, position in labels) for position in positions}

    X = np.array([column.values for column in inputs.values()]).T
    Y = np.array([column.values for column in outputs] or [np.zeros(len(X))]).T
    dataset = Dataset(
        name,
        name,
        X,
        Y[:, 0] if Y.shape[1] == 1 else Y,
        classes=outputs[0].categories if outputs else (),
        categorical=tuple(place for place, column in enumerate(inputs.values()) if column.categories),
        own=True,
        n_from_test_file=int(np.sum(table.cells.index < 0)),
    )
    dataset = _with_structure(dataset, table, structure, reading)
    return dataset, account(table, dataset, inputs, targets, left_out)


def _structure(table: RawTable, reading: Reading, targets: list[int]) -> dict[str, int]:
    """The positions of the columns `groups` and `time`, as far as they are set."""
    columns = {"groups": reading.groups, "time": reading.time}
    found = {key: find(table, column) for key, column in columns.items() if column is not None}
    for key, position in found.items():
        if position in targets:
            raise InputError(f"{table.source}: the target {table.label(position)!r} cannot be `{key}` too")
    return found


def _left_out(table: RawTable, reading: Reading, targets: list[int], structure: dict[str, int]) -> dict[int, str]:
    """The columns that are no inputs, each with the reason."""
    reasons = dict.fromkeys(find_all(table, reading.drop), "by `drop`")
    if both := set(targets) & set(reasons):
        raise InputError(f"{table.source}: the target {table.label(both.pop())!r} is in `drop`")
    reasons |= {position: f"it is `{key}`" for key, position in structure.items()}
    for position in set(index_columns(table)) - table.categorical:
        reasons.setdefault(position, "an index that labels the rows; give it a name to keep it")
    for position in range(len(table.names)):
        if position in table.outputs or (table.inputs and position not in table.inputs):
            reasons.setdefault(position, "the file lists it as no input")
    return {position: reasons[position] for position in sorted(reasons) if position not in targets}


def _append_test(table: RawTable, file: File, reading: Reading, targets: list[int], unused: list[int]) -> None:
    test = read_table(file, reading.model_copy(update={"skip_lines": []}), "the test DataFrame")
    drop_blanks(test)
    refuse_totals(test, table.categorical | set(targets))
    append_test_rows(table, test, unused)


def _read_targets(table: RawTable, targets: list[int], reading: Reading) -> list[Column]:
    """The rows that lack one leave the table."""
    classes = reading.task == CLASSIFICATION
    if classes and len(targets) > 1:
        raise InputError(f"{table.source}: classification takes one target column, not {len(targets)}")
    outputs, kept = (
        [read_column(table, position, reading, classes) for position in targets],
        np.ones(len(table.cells), bool),
    )
    for position, column in zip(targets, outputs, strict=True):
        if column.categories and not classes:
            raise InputError(
                f"{table.source}: the target {table.label(position)!r} is text; "
                "to predict it as classes, set `task: classification` (--task)"
            )
        kept &= ~np.isnan(column.values)
    if not kept.all():
        table.cells = table.cells[kept]
        table.notes.append(f"{np.sum(~kept)} row(s) with no target left out")
    if (usable := np.sum(table.cells.index > 0)) < _MIN_ROWS:
        raise InputError(f"{table.source} has {usable} usable row(s), and at least {_MIN_ROWS} are needed")
    if table.test_source and usable == len(table.cells):
        raise InputError(f"{table.test_source} has no row with a target to test on")
    return [column._replace(values=column.values[kept]) for column in outputs]


def _with_structure(dataset: Dataset, table: RawTable, structure: dict[str, int], reading: Reading) -> Dataset:
    if "groups" in structure:
        dataset = replace(dataset, groups=read_groups(table, structure["groups"], reading))
        table.notes.append(f"{dataset.groups.max() + 1} groups in {table.label(structure['groups'])!r}")
    if "time" in structure:
        dataset = replace(dataset, times=read_times(table, structure["time"], reading))
        ends = table.cells.iloc[[dataset.times.argmin(), dataset.times.argmax()], structure["time"]]
        table.notes.append(f"times from {ends.iloc[0]} to {ends.iloc[1]} in {table.label(structure['time'])!r}")
    return dataset
