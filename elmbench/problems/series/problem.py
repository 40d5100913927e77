"""Series: a model for each horizon forecasts from every origin in the test period."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

import numpy as np

from elmbench.config.datasets import DatasetConfig
from elmbench.config.schema import Protocol
from elmbench.data.case import Case
from elmbench.data.catalogue.entries import find_entry
from elmbench.data.dataset import Dataset
from elmbench.data.series.series import Series
from elmbench.data.splits.schemes import Request, Scheme, in_time, no_test, one_round
from elmbench.data.splits.split import Split
from elmbench.errors import InputError
from elmbench.methods.recipe import Recipe
from elmbench.methods.resolve import Recipes
from elmbench.notices import log
from elmbench.problems.base import Problem
from elmbench.problems.series.lags import Lagged, at_horizon, check_length, n_own_inputs, with_lags
from elmbench.problems.series.training import Horizons, SeriesTrainer
from elmbench.results.metrics import Predicted
from elmbench.results.totals import sample_text
from elmbench.results.trace import Trace
from elmbench.solvers.arrays import Array
from elmbench.training.trainer import Trainer


class SeriesProblem(Problem):
    """Its data sets are `Series`, and the prepared ones `Lagged`."""

    name = "series"
    naive_rivals = ("persistence", "seasonal-naive")

    def claims(self, entry: DatasetConfig) -> bool:
        return entry.is_series

    def scheme(self, protocol: Protocol, entry: DatasetConfig, load: Callable[[], Dataset]) -> Scheme:
        suite = None if entry.path or protocol.splits.folds else find_entry(entry.name).suite
        return _SCHEMES[suite.scheme if suite else "series"]

    def cases(self, protocol: Protocol, entry: DatasetConfig) -> list[Case]:
        if entry.missing or protocol.missing or entry.noise or protocol.noise or entry.stream:
            raise InputError(f"{entry.name} is a series, which takes no `missing`, `noise` or `stream`")
        return [Case(entry.name, horizon=horizon) for horizon in entry.horizons or [1]]

    def prepare(self, splits: list[Split], case: Case) -> list[Split]:
        table = with_lags(cast(Series, splits[0].dataset), case.horizon)
        return [at_horizon(split, table) for split in splits]

    def recipe(self, method: Recipes, dataset: Dataset, case: Case) -> Recipe:
        recipe = method.on(dataset, case)
        if recipe.plugin or "n_steps" not in recipe.resolved:
            return recipe
        return replace(recipe, params={"n_steps": n_own_inputs(cast(Lagged, dataset).source.settings)} | recipe.params)

    def trainer(self, dataset: Dataset, seed: int, meets_nan: bool = True) -> Trainer:
        return SeriesTrainer(cast(Lagged, dataset), seed, meets_nan)

    def targets(self, split: Split) -> Array:
        return cast(Lagged, split.dataset).truth(split.test)

    def details(self, split: Split, predicted: Predicted) -> dict[str, Any]:
        table = cast(Lagged, split.dataset)
        shown = table.series_of(split.test) == table.shown_series
        return {
            "trace": str(Trace.of(predicted, table.task, table.times[split.test], bool(table.source.groups.size))),
            "sample": sample_text(predicted.truth[shown], predicted.predictions[shown], consecutive=True),
        }

    def instructions(self, dataset: Dataset) -> list[str]:
        lines = ["In a series, later test rows give away earlier targets. Predict each test row from that row alone."]
        if cast(Series, dataset).settings.differences:
            lines += [
                f"The targets of {dataset.name} are changes from the last known value. Predict those: 0 is persistence."
            ]
        return lines

    def plan_model(self, dataset: Dataset, method: Recipes, seed: int) -> Callable[[], Any]:
        series, recipes = cast(Series, dataset), {}
        # Each table is made twice, since those of all horizons may not fit into memory together.
        for horizon in series.settings.horizons:
            table = with_lags(series, horizon)
            recipes[horizon] = self.recipe(method, table, Case(series.name, horizon=horizon))
            check_length(table, np.arange(len(table.y)))
        return lambda: Horizons.fit(series, recipes, seed)


def _rolling_origins(request: Request) -> list[Split]:
    splits, dataset = in_time(request), request.dataset
    if dataset.groups.size:
        tested = dataset.groups[np.concatenate([split.test for split in splits])]
        if (untested := ~np.isin(dataset.groups, tested)).any():
            log.warning(
                "%d series of %s end before the test period and only train, such as that of data row %d",
                len(np.unique(dataset.groups[untested])),
                request.name,
                dataset.places[untested].min() + 1,
            )
    return splits


def _last_fifth(request: Request) -> list[Split]:
    """The same split for each seed, as Gao et al. (2022) test."""
    order = np.argsort(request.dataset.times)
    train, test = np.split(order, [len(order) - len(order) // 5])
    return [Split(request.dataset, train, test)] * request.repeats


_SCHEMES = {
    scheme.name: scheme
    for scheme in (
        Scheme(
            "series",
            "forecasts from rolling origins",
            _rolling_origins,
            no_test,
            extends=False,
            round_of=one_round,
            is_sequential=True,
        ),
        Scheme("last-fifth", "forecasts of the last fifth", _last_fifth, no_test, is_sequential=True),
    )
}
