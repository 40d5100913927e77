"""Random hidden layers. `RandomState` draws them, because NumPy never changes its streams."""

from collections.abc import Collection

import numpy as np
from numpy.random import RandomState

from elmbench.solvers.arrays import Array, Indices, row_blocks
from elmbench.solvers.layer import HiddenLayer
from elmbench.solvers.scaling import Scaler

INITS = ("paper", "scaled")
KERNELS = ("linear", "sigmoid", "gaussian")

#: The Gaussians' widths come from the distances of this many random pairs of rows.
_DISTANCE_PAIRS = 1000
#: For each `init`, σ is uniform between these quantiles of the distances. "paper" follows the authors' toolbox.
_WIDTH_QUANTILES = {"paper": (0.2, 0.6), "scaled": (0.2, 0.8)}
#: The toolbox draws the tanh neurons' weights and biases uniformly from this range.
_TOOLBOX_RANGE = (-5, 5)
#: The largest share of a mixed layer that is linear, so that a wide table still gets nonlinear neurons.
_MAX_LINEAR_SHARE = 0.8


def draw_plain(X: Array, scaler: Scaler, n_neurons: int, activation: str, init: str, rng: RandomState) -> HiddenLayer:
    """A layer of one kind of neuron for rows X (n, d), as in Huang's ELM (Miche et al., Eq. 1)."""
    d = X.shape[1]
    if activation == "rbf":
        weights = _gaussians(X, scaler, n_neurons, init, rng)
    elif init == "paper":
        weights = _projections(rng.uniform(-1, 1, (n_neurons, d)), rng.uniform(0, 1, n_neurons))
    else:
        weights = _scaled_projections(d, n_neurons, rng)
    return HiddenLayer(scaler, weights, (activation,) * n_neurons)


def draw_mixed(
    X: Array, Y: Array, scaler: Scaler, n_neurons: int, kernels: Collection[str], init: str, rng: RandomState
) -> HiddenLayer:
    """OP-ELM's layer for rows X (n, d): linear, then tanh, then Gaussian neurons, `n_neurons` in all.

    Beside other kinds, linear neurons take at most four fifths of the layer. If that is fewer than d,
    they are the inputs most correlated with the centred targets Y (n, q).
    """
    d = X.shape[1]
    n_nonlinear_kinds = len({"sigmoid", "gaussian"} & set(kernels))
    room = max(1, int(_MAX_LINEAR_SHARE * n_neurons)) if n_nonlinear_kinds else n_neurons
    n_linear = min(d, room) if "linear" in kernels else 0
    rest = n_neurons - n_linear
    n_gaussian = rest // n_nonlinear_kinds if "gaussian" in kernels else 0
    n_sigmoid = rest - n_gaussian if "sigmoid" in kernels else 0

    linear = np.zeros((n_linear, d + 2))
    inputs = _most_correlated(X, Y, n_linear) if 0 < n_linear < d else np.arange(n_linear)
    linear[np.arange(n_linear), inputs] = 1.0
    if init == "paper":
        sigmoid = _projections(rng.uniform(*_TOOLBOX_RANGE, (n_sigmoid, d)), rng.uniform(*_TOOLBOX_RANGE, n_sigmoid))
    else:
        sigmoid = _scaled_projections(d, n_sigmoid, rng)
    weights = np.vstack([linear, sigmoid, _gaussians(X, scaler, n_gaussian, init, rng)])
    return HiddenLayer(scaler, weights, ("linear",) * n_linear + ("tanh",) * n_sigmoid + ("rbf",) * n_gaussian)


def _projections(directions: Array, biases: Array) -> Array:
    return np.column_stack([directions, biases, np.zeros_like(biases)])


def _scaled_projections(d: int, count: int, rng: RandomState) -> Array:
    return _projections(rng.standard_normal((count, d)) / np.sqrt(d), rng.standard_normal(count))


def _gaussians(X: Array, scaler: Scaler, count: int, init: str, rng: RandomState) -> Array:
    """Weights (count, d + 2) of exp(−‖z − c‖² / width), centred on training rows."""
    n, d = X.shape

    def rows(indices: object) -> Array:
        return np.nan_to_num(scaler.transform(X[np.asarray(indices)]))  # a hole stands at the mean

    centres = rows(rng.choice(n, count, replace=count > n))
    first, second = rows(rng.randint(n, size=(2, _DISTANCE_PAIRS)))
    distances = np.sort(np.linalg.norm(first - second, axis=1))
    # Sparse inputs make most distances 0, and a Gaussian of width 0 is no function.
    distances = distances[distances > 0] if distances[-1] > 0 else np.ones(1)
    low, high = (distances[int(p * len(distances))] for p in _WIDTH_QUANTILES[init])
    widths = rng.uniform(low, high, count) ** 2 * (d if init == "paper" else 1)
    return np.column_stack([2 * centres, -np.vecdot(centres, centres), -np.ones(count)]) / widths[:, None]


def _most_correlated(X: Array, Y: Array, count: int) -> Indices:
    scaler = Scaler.fit(X)
    products = sum(scaler.transform(X[rows]).T @ Y[rows] for rows in row_blocks(len(X)))
    return np.sort(np.argsort(-np.linalg.norm(products, axis=1), kind="stable")[:count])
