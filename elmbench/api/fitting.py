"""`elmbench.fit` and `elmbench.load_model`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from elmbench import __version__
from elmbench.api.arguments import path_of
from elmbench.api.winner import Precedent
from elmbench.config.loader import file_entry, validated
from elmbench.config.methods import method_name
from elmbench.config.options import Options
from elmbench.config.yaml_loader import Source
from elmbench.consent import LOCAL_CODE, TABLE_CHECKS, Accept, accepted
from elmbench.data.dataset import Dataset
from elmbench.data.digest import digest_arrays
from elmbench.data.lags import check_length, with_lags
from elmbench.data.task import REGRESSION
from elmbench.errors import InputError
from elmbench.experiment.loading import Files
from elmbench.experiment.plan import model_seed
from elmbench.files import Place
from elmbench.methods.plugins import Plugin, running
from elmbench.methods.recipe import NUMERICAL_PACKAGES, Recipe, versions
from elmbench.methods.resolve import resolve_methods
from elmbench.notices import log
from elmbench.results.baselines import open_run
from elmbench.results.stored import stored_files
from elmbench.training import model_file
from elmbench.training.build import Trainer
from elmbench.training.model import Model
from elmbench.training.series_model import Horizons, SeriesModel
from elmbench.training.table_model import TableModel

DEFAULT_METHOD = "adaptive-elm"


def fit(
    data: Place | pd.DataFrame | None = None,
    *,
    method: Any = None,
    from_run: Place | None = None,
    params: Mapping[str, Any] | None = None,
    imputer: str | None = None,
    seed: int | None = None,
    accept: Accept = None,
    **reading: Any,
) -> TableModel:
    """Train one method on all rows of a table, as `elmbench fit` does.

    Parameters
    ----------
    data : str, path or DataFrame, default=None
        The training table. With `from_run`, by default that run's file.
    method : str, estimator or mapping, default=None
        A method's name, "file.py:Class", an estimator object, or a config's entry for a method. By default the best
        of `from_run`, or else "adaptive-elm".
    from_run : str or path, default=None
        A stored run. Its best method, its seed and its settings for the file are taken, unless they are given here.
    params : mapping, default=None
        The estimator's arguments.
    imputer : {"mean", "knn", "iterative"}, default=None
        For a method that takes no missing values. By default the run's, or else "mean".
    seed : int, default=None
        With the same seed, the model is the one that a run fits to these rows in its first repeat. By default 0.
    accept : str or list of str, default=None
        Checks to let pass, such as "duplicates" or "local-code".
    **reading
        How to read the table: ``target``, ``drop``, ``dates``, ``groups`` and the other settings of a file. Without a
        ``task``, the target suggests one.

    Returns
    -------
    TableModel
        It predicts from a DataFrame or a file, and `save` writes it to a file. With ``lags`` it is a `SeriesModel`,
        which forecasts.

    Raises
    ------
    InputError
        For bad input, and if the method fails.

    Examples
    --------
    >>> import pandas as pd
    >>> import elmbench
    >>> table = pd.DataFrame({"length": [1.0, 4.8, 1.2, 5.1, 0.9, 5.3] * 5, "size": ["small", "large"] * 15})
    >>> model = elmbench.fit(table, target="size", method="ridge")
    >>> model.predict(pd.DataFrame({"length": [1.1, 5.0]})).tolist()
    ['small', 'large']
    """
    return plan_fit(data, method, from_run, params, Options(seed=seed, imputer=imputer), accept, reading).train()


@dataclass(frozen=True)
class PlannedFit:
    """A method's `recipes` by horizon, or under 0 for a table, with all that can be checked before a fit checked."""

    dataset: Dataset
    recipes: dict[int, Recipe]
    seed: int
    accepted: frozenset[str]
    #: The user's files that were read for it.
    inputs: list[Path]

    @property
    def plugin(self) -> Plugin | None:
        plugin = next(iter(self.recipes.values())).plugin
        return plugin if isinstance(plugin, Plugin) else None

    def train(self) -> TableModel:
        models = {
            horizon: _train(recipe, _table_at(self.dataset, horizon), self.seed)
            for horizon, recipe in self.recipes.items()
        }
        fitted = Horizons.of(models, self.dataset) if self.dataset.series else models[0]
        model = _with_header(_header(next(iter(self.recipes.values())), self.dataset), fitted, self.plugin)
        model.accepted = self.accepted
        return model


def plan_fit(
    data: Place | pd.DataFrame | None,
    method: Any,
    from_run: Place | None,
    params: Mapping[str, Any] | None,
    options: Options,
    accept: Accept,
    reading: dict[str, Any],
) -> PlannedFit:
    """For the arguments of `fit`."""
    passed = accepted(accept)
    path = None if data is None else path_of("data", data)
    precedent = None if from_run is None else Precedent.of(open_run(path_of("from_run", from_run)), path)
    if path is None and precedent is None:
        raise InputError("name the file to train on, or a run with --from")
    entry, source = _method_entry(method, precedent)
    if options.imputer and "imputer" in entry:
        entry["imputer"] = options.imputer
    settings = precedent.settings(reading) if precedent else reading
    settings["accept"] = sorted(passed.intersection(TABLE_CHECKS).union(settings.get("accept", ())))
    settings["path"] = precedent.path() if precedent and path is None else path
    content = {
        "name": "fit",
        "seed": precedent.run.manifest.config.seed if precedent and options.seed is None else options.seed or 0,
        "infer_task": True,
        "tuning": precedent.tuning(entry) if precedent else None,
        "datasets": [file_entry(settings).model_dump(exclude_defaults=True)],
        "methods": [_with_params(entry, params or {})],
    }
    files = Files(frames={"data": data} if isinstance(data, pd.DataFrame) else {})
    config = files.with_inferred_tasks(validated(content, source))
    dataset = files.load(config.datasets[0])
    recipes, *others = resolve_methods(config, source, options.imputer or "mean")
    if others:
        raise InputError("a sweep is several methods, and a model is one; give `params` or `tune`")
    seed, by_horizon = model_seed(config.seed, dataset, repeat=0), {}
    for case in config.cases(config.datasets[0]):
        table = _table_at(dataset, case.horizon)
        by_horizon[case.horizon] = recipe = recipes.on(table, case)
        if reason := recipe.method.unavailable():
            raise InputError(reason)
        if table.lagged:
            check_length(table, np.arange(len(table.y)))
    inputs = [*files.paths(config.datasets), *(recipe.plugin.paths if isinstance(recipe.plugin, Plugin) else ())]
    return PlannedFit(
        dataset, by_horizon, seed, passed, inputs + (stored_files(precedent.run.folder) if precedent else [])
    )


def _table_at(dataset: Dataset, horizon: int) -> Dataset:
    """It is made when needed, since those of all horizons may not fit into memory together."""
    return with_lags(dataset, horizon) if horizon else dataset


def load_model(path: Place, *, trust: bool = False) -> TableModel:
    """Open a model file. By default it may hold only the parts of the built-in methods, so it runs no code of its own.

    Parameters
    ----------
    path : str or path
        A file from `elmbench fit` or `TableModel.save`.
    trust : bool, default=False
        Whether to open a file that holds anything else, such as a plug-in. It can then run any code.

    Returns
    -------
    TableModel
        The model as it was saved.

    Raises
    ------
    InputError
        If the file is no model, is damaged, is from a later release, or needs `trust`.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"a model file is named by its path, not by a {type(path).__name__}")
    header, fitted, plugin = model_file.load(Path(path), trust is True)
    if not isinstance(fitted, Model | Horizons):
        raise InputError(f"{path} is damaged: it holds a {type(fitted).__name__}, and no model")
    model = _with_header(header, fitted, plugin)
    model.accepted = frozenset([LOCAL_CODE])  # any such code was in the file already
    return model


def _with_header(header: model_file.Header, fitted: Model | Horizons, plugin: Plugin | None) -> TableModel:
    return SeriesModel(header, fitted, plugin) if isinstance(fitted, Horizons) else TableModel(header, fitted, plugin)


def opened(model: TableModel | Place, trust: bool) -> TableModel:
    return model if isinstance(model, TableModel) else load_model(model, trust=trust)


def _method_entry(method: Any, precedent: Precedent | None) -> tuple[dict[str, Any], Source]:
    """As a config lists it, and the folder from which the path of a plug-in starts."""
    if precedent and (method is None or (isinstance(method, str) and method in precedent.run.manifest.methods)):
        return precedent.method_entry(method or precedent.best_method()), Source("fit", precedent.folder)
    if isinstance(method, Mapping):
        entry = dict(method)
    elif isinstance(method, str | None):
        entry = {"estimator" if ":" in (method or "") else "method": method or DEFAULT_METHOD}
    else:
        entry = {"name": method_name(method), "estimator": method}
    return entry, Source("fit")


def _with_params(entry: dict[str, Any], params: Mapping[str, Any]) -> dict[str, Any]:
    """They win over those of the overrides too, and they are no longer tuned."""
    if not params:
        return entry
    tune = entry.get("tune", {})
    if isinstance(tune, dict):
        tune = {key: values for key, values in tune.items() if key not in params}
    overrides = [
        override | {"params": {**override.get("params", {}), **params}} for override in entry.get("overrides", [])
    ]
    return entry | {"params": {**entry.get("params", {}), **params}, "tune": tune, "overrides": overrides}


def _train(recipe: Recipe, dataset: Dataset, seed: int) -> Model:
    trainer, rows = Trainer(recipe, dataset, seed), np.arange(len(dataset.y))
    users_stream = np.random.get_state()
    try:
        with running(recipe.plugin):
            model = trainer.fit(rows)
            if dataset.task == REGRESSION:
                _add_intervals(model, trainer)
                model.never_negative = np.nanmin(dataset.source.y.reshape(len(dataset.source.y), -1), axis=0) >= 0
    except Exception as error:  # a plug-in may raise anything
        raise InputError(f"{recipe.name} failed on {dataset.name}: {type(error).__name__}: {error}") from error
    finally:
        np.random.set_state(users_stream)
    return model


def _add_intervals(model: Model, trainer: Trainer) -> None:
    """An estimator's own intervals serve, unless the rows are in time order, or in groups unknown to it."""
    dataset = trainer.dataset
    knows_groups = trainer.recipe.takes_groups or not dataset.groups.size
    if model.has_own_intervals and knows_groups and not dataset.times.size:
        return
    try:
        model.margins = trainer.margins(model, np.arange(len(dataset.y)))
    except ValueError as error:
        if model.has_own_intervals or dataset.lagged:
            raise
        log.warning("the model will have no intervals, since its cross-validation failed: %s", error)


def _header(recipe: Recipe, dataset: Dataset) -> model_file.Header:
    assert dataset.schema is not None  # it is a file's
    return model_file.Header(
        method=recipe.name,
        task=dataset.task,
        rows=len(dataset.y),
        digest=digest_arrays(dataset.y.reshape(len(dataset.y), -1)),
        packages={"elmbench": __version__, **versions((*NUMERICAL_PACKAGES, *recipe.method.packages))},
        table=dataset.schema.with_rounded_ranges(),
    )
