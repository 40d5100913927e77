"""Neurons from pairs of rows: "sampling where it matters" (Bolager et al., 2023)."""

from math import ceil

import numpy as np
from numpy.random import RandomState

from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.samples.rows import Rows

#: For each activation, a neuron's weighted sum at the first and the second row of its pair. tanh makes ∓½ of its two.
ENDS = {"tanh": (-np.log(3) / 2, np.log(3) / 2), "relu": (0.0, 1.0)}
#: Rows closer than this have the same inputs, and so no direction between them.
_MIN_DISTANCE = 1e-10


def sample_pairs(rows: Rows, count: int, rng: RandomState) -> tuple[Indices, Indices]:
    """The first and second rows (count,) of pairs, drawn in proportion to their target difference over distance."""
    n = len(rows.Y)
    first = rng.randint(n, size=n * ceil(count / n))
    second = (first + rng.randint(1, n, size=len(first))) % n
    distances = np.linalg.norm(rows.X[second] - rows.X[first], axis=1)
    differences = np.abs(rows.Y[second] - rows.Y[first]).max(axis=1)
    odds = differences / np.where(distances > _MIN_DISTANCE, distances, np.inf)
    odds *= rows.each_weight[first] * rows.each_weight[second]
    chosen = rng.choice(len(first), count, p=odds / odds.sum() if odds.any() else None)
    return first[chosen], second[chosen]


def pair_neurons(first: Array, second: Array, activation: str) -> Array:
    """Shape (m, d + 1), for the pairs of rows `first` and `second` (m, d): each neuron rises from one to the other."""
    (start, end), steps = ENDS[activation], second - first
    squares = np.vecdot(steps, steps)
    weights = (end - start) * steps / np.where(squares > _MIN_DISTANCE**2, squares, np.inf)[:, None]
    return np.column_stack([weights, start - np.vecdot(weights, first)])
