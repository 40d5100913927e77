"""From the bumps' blend to the classes' probabilities, together with step neurons that minimise the log loss."""

from dataclasses import dataclass
from types import ModuleType

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from elmbench.migrations.pickles import Upgraded
from elmbench.solvers.adaptive.losses import LogLoss
from elmbench.solvers.adaptive.metric import Ingredients
from elmbench.solvers.adaptive.sample import Sample
from elmbench.solvers.adaptive.steps import Schedule, Steps, fit_steps
from elmbench.solvers.arrays import Array

_ON_TARGET = Schedule(penalty=0.3, rate=0.2, rounds=200, patience=20, folds=8)
_ON_ERRORS = Schedule(penalty=1, rate=0.2, rounds=150, patience=15, folds=8)
#: An output o for a class is read as o and as ln(o + floor) for each of these floors.
FLOORS = (0.1, 0.01)
#: The steps have this share of the logits beyond what the fit gives them, since the bumps' left-out outputs flatter.
_SURE_SHARE = 0.25
#: Ridge penalties on the readings' coefficients and on the classes' biases.
_COEFFICIENT_PENALTY, _BIAS_PENALTY = 0.02, 1.0


@dataclass(frozen=True)
class Odds(Upgraded):
    """The logits are `bias` (q,) plus `coefficients` times the readings of the bumps' outputs, then of all `steps`."""

    coefficients: Array
    bias: Array
    steps: tuple[Steps, ...] = ()

    def logits(self, inputs: Array, outputs: Array, loops: ModuleType | None = None) -> Array:
        """Shape (n, q), for the steps' `inputs` and the bumps' `outputs` (n, q) for the classes' indicators."""
        readings = [*_readings(outputs), *(steps.predict(inputs, loops) for steps in self.steps)]
        return np.tensordot(self.coefficients, readings, 1) + self.bias


def fit_odds(sample: Sample, loo: Array, rng: np.random.RandomState, use: Ingredients) -> tuple[Odds, Array]:
    """For the steps' inputs and the classes' indicators, and the bumps' leave-one-out outputs (n, q) for these.

    One set of steps starts from the classes' frequencies, and another from the bumps' logits. The result comes with
    its logits (n, q) for the rows when left out.
    """
    readings, prior = _readings(loo), _prior(sample)
    smooth = Odds(*fit_logits(readings, sample))
    starts = [(Odds(np.zeros(len(readings)), prior), _ON_TARGET)] if use.steps_on_target else []
    if use.steps_on_errors:
        starts.append((smooth, _ON_ERRORS))
    if not starts:
        return smooth, smooth.logits(sample.Z, loo)
    fits = [
        fit_steps(sample, start.logits(sample.Z, loo), LogLoss(), schedule._replace(aimed=use.aimed_steps), rng)
        for start, schedule in starts
    ]
    steps, left_out = zip(*fits, strict=True)
    all_readings = np.concatenate([readings, left_out])
    coefficients, bias = fit_logits(all_readings, sample)
    if use.steps_on_target:
        coefficients, bias = (1 - _SURE_SHARE) * coefficients, (1 - _SURE_SHARE) * bias
        coefficients[len(readings)] += _SURE_SHARE
    logits = np.tensordot(coefficients, all_readings, 1) + bias
    # What was fitted to is a start plus its steps. Each start is linear in the readings, and so joins their terms.
    for share, (start, _) in zip(coefficients[len(readings) :], starts, strict=True):
        coefficients[: len(readings)] += share * start.coefficients
        bias = bias + share * start.bias
    return Odds(coefficients, bias, steps), logits


def chances_of(logits: Array) -> Array:
    """The probabilities (n, k) of all classes. A single logit is that of the second of two."""
    return softmax(np.hstack([np.zeros_like(logits), logits]) if logits.shape[1] == 1 else logits, axis=1)


def _prior(sample: Sample) -> Array:
    """The logits (q,) of the classes' frequencies, with one more row of each."""
    counts = sample.each_weight @ sample.Y + 1
    return np.log(counts / (sample.each_weight.sum() + 2 - counts) if len(counts) == 1 else counts / counts.sum())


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


def _readings(outputs: Array) -> Array:
    """Shape (r, n, q). With two classes, a reading is that of the second class less that of the first."""

    def read(values: Array) -> Array:
        return np.array([values, *(np.log(np.clip(values, 0, 1) + floor) for floor in FLOORS)])

    return read(outputs) - read(1 - outputs) if outputs.shape[1] == 1 else read(outputs)
