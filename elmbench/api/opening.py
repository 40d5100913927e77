"""`elmbench.load_model`. Opening the model of a table imports nothing that only fitting or forecasting needs."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from elmbench.consent import LOCAL_CODE
from elmbench.errors import InputError
from elmbench.files import Place
from elmbench.fitted import model_file
from elmbench.fitted.base import FittedModel
from elmbench.fitted.table import TableModel
from elmbench.methods.plugins import Plugin
from elmbench.training.model import Model

if TYPE_CHECKING:
    from elmbench.fitted.series import SeriesModel


def load_model(path: Place, *, trust: bool = False) -> "TableModel | SeriesModel":
    """Open a model file. By default it may hold only the parts of the built-in methods, so it runs no code of its own.

    Parameters
    ----------
    path : str or path
        A file from `elmbench fit` or `TableModel.save`.
    trust : bool, default=False
        Whether to open a file that holds anything else, such as a plug-in. It can then run any code.

    Returns
    -------
    TableModel or SeriesModel
        The model as it was saved.

    Raises
    ------
    InputError
        If the file is no model, is damaged, is from a later release, or needs `trust`.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"a model file is named by its path, not by a {type(path).__name__}")
    header, fitted, plugin = model_file.load(Path(path), trust is True)
    if (model := _with_header(header, fitted, plugin)) is None:
        raise InputError(f"{path} is damaged: it holds a {type(fitted).__name__}, and no model")
    model.accepted = frozenset([LOCAL_CODE])  # any such code was in the file already
    return model


def _with_header(header: model_file.Header, fitted: object, plugin: Plugin | None) -> "TableModel | SeriesModel | None":
    """None if `fitted` is neither kind of model."""
    if isinstance(fitted, Model):
        return TableModel(header, fitted, plugin)
    from elmbench.fitted.series import SeriesModel
    from elmbench.migrations.forecasters import Horizons
    from elmbench.problems.series.forecaster import Forecaster

    return SeriesModel(header, fitted, plugin) if isinstance(fitted, Forecaster | Horizons) else None


def opened(model: "TableModel | SeriesModel | Place", trust: bool) -> "TableModel | SeriesModel":
    return model if isinstance(model, FittedModel) else load_model(model, trust=trust)
