"""Training on the windows of a series: which of them, and how a method validates itself among them."""

from dataclasses import dataclass, replace
from pkgutil import resolve_name
from time import perf_counter
from typing import Any, Self, cast

import numpy as np
import pandas as pd

from elmbench.data.dataset import Dataset
from elmbench.errors import InputError
from elmbench.methods.recipe import Recipe
from elmbench.problems.series.windows import Lagged, Windows
from elmbench.results.metrics import Predicted
from elmbench.solvers.arrays import Array, Indices, Mask
from elmbench.solvers.samples.scaling import Scaler
from elmbench.training.encoder import Encoder
from elmbench.training.model import Answers, Model, checked
from elmbench.training.targets import Numbers
from elmbench.training.trainer import Trainer

FEWEST_WINDOWS = 10
#: Of several series' windows, at most so many train. On M3, three times as many changed the error by under 1%.
_MOST_WINDOWS = 30_000
#: The gaps between the blocks of a method's own validation take at most about this share of the training rows.
_GAPS_SHARE = 1 / 3


class ForecasterModel(Model):
    """For an `estimator` of `estimators.rivals.forecasters`. It is fitted to each series up to its first origin."""

    def fit(self, X: Array, y: Array, groups: Any = None) -> Self:
        self.target.fit(y)
        return self

    def answer(self, dataset: Dataset, rows: Indices) -> Answers:
        table, began = cast(Lagged, dataset), perf_counter()
        windows, origins = table.windows, table.origins[rows]
        forecasts, self.fit_seconds = np.empty((len(rows), len(table.horizons))), 0.0
        order = np.argsort(origins, kind="stable")
        for own in np.split(order, np.flatnonzero(np.diff(windows.numbers[origins[order]])) + 1):
            ages = windows.ages[origins[own]]
            values = windows.values[origins[own[0]] - ages[0] : origins[own[-1]] + 1]
            start = perf_counter()
            self.estimator.fit(values[: ages[0] + 1], windows.settings.season)
            self.fit_seconds += perf_counter() - start
            forecasts[own] = self.estimator.predict(values, np.array(table.horizons))[ages]
        outputs = checked(table.way.of(rows).there(forecasts), forecasts.shape)
        return Answers(outputs, None, None, perf_counter() - began - self.fit_seconds)


@dataclass(frozen=True)
class SeriesTrainer(Trainer):
    dataset: Lagged

    def gap(self, rows: Indices) -> int:
        """So that no two blocks' targets overlap, unless the series is too short for that. Many series mostly are."""
        if self.dataset.windows.scaling.has_summaries:
            return 0
        n_times = len(np.unique(self.dataset.times[rows]))
        return min(max(self.dataset.horizons) - 1, int(n_times * _GAPS_SHARE / 2))

    def build(self, recipe: Recipe, chosen: dict[str, Any]) -> Model:
        if recipe.method.forecaster:
            return ForecasterModel(resolve_name(recipe.method.forecaster)(), Encoder(), Numbers())
        return super().build(recipe, chosen)

    def for_scoring(self, predicted: Predicted, rows: Indices, train: Indices) -> Predicted:
        """Methods forecast a series' scaled changes, but are scored on its values: a row for each that is known."""
        table, windows = self.dataset, self.dataset.windows
        truth = table.truth(rows)
        known = ~np.isnan(truth)
        # The scale of the MASE is in the target's own units, and as it was at each series' first origin.
        # For the training rows themselves, that is their last.
        origins = pd.Series(table.origins[rows]).groupby(windows.numbers[table.origins[rows]])
        scaled_at = origins.transform("max" if rows is train else "min").to_numpy()
        places = np.broadcast_to(scaled_at[:, None], known.shape)[known]
        quantiles = predicted.quantiles
        if quantiles is not None:
            shaped = quantiles.reshape(*known.shape, -1)
            quantiles = np.column_stack([table.levels(shaped[..., it], rows)[known] for it in range(shaped.shape[2])])
        trained = table.truth(train)
        return replace(
            predicted,
            truth=truth[known, None],
            predictions=table.levels(predicted.predictions, rows)[known, None],
            quantiles=quantiles,
            training_sd=Scaler.fit(trained[~np.isnan(trained), None]).scale,
            naive_errors=windows.naive_errors[0, places, None],
            seasonal_errors=windows.naive_errors[1, places, None],
        )

    def _encoder(self) -> Encoder:
        settings = self.dataset.windows.settings
        return replace(super()._encoder(), step=settings.clock.days if settings.calendar else 0.0)


def usable(windows: Windows, origins: Indices, horizons: tuple[int, ...]) -> Mask:
    """Which origins have enough of a past and of targets to learn from."""
    settings, is_one = windows.settings, windows.scaling.scale is not None
    past = settings.lags if is_one else max(min(settings.season + 2, settings.lags), min(3, settings.lags + 1))
    found = windows.ages[origins] + 1 >= past
    if (varies := ~windows.scales(origins)[1]).any():
        found &= varies
    known = np.mean(~np.isnan(windows.values[origins[:, None] + np.array(horizons)]), axis=1)
    is_whole = found & (known == 1)
    return is_whole if 2 * is_whole.sum() >= found.sum() else found & (known > 0.5)


def training_origins(windows: Windows, horizons: tuple[int, ...], last_known: Indices) -> Indices:
    """Those whose targets all lie up to their series' `last_known` step (g,), in the order of their times."""
    origins, horizon = windows.origins, max(horizons)
    origins = origins[windows.steps[origins] + horizon <= last_known[windows.numbers[origins]]]
    origins = origins[usable(windows, origins, horizons)]
    # One series' windows overlap, so a few of them say nothing of a far horizon.
    needed = FEWEST_WINDOWS if windows.scaling.scale is None else max(FEWEST_WINDOWS, horizon // 2)
    if len(origins) < needed:
        raise InputError(
            f"{windows.source.name} is too short for {windows.settings.lags} lags and the horizon {horizon}: that "
            f"leaves {len(origins)} steps to train on, and {needed} are needed. Lower `lags` or `horizons`"
        )
    if windows.scaling.scale is None and len(origins) > _MOST_WINDOWS:
        return origins[np.sort(np.random.RandomState(0).permutation(len(origins))[:_MOST_WINDOWS])]
    return origins
