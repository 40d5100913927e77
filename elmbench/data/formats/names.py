"""From what a user calls a column to its position."""

import re
from contextlib import suppress

import pandas as pd

from elmbench.data.columns.kinds import MOST_CODED_CLASSES
from elmbench.data.formats.cells import plain_name, value_of
from elmbench.data.formats.settings import Expected, RawTable, Reading
from elmbench.data.task import CLASSIFICATION
from elmbench.errors import InputError, unknown

#: A misspelt name is compared with this many columns.
_SUGGESTED_COLUMNS = 100
#: As a number, 2019.10 would lose what tells it from 2019.1.
_MONTH = r"\d\d?\.\d{4}|\d{4}\.\d\d?"


def label_columns(table: RawTable, head: pd.DataFrame, reading: Reading, expected: Expected) -> set[int]:
    """The columns that a parser must leave as they are written. `head` has the first rows, as text."""
    declared = [*reading.categorical, *reading.one_hot, *reading.dates]
    declared += [] if reading.groups is None else [reading.groups]
    declared += reading.target if reading.task == CLASSIFICATION else []
    declared += [column for column in expected.as_text if column.lstrip("-").isdecimal()]
    targets = reading.target if expected.target_may_be_classes else []
    times = reading.time_columns

    # The positions are not yet known if columns will be matched by place, or if a blank one will not be counted.
    go_by_place = expected.as_text and not (expected.names and any(table.names))
    has_blank = any(not name and head[place].eq("").all() for place, name in enumerate(table.names))
    if go_by_place or (has_blank and (declared or targets or times)):
        return set(head)

    as_text = set(map(plain_name, expected.as_text))
    found = _present(table, declared) | {it for it, name in enumerate(table.names) if plain_name(name) in as_text}
    found |= {it for it in _present(table, targets) if head[it].map(value_of).nunique() <= MOST_CODED_CLASSES}
    return found | {it for it in _present(table, times) if reading.time_format or head[it].str.fullmatch(_MONTH).any()}


def _present(table: RawTable, columns: list[str | int]) -> set[int]:
    found = set()
    for column in columns:
        with suppress(InputError):  # `Survey` reports it
            found.update(find_all(table, [column]))
    return found


def find_all(table: RawTable, columns: list[str | int]) -> list[int]:
    """A text that is no column's name may list several with commas, as flags do, and in brackets, as configs do."""
    names = set(map(plain_name, table.names))

    def parts_of(column: str | int) -> list[str | int]:
        if not isinstance(column, str) or plain_name(column) in names:
            return [column]
        if column.startswith("[") and column.endswith("]"):
            return parts_of(column[1:-1])
        return [part.strip().strip("'\"") for part in column.split(",")]

    parts = [part for column in columns for part in parts_of(column)]
    return list(dict.fromkeys(find(table, part) for part in parts))


def find(table: RawTable, column: str | int) -> int:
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
        f"{table.source}: " + unknown("column", text, list(filter(None, table.names))[:_SUGGESTED_COLUMNS])
    )
