"""The range of each column in training."""

from typing import NamedTuple

import numpy as np

from elmbench.solvers.arrays import Array, cell_blocks
from elmbench.solvers.constant import DOUBLE_ROUNDING


class Bounds(NamedTuple):
    """The lowest and highest values, (d,) each."""

    low: Array
    high: Array

    @classmethod
    def fit(cls, X: Array, earlier: "Bounds | None" = None) -> "Bounds":
        """Of the observed cells of X (n, d), and of the `earlier` rows. A column without any gets NaN."""
        low, high = earlier or np.full((2, X.shape[1]), np.nan)
        for rows in cell_blocks(*X.shape):
            low, high = np.fmin(low, np.fmin.reduce(X[rows])), np.fmax(high, np.fmax.reduce(X[rows]))
        return cls(low, high)

    def hold(self, X: Array) -> Array:
        """X within the bounds. A hole stays one."""
        return np.where(self.low > X, self.low, np.where(self.high < X, self.high, X))

    def hold_constant(self, X: Array) -> Array:
        """X with just those columns held that have not varied."""
        constant = self.high - self.low <= DOUBLE_ROUNDING * np.abs(self.high)
        return np.where(constant, self.high, X) if constant.any() else X
