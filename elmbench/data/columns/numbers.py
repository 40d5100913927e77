"""Whether a column holds numbers or categories, and its numbers. What is neither is refused, not guessed."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from elmbench.data.columns.dates import read_dates
from elmbench.data.columns.kinds import Column, ColumnSchema
from elmbench.data.columns.labels import read_known_labels, read_labels, spellings, tidied
from elmbench.data.formats.cells import (
    UNCALCULATED,
    is_ambiguous,
    is_date,
    is_infinite,
    is_missing,
    is_whole,
    readings,
    unit_of,
)
from elmbench.data.formats.settings import RawTable, Reading
from elmbench.data.positive import truth_of
from elmbench.errors import InputError, listed
from elmbench.solvers.arrays import Array, Indices

#: With more distinct numbers than this, and than distinct words, a column is numeric however often the words occur.
MANY_NUMBERS = 10
#: Texts look like identifiers above this many if most rows have their own, and above the second number if all do.
_MOSTLY_DISTINCT, _ALL_DISTINCT = 12, 5
#: "Most rows" are more than this share.
_IDENTIFIED_SHARE = 2 / 3
#: In a long column, that is judged on a sample of so many rows if at least this share have their own.
_PROBED_ROWS, _CLEARLY_IDENTIFIED_SHARE = 20_000, 0.9
#: The distinct texts that are tested for being dates.
_DATE_SAMPLE = 200
#: A cell that must have a decimal comma settles fewer than this many that could be read either way.
_AMBIGUOUS_PER_CLEAR = 5
#: The square of a larger number is near the largest double, 1.8e308.
_MAX_MAGNITUDE = 1e150
#: A number that is stored in half precision moves by less than this share.
_COARSEST_ROUNDING = 1e-3
#: A message quotes this many characters of a cell.
_QUOTED_LENGTH = 40
#: And advises this many marks of missing values.
_QUOTED_WORDS = 8


def read_column(table: RawTable, position: int, reading: Reading, as_labels: bool) -> Column:
    _check_calculated(table, position)
    if as_labels:
        return read_labels(table, position, reading, keep_case=True)
    if table.column(position).dtype.kind in "iuf":
        return _parsed_numbers(table, position, reading)
    _refuse_unique_words(table, position, reading)
    texts = _Texts(table, position, reading)
    if not texts.words:
        return texts.as_numbers()
    texts.check_are_categories()
    return read_labels(table, position, reading, keep_case=False)


def _refuse_unique_words(table: RawTable, position: int, reading: Reading) -> None:
    """Reading a million texts takes seconds. Where nearly each row has its own, a sample shows that they are words."""
    if len(table.cells) < 2 * _PROBED_ROWS:
        return
    cells = table.column(position)
    alone = np.flatnonzero(~cells.duplicated(keep=False))
    if len(alone) < _CLEARLY_IDENTIFIED_SHARE * len(cells):
        return
    rows = np.union1d(alone[:_DATE_SAMPLE], np.random.RandomState(0).choice(alone, _PROBED_ROWS))
    probe = _Texts(replace(table, cells=table.cells.iloc[rows]), position, reading)
    if len({probe.cells[i] for i in probe.words}) == len(rows):
        probe.check_are_categories(sample_of=cells)


def read_as_known(table: RawTable, position: int, reading: Reading, known: ColumnSchema, delimiter: str) -> Column:
    """A further table's column, as what it was in the training table, which had this `delimiter`."""
    _check_calculated(table, position)
    if known.kind == "category":
        return read_known_labels(table, position, reading, known)
    if known.kind == "date":
        return read_dates(table, position, reading, known)
    if table.column(position).dtype.kind in "iuf":
        column = _parsed_numbers(table, position, reading)
    elif not (texts := _Texts(table, position, reading)).words:
        column = texts.as_numbers(known, known.decimal if table.delimiter == delimiter else None)
    elif (known.low, known.high) == (0, 1) and (flags := texts.as_flags()) is not None:
        return Column(flags, known)
    elif known.low is None:  # it was empty in training, so no model uses it
        return Column(np.full(len(table.cells), np.nan), known)
    else:
        remedy = f"Mend it, or use {texts.remedy()}."
        raise texts.error(texts.words[0], f"is no number, and the training table has numbers here. {remedy}")
    _check_same_unit(table, column, known)
    return column


def read_plain_numbers(table: RawTable, wanted: dict[int, ColumnSchema], reading: Reading) -> dict[int, Column]:
    """What `read_as_known` gives, for all at once of those `wanted` columns that need no closer look; by position.

    They hold numbers in both tables, without a unit, and none is too large or near a mark of missing values.
    """
    dtypes = table.dtypes
    positions = [
        position
        for position, known in wanted.items()
        if known.kind == "number" and not known.unit and dtypes[position].kind in "iuf"
    ]
    if not positions:
        return {}
    cells = table.cells if positions == list(range(len(dtypes))) else table.cells.take(positions, axis=1)
    block = cells.to_numpy(np.float64, na_value=np.nan).T
    doubtful = (block > _MAX_MAGNITUDE) | (block < -_MAX_MAGNITUDE)
    for number in _missing_numbers(table, reading):
        margin = _COARSEST_ROUNDING * max(abs(number), 1)
        doubtful |= (block >= number - margin) & (block <= number + margin)
    return {
        position: _number_column(table, position, values, table.decimal)
        for position, values, is_doubtful in zip(positions, block, doubtful.any(axis=1).tolist(), strict=True)
        if not is_doubtful
    }


def _check_calculated(table: RawTable, position: int) -> None:
    if table.has_formulas and (uncalculated := table.column(position).isin([UNCALCULATED])).any():
        message = "a formula has no stored value; open the workbook in a spreadsheet and save it, or `drop` the column"
        raise table.error(position, uncalculated.idxmax(), message)


def _check_same_unit(table: RawTable, column: Column, known: ColumnSchema) -> None:
    """A currency sign may be left out. A percent sign may only if the numbers are then fractions, as in a workbook."""
    if column.schema.unit == known.unit:
        return
    schemas = column.schema.with_range(column.values), known
    sizes = {schema.unit: max(abs(schema.low or 0), abs(schema.high or 0)) for schema in schemas}
    if "" in sizes and ("%" not in sizes or sizes[""] <= max(1, sizes["%"])):
        return
    here, there = (f"in {schema.unit}" if schema.unit else "plain" for schema in schemas)
    message = f"its numbers are {here}, and {there} in the training table; write both in one unit"
    raise table.error(column.schema.position, table.cells.index[0], message)


class _Texts:
    """A column's distinct cells. `numbers` has the readings of those that are numbers, and `words` lists the others."""

    def __init__(self, table: RawTable, position: int, reading: Reading) -> None:
        self.table, self.position, self.reading = table, position, reading
        self.codes, distinct = pd.factorize(table.column(position))
        self.cells = tidied(spellings(distinct), keep_case=False)
        marks = {mark.strip().casefold() for mark in reading.missing_values}
        known = [i for i, cell in enumerate(self.cells) if not is_missing(cell) and cell.casefold() not in marks]
        # A cell that a workbook or a DataFrame holds as a number needs no decimal mark.
        of_any_type = () if isinstance(distinct.dtype, pd.StringDtype) else distinct
        self.typed = {
            i: float(cell) for i, cell in enumerate(of_any_type) if isinstance(cell, float) or type(cell) is int
        }
        self.numbers = {i: found for i in known if i not in self.typed and (found := readings(self.cells[i]))}
        self.words = [i for i in known if i not in self.numbers and i not in self.typed]

    def error(self, cell: int, message: str) -> InputError:
        return self.table.error(self.position, self._row(cell), f"{self.cells[cell][:_QUOTED_LENGTH]!r} {message}")

    def as_numbers(self, known: ColumnSchema | None = None, likely_mark: str | None = None) -> Column:
        """For a column without words. The training table's column, and its mark, settle what the cells leave open."""
        unit, mark = self._unit(), self.reading.decimal or self._decimal_mark(known, likely_mark)
        values = np.full(len(self.cells) + 1, np.nan)
        for i, found in self.numbers.items():
            if self.reading.decimal and mark not in found:
                raise self.error(i, f"is no number with the decimal mark {mark!r}; mend it")
            values[i] = found[mark] if mark in found else next(iter(found.values()))
        values[list(self.typed)] = list(self.typed.values())
        return _numbers(self.table, self.position, self.reading, values[self.codes], mark or self.table.decimal, unit)

    def as_flags(self) -> Array | None:
        """1 and 0, if all that is not missing is a word such as True or no."""
        truths = {i: truth_of(self.cells[i]) for i in (*self.words, *self.numbers, *self.typed)}
        if None in truths.values():
            return None
        return np.array([truths.get(i, np.nan) for i in range(len(self.cells) + 1)], dtype=np.float64)[self.codes]

    def remedy(self) -> str:
        """For words among numbers."""
        words = listed([repr(self.cells[i][:_QUOTED_LENGTH]) for i in self.words], _QUOTED_WORDS)
        if self.table.skips_lines and len(self.words) == 1:
            return f"`missing_values: [{words}]` or `skip_lines: [{self._row(self.words[0])}]`"
        return f"`missing_values: [{words}]`"

    def check_are_categories(self, sample_of: pd.Series | None = None) -> None:
        counts, first = np.bincount(self.codes[self.codes >= 0]), self.words[0]
        numbers, n_words = [*self.numbers, *self.typed], int(counts[self.words].sum())
        advice = f"or take its values as categories with `categorical: [{self.table.label(self.position)}]`."
        if (
            self.position in self.table.numeric
            or counts[numbers].sum() >= n_words
            or len(numbers) > max(MANY_NUMBERS, len(self.words))
        ):
            raise self.error(first, f"stands among numbers. Mend it, use {self.remedy()}, {advice}")
        words = [self.cells[i] for i in self.words]
        if sum(map(is_date, words[:_DATE_SAMPLE])) > len(words[:_DATE_SAMPLE]) / 2:
            raise self.error(
                first,
                "is a date or a time. Make it an input with `dates` (--dates), train on the past with `time` "
                f"(--time), leave it out with `drop` (--drop), {advice}",
            )
        rows_of_each = np.bincount(pd.factorize(np.array(words, dtype=object))[0], counts[self.words])
        if _are_identifiers(rows_of_each):
            n_texts, n_rows = (
                (len(rows_of_each), n_words) if sample_of is None else (sample_of.nunique(), sample_of.count())
            )
            raise self.error(
                first,
                f"is one of {n_texts} different texts in {n_rows} rows, so probably an identifier. Leave "
                f"it out with `drop` (--drop), keep each one's rows together with `groups` (--groups), {advice}",
            )

    def _row(self, cell: int) -> Any:
        return self.table.cells.index[np.argmax(self.codes == cell)]

    def _unit(self) -> str:
        """Beside `12%`, `15` may be 15% or 1,500%. Two currencies cannot be added up."""
        units = {unit_of(self.cells[i]): i for i, found in reversed(self.numbers.items()) if any(found.values())}
        if "%" not in units:
            units.pop("", None)
        if len(units) > 1:
            first, second, *_ = sorted(units.values())
            raise self.error(second, f"has another unit than {self.cells[first]!r}; write the column in one unit")
        return next(iter(units), "")

    def _decimal_mark(self, known: ColumnSchema | None, likely: str | None) -> str | None:
        """The column's own cells tell best, and then the file's. Where neither does and it matters, the user must."""
        clear = [next(iter(found)) for found in self.numbers.values() if len(found) == 1]
        ambiguous = [i for i in self.numbers if is_ambiguous(self.cells[i])]
        mark = clear[0] if len(set(clear)) == 1 else self.table.decimal
        expects_commas = self.table.decimal == "," or self.table.delimiter == ";"
        if set(clear) == {","} and not expects_commas and _AMBIGUOUS_PER_CLEAR * len(clear) <= len(ambiguous):
            mark = None  # a few typing errors must not turn thousands into decimals
        if mark or not ambiguous:
            return mark
        if known and not (self.table.delimiter == "," and all("," not in self.cells[i] for i in ambiguous)):
            plausible = [it for it in ".," if all(known.is_plausible(self.numbers[i][it]) for i in ambiguous)]
            if mark := plausible[0] if len(plausible) == 1 else likely:
                return mark
        beside_whole = any(is_whole(self.cells[i]) for i in self.numbers)
        i = max(ambiguous, key=lambda i: "," in self.cells[i])
        if "," in self.cells[i] and expects_commas and not beside_whole:
            return ","
        if "," not in self.cells[i] and (self.table.delimiter == "," or not beside_whole):
            return "."
        low, high = sorted(self.numbers[i].values(), key=abs)
        raise self.error(i, f"may be {low:g} or {high:g}; set `decimal` to ',' or '.'")


def _are_identifiers(rows_of_each: Indices) -> bool:
    """From the number of rows that each different text has."""
    distinct, alone = len(rows_of_each), np.sum(rows_of_each == 1) / rows_of_each.sum()
    return bool(
        (distinct > _MOSTLY_DISTINCT and alone > _IDENTIFIED_SHARE) or (distinct > _ALL_DISTINCT and alone == 1)
    )


def _parsed_numbers(table: RawTable, position: int, reading: Reading) -> Column:
    values = table.column(position).to_numpy(np.float64, na_value=np.nan)
    return _numbers(table, position, reading, values, table.decimal)


def _precision(table: RawTable, position: int) -> type:
    """−99.9 in single precision is another number than in double."""
    dtype = table.column(position).dtype
    return getattr(dtype, "numpy_dtype", dtype).type if dtype.kind == "f" else float


def _missing_numbers(table: RawTable, reading: Reading) -> Iterator[float]:
    """The value of each mark of missing values, which is NaN for a word."""
    for word in reading.missing_values:
        found = readings(word) or ({".": float(word)} if is_infinite(word) else {})
        mark = "," if "," in word and (table.decimal == "," or table.delimiter == ";") else "."
        yield found.get(mark, next(iter(found.values()), np.nan))


def _numbers(
    table: RawTable, position: int, reading: Reading, values: Array, decimal: str | None, unit: str = ""
) -> Column:
    for number in _missing_numbers(table, reading):
        with np.errstate(over="ignore"):
            values = np.where(values == _precision(table, position)(number), np.nan, values)
    if (too_large := np.abs(values) > _MAX_MAGNITUDE).any():
        message = f"{values[too_large.argmax()]} is infinite or too large; mend it, or empty the cell"
        raise table.error(position, table.cells.index[too_large.argmax()], message)
    return _number_column(table, position, values, decimal, unit)


def _number_column(table: RawTable, position: int, values: Array, decimal: str | None, unit: str = "") -> Column:
    return Column(values, ColumnSchema(name=table.names[position], position=position, decimal=decimal, unit=unit))
