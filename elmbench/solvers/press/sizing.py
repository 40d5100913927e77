"""A plain ELM's size, or its ridge penalty, chosen by leave-one-out error."""

from functools import partial

import numpy as np

from elmbench.solvers.arrays import Array, row_blocks
from elmbench.solvers.design import Design
from elmbench.solvers.layer import Neurons
from elmbench.solvers.least_squares import LeastSquares
from elmbench.solvers.press.nested import NestedRidge, least_penalised
from elmbench.solvers.press.selection import MIN_SLACK, best_size
from elmbench.solvers.ridge import PENALTIES
from elmbench.solvers.rows import Rows
from elmbench.solvers.threads import in_order

#: The neurons drawn when their number is left to leave-one-out error.
MAX_NEURONS = 200


def fit_best_size(design: Design) -> tuple[Array, Array, float]:
    """Keep the first k neurons, in the order drawn, for the k of lowest PRESS.

    Returns weights (k, q) on the raw outputs, intercepts (q,) and the penalty, which is just large enough
    to keep dependent neurons from breaking the factorisation.
    """
    models = least_penalised(partial(NestedRidge, design, np.arange(len(design.gram)), design.gram))
    size = best_size(models.press().mean(axis=1))
    weights = models.weights(size) * design.gain[:size, None]
    return weights, -design.mean[:size] @ weights, models.penalty


def press_by_penalty(problem: LeastSquares, neurons: Neurons, rows: Rows) -> Array:
    """The leave-one-out MSE at each of `PENALTIES`, for a `problem` that holds just these rows, with centred targets.

    This is `RidgePath`'s formula, in blocks of rows.
    """
    (n, q), weights, mean = rows.Y.shape, rows.each_weight, problem.spread()[0]
    vectors, values, moments = problem.rotated()
    shrink = 1.0 / (values[:, None] + PENALTIES)
    path = (shrink[:, :, None] * moments[:, None, :]).reshape(len(values), -1)

    def squared_errors(block: slice) -> Array:
        Q = (neurons.outputs(rows.X[block]).T - mean) @ vectors
        slack = np.maximum(1.0 - weights[block, None] * (1.0 / n + Q**2 @ shrink), MIN_SLACK)
        residuals = rows.Y[block, None] - (Q @ path).reshape(len(Q), -1, q)
        return weights[block] @ (np.vecdot(residuals, residuals) / slack**2)

    return sum(in_order(squared_errors, row_blocks(n)), np.zeros(len(PENALTIES))) / (n * q)
