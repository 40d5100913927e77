"""Minimum-norm or ridge least squares with an intercept, updated a block of rows at a time."""

import numpy as np
from scipy.linalg import lapack, lstsq

from elmbench.solvers.arrays import Array

#: The columns in a block of LAPACK's blocked QR factorisation.
_QR_BLOCK = 32
#: Up to the first number of rows, an update that uses R's triangle is quicker. The second is its block of columns.
_FEW_ROWS, _UPDATE_BLOCK = 16, 8
#: From this many columns, it is quicker for up to as many rows, in the blocks of the factorisation.
_WIDE = 256
#: Directions below this share of H's norm, some thousand rounding errors, count as dependent.
_RANK_TOLERANCE = 1e-12


class LeastSquares:
    """Keeps only R of the QR factorisation of [1, H, Y], for H (n, m) and Y (n, q).

    Unlike HᵀH, R does not square the condition number, which for a plain ELM can pass 1e8. Its first
    row holds the means, and the rest is the factor of the centred columns.
    """

    def __init__(self, m: int, q: int) -> None:
        self.m = m
        self.R: Array = np.zeros((1 + m + q, 1 + m + q), order="F")

    def add(self, outputs: Array, Y: Array, weights: Array | None = None) -> None:
        """Take in b rows: Hᵀ of shape (m, b), Y (b, q) and their weights (b,)."""
        width = len(self.R)
        if len(Y) <= (width if width >= _WIDE else _FEW_ROWS):
            rows = np.column_stack([np.ones(len(Y)), outputs.T, Y])
            self.R = _with_rows(self.R, rows if weights is None else rows * np.sqrt(weights)[:, None])
            return
        stacked = np.empty((width, width + len(Y)))
        stacked[:, :width] = self.R.T
        stacked[0, width:] = 1.0
        stacked[1 : 1 + self.m, width:] = outputs
        stacked[1 + self.m :, width:] = Y.T
        if weights is not None:
            stacked[:, width:] *= np.sqrt(weights)
        self.R = np.triu(lapack.dgeqrt(min(_QR_BLOCK, width), stacked.T, overwrite_a=1)[0][:width])

    def fade(self, factor: float) -> None:
        """Multiply the weight of every row so far."""
        self.R *= np.sqrt(factor)

    def spread(self, penalty: float = 0.0) -> tuple[Array, Array]:
        """The outputs' means (m,), and R (m, m) with RᵀR = G + λI for the Gram matrix G of the centred outputs."""
        return self.means[: self.m], self.centred(penalty)[: self.m, : self.m]

    @property
    def total_weight(self) -> float:
        return float(self.R[0, 0] ** 2)

    @property
    def means(self) -> Array:
        """Of the outputs and then the targets: (m + q,)."""
        return self.R[0, 1:] / (self.R[0, 0] or 1.0)

    def rotated(self) -> tuple[Array, Array, Array]:
        """The eigenvectors V (m, m) and eigenvalues (m,) of the centred HᵀH, and VᵀHᵀY (m, q)."""
        hidden, targets = slice(1, 1 + self.m), slice(1 + self.m, None)
        U, S, Vt = np.linalg.svd(self.R[hidden, hidden])
        return Vt.T, S**2, S[:, None] * (U.T @ self.R[hidden, targets])

    @property
    def noise(self) -> float:
        """The singular value below which `solve` drops a direction. The raw outputs set it, since centring rounds."""
        return float(_RANK_TOLERANCE * np.linalg.norm(self.R[:, 1 : 1 + self.m]))

    def training_errors(self, penalties: Array) -> tuple[Array, Array]:
        """At each of p positive penalties, the summed squared residuals and the trace of the hat matrix: (p,) each."""
        hidden, targets = slice(1, 1 + self.m), slice(1 + self.m, None)
        U, S, _ = np.linalg.svd(self.R[hidden, hidden])
        kept = S**2 / (S**2 + penalties[:, None])
        squares = (1 - kept) ** 2 @ np.sum((U.T @ self.R[hidden, targets]) ** 2, axis=1)
        return squares + np.sum(self.R[targets, targets] ** 2), 1 + kept.sum(axis=1)

    def solve(self, penalty: float = 0.0, factor: Array | None = None) -> tuple[Array, Array]:
        """The weights β (m, q) of the centred problem, and the intercepts (q,). Without a ridge penalty, β = H†Y.

        `factor` is `centred(penalty)`, if the caller has it.
        """
        hidden, targets = slice(1, 1 + self.m), slice(1 + self.m, None)
        centred, right = np.hsplit(self.centred(penalty) if factor is None else factor, [self.m])
        noise, size = self.noise, np.linalg.norm(centred)
        if np.sqrt(penalty) > noise:  # no direction is below the cut-off
            weights = lapack.dtrtrs(centred[: self.m], right[: self.m])[0]
        elif size > noise:
            weights = lstsq(centred, right, cond=noise / size, lapack_driver="gelsy")[0]
        else:
            weights = np.zeros_like(self.R[hidden, targets])
        means = self.means
        return weights, means[self.m :] - means[: self.m] @ weights

    def centred(self, penalty: float) -> Array:
        """The factor of the centred [H, Y], with a row for each weight that pulls it towards 0."""
        centred = self.R[1:, 1:]
        if not penalty:
            return centred
        return _with_rows(centred, np.sqrt(penalty) * np.eye(self.m, len(centred), order="F"), n_triangular=self.m)


def _with_rows(R: Array, rows: Array, n_triangular: int = 0) -> Array:
    """The triangular factor of R stacked on further rows, the last of which may be triangular too."""
    return lapack.dtpqrt(n_triangular, _QR_BLOCK if len(R) >= _WIDE else min(_UPDATE_BLOCK, len(R)), R, rows)[0]
