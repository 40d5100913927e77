"""All that is wrong with a table, so that one message can name it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import pandas as pd

from elmbench.data.formats.cells import plain_name
from elmbench.data.formats.settings import RawTable
from elmbench.data.tables import evidence
from elmbench.errors import InputError

#: A message lists this many.
_MOST_LISTED = 20


class Problems:
    def __init__(self, source: str) -> None:
        self.source = source
        self.messages: list[str] = []

    @contextmanager
    def noted(self) -> Iterator[None]:
        """An `InputError` ends the block, and is kept for `refuse`."""
        try:
            yield
        except InputError as error:
            self.messages.append(str(error))

    def refuse(self) -> None:
        """Raise one `InputError`, if there is any problem."""
        if len(self.messages) == 1:
            raise InputError(self.messages[0])
        if self.messages:
            lines = [message.removeprefix(self.source).lstrip(",: ") for message in self.messages[:_MOST_LISTED]]
            more = f", of which the first {len(lines)} are" if len(self.messages) > len(lines) else ""
            raise InputError("\n- ".join([f"{self.source} has {len(self.messages)} problems{more}:", *lines]))


class Mended(NamedTuple):
    """What a check has done to the survey."""

    text: str


class Doubt(NamedTuple):
    """What only the user can settle, and the answer other than accepting it."""

    cause: str
    remedy: str
    #: Then it only warns.
    may_be_chance: bool = False


def short_header(table: RawTable) -> Iterator[Doubt]:
    """R leaves out the name above its rows' names. A header that lacks its last name looks the same."""
    if not table.may_lack_a_name:
        return
    first = table.cells.iloc[:, 0]
    numbers = pd.to_numeric(first, errors="coerce")
    are_row_numbers = numbers.min() >= 0 and numbers.max() <= 2 * len(numbers)
    name_fits = evidence.names_an_identifier(table.names[1]) or plain_name(table.names[1]) == "name"
    if name_fits or not (are_row_numbers or numbers.hasnans):
        yield Doubt(
            f"its header has {len(table.names) - 1} names for {len(table.names)} columns, so the first column would "
            f"be taken for the rows' names, and {table.names[1]!r} for the second",
            "Add the missing name to the header",
        )
