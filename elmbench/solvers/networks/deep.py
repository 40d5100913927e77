"""Stacks of random layers with direct links: the deep RVFL and its ensemble (Shi et al., 2021)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.random import RandomState

from elmbench.solvers.arrays import Array
from elmbench.solvers.elm.layer import Columns, HiddenLayer
from elmbench.solvers.networks.readout import LeftOut, Network, fit_ridge, layer_of, uniform_neurons
from elmbench.solvers.samples.rows import Rows

#: The stack ends after so many layers in a row without gain.
_PATIENCE = 2
#: A weighted sum or an output that varies less is constant.
_MIN_DEVIATION = 1e-12


@dataclass(frozen=True)
class StandardisedLayer:
    """The outputs of `layer`, less `mean` (m,), times `gain` (m,)."""

    layer: HiddenLayer
    mean: Array
    gain: Array

    def __len__(self) -> int:
        return len(self.layer)

    def outputs(self, X: Array) -> Array:
        return (self.layer.outputs(X) - self.mean[:, None]) * self.gain[:, None]


Layer = HiddenLayer | StandardisedLayer


@dataclass(frozen=True)
class Stack:
    """An ensemble has a readout for each layer, on X and that layer. Otherwise there is one, on X and all layers."""

    layers: list[Layer]
    readouts: list[Network]
    ensemble: bool

    def __len__(self) -> int:
        return sum(map(len, self.layers))

    def predict(self, X: Array) -> Array:
        seen = [X]
        for layer in self.layers:
            seen.append(np.hstack([X, layer.outputs(seen[-1]).T]))
        if self.ensemble:
            return np.mean([readout.predict(F) for readout, F in zip(self.readouts, seen[1:], strict=True)], axis=0)
        return self.readouts[0].predict(np.hstack([X, *(F[:, X.shape[1] :] for F in seen[1:])]))


def draw_layers(
    rows: Rows, size: int, activation: str, scale: float, rng: RandomState, after: bool = False
) -> Iterator[tuple[Layer, Array]]:
    """Layer upon layer, each with its outputs (n, size), and standardised before or `after` its activation."""
    seen, shares = rows.X, rows.each_weight / rows.each_weight.sum()
    standardised = _standardised_after if after else _standardised_before
    while True:
        layer, outputs = standardised(uniform_neurons(size, seen.shape[1], 1.0, rng), activation, scale, seen, shares)
        yield layer, outputs.T
        seen = np.hstack([rows.X, outputs.T])


def _standardised_before(neurons: Array, activation: str, scale: float, X: Array, shares: Array) -> tuple[Layer, Array]:
    """A layer whose weighted sums have the deviation `scale`, and its outputs (m, n)."""
    sums = neurons[:, :-1] @ X.T
    mean, gain = _standardise(sums, shares, scale)
    sums += neurons[:, -1:]
    layer = layer_of(np.column_stack([neurons[:, :-1] * gain[:, None], neurons[:, -1] - mean * gain]), activation)
    return layer, layer.activate(sums)


def _standardised_after(neurons: Array, activation: str, scale: float, X: Array, shares: Array) -> tuple[Layer, Array]:
    """A layer of the `neurons` times `scale`, and its outputs (m, n), which have the deviation 1."""
    layer = layer_of(scale * neurons, activation)
    outputs = layer.outputs(X)
    return StandardisedLayer(layer, *_standardise(outputs, shares, 1.0)), outputs


def _standardise(values: Array, shares: Array, deviation: float) -> tuple[Array, Array]:
    """Give each row of `values` (m, n) the mean 0 and this deviation, in place. Returns its old mean and the factor."""
    mean = values @ shares
    values -= mean[:, None]
    found = np.sqrt(np.einsum("mn,mn,n->m", values, values, shares))
    gain = deviation / np.where(found > _MIN_DEVIATION, found, np.inf)
    values *= gain[:, None]
    return mean, gain


def fit_stack(
    drawn: Iterator[tuple[Layer, Array]], rows: Rows, depths: range, ensemble: bool, penalties: Array
) -> tuple[Stack, LeftOut]:
    """The first of the `drawn` layers: as many, among `depths`, as give the lowest leave-one-out error."""
    layers: list[Layer] = []
    readouts: list[Network] = []
    features, total, stacks = rows.X, np.zeros_like(rows.Y), []
    for depth, (layer, outputs) in enumerate(islice(drawn, depths[-1]), 1):
        layers.append(layer)
        features = np.hstack([rows.X if ensemble else features, outputs])
        if not ensemble and depth not in depths:
            continue
        readout, left_out = fit_ridge(Columns(features.shape[1]), rows._replace(X=features), penalties)
        if ensemble:
            readouts.append(readout)
            total += left_out.outputs
            left_out = left_out._replace(outputs=total / depth)
        if depth in depths:
            stacks.append((Stack(list(layers), list(readouts) if ensemble else [readout], ensemble), left_out))
            best = min(stacks, key=lambda scored: scored[1].error(rows))
            if depth - len(best[0].layers) == _PATIENCE:
                break
    return best
