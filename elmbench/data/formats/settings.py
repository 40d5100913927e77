"""What a user can say about a file, and the table that reading it gives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from elmbench.consent import accepted
from elmbench.data.input_scaling import InputScaling
from elmbench.data.task import Task
from elmbench.errors import InputError
from elmbench.solvers.arrays import Indices

MAX_COLUMNS = 20_000
#: A table's layout is worked out from this many rows.
HEAD_ROWS = 200

#: The `time_format` of times that are plain numbers, however much they look like dates.
AS_NUMBERS = "number"
#: The settings that a test file shares with its training file.
LAYOUT_KEYS = ("delimiter", "decimal", "header", "sheet", "arrays", "encoding")

#: The settings of a series. Either of the first two makes a table one.
SERIES_KEYS = ("lags", "horizons", "known_ahead", "differences", "calendar", "season", "origins", "windows")
_MAX_HORIZON = 10_000

#: The number of its line, and its cells.
Row = tuple[int, list[str]]


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _brief(value: Any) -> str:
    return f"the values of a {type(value).__name__}" if getattr(value, "ndim", 0) else f"{value!r:.60}"


def _columns(value: Any) -> Any:
    if not all(type(item) in (str, int) for item in as_list(value)):
        raise ValueError(f"a column is a name or a position from 0, not {_brief(value)}")
    return as_list(value)


def _column(value: Any) -> Any:
    if value is not None and type(value) not in (str, int):
        raise ValueError(f"give one column, by its name or its position from 0, not {_brief(value)}")
    return value


def _time_columns(value: Any) -> Any:
    return _columns(list(value)) if isinstance(value, list | tuple) and value else _column(value)


def _lags(value: Any) -> Any:
    number = int(value) if isinstance(value, np.integer) or (isinstance(value, str) and value.isdecimal()) else value
    if number not in (None, "auto") and not (type(number) is int and 1 <= number <= MAX_COLUMNS):
        raise ValueError(f"give a whole number from 1 to {MAX_COLUMNS:,}, or auto, not {_brief(value)}")
    return number


def _label(value: Any) -> Any:
    return str(value) if isinstance(value, int | float | np.generic) else value


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise ValueError(f"{name!r} is no encoding that Python knows, such as utf-8, cp1250 or gbk") from None
    return name


def _time_format(form: str) -> str:
    if form == AS_NUMBERS:
        return form
    try:
        pd.to_datetime(["1"], format=form, errors="coerce")
    except (ValueError, re.error):
        form = ""
    if "%" not in form:
        raise ValueError("give a format with the codes of strptime, such as %d/%m/%Y %H:%M, or the word number")
    return form


def _horizons(value: Any) -> list[int]:
    """From whole numbers, or from text such as "1,12" or "1-24"."""
    horizons: set[int] = set()
    for item in value if isinstance(value, list | tuple | range | np.ndarray) else [value]:
        for part in str(item).strip("[]").split(","):
            ends = re.fullmatch(r"\s*([0-9]{1,5})(?:-([0-9]{1,5}))?\s*", part)
            if not ends or not 1 <= int(ends[1]) <= int(ends[2] or ends[1]) <= _MAX_HORIZON:
                raise ValueError(f"give steps from 1 to {_MAX_HORIZON:,}, such as 1,12 or 1-24, not {part!r:.60}")
            horizons.update(range(int(ends[1]), int(ends[2] or ends[1]) + 1))
    return sorted(horizons)


Horizons = Annotated[list[int], BeforeValidator(_horizons), Field(min_length=1)]
Columns = Annotated[list[str | int], BeforeValidator(_columns)]
OneColumn = Annotated[str | int | None, BeforeValidator(_column)]


class Arrays(BaseModel):
    """The names of the inputs' array and of the targets'. Without `y`, the targets are among the columns of `X`."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    X: str
    y: str | None = None


class Reading(BaseModel):
    """The comment on each setting goes into the manual. What is left out is worked out from the file."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    #: The column to predict, or a list of them. By default what the file declares. Classes may be given as one 0/1
    #: column each. A method with a single output is fitted once for each target.
    target: Columns = []
    #: `regression` or `classification`.
    task: Task | None = None
    #: The positive one of two classes.
    positive: Annotated[str, BeforeValidator(_label)] | None = None
    #: The checks that let the table pass as it is.
    accept: Annotated[list[str], BeforeValidator(lambda given: sorted(accepted(given)))] = []
    #: Columns to leave out.
    drop: Columns = []
    #: A column that gives each row's fold.
    fold_column: OneColumn = None
    #: A column of groups, such as patients, whose rows stay on one side of a split. In a series it tells several series
    #: apart, and one model learns from all.
    groups: OneColumn = None
    #: A column of dates or one that counts the steps, or several such as `[year, month]`. Earlier rows train, and later
    #: ones test.
    time: Annotated[str | int | list[str | int] | None, BeforeValidator(_time_columns)] = None
    #: Columns of categories, even if they look like numbers or identifiers.
    categorical: Columns = []
    #: As `categorical`, and never target-encoded.
    one_hot: Columns = []
    #: Columns of dates to use as inputs.
    dates: Columns = []
    #: How dates are written, in the codes of `strptime`, such as `%d/%m/%Y`.
    time_format: Annotated[str, AfterValidator(_time_format)] | None = None
    #: Fit the target's logarithm. Scores stay in your units.
    log_target: bool = False
    #: In place of the config's `scaling`.
    scaling: InputScaling | None = None
    #: How many past values a forecast uses. The default `auto` is a season and up to six steps more, from 12 (6 with
    #: several series) to 64, and fewer if the series are short.
    lags: Annotated[int | Literal["auto"] | None, BeforeValidator(_lags)] = None
    #: The steps ahead, such as `[1, 12]` or `1-24`. By default 1.
    horizons: Horizons | None = None
    #: Columns whose future values are known at the origin, such as holidays. Any other column is used through its own
    #: past values; a category or date only through its last.
    known_ahead: Columns = []
    #: By default methods see and predict changes from the value at the origin, so they can follow a trend. With `false`
    #: they see the level, which suits a series that returns to its mean.
    differences: bool | None = None
    #: With dates, methods get the time of day, day of the week and time of year as sines and cosines, where the series
    #: covers that cycle. `false` leaves them out.
    calendar: bool | None = None
    #: The steps in one season. By default those of a day, a week or a year, and 1 if the times only count.
    season: int | None = Field(default=None, ge=1)
    #: `rolling` (the default) forecasts from every step of the test period. `last` forecasts each series' last values
    #: once, as the competitions do.
    origins: Literal["rolling", "last"] | None = None
    #: `scaled` (the default), or `plain` to keep each window's season, spikes and size.
    windows: Literal["scaled", "plain"] | None = None
    #: Further codes for a missing value, such as `-999`.
    missing_values: Annotated[list[str], BeforeValidator(lambda value: list(map(str, as_list(value))))] = []
    #: `","`, `";"`, `"|"`, `tab` or `space`.
    delimiter: Literal[",", ";", "|", "tab", "space"] | None = None
    #: `"."` or `","`.
    decimal: Literal[".", ","] | None = None
    #: The header's line, counted from 1; 0 for none.
    header: int | None = Field(default=None, ge=0)
    #: Lines of a text file, or rows of a sheet, to leave out.
    skip_lines: Annotated[list[int], BeforeValidator(as_list)] = []
    #: The sheet to read, if several hold tables.
    sheet: Annotated[str, BeforeValidator(str)] | None = None
    #: The test file's sheet, if it differs.
    test_sheet: Annotated[str, BeforeValidator(str)] | None = None
    #: Which arrays of a `.mat` or `.npz` file to read, as in `{X: fea, y: gnd}`. `data.X` is a struct's field.
    arrays: Arrays | None = None
    #: The test file's arrays, if they differ.
    test_arrays: Arrays | None = None
    #: A text file's encoding, such as `cp1250` or `gbk`.
    encoding: Annotated[str, BeforeValidator(str), AfterValidator(_encoding)] | None = None

    @property
    def forecasts(self) -> bool:
        """Whether these settings make a table a series."""
        return self.lags is not None or self.horizons is not None

    @property
    def time_columns(self) -> list[str | int]:
        return [] if self.time is None else as_list(self.time)

    @property
    def is_in_time(self) -> bool:
        """Whether the table is a series or a stream."""
        return self.forecasts

    @property
    def decides_splits(self) -> bool:
        """Whether the user has said which rows go together, or in which order they come."""
        return any(column is not None for column in (self.groups, self.time, self.fold_column))


class Expected(NamedTuple):
    """What a reader is told beside the user's settings, mostly by the `Schema` of the training table."""

    #: The line that has most of these is the header.
    names: Sequence[str] = ()
    #: The columns that a parser must leave as they are written.
    as_text: Sequence[str] = ()
    #: The numbers of columns that the table may have without a header. Empty for a training table.
    widths: Sequence[int] = ()
    #: Taken for text that is not Unicode, in place of the machine's own encoding.
    encoding: str | None = None
    #: Whether its rows are to be predicted, so that it may have a single one.
    to_predict: bool = False
    target_may_be_classes: bool = False


@dataclass
class RawTable:
    """`cells` has a column, numeric or of text, for each of `names`; its index counts the file's `unit`s from 1.

    `decimal` is the mark that the file as a whole was seen to use, if any.
    """

    source: str
    names: list[str]
    cells: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    decimal: str | None = "."
    unit: str = "row"
    delimiter: str = ""
    #: The encoding of a text that is not Unicode, if the user named none.
    legacy_encoding: str | None = None
    #: Whether the header had one name too few, and the first column was taken for names of rows that are not quoted.
    may_lack_a_name: bool = False
    #: Whether a LIBSVM file's rows have a qid, which was left out.
    has_unused_queries: bool = False
    #: The columns in which NA is a label.
    na_is_label: set[int] = field(default_factory=set)
    #: Whether `skip_lines` applies.
    skips_lines: bool = False
    #: The columns that the user lists as `categorical`.
    categorical: set[int] = field(default_factory=set)
    #: What the format declares: columns of labels and of numbers, the labels allowed, and the columns' roles.
    nominal: set[int] = field(default_factory=set)
    numeric: set[int] = field(default_factory=set)
    values: dict[int, tuple[str, ...]] = field(default_factory=dict)
    inputs: list[int] = field(default_factory=list)
    outputs: list[int] = field(default_factory=list)
    #: Whether the format has its own mark for a missing value, so that NA is a word; and whether absent means 0.
    marks_missing: bool = False
    omits_zeros: bool = False
    #: Whether that mark is `?`, so that a cell which holds `?` had it in quotation marks, and is a label.
    quotes_marks: bool = False
    #: Whether a cell may be a formula whose value was not stored.
    has_formulas: bool = False
    #: The target if neither the user nor the file names one.
    likely_targets: list[int] = field(default_factory=list)
    #: What the user should know beside the `notes`, such as a part of the file that is left out.
    warnings: list[str] = field(default_factory=list)
    #: For the account: what was decided, and in which columns.
    remarks: dict[str, list[int]] = field(default_factory=dict)
    #: The positions of a DataFrame's columns whose labels are whole numbers.
    numbered: dict[int, int] = field(default_factory=dict)

    #: The index of `cells` as the reader left it. Rows of empty cells are in it, and blank lines are not.
    _all_rows: pd.Index | None = None

    @property
    def dtypes(self) -> list[Any]:
        return list(self.cells.dtypes.to_numpy())

    def column(self, position: int) -> pd.Series:
        return self.cells[self.cells.columns[position]]

    def count_rows(self) -> None:
        self._all_rows = self.cells.index

    @property
    def places(self) -> Indices:
        """For each row that is left, its place from 0 among those at `count_rows`, as pandas would number it."""
        return np.arange(len(self.cells)) if self._all_rows is None else self._all_rows.get_indexer(self.cells.index)

    def error(self, column: int, row: Any, message: str) -> InputError:
        return InputError(f"{self.source}, {self.unit} {row}, column {self.label(column)!r}: {message}")

    def remark(self, column: int, text: str) -> None:
        self.remarks.setdefault(text, []).append(column)

    def label(self, column: int) -> str | int:
        return self.names[column] or column


def filled_width(cells: list[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1]), 0)


def check_width(source: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"{source} has {width:,} columns; the limit is {MAX_COLUMNS:,}")
