"""How much each member counts."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import nnls

from elmbench.solvers.adaptive.sample import Sample
from elmbench.solvers.arrays import Array
from elmbench.solvers.samples.rows import effective_rows

#: The pull towards equal shares: at this many rows each member's error variance is raised by this multiple of
#: itself, which falls with this power of the rows, to about a tenth at 1,000.
_SHRINKAGE_ROWS, _SHRINKAGE, _SHRINKAGE_POWER = 100, 3, 1.5
#: The same between bumps and steps, where it falls in proportion to the rows.
_KINDS_SHRINKAGE = 0.5
#: Keeps the covariance positive definite when a member makes no error.
_JITTER = 1e-12


def blend(predictions: Sequence[Array], Y: Array, weights: Array) -> Array:
    """Non-negative shares that sum to 1 and minimise the error of the blended leave-one-out `predictions` (n, q).

    Those flatter the members that learnt most from the same rows, so on few rows the shares are pulled
    towards equal ones.
    """
    return _shares([loo - Y for loo in predictions], weights, _SHRINKAGE, _SHRINKAGE_POWER)


def share_of_steps(bumps: Array, steps: Array, sample: Sample) -> float:
    """From the two kinds' predictions (n, q) for left-out rows.

    The steps have not seen those at all, but the bumps' metric has. So the bumps' squared errors are raised by the
    metric's numbers over the rows, as in Akaike's final prediction error.
    """
    flattery = 1 + min(sample.Z.shape[1] / effective_rows(sample.each_weight), 1)
    errors = [(bumps - sample.Y) * np.sqrt(flattery), steps - sample.Y]
    return float(_shares(errors, sample.each_weight, _KINDS_SHRINKAGE, 1)[1])


def _shares(errors: Sequence[Array], weights: Array, shrinkage: float, power: float) -> Array:
    """With the errors' covariance E, minimising sᵀEs − 2·Σs over s ≥ 0 gives the best shares, up to a factor."""
    columns = np.column_stack([(error * np.sqrt(weights)[:, None]).ravel() for error in errors])
    covariance = columns.T @ columns + _JITTER * np.eye(len(errors))
    shrinkage *= (_SHRINKAGE_ROWS / effective_rows(weights)) ** power
    covariance += shrinkage * np.diag(covariance.diagonal())
    factor = np.linalg.cholesky(covariance / covariance.diagonal().min())
    shares = nnls(factor.T, np.linalg.solve(factor, np.ones(len(errors))))[0]
    return shares / shares.sum()
