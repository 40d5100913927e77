"""`elmbench.run`: the command as a function."""

import os
from collections.abc import Sequence
from typing import Any

import pandas as pd

from elmbench.config.loader import ConfigLike
from elmbench.config.options import Options
from elmbench.experiment.runner import Runner
from elmbench.report.write import write_report


def run(
    config: ConfigLike,
    *,
    out: str | os.PathLike[str] | None = None,
    datasets: str | Sequence[str] | None = None,
    methods: str | Sequence[str] | None = None,
    repeats: int | None = None,
    jobs: int | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    scheduler: str | None = None,
    force: bool = False,
    save_predictions: bool = False,
    imputer: str | None = None,
    data: str | os.PathLike[str] | None = None,
    **reading: Any,
) -> pd.DataFrame:
    """Do what `elmbench run` does, and return the scores of the fits asked for, one row each.

    `config` is a path, the name of a shipped config, or a mapping with a config's keys. The other
    arguments are the command's flags; with `data`, further ones such as `target` say how to read that file.
    Bad input raises `InputError`; a fit that fails is a row.
    """
    if reading and data is None:
        raise TypeError(f"run() got the argument {next(iter(reading))!r}, which is unknown or needs `data`")
    options = Options(
        out=out,
        datasets=datasets,
        methods=methods,
        repeats=repeats,
        jobs=jobs,
        seed=seed,
        timeout=timeout,
        scheduler=scheduler,
        force=force,
        save_predictions=save_predictions,
        imputer=imputer,
        data=None if data is None else {"path": os.fspath(data), **reading},
    )
    finished = Runner(config, options).run()
    write_report(finished.run, finished.run.folder)
    return finished.scores
