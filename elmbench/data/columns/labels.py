"""Classes and categories. They are text, so `1.1` and `1.10` are two."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from elmbench.data.columns.kinds import Column, ColumnSchema
from elmbench.data.formats.cells import are_codes, is_number, may_be_missing, value_of
from elmbench.data.formats.settings import RawTable, Reading
from elmbench.data.positive import truth_of
from elmbench.solvers.arrays import Array

#: Of a target, or of an input that is one-hot encoded.
MAX_CATEGORIES = 2000
_PROBED_LABELS = 10 * MAX_CATEGORIES
#: Shorter texts are codes, in which case may matter.
_MIN_WORD_LENGTH = 3
#: Longer codes would be rounded to one number.
_EXACT_INTEGERS = 2**53
#: As in 1.10, which no program writes for 1.1.
_PADDED_DECIMALS = re.compile(r"[.,]\d+0$")
#: From Unicode's full-width forms to the 94 visible characters of ASCII.
_FULL_WIDTH = {0xFF00 + offset: 0x20 + offset for offset in range(1, 95)}


def read_labels(table: RawTable, position: int, reading: Reading, keep_case: bool) -> Column:
    codes, distinct = pd.factorize(table.column(position))
    words = tidied(spellings(distinct), keep_case)
    labels = set(words) - _missing_words(table, position, reading, set(words))
    if keep_case and table.values.get(position):
        _check_declared(table, position, labels, [*words, ""], codes)
    categories = sorted_labels(labels)
    for first, second in pairwise(categories):
        if value_of(first) == value_of(second):
            table.remark(position, f"{first!r} and {second!r} are written differently, so they are kept apart")
            break
    schema = ColumnSchema(
        name=table.names[position], position=position, kind="category", keeps_case=keep_case, categories=categories
    )
    return Column(_places(words, categories)[codes], schema)


def count_if_far_too_many(table: RawTable, position: int, reading: Reading) -> int | None:
    """The number of a column's different cells, if a small part of them already makes more than `MAX_CATEGORIES`.

    Reading all of them as labels would take seconds for a million.
    """
    distinct = table.column(position).dropna().unique()
    if len(distinct) <= _PROBED_LABELS:
        return None
    words = set(tidied(spellings(distinct[:_PROBED_LABELS]), keep_case=False))
    labels = words - _missing_words(table, position, reading, words)
    return len(distinct) if len(labels) > MAX_CATEGORIES else None


def read_known_labels(table: RawTable, position: int, reading: Reading, known: ColumnSchema) -> Column:
    """With the codes of the training table. New categories follow its own."""
    codes, distinct = pd.factorize(table.column(position))  # as in training, which decides how a number is spelt
    words = list(spellings(distinct))
    if unknown := set(words).difference(known.categories):
        # Tidied together, the new cells take the spelling of the known ones.
        words = tidied([*known.categories, *words], known.keeps_case)[len(known.categories) :]
        unknown = set(words).difference(known.categories)
    unknown -= _missing_words(table, position, reading, unknown)
    respelt = _respelt(unknown, set(words), known.categories)
    categories = (*known.categories, *sorted_labels(unknown - set(respelt)))
    values = _places([respelt.get(word, word) for word in words], categories)[codes]
    return Column(values, known.model_copy(update={"categories": categories}) if unknown else known)


def as_classes(columns: list[Column]) -> Column | None:
    """One class a column, named after it, if every row has a 1 in one of them and 0 or −1 in the others."""
    values = np.array([column.values for column in columns]).T
    if any(column.categories for column in columns) or not np.isin(values, (-1, 0, 1)).all():
        return None
    if (np.sum(values == 1, axis=1) != 1).any():
        return None
    labels = tuple(str(column.schema.label) for column in columns)
    schema = ColumnSchema(name="class", position=columns[0].schema.position, kind="category", categories=labels)
    return Column(values.argmax(axis=1).astype(np.float64), schema)


def sorted_labels(labels: Collection[str]) -> tuple[str, ...]:
    """Numbers are sorted by their values, and words by the alphabet."""
    if not all(map(is_number, labels)):
        return tuple(sorted(labels, key=lambda word: (word.casefold(), word)))
    return tuple(sorted(labels, key=lambda word: (value_of(word), word)))


def typed_labels(labels: tuple[str, ...]) -> NDArray[Any]:
    """As whole numbers, other numbers or truth values where that changes no label's spelling, and else as text."""
    if labels == ("False", "True"):
        return np.array([False, True])
    for kind in (int, float):
        with suppress(ValueError):
            values = [kind(label) for label in labels]
            if all(label in (str(value), spelling(value)) for label, value in zip(labels, values, strict=True)):
                return np.array(values if len(set(values)) == len(values) else labels)
    return np.array(labels, dtype=object)


def _places(words: list[str], categories: tuple[str, ...]) -> Array:
    """Each word's place, or NaN, and a last NaN for the code −1."""
    places = {word: place for place, word in enumerate(categories)}
    return np.array([*(places.get(word, np.nan) for word in words), np.nan])


def _respelt(unknown: set[str], words: set[str], categories: tuple[str, ...]) -> dict[str, str]:
    """The known label for each that a program has written anew, having taken it for a number or a truth value.

    pandas writes 1.0 for 1 in a column with missing values. A spreadsheet writes 1 for 01, and a database 1 for True.
    """
    if not unknown:
        return {}
    was_number = not are_codes(pd.Series(list(words), dtype=object))

    both = [*categories, *unknown]
    is_flag = len(categories) <= 2 and None not in map(truth_of, both) and not all(map(is_number, both))

    def meaning(word: str) -> object:
        if is_flag or word.casefold() in ("true", "false"):
            return str(truth_of(word))
        number = value_of(word)
        return number if was_number and abs(number) < _EXACT_INTEGERS else word.removesuffix(".0")

    by_meaning: dict[object, list[str]] = {}
    for label in categories:
        by_meaning.setdefault(meaning(label), []).append(label)
    found = {word: by_meaning.get(meaning(word), []) for word in unknown if not _PADDED_DECIMALS.search(word)}
    return {word: labels[0] for word, labels in found.items() if len(labels) == 1 and labels[0] not in words}


def _missing_words(table: RawTable, position: int, reading: Reading, words: set[str]) -> set[str]:
    """Those of a column's `words` that stand for no label."""
    missing_cells = {""} if table.quotes_marks and "?" in table.values.get(position, "?") else {"", "?"}
    for mark in map(str.strip, reading.missing_values):
        alike = {word for word in words if word.casefold() == mark.casefold() or value_of(word) == value_of(mark)}
        missing_cells |= {mark} if mark in words else alike
    if position in table.na_is_label:
        table.remark(position, "'NA' is kept as a label; `missing_values` makes it a missing value")
        words = words - {"NA"}
    if table.marks_missing or not (doubtful := sorted(filter(may_be_missing, words - missing_cells))):
        return missing_cells
    quoted = ", ".join(map(repr, doubtful))
    if position in table.categorical:
        table.remark(position, f"{quoted} is kept as a label; `missing_values` makes it a missing value")
        return missing_cells
    table.remark(position, f"{quoted} is taken as missing; list the column under `categorical` to keep it as a label")
    return missing_cells | set(doubtful)


def _check_declared(table: RawTable, position: int, labels: set[str], words: list[str], codes: Any) -> None:
    if undeclared := labels - set(tidied(table.values[position], keep_case=True)):
        first = np.isin(np.array(words)[codes], list(undeclared)).argmax()
        message = f"{words[codes[first]]!r} is not among the values that the header declares; add it, or mend the row"
        raise table.error(position, table.cells.index[first], message)


def spelling(cell: Any) -> str:
    """A cell as text. A whole number has no decimals, whatever type a column with missing values gave it."""
    if isinstance(cell, Real) and not isinstance(cell, bool):
        return str(cell).removesuffix(".0")
    return str(cell)


def spellings(cells: Any) -> Iterable[str]:
    """Of an array or an index. One of texts is slow to go through cell by cell."""
    return cells.tolist() if isinstance(cells.dtype, pd.StringDtype) else map(spelling, cells)


def tidied(cells: Iterable[str], keep_case: bool) -> list[str]:
    """One spelling for texts that differ only in spacing, Unicode form or case. Codes such as Aa keep theirs."""
    first_spellings: dict[str, str] = {}
    words = []
    for cell in cells:
        plain = cell if cell.isascii() else unicodedata.normalize("NFC", cell).translate(_FULL_WIDTH)
        word = " ".join(plain.split())
        key = word if keep_case or len(word) < _MIN_WORD_LENGTH else word.casefold()
        words.append(first_spellings.setdefault(key, word))
    return words
