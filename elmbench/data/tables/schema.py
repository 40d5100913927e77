"""What reading the training table decided, and the reading of further tables in the same way."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from pydantic import BaseModel, ConfigDict

from elmbench.data.columns.kinds import Column, ColumnSchema, SeriesSchema
from elmbench.data.columns.labels import as_classes
from elmbench.data.columns.numbers import read_as_known, read_plain_numbers
from elmbench.data.columns.tidy import drop_blanks, refuse_totals
from elmbench.data.formats.cells import plain_name
from elmbench.data.formats.libsvm import align_indices
from elmbench.data.formats.reader import File, read_table
from elmbench.data.formats.settings import Expected, RawTable, Reading
from elmbench.data.tables.faults import Problems, short_header
from elmbench.errors import InputError, listed
from elmbench.solvers.arrays import Array


@dataclass(frozen=True)
class NewRows:
    """A further table's columns. A category that training lacked follows the known ones."""

    table: RawTable
    inputs: list[Column]
    targets: list[Column]

    @cached_property
    def X(self) -> Array:
        return np.array([column.values for column in self.inputs]).T


class Schema(BaseModel):
    """Plain data. `names` has all columns of the training table, and the fields after it tell how that was saved."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    inputs: tuple[ColumnSchema, ...]
    targets: tuple[ColumnSchema, ...]
    #: If the classes were given as one column each, those.
    class_columns: tuple[ColumnSchema, ...] = ()
    names: tuple[str, ...]
    missing_values: tuple[str, ...] = ()
    time_format: str | None = None
    delimiter: str = ""
    encoding: str | None = None
    series: SeriesSchema | None = None

    @property
    def _target_columns(self) -> tuple[ColumnSchema, ...]:
        return self.class_columns or self.targets

    @property
    def has_names(self) -> bool:
        return any(column.name for column in self.inputs)

    def with_rounded_ranges(self) -> "Schema":
        """For a model file, in which no row's value may stand."""
        columns = {key: tuple(it.with_rounded_range() for it in getattr(self, key)) for key in ("inputs", "targets")}
        return self.model_copy(update=columns)

    def read(
        self,
        file: File,
        reading: Reading,
        with_targets: bool = False,
        as_text: Sequence[str] = (),
        frame_name: str = "the DataFrame",
    ) -> NewRows:
        """Read another table by its columns' names, or without a header by their places.

        `reading` says how that file is laid out. `with_targets`, the rows that lack one are left out; else no target
        is needed, and every row is kept. `as_text` names further columns to keep as they are written.
        """
        wanted = [*self.inputs, *self._target_columns] if with_targets else list(self.inputs)
        table = read_table(file, reading, self._expected(wanted, as_text, not with_targets), frame_name)
        table.count_rows()
        are_counted = not any(table.names) and len(table.names) in map(len, self._layouts(wanted))
        drop_blanks(table, keep_rows=not with_targets, keep_columns=are_counted)
        marks = [*self.missing_values, *reading.missing_values]
        time_format = reading.time_format or self.time_format
        reading = reading.model_copy(update={"missing_values": marks, "time_format": time_format})
        for doubt in short_header(table) if self.names[0] else ():
            raise InputError(f"{table.source}: {doubt.cause}. {doubt.remedy}")
        places = self._places(table, wanted)
        labels = [column for column in wanted if column.categories]
        if with_targets and not self.class_columns:
            labels += self.targets
        refuse_totals(table, {places[column.position] for column in labels})

        def read_columns(columns: Sequence[ColumnSchema]) -> list[Column]:
            found = read_plain_numbers(table, {places[known.position]: known for known in columns}, reading)
            problems = Problems(table.source)
            for known in columns:
                if (place := places[known.position]) not in found:
                    with problems.noted():
                        found[place] = read_as_known(table, place, reading, known, self.delimiter)
            problems.refuse()
            return [found[places[known.position]] for known in columns]

        targets = without_missing_targets(table, read_columns(self._target_columns)) if with_targets else []
        if not len(table.cells):
            raise InputError(f"{table.source} has no row with a target to test on")
        if targets and self.class_columns:
            if (classes := as_classes(targets)) is None:
                raise InputError(f"{table.source}: in the classes' columns, each row needs one 1")
            targets = [classes]
        return NewRows(table, read_columns(self.inputs), targets)

    def _expected(self, wanted: list[ColumnSchema], as_text: Sequence[str], to_predict: bool) -> Expected:
        return Expected(
            names=[column.name for column in (*self.inputs, *self._target_columns) if column.name],
            as_text=[*as_text, *(column.name for column in wanted if column.kind != "number")],
            widths=[len(positions) for positions in self._layouts(wanted)],
            encoding=self.encoding,
            to_predict=to_predict,
        )

    def _layouts(self, wanted: list[ColumnSchema]) -> list[list[int]]:
        """The training columns that a table without names may hold: all, all but the targets, or only those wanted."""
        everything, needed = set(range(len(self.names))), {column.position for column in wanted}
        untargeted = everything - {column.position for column in self._target_columns}
        return [sorted(positions) for positions in (everything, untargeted, needed) if needed <= positions]

    def _places(self, table: RawTable, wanted: list[ColumnSchema]) -> dict[int, int]:
        """From each wanted column's position in the training table to that in this one."""
        if table.omits_zeros:
            align_indices(table, list(self.names))
        if self.has_names and any(table.names):
            return self._places_by_name(table, wanted)
        for positions in self._layouts(wanted):
            if len(positions) == len(table.names):
                table.notes.append("columns are matched by their places, for want of names")
                return {position: place for place, position in enumerate(positions)}
        raise InputError(
            f"{table.source} has {len(table.names)} columns, and the training table has {len(self.names)}, of which "
            f"{len(self.inputs)} are inputs. Without a header in both, columns are matched by their places"
        )

    def _places_by_name(self, table: RawTable, wanted: list[ColumnSchema]) -> dict[int, int]:
        """A name as it is written, or else but for case and spacing. Columns of one name go by their order."""
        left = dict(enumerate(table.names))
        matched: dict[int, int] = {}
        for spelt in (str, plain_name):
            by_name: dict[str, list[int]] = {}
            for place, name in left.items():
                by_name.setdefault(spelt(name), []).append(place)
            for position, name in enumerate(self.names):
                if position not in matched and (found := by_name.get(spelt(name))):
                    matched[position] = found.pop(0)
                    del left[matched[position]]
        if absent := [repr(column.label) for column in wanted if column.position not in matched]:
            noun = "column" if len(absent) == 1 else "columns"
            raise InputError(f"{table.source} lacks the {noun} {listed(absent)} of the training table")
        if twice := set(filter(None, left.values())) & {column.name for column in wanted}:
            raise InputError(f"{table.source} has several columns called {min(twice)!r}; rename or remove the others")
        if unused := [repr(name) for name in left.values() if name]:
            table.notes.append(f"not in the training table, and left out: {listed(unused)}")
        return matched


def without_missing_targets(table: RawTable, targets: list[Column]) -> list[Column]:
    """The rows that lack one leave the `table` too."""
    kept = np.ones(len(table.cells), dtype=bool)
    for column in targets:
        kept &= ~np.isnan(column.values)
    if not kept.all():
        table.cells = table.cells[kept]
        table.warnings.append(f"{np.sum(~kept)} of {len(kept)} rows have no target, and are left out")
    return [column._replace(values=column.values[kept]) for column in targets]
