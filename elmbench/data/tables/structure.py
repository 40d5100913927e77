"""The columns that say how rows may be split: their groups and their times. They are no inputs."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from elmbench.data.tables.cells import is_date, is_missing, may_be_missing, readings
from elmbench.data.tables.columns import read_column
from elmbench.data.tables.dates import ambiguous_order, date_readings
from elmbench.data.tables.labels import tidied
from elmbench.data.tables.settings import RawTable, Reading
from elmbench.solvers.arrays import Indices


def read_groups(table: RawTable, position: int, reading: Reading) -> Indices:
    """Each row's group (n,), numbered in the order of appearance."""
    is_hole = ("", "?").__contains__ if table.marks_holes else may_be_missing
    words = _words(table, position, reading, "group", is_hole)
    return np.asarray(pd.factorize(pd.Series(tidied(words, keep_case=False)))[0], dtype=np.intp)


def read_times(table: RawTable, position: int, reading: Reading) -> Indices:
    """Each row's place (n,) among the column's different times, which may be numbers or dates."""
    words, cells = _words(table, position, reading, "time", is_missing), table.cells.iloc[:, position]
    if reading.time_format and cells.dtype.kind not in "Mm":
        values = _dates(table, position, words, reading)
    elif cells.dtype.kind in "iuMm":
        values = cells
    elif cells.dtype.kind == "f" or all(readings(word) and not is_date(word) for word in words.unique()):
        values = read_column(table, position, reading, as_labels=False).values
    else:
        values = _dates(table, position, words, reading)
    return _places(values)


def _words(table: RawTable, position: int, reading: Reading, noun: str, is_hole: Callable[[str], bool]) -> pd.Series:
    """The cells as text. A missing one is refused, since its row would belong nowhere."""
    cells = table.cells.iloc[:, position]
    words = cells.astype(str).where(cells.notna(), "").str.strip()
    marks = {word.strip().casefold() for word in reading.missing_values}
    absent = words.isin([word for word in words.unique() if is_hole(word) or word.casefold() in marks])
    if absent.any():
        raise table.error(position, absent.idxmax(), f"the {noun} is missing; fill it in, or remove the row")
    return words


def _places(values: object) -> Indices:
    return np.asarray(pd.factorize(pd.Series(values), sort=True)[0], dtype=np.intp)


def _dates(table: RawTable, position: int, words: pd.Series, reading: Reading) -> pd.Series:
    """Whether the day or the month comes first may stay open, if the rows' order is the same either way."""
    found = date_readings(table, position, words, reading.time_format)
    first, *others = found.values()
    if others and not np.array_equal(_places(first), _places(others[0])):
        raise ambiguous_order(table, position, words, found)
    return first
