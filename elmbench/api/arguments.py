"""What the functions share in reading their arguments."""

import os

import pandas as pd

from elmbench.errors import InputError


def path_of(argument: str, given: object) -> str:
    """A DataFrame goes by its argument's name."""
    if isinstance(given, pd.DataFrame):
        return argument
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{argument} cannot be a {type(given).__name__}")
    return os.fspath(given)
