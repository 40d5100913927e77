"""From the bumps' blend to a predicted number, in three stages that make up for what smooth neurons miss."""

from dataclasses import dataclass
from types import ModuleType

import numpy as np

from elmbench.solvers.adaptive.blend import share_of_steps
from elmbench.solvers.adaptive.losses import SquaredError
from elmbench.solvers.adaptive.metric import Ingredients
from elmbench.solvers.adaptive.outputs.neighbours import Neighbours, fit_neighbours
from elmbench.solvers.adaptive.sample import Sample
from elmbench.solvers.adaptive.steps import Schedule, Steps, fit_steps
from elmbench.solvers.arrays import Array

_ON_TARGET = Schedule(penalty=2, rate=0.2, rounds=150, patience=15)
_ON_ERRORS = Schedule(penalty=20, rate=0.15, rounds=150, patience=10)
#: With a smaller share, the steps on the target are not worth their time in a prediction.
_MIN_SHARE = 0.03


@dataclass(frozen=True)
class Finish:
    """The steps `on_target` get a `share` beside the bumps. Those `on_errors` are added, and then `neighbours` pull."""

    share: float = 0.0
    on_target: Steps | None = None
    on_errors: Steps | None = None
    neighbours: Neighbours | None = None

    @property
    def n_neurons(self) -> int:
        return sum(steps.n_neurons for steps in (self.on_target, self.on_errors) if steps is not None)

    def __call__(self, inputs: Array, Z: Array, predictions: Array, loops: ModuleType | None) -> Array:
        """For the steps' `inputs`, the rows Z in the neighbours' view, and the bumps' `predictions` (n, q)."""
        if self.on_target is not None:
            predictions = predictions + self.share * (self.on_target.predict(inputs, loops) - predictions)
        if self.on_errors is not None:
            predictions = predictions + self.on_errors.predict(np.hstack([inputs, predictions]), loops)
        return predictions if self.neighbours is None else self.neighbours.corrected(Z, predictions)


def fit_finish(
    inputs: Array, sample: Sample, metric: Array, loo: Array, rng: np.random.RandomState, use: Ingredients
) -> tuple[Finish, Array]:
    """Each stage learns from predictions `loo` (n, q) for rows that were left out, and hands such on, to the result."""
    share, on_target, on_errors, neighbours = 0.0, None, None, None
    if use.steps_on_target:
        steps, left_out = fit_steps(sample._replace(Z=inputs), np.zeros_like(loo), SquaredError(), _ON_TARGET, rng)
        if (found := share_of_steps(loo, left_out, sample)) >= _MIN_SHARE:
            share, on_target, loo = found, steps, loo + found * (left_out - loo)
    if use.steps_on_errors:
        # Steps on the prediction itself can bend it, as at a floor or a ceiling of the target.
        with_prediction = sample._replace(Z=np.hstack([inputs, loo]))
        steps, loo = fit_steps(with_prediction, loo, SquaredError(), _ON_ERRORS, rng)
        on_errors = steps if steps.n_neurons else None
    if use.neighbours and sample.groups is None:  # a row's nearest are of its own group, which a new row lacks
        neighbours, loo = fit_neighbours(sample, metric, loo)
    return Finish(share, on_target, on_errors, neighbours), loo
