"""A hidden layer and its outputs: the matrix H of Miche et al. (2011), Eq. 3."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Protocol

import numpy as np

from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.samples.scaling import Scaler

#: Klambauer et al.'s α and λ.
_SELU_DEPTH, _SELU_GAIN = 1.6732632423543772, 1.0507009873554805


def _logistic(a: Array, gain: float = 1.0, height: float = 1.0) -> None:
    a *= -gain
    with np.errstate(over="ignore"):  # exp gives inf there, and the quotient the right limit
        np.exp(a, out=a)
    a += 1.0
    np.divide(height, a, out=a)


def _tanh(a: Array) -> None:
    # Less than half the time of np.tanh in double precision, and equal to 3e-16.
    _logistic(a, gain=2.0, height=2.0)
    a -= 1.0


def _selu(a: Array) -> None:
    below = np.expm1(np.minimum(a, 0.0))
    below *= _SELU_DEPTH
    np.maximum(a, 0.0, out=a)
    a += below
    a *= _SELU_GAIN


#: Each works in place on the neurons' pre-activations.
ACTIVATIONS: dict[str, Callable[[Array], object]] = {
    "linear": lambda a: None,
    "sigmoid": _logistic,
    "tanh": _tanh,
    "threshold": lambda a: np.heaviside(a, 1.0, out=a),
    "sine": lambda a: np.sin(a, out=a),
    "rbf": lambda a: np.exp(a, out=a),
    "relu": lambda a: np.maximum(a, 0.0, out=a),
    "selu": _selu,
    "bell": lambda a: np.exp(-np.square(a), out=a),
}
#: Those that a plain ELM and Multi-ELM take.
ELM_ACTIVATIONS = ("linear", "sigmoid", "tanh", "threshold", "sine", "rbf")


class Neurons(Protocol):
    """Anything that turns rows X (n, d) into m outputs each, as Hᵀ (m, n)."""

    def __len__(self) -> int: ...

    def outputs(self, X: Array, out: Array | None = None) -> Array: ...


@dataclass(frozen=True)
class Columns:
    """For an H that is already computed: the outputs are the columns given."""

    count: int

    def __len__(self) -> int:
        return self.count

    def outputs(self, X: Array, out: Array | None = None) -> Array:
        return np.positive(X.T, out=out, order="C")


@dataclass(frozen=True)
class HiddenLayer:
    """m neurons on d inputs. Neuron j gives `activations[j]` of `weights[j]` · (z, 1, ‖z‖²).

    z is the row as `scaler` standardises it, and `weights` has shape (m, d + 2). The last column
    lets a Gaussian's −‖z − c‖²/width share one matrix product with the other neurons.
    """

    scaler: Scaler
    weights: Array
    activations: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.activations)

    @property
    def has_centres(self) -> bool:
        """Whether it has Gaussians, whose centres are training rows."""
        return "rbf" in self.activations

    @cached_property
    def _runs(self) -> list[tuple[str, slice]]:
        runs, start = [], 0
        for name, members in groupby(self.activations):
            stop = start + len(list(members))
            runs.append((name, slice(start, stop)))
            start = stop
        return runs

    def outputs(self, X: Array, out: Array | None = None) -> Array:
        """Hᵀ, of shape (m, n), for raw rows X (n, d). One neuron's outputs are contiguous."""
        n, d = X.shape
        features = np.empty((d + 2, n))
        Z = np.subtract(X.T, self.scaler.mean[:, None], out=features[:d])
        Z /= self.scaler.scale[:, None]
        features[d] = 1.0
        np.einsum("in,in->n", Z, Z, out=features[d + 1])
        return self.activate(np.matmul(self.weights, features, out=out))

    def row_outputs(self, x: Array) -> Array:
        """`outputs` (m,) for one raw row (d,), in half the time."""
        z = self.scaler.transform(x)
        return self.activate(self.weights.dot(np.concatenate((z, (1.0, z.dot(z))))))

    def activate(self, preactivations: Array) -> Array:
        """Apply each neuron's activation to its row of `preactivations` (m, ...), in place."""
        for name, neurons in self._runs:
            ACTIVATIONS[name](preactivations[neurons])
        return preactivations

    def subset(self, neurons: Indices) -> "HiddenLayer":
        """The layer of just these neurons. Sorted indices keep like neurons together, which is faster."""
        return HiddenLayer(self.scaler, self.weights[neurons], tuple(self.activations[j] for j in neurons))
