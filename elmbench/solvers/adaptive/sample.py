"""Weighted rows, as the members learn from them."""

from typing import Any, NamedTuple

import numpy as np

from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.samples.groups import groups_at
from elmbench.solvers.samples.rows import weights_at

#: Single precision is twice as fast, and is used from this many rows.
_SINGLE_FROM = 1000


class Sample(NamedTuple):
    """Inputs Z (n, d) without NaN, targets Y (n, q), and weights (n,) about 1, or None if all are equal.

    Rows of one of the `groups` (n,) are left out together.
    """

    Z: Array
    Y: Array
    weights: Array | None = None
    groups: Indices | None = None

    @property
    def each_weight(self) -> Array:
        return np.ones(len(self.Y)) if self.weights is None else self.weights

    @property
    def precision(self) -> Any:
        return np.float32 if len(self.Y) >= _SINGLE_FROM else np.float64

    def first(self, count: int) -> "Sample":
        return Sample(
            self.Z[:count], self.Y[:count], weights_at(self.weights, slice(count)), groups_at(self.groups, slice(count))
        )

    def error(self, predictions: Array) -> float:
        """The weighted MSE of predictions for the first rows."""
        Y, weights = self.Y[: len(predictions)], weights_at(self.weights, slice(len(predictions)))
        return float(np.average(np.mean((predictions - Y) ** 2, axis=1), weights=weights))


def repeats_of(weights: Array | None) -> Array | None:
    """How often each row occurs, if the weights say so: they differ, and are whole multiples of the smallest."""
    if weights is None:
        return None
    multiples = weights / weights.min()
    return multiples.round() if np.allclose(multiples, multiples.round()) else None
