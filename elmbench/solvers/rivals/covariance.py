"""K⁻¹y for a Gaussian process's covariance matrix K, to the last digits and, where possible, without factorising it.

A smooth kernel's matrix is near to one of low rank, which its first columns give (Nyström's approximation). With that
plus the noise as a preconditioner, conjugate gradients reach the rounding error in some dozens of products with K.
"""

import numpy as np
from scipy.linalg import blas, cho_factor, cho_solve, lapack, solve_triangular
from scipy.sparse.linalg import LinearOperator, cg

from elmbench.solvers.arrays import Array

#: Up to this many rows, Cholesky's factorisation is as quick.
_FACTORISED_ROWS = 2000
#: The approximation takes one column in this many.
_COLUMNS_PER_LANDMARK = 10
#: The residual at which the steps end, as a share of ‖y‖. A factorisation leaves one of about this size too.
_TOLERANCE = 1e-13
#: One step for each so many rows takes about half the time of the factorisation, which then takes over.
_ROWS_PER_STEP = 30
#: A column that adds less than this share of the kernel's variance is left out of the approximation.
_DEPENDENT = 1e-10


def solve_covariance(K: Array, noise: Array, y: Array) -> Array:
    """From the lower triangle of K (n, n), which may be overwritten and includes the diagonal `noise` (n,).

    It is quickest with the rows in random order.
    """
    n = len(y)
    if n > _FACTORISED_ROWS:
        product = LinearOperator(K.shape, lambda v: blas.dsymv(1.0, K.T, v), dtype=K.dtype)
        solution, failed = cg(product, y, rtol=_TOLERANCE, maxiter=n // _ROWS_PER_STEP, M=_rough_inverse(K, noise))
        if not failed:
            return solution
    return cho_solve(cho_factor(K.T, overwrite_a=True, check_finite=False), y, check_finite=False)


def _rough_inverse(K: Array, noise: Array) -> LinearOperator:
    """The inverse of LLᵀ + diag(noise) by Woodbury's identity, with LLᵀ the approximation of the kernel's matrix."""
    count = len(K) // _COLUMNS_PER_LANDMARK
    corner = np.tril(K[:count, :count], -1)
    corner += corner.T + np.diag(K.diagonal()[:count] - noise[:count])
    factor, order, rank, _ = lapack.dpstrf(corner, tol=_DEPENDENT * corner[0, 0], lower=1)
    columns = np.vstack([corner, K[count:, :count]])[:, order[:rank] - 1]
    root = np.sqrt(noise)
    scaled = solve_triangular(factor[:rank, :rank], columns.T, lower=True, overwrite_b=True, check_finite=False) / root
    inner = cho_factor(scaled @ scaled.T + np.eye(rank), check_finite=False)

    def times(v: Array) -> Array:
        v = v / root
        return (v - cho_solve(inner, scaled @ v, check_finite=False) @ scaled) / root

    return LinearOperator(K.shape, times, dtype=K.dtype)
