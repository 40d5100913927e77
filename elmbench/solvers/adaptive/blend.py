"""How much each member counts."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import nnls

from elmbench.solvers.arrays import Array


def blend(predictions: Sequence[Array], Y: Array) -> Array:
    """Non-negative shares that sum to 1 and minimise the error of the blended leave-one-out `predictions` (n, q).

    Those flatter the members that learnt most from the same rows, so on few rows the shares are pulled
    towards equal ones. With E the members' error covariance, minimising sᵀEs − 2·Σs over s ≥ 0 gives the
    constrained minimum up to its scale.
    """
    errors = np.column_stack([(loo - Y).ravel() for loo in predictions])
    covariance = errors.T @ errors + 1e-12 * np.eye(len(predictions))
    covariance += 3 * (100 / len(Y)) ** 1.5 * np.diag(covariance.diagonal())
    factor = np.linalg.cholesky(covariance / covariance.diagonal().min())
    shares = nnls(factor.T, np.linalg.solve(factor, np.ones(len(predictions))))[0]
    return shares / shares.sum()
