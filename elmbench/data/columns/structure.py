"""The columns that say how rows may be split: their groups and their times. They are no inputs."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from elmbench.data.columns.dates import ambiguous_order, date_readings, utc_offsets, without_zone
from elmbench.data.columns.labels import sorted_labels, tidied
from elmbench.data.columns.numbers import read_column
from elmbench.data.formats.cells import is_date, is_missing, may_be_missing, plain_name, readings
from elmbench.data.formats.settings import AS_NUMBERS, RawTable, Reading
from elmbench.errors import InputError
from elmbench.solvers.arrays import Indices

_PARTS_OF_TIME = ("year", "month", "day", "hour", "minute", "second")
_YEAR = r"(?:19|20)\d\d"
_SHORT_MONTH = r"\d\d?\.(?:19|2)\d{0,3}"
#: Formats that also read as numbers: their cells, and their length with any leading zero that a number has lost.
_DATES_IN_DIGITS = {
    "%m.%Y": (rf"\d\d?\.{_YEAR}", 0),
    "%Y.%m": (rf"{_YEAR}\.\d\d?", 0),
    "%m%Y": (rf"\d\d?{_YEAR}", 6),
    "%d%m%Y": (rf"\d{{3,4}}{_YEAR}", 8),
    "%m%d%Y": (rf"\d{{3,4}}{_YEAR}", 8),
}


def read_groups(table: RawTable, position: int, reading: Reading, time: int | None = None) -> Indices:
    """Each row's group (n,), numbered in the order of appearance. For series, `time` is the place of that column."""
    means_missing = ("", "?").__contains__ if table.marks_missing else may_be_missing
    words = _words(table, position, reading, "group", means_missing)
    # One whole number may be written as 1, 01 and 1.0, and a group that was split by that would leak.
    as_written, names = pd.factorize(words)
    plain = pd.Series(names).str.replace(r"^0*(\d+)(?:[.,]0{1,2})?$", r"\1", regex=True)
    groups = pd.factorize(pd.Series(tidied(plain, keep_case=False)))[0][as_written]
    # But one series has no time twice, so such spellings with rows for the same time are different series.
    if time is not None and pd.MultiIndex.from_arrays([groups, table.cells.iloc[:, time]]).has_duplicates:
        groups = as_written
    return np.asarray(groups, dtype=np.intp)


def group_labels(table: RawTable, position: int, groups: Indices) -> tuple[Any, ...]:
    """Each group's name as its first row has it."""
    return tuple(table.cells.iloc[np.unique(groups, return_index=True)[1], position])


def read_folds(table: RawTable, position: int, reading: Reading) -> Indices:
    """Each row's fold (n,), in the labels' order. The label −1 stays −1, which scikit-learn takes for "never test"."""
    words = _words(table, position, reading, "fold", is_missing).str.replace(
        r"^(-?)0*(\d+)(?:[.,]0+)?$", r"\1\2", regex=True
    )
    labels = tidied(words, keep_case=False)
    folds = sorted_labels(set(labels) - {"-1"})
    place = f"{table.source}: the `fold_column` {table.label(position)!r}"
    if parts := [label for label in folds if label.lower().startswith(("train", "test", "val"))]:
        raise InputError(
            f"{place} holds {parts[0]!r}, but each of its values would be tested in turn. For one fixed split, "
            "put the test rows into a file of their own, and name that with `test_path` (--test)"
        )
    if len(folds) < 2:
        raise InputError(f"{place} has {len(folds)} fold(s), and cross-validation needs two or more")
    places = {label: place for place, label in enumerate(folds)}
    return np.array([places.get(label, -1) for label in labels], dtype=np.intp)


def read_times(table: RawTable, position: int, reading: Reading) -> Indices:
    """Each row's place (n,) among the column's different times, which may be numbers or dates."""
    words, cells = time_words(table, position, reading), table.column(position)
    if cells.dtype.kind in "Mm":
        places = _places(cells)
    elif (numbers := time_numbers(table, position, words, reading)) is not None:
        places = _places(numbers)
    else:
        places = _places(_dates(table, position, words, reading))
    steps = np.sign(np.diff(places))
    if steps.min() < 0 < steps.max():
        first = int(np.argmax(steps == (-1 if steps.sum() >= 0 else 1)))
        table.warnings.append(
            f"its rows are not in the order of {table.label(position)!r}, as {words.iloc[first]!r} before "
            f"{words.iloc[first + 1]!r} shows. They are sorted for the splits; if they were in order, set `time_format`"
        )
    return places


def join_time(table: RawTable, positions: list[int], reading: Reading) -> None:
    """Write a time that is spread over several columns into the first of them.

    Those are a date and a time of day, or parts from the year down, which go by their names or else by their order.
    """
    parts = [_words(table, it, reading, "time", is_missing).str.replace(r"\.0+$", "", regex=True) for it in positions]
    if len(parts) == 2 and not parts[0].str.isdecimal().all() and parts[1].str.contains(":").all():
        joined = parts[0] + " " + parts[1]
    else:
        names = [plain_name(table.names[position]).removesuffix("s") for position in positions]
        are_named = set(names) <= {*_PARTS_OF_TIME, "week", "quarter", "date"}
        if not are_named and not parts[0].str.isdecimal().all():
            names, are_named = ["date", *_PARTS_OF_TIME[3:]], True
        joined = _from_parts(dict(zip(names if are_named else _PARTS_OF_TIME, parts, strict=False)))
    if joined.hasnans:
        row = joined.isna().idxmax()
        cells = ", ".join(part[row] for part in parts)
        raise table.error(positions[0], row, f"{cells} is no time; list `time` from the year down, as year,month,day")
    table.cells = table.cells.copy()
    table.cells.isetitem(positions[0], joined.astype(object))


def _from_parts(parts: dict[str, pd.Series]) -> pd.Series:
    """Text that reads as a date, or NaN. The hour 24 is the next day's first."""
    numbers = pd.DataFrame({name: pd.to_numeric(part, errors="coerce") for name, part in parts.items()})
    if "week" in parts and "year" in parts:
        return parts["year"] + "-W" + parts["week"].str.zfill(2)
    if "month" in parts:
        by_name = pd.to_datetime(parts["month"].str[:3], format="%b", errors="coerce").dt.month
        numbers["month"] = numbers.month.fillna(by_name)
    elif "quarter" in parts:
        numbers["month"] = 3 * pd.to_numeric(parts["quarter"].str.lstrip("Qq"), errors="coerce") - 2
    if "date" in parts:
        days = pd.to_datetime(parts["date"], format="ISO8601", errors="coerce")
    else:
        first = {"year": np.nan, "month": 1, "day": 1}
        days = pd.to_datetime(
            pd.DataFrame({name: numbers.get(name, first[name]) for name in first}, numbers.index), errors="coerce"
        )
    for name in numbers.columns.intersection(_PARTS_OF_TIME[3:]):
        days = days + pd.to_timedelta(numbers[name], unit=name)
    return days.dt.strftime("%Y-%m-%d %H:%M:%S")


def time_words(table: RawTable, position: int, reading: Reading) -> pd.Series:
    words = _words(table, position, reading, "time", is_missing)
    return (
        _stored_as_numbers(table, position, words, reading) if table.cells.dtypes.iloc[position].kind == "f" else words
    )


def time_numbers(table: RawTable, position: int, words: pd.Series, reading: Reading) -> Any:
    """The times as numbers (n,), or None if they are dates."""
    cells = table.column(position)
    if cells.dtype.kind == "m":
        return cells.dt.total_seconds()
    if cells.dtype.kind == "M" or reading.time_format not in (None, AS_NUMBERS):
        return None
    numbers = _numbers(table, position, words, reading)
    if numbers is not None and reading.time_format is None:
        _refuse_dates_in_digits(table, position, words, _places(numbers))
    return numbers


def _stored_as_numbers(table: RawTable, position: int, words: pd.Series, reading: Reading) -> pd.Series:
    """A workbook or a DataFrame drops the last zero of 1.2020, which can be restored, and of 2019.10, which cannot."""
    if reading.time_format == "%Y.%m":
        message = "stored as numbers, 2019.1 and 2019.10 are the same; store the column as text or as dates"
        raise table.error(position, words.index[0], message)
    if re.fullmatch(_SHORT_MONTH, words.iloc[0]) and words.str.fullmatch(_SHORT_MONTH).all():
        return table.column(position).map("{:.4f}".format)
    return words


def _numbers(table: RawTable, position: int, words: pd.Series, reading: Reading) -> Any:
    """None unless all are numbers. Whole ones stay so, since a double cannot tell nanoseconds apart."""
    if words.str.fullmatch(r"[-+]?\d{1,19}").all():
        return pd.to_numeric(words)
    is_typed = table.cells.dtypes.iloc[position].kind == "f"
    if is_typed or all(readings(word) and not is_date(word) for word in words.unique()):
        return read_column(table, position, reading, as_labels=False).values
    return None


def _refuse_dates_in_digits(table: RawTable, position: int, words: pd.Series, as_numbers: Indices) -> None:
    """Such as 31122023 or 01.2019, if the calendar would put them in another order."""
    for form, (pattern, n_digits) in _DATES_IN_DIGITS.items():
        if re.fullmatch(pattern, words.iloc[0]) and words.str.fullmatch(pattern).all():
            dates = pd.to_datetime(words.str.zfill(n_digits), format=form, errors="coerce")
            if not dates.hasnans and not np.array_equal(_places(dates), as_numbers):
                message = (
                    f"{words.iloc[0]!r} may be a date or a number; set `time_format` to {form}, or to {AS_NUMBERS}"
                )
                raise table.error(position, words.index[0], message)


def _words(
    table: RawTable, position: int, reading: Reading, noun: str, means_missing: Callable[[str], bool]
) -> pd.Series:
    """The cells as text. A missing one is refused, since its row would belong nowhere."""
    cells = table.column(position)
    words = cells.astype(str).where(cells.notna(), "").str.strip()
    marks = {word.strip().casefold() for word in reading.missing_values}
    absent = words.isin([word for word in words.unique() if means_missing(word) or word.casefold() in marks])
    if absent.any():
        raise table.error(position, absent.idxmax(), f"the {noun} is missing; fill it in, or remove the row")
    return words


def _places(values: object) -> Indices:
    return np.asarray(pd.factorize(pd.Series(values), sort=True)[0], dtype=np.intp)


def _dates(table: RawTable, position: int, words: pd.Series, reading: Reading) -> pd.Series:
    """Whether the day or the month comes first may stay open, if the rows' order is the same either way."""
    form = (reading.time_format or "").removesuffix("%z").strip()
    offsets = pd.to_timedelta(utc_offsets(words, words), unit="D").round("min")
    found = {
        order: dates - offsets for order, dates in date_readings(table, position, without_zone(words), form).items()
    }
    first, *others = found.values()
    if others and not np.array_equal(_places(first), _places(others[0])):
        raise ambiguous_order(table, position, words, found)
    return first
