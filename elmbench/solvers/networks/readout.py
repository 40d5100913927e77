"""What these networks share: a layer with output weights, and the score that tunes it."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.random import RandomState

from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.elm.draw import projections
from elmbench.solvers.elm.layer import HiddenLayer, Neurons
from elmbench.solvers.linear.ridge import RidgePath
from elmbench.solvers.samples.rows import Rows
from elmbench.solvers.samples.scaling import Scaler


class Predictor(Protocol):
    """Its length is its number of neurons."""

    def __len__(self) -> int: ...

    def predict(self, X: Array) -> Array: ...


@dataclass(frozen=True)
class Network:
    """Predicts outputs · `weights` (m, q) + `bias` (q,). They were fitted with the ridge `penalty`."""

    layer: Neurons
    weights: Array
    bias: Array
    penalty: float = 0.0

    def __len__(self) -> int:
        return len(self.layer)

    def predict(self, X: Array) -> Array:
        return self.layer.outputs(X).T @ self.weights + self.bias


class LeftOut(NamedTuple):
    """Some training `rows` (b,), and `outputs` (b, q) for them from weights that were fitted without them."""

    rows: Indices
    outputs: Array

    def error(self, training: Rows) -> float:
        squares = np.mean((self.outputs - training.Y[self.rows]) ** 2, axis=1)
        return float(np.average(squares, weights=training.each_weight[self.rows]))


def uniform_neurons(count: int, d: int, scale: float, rng: RandomState) -> Array:
    """Shape (count, d + 1): weights uniform on (−scale, scale), then a bias on (0, scale)."""
    return scale * rng.uniform([-1] * d + [0], 1, (count, d + 1))


def layer_of(neurons: Array, activation: str, linear: Array | None = None) -> HiddenLayer:
    """From neurons (m, d + 1), each its weights and bias. The `linear` ones (k, d + 1) go before them."""
    linear = neurons[:0] if linear is None else linear
    both, kinds = np.vstack([linear, neurons]), ("linear",) * len(linear) + (activation,) * len(neurons)
    return HiddenLayer(Scaler.identity(both.shape[1] - 1), projections(both[:, :-1], both[:, -1]), kinds)


def fit_ridge(layer: Neurons, rows: Rows, penalties: Array) -> tuple[Network, LeftOut]:
    """The output weights at the penalty of lowest leave-one-out error."""
    path = RidgePath(layer.outputs(rows.X).T, rows.Y, rows.weights, rows.groups)
    penalty, residuals = path.best(penalties)
    return Network(layer, *path.solve(penalty), penalty), left_out_of(residuals, rows)


def left_out_of(residuals: Array, rows: Rows) -> LeftOut:
    """From a `RidgePath`'s `loo_residuals`."""
    return LeftOut(np.arange(len(rows.Y)), rows.Y - residuals / np.sqrt(rows.each_weight)[:, None])
