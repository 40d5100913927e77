"""What an exported model is made of. The C and Matlab code take these stages in turn."""

from typing import NamedTuple

from elmbench.solvers.arrays import Array, Indices


class Features(NamedTuple):
    """From a table's columns to f numbers. Each array but the last is (f,).

    A feature reads the column `source`. Where `category` is not −1, it is 1 for that category and else 0, and any
    value that is not the place of a category counts as the `commonest`. Then comes (x − `mean`) / `scale`.
    NaN is a missing value, and in a column of numbers so are the `missing_marks`.
    """

    source: Indices
    category: Indices
    commonest: Indices
    mean: Array
    scale: Array
    missing_marks: Array


class Inputs(NamedTuple):
    """What the estimator does to the features before its neurons see them. Each array but the last is (f,).

    A missing value becomes `fill`; if that is NaN, so are the outputs. Then the value is held between `low` and
    `high`, and z = (x − `centre`) / `spread`. If there is a matrix `mixing` (f, f), z is multiplied by it.
    """

    fill: Array
    low: Array
    high: Array
    centre: Array
    spread: Array
    mixing: Array | None = None


class Layer(NamedTuple):
    """Neuron j gives `activations[j]` of `weights[j]` · (z, 1, ‖z‖²), so `weights` is (m, f + 2).

    The layer gives its neurons' outputs times `output_weights` (m, q), plus `bias` (q,), held between `floor` and
    `ceiling` (q,).
    """

    weights: Array
    activations: tuple[str, ...]
    output_weights: Array
    bias: Array
    floor: Array
    ceiling: Array


class Probabilities(NamedTuple):
    """From the layer's q outputs to k classes: softmax(g(outputs) · `weights` (q, k) + `bias` (k,)).

    g(o) is tanh(o − 0.5), or with `coefficients` c, c₀·o + Σ cᵢ·ln(floorᵢ + o held between 0 and 1).
    """

    weights: Array
    bias: Array
    coefficients: Array | None = None


class Network(NamedTuple):
    """With a `log_offset`, the layer gives ln(target + offset)."""

    features: Features
    inputs: Inputs
    layer: Layer
    probabilities: Probabilities | None = None
    log_offset: float | None = None
