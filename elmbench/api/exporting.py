"""`elmbench.export`: the command as a function."""

import os
from pathlib import Path

from elmbench.api.arguments import path_of
from elmbench.api.fitting import opened
from elmbench.errors import InputError, unknown
from elmbench.files import Place, write_together
from elmbench.portable.c import to_c
from elmbench.portable.conversion import network_of
from elmbench.portable.matlab import FUNCTION_FILE, function_source, to_mat
from elmbench.training.model_file import is_model_file
from elmbench.training.table_model import TableModel

FORMATS = ("c", "mat")


def export(model: TableModel | Place, out: Place, *, format: str | None = None) -> list[Path]:
    """Write a model with one hidden layer as C, or for Matlab, as `elmbench export` does.

    Parameters
    ----------
    model : TableModel, str or path
        A model, or its file. Open only files that you trust.
    out : str or path
        The file to write. Beside a .mat file goes the function ``elmbench_predict.m``.
    format : {"c", "mat"}, default=None
        By default, the one that `out` ends in.

    Returns
    -------
    list of pathlib.Path
        The files that were written.

    Raises
    ------
    InputError
        If the model's method or one of its inputs cannot be exported.

    Examples
    --------
    >>> import pandas as pd
    >>> import elmbench
    >>> table = pd.DataFrame({"area": range(10, 40), "price": range(20, 80, 2)})
    >>> model = elmbench.fit(table, target="price", method="trop-elm")
    >>> [path.name for path in elmbench.export(model, "price.mat")]
    ['price.mat', 'elmbench_predict.m']
    """
    path = Path(path_of("out", out))
    format = format or path.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise InputError(unknown("format", format, FORMATS) if format else "give the format: c or mat")
    if os.path.isfile(path) and os.path.getsize(path) and is_model_file(path):
        raise InputError(f"the export would replace {path}, which is a model file")
    table_model = opened(model)
    network = network_of(table_model)
    files: dict[Path, str | bytes]
    if format == "c":
        files = {path: to_c(table_model, network)}
    else:
        files = {path: to_mat(table_model, network), _function_beside(path): function_source()}
    write_together(files)
    return list(files)


def _function_beside(path: Path) -> Path:
    """The user has not named this file, so one of their own must not be lost."""
    function = path.parent / FUNCTION_FILE
    if path.suffix.lower() == ".m":
        raise InputError(f"the weights go into a .mat file, not into {path}; {FUNCTION_FILE} is written beside it")
    if os.path.isfile(function) and function.read_bytes().splitlines() != function_source().encode().splitlines():
        raise InputError(f"{function} is not the function that this export needs; move it, or choose another folder")
    return function
