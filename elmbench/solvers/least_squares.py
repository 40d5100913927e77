"""Minimum-norm or ridge least squares with an intercept, updated a block of rows at a time."""

import numpy as np
from scipy.linalg import lapack, lstsq, qr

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

    def add(self, outputs: Array, Y: Array, weights: Array | None = None) -> None:
        """Take in b rows: Hᵀ of shape (m, b), Y (b, q) and their weights (b,)."""
        width = len(self.R)
        stacked = np.empty((width, width + len(Y)))
        stacked[:, :width] = self.R.T
        stacked[0, width:] = 1.0
        stacked[1 : 1 + self.m, width:] = outputs
        stacked[1 + self.m :, width:] = Y.T
        if weights is not None:
            stacked[:, width:] *= np.sqrt(weights)
        self.R = np.triu(lapack.dgeqrt(min(_QR_BLOCK, width), stacked.T, overwrite_a=1)[0][:width])

    def spread(self, penalty: float = 0.0) -> tuple[Array, Array]:
        """The outputs' means (m,), and R (m, m) with RᵀR = G + λI for the Gram matrix G of the centred outputs."""
        hidden = slice(1, 1 + self.m)
        root = self.R[hidden, hidden]
        if penalty:
            root = qr(np.vstack([root, np.sqrt(penalty) * np.eye(self.m)]), mode="r")[0][: self.m]
        return self.R[0, hidden] / self.R[0, 0], root

    @property
    def total_weight(self) -> float:
        return float(self.R[0, 0] ** 2)

    def rotated(self) -> tuple[Array, Array, Array]:
        """The eigenvectors V (m, m) and eigenvalues (m,) of the centred HᵀH, and VᵀHᵀY (m, q)."""
        hidden, targets = slice(1, 1 + self.m), slice(1 + self.m, None)
        U, S, Vt = np.linalg.svd(self.R[hidden, hidden])
        return Vt.T, S**2, S[:, None] * (U.T @ self.R[hidden, targets])

    def solve(self, penalty: float = 0.0) -> tuple[Array, Array]:
        """The weights β (m, q) of the centred problem, and the intercepts (q,). Without a ridge penalty, β = H†Y."""
        hidden, targets = slice(1, 1 + self.m), slice(1 + self.m, None)
        centred, right = self.R[1:, hidden], self.R[1:, targets]
        if penalty:  # rows that pull each weight towards 0
            centred = np.vstack([centred, np.sqrt(penalty) * np.eye(self.m)])
            right = np.vstack([right, np.zeros((self.m, right.shape[1]))])
        # Centring leaves noise in proportion to the raw outputs, so they set the cut-off.
        noise, size = _RANK_TOLERANCE * np.linalg.norm(self.R[:, hidden]), np.linalg.norm(centred)
        if size > noise:
            weights = lstsq(centred, right, cond=noise / size, lapack_driver="gelsy")[0]
        else:
            weights = np.zeros_like(self.R[hidden, targets])
        means = self.R[0] / self.R[0, 0]
        return weights, means[targets] - means[hidden] @ weights
