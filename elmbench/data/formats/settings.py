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
    """docs/own-data.md and docs/forecasting.md describe the settings. What is left out is worked out from the file."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    target: Columns = []
    task: Task | None = None
    positive: Annotated[str, BeforeValidator(_label)] | None = None
    accept: Annotated[list[str], BeforeValidator(lambda given: sorted(accepted(given)))] = []
    drop: Columns = []
    fold_column: OneColumn = None
    groups: OneColumn = None
    time: Annotated[str | int | list[str | int] | None, BeforeValidator(_time_columns)] = None
    categorical: Columns = []
    one_hot: Columns = []
    dates: Columns = []
    time_format: Annotated[str, AfterValidator(_time_format)] | None = None
    log_target: bool = False
    scaling: InputScaling | None = None
    lags: Annotated[int | Literal["auto"] | None, BeforeValidator(_lags)] = None
    horizons: Horizons | None = None
    known_ahead: Columns = []
    differences: bool | None = None
    calendar: bool | None = None
    season: int | None = Field(default=None, ge=1)
    origins: Literal["rolling", "last"] | None = None
    windows: Literal["scaled", "plain"] | None = None
    missing_values: Annotated[list[str], BeforeValidator(lambda value: list(map(str, as_list(value))))] = []
    delimiter: Literal[",", ";", "|", "tab", "space"] | None = None
    decimal: Literal[".", ","] | None = None
    header: int | None = Field(default=None, ge=0)
    skip_lines: Annotated[list[int], BeforeValidator(as_list)] = []
    sheet: Annotated[str, BeforeValidator(str)] | None = None
    test_sheet: Annotated[str, BeforeValidator(str)] | None = None
    arrays: Arrays | None = None
    test_arrays: Arrays | None = None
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
    return max((place + 1 for place, cell in enumerate(cells) if cell), default=0)


def check_width(source: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"{source} has {width:,} columns; the limit is {MAX_COLUMNS:,}")
