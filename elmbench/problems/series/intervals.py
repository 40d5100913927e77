"""A forecast's quantiles, from a model's errors on later values than it was trained on.

Each error is divided by a spread, which follows the series' recent volatility and the forecast's level as far as
the errors did. The quantiles of these ratios, found for each horizon and each side, then serve new forecasts.
"""

from dataclasses import dataclass

import numpy as np

from elmbench.problems.series.windows import Lagged
from elmbench.solvers.arrays import TINY, Array, Indices
from elmbench.solvers.intervals.conformal import conformal_levels, conformal_quantile

#: So many of the errors are kept, which moves a level by at most 1 in this many.
_KEPT_ERRORS = 500
#: The powers of the signs in the spread until errors tell otherwise, and the rows that this guess is worth.
_FIRST_POWERS, _FIRST_ROWS = np.array([0.7, 0.3, 0.0, 0.0]), 10
#: This share of the usual size is added to an error or a volatility before its logarithm is taken.
_LOG_FLOOR = 0.2


@dataclass(frozen=True)
class Intervals:
    """Of the errors over their spreads (m, h): `above` has them in rising order, and `below` their negatives.

    `levels` (m,) are the shares of new errors that each bounds, and `powers` (4,) those of the signs in the spread.
    """

    powers: Array
    above: Array
    below: Array
    levels: Array

    @classmethod
    def fit(cls, table: Lagged, rows: Indices, outputs: Array) -> "Intervals":
        """From a model's `outputs` (n, h) for rows that it did not train on."""
        errors, signs = table.y[rows].reshape(outputs.shape) - outputs, _signs(table, rows, outputs)
        sizes = np.abs(errors) / np.exp(signs @ _FIRST_POWERS)
        logs = np.log(sizes + _LOG_FLOOR * np.median(sizes, axis=0) + _LOG_FLOOR * sizes.mean(axis=0) + TINY)
        S, t = (signs - signs.mean(axis=0)).reshape(-1, len(_FIRST_POWERS)), (logs - logs.mean(axis=0)).ravel()
        # A row's errors at all horizons go together, so they count as one against the guess.
        powers = _FIRST_POWERS + np.linalg.solve(S.T @ S + _FIRST_ROWS * errors.shape[1] * np.eye(S.shape[1]), S.T @ t)
        ratios = np.sort(errors / np.exp(signs @ powers), axis=0)
        kept = np.unique(np.linspace(0, len(rows) - 1, _KEPT_ERRORS).round().astype(np.intp))
        return cls(powers, ratios[kept], -ratios[::-1][kept], conformal_levels(np.ones((len(rows), 1)))[kept, 0])

    def supports(self, share: float) -> bool:
        """Whether there were enough errors for this quantile, and for its mirror image."""
        return bool(np.isfinite(conformal_quantile(self.above, self.levels, max(share, 1 - share))).all())

    def quantile(self, table: Lagged, rows: Indices, outputs: Array, share: float) -> Array:
        """The outputs (b, h) below which this `share` of the values should lie. The median is the forecast."""
        side = np.sign(round(share - 0.5, 12))
        margin = conformal_quantile(self.above if side > 0 else self.below, self.levels, max(share, 1 - share))
        return outputs + side * np.maximum(margin, 0) * np.exp(_signs(table, rows, outputs) @ self.powers)


def _signs(table: Lagged, rows: Indices, outputs: Array) -> Array:
    """Logarithms (b, h, 4) of what large errors may go with.

    They are the recent and the usual volatility and the mean change, each over the window's scale; and for a positive
    series the forecast over the recent level.
    """
    history, origins, way = table.windows.history, table.origins[rows], table.way.of(rows)
    usual = history.volatility[origins, None]
    recent = history.recent_volatility[origins, None] + _LOG_FLOOR * usual
    ratios = [size / way.scale for size in (recent, usual, history.change[origins, None])]
    is_positive = (history.lowest[origins, None] > 0) & (not table.windows.source.log_target)
    level = np.where(is_positive, history.recent_mean[origins, None], np.inf)
    ratios.append(np.where(is_positive, np.clip(way.adjusted(outputs) / level, 0.1, 10), 1))
    return np.stack([np.broadcast_to(np.log(np.where(it > 0, it, 1)), outputs.shape) for it in ratios], axis=-1)
