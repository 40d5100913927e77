"""What a member's ridge regression sees: its whitened bumps, and the linear inputs.

Whitening a row costs as much as adding it to the Gram matrix. Whitening that matrix afterwards would cost nothing a
row, but in single precision its few large eigenvalues drown the small ones. The first r bumps hold most of the large
ones, so it is enough to take those out of each row. With the outputs k = (k₁, k₂), the whitener is

    W = [[W₁₁, 0], [W₂₁, W₂₂]] = [[I, 0], [0, W₂₂]]·[[W₁₁, 0], [W₂₂⁻¹W₂₁, I]].

The right factor takes 2rm operations a row where W takes m², and the left one is applied to the sums.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import solve_triangular

from elmbench.solvers.adaptive.bumps import Bumps, stretched
from elmbench.solvers.arrays import Array
from elmbench.solvers.linear.triangular import lower_times

#: The first bumps are one in so many. These are tried in turn.
_ONE_IN = (32, 16, 8, 4)
#: The left factor may magnify the Gram matrix's rounding this much on average, which leaves it four digits.
_MAX_MAGNIFICATION = 1000


class Features:
    """From rows Z (b, d) to their features (b, m + l), in the precision `dtype`."""

    def __init__(self, bumps: Bumps, Z: Array, dtype: Any) -> None:
        self.bumps, self.dtype = bumps, dtype
        self.whitener, self.linear_map = bumps.whitener(), bumps.linear_map(Z)
        self._rounded = self.whitener.astype(dtype)

    def __call__(self, Z: Array) -> Array:
        whitened = lower_times(self._rounded, self.bumps.outputs(Z, self.dtype).T).T
        return np.hstack([whitened, stretched(Z, self.linear_map)], dtype=self.dtype)

    def in_part(self, Z: Array, F: Array) -> "PartlyWhitened | None":
        """The cheapest that is precise enough, judged by some rows Z and their features F."""
        m = len(self.whitener)
        variances = F[:, :m].var(axis=0)
        for first in (m // count for count in _ONE_IN if m >= count):
            tail = self.whitener[first:, first:]
            head = solve_triangular(tail, self.whitener[first:, :first], lower=True, check_finite=False)
            partly = PartlyWhitened(self, np.vstack([self.whitener[:first, :first], head]).astype(self.dtype), tail)
            magnified = np.square(tail) @ partly(Z)[:, first:m].var(axis=0)
            if variances.all() and np.mean(magnified / variances[first:]) <= _MAX_MAGNIFICATION:
                return partly
        return None


@dataclass(frozen=True)
class PartlyWhitened:
    """Features after the right factor alone. `head` (m, r) has its first columns, and `tail` is W₂₂."""

    features: Features
    head: Array
    tail: Array

    def __call__(self, Z: Array) -> Array:
        (m, first), linear = self.head.shape, stretched(Z, self.features.linear_map)
        F = np.empty((len(Z), m + linear.shape[1]), self.head.dtype)
        outputs = self.features.bumps.outputs(Z, self.features.dtype, out=F[:, :m])
        from_first = outputs[:, :first] @ self.head.T
        outputs[:, :first] = 0
        outputs += from_first
        F[:, m:] = linear
        return F

    @property
    def _later(self) -> slice:
        return slice(self.head.shape[1], len(self.head))

    def completed(self, columns: Array) -> Array:
        """The left factor times `columns` (m + l, k)."""
        whitened = columns.astype(np.float64, order="C")
        whitened[self._later] = lower_times(self.tail, whitened[self._later])
        return whitened

    def undone(self, point: Array) -> Array:
        """The vector (m + l,) that the left factor turns into `point`."""
        found = point.copy()
        found[self._later] = solve_triangular(self.tail, point[self._later], lower=True, check_finite=False)
        return found
