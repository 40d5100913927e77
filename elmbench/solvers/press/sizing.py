"""A plain ELM's size, or its ridge penalty, chosen by leave-one-out error."""

from functools import partial

import numpy as np

from elmbench.solvers.arrays import Array, Indices, row_blocks
from elmbench.solvers.design import Design
from elmbench.solvers.layer import Neurons
from elmbench.solvers.least_squares import LeastSquares
from elmbench.solvers.left_out import RidgeErrors
from elmbench.solvers.press.grouped import FoldErrors
from elmbench.solvers.press.nested import NestedRidge, least_penalised
from elmbench.solvers.press.selection import MIN_SLACK, best_size
from elmbench.solvers.ridge import PENALTIES
from elmbench.solvers.rows import Rows
from elmbench.solvers.threads import in_order

#: The neurons drawn when their number is left to leave-one-out error.
MAX_NEURONS = 200


def fit_best_size(design: Design, groups: Indices | None = None) -> tuple[Array, Array, float]:
    """Keep the first k neurons, in the order drawn, for the k of lowest PRESS.

    Returns weights (k, q) on the raw outputs, intercepts (q,) and the penalty, which is just large enough
    to keep dependent neurons from breaking the factorisation.
    """
    models = least_penalised(partial(NestedRidge, design, np.arange(len(design.gram)), design.gram))
    errors = models.press() if groups is None else FoldErrors(design, models.neurons, groups)(models.penalty)
    size = best_size(errors.mean(axis=1))
    weights = models.weights(size) * design.gain[:size, None]
    return weights, -design.mean[:size] @ weights, models.penalty


def best_penalty(problem: LeastSquares, neurons: Neurons, rows: Rows) -> float:
    """Among `PENALTIES`, for a `problem` that holds just these rows, with centred targets.

    Single rows are left out a block at a time. Groups need all rows' outputs at once.
    """
    weights, mean = rows.each_weight, problem.spread()[0]
    vectors, values, moments = problem.rotated()
    errors = RidgeErrors.of(values, moments, PENALTIES, MIN_SLACK)

    def rotated(block: slice) -> tuple[Array, Array, Array]:
        root = np.sqrt(weights[block, None])
        Q = (neurons.outputs(rows.X[block]).T - mean) @ vectors
        return root * Q, root * rows.Y[block], weights[block] / len(weights)

    def squared_errors(block: slice) -> Array:
        left_out = errors.by_rows(*rotated(block))
        return np.einsum("bpq,bpq->p", left_out, left_out)

    if rows.groups is not None:
        Q, T, shares = rotated(slice(None))
        return float(PENALTIES[errors.best_by_groups(Q, T, shares, rows.groups)[0]])
    return float(PENALTIES[np.sum(list(in_order(squared_errors, row_blocks(len(weights)))), axis=0).argmin()])
