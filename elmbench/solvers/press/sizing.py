"""A plain ELM's size, or its ridge penalty, chosen by leave-one-out error."""

from functools import partial

import numpy as np

from elmbench.solvers.arrays import TINY, Array, Indices, row_blocks
from elmbench.solvers.elm.layer import Neurons
from elmbench.solvers.linear.design import Design
from elmbench.solvers.linear.least_squares import LeastSquares
from elmbench.solvers.linear.left_out import RidgeErrors
from elmbench.solvers.linear.ridge import PENALTIES
from elmbench.solvers.press.grouped import FoldErrors
from elmbench.solvers.press.nested import NestedRidge, least_penalised
from elmbench.solvers.press.selection import MIN_SLACK, best_size
from elmbench.solvers.samples.rows import Rows
from elmbench.solvers.threads import in_order

#: The neurons drawn when their number is left to leave-one-out error.
MAX_NEURONS = 200
#: No penalty is a candidate only if the hidden outputs' rank is below this share of the rows.
_MOST_RANK = 0.75
#: A factor on the degrees of freedom, since plain GCV often penalises too little where the rows are few.
_GCV_CAUTION = 1.4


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


def best_penalty(problem: LeastSquares, neurons: Neurons, rows: Rows, tries_none: bool = False) -> float:
    """Among `PENALTIES`, and with `tries_none` 0, for a `problem` that holds just these rows, with centred targets.

    Single rows are left out a block at a time. Groups need all rows' outputs at once.
    """
    weights, mean = rows.each_weight, problem.spread()[0]
    vectors, values, moments = problem.rotated()
    penalties: Array = PENALTIES
    # Where the fit nearly passes through its rows, their leave-one-out errors are 0/0.
    if tries_none and np.sum(values > problem.noise**2) < _MOST_RANK * len(weights):
        penalties = _with_none(problem)
    errors = RidgeErrors.of(values, moments, penalties, MIN_SLACK)

    def rotated(block: slice) -> tuple[Array, Array, Array]:
        root = np.sqrt(weights[block, None])
        Q = (neurons.outputs(rows.X[block]).T - mean) @ vectors
        return root * Q, root * rows.Y[block], weights[block] / len(weights)

    def squared_errors(block: slice) -> Array:
        left_out = errors.by_rows(*rotated(block))
        return np.einsum("bpq,bpq->p", left_out, left_out)

    if rows.groups is not None:
        best = errors.best_by_groups(*rotated(slice(None)), rows.groups)[0]
    else:
        best = int(np.sum(list(in_order(squared_errors, row_blocks(len(weights)))), axis=0).argmin())
    return 0.0 if penalties[best] < PENALTIES[0] else float(penalties[best])


def penalty_by_gcv(problem: LeastSquares, n_rows: float) -> float:
    """Among 0 and `PENALTIES`, by generalised cross-validation, which needs none of the rows themselves."""
    penalties = _with_none(problem)
    squares, trace = problem.training_errors(penalties)
    free = 1 - _GCV_CAUTION * trace / n_rows
    if free[-1] <= 0:
        return float(penalties[-1])
    best = np.divide(squares, free**2, out=np.full(len(free), np.inf), where=free > 0).argmin()
    return float(penalties[best]) if best else 0.0


def _with_none(problem: LeastSquares) -> Array:
    """The first stands for no penalty: it damps just the directions that the minimum-norm solution drops."""
    return np.append(np.clip(problem.noise**2, TINY, PENALTIES[0] / 2), PENALTIES)
