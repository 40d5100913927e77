"""From what a user calls a column to its position."""

import re
from contextlib import suppress

import pandas as pd

from elmbench.data.tables.cells import plain_name
from elmbench.data.tables.settings import RawTable, Reading
from elmbench.data.task import CLASSIFICATION
from elmbench.errors import InputError, unknown

#: A misspelt name is compared with this many columns.
_SUGGESTED_COLUMNS = 100


def label_columns(table: RawTable, head: pd.DataFrame, reading: Reading) -> set[int]:
    """The columns that a parser must leave as they are written. `head` has the first rows, as text."""
    declared = reading.categorical + (reading.target if reading.task == CLASSIFICATION else [])
    if declared and any(not name and head[place].eq("").all() for place, name in enumerate(table.names)):
        return set(head)  # a blank column is not counted, so the positions are not yet known
    found = set()
    for column in declared:
        with suppress(InputError):  # a test file may lack it, and `load_file` reports any other fault
            found.update(find_all(table, [column]))
    return found


def find_all(table: RawTable, columns: list[str | int]) -> list[int]:
    """A text that is no column's name may list several with commas, as flags do."""
    names = set(map(plain_name, table.names))
    parts = [
        part for c in columns for part in (c.split(",") if isinstance(c, str) and plain_name(c) not in names else [c])
    ]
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
