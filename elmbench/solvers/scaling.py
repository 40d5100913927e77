"""Standardisation by the observed cells of the training rows."""

from dataclasses import dataclass

import numpy as np

from elmbench.solvers.arrays import Array, row_blocks

_BLOCK_ROWS = 16_384
#: The first pass is about a value from the first rows; several are looked at, since a cell may be missing.
_ORIGIN_ROWS = 8
#: A deviation below this share of the mean is a few rounding errors, and the column constant.
_ROUNDING = 1e-15


@dataclass(frozen=True)
class Scaler:
    """The map x ↦ (x − mean) / scale; both have shape (d,)."""

    mean: Array
    scale: Array

    @classmethod
    def identity(cls, n_columns: int) -> "Scaler":
        return cls(np.zeros(n_columns), np.ones(n_columns))

    @classmethod
    def fit(cls, X: Array) -> "Scaler":
        """Mean and standard deviation of each column of X (n, d), leaving out NaN.

        A constant or wholly missing column gets the scale 1.
        """
        origin = np.nan_to_num(np.fmax.reduce(X[:_ORIGIN_ROWS], axis=0)).astype(np.float64)
        # The second pass is about the mean, so a large offset costs the variance no digits.
        mean = origin + _moments(X, origin)[0]
        correction, square = _moments(X, mean)
        mean = mean + correction
        scale = np.sqrt(np.maximum(square - correction**2, 0.0))
        return cls(mean, np.where(scale > _ROUNDING * np.abs(mean), scale, 1.0))

    def transform(self, X: Array) -> Array:
        return (X - self.mean) / self.scale

    def inverse(self, X: Array) -> Array:
        return X * self.scale + self.mean


def _moments(X: Array, origin: Array) -> tuple[Array, Array]:
    """Column means of X − origin and of its square, over the observed cells."""
    count, total, square = np.zeros((3, X.shape[1]))
    for rows in row_blocks(len(X), _BLOCK_ROWS):
        columns = np.subtract(X[rows].T, origin[:, None], order="C")
        sums = columns.sum(axis=1)
        count += columns.shape[1]
        if np.isnan(sums).any():
            missing = np.isnan(columns)
            columns[missing] = 0.0
            count -= missing.sum(axis=1)
            sums = columns.sum(axis=1)
        total += sums
        # Not a dot product: its last digit depends on the BLAS kernel, and trees break their ties by that digit.
        square += np.square(columns, out=columns).sum(axis=1)
    count = np.maximum(count, 1)
    return total / count, square / count
