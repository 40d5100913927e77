"""A forecast's quantiles, from a model's errors on later values than it was trained on.

Each error is divided by a spread, which follows the series' recent volatility and the forecast's level as far as
the errors did. The quantiles of these ratios, found for each horizon and each side, then serve new forecasts.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from elmbench.problems.series.scaling import squashed, unsquashed
from elmbench.problems.series.windows import Lagged
from elmbench.solvers.arrays import TINY, Array, Indices
from elmbench.solvers.intervals.conformal import conformal_levels, conformal_quantile

#: So many of the errors are kept, which moves a level by at most 1 in this many.
_KEPT_ERRORS = 500
#: The powers of the signs in the spread until errors tell otherwise, and the rows that this guess is worth.
_FIRST_POWERS, _FIRST_ROWS = np.array([0.7, 0.3, 0.0, 0.0, 0.0]), 10
_ROUNDS, _FEWEST_ERRORS = 3, 5
#: With so many independent errors, each side's own quantile counts as much as that of both.
_ERRORS_FOR_SKEW = 20
#: A bound lies no further from its forecast than the forecast change plus an error that is so many times rarer.
_RARER = 20
#: This share of the usual size is added to an error or a volatility before its logarithm is taken.
_LOG_FLOOR = 0.2


@dataclass(frozen=True)
class Intervals:
    """Of the errors over their spreads (m, h): `above` has them in rising order, and `below` their negatives.

    `levels` (m,) are the shares of new errors that each bounds, and `powers` (5,) those of the signs in the spread.
    `sizes` (m, h) are the absolute errors themselves, in rising order and without any squashing.
    """

    powers: Array
    above: Array
    below: Array
    levels: Array
    sizes: Array

    @classmethod
    def fit(cls, table: Lagged, rows: Indices, outputs: Array) -> "Intervals":
        """From a model's `outputs` (n, h) for rows that it did not train on."""
        errors, signs = table.y[rows].reshape(outputs.shape) - outputs, _signs(table, rows, outputs)
        powers, S = _FIRST_POWERS, (signs - signs.mean(axis=0)).reshape(-1, len(_FIRST_POWERS))
        # A row's errors at all horizons go together, so they count as one against the first guess.
        guess = _FIRST_ROWS * errors.shape[1] * np.eye(len(powers))
        for _ in range(_ROUNDS):
            sizes = np.abs(errors) / np.exp(signs @ powers)
            logs = np.log(sizes + _LOG_FLOOR * (np.median(sizes, axis=0) + sizes.mean(axis=0)) + TINY)
            pull = S.T @ (logs - logs.mean(axis=0)).ravel() - guess @ (powers - _FIRST_POWERS)
            powers = powers + np.linalg.solve(S.T @ S + guess, pull)
        ratios = np.sort(errors / np.exp(signs @ powers), axis=0)
        # Errors from origins less than a horizon apart overlap. Few others show neither a skew nor their full size.
        counts = np.bincount(table.windows.numbers[table.origins[rows]])
        independent = np.maximum(counts[counts > 0, None] / table.horizons, 1).sum(axis=0)
        own, mirrored = (
            independent / (independent + _ERRORS_FOR_SKEW),
            np.sort(np.vstack([ratios, -ratios]), axis=0)[1::2],
        )
        kept = np.unique(np.linspace(0, len(rows) - 1, _KEPT_ERRORS).round().astype(np.intp))
        above, below = (
            (own * side + (1 - own) * mirrored)[kept] * (1 + 0.5 / independent) for side in (ratios, -ratios[::-1])
        )
        missed = unsquashed(outputs + errors) - unsquashed(outputs) if table.way.squashes else errors
        levels = conformal_levels(np.ones((len(rows), 1)))[kept, 0]
        return cls(powers, above, below, levels, np.sort(np.abs(missed), axis=0)[kept])

    def supports(self, share: float) -> bool:
        """Whether there were enough errors for this quantile and its mirror image: a tenth of those that show it."""
        return bool(len(self.levels) >= _FEWEST_ERRORS and 1 - self.levels[-1] <= 10 * min(share, 1 - share))

    def quantiles(self, table: Lagged, rows: Indices, outputs: Array, shares: Sequence[float]) -> Array:
        """Shape (b, h, k), for k `shares`."""
        return np.stack([self.quantile(table, rows, outputs, share) for share in shares], axis=-1)

    def quantile(self, table: Lagged, rows: Indices, outputs: Array, share: float) -> Array:
        """The outputs (b, h) below which this `share` of the values should lie. The median is the forecast."""
        side = np.sign(round(share - 0.5, 12))
        level, highest = max(share, 1 - share), self.levels[-1]
        margin = conformal_quantile(self.above if side > 0 else self.below, self.levels, min(level, highest))
        margin *= max(ndtri(level) / ndtri(highest), 1)  # beyond the largest error, the tail is taken to be normal
        bounds = outputs + side * np.maximum(margin, 0) * np.exp(_signs(table, rows, outputs) @ self.powers)
        if not table.way.squashes:
            return bounds
        # Unsquashing grows exponentially, so a wide margin on a steep forecast would give an absurd bound.
        rare = conformal_quantile(self.sizes, self.levels, min(1 - (1 - level) / _RARER, highest))
        change = unsquashed(outputs)
        reach = np.abs(change) + np.maximum(rare, unsquashed(np.maximum(margin, 0)))
        return np.clip(bounds, squashed(change - reach), squashed(change + reach))


def _signs(table: Lagged, rows: Indices, outputs: Array) -> Array:
    """Logarithms (b, h, 5) of what large errors may go with.

    They are the recent and the usual volatility and the mean change, each over the window's scale; for a positive
    series the forecast over the recent level; and the change at the target's place in the season over the mean.
    """
    history, origins, way = table.windows.history, table.origins[rows], table.way.of(rows)
    usual = history.volatility[origins, None]
    recent = history.recent_volatility[origins, None] + _LOG_FLOOR * usual
    ratios = [size / way.scale for size in (recent, usual, history.change[origins, None])]
    is_positive = (history.lowest[origins, None] > 0) & (not table.windows.source.log_target)
    level = np.where(is_positive, history.recent_mean[origins, None], np.inf)
    ratios.append(np.where(is_positive, np.clip(way.adjusted(outputs) / level, 0.1, 10), 1))
    back, seasonal = -np.array(table.horizons) % table.windows.settings.season, history.seasonal_change[origins, None]
    at_place = history.change_at_place[origins[:, None] - np.minimum(back, table.windows.ages[origins, None])]
    ratios.append((at_place / way.factors + _LOG_FLOOR * seasonal) / ((1 + _LOG_FLOOR) * seasonal + TINY))
    return np.stack([np.broadcast_to(np.log(np.where(it > 0, it, 1)), outputs.shape) for it in ratios], axis=-1)
