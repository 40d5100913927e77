"""Guesses for missing values in a wide table, where a full covariance of the inputs would cost too much."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from elmbench.solvers.arrays import TINY, Array, thinned

_FACTORS, _MAX_ROWS = 32, 1000
#: The floor of a standardised input's own variance, which keeps the factors' posterior well conditioned.
_MIN_NOISE = 1e-3


@dataclass(frozen=True)
class Factors:
    """Probabilistic PCA: a standardised row is `loadings` (d, k) times normal factors, plus noise of one variance."""

    loadings: Array
    noise: float

    @classmethod
    def fit(cls, Z: Array) -> "Factors":
        """For standardised rows Z (n, d) with NaN."""
        Z = thinned(Z, _MAX_ROWS)
        n, known, filled = len(Z), max(float(np.mean(~np.isnan(Z))), 1 / len(Z)), np.nan_to_num(Z)
        # The rows' products give the singular vectors at a cost linear in d.
        squares, left = eigh(filled @ filled.T, subset_by_index=(n - min(_FACTORS, n // 2), n - 1))
        directions = filled.T @ left / np.sqrt(np.maximum(squares, TINY))
        # Zeros in the missing values shrink each covariance by the square of the share that is known.
        variances = squares / (n * known**2)
        noise = max(1 - float(squares.sum()) / (Z.size * known), _MIN_NOISE)
        return cls(directions * np.sqrt(np.maximum(variances - noise, 0.0)), noise)

    def fill(self, Z: Array) -> None:
        """Put into each missing value its mean given the rest of its row."""
        precision = self.loadings.T @ self.loadings + self.noise * np.eye(self.loadings.shape[1])
        for row in Z:
            if (missing_cells := np.isnan(row)).any():
                hidden = self.loadings[missing_cells]
                row[missing_cells] = hidden @ np.linalg.solve(
                    precision - hidden.T @ hidden, np.nan_to_num(row) @ self.loadings
                )
