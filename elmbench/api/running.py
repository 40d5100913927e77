"""`elmbench.run`: the command as a function."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from elmbench.api.arguments import path_of
from elmbench.config.loader import ConfigLike
from elmbench.config.methods import method_name
from elmbench.config.options import Options
from elmbench.consent import Accept
from elmbench.errors import ArgumentError, InputError
from elmbench.experiment.runner import Runner
from elmbench.files import Place
from elmbench.notices import log
from elmbench.report.folder import check_report_folder, report_writer
from elmbench.report.write import write_report
from elmbench.results.scores import failures
from elmbench.writing.writer import Writer


def run(
    config: ConfigLike,
    *,
    out: Place | None = None,
    datasets: str | Sequence[str] | None = None,
    methods: Any = None,
    repeats: int | None = None,
    jobs: int | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    scheduler: str | None = None,
    force: bool = False,
    overwrite: bool = False,
    save_predictions: bool = False,
    imputer: str | None = None,
    data: Place | pd.DataFrame | None = None,
    like: Place | None = None,
    folds: int | None = None,
    groups: str | int | None = None,
    time: str | int | list[str | int] | None = None,
    test: Place | pd.DataFrame | None = None,
    metric: str | Sequence[str] | None = None,
    lags: int | str | None = None,
    horizons: int | str | Sequence[int] | None = None,
    positive: str | int | None = None,
    accept: Accept = None,
    **reading: Any,
) -> pd.DataFrame:
    """Fit a config's methods on its data sets, and write the scores and the report, as `elmbench run` does.

    Parameters
    ----------
    config : str, path or mapping
        A YAML file, the name of a shipped config, or a mapping with a config's keys. A mapping's ``methods`` may hold
        estimator objects and classes, alone or as the ``estimator`` of an entry.
    out : str or path, default=None
        The run's folder; by default ``results/runs/NAME``.
    datasets : str or list of str, default=None
        Only these of the config's data sets.
    methods : str, list or mapping, default=None
        Only these methods: names of the config's, and estimator objects to add to them. A mapping gives objects
        their names.
    repeats, seed, folds : int, default=None
        Replace the config's.
    jobs : int, default=None
        Worker processes; by default one a core.
    timeout : float, default=None
        Seconds after which a fit is stopped.
    scheduler : str, default=None
        The address of a Dask scheduler to run the fits on.
    force : bool, default=False
        Fit again what is already stored.
    overwrite : bool, default=False
        Replace files in the run's folder that no run wrote.
    save_predictions : bool, default=False
        Keep each fit's test predictions.
    imputer : {"mean", "knn", "iterative"}, default=None
        For each method that takes no NaN and has no imputer.
    data : str, path or DataFrame, default=None
        A table to run on, in place of the config's data sets.
    like : str or path, default=None
        A baseline whose data sets, splits, seed, masks and noise replace the config's.
    groups, time : str or int, default=None
        The column of a table of your own whose groups stay together, or whose order the splits follow.
    test : str, path or DataFrame, default=None
        A table of fixed test rows.
    metric : str or list of str, default=None
        The metrics that the report shows, such as "rmse" or "r2". The first ranks the methods.
    lags : int or "auto", default=None
        Forecast the target from so many of its past values. It needs `time`, which may list several columns.
    horizons : int or list of int, default=None
        The numbers of steps to forecast ahead; by default 1. Without `lags`, those are "auto".
    positive : str or int, default=None
        The positive one of a table's two classes. By default the conventional one, such as "yes", or else the rarer.
    accept : str or list of str, default=None
        Checks that let your tables pass as they are, such as "duplicates".
    **reading
        With `data`, how to read it: ``target``, ``task``, ``drop`` and the other settings of a file.

    Returns
    -------
    pandas.DataFrame
        The scores of the fits asked for, one row each. A fit that fails is a row too, and a warning.

    Raises
    ------
    InputError
        For bad input, and if no fit succeeds.
    """
    arguments = dict(locals())
    if reading and data is None:
        raise ArgumentError(f"run() got the argument {next(iter(reading))!r}, which is unknown or needs `data`")
    frames = {name: table for name, table in {"data": data, "test": test}.items() if isinstance(table, pd.DataFrame)}
    names, estimators = _methods(methods)
    options = Options.from_arguments(
        arguments,
        methods=names,
        estimators=estimators,
        data=None if data is None else {"path": path_of("data", data), **reading},
        frames=frames,
        like=None if like is None else path_of("like", like),
        test=None if test is None else path_of("test", test),
    )
    runner = Runner(config, options)
    writer = checked_report_writer(runner)
    finished = runner.run()
    write_report(finished.run, runner.folder, writer)
    if reason := finished.why_nothing_was_fitted:
        raise InputError(reason)
    for line in failures(finished.scores):
        log.warning("%s", line)
    return finished.scores


def checked_report_writer(runner: Runner) -> Writer:
    """For the report that follows the fits. If there are any to run, its folder is checked now."""
    writer = report_writer(runner.options.overwrite, runner.writer.inputs)
    if runner.pending():
        check_report_folder(runner.folder, writer, runner.config.metrics or ())
    return writer


def _methods(given: Any) -> tuple[str | list[str] | None, list[dict[str, Any]]]:
    """The names to run, and a config's entries for those that are objects."""
    if given is None or isinstance(given, str):
        return given, []
    if isinstance(given, Mapping):
        named = list(given.items())
    else:
        is_one = hasattr(given, "fit") or not hasattr(given, "__iter__")
        named = [
            (item if isinstance(item, str) else method_name(item), item) for item in ([given] if is_one else given)
        ]
    entries = [
        {"name": name, "method" if isinstance(item, str) else "estimator": item}
        for name, item in named
        if not isinstance(item, str) or item != name
    ]
    return [name for name, _ in named], entries
