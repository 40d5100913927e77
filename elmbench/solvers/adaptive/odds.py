"""From the bumps' blend to the classes' probabilities, together with step neurons that minimise the log loss."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from elmbench.solvers.adaptive.losses import LogLoss
from elmbench.solvers.adaptive.sample import Sample
from elmbench.solvers.adaptive.steps import Schedule, Steps, fit_steps
from elmbench.solvers.arrays import Array

_SCHEDULE = Schedule(penalty=0.3, rate=0.2, rounds=200, patience=20)
#: An output o for a class is read as o and as ln(o + floor) for each of these floors.
_FLOORS = (0.1, 0.01)
#: The steps have this share of the logits beyond what the fit gives them, since the bumps' left-out outputs flatter.
_SURE_SHARE = 0.25
#: Ridge penalties on the readings' coefficients and on the classes' biases.
_COEFFICIENT_PENALTY, _BIAS_PENALTY = 0.02, 1.0


@dataclass(frozen=True)
class Odds:
    """The logits are `bias` (q,) plus `coefficients` times the readings of the bumps' outputs and the `steps`."""

    steps: Steps
    coefficients: Array
    bias: Array

    def logits(self, inputs: Array, outputs: Array) -> Array:
        """Shape (n, q), for the steps' `inputs` and the bumps' `outputs` (n, q) for the classes' indicators."""
        return np.tensordot(self.coefficients, _readings(outputs, self.steps.predict(inputs)), 1) + self.bias


def fit_odds(sample: Sample, loo: Array, rng: np.random.RandomState) -> Odds:
    """For the steps' inputs and the classes' indicators, and the bumps' leave-one-out outputs (n, q) for these."""
    counts = sample.each_weight @ sample.Y + 1
    prior = np.log(counts / (sample.each_weight.sum() + 2 - counts) if len(counts) == 1 else counts / counts.sum())
    steps, left_out = fit_steps(sample, np.tile(prior, (len(loo), 1)), LogLoss(), _SCHEDULE, rng)
    coefficients, bias = fit_logits(_readings(loo, left_out), sample)
    coefficients, bias = (1 - _SURE_SHARE) * coefficients, (1 - _SURE_SHARE) * bias
    coefficients[-1] += _SURE_SHARE
    return Odds(steps, coefficients, bias + coefficients[-1] * prior)


def fit_logits(readings: Array, sample: Sample) -> tuple[Array, Array]:
    """Non-negative coefficients (r,) of the readings (r, n, q), shared by the classes, and biases (q,), by log loss.

    The labels are softened by one row in n + 1, so that classes which separate do not give certainty.
    """
    (r, n, q), weights, loss = readings.shape, sample.each_weight, LogLoss()
    Y = (sample.Y.T * n + 1 / max(q, 2)) / (n + 1)
    readings = np.ascontiguousarray(readings.transpose(0, 2, 1))
    penalties = np.repeat([_COEFFICIENT_PENALTY, _BIAS_PENALTY], [r, q])

    def objective(values: Array) -> tuple[float, Array]:
        logits = np.tensordot(values[:r], readings, 1) + values[r:, None]
        residuals, _ = loss.derivatives(logits, Y, weights)
        gradient = penalties * values - np.append(np.tensordot(readings, residuals, 2), residuals.sum(axis=1))
        return loss.total(logits, Y, weights) + float(penalties @ values**2) / 2, gradient

    bounds = [(0, None)] * r + [(None, None)] * q
    values = minimize(objective, np.zeros(r + q), jac=True, method="L-BFGS-B", bounds=bounds).x
    return values[:r], values[r:]


def _readings(outputs: Array, step_logits: Array) -> Array:
    """Shape (r, n, q). With two classes, a reading is that of the second class less that of the first."""

    def read(values: Array) -> Array:
        return np.array([values, *(np.log(np.clip(values, 0, 1) + floor) for floor in _FLOORS)])

    readings = read(outputs) - read(1 - outputs) if outputs.shape[1] == 1 else read(outputs)
    return np.concatenate([readings, step_logits[None]])
