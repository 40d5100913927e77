"""How large the errors are where: the relative width of a prediction interval."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression

from elmbench.solvers.adaptive.bumps import Bumps
from elmbench.solvers.adaptive.inputs.views import along
from elmbench.solvers.adaptive.member import Member, fit_member
from elmbench.solvers.adaptive.metric import Search, isotropic
from elmbench.solvers.adaptive.sample import Sample
from elmbench.solvers.arrays import TINY, Array
from elmbench.solvers.samples.rows import effective_rows

#: This share of the mean error is added to each before the logarithm, which an error of 0 would break.
_LOG_FLOOR = 0.2
#: The model is kept if it beats a constant by this much, in twice the log-likelihood.
_MIN_EVIDENCE = 10
#: The line from score to width has a knot for so many rows, within these bounds on their number.
_ROWS_PER_KNOT, _MIN_KNOTS, _MAX_KNOTS = 50, 2, 12
#: No width is below this share of the mean error.
_MIN_WIDTH = 0.01


@dataclass(frozen=True)
class Noise:
    """A `member` scores how noisy a row is. For each target a rising broken line in `lines` makes a width of that.

    The member alone, being smooth and shrunk, would understate the contrast between quiet and noisy rows.
    """

    member: Member
    lines: list[tuple[Array, Array]]

    def widths(self, Z: Array) -> Array:
        """The expected absolute errors (n, q)."""
        return along(self.lines, self.member.predict(Z))


def fit_noise(errors: Sample) -> tuple[Noise | None, Array]:
    """From absolute leave-one-out errors (n, q): the model, or None if they are alike everywhere, and each row's width.

    A row's own error has no part in the weights that give its score, so error over width is as on a new row.
    """
    logs = errors._replace(Y=np.log(errors.Y + _LOG_FLOOR * np.average(errors.Y, 0, errors.weights) + TINY))
    search = Search(logs)
    plain, searched = search.evaluate(isotropic(logs.Z)), search.sample
    constant = searched.error(np.broadcast_to(np.average(searched.Y, 0, searched.weights), searched.Y.shape))
    # A learnt metric has seen every row, and flatters its fit, so the plain one must show the evidence.
    if plain.error >= constant * np.exp(-_MIN_EVIDENCE / effective_rows(searched.each_weight)):
        return None, np.ones_like(errors.Y)
    best = search.best_width(search.learn_metric(plain, full=False))
    member, scores = fit_member(Bumps(best.shape, best.member.bumps.centres.copy()), logs)
    lines = [_rising_line(score, error, errors.each_weight) for score, error in zip(scores.T, errors.Y.T, strict=True)]
    return Noise(member, lines), along(lines, scores)


def _rising_line(scores: Array, errors: Array, weights: Array) -> tuple[Array, Array]:
    """Knots and values: the median score and the mean error in groups of like score."""
    count = min(max(int(effective_rows(weights)) // _ROWS_PER_KNOT, _MIN_KNOTS), _MAX_KNOTS)
    groups = np.array_split(np.argsort(scores), count)
    means = isotonic_regression([np.average(errors[rows], weights=weights[rows]) for rows in groups]).x
    return np.array([np.median(scores[rows]) for rows in groups]), np.maximum(means, _MIN_WIDTH * means.mean() + TINY)
