"""Dates. All cells of a column have their day and month in one order, which is never guessed."""

import re
import warnings
from datetime import timedelta, timezone, tzinfo
from typing import cast

import numpy as np
import pandas as pd

from elmbench.data.columns.kinds import Column, ColumnSchema
from elmbench.data.columns.labels import spelling
from elmbench.data.formats.cells import is_missing
from elmbench.data.formats.settings import RawTable, Reading
from elmbench.errors import InputError
from elmbench.solvers.arrays import Array

#: Two numbers of which either may be the day, and a year.
_DAY_AND_MONTH = r"(?<![\d:/.-])(\d\d?)[-/. ]+(\d\d?)[-/., ]+(\d{2,4})(?![\d:])"
#: pandas would take the middle number for the day, in these cells alone.
_NO_SUCH_MONTH = r"\d{4}[-/. ]+(?:1[3-9]|[23]\d)[-/. ]+\d"
_TIME_ALONE = r"^(?=\d\d?:\d\d(?:[\d:.]*)(?: ?[AaPp][Mm])?$)"
#: After the minutes or seconds: Z, UTC, +05, +05:30, GMT+0500 or GMT+0500 (PKT). pandas would reverse the last two.
_ZONE = r"(?<=:\d\d)(\.\d+)?( ?[AaPp][Mm])? ?(?:Z|UTC|GMT|(?:UTC|GMT)?([-+])(\d\d?):?(\d\d)?)(?: \(.*\))?$"
#: How pandas is to be given a time alone, Q1 2005, 2015M01, and a period from one day to another.
_OTHER_SPELLINGS = {
    _TIME_ALONE: "1970-01-01 ",
    r"^[Qq]([1-4])[-/ ]?(\d{4})$": r"\2Q\1",
    r"^(\d{4}) [Qq]([1-4])$": r"\1Q\2",
    r"^(\d{4})[- ]?M(\d\d?)$": r"\1-\2",
    r"^(\d{4}-\d\d-\d\d)/\d{4}-\d\d-\d\d$": r"\1",
}
_MONTHS = 12
_EPOCH = pd.Timestamp("1970-01-01", tz="UTC")
_REMEDY = "set `time_format`, as in --read time_format=%d/%m/%Y, or write the dates as 2024-03-31"

#: The dates under each order that all cells allow, such as "d/m". None means that there is no such choice.
Readings = dict[str | None, pd.Series]


def read_dates(table: RawTable, position: int, reading: Reading, known: ColumnSchema | None = None) -> Column:
    """Days since 1970, by the clock as it is written, since a day's rhythm follows local time."""
    cells, order = table.column(position), None
    if cells.dtype.kind == "M":
        values = _days(cells.dt.tz_localize(None).dt.tz_localize("UTC")).to_numpy()
    else:
        codes, distinct = pd.factorize(cells)
        first_rows = cells.index[codes >= 0][np.unique(codes[codes >= 0], return_index=True)[1]]
        words = pd.Series([spelling(cell).strip() for cell in distinct], first_rows, dtype=str)
        marks = {mark.strip().casefold() for mark in reading.missing_values}
        present = words[[not is_missing(word) and word.casefold() not in marks for word in words]]
        local = without_zone(present)
        found = date_readings(table, position, local, (reading.time_format or "").removesuffix("%z").strip())
        # A `time_format` that does not fit is a slip, which the training table's order must not hide.
        order, dates = _settled(table, position, present, found, None if reading.time_format else known)
        days = _days(dates)
        values = np.append(days.reindex(words.index), np.nan)[codes]
    schema = ColumnSchema(name=table.names[position], position=position, kind="date", date_order=order)
    return Column(values, schema)


def utc_offsets(cells: pd.Series, words: pd.Series) -> Array:
    """How many days (n,) each date is ahead of UTC. It is 0 where none is given."""
    if cells.dtype.kind == "M" and cells.dt.tz is None:
        return np.zeros(len(cells))
    *_, signs, hours, minutes = (part for _, part in words.str.extract(_ZONE).fillna("0").items())
    return np.where(signs == "-", -1, 1) * (hours.astype(int) / 24 + minutes.astype(int) / 1440).to_numpy()


def without_zone(words: pd.Series) -> pd.Series:
    return words.str.replace(_ZONE, r"\1\2", regex=True)


def time_zone(cells: pd.Series, last_word: str) -> tzinfo | None:
    """A DataFrame's zone. Text tells only the offset of its last time, which gives later times the right instants."""
    if cells.dtype.kind == "M":
        return cast(tzinfo | None, cells.dt.tz)
    if not re.search(_ZONE, last_word):
        return None
    return timezone(timedelta(minutes=round(1440 * utc_offsets(cells, pd.Series([last_word]))[0])))


def _settled(
    table: RawTable, position: int, words: pd.Series, found: Readings, known: ColumnSchema | None
) -> tuple[str | None, pd.Series]:
    """The order, and the dates. Where the cells allow both, it is the training table's, if they are written alike."""
    if len(found) == 1:
        return next(iter(found.items()))
    if known and known.date_order in found:
        return known.date_order, found[known.date_order]
    first, second = found.values()
    if first.equals(second):
        return None, first
    raise ambiguous_order(table, position, words, found)


def ambiguous_order(table: RawTable, position: int, words: pd.Series, found: Readings) -> InputError:
    first, second = found.values()
    row = (first != second).idxmax()
    return table.error(position, row, f"{words[row]!r} may have the day or the month first; {_REMEDY}")


def date_readings(table: RawTable, position: int, words: pd.Series, time_format: str | None) -> Readings:
    """`time_format` serves the columns that it fits, since a table may have dates of several kinds."""
    if time_format and "%" in time_format and (dates := _in_format(words, time_format)).notna().any():
        if dates.hasnans:
            row = dates.isna().idxmax()
            raise table.error(position, row, f"{words[row]!r} does not have the `time_format` {time_format}")
        return {None: dates}
    parts = words.str.extract(_DAY_AND_MONTH).dropna()
    if parts.empty:
        return {None: _parsed(table, position, words, words)}
    if (short := parts[2].str.len() < 4).any():
        row = short.idxmax()
        raise table.error(position, row, f"in {words[row]!r} any number may be the year; {_REMEDY}")
    mark = words[parts.index].str.extract(r"(?<![\d:])\d\d?([-/. ])").iloc[0, 0]
    orders = {f"d{mark}m": (parts[1], r"\3-\2-\1"), f"m{mark}d": (parts[0], r"\3-\1-\2")}
    found: Readings = {
        order: _parsed(table, position, words, words.str.replace(_DAY_AND_MONTH, year_first, n=1, regex=True))
        for order, (months, year_first) in orders.items()
        if months.astype(int).max() <= _MONTHS
    }
    if not found:
        row = parts[1].astype(int).idxmax()
        raise table.error(position, row, "some dates have the day first and some the month; write them as 2024-03-31")
    return found


def _in_format(words: pd.Series, time_format: str) -> pd.Series:
    """Digits that were stored as a number have lost a leading zero, without which 1122023 could be the 11th."""
    if (sample := pd.Timestamp(2000, 10, 10).strftime(time_format)).isdecimal():
        words = words.str.zfill(len(sample))
    if "%V" in time_format and "%u" not in time_format:  # a week goes by its Monday
        return _to_dates(words + " 1", f"{time_format} %u")
    return _to_dates(words, time_format)


def _parsed(table: RawTable, position: int, words: pd.Series, year_first: pd.Series) -> pd.Series:
    """`year_first` has the `words` with their numbers in an order that leaves no doubt, or with the month's name."""
    for pattern, usual in _OTHER_SPELLINGS.items():
        year_first = year_first.str.replace(pattern, usual, regex=True)
    dates = _to_dates(year_first, "ISO8601")
    if dates.hasnans:
        # pandas would make up a missing year, and guess at bare digits.
        doubtful = ~year_first.str.contains(r"\d{4}") | year_first.str.contains(rf"^[\d.]+$|{_NO_SUCH_MONTH}")
        with warnings.catch_warnings(action="ignore"):  # about the formats that pandas tried
            others = _to_dates(year_first.mask(doubtful), "mixed")
        dates = others.mask(dates.notna(), dates)
    if dates.hasnans:
        row = dates.isna().idxmax()
        raise table.error(position, row, f"{words[row]!r} is no date with a year of four digits; {_REMEDY}")
    return dates


def _to_dates(words: pd.Series, form: str) -> pd.Series:
    """NaT for what is no date. pandas would read these two words as the present moment, whatever the format."""
    return pd.to_datetime(words.mask(words.isin(["now", "today"])), format=form, errors="coerce", utc=True)


def _days(dates: pd.Series) -> pd.Series:
    return (dates.dt.as_unit("us") - _EPOCH) / pd.Timedelta(days=1)
