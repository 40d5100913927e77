"""Stacks of random layers with direct links: the deep RVFL and its ensemble (Shi et al., 2021)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.random import RandomState

from elmbench.solvers.arrays import Array
from elmbench.solvers.layer import Columns, HiddenLayer
from elmbench.solvers.networks.readout import LeftOut, Network, fit_ridge, layer_of, uniform_neurons
from elmbench.solvers.rows import Rows

#: The stack ends after so many layers in a row without gain.
_PATIENCE = 2
#: A weighted sum that varies less is constant.
_MIN_DEVIATION = 1e-12


@dataclass(frozen=True)
class Stack:
    """An ensemble has a readout for each layer, on X and that layer. Otherwise there is one, on X and all layers."""

    layers: list[HiddenLayer]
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
    rows: Rows, size: int, activation: str, scale: float, rng: RandomState
) -> Iterator[tuple[HiddenLayer, Array]]:
    """Layer upon layer, each with its outputs (n, size). A neuron's weighted sum has the deviation `scale`."""
    seen, shares = rows.X, rows.each_weight / rows.each_weight.sum()
    while True:
        neurons = uniform_neurons(size, seen.shape[1], 1.0, rng)
        sums = neurons[:, :-1] @ seen.T
        mean = sums @ shares
        sums -= mean[:, None]
        deviation = np.sqrt(np.einsum("mn,mn,n->m", sums, sums, shares))
        gain = scale / np.where(deviation > _MIN_DEVIATION, deviation, np.inf)
        sums *= gain[:, None]
        sums += neurons[:, -1:]
        layer = layer_of(np.column_stack([neurons[:, :-1] * gain[:, None], neurons[:, -1] - mean * gain]), activation)
        outputs = layer.activate(sums).T
        yield layer, outputs
        seen = np.hstack([rows.X, outputs])


def fit_stack(
    drawn: Iterator[tuple[HiddenLayer, Array]], rows: Rows, depths: range, ensemble: bool, penalties: Array
) -> tuple[Stack, LeftOut]:
    """The first of the `drawn` layers: as many, among `depths`, as give the lowest leave-one-out error."""
    layers: list[HiddenLayer] = []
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
