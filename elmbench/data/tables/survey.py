"""Each column's role in a training table, and its values. A problem in one column does not hide the next one's."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np

from elmbench.data.columns.dates import read_dates
from elmbench.data.columns.kinds import MANY_CATEGORIES, MOST_CODED_CLASSES, Column, ColumnSchema, SeriesSchema
from elmbench.data.columns.labels import MAX_CATEGORIES, as_classes, count_if_far_too_many
from elmbench.data.columns.numbers import read_column
from elmbench.data.columns.structure import join_time, read_folds, read_groups, read_times
from elmbench.data.columns.tidy import drop_blanks, index_columns, refuse_totals
from elmbench.data.formats.names import find, find_all
from elmbench.data.formats.reader import File, read_table
from elmbench.data.formats.settings import Expected, RawTable, Reading
from elmbench.data.series.settings import NOT_FORECASTING, series_faults, series_schema
from elmbench.data.series.timeline import Timeline, read_timeline
from elmbench.data.tables.faults import Problems
from elmbench.data.tables.schema import Schema, without_missing_targets
from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.errors import InputError
from elmbench.solvers.arrays import Array, Indices

T = TypeVar("T")

#: Two rows to train on and one to test.
_MIN_ROWS = 3


class Survey:
    """Building one reads the file. What is wrong in its columns is not raised, but kept in `problems`.

    `inputs` and `targets` have a `Column` by position, or None where there is a problem. `left_out` has the reason
    for each of the other columns. With `infer_task`, `task_reason` says why a task that was not given is taken.
    `check_cells` is called before the cells become numbers.
    """

    def __init__(
        self,
        file: File,
        reading: Reading,
        check_cells: Callable[["Survey"], None],
        infer_task: bool,
        needs_target: bool,
    ) -> None:
        infer_task = infer_task and reading.task is None and not reading.log_target and not reading.forecasts
        self.reading = reading
        table = read_table(file, reading, Expected(target_may_be_classes=infer_task))
        self.table: RawTable = table
        table.count_rows()
        drop_blanks(table)
        self.problems = Problems(table.source)
        self._one_hot = set(self._find(reading.one_hot))
        self._dates = set(self._find(reading.dates))
        table.categorical = set(self._find(reading.categorical)) | self._one_hot
        self._labels = table.categorical | table.nominal

        targets = self._find(reading.target) if reading.target else table.outputs or table.likely_targets
        if reading.forecasts and not targets and not reading.target:
            targets = self._only_values()
        self.problems.messages += [f"{table.source}: {fault}" for fault in series_faults(reading, len(targets))]
        if needs_target and not targets and not reading.target:
            message = f"{table.source} needs a `target` (--target): a column's name, or its position from 0"
            self.problems.messages.append(message)
        self._time_parts = self._find(reading.time_columns)
        self._structure = self._find_structure(targets)
        self.target_positions, self.left_out = targets, self._left_out(targets)
        check_cells(self)
        self.task: Task = reading.task or REGRESSION
        self.task_reason = ""
        self._set_totals_aside(set(targets) if infer_task or self.task == CLASSIFICATION else set())
        if infer_task and targets:
            self.task, self.task_reason = self._inferred_task(targets)
        self._class_columns: list[Column] = []
        self.targets = self._read_targets(targets)
        if len(targets) > 1 and (infer_task or self.task == CLASSIFICATION) and all(self.targets.values()):
            self._join_class_columns()
        others = sorted(set(range(len(table.names))) - {*targets, *self.left_out})
        if not others and not reading.forecasts:
            advice = "" if reading.time is None else f". {NOT_FORECASTING}"
            self.problems.messages.append(f"{table.source} has no input column left{advice}")
        self.inputs = {position: self._attempt(self._read_input, position) for position in others}
        self.groups = self._read_structure(
            "groups", partial(read_groups, time=self._structure.get("time") if reading.forecasts else None)
        )
        self.timeline = self._attempt(self._read_timeline) if reading.forecasts and "time" in self._structure else None
        self.times = self.timeline.steps if self.timeline else np.empty(0, dtype=np.intp)
        if not reading.forecasts:
            self.times = self._read_structure("time", read_times)
        self.series = self._attempt(self._series, self.timeline) if self.timeline else None
        self.folds = self._read_structure("fold_column", read_folds)
        self._note_structure()
        #: For each row, the first of those that must stay on its side of a split. Empty if there are no duplicates.
        self.originals: Indices = np.empty(0, dtype=np.intp)

    @property
    def input_columns(self) -> list[Column]:
        return list(filter(None, self.inputs.values()))

    @property
    def target_columns(self) -> list[Column]:
        return list(filter(None, self.targets.values()))

    def leave_out(self, position: int, reason: str) -> None:
        del self.inputs[position]
        self.left_out[position] = reason

    def take_as(self, task: Task, reason: str) -> None:
        self.task, self.task_reason = task, reason
        self.targets = self._read_targets(self.target_positions)

    def target_as_numbers(self) -> Array | None:
        """The first target's values. None if it holds labels, or cannot be read."""
        position = self.target_positions[0]
        try:
            column = read_column(self.table, position, self.reading, position in self._labels)
        except InputError:  # reading it as the target reports this
            return None
        return None if column.categories else column.values

    @staticmethod
    def has_few_codes(values: Array) -> bool:
        """Whether they are a few consecutive whole numbers from −1, 0 or 1."""
        distinct = np.unique(values[~np.isnan(values)])
        return 2 < len(distinct) <= MOST_CODED_CLASSES and distinct[0] in (-1, 0, 1) and all(np.diff(distinct) == 1)

    def is_target_encoded(self, column: Column) -> bool:
        return len(column.categories) > MANY_CATEGORIES and column.schema.position not in self._one_hot

    def warnings(self) -> list[str]:
        return [f"{self.table.source}: {warning}" for warning in self.table.warnings]

    def schema(self) -> Schema:
        """Of a table without problems."""
        return Schema(
            inputs=tuple(column.schema.with_range(column.values) for column in self.input_columns),
            targets=tuple(column.schema.with_range(column.values) for column in self.target_columns),
            class_columns=tuple(column.schema for column in self._class_columns),
            names=tuple(self.table.names),
            missing_values=tuple(self.reading.missing_values),
            time_format=self.reading.time_format,
            delimiter=self.table.delimiter,
            encoding=self.reading.encoding or self.table.legacy_encoding,
            series=self.series,
        )

    def _attempt(self, step: Callable[..., T], *arguments: object) -> T | None:
        with self.problems.noted():
            return step(*arguments)
        return None

    def _find(self, columns: list[str | int]) -> list[int]:
        found = (self._attempt(find_all, self.table, [column]) or () for column in columns)
        return list(dict.fromkeys(position for positions in found for position in positions))

    def _conflict(self, position: int, role: str, conflict: str) -> None:
        self.problems.messages.append(f"{self.table.source}: the {role} {self.table.label(position)!r} {conflict}")

    def _find_structure(self, targets: list[int]) -> dict[str, int]:
        """The positions of the columns that decide the splits, as far as they are set."""
        found = {}
        for key in ("fold_column", "groups", "time"):
            column = next(iter(self._time_parts), None) if key == "time" else getattr(self.reading, key)
            if column is None or (position := self._attempt(find, self.table, column)) is None:
                continue
            if position in targets:
                self._conflict(position, "target", f"cannot be `{key}` too")
            else:
                found[key] = position
        if len(self._time_parts) > 1:
            join_time(self.table, self._time_parts, self.reading)
        return found

    def _only_values(self) -> list[int]:
        """A series' target goes without saying if no other column could be it."""
        roles = [*self.reading.drop, *self.reading.known_ahead, *self.reading.time_columns, self.reading.groups]
        taken = {*self._find([column for column in roles if column is not None]), *index_columns(self.table)}
        others = [position for position in range(len(self.table.names)) if position not in taken]
        return others if len(others) == 1 else []

    def _read_timeline(self) -> Timeline | None:
        if "groups" in self._structure and not self.groups.size:  # that problem has been noted
            return None
        return read_timeline(self.table, self._structure["time"], self.reading, self.groups)

    def _series(self, timeline: Timeline) -> SeriesSchema:
        known = self._find(self.reading.known_ahead)
        for position in set(known) - set(self.inputs):
            self._conflict(position, "column", "is in `known_ahead`, but is no input")
        groups = None
        if "groups" in self._structure:
            position = self._structure["groups"]
            groups = ColumnSchema(name=self.table.names[position], position=position, kind="category")
        places = [place for place, position in enumerate(self.inputs) if position in known]
        parts = [ColumnSchema(name=self.table.names[position], position=position) for position in self._time_parts]
        return series_schema(self.reading, timeline, self.groups, groups, places, parts if len(parts) > 1 else [])

    def _left_out(self, targets: list[int]) -> dict[int, str]:
        table = self.table
        reasons = dict.fromkeys(self._find(self.reading.drop), "by `drop`")
        for key, positions in (("drop", set(reasons)), ("dates", self._dates)):
            for position in positions.intersection(targets):
                self._conflict(position, "target", f"is in `{key}`")
        for position in self._dates & table.categorical:
            self._conflict(position, "column", "is in both `dates` and `categorical`")
        reasons |= {place: f"it is `{key}`" for key, place in self._structure.items() if place not in self._dates}
        reasons |= dict.fromkeys(self._time_parts[1:], "it is `time`")
        for position in set(index_columns(table)) - table.categorical - self._dates:
            reasons.setdefault(position, "an index that labels the rows; give it a name to keep it")
        for position in range(len(table.names)):
            if position in table.outputs or (table.inputs and position not in table.inputs):
                reasons.setdefault(position, "the file lists it as no input")
        return {position: reasons[position] for position in sorted(reasons) if position not in targets}

    def _set_totals_aside(self, classes: set[int]) -> None:
        """Lest that row be reported again, as a word among numbers."""
        before = len(self.problems.messages)
        self._attempt(refuse_totals, self.table, self._labels | classes)
        if len(self.problems.messages) > before and len(self.table.cells) > 1:
            self.table.cells = self.table.cells.iloc[:-1]

    def _inferred_task(self, targets: list[int]) -> tuple[Task, str]:
        if len(targets) > 1:
            return REGRESSION, "there are several targets"
        try:
            column = read_column(self.table, targets[0], self.reading, targets[0] in self._labels)
        except InputError:  # reading it as the target reports this
            return REGRESSION, "the target is no list of classes"
        if column.categories:
            return CLASSIFICATION, "the target holds labels"
        values = np.unique(column.values[~np.isnan(column.values)])
        if len(values) == 2:
            return CLASSIFICATION, "the target has two values"
        if self.has_few_codes(values):
            return CLASSIFICATION, f"the target holds only the whole numbers from {values[0]:g} to {values[-1]:g}"
        return REGRESSION, "the target holds numbers"

    def _read_targets(self, positions: list[int]) -> dict[int, Column | None]:
        """The rows that lack one leave the table."""
        source, are_labels = self.table.source, self.task == CLASSIFICATION and len(positions) == 1
        targets = {position: self._attempt(self._read_target, position, are_labels) for position in positions}
        for column in without_missing_targets(self.table, list(filter(None, targets.values()))):
            targets[column.schema.position] = column
        if (usable := len(self.table.cells)) < _MIN_ROWS:
            self.problems.messages.append(f"{source} has {usable} usable row(s), and at least {_MIN_ROWS} are needed")
            self.problems.refuse()
        return targets

    def _join_class_columns(self) -> None:
        """Several targets are classes if each column marks the rows of one."""
        columns = self.target_columns
        if classes := as_classes(columns):
            if self.task != CLASSIFICATION:
                self.task, self.task_reason = CLASSIFICATION, "each target column marks the rows of one class"
            self.left_out |= dict.fromkeys(list(self.targets)[1:], "a class of the target")
            self._class_columns, self.targets = columns, {classes.schema.position: classes}
        elif self.task == CLASSIFICATION:
            self.problems.messages.append(
                f"{self.table.source}: classification takes one target column, or one for each class with a single 1 "
                f"in each row. These {len(columns)} are neither"
            )

    def _read_target(self, position: int, are_labels: bool) -> Column:
        if are_labels:
            self._refuse_far_too_many(position)
        column = read_column(self.table, position, self.reading, are_labels)
        if column.categories and self.task != CLASSIFICATION:
            raise InputError(
                f"{self.table.source}: the target {self.table.label(position)!r} is text; "
                "to predict it as classes, set `task: classification` (--task)"
            )
        if self.reading.log_target and (negative := column.values < 0).any():
            message = f"{column.values[negative][0]:g} is negative, so `log_target` cannot take its logarithm"
            raise self.table.error(position, self.table.cells.index[negative.argmax()], message)
        return self._within_limit(column)

    def _read_input(self, position: int) -> Column:
        if position in self._dates:
            return read_dates(self.table, position, self.reading)
        if position in self._one_hot:
            self._refuse_far_too_many(position)
        column = read_column(self.table, position, self.reading, position in self._labels)
        return column if self.is_target_encoded(column) else self._within_limit(column)

    def _within_limit(self, column: Column) -> Column:
        """For categories that each get a column of their own."""
        self._check_count(column.schema.position, len(column.categories))
        return column

    def _refuse_far_too_many(self, position: int) -> None:
        self._check_count(position, count_if_far_too_many(self.table, position, self.reading) or 0)

    def _check_count(self, position: int, n_categories: int) -> None:
        if n_categories > MAX_CATEGORIES:
            message = f"{n_categories} categories; the limit is {MAX_CATEGORIES}"
            raise self.table.error(position, self.table.cells.index[0], message)

    def _read_structure(self, key: str, read: Callable[..., Indices]) -> Indices:
        """Empty if there is no such column."""
        found = self._attempt(read, self.table, self._structure[key], self.reading) if key in self._structure else None
        return np.empty(0, dtype=np.intp) if found is None else found

    def _note_structure(self) -> None:
        table = self.table
        if self.folds.size:
            table.notes.append(f"{self.folds.max() + 1} folds in {table.label(self._structure['fold_column'])!r}")
        if self.groups.size:
            table.notes.append(f"{self.groups.max() + 1} groups in {table.label(self._structure['groups'])!r}")
        if self.times.size:
            first, last = table.cells.iloc[[self.times.argmin(), self.times.argmax()], self._structure["time"]]
            table.notes.append(f"times from {first} to {last} in {table.label(self._structure['time'])!r}")
