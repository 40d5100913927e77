"""`elmbench.export`: the command as a function."""

import os
from pathlib import Path

from elmbench.api.arguments import files_among, path_of
from elmbench.api.opening import opened
from elmbench.consent import TRAINING_ROWS, Accept, accepted, require
from elmbench.errors import InputError, unknown
from elmbench.estimators.base.estimator import EXTREMES, ROWS
from elmbench.files import Place
from elmbench.fitted.contents import training_data_in
from elmbench.fitted.export.c import to_c
from elmbench.fitted.export.conversion import network_of
from elmbench.fitted.export.matlab import FUNCTION_FILE, function_source, to_mat
from elmbench.fitted.table import TableModel
from elmbench.notices import log
from elmbench.writing.atomic import is_stream
from elmbench.writing.writer import Writer

FORMATS = ("c", "mat")


def export(
    model: TableModel | Place,
    out: Place,
    *,
    format: str | None = None,
    overwrite: bool = False,
    accept: Accept = None,
    trust: bool = False,
) -> list[Path]:
    """Write a model with one hidden layer as C, or for Matlab, as `elmbench export` does.

    Parameters
    ----------
    model : TableModel, str or path
        A model, or its file.
    out : str or path
        The file to write. Beside a .mat file goes the function ``elmbench_predict.m``.
    format : {"c", "mat"}, default=None
        By default, the one that `out` ends in.
    overwrite : bool, default=False
        Whether to replace files that no export wrote.
    accept : str or list of str, default=None
        "training-rows" exports a model whose neurons are centred on training rows, which anyone can read from it.
    trust : bool, default=False
        As for `load_model`.

    Returns
    -------
    list of pathlib.Path
        The files that were written.

    Raises
    ------
    InputError
        If the model's method or one of its inputs cannot be exported, or if the export would hold training rows.

    Examples
    --------
    >>> import pandas as pd
    >>> import elmbench
    >>> table = pd.DataFrame({"area": range(10, 40), "price": range(20, 80, 2)})
    >>> model = elmbench.fit(table, target="price", method="adaptive-elm-light")
    >>> [path.name for path in elmbench.export(model, "price.mat")]
    ['price.mat', 'elmbench_predict.m']
    """
    path = Path(path_of("out", out))
    format = format or path.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise InputError(unknown("format", format, FORMATS) if format else "give the format: c or mat")
    if format == "mat" and path.suffix.lower() == ".m":
        raise InputError(f"the weights go into a .mat file, not into {path}; {FUNCTION_FILE} is written beside it")
    writer = Writer("export", overwrite, files_among(model))
    writer.check_place(path)
    table_model = opened(model, trust)
    if not isinstance(table_model, TableModel):
        raise InputError("this model cannot be exported, since it forecasts a series")
    network = network_of(table_model)
    _check_training_data(table_model, accepted(accept))
    if format == "c":
        writer.write({path: to_c(table_model, network)})
        return [path]
    files: dict[Path, str | bytes] = {path: to_mat(table_model, network)}
    if is_stream(path):
        writer.write(files)
        return [path]
    function = path.parent / FUNCTION_FILE
    # The same function serves every model, and may be under version control or read-only.
    if not os.path.isfile(function) or function.read_bytes().splitlines() != function_source().encode().splitlines():
        files[function] = function_source()
    writer.write(files)
    return [path, function]


def _check_training_data(model: TableModel, accept: frozenset[str]) -> None:
    held = training_data_in(model.model)
    if ROWS in held:
        cause = f"the export would hold training rows, since this model of {model.method} has neurons centred on them"
        require(TRAINING_ROWS, accept, cause, "Fit a model with adaptive-elm-light, which has no such neurons")
    if EXTREMES in held:
        log.info("with clip, the export holds %s", EXTREMES)
