"""CS-ELM's choice among a pool of neurons (Lan, Soh and Huang, 2010)."""

from functools import partial

import numpy as np

from elmbench.solvers.arrays import Array
from elmbench.solvers.elm.layer import HiddenLayer
from elmbench.solvers.linear.design import Design
from elmbench.solvers.press.grouped import FoldErrors
from elmbench.solvers.press.nested import NestedRidge, least_penalised
from elmbench.solvers.press.ranking import mrsr
from elmbench.solvers.press.selection import LAMBDA_MIN, best_size
from elmbench.solvers.samples.rows import Rows


def kept_by_cp(pool: HiddenLayer, rows: Rows) -> HiddenLayer:
    """The first k neurons in MRSR's ranking, for the k of lowest Cp. The rows' targets are centred.

    Cp takes the rows for independent, so with groups the error on folds of them stands in for it.
    """
    design = Design(pool, rows.X, rows.Y, rows.weights)
    order, rank = mrsr(design.gram, design.moments)
    order = order[: max(rank, 1)]
    if rows.groups is not None:
        return pool.subset(order[: best_size(FoldErrors(design, order, rows.groups)(LAMBDA_MIN).mean(axis=1))])
    models = least_penalised(partial(NestedRidge, design, order, design.gram[np.ix_(order, order)]))
    squared_errors = models.squared_error(float(np.sum(design.Y**2)))
    return pool.subset(order[: best_size(scaled_cp(squared_errors, design.n))])


def scaled_cp(squared_errors: Array, n: int) -> Array:
    """σ²(Cp + n) = SSE + 2σ²(k + 1), from the residual sums (m,) of the sizes k. σ² is that of the largest."""
    parameters = np.arange(len(squared_errors)) + 2
    return squared_errors + 2 * parameters * squared_errors[-1] / max(n - parameters[-1], 1)
