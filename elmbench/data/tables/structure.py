"""The columns that say how rows may be split: their groups and their times. They are no inputs."""

import re
import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd

from elmbench.data.tables.cells import is_date, is_missing, may_be_missing, readings
from elmbench.data.tables.columns import read_column
from elmbench.data.tables.labels import tidied
from elmbench.data.tables.settings import RawTable, Reading
from elmbench.solvers.arrays import Indices

#: Two numbers of which either may be the day, a year, and any time of day.
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{2,4})(?![\d])(.*)")
_MONTHS = 12


def read_groups(table: RawTable, position: int, reading: Reading) -> Indices:
    """Each row's group (n,), numbered in the order of appearance."""
    is_hole = ("", "?").__contains__ if table.marks_holes else may_be_missing
    words = _words(table, position, reading, "group", is_hole)
    return np.asarray(pd.factorize(pd.Series(tidied(words, keep_case=False)))[0], dtype=np.intp)


def read_times(table: RawTable, position: int, reading: Reading) -> Indices:
    """Each row's place (n,) among the column's different times, which may be numbers or dates."""
    words, cells = _words(table, position, reading, "time", is_missing), table.cells.iloc[:, position]
    if cells.dtype.kind in "iuMm":
        values = cells
    elif cells.dtype.kind == "f" or all(readings(word) and not is_date(word) for word in words.unique()):
        values = read_column(table, position, reading, as_labels=False).values
    else:
        values = _dates(table, position, words)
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


def _dates(table: RawTable, position: int, words: pd.Series) -> pd.Series:
    parts = words.str.extract(f"^{_DAY_AND_MONTH.pattern}$").dropna()
    if parts.empty:
        return _parsed(table, position, words)
    first, second, year, rest = (parts[column] for column in parts)
    remedy = "write the dates as 2024-03-31"
    if (short := year.str.len() < 4).any():
        raise table.error(
            position, short.idxmax(), f"in {words[short.idxmax()]!r} any number may be the year; {remedy}"
        )
    orders = [(day, month) for day, month in ((first, second), (second, first)) if month.astype(int).max() <= _MONTHS]
    found = [
        _parsed(table, position, (year + "-" + month + "-" + day + rest).combine_first(words)[words.index])
        for day, month in orders
    ]
    if not found:
        raise table.error(position, parts.index[0], f"some dates have the day first and some the month; {remedy}")
    if not np.array_equal(_places(found[0]), _places(found[-1])):
        row = (found[0] != found[-1]).idxmax()
        raise table.error(
            position, row, f"{words[row]!r} may have the day or the month first, and the order differs; {remedy}"
        )
    return found[0]


def _parsed(table: RawTable, position: int, words: pd.Series) -> pd.Series:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the formats that pandas tried
        dates = pd.to_datetime(words, format="mixed", errors="coerce", utc=True)
    # Without a year, pandas would make one up.
    if (unread := dates.isna() | ~words.str.contains(r"\d{4}|^\d\d?:\d\d")).any():
        row = unread.idxmax()
        raise table.error(position, row, f"{words[row]!r} is neither a number nor a date with a year of four digits")
    return dates
