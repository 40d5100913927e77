"""What a series adds to training: methods that read it themselves, and scores in the target's units."""

from dataclasses import replace
from time import perf_counter
from typing import Any, Self

import numpy as np

from elmbench.data.dataset import Dataset
from elmbench.results.metrics import Predicted
from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.scaling import Scaler
from elmbench.training.model import Answers, Model, checked


class ForecasterModel(Model):
    """For an `estimator` of `models.forecasters`. It is fitted to each series up to its first origin."""

    def fit(self, X: Array, y: Array, groups: Any = None) -> Self:
        self.target.fit(y)
        return self

    def answer(self, dataset: Dataset, rows: Indices) -> Answers:
        lagged, began = dataset.lagged, perf_counter()
        assert lagged is not None
        numbers, forecasts = lagged.series_of(rows), np.empty(len(rows))
        self.fit_seconds = 0.0
        for number in np.unique(numbers):
            first_step, history = lagged.history(number)
            origins = dataset.times[rows[numbers == number]] - lagged.horizon - first_step
            start = perf_counter()
            self.estimator.fit(history[: origins.min() + 1], lagged.series.season)
            self.fit_seconds += perf_counter() - start
            forecasts[numbers == number] = self.estimator.predict(history[: origins.max() + 1], lagged.horizon)[origins]
        outputs = checked(forecasts - lagged.subtracted[rows], (len(rows), 1))
        return Answers(outputs, None, None, perf_counter() - began - self.fit_seconds)


def in_own_units(predicted: Predicted, dataset: Dataset, rows: Indices, train: Indices) -> Predicted:
    """Methods forecast a series' changes or logarithms, but are scored on its values. Other data pass as they are."""
    if not (lagged := dataset.lagged):
        return predicted
    return replace(
        predicted,
        truth=lagged.truth(rows),
        predictions=lagged.levels(predicted.predictions, rows),
        training_sd=Scaler.fit(lagged.truth(train)).scale,
        naive_errors=lagged.naive_errors(rows, dataset.times[train].max()),
    )
