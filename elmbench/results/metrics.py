"""The scores of a fit's test predictions. A new one is a function and an entry in `METRICS`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.solvers.arrays import Array
from elmbench.solvers.losses import log_losses


@dataclass(frozen=True)
class Predicted:
    """What a fit says of n test rows. `truth` and `predictions` are (n, q): in the targets' units, or classes' places.

    `training_sd` (q,) is the targets' deviation in training. `probabilities` (n, k) has a column for each class of
    the data set, if the classifier gives any.
    """

    truth: Array
    predictions: Array
    training_sd: Array
    probabilities: Array | None = None


@dataclass(frozen=True)
class Metric:
    """`name` is its column in scores.csv. `compute` gives None where the metric is not defined."""

    name: str
    title: str
    task: Task
    compute: Callable[[Predicted], float | None]
    higher_is_better: bool = False


def _squared_errors(predicted: Predicted) -> Array:
    """The MSE (q,) of each output. Every regression metric is the plain mean over the outputs."""
    with np.errstate(over="raise"):
        return np.mean((predicted.predictions - predicted.truth) ** 2, axis=0)


def _mse(predicted: Predicted) -> float:
    return float(_squared_errors(predicted).mean())


def _mse_standardized(predicted: Predicted) -> float:
    return float(np.mean(_squared_errors(predicted) / predicted.training_sd**2))


def _mae(predicted: Predicted) -> float:
    return float(np.abs(predicted.predictions - predicted.truth).mean())


def _r2(predicted: Predicted) -> float | None:
    variance = predicted.truth.var(axis=0)
    return float(np.mean(1 - _squared_errors(predicted) / variance)) if variance.all() else None


def _accuracy(predicted: Predicted) -> float:
    return float(np.mean(predicted.predictions == predicted.truth))


def _log_loss(predicted: Predicted) -> float | None:
    if predicted.probabilities is None:
        return None
    classes = np.arange(predicted.probabilities.shape[1])
    return float(np.mean(log_losses(predicted.probabilities, classes, predicted.truth[:, 0])))


METRICS = {
    metric.name: metric
    for metric in (
        Metric("mse", "MSE", REGRESSION, _mse),
        Metric("mae", "MAE", REGRESSION, _mae),
        Metric("r2", "R²", REGRESSION, _r2, higher_is_better=True),
        Metric("mse_standardized", "MSE of the standardised target", REGRESSION, _mse_standardized),
        Metric("accuracy", "accuracy", CLASSIFICATION, _accuracy, higher_is_better=True),
        Metric("log_loss", "log loss", CLASSIFICATION, _log_loss),
    )
}


def score(predicted: Predicted, task: Task) -> dict[str, float]:
    """Every metric of the task that is defined here."""
    values = {name: metric.compute(predicted) for name, metric in METRICS.items() if metric.task == task}
    return {name: value for name, value in values.items() if value is not None}
