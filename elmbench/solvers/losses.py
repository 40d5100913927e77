"""The log loss, by which classifiers are both tuned and scored."""

from typing import Any

import numpy as np

from elmbench.solvers.arrays import Array

#: A probability is floored here, so that one confident mistake costs much but not everything.
_LEAST_PROBABILITY = 1e-15


def log_losses(probabilities: Array, classes: Any, truth: Any) -> Array:
    """−ln p(true class) (n,) from probabilities (n, k) of `classes` (k,). Any other class has the least probability."""
    right = np.sum(probabilities * (np.asarray(classes) == truth[:, None]), axis=1)
    return np.abs(np.log(np.clip(right, _LEAST_PROBABILITY, 1.0)))
