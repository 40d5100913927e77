"""The stages of a `Network` in NumPy."""

from itertools import groupby

import numpy as np
from scipy.special import softmax

from elmbench.fitted.export.network import Inputs, Network, Probabilities
from elmbench.solvers.adaptive.outputs.odds import FLOORS
from elmbench.solvers.arrays import LARGEST_LOG, Array
from elmbench.solvers.elm.layer import ACTIVATIONS


def prepared(inputs: Inputs, features: Array) -> Array:
    """The features (n, f) filled in, held within their bounds and scaled, but not yet mixed."""
    held = np.where(np.isnan(features), inputs.fill, features).clip(inputs.low, inputs.high)
    return (held - inputs.centre) / inputs.spread


def network_outputs(network: Network, sums: Array) -> Array:
    """Predictions (n, q) or probabilities (n, k), from the neurons' weighted sums (m, n), which are overwritten."""
    layer, start = network.layer, 0
    for name, neurons in groupby(layer.activations):
        stop = start + len(list(neurons))
        (_matern if name == "matern" else ACTIVATIONS[name])(sums[start:stop])
        start = stop
    outputs = (sums.T @ layer.output_weights + layer.bias).clip(layer.floor, layer.ceiling)
    if network.probabilities is not None:
        return _probabilities(network.probabilities, outputs)
    if network.log_offset is not None:
        return np.maximum(np.exp(np.minimum(outputs, LARGEST_LOG)) - network.log_offset, 0)
    return outputs


def _matern(squares: Array) -> None:
    distances = np.sqrt(np.abs(squares, out=squares), out=squares)
    decay = np.exp(-distances)
    distances += 1
    distances *= decay


def _probabilities(stage: Probabilities, outputs: Array) -> Array:
    if stage.coefficients is None:
        read = np.tanh(outputs - 0.5)
    else:
        logs = (np.log(floor + outputs.clip(0, 1)) for floor in FLOORS)
        read = np.tensordot(stage.coefficients, [outputs, *logs], 1)
    return softmax(read @ stage.weights + stage.bias, axis=1)
