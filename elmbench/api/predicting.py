"""`elmbench.predict` and `elmbench.explain`: the commands as functions."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from elmbench.api.arguments import files_among, path_of
from elmbench.api.opening import opened
from elmbench.data.digest import digest_arrays
from elmbench.data.formats.settings import Reading, as_list
from elmbench.errors import InputError
from elmbench.files import Place
from elmbench.fitted.base import FittedModel
from elmbench.fitted.table import TableModel
from elmbench.methods.plugins import running
from elmbench.notices import log
from elmbench.writing.writer import Writer

if TYPE_CHECKING:
    from elmbench.analysis.importance import Explanation
    from elmbench.fitted.series import SeriesModel


def predict(
    model: "TableModel | SeriesModel | Place",
    data: Place | pd.DataFrame,
    *,
    interval: float | None = None,
    keep: str | Sequence[str] = (),
    plot: Place | None = None,
    overwrite: bool = False,
    trust: bool = False,
    **reading: Any,
) -> pd.DataFrame:
    """Predict each row of a table, as `elmbench predict` does.

    Parameters
    ----------
    model : TableModel, str or path
        A model, or its file.
    data : str, path or DataFrame
        The rows. Columns are matched by name, and no target is needed.
    interval : float, default=None
        The share of new targets that the bounds are to hold, such as 0.9.
    keep : str or list of str, default=()
        Columns to copy to the result, such as an identifier.
    plot : str or path, default=None
        For a series: a .png or .pdf file in which to draw the history, the forecasts and any interval.
    overwrite : bool, default=False
        Whether `plot` may replace a file that this function did not write.
    trust : bool, default=False
        As for `load_model`.
    **reading
        How the file is laid out, where that is in doubt: ``delimiter``, ``decimal``, ``header``, ``skip_lines``,
        ``sheet``, ``encoding``, ``missing_values`` or ``time_format``.

    Returns
    -------
    pandas.DataFrame
        A row for each row of `data`, in its order and with a DataFrame's index: the kept columns, ``prediction``, and
        either ``lower`` and ``upper`` or a ``p_CLASS`` for each class. The model of a series gives a row for each
        forecast past the end of `data`.

    Raises
    ------
    InputError
        For bad input, such as a missing column.

    Examples
    --------
    >>> import pandas as pd
    >>> import elmbench
    >>> table = pd.DataFrame({"area": range(10, 40), "price": range(20, 80, 2)})
    >>> model = elmbench.fit(table, target="price", method="ridge")
    >>> list(elmbench.predict(model, table, interval=0.9, keep="area"))
    ['area', 'prediction', 'lower', 'upper']
    """
    writer, path = (
        Writer("predict", overwrite, files_among(model, data)),
        None if plot is None else Path(path_of("plot", plot)),
    )
    table, figure = tabulate(opened(model, trust), data, interval, keep, reading, path)
    writer.write(figure)
    return table


def tabulate(
    model: "TableModel | SeriesModel",
    data: Place | pd.DataFrame,
    interval: float | None,
    keep: str | Sequence[str],
    reading: Mapping[str, Any],
    plot: Path | None,
) -> tuple[pd.DataFrame, dict[Path, str | bytes]]:
    """The predictions, and any figure's file. The `reading` comes apart, so that `--read` can set no other argument."""
    kept, layout = as_list(list(keep) if isinstance(keep, tuple) else keep), _layout(reading)
    if plot is None or (kept and not isinstance(model, TableModel)):
        return model.tabulate(data, layout, interval, kept), {}
    if isinstance(model, TableModel):
        raise InputError("only forecasts can be drawn, and this is a model of a table; `explain` draws what it learnt")
    from elmbench.api.plotting import forecast_picture, picture_format

    kind = picture_format(plot)
    table, future = model.beside_history(data, layout, interval)
    return table, {plot: forecast_picture(table, future, model.method, interval, kind)}


def _layout(settings: Mapping[str, Any]) -> Reading:
    if not settings:
        return Reading()
    from elmbench.config.loader import layout_settings  # it imports the whole catalogue

    return layout_settings(settings)


def explain(
    model: TableModel | Place,
    data: Place | pd.DataFrame,
    *,
    out: Place | None = None,
    overwrite: bool = False,
    trust: bool = False,
    **reading: Any,
) -> pd.DataFrame:
    """Rank a model's input columns by permutation importance, as `elmbench explain` does.

    Parameters
    ----------
    model : TableModel, str or path
        A model, or its file.
    data : str, path or DataFrame
        Rows with their targets, best not those that trained the model.
    out : str or path, default=None
        A folder for the table, a figure of each top column's effect, and `report.html`.
    overwrite : bool, default=False
        Whether to replace files in `out` that this function did not write.
    trust : bool, default=False
        As for `load_model`.
    **reading
        As for `predict`.

    Returns
    -------
    pandas.DataFrame
        A row for each input, the most important first: ``column``, the ``importance``, which is how much the error
        rises when that column is shuffled, and its standard deviation ``sd`` over the shuffles.

    Raises
    ------
    InputError
        For bad input, such as a missing target.

    Examples
    --------
    >>> import pandas as pd
    >>> import elmbench
    >>> table = pd.DataFrame({"floor": [1, 2, 3] * 10, "area": range(10, 40), "price": range(20, 80, 2)})
    >>> model = elmbench.fit(table[::2], target="price", method="ridge")
    >>> elmbench.explain(model, table[1::2]).column.tolist()
    ['area', 'floor']
    """
    from elmbench.report.explanation import write_explanation

    found = explanation(opened(model, trust), data, reading)
    if out is not None:
        write_explanation(found, Path(path_of("out", out)), Writer("explain", overwrite, files_among(model, data)))
    return found.importances


def explanation(model: FittedModel, data: Place | pd.DataFrame, reading: Mapping[str, Any]) -> "Explanation":
    from elmbench.analysis.importance import explain_model
    from elmbench.fitted.shuffling import shuffler_for

    if not isinstance(model, TableModel):
        raise InputError("this model forecasts a series, whose rows cannot be taken one by one")
    rows = model.read(data, _layout(reading), with_targets=True)
    Y = np.array([column.values for column in rows.targets]).T
    if len(Y) < 2:
        raise InputError(f"{rows.table.source} has one row with a target, which leaves nothing to shuffle")
    classes = model.schema.targets[0].categories
    if new := rows.targets[0].categories[len(classes) :]:
        raise InputError(f"{rows.table.source} has the class {new[0]!r}, which the training table did not have")
    if digest_arrays(Y) == model.header.digest:
        log.warning("these are the training rows, on which a column that was merely memorised looks important")
    with running(model.plugin):
        return explain_model(model.method, model.model, partial(shuffler_for, model), rows, Y)
