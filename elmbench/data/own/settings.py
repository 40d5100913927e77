"""What a user can say about a file, and the table that reading it gives."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from elmbench.data.task import Task
from elmbench.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

MAX_COLUMNS = 20_000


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


Columns = Annotated[list[str | int], BeforeValidator(_columns)]
OneColumn = Annotated[str | int | None, BeforeValidator(_column)]


class Reading(BaseModel):
    """docs/own-data.md describes each setting. What is left out is worked out from the file."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    target: Columns = []
    task: Task | None = None
    drop: Columns = []
    groups: OneColumn = None
    time: OneColumn = None
    categorical: Columns = []
    missing_values: Annotated[list[str], BeforeValidator(lambda value: list(map(str, as_list(value))))] = []
    delimiter: Literal[",", ";", "|", "tab", "space"] | None = None
    decimal: Literal[".", ","] | None = None
    header: int | None = Field(default=None, ge=0)
    skip_lines: Annotated[list[int], BeforeValidator(as_list)] = []
    sheet: Annotated[str, BeforeValidator(str)] | None = None


@dataclass
class RawTable:
    """`cells` has a column, numeric or of text, for each of `names`; its index counts the file's `unit`s from 1.

    `decimal` is the mark that the file as a whole was seen to use, if any.
    """

    source: str
    names: list[str]
    cells: "pd.DataFrame"
    notes: list[str] = field(default_factory=list)
    decimal: str | None = "."
    unit: str = "row"
    #: Columns that the format itself declares to be categories of words.
    nominal: set[str] = field(default_factory=set)
    #: The positions of a DataFrame's columns whose labels are whole numbers.
    numbered: dict[int, int] = field(default_factory=dict)
    #: The file whose rows were appended as test rows. They have its numbers, negated.
    test_source: str = ""

    def error(self, column: int, row: Any, message: str) -> InputError:
        source = self.test_source if row < 0 else self.source
        return InputError(f"{source}, {self.unit} {abs(row)}, column {self.label(column)!r}: {message}")

    def label(self, column: int) -> str | int:
        return self.names[column] or column


def check_width(source: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"{source} has {width:,} columns; the limit is {MAX_COLUMNS:,}")
