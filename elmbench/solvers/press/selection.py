"""What the fast and the reference solver share: the range of λ, the leave-one-out rule and the result."""

from typing import NamedTuple

import numpy as np

from elmbench.solvers.arrays import Array

LAMBDA_MIN, LAMBDA_MAX = 1e-8, 1e4

#: A row's slack is 1 − leverage. A row with a slack below this is fitted by a direction that only it supports.
MIN_SLACK = 1e-9
#: Scores this close differ only by rounding. The second serves exact fits, whose scores are squared rounding errors.
_RELATIVE_TIE, _ABSOLUTE_TIE = 1e-12, 1e-20


class Selection(NamedTuple):
    """A pruned model: its λ, the output weights (k, q) of the first k ranked neurons, and the
    leave-one-out MSE (m, q) of every size."""

    penalty: float
    weights: Array
    loo_path: Array


def loo_residuals(residuals: Array, slack: Array, smaller: Array) -> Array:
    """Leave-one-out residuals e / (1 − leverage), the terms of Miche et al., Eq. 18 and 19.

    At leverage 1 that is 0/0: without the row, the neuron that singles it out would get no weight.
    Such a row keeps `smaller`, its leave-one-out residual with one neuron less.
    """
    defined = slack > MIN_SLACK
    return np.where(defined, residuals / np.where(defined, slack, 1.0), smaller)


def gcv(squared_error: Array, degrees: Array | float, n: int) -> Array:
    """Generalised cross-validation (Golub et al.) from the residual sum and the trace of the hat matrix."""
    return squared_error / n / np.maximum(1.0 - degrees / n, MIN_SLACK) ** 2


def best_size(scores: Array) -> int:
    """The number of neurons with the lowest score (m,). Gains at the level of rounding buy no neuron."""
    return int(np.argmax(scores <= scores.min() * (1 + _RELATIVE_TIE) + _ABSOLUTE_TIE)) + 1
