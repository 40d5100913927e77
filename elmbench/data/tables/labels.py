"""Classes and categories. They are text, so `1.1` and `1.10` are two."""

import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from elmbench.data.tables.cells import may_be_missing, value_of
from elmbench.data.tables.settings import Column, RawTable, Reading

MAX_CATEGORIES = 2000
#: Shorter texts are codes, in which case may matter.
_MIN_WORD_LENGTH = 3
#: From Unicode's full-width forms to the 94 visible characters of ASCII.
_FULL_WIDTH = {0xFF00 + offset: 0x20 + offset for offset in range(1, 95)}


def read_labels(table: RawTable, position: int, reading: Reading, keep_case: bool) -> Column:
    """Numbers are sorted by their values, and words by the alphabet."""
    codes, distinct = pd.factorize(table.cells.iloc[:, position])
    words = tidied(map(spelling, distinct), keep_case)
    labels = set(words) - _holes(table, position, reading, set(words))
    if len(labels) > MAX_CATEGORIES:
        raise table.error(position, table.cells.index[0], f"{len(labels)} categories; the limit is {MAX_CATEGORIES}")
    if keep_case and table.values.get(position):
        _check_declared(table, position, labels, [*words, ""], codes)
    if np.isnan(list(map(value_of, labels))).any():
        categories = sorted(labels, key=lambda word: (word.casefold(), word))
    else:
        categories = sorted(labels, key=lambda word: (value_of(word), word))
        for first, second in pairwise(categories):
            if value_of(first) == value_of(second):
                table.remark(position, f"{first!r} and {second!r} are written differently, so they are kept apart")
                break
    places = {word: place for place, word in enumerate(categories)}
    return Column(np.array([*(places.get(word, np.nan) for word in words), np.nan])[codes], tuple(categories))


def _holes(table: RawTable, position: int, reading: Reading, words: set[str]) -> set[str]:
    """Those of a column's `words` that stand for no label."""
    holes = {"", "?"}
    for mark in map(str.strip, reading.missing_values):
        alike = {word for word in words if word.casefold() == mark.casefold() or value_of(word) == value_of(mark)}
        holes |= {mark} if mark in words else alike
    if table.marks_holes or not (doubtful := sorted(filter(may_be_missing, words - holes))):
        return holes
    quoted = ", ".join(map(repr, doubtful))
    if position in table.categorical:
        table.remark(position, f"{quoted} is kept as a label; `missing_values` makes it a hole")
        return holes
    table.remark(position, f"{quoted} is taken as missing; list the column under `categorical` to keep it as a label")
    return holes | set(doubtful)


def _check_declared(table: RawTable, position: int, labels: set[str], words: list[str], codes: Any) -> None:
    if undeclared := labels - set(tidied(table.values[position], keep_case=True)):
        first = np.isin(np.array(words)[codes], list(undeclared)).argmax()
        message = f"{words[codes[first]]!r} is not among the values that the header declares; add it, or mend the row"
        raise table.error(position, table.cells.index[first], message)


def spelling(cell: Any) -> str:
    """A cell as text. A whole number has no decimals, whatever type a column with holes gave it."""
    if isinstance(cell, Real) and not isinstance(cell, bool):
        return str(cell).removesuffix(".0")
    return str(cell)


def tidied(cells: Iterable[str], keep_case: bool) -> list[str]:
    """One spelling for texts that differ only in spacing, Unicode form or case. Codes such as Aa keep theirs."""
    spellings: dict[str, str] = {}
    words = []
    for cell in cells:
        word = " ".join(unicodedata.normalize("NFC", cell).translate(_FULL_WIDTH).split())
        key = word if keep_case or len(word) < _MIN_WORD_LENGTH else word.casefold()
        words.append(spellings.setdefault(key, word))
    return words
