"""The flags that say how to read a user's file."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import typer

from elmbench.errors import InputError

Target = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN", help="The file's target: a name or a position from 0. Repeat it for several."),
]
Task = Annotated[
    str | None,
    typer.Option("--task", metavar="TASK", help="regression or classification [default: fit and best infer it]."),
]
Drop = Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="A column to leave out. May be repeated.")]
Dates = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN", help="A column of dates to use as an input. May be repeated.")
]
LogTarget = Annotated[bool, typer.Option("--log-target", help="Fit the target's logarithm, as for prices or counts.")]
Groups = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="Keep the rows of each group on one side of a split.")
]
Time = Annotated[str | None, typer.Option(metavar="COLUMN", help="Train on earlier rows, and test on later.")]
Lags = Annotated[
    str | None, typer.Option(metavar="N|auto", help="Forecast the target from its last N values; needs --time.")
]
Horizons = Annotated[
    str | None, typer.Option(metavar="1,12", help="Forecast so many steps ahead; a range is 1-24. It needs --time.")
]
Positive = Annotated[
    str | None,
    typer.Option(metavar="LABEL", help="The positive one of two classes [default: a word like yes, or the rarer]."),
]
Imputer = Annotated[str | None, typer.Option(metavar="KIND", help="mean, knn or iterative, for methods that need one.")]
Read = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=VALUE", help="Any other setting of the file, such as decimal=, or header=3."),
]

_FLAGS = ("target", "task", "drop", "dates", "log_target")
_LISTS = ("accept", "categorical", "one_hot", "dates", "known_ahead", "missing_values", "skip_lines")
_NUMBERS = ("header", "skip_lines", "season")
_ITEM = re.compile(r"""\s*(?:'([^']*)'|"([^"]*)"|([^,]+))""")


def settings(path: str | None, command: Mapping[str, Any]) -> dict[str, Any] | None:
    """A command's file and flags as the keys of a config's data set."""
    given = flag_settings(command)
    if path is None and given:
        flag = next((key for key in _FLAGS if command.get(key)), "read").replace("_", "-")
        raise InputError(f"--{flag} describes a file, so it needs --data")
    return None if path is None else {"path": path, **given}


def structure(command: Mapping[str, Any]) -> dict[str, Any]:
    """Its flags on the rows' groups and order, and on the positive class."""
    return {
        key: command[key] for key in ("groups", "time", "lags", "horizons", "positive") if command.get(key) is not None
    }


def flag_settings(command: Mapping[str, Any]) -> dict[str, Any]:
    given: dict[str, Any] = {key: command[key] for key in _FLAGS if command.get(key)}
    for key, text in pairs("--read", command["read"]):
        values = _values(key, text)
        given[key] = [*given.get(key, ()), *values] if key in _LISTS else values[0]
    return given


def _values(key: str, text: str) -> list[object]:
    """Lists and mappings may be written as in a config, which is how messages advise them."""
    if key in ("arrays", "test_arrays", "stream"):
        from elmbench.config.yaml_loader import parse_value

        return [parse_value(re.sub(r":\s*", ": ", text), f"--read {key}")]
    if key in ("log_target", "differences", "calendar"):
        return [{"true": True, "false": False}.get(text.lower(), text)]
    texts = [text]
    if key in ("missing_values", "skip_lines") and text.startswith("[") and text.endswith("]"):
        items = [quoted or other or bare.strip() for quoted, other, bare in _ITEM.findall(text[1:-1])]
        texts = [text, *items] if key == "missing_values" else items  # a mark may have brackets of its own
    return [int(item) if key in _NUMBERS and item.isdecimal() else item for item in texts]


def pairs(flag: str, texts: list[str] | None) -> Iterator[tuple[str, str]]:
    for text in texts or ():
        if not (parts := re.fullmatch(r"(\w+)(?:=|: )(.*)", text, re.DOTALL)):
            raise InputError(f"{flag} takes KEY=VALUE, not {text!r}")
        yield parts[1], parts[2]
