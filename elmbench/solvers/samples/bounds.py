"""The range of each column in training."""

from typing import NamedTuple

import numpy as np

from elmbench.solvers.arrays import Array, cell_blocks
from elmbench.solvers.samples.constant import DOUBLE_ROUNDING
from elmbench.solvers.samples.scaling import Scaler

#: `rounded` moves an end by at most the range divided by this.
_STEPS = 32
#: A share of a step that is taken for rounding, so that every processor rounds alike.
_TIE = 1e-6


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

    @property
    def width(self) -> Array:
        return self.high - self.low

    def rounded(self, scaler: Scaler) -> "Bounds":
        """A little wider, so that no end is a row's value. The steps are in the `scaler`'s units, not the user's."""
        varies = scaler.used & (self.width > 0)
        scale, width = (np.where(varies, values, 1.0) for values in (scaler.scale, self.width))
        step = scale * 2 ** np.floor(np.log2(width / scale / _STEPS) + _TIE)
        low = scaler.mean + step * np.floor((self.low - scaler.mean) / step + _TIE)
        high = scaler.mean + step * np.ceil((self.high - scaler.mean) / step - _TIE)
        return Bounds(np.where(varies, low, self.low), np.where(varies, high, self.high))

    def widened(self, share: float) -> "Bounds":
        """By this share of the range at each end."""
        return Bounds(self.low - share * self.width, self.high + share * self.width)

    def contain(self, X: Array) -> bool:
        blocks = (X[rows] for rows in cell_blocks(*X.shape))
        return all(((self.low <= block) & (block <= self.high)).all() for block in blocks)

    def hold(self, X: Array) -> Array:
        """X within the bounds. A missing value stays one."""
        return np.where(self.low > X, self.low, np.where(self.high < X, self.high, X))

    def hold_constant(self, X: Array) -> Array:
        """X with just those columns held that have not varied."""
        constant = self.width <= DOUBLE_ROUNDING * np.abs(self.high)
        return np.where(constant, self.high, X) if constant.any() else X
