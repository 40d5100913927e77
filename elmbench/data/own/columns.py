"""Whether a column holds numbers or categories. What is neither is refused, not guessed."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from elmbench.data.own.cells import MISSING, MISSING_NUMBER, is_date, is_missing, readings
from elmbench.data.own.settings import RawTable, Reading
from elmbench.solvers.arrays import Array

#: More words than the first are refused unless the column is in `categorical`; more than the second always.
MANY_CATEGORIES, MAX_CATEGORIES = 100, 2000

#: With more distinct numbers than this, and than distinct words, a column is numeric however often the words occur.
_MANY_NUMBERS = 10
#: Texts look like identifiers above this many if most rows have their own, and above the second number if all do.
_MOSTLY_DISTINCT, _ALL_DISTINCT = 12, 5
#: The distinct texts that are tested for being dates.
_DATE_SAMPLE = 200
#: A cell that must have a decimal comma settles fewer than this many that could be read either way.
_AMBIGUOUS_PER_CLEAR = 5
#: The square of a larger number is near the largest double, 1.8e308.
_MAX_MAGNITUDE = 1e150
#: Shorter texts are codes, in which case may matter.
_MIN_WORD_LENGTH = 3
#: A message quotes this many characters of a cell.
_QUOTED_LENGTH = 40

_A_DATE = "a date or a time"
#: From Unicode's full-width forms to the 94 visible characters of ASCII.
_FULL_WIDTH = {0xFF00 + offset: 0x20 + offset for offset in range(1, 95)}


@dataclass(frozen=True)
class Column:
    """`values` (n,) are numbers, or places in `categories`; NaN is missing."""

    values: Array
    categories: tuple[str, ...] | None = None


def read_column(table: RawTable, position: int, reading: Reading, categorical: bool) -> Column:
    cells = table.cells.iloc[:, position]
    if cells.dtype.kind in "iuf":
        values = cells.to_numpy(np.float64, na_value=np.nan)
        if marks := [mark for word in reading.missing_values for mark in readings(word).values()]:
            values = np.where(np.isin(values, marks), np.nan, values)
        return _numbers(table, position, values, categorical)

    codes, distinct = pd.factorize(cells.astype(str).where(cells.notna()))
    words = tidied(distinct, keep_case=categorical)
    counts = np.bincount(codes[codes >= 0], minlength=len(words))
    declared = {word.strip().casefold() for word in reading.missing_values}
    no_word = MISSING | declared
    no_number = no_word if categorical else MISSING_NUMBER | declared
    found = [{} if is_missing(word, no_number) else readings(word) for word in words]
    non_numbers = [i for i, word in enumerate(words) if not found[i] and not is_missing(word, no_number)]

    def row_of(word: int) -> Any:
        return cells.index[np.argmax(codes == word)]

    if not non_numbers:
        mark = reading.decimal or _decimal_mark(found, table.decimal)
        for i, options in enumerate(found):
            if reading.decimal and options and mark not in options:
                raise table.error(
                    position, row_of(i), f"{words[i]!r} is no number with the decimal mark {mark!r}; mend it"
                )
            if len(set(options.values())) > 1 and mark is None and "," in words[i]:
                either = f"{options[',']:g} or {options['.']:g}"
                raise table.error(position, row_of(i), f"{words[i]!r} may be {either}; set `decimal` to ',' or '.'")
        values = np.array([*(_value(word, options, mark) for word, options in zip(words, found, strict=True)), np.nan])
        return _numbers(table, position, values[codes], categorical)

    if not categorical:
        advice = f"or take its values as categories with `categorical: [{table.label(position)}]`"
        numbers, others = counts[list(map(bool, found))].sum(), counts[non_numbers].sum()
        if numbers >= others or sum(map(bool, found)) > max(_MANY_NUMBERS, len(non_numbers)):
            word = words[non_numbers[0]]
            remedy = (
                f"`missing_values: [{word!r}]` or `skip_lines: [{row_of(non_numbers[0])}]`"
                if table.unit == "line" and row_of(non_numbers[0]) > 0
                else f"`missing_values: [{word!r}]`"
            )
            raise table.error(
                position, row_of(non_numbers[0]), f"{word!r} stands among numbers. Mend it, use {remedy}, {advice}."
            )
        if kind := _no_categories([words[i] for i in non_numbers], others):
            use = "train on the past with `time` (--time)"
            if kind != _A_DATE:
                use = "keep each one's rows together with `groups` (--groups)"
            word = words[non_numbers[0]][:_QUOTED_LENGTH]
            message = f"{word!r} is {kind}. Leave the column out with `drop` (--drop), {use}, {advice}."
            raise table.error(position, row_of(non_numbers[0]), message)
    categories = sorted(
        {word for word in words if not is_missing(word, no_word)}, key=lambda word: (word.casefold(), word)
    )
    places = {word: place for place, word in enumerate(categories)}
    return _categories(
        table, position, np.array([*(places.get(word, np.nan) for word in words), np.nan])[codes], categories
    )


def tidied(cells: Iterable[str], keep_case: bool) -> list[str]:
    """One spelling for texts that differ only in spacing, Unicode form or case. Codes such as Aa keep theirs."""
    spellings: dict[str, str] = {}
    words = []
    for cell in cells:
        word = " ".join(unicodedata.normalize("NFC", cell).translate(_FULL_WIDTH).split())
        key = word if keep_case or len(word) < _MIN_WORD_LENGTH else word.casefold()
        words.append(spellings.setdefault(key, word))
    return words


def _decimal_mark(found: list[dict[str, float]], of_file: str | None) -> str | None:
    """The column's own cells tell best. ";" stands for a file in which either mark is a decimal one."""
    marks = {next(iter(options)) for options in found if len(options) == 1}
    if marks == {","} and of_file not in (",", ";"):  # a few typing errors must not turn thousands into decimals
        ambiguous = sum(len(set(options.values())) > 1 for options in found)
        return "," if _AMBIGUOUS_PER_CLEAR * sum(len(options) == 1 for options in found) > ambiguous else None
    return marks.pop() if len(marks) == 1 else of_file


def _value(word: str, options: dict[str, float], mark: str | None) -> float:
    preferred = mark if mark in (".", ",") else "," if "," in word else "."
    return options.get(preferred, next(iter(options.values()), np.nan))


def _no_categories(words: list[str], cells: int) -> str | None:
    """What these words are, if they are not categories."""
    sample = words[:_DATE_SAMPLE]
    if sum(map(is_date, sample)) > len(sample) / 2:
        return _A_DATE
    distinct = len(set(words))
    mostly_distinct = distinct > _MOSTLY_DISTINCT and distinct > cells / 2
    all_distinct = distinct > _ALL_DISTINCT and distinct == cells
    if distinct > MANY_CATEGORIES or mostly_distinct or all_distinct:
        return f"one of {distinct} different texts in {cells} rows, so probably an identifier"
    return None


def _numbers(table: RawTable, position: int, values: Array, categorical: bool) -> Column:
    if (too_large := np.abs(values) > _MAX_MAGNITUDE).any():
        raise table.error(
            position,
            table.cells.index[too_large.argmax()],
            f"{values[too_large.argmax()]} is infinite or too large; mend it, or empty the cell",
        )
    if not categorical:
        return Column(values)
    distinct = np.unique(values[~np.isnan(values)])
    return _categories(
        table,
        position,
        np.where(np.isnan(values), np.nan, np.searchsorted(distinct, values)),
        [f"{value:.15g}" for value in distinct],
    )


def _categories(table: RawTable, position: int, values: Array, categories: list[str]) -> Column:
    if len(categories) > MAX_CATEGORIES:
        raise table.error(
            position, table.cells.index[0], f"{len(categories)} categories; the limit is {MAX_CATEGORIES}"
        )
    return Column(values, tuple(categories))
