"""Random hidden layers. `RandomState` draws them, because NumPy never changes its streams."""

from collections.abc import Collection

import numpy as np
from numpy.random import RandomState

from elmbench.solvers.arrays import Array, Indices, row_blocks
from elmbench.solvers.elm.layer import HiddenLayer
from elmbench.solvers.samples.rows import Rows
from elmbench.solvers.samples.scaling import Scaler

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


def draw_plain(rows: Rows, scaler: Scaler, n_neurons: int, activation: str, init: str, rng: RandomState) -> HiddenLayer:
    """A layer of one kind of neuron, as in Huang's ELM (Miche et al., Eq. 1).

    Ignored inputs get weights too, so that a seed gives `fit` the layer of `partial_fit`, which cannot yet know them.
    """
    d = len(scaler.mean)
    if activation == "rbf":
        weights = _gaussians(rows, scaler, n_neurons, init, rng)
    elif init == "paper":
        weights = projections(rng.uniform(-1, 1, (n_neurons, d)), rng.uniform(0, 1, n_neurons))
    else:
        directions = rng.standard_normal((n_neurons, d)) / np.sqrt(scaler.n_used)
        weights = projections(directions, rng.standard_normal(n_neurons))
    return HiddenLayer(scaler, weights, (activation,) * n_neurons)


def draw_mixed(
    rows: Rows, scaler: Scaler, n_neurons: int, kernels: Collection[str], init: str, rng: RandomState
) -> HiddenLayer:
    """OP-ELM's layer: linear, then tanh, then Gaussian neurons, `n_neurons` in all, on the d inputs that are used.

    Beside other kinds, linear neurons take at most four fifths of the layer. If that is fewer than d,
    they are the inputs most correlated with the centred targets.
    """
    width, d = len(scaler.mean), scaler.n_used
    used = np.flatnonzero(scaler.used) if scaler.used.any() else np.arange(1)
    n_nonlinear_kinds = len({"sigmoid", "gaussian"} & set(kernels))
    room = max(1, int(_MAX_LINEAR_SHARE * n_neurons)) if n_nonlinear_kinds else n_neurons
    n_linear = min(d, room) if "linear" in kernels else 0
    rest = n_neurons - n_linear
    n_gaussian = rest // n_nonlinear_kinds if "gaussian" in kernels else 0
    n_sigmoid = rest - n_gaussian if "sigmoid" in kernels else 0

    linear = np.zeros((n_linear, width + 2))
    linear[np.arange(n_linear), _most_correlated(rows, n_linear) if 0 < n_linear < d else used[:n_linear]] = 1.0
    directions = np.zeros((n_sigmoid, width))
    if init == "paper":
        directions[:, used] = rng.uniform(*_TOOLBOX_RANGE, (n_sigmoid, d))
        biases = rng.uniform(*_TOOLBOX_RANGE, n_sigmoid)
    else:
        directions[:, used] = rng.standard_normal((n_sigmoid, d)) / np.sqrt(d)
        biases = rng.standard_normal(n_sigmoid)
    weights = np.vstack([linear, projections(directions, biases), _gaussians(rows, scaler, n_gaussian, init, rng)])
    return HiddenLayer(scaler, weights, ("linear",) * n_linear + ("tanh",) * n_sigmoid + ("rbf",) * n_gaussian)


def projections(directions: Array, biases: Array) -> Array:
    """A `HiddenLayer`'s weights (m, d + 2) for neurons that see a weighted sum of the inputs."""
    return np.column_stack([directions, biases, np.zeros_like(biases)])


def _gaussians(rows: Rows, scaler: Scaler, count: int, init: str, rng: RandomState) -> Array:
    """Weights (count, d + 2) of exp(−‖z − c‖² / width), centred on rows drawn in proportion to their weights."""
    n = len(rows.Y)
    odds = None if rows.weights is None else rows.weights / rows.weights.sum()

    def standardised(indices: Indices) -> Array:
        Z = scaler.transform(rows.X[indices])
        Z[np.isnan(Z)] = 0.0  # a missing value stands at the mean
        return Z

    centres = standardised(rng.choice(n, count, replace=count > n, p=odds))
    drawn = rng.choice(n, 2 * _DISTANCE_PAIRS, p=odds)
    first, second = np.split(standardised(np.arange(n))[drawn] if n < len(drawn) else standardised(drawn), 2)
    distances = np.sort(np.linalg.norm(first - second, axis=1))
    # Sparse inputs make most distances 0, and a Gaussian of width 0 is no function.
    distances = distances[distances > 0] if distances[-1] > 0 else np.ones(1)
    low, high = (distances[int(p * len(distances))] for p in _WIDTH_QUANTILES[init])
    widths = rng.uniform(low, high, count) ** 2 * (scaler.n_used if init == "paper" else 1)
    return np.column_stack([2 * centres, -np.vecdot(centres, centres), -np.ones(count)]) / widths[:, None]


def _most_correlated(rows: Rows, count: int) -> Indices:
    scaler, targets = Scaler.of_inputs(rows.X, rows.weights), rows.Y * rows.each_weight[:, None]
    products = sum(scaler.transform(rows.X[block]).T @ targets[block] for block in row_blocks(len(targets)))
    return np.sort(np.argsort(-np.linalg.norm(products, axis=1), kind="stable")[:count])
