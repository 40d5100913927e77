"""What the functions share in reading their arguments."""

import os

import pandas as pd

from elmbench.errors import InputError
from elmbench.files import Place


def files_among(*given: object) -> list[Place]:
    """Those of some arguments that are paths."""
    return [path for path in given if isinstance(path, str | os.PathLike)]


def path_of(argument: str, given: object) -> str:
    """A DataFrame goes by its argument's name."""
    if isinstance(given, pd.DataFrame):
        return argument
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{argument} cannot be a {type(given).__name__}")
    return os.fspath(given)
