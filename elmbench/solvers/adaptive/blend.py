"""How much each member counts."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import nnls

from elmbench.solvers.adaptive.sample import effective_rows
from elmbench.solvers.arrays import Array

#: The pull towards equal shares: at this many rows each member's error variance is raised by this multiple of
#: itself, which falls with this power of the rows, to about a tenth at 1,000.
_SHRINKAGE_ROWS, _SHRINKAGE, _SHRINKAGE_POWER = 100, 3, 1.5
#: Keeps the covariance positive definite when a member makes no error.
_JITTER = 1e-12


def blend(predictions: Sequence[Array], Y: Array, weights: Array) -> Array:
    """Non-negative shares that sum to 1 and minimise the error of the blended leave-one-out `predictions` (n, q).

    Those flatter the members that learnt most from the same rows, so on few rows the shares are pulled
    towards equal ones. With E the members' error covariance, minimising sᵀEs − 2·Σs over s ≥ 0 gives the
    constrained minimum up to its scale.
    """
    errors = np.column_stack([((loo - Y) * np.sqrt(weights)[:, None]).ravel() for loo in predictions])
    covariance = errors.T @ errors + _JITTER * np.eye(len(predictions))
    shrinkage = _SHRINKAGE * (_SHRINKAGE_ROWS / effective_rows(weights)) ** _SHRINKAGE_POWER
    covariance += shrinkage * np.diag(covariance.diagonal())
    factor = np.linalg.cholesky(covariance / covariance.diagonal().min())
    shares = nnls(factor.T, np.linalg.solve(factor, np.ones(len(predictions))))[0]
    return shares / shares.sum()
