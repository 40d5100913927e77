"""Lower triangular matrices: the inverse of a Cholesky factor, and quick products."""

from math import ceil

import numpy as np
from scipy.linalg import get_blas_funcs, lapack

from elmbench.solvers.arrays import Array, row_blocks

#: SciPy's triangular product keeps other threads waiting. From this many columns, NumPy's general product on a few
#: panels takes its place, which lets them run and is up to a half slower.
_LONG = 512
_MIN_PANELS, _MAX_PANEL_ROWS = 4, 160


def lower_times(L: Array, B: Array, long: int = _LONG) -> Array:
    """L·B for L (m, m) and B (m, b), which is overwritten, in little more than half the time of a general product."""
    if B.shape[1] < long:
        product = get_blas_funcs("trmm", (L,))
        if B.flags.f_contiguous:
            return product(1.0, L, B, lower=1, overwrite_b=1)
        return product(1.0, L, B.T, side=1, lower=1, trans_a=1, overwrite_b=1).T
    for rows in reversed(list(row_blocks(len(L), min(ceil(len(L) / _MIN_PANELS), _MAX_PANEL_ROWS)))):
        B[rows] = np.matmul(L[rows, : rows.stop], B[: rows.stop], out=np.empty_like(B[rows]))
    return B


def inverse_factor(gram: Array, shift: float) -> Array:
    """L⁻¹ (m, m) for LLᵀ = `gram` + shift·I. Raises `LinAlgError` if rounding has left that indefinite."""
    shifted = gram.copy()
    shifted.ravel()[:: len(gram) + 1] += shift
    factor, failed = lapack.dpotrf(shifted.T, lower=1, overwrite_a=1)
    if failed:
        raise np.linalg.LinAlgError(f"the Gram matrix is singular at neuron {failed}", failed)
    return lapack.dtrtri(factor, lower=1, overwrite_c=1)[0]


def sure_inverse_factor(gram: Array, shift: float) -> Array:
    """The same, with the shift raised if rounding requires it."""
    while True:
        try:
            return inverse_factor(gram, shift)
        except np.linalg.LinAlgError:
            shift *= 10
