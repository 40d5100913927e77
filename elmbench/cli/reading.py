"""The flags that say how to read a user's file."""

from typing import Annotated, Any

import typer

from elmbench.errors import InputError

Target = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN", help="The file's target: a name or a position from 0. Repeat it for several."),
]
Task = Annotated[str | None, typer.Option("--task", metavar="TASK", help="regression (the default) or classification.")]
Drop = Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="A column to leave out. May be repeated.")]
Read = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=VALUE", help="Any other setting of the file, such as decimal=, or header=3."),
]

_LISTS = ("categorical", "missing_values", "skip_lines")
_NUMBERS = ("header", "skip_lines")


def settings(
    path: str | None, target: list[str] | None, task: str | None, drop: list[str] | None, read: list[str] | None
) -> dict[str, Any] | None:
    """The flags as the keys of a config's data set."""
    given: dict[str, Any] = {key: value for key, value in (("target", target), ("task", task), ("drop", drop)) if value}
    if path is None:
        if given or read:
            raise InputError(f"--{next(iter(given), 'read')} describes a file, so it needs --data")
        return None
    for setting in read or ():
        key, equals, text = setting.partition("=")
        if not equals:
            raise InputError(f"--read takes KEY=VALUE, not {setting!r}")
        value = int(text) if key in _NUMBERS and text.isdecimal() else text
        given[key] = [*given.get(key, ()), value] if key in _LISTS else value
    return {"path": path, **given}
