"""`elmbench.fit`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from elmbench import __version__
from elmbench.api.arguments import path_of
from elmbench.api.previous_run import PreviousRun
from elmbench.config.loader import check_overrides, file_entry, parsed_as
from elmbench.config.methods import MethodConfig, method_name
from elmbench.config.options import Options
from elmbench.config.yaml_loader import Source
from elmbench.consent import TABLE_CHECKS, Accept, accepted
from elmbench.data.dataset import Dataset
from elmbench.data.digest import digest_arrays
from elmbench.data.input_scaling import STANDARD
from elmbench.errors import InputError
from elmbench.experiment.plan import model_seed
from elmbench.files import Place
from elmbench.fitted import model_file
from elmbench.fitted.series import SeriesModel
from elmbench.fitted.table import TableModel
from elmbench.methods.matlab.plugin import NO_MODEL
from elmbench.methods.plugins import Plugin
from elmbench.methods.recipe import NUMERICAL_PACKAGES, Recipe, versions
from elmbench.methods.resolve import resolve_methods
from elmbench.problems.files import Files
from elmbench.problems.kinds import problem_of
from elmbench.results.baselines import open_run
from elmbench.results.stored import stored_files
from elmbench.training.model import Model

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
) -> TableModel | SeriesModel:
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
    TableModel or SeriesModel
        It predicts from a DataFrame or a file, and `save` writes it to a file. With ``horizons`` or ``lags`` it is a
        `SeriesModel`, which forecasts.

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
    """A model that is checked as far as can be before `fit_all` trains it."""

    header: model_file.Header
    fit_all: Callable[[], Any]
    plugin: Plugin | None
    accepted: frozenset[str]
    #: The user's files that were read for it.
    inputs: list[Path]

    def train(self) -> TableModel | SeriesModel:
        fitted = self.fit_all()
        kind = TableModel if isinstance(fitted, Model) else SeriesModel
        model = kind(self.header, fitted, self.plugin)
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
    previous = None if from_run is None else PreviousRun.of(open_run(path_of("from_run", from_run)), path)
    if path is None and previous is None:
        raise InputError("name the file to train on, or a run with --from")
    entry, source = _method_entry(method, previous)
    if options.imputer and "imputer" in entry:
        entry["imputer"] = options.imputer
    settings = previous.settings(reading) if previous else reading
    settings["accept"] = sorted(passed.intersection(TABLE_CHECKS).union(settings.get("accept", ())))
    settings["path"] = previous.path() if previous and path is None else path
    files = Files(frames={"data": data} if isinstance(data, pd.DataFrame) else {})
    table = file_entry(settings)
    method_config = parsed_as(MethodConfig, _with_params(entry, params or {}), source)
    if str(entry.get("estimator")).endswith(".m"):
        raise InputError(f"{method_config.name} cannot be saved: {NO_MODEL}. Name another method with --method")
    check_overrides([method_config], {table.name: [0]}, source)
    dataset = files.load(files.with_task(table))
    tuning = previous.tuning(entry) if previous else None
    recipes, *others = resolve_methods([method_config], tuning, [dataset.task], source, options.imputer or "mean")
    if others:
        raise InputError("a sweep is several methods, and a model is one; give `params` or `tune`")
    seed = previous.run.manifest.config.seed if previous and options.seed is None else options.seed or 0
    fit_all = problem_of(table).plan_model(
        dataset, recipes, model_seed(seed, dataset, repeat=0), table.scaling or STANDARD
    )
    recipe = recipes.for_task(dataset.task)
    if reason := recipe.method.unavailable():
        raise InputError(reason)
    plugin = recipe.plugin if isinstance(recipe.plugin, Plugin) else None
    inputs = [
        *files.paths([table]),
        *(plugin.paths if plugin else ()),
        *(stored_files(previous.run.folder) if previous else ()),
    ]
    return PlannedFit(_header(recipe, dataset), fit_all, plugin, passed, inputs)


def _method_entry(method: Any, previous: PreviousRun | None) -> tuple[dict[str, Any], Source]:
    """As a config lists it, and the folder from which the path of a plug-in starts."""
    if previous and (method is None or (isinstance(method, str) and method in previous.run.manifest.methods)):
        return previous.method_entry(method or previous.best_method()), Source("fit", previous.folder)
    if isinstance(method, Mapping):
        entry = dict(method)
    elif isinstance(method, str | None):
        entry = {"estimator" if re.search(r":|\.m$", method or "") else "method": method or DEFAULT_METHOD}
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
