"""Minimum-norm least squares with an intercept, updated a block of rows at a time."""

import numpy as np
from scipy.linalg import lapack, lstsq

from elmbench.solvers.arrays import Array

#: The columns in a block of LAPACK's blocked QR factorisation.
_QR_BLOCK = 32
#: Directions below this share of H's norm, some thousand rounding errors, count as dependent.
_RANK_TOLERANCE = 1e-12


class LeastSquares:
    """Keeps only R of the QR factorisation of [1, H, Y], for H (n, m) and Y (n, q).

    Unlike HᵀH, R does not square the condition number, which for a plain ELM can pass 1e8. Its first
    row holds the means, and the rest is the factor of the centred columns.
    """

    def __init__(self, m: int, q: int) -> None:
        self.m = m
        self.R = np.zeros((1 + m + q, 1 + m + q), order="F")

    def add(self, outputs: Array, Y: Array) -> None:
        """Take in b rows: Hᵀ of shape (m, b), and Y (b, q)."""
        width = len(self.R)
        stacked = np.empty((width, width + len(Y)))
        stacked[:, :width] = self.R.T
        stacked[0, width:] = 1.0
        stacked[1 : 1 + self.m, width:] = outputs
        stacked[1 + self.m :, width:] = Y.T
        self.R = np.triu(lapack.dgeqrt(min(_QR_BLOCK, width), stacked.T, overwrite_a=1)[0][:width])

    def spread(self) -> tuple[Array, Array]:
        """The outputs' means (m,), and R (m, m) with RᵀR the Gram matrix of the centred outputs."""
        hidden = slice(1, 1 + self.m)
        return self.R[0, hidden] / self.R[0, 0], self.R[hidden, hidden]

    def solve(self) -> tuple[Array, Array]:
        """The weights β = H†Y (m, q) of the centred problem, and the intercepts (q,)."""
        hidden, targets = slice(1, 1 + self.m), slice(1 + self.m, None)
        centred = self.R[1:, hidden]
        # Centring leaves noise in proportion to the raw outputs, so they set the cut-off.
        noise, size = _RANK_TOLERANCE * np.linalg.norm(self.R[:, hidden]), np.linalg.norm(centred)
        if size > noise:
            weights = lstsq(centred, self.R[1:, targets], cond=noise / size, lapack_driver="gelsy")[0]
        else:
            weights = np.zeros_like(self.R[hidden, targets])
        means = self.R[0] / self.R[0, 0]
        return weights, means[targets] - means[hidden] @ weights
