"""Errors that users can fix, and the wording they share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the cause; the command prints it and exits with status 2."""


class ArgumentError(InputError, TypeError):
    """A function got an argument that it does not take, which callers may catch as either."""


class ParameterError(ValueError):
    """An estimator's argument has a bad value."""

    def __init__(self, parameter: str, message: str) -> None:
        super().__init__(parameter, message)
        self.parameter = parameter

    def __str__(self) -> str:
        return str(self.args[1])


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """A message for a name that is not among `known`, with the nearest one that is."""
    choices = {choice.lower(): choice for choice in known}
    if nearest := get_close_matches(str(name).lower(), choices, n=1):
        return f"unknown {kind} {name!r}; did you mean {choices[nearest[0]]!r}?"
    return f"unknown {kind} {name!r}; choose from: {', '.join(choices.values()) or '(none)'}"


def missing_extra(subject: str, extra: str) -> str:
    in_a_clone, without = (f'pip install "{source}[{extra}]"' for source in (".", "WHEEL"))
    return f"{subject} needs the '{extra}' extra: run {in_a_clone} in a clone of elmbench, or {without}"


def listed(items: Sequence[str], most: int = 12) -> str:
    separator = "; " if any(", " in item for item in items) else ", "
    return separator.join([*items[:most], "..."] if len(items) > most else items)


def counted(n: int, noun: str) -> str:
    """Such as "1 data set" or "3 data sets"."""
    return f"{n} {noun}" if n == 1 else f"{n} {noun}s"
