"""Ridge regression on single-precision features, whose Gram matrix takes half the time of a double one.

That matrix squares the condition number, so its solution is rough. Its Cholesky factor still makes the columns nearly
orthonormal, and a few steps of conjugate gradients on the features themselves (CGLS) then finish the solve.
"""

import numpy as np
from scipy.linalg import lapack

from elmbench.solvers.arrays import Array

#: The preconditioner's shift, as a share of the Gram matrix's trace: about the size of its rounding errors.
_SHIFT = 4e-9
#: The steps end when one has moved the fitted values by less than this share of the targets' norm.
_TOLERANCE = 3e-6
#: Where it takes more steps, a short one does not show that the end is near.
_MAX_STEPS = 6


def ridge_in_single(features: Array, targets: Array, penalty: float) -> Array | None:
    """The w (k,) that minimises ‖y − Fᵀw‖² + λ‖w‖² for F (k, n) and y (n,), or None if F is too ill-conditioned."""
    gram = (features @ features.T).astype(np.float64)
    gram.ravel()[:: len(gram) + 1] += penalty + _SHIFT * gram.trace()
    factor, failed = lapack.dpotrf(gram.T, lower=1, overwrite_a=1, clean=0)
    if failed:
        return None

    weights, direction, residuals = np.zeros(len(gram)), np.zeros(len(gram)), targets.astype(np.float64)
    negligible, slope = _TOLERANCE**2 * (residuals @ residuals), np.inf
    for _ in range(_MAX_STEPS):
        descent = features @ residuals.astype(np.float32) - penalty * weights
        preconditioned = lapack.dpotrs(factor, descent, lower=1)[0]
        slope, last_slope = descent @ preconditioned, slope
        if slope <= 0:  # as for targets that are all 0
            return weights
        rounded = (preconditioned + slope / last_slope * direction).astype(np.float32)
        direction, change = rounded.astype(np.float64), (rounded @ features).astype(np.float64)
        length = descent @ direction / (change @ change + penalty * (direction @ direction))
        weights += length * direction
        residuals -= length * change
        if length * slope < negligible:
            return weights
    return None
