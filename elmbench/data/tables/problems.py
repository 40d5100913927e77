"""All that is wrong with a table, so that one message can name it."""

from collections.abc import Iterator
from contextlib import contextmanager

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
