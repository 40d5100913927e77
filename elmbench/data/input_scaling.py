"""The ways to scale the inputs that a method gets, by the training rows."""

from typing import Final, Literal

import numpy as np

from elmbench.solvers.arrays import Array
from elmbench.solvers.samples.scaling import Scaler

InputScaling = Literal["standard", "unit", "symmetric", "none"]
STANDARD: Final = "standard"
#: Each completes "The inputs are".
IN_WORDS = {
    "standard": "standardised",
    "unit": "scaled to [0, 1]",
    "symmetric": "scaled to [−1, 1]",
    "none": "unscaled",
}


def input_scaler(X: Array, scaling: InputScaling) -> Scaler:
    """For the training rows X (n, d). Unless they stay unscaled, a constant column becomes 0, in new rows too."""
    if scaling == "none":
        return Scaler.identity(X.shape[1])
    standard = Scaler.of_inputs(X)
    if scaling == STANDARD:
        return standard
    low, high = np.fmin.reduce(X, axis=0), np.fmax.reduce(X, axis=0)
    origin, scale = (low, high - low) if scaling == "unit" else ((low + high) / 2, (high - low) / 2)
    return Scaler(np.where(standard.used, origin, standard.mean), np.where(standard.used, scale, np.inf))
