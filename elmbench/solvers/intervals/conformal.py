"""The quantile of split conformal prediction: a new row counts as one more among the n whose errors are known."""

import numpy as np

from elmbench.solvers.arrays import Array
from elmbench.solvers.samples.rows import effective_rows

#: Levels this close are equal.
_LEVEL_ROUNDING = 1e-12


def conformal_levels(weights: Array) -> Array:
    """The share of new errors that each error bounds, for errors in rising order with these weights (n, q).

    With equal weights, the k-th smallest bounds k / (n + 1).
    """
    return np.cumsum(weights, axis=0) / weights.sum(axis=0) / (1 + 1 / effective_rows(weights[:, 0]))


def conformal_quantile(errors: Array, levels: Array, level: float) -> Array:
    """Of `errors` (n, q) in rising order, the smallest (q,) whose level, (n,) or (n, q), is enough; else infinity."""
    enough = np.broadcast_to(levels.reshape(len(levels), -1) >= level - _LEVEL_ROUNDING, errors.shape)
    return np.where(enough, errors, np.inf).min(axis=0)
