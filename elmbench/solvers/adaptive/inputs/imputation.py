"""Secondary ELMs that fill in missing values: one for each incomplete input, where Multi-ELM has one a pattern."""

from dataclasses import dataclass
from functools import partial
from types import ModuleType

import numpy as np

from elmbench.solvers.adaptive.bumps import Bumps
from elmbench.solvers.adaptive.inputs.views import WIDE, View
from elmbench.solvers.adaptive.member import Member, fit_member
from elmbench.solvers.adaptive.metric import isotropic, relearnt
from elmbench.solvers.adaptive.sample import Sample
from elmbench.solvers.arrays import Array, Indices, row_blocks
from elmbench.solvers.samples.groups import groups_at
from elmbench.solvers.threads import in_order

#: An input gets a secondary ELM if it is known in the first number of rows, and that learns from at most the second.
_MIN_ROWS, _MAX_ROWS = 20, 4000
#: A secondary ELM's bumps, and how often its metric is learnt again.
_NEURONS, _ROUNDS = 200, 2
#: Each secondary ELM costs as much as a few small members, so a wide table gets them only where they matter most.
_MAX_COLUMNS = 32


@dataclass(frozen=True)
class Filler:
    """Shows rows through the `views`. `secondaries[j]` improves on their linear guesses of a missing input j."""

    views: list[View]
    secondaries: dict[int, Member]
    #: The inputs with missing values in training.
    incomplete: tuple[int, ...] = ()

    @classmethod
    def fit(cls, views: list[View], X: Array, Y: Array, groups: Indices | None = None) -> "Filler":
        """For raw rows X (n, d), which the caller has shuffled, and standardised targets Y (n, q)."""
        columns = _worth_learning(views[0], X, Y)
        secondaries = dict(zip(columns, in_order(partial(_fit_secondary, views, X, groups), columns), strict=True))
        return cls(views, secondaries, tuple(np.flatnonzero(np.isnan(X).any(axis=0)).tolist()))

    def for_steps(self, X: Array, viewed: list[Array]) -> Array:
        """The plain view, and for each incomplete input whether its value is a guess."""
        return np.hstack([viewed[0], np.isnan(X[:, self.incomplete])])

    def __call__(self, X: Array, loops: ModuleType | None = None) -> list[Array]:
        """One array (n, d) without NaN for each view."""
        viewed = [view(X, loops) for view in self.views]
        if not self.secondaries:
            return viewed
        for block in row_blocks(len(X)):
            guessed = np.hstack([Z[block] for Z in viewed])
            for column, secondary in self.secondaries.items():
                if (missing_cells := np.isnan(X[block, column])).any():
                    for Z, values in zip(viewed, secondary.predict(guessed[missing_cells]).T, strict=True):
                        Z[block][missing_cells, column] = values
        return viewed


def _worth_learning(view: View, X: Array, Y: Array) -> list[int]:
    """The incomplete inputs, by their number of missing values times their squared covariance with the targets."""
    if X.shape[1] > WIDE:
        return []
    missing_cells = np.isnan(X).sum(axis=0)
    columns: Indices = np.flatnonzero((missing_cells > 0) & (len(X) - missing_cells >= _MIN_ROWS))
    if len(columns) > _MAX_COLUMNS:
        priority = missing_cells * np.sum((view(X[:_MAX_ROWS]).T @ Y[:_MAX_ROWS]) ** 2, axis=1)
        columns = columns[np.argsort(-priority[columns])[:_MAX_COLUMNS]]
    return list(columns.tolist())


def _fit_secondary(views: list[View], X: Array, groups: Indices | None, column: int) -> Member:
    """Learns from rows where the input is known, by hiding it. So it never has seen a row that it must fill."""
    rows = np.flatnonzero(~np.isnan(X[:, column]))[:_MAX_ROWS]
    known = X[rows]
    truth = np.column_stack([view(known)[:, column] for view in views])
    known[:, column] = np.nan
    Z = np.hstack([view(known) for view in views])
    sample = Sample(Z, truth, groups=groups_at(groups, rows))
    secondary, _ = fit_member(Bumps(isotropic(Z), Z[:_NEURONS].copy()), sample)
    for _ in range(_ROUNDS):
        secondary, _ = fit_member(Bumps(relearnt(secondary, Z, full=False), secondary.bumps.centres), sample)
    return secondary
