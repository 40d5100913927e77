"""The flags that say how to read a user's file."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import typer

from elmbench.errors import InputError

Target = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN", help="The file's target: a name or a position from 0. Repeat it for several."),
]
Task = Annotated[str | None, typer.Option("--task", metavar="TASK", help="regression (the default) or classification.")]
Drop = Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="A column to leave out. May be repeated.")]
Dates = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN", help="A column of dates to use as an input. May be repeated.")
]
LogTarget = Annotated[bool, typer.Option("--log-target", help="Fit the target's logarithm, as for prices or counts.")]
Groups = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="Keep the rows of each group on one side of a split.")
]
Time = Annotated[str | None, typer.Option(metavar="COLUMN", help="Train on earlier rows, and test on later.")]
Imputer = Annotated[str | None, typer.Option(metavar="KIND", help="mean, knn or iterative, for methods that need one.")]
Read = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=VALUE", help="Any other setting of the file, such as decimal=, or header=3."),
]

_FLAGS = ("target", "task", "drop", "dates", "log_target")
_LISTS = ("categorical", "one_hot", "dates", "missing_values", "skip_lines")
_NUMBERS = ("header", "skip_lines")


def settings(path: str | None, command: Mapping[str, Any]) -> dict[str, Any] | None:
    """A command's file and flags as the keys of a config's data set."""
    given = flag_settings(command)
    if path is None and given:
        flag = next((key for key in _FLAGS if command.get(key)), "read").replace("_", "-")
        raise InputError(f"--{flag} describes a file, so it needs --data")
    return None if path is None else {"path": path, **given}


def flag_settings(command: Mapping[str, Any]) -> dict[str, Any]:
    given: dict[str, Any] = {key: command[key] for key in _FLAGS if command.get(key)}
    for key, text in pairs("--read", command["read"]):
        value: object = int(text) if key in _NUMBERS and text.isdecimal() else text
        if key == "log_target":
            value = {"true": True, "false": False}.get(text.lower(), text)
        given[key] = [*given.get(key, ()), value] if key in _LISTS else value
    return given


def pairs(flag: str, texts: list[str] | None) -> Iterator[tuple[str, str]]:
    for text in texts or ():
        key, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"{flag} takes KEY=VALUE, not {text!r}")
        yield key, value
