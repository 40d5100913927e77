"""Wider intervals for rows outside the training range, where no left-out error says how wrong a model is."""

from collections.abc import Callable

import numpy as np

from elmbench.solvers.arrays import Array
from elmbench.solvers.samples.bounds import Bounds

#: The model's slope towards a row is measured over these shares of the training range, and the steepest counts.
_STEPS = (0.25, 0.5, 1.0)
#: The target may go on changing up to this many times as steeply.
_STEEPER = 2.0


def widened(half_widths: Array, X: Array, trained: Bounds, predict: Callable[[Array], Array]) -> Array:
    """The `half_widths` (n, q) of rows X (n, d), unchanged for those within the range that was `trained` on.

    A row that lies e ranges outside gets 1 + e times its half-width, plus the change that the model's slope at the
    edge would give over that distance. So an input that the model ignores costs little. `predict` gives (b, q).
    """
    edge = trained.hold(X)
    beyond = np.where(trained.width > 0, np.nan_to_num(X - edge), 0.0)
    excess = np.max(np.abs(beyond) / np.where(trained.width > 0, trained.width, 1.0), axis=1, keepdims=True)
    if not (outside := excess[:, 0] > 0).any():
        return half_widths
    edge, excess = edge[outside], excess[outside]
    direction, at_edge = beyond[outside] / excess, predict(edge)
    slope = np.max([np.abs(at_edge - predict(edge - step * direction)) / step for step in _STEPS], axis=0)
    wider = half_widths.copy()
    wider[outside] = (1 + excess) * half_widths[outside] + _STEEPER * slope * excess
    return wider
