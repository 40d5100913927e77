"""The size of a plain ELM, chosen by leave-one-out error."""

from functools import partial

import numpy as np

from elmbench.solvers.arrays import Array
from elmbench.solvers.design import Design
from elmbench.solvers.nested import NestedRidge, least_penalised
from elmbench.solvers.selection import best_size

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
