"""The columns of a CSV file of predictions. A fault is a `ValueError`.

Its delimiter, titles and cells are read as any table's. But the file may be one column, one row or one number,
whose layout only the known number of predictions can settle.
"""

import csv
import re
from typing import NamedTuple

import numpy as np

from elmbench.data.formats.cells import decimal_mark_of, is_ambiguous, is_infinite, is_missing, is_word, readings
from elmbench.data.formats.settings import HEAD_ROWS, Expected, Reading
from elmbench.data.formats.text.layout import find_rows, split_lines
from elmbench.solvers.arrays import Array

#: In fewer lines, the digits before decimal commas may count up by chance.
_ENOUGH_ROW_NUMBERS = 5

Cells = list[list[str]]


class Columns(NamedTuple):
    """Without a header each of `names` is empty. Row numbers are left out."""

    names: list[str]
    cells: Cells


def read_columns(text: str, n_rows: int, n_outputs: int, variables: tuple[str, ...]) -> Columns:
    """A first column whose name starts with one of the `variables` is never taken for row numbers."""
    lines = [line.strip("\r\n ") for line in text.splitlines() if line.strip(" \t,;") and not line.startswith("sep=")]
    if not lines:
        raise ValueError("it is empty")
    cells = _split(lines, n_rows, n_outputs, variables)
    if len(cells) < n_rows and len(cells) < len(cells[0]):  # saved as a row
        cells = [list(column) for column in zip(*_rectangle(cells), strict=True)]
    top = _rectangle(cells)[0]
    # pandas numbers the columns that have no name, after an empty cell above any row numbers.
    is_numbered = len(cells) == n_rows + 1 and _counts(top if top[0] else top[1:], 0)
    names = [""] * len(top)
    if is_numbered or any(map(_is_name, top)):
        names = [re.sub(r"\W+", "_", name.lower()) for name in cells.pop(0)]
    if len(names) > n_outputs and not names[0].startswith(variables) and _are_row_numbers([row[0] for row in cells]):
        names = names[1:]
        cells = [row[1:] for row in cells]
    return Columns(names, cells)


def as_numbers(cells: Cells, decimal: str) -> Array:
    text = "".join(cell for row in cells for cell in row)
    if decimal == "," and "." in text and "," not in text:
        raise ValueError("one of its columns has decimal commas, and another has points")
    return np.array([[_number(cell, decimal) for cell in row] for row in _rectangle(cells)], ndmin=2)


def _split(lines: list[str], n_rows: int, n_outputs: int, variables: tuple[str, ...]) -> Cells:
    """Without any titles above the header."""
    delimiter, rows, _, header = find_rows(lines[:HEAD_ROWS], "it", Reading(), Expected(names=list(variables)))
    if len(lines) > HEAD_ROWS:
        try:
            rows = list(split_lines(lines, delimiter, ()))
        except csv.Error as error:
            raise ValueError(f"it cannot be read as a table; is a quotation mark left open? {error}") from error
    cells, lines = [row for _, row in rows[header:]], lines[rows[header][0] - 1 :]
    body = "".join(lines[1:] or lines)
    may_be_one_column = n_outputs == 1 and (len(lines) > 1 or n_rows == 1) and max(map(len, cells)) == 2
    if delimiter == "," and "." not in body and may_be_one_column and _has_decimal_commas(cells):
        return [[line] for line in lines]
    return cells


def _has_decimal_commas(cells: Cells) -> bool:
    """Whether pairs of whole numbers are a spreadsheet's single column, and not row numbers with values."""
    top = cells[0]
    if any(_is_name(cell) or not cell for cell in top):
        return len(top) == 1
    first = [row[0] for row in cells]
    if not (_counts(first, 0) or _counts(first, 1)) or min(map(len, cells)) == 1:
        return True
    if len(cells) < _ENOUGH_ROW_NUMBERS:
        raise ValueError(f"the comma in {','.join(top)} may mark decimals or follow a row number; add a header")
    return False


def _are_row_numbers(column: list[str]) -> bool:
    if not all(map(str.isdecimal, column)):
        return False
    ordered = sorted(column, key=lambda cell: (len(cell), cell))
    if not (_counts(ordered, 0) or _counts(ordered, 1)):
        return False
    if column != ordered:
        raise ValueError("its row numbers are out of order; keep the order of X_test")
    return True


def decimal_mark(cells: Cells, has_semicolons: bool) -> str:
    every = [cell for row in cells for cell in row]
    if mark := decimal_mark_of(every):
        return mark
    unclear = next((cell for cell in every if "," in cell and is_ambiguous(cell)), None)
    if unclear and not has_semicolons:
        raise ValueError(f"the comma in {unclear} may mark decimals or thousands; save it with decimal points")
    return "," if unclear else "."


def _rectangle(cells: Cells) -> Cells:
    if len({len(row) for row in cells}) > 1:
        raise ValueError("its lines have different numbers of cells")
    return cells


def _counts(cells: list[str], start: int) -> bool:
    return bool(cells) and cells == [str(number) for number in range(start, start + len(cells))]


def _is_name(cell: str) -> bool:
    return is_word(cell) and not is_infinite(cell)


def _number(cell: str, decimal: str) -> float:
    if decimal in (found := readings(cell)):
        return found[decimal]
    if is_missing(cell) or is_infinite(cell):
        return np.nan
    raise ValueError(f"{cell!r:.40} is no number")
