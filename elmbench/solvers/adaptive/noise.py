"""How large the errors are where: the relative width of a prediction interval."""

from dataclasses import dataclass

import numpy as np

from elmbench.solvers.adaptive.bumps import Bumps
from elmbench.solvers.adaptive.member import Member, fit_member
from elmbench.solvers.adaptive.metric import isotropic, relearnt
from elmbench.solvers.adaptive.sample import Sample, effective_rows
from elmbench.solvers.arrays import TINY, Array
from elmbench.solvers.bounds import Bounds

_NEURONS, _ROUNDS = 100, 2
#: This share of the mean error is added to each before the logarithm, which an error of 0 would break.
_FLOOR = 0.2
#: The model is kept if it beats a constant by this much, in twice the log-likelihood.
_MIN_EVIDENCE = 10


@dataclass(frozen=True)
class Noise:
    """A `member` predicts the logarithm of the absolute error, held to the `bounds` that it showed in training."""

    member: Member
    bounds: Bounds

    def widths(self, Z: Array) -> Array:
        """Shape (n, q), up to a factor for each target."""
        return np.exp(self.bounds.hold(self.member.predict(Z)))


def fit_noise(errors: Sample) -> tuple[Noise | None, Array]:
    """From absolute leave-one-out errors (n, q): the model, or None if they are alike everywhere, and each row's width.

    A row's own error has no part in the weights that give its width, so error over width is as on a new row.
    """
    logs = errors._replace(Y=np.log(errors.Y + _FLOOR * np.average(errors.Y, axis=0, weights=errors.weights) + TINY))
    centres = logs.Z[:_NEURONS].copy()
    fits = [fit_member(Bumps(isotropic(logs.Z), centres), logs)]
    constant = np.broadcast_to(np.average(logs.Y, axis=0, weights=logs.weights), logs.Y.shape)
    # The metric is learnt from every row, and flatters the later fits, so the first must show the evidence.
    if logs.error(fits[0][1]) >= logs.error(constant) * np.exp(-_MIN_EVIDENCE / effective_rows(logs.each_weight)):
        return None, np.ones_like(errors.Y)
    for _ in range(_ROUNDS):
        fits.append(fit_member(Bumps(relearnt(fits[-1][0], logs.Z, full=False), centres), logs))
    member, loo = min(fits, key=lambda fit: logs.error(fit[1]))
    return Noise(member, Bounds.fit(loo)), np.exp(loo)
