"""A fit's losses over time, for the Diebold–Mariano test and the figure of a stream."""

from dataclasses import dataclass

import numpy as np

from elmbench.data.task import CLASSIFICATION, Task
from elmbench.results.metrics import Predicted
from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.losses import log_losses

#: A fit's test times are cut into at most so many stretches.
_STRETCHES = 50
#: For each metric that follows from the mean of a loss, that loss's column.
LOSS_OF = {
    "mse": 0,
    "rmse": 0,
    "r2": 0,
    "mse_standardized": 0,
    "mae": 1,
    "mase": 2,
    "seasonal_mase": 3,
    "accuracy": 0,
    "log_loss": 1,
}


@dataclass(frozen=True)
class Trace:
    """Mean `losses` (k, 2) in k equal stretches of the `n_times` different test times.

    They are the squared and the absolute error; or for classes the mistakes and the log loss, which may be NaN.
    Several series of different sizes have the scaled errors of the two MASEs too.
    """

    n_times: int
    losses: Array

    @classmethod
    def of(cls, predicted: Predicted, task: Task, times: Indices, has_groups: bool = False) -> "Trace":
        distinct, places = np.unique(times, return_inverse=True)
        stretches = places * min(_STRETCHES, len(distinct)) // len(distinct)
        by_row = list(_row_losses(predicted, task))
        for scales in (predicted.naive_errors, predicted.seasonal_errors):
            if has_groups and scales is not None:
                by_row.append(by_row[1] / np.where(scales > 0, scales, np.inf)[:, 0])
        return cls(len(distinct), _means(np.column_stack(by_row), stretches, np.ones(len(stretches))))

    @classmethod
    def in_a_row(cls, windows: list["Trace"]) -> "Trace":
        """With no more stretches than one window has, or the test would allow for too short a dependence."""
        losses = np.vstack([it.losses for it in windows])
        n_times = sum(it.n_times for it in windows)
        if len(losses) <= _STRETCHES:
            return cls(n_times, losses)
        lengths = np.concatenate([np.full(len(it.losses), it.n_times / len(it.losses)) for it in windows])
        middles = np.cumsum(lengths) - lengths / 2
        _, merged = np.unique((middles * _STRETCHES / n_times).astype(np.intp), return_inverse=True)
        return cls(n_times, _means(losses, merged, lengths))

    @classmethod
    def parse(cls, text: str) -> "Trace":
        n_times, *losses = text.split()
        width = max(2, losses[0].count(":") + 1)
        return cls(int(n_times), np.array(":".join(losses).split(":"), dtype=np.float64).reshape(len(losses), width))

    def of_metric(self, name: str) -> Array:
        """The losses (k,) behind one of `LOSS_OF`. For a single series, scaling the errors changes no test."""
        return self.losses[:, min(LOSS_OF[name], self.losses.shape[1] - 1)]

    def __str__(self) -> str:
        return " ".join([str(self.n_times), *(":".join(f"{loss:.5g}" for loss in row) for row in self.losses)])


def _means(losses: Array, stretches: Indices, weights: Array) -> Array:
    """The weighted mean (k, c) of the losses (n, c) in each of the k `stretches` (n,)."""
    sums = [np.bincount(stretches, weights * column) for column in losses.T]
    return np.column_stack(sums) / np.bincount(stretches, weights)[:, None]


def _row_losses(predicted: Predicted, task: Task) -> tuple[Array, Array]:
    errors = predicted.predictions - predicted.truth
    if task != CLASSIFICATION:
        return np.mean(errors**2, axis=1), np.mean(np.abs(errors), axis=1)
    mistakes, probabilities = (errors[:, 0] != 0).astype(np.float64), predicted.probabilities
    if probabilities is None:
        return mistakes, np.full(len(errors), np.nan)
    return mistakes, log_losses(probabilities, np.arange(probabilities.shape[1]), predicted.truth[:, 0])
