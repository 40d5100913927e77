"""Standardisation by the observed cells of the training rows."""

from dataclasses import dataclass

import numpy as np

from elmbench.solvers.arrays import Array, Mask, cell_blocks
from elmbench.solvers.samples.constant import DOUBLE_ROUNDING, constant_columns
from elmbench.solvers.threads import in_order

#: The first pass is about a value from the first rows; several are looked at, since a cell may be missing.
_ORIGIN_ROWS = 8
#: A deviation below this share of the mean is a few rounding errors.
_ROUNDING = 1e-15


@dataclass(frozen=True)
class Scaler:
    """The map x ↦ (x − mean) / scale; both have shape (d,). An infinite scale ignores its column, whatever it holds."""

    mean: Array
    scale: Array

    @classmethod
    def identity(cls, n_columns: int) -> "Scaler":
        return cls(np.zeros(n_columns), np.ones(n_columns))

    @classmethod
    def fit(cls, X: Array, weights: Array | None = None) -> "Scaler":
        """Mean and standard deviation of each column of X (n, d), leaving out NaN.

        A constant or wholly missing column gets the scale 1.
        """
        mean, deviation = _mean_and_deviation(X, weights)
        return cls(mean, np.where(deviation > _ROUNDING * np.abs(mean), deviation, 1.0))

    @classmethod
    def of_inputs(
        cls, X: Array, weights: Array | None = None, standardize: bool = True, for_constant: float = np.inf
    ) -> "Scaler":
        """As `fit` or `identity`, but columns without information get the scale `for_constant`."""
        mean, deviation = _mean_and_deviation(X, weights)
        constant = constant_columns(X, mean, deviation)
        if not standardize:
            mean, deviation = np.where(constant & np.isinf(for_constant), mean, 0.0), np.ones_like(mean)
        return cls(mean, np.where(constant, for_constant, deviation))

    @property
    def used(self) -> Mask:
        """The columns that are not ignored."""
        return np.isfinite(self.scale)

    @property
    def n_used(self) -> int:
        """Their number, but at least 1, since it divides."""
        return max(1, int(np.count_nonzero(self.used)))

    def revived(self, low: Array, high: Array) -> "Scaler":
        """With the scale 1 for each ignored column that varies in new rows, which lie between `low` and `high`.

        The earlier rows held its mean, so they are mapped as before.
        """
        varies = np.maximum(high - self.mean, self.mean - low) > DOUBLE_ROUNDING * np.abs(self.mean)
        return Scaler(self.mean, np.where(varies & ~self.used, 1.0, self.scale))

    def transform(self, X: Array) -> Array:
        return (X - self.mean) / self.scale

    def inverse(self, X: Array) -> Array:
        return X * self.scale + self.mean


def _mean_and_deviation(X: Array, weights: Array | None) -> tuple[Array, Array]:
    origin = np.fmax.reduce(X[:_ORIGIN_ROWS], axis=0).astype(np.float64)
    origin[np.isnan(origin)] = 0.0
    # The second pass is about the mean, so a large offset costs the variance no digits.
    mean = origin + _moments(X, origin, weights)[0]
    correction, square = _moments(X, mean, weights)
    return mean + correction, np.sqrt(np.maximum(square - correction**2, 0.0))


def _moments(X: Array, origin: Array, weights: Array | None) -> tuple[Array, Array]:
    """Column means of X − origin and of its square, over the observed cells."""

    def sums(rows: slice) -> Array:
        columns = np.subtract(X[rows].T, origin[:, None], order="C")
        if weights is not None:
            observed = np.where(np.isnan(columns), 0.0, weights[rows])
            np.nan_to_num(columns, copy=False)
            return np.array([terms.sum(axis=1) for terms in (observed, observed * columns, observed * columns**2)])
        count, total = np.full(len(columns), columns.shape[1]), columns.sum(axis=1)
        if np.isnan(total).any():
            missing = np.isnan(columns)
            columns[missing] = 0.0
            count, total = count - missing.sum(axis=1), columns.sum(axis=1)
        # Not a dot product: its last digit depends on the BLAS kernel, and trees break their ties by that digit.
        return np.array([count, total, np.square(columns, out=columns).sum(axis=1)])

    count, total, square = sum(in_order(sums, cell_blocks(*X.shape)), np.zeros((3, X.shape[1])))
    count[count == 0] = 1
    return total / count, square / count
