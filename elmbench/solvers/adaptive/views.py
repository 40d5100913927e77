"""Two views of the inputs: as they are, and by rank."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from elmbench.solvers.arrays import Array
from elmbench.solvers.gaussian import InputModel
from elmbench.solvers.scaling import Scaler

_KNOTS = 256
_MAX_ROWS = 20_000


@dataclass(frozen=True)
class View:
    """Each input goes through the broken line from its `knots` to its `values`, which is flat beyond them.

    So no row, however far out, can make a prediction run away. `holes` is the normal model of the mapped
    inputs that Multi-ELM uses where few rows are complete.
    """

    knots: list[Array]
    values: list[Array]
    scaler: Scaler
    holes: InputModel | None = None

    @classmethod
    def fit(cls, X: Array, ranked: bool) -> "View":
        X = X[:: -(-len(X) // _MAX_ROWS)]
        lines = [_line(column[~np.isnan(column)].astype(np.float64), ranked) for column in X.T]
        view = cls([knots for knots, _ in lines], [values for _, values in lines], Scaler.identity(X.shape[1]))
        view = replace(view, scaler=Scaler.fit(view._mapped(X)))
        return replace(view, holes=InputModel.fit(view._mapped(X)))

    def __call__(self, X: Array) -> Array:
        """Standardised rows Z (n, d), in which a hole holds its mean given the rest of its row."""
        Z = self._mapped(X)
        if self.holes is not None and np.isnan(Z).any():
            for rows, _, centres, _ in self.holes.conditionals(Z.copy(), width=Z.shape[1]):
                Z[rows] = self.holes.scaler.inverse(centres)
        return Z

    def _mapped(self, X: Array) -> Array:
        columns = [
            np.interp(column, knots, values) for column, knots, values in zip(X.T, self.knots, self.values, strict=True)
        ]
        return self.scaler.transform(np.column_stack(columns))


def _line(observed: Array, ranked: bool) -> tuple[Array, Array]:
    if not len(observed) or (span := np.ptp(observed)) == 0:
        return np.zeros(1), np.zeros(1)
    if not ranked:
        ends = np.array([observed.min() - span / 4, observed.max() + span / 4])
        return ends, ends
    ordered = np.sort(observed)
    knots = np.unique(ordered[np.linspace(0, len(ordered) - 1, _KNOTS).round().astype(int)])
    ranks = (np.searchsorted(ordered, knots, "left") + np.searchsorted(ordered, knots, "right")) / (2 * len(ordered))
    return knots, ndtri(0.15 + 0.7 * ranks)  # between uniform and normal scores
