"""Two views of the inputs: as they are, and by rank."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from elmbench.solvers.arrays import Array, thinned
from elmbench.solvers.gaussian import InputModel
from elmbench.solvers.scaling import Scaler

#: The ranked view is a broken line through at most this many quantiles.
_KNOTS = 256
_MAX_ROWS = 20_000
#: The plain view goes on for this share of an input's range beyond each end, and is flat from there.
_MARGIN = 0.25
#: Ranks map to the middle of a normal distribution, which gives something between uniform and normal scores.
_LOWEST_QUANTILE, _QUANTILE_SPAN = 0.15, 0.7


@dataclass(frozen=True)
class View:
    """Each input goes through the broken line in `lines`, from knots to values, which is flat beyond them.

    So no row, however far out, can make a prediction run away. `holes` is the normal model of the mapped
    inputs that Multi-ELM uses where few rows are complete.
    """

    lines: list[tuple[Array, Array]]
    scaler: Scaler
    holes: InputModel

    @classmethod
    def fit(cls, X: Array, ranked: bool) -> "View":
        X = thinned(X, _MAX_ROWS)
        lines = [_line(column[~np.isnan(column)].astype(np.float64), ranked) for column in X.T]
        mapped = _along(lines, X)
        scaler = Scaler.fit(mapped)
        return cls(lines, scaler, InputModel.fit(scaler.transform(mapped)))

    def __call__(self, X: Array) -> Array:
        """Standardised rows Z (n, d), in which a hole holds its mean given the rest of its row."""
        Z = self.scaler.transform(_along(self.lines, X))
        if np.isnan(Z).any():
            for rows, _, centres, _ in self.holes.conditionals(Z.copy(), width=Z.shape[1]):
                Z[rows] = self.holes.scaler.inverse(centres)
        return Z


def _along(lines: list[tuple[Array, Array]], X: Array) -> Array:
    return np.column_stack([np.interp(column, *line) for column, line in zip(X.T, lines, strict=True)])


def _line(observed: Array, ranked: bool) -> tuple[Array, Array]:
    if not len(observed) or (span := np.ptp(observed)) == 0:
        return np.zeros(1), np.zeros(1)
    if not ranked:
        ends = np.array([observed.min() - _MARGIN * span, observed.max() + _MARGIN * span])
        return ends, ends
    ordered = np.sort(observed)
    knots = np.unique(ordered[np.linspace(0, len(ordered) - 1, _KNOTS).round().astype(int)])
    ranks = (np.searchsorted(ordered, knots, "left") + np.searchsorted(ordered, knots, "right")) / (2 * len(ordered))
    return knots, ndtri(_LOWEST_QUANTILE + _QUANTILE_SPAN * ranks)
