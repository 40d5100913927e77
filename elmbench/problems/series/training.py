"""What a series adds to training: methods that read it themselves, and scores in the target's units."""

from dataclasses import dataclass, replace
from pkgutil import resolve_name
from time import perf_counter
from typing import Any, Self, cast

import numpy as np
import pandas as pd

from elmbench.data.dataset import Dataset
from elmbench.data.series.series import Series
from elmbench.methods.recipe import Recipe
from elmbench.problems.base import training
from elmbench.problems.series.lags import Lagged, with_lags
from elmbench.results.metrics import Predicted
from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.samples.scaling import Scaler
from elmbench.training.encoder import Encoder
from elmbench.training.margins import Margins
from elmbench.training.model import Answers, Model, checked
from elmbench.training.targets import Numbers
from elmbench.training.trainer import Trainer


class ForecasterModel(Model):
    """For an `estimator` of `estimators.rivals.forecasters`. It is fitted to each series up to its first origin."""

    def fit(self, X: Array, y: Array, groups: Any = None) -> Self:
        self.target.fit(y)
        return self

    def answer(self, dataset: Dataset, rows: Indices) -> Answers:
        lagged, began = cast(Lagged, dataset), perf_counter()
        numbers, forecasts = lagged.series_of(rows), np.empty(len(rows))
        self.fit_seconds = 0.0
        for number in np.unique(numbers):
            first_step, history = lagged.history(number)
            origins = dataset.times[rows[numbers == number]] - lagged.horizon - first_step
            start = perf_counter()
            self.estimator.fit(history[: origins.min() + 1], lagged.source.settings.season)
            self.fit_seconds += perf_counter() - start
            forecasts[numbers == number] = self.estimator.predict(history[: origins.max() + 1], lagged.horizon)[origins]
        outputs = checked(forecasts - lagged.subtracted[rows], (len(rows), 1))
        return Answers(outputs, None, None, perf_counter() - began - self.fit_seconds)


@dataclass(frozen=True)
class SeriesTrainer(Trainer):
    dataset: Lagged

    @property
    def gap(self) -> int:
        return self.dataset.horizon - 1

    def build(self, recipe: Recipe, chosen: dict[str, Any]) -> Model:
        if recipe.method.forecaster:
            return ForecasterModel(resolve_name(recipe.method.forecaster)(), Encoder(), Numbers())
        return super().build(recipe, chosen)

    def for_scoring(self, predicted: Predicted, rows: Indices, train: Indices) -> Predicted:
        """Methods forecast a series' changes or logarithms, but are scored on its values."""
        table = self.dataset
        return replace(
            predicted,
            truth=table.truth(rows),
            predictions=table.levels(predicted.predictions, rows),
            training_sd=Scaler.fit(table.truth(train)).scale,
            naive_errors=table.naive_errors(rows, table.times[train].max()),
        )

    def margins(self, recipe: Recipe, model: Model, rows: Indices) -> Margins:
        tested, errors = self.validation_errors(recipe, model, rows)
        return Margins.fit(errors / self.dataset.spreads(tested))

    def _encoder(self) -> Encoder:
        settings = self.dataset.source.settings
        return replace(super()._encoder(), step=settings.clock.days if settings.calendar else 0.0)


@dataclass(frozen=True)
class Horizons:
    """What a series' model file holds: the `models` by their horizons, and the steps of the `shortest` series."""

    models: dict[int, Model]
    log_target: bool
    shortest: int

    @classmethod
    def fit(cls, series: Series, recipes: dict[int, Recipe], seed: int) -> "Horizons":
        models = {}
        for horizon, recipe in recipes.items():
            trainer = SeriesTrainer(with_lags(series, horizon), seed)
            rows = np.arange(len(trainer.dataset.y))
            with training(recipe, series):
                models[horizon] = model = trainer.fit(recipe, rows)
                model.margins, model.never_negative = trainer.margins(recipe, model, rows), series.y.min() >= 0
        steps = pd.Series(series.times).groupby(series.numbers)
        return cls(models, series.log_target, int((steps.max() - steps.min()).min()) + 1)
