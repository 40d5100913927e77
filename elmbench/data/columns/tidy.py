"""What stands in a table without being data: blank rows and columns, totals, and saved indexes."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from elmbench.data.columns.labels import spelling
from elmbench.data.formats.cells import value_of
from elmbench.data.formats.settings import RawTable
from elmbench.errors import InputError
from elmbench.solvers.arrays import Mask

_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt):?", re.IGNORECASE)
_MEAN = re.compile(r"(mean|average):?", re.IGNORECASE)
#: A total may be rounded by this share.
_ROUNDED = 0.01
#: What pandas calls an index that it saved and then read as a column.
_SAVED_INDEX = re.compile(r"Unnamed: 0(\.\d+)*")


def drop_blanks(table: RawTable, keep_rows: bool = False, keep_columns: bool = False) -> None:
    """Blank columns without a name go, and blank rows."""
    drops_columns = not keep_columns and not all(table.names)
    blank = _blank_cells(table) if drops_columns or not keep_rows else None
    if blank is not None and not keep_rows and (rows := blank.all(axis=1)).any():
        table.cells = table.cells[~rows]
    if 0 in table.cells.shape:
        raise InputError(f"{table.source} has no rows of data")
    if blank is None or not drops_columns:
        return
    used = [bool(name) or not blank[:, position].all() for position, name in enumerate(table.names)]
    if not all(used):
        table.cells = table.cells.loc[:, used]
        table.names = [name for name, keep in zip(table.names, used, strict=True) if keep]
        table.nominal = {sum(used[:position]) for position in table.nominal}


def _blank_cells(table: RawTable) -> Mask:
    blank = table.cells.isna().to_numpy(dtype=bool, copy=True)
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind not in "iufb":
            blank[:, position] |= table.column(position).astype(str).str.strip().eq("").to_numpy(dtype=bool)
    return blank


def refuse_totals(table: RawTable, labels: set[int]) -> None:
    """A last row that is called a total. Among `labels`, or as an average, its numbers must bear that out."""
    for position, cell in enumerate(table.cells.iloc[-1].tolist()):
        if not isinstance(cell, str):
            continue
        word = cell.strip()
        if not (_TOTAL.fullmatch(word) or _MEAN.fullmatch(word)) or (table.column(position) == cell).sum() > 1:
            continue
        if (_TOTAL.fullmatch(word) and position not in labels) or _sums_up(table.cells):
            line = table.cells.index[-1]
            message = f"{cell!r} looks like a row of totals; remove it, or set `skip_lines: [{line}]`"
            raise table.error(position, line, message)


def _sums_up(cells: pd.DataFrame) -> bool:
    """Whether each number in the last row is the sum, or the mean, of those above it."""
    numbers = cells.map(lambda cell: value_of(spelling(cell)))
    last, above = numbers.iloc[-1].dropna(), numbers.iloc[:-1]
    matches = [np.isclose(last, summary[last.index], _ROUNDED, _ROUNDED) for summary in (above.sum(), above.mean())]
    return not last.empty and bool(np.any(matches, axis=0).all())


def index_columns(table: RawTable) -> list[int]:
    """As pandas and R write them: without a name before named columns, or under the name that pandas then gave."""
    unnamed = list(takewhile(lambda position: not table.names[position], range(len(table.names))))
    if not all(table.names[len(unnamed) :]) or len(unnamed) == len(table.names):
        unnamed = []
    saved = [position for position, name in enumerate(table.names) if _SAVED_INDEX.fullmatch(name)]
    return [position for position in unnamed + saved if not _has_fractions(table.column(position))]


def _has_fractions(cells: pd.Series) -> bool:
    """Such a column is a measurement, whatever its name."""
    return bool((pd.to_numeric(cells, errors="coerce") % 1 > 0).any())
