"""Two views of the inputs: as they are, and by rank."""

from dataclasses import dataclass
from types import ModuleType

import numpy as np
from scipy.special import ndtri

from elmbench.migrations.pickles import Upgraded
from elmbench.solvers.adaptive.inputs.factors import Factors
from elmbench.solvers.arrays import Array, row_blocks, thinned
from elmbench.solvers.elm.gaussian import InputModel
from elmbench.solvers.samples.scaling import Scaler

#: With more inputs than this, missing values are guessed from a few factors.
WIDE = 256
#: The ranked view is a broken line through at most this many quantiles.
_KNOTS = 256
_MAX_ROWS = 20_000
#: Inputs are mapped column by column, so many rows at a time, which keeps those in the processor's cache.
_MAPPED_ROWS = 4096
#: The plain view goes on for this share of an input's range beyond each end, and is flat from there.
_MARGIN = 0.25
#: An input's two values lie this far apart, as far as two random rows typically do on a standardised input.
_INDICATOR_GAP = np.sqrt(2)
#: Ranks map to the middle of a normal distribution, which gives something between uniform and normal scores.
_LOWEST_QUANTILE, _QUANTILE_SPAN = 0.15, 0.7


@dataclass(frozen=True)
class View(Upgraded):
    """Each input goes through the broken line in `lines`, from knots to values, which is flat beyond them.

    So no row, however far out, can make a prediction run away. `imputation` is the normal model of the mapped
    inputs that Multi-ELM uses where few rows are complete, or for a wide table one of low rank. Without
    it, a missing value gets its input's mean.
    """

    lines: list[tuple[Array, Array]]
    scaler: Scaler
    imputation: InputModel | Factors | None
    #: Factors (d,) for the standardised inputs.
    gains: Array | None = None

    @classmethod
    def fit(
        cls, X: Array, weights: Array | None, ranked: bool, guesses: bool = True, indicators: bool = False
    ) -> "View":
        X, weights = thinned(X, _MAX_ROWS), None if weights is None else thinned(weights, _MAX_ROWS)
        each_weight = np.ones(len(X)) if weights is None else weights
        lines = [
            _line(column[known].astype(np.float64), each_weight[known], ranked)
            for column, known in zip(X.T, ~np.isnan(X.T), strict=True)
        ]
        mapped = along(lines, X)
        scaler = Scaler.fit(mapped, weights)
        Z = scaler.transform(mapped)
        imputation = (Factors if X.shape[1] > WIDE else InputModel).fit(Z) if guesses else None
        return cls(lines, scaler, imputation, _indicator_gains(Z) if indicators else None)

    def __call__(self, X: Array, loops: ModuleType | None = None) -> Array:
        """Rows Z (n, d), in which a missing value holds its mean given the rest of its row."""
        blocks = (along(self.lines, X[rows], loops) for rows in row_blocks(len(X), _MAPPED_ROWS))
        Z = self._filled(np.concatenate([self.scaler.transform(block) for block in blocks]))
        return Z if self.gains is None else Z * self.gains

    def _filled(self, Z: Array) -> Array:
        if not np.isnan(Z).any():
            return Z
        if self.imputation is None:
            return np.nan_to_num(Z)
        if isinstance(self.imputation, Factors):
            self.imputation.fill(Z)
            return Z
        for rows, _, centres, _ in self.imputation.conditionals(Z.copy(), width=Z.shape[1]):
            Z[rows] = self.imputation.scaler.inverse(centres)
        return Z


def along(lines: list[tuple[Array, Array]], X: Array, loops: ModuleType | None = None) -> Array:
    """Each column of X through its broken line, by the compiled `loops` if they are given.

    Never so for a straight line: the steps read those, and their thresholds can lie exactly on a value.
    """
    columns = [
        loops.interp(column.astype(np.float64), *line) if loops and len(line[0]) > 2 else np.interp(column, *line)
        for column, line in zip(X.T, lines, strict=True)
    ]
    return np.array(columns).T if loops else np.column_stack(columns)  # the loops read whole columns


def _indicator_gains(Z: Array) -> Array:
    """One gap for all inputs with two values. Standardising puts a rare category's rows far from all others."""
    low, high = np.fmin.reduce(Z), np.fmax.reduce(Z)
    two_valued = (low < high) & ~((low < Z) & (high > Z)).any(axis=0)
    return _INDICATOR_GAP / np.where(two_valued, high - low, _INDICATOR_GAP)


def _line(observed: Array, weights: Array, ranked: bool) -> tuple[Array, Array]:
    if not len(observed) or (span := np.ptp(observed)) == 0:
        return np.zeros(1), np.zeros(1)
    if not ranked:
        ends = np.array([observed.min() - _MARGIN * span, observed.max() + _MARGIN * span])
        return ends, ends
    order = np.argsort(observed)
    ordered, below = observed[order], np.append(0.0, np.cumsum(weights[order]))
    knots = np.unique(ordered[np.linspace(0, len(ordered) - 1, _KNOTS).round().astype(int)])
    ranks = (below[np.searchsorted(ordered, knots, "left")] + below[np.searchsorted(ordered, knots, "right")]) / (
        2 * below[-1]
    )
    return knots, ndtri(_LOWEST_QUANTILE + _QUANTILE_SPAN * ranks)
