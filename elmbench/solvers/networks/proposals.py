"""How each growing network finds its next neuron: its weights and bias, (d + 1,)."""

import numpy as np
from numpy.random import RandomState

from elmbench.solvers.arrays import Array
from elmbench.solvers.networks.growth import Growing, Refitting
from elmbench.solvers.networks.readout import uniform_neurons

#: The scales of the weights, and the contractions r, in the order in which Wang and Li's SC-III tries them.
SCALES = (0.5, 1, 5, 10, 30, 50, 100, 150, 200, 250)
CONTRACTIONS = (0.9, 0.99, 0.999, 0.9999, 0.99999, 0.999999)
#: An output whose mean squared residual is below this is fitted exactly, and asks nothing of a neuron.
_EXACT = 1e-20


def random_neuron(fit: Growing, rng: RandomState, scale: float) -> Array:
    """I-ELM and EM-ELM take what comes."""
    return uniform_neurons(1, fit.X.shape[1], scale, rng)[0]


def best_candidate(fit: Refitting, rng: RandomState, scale: float, count: int) -> Array:
    """EEM-ELM takes the one of `count` that leaves the lowest error after the refit."""
    candidates = uniform_neurons(count, fit.X.shape[1], scale, rng)
    H = fit.outputs(candidates)
    parts, _ = fit.unexplained(H)
    return candidates[np.where(fit.are_new(parts, H), fit.explained(parts).sum(axis=1), 0).argmax()]


def configured_neuron(fit: Growing, rng: RandomState, count: int) -> Array | None:
    """SCN takes the best candidate with (eᵀh)²/hᵀh > (1 − r)·eᵀe for every output's residual e.

    If none of `count` passes, r is raised, and after that the scale. None if that never helps.
    """
    errors = fit.weights @ fit.residual**2
    unfitted = errors > _EXACT * fit.weights.sum()
    for scale in SCALES if unfitted.any() else ():
        candidates = rng.uniform(-scale, scale, (count, fit.X.shape[1] + 1))
        explained = fit.explained(fit.outputs(candidates))[:, unfitted]
        for r in CONTRACTIONS:
            margins = explained - (1 - r) * errors[unfitted]
            if (passes := margins.min(axis=1) > 0).any():
                return candidates[passes][margins[passes].sum(axis=1).argmax()]
    return None
