"""Masks that hide input cells. Each hides exactly floor(rate × rows × inputs) of its rows' observed cells."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.random import RandomState

from elmbench.data.dataset import Dataset
from elmbench.data.digest import digest_arrays
from elmbench.data.splits.split import Split, share_of
from elmbench.errors import InputError
from elmbench.solvers.arrays import Array, Mask
from elmbench.solvers.samples.scaling import Scaler

#: Change in the log odds of being hidden for one standard deviation of what drives MAR or MNAR.
SLOPE = 2.0


@dataclass(frozen=True, eq=False)
class MissingCells:
    """`hidden` (n, d) is true where a cell is hidden."""

    hidden: Mask

    @cached_property
    def digest(self) -> str:
        return digest_arrays(np.packbits(self.hidden))

    def apply(self, dataset: Dataset) -> Dataset:
        return replace(dataset, X=np.where(self.hidden, np.nan, dataset.X))

    def counts(self, dataset: Dataset) -> dict[str, int]:
        """With the table's own missing values."""
        missing = self.hidden | np.isnan(dataset.X)
        return {"missing_cells": int(missing.sum()), "incomplete_rows": int(missing.any(axis=1).sum())}


def completely_at_random(split: Split, rate: float, rng: RandomState) -> MissingCells:
    """MCAR: every cell has the same odds."""
    X = split.dataset.X
    return _hide(X, np.zeros(X.shape), rate, rng)


def in_test_rows(split: Split, rate: float, rng: RandomState) -> MissingCells:
    """MCAR in the test rows alone, so that training has seen none of their patterns."""
    X, hidden = split.dataset.X[split.test], np.zeros(split.dataset.X.shape, dtype=bool)
    hidden[split.test] = _hide(X, np.zeros(X.shape), rate, rng).hidden
    return MissingCells(hidden)


def at_random(split: Split, rate: float, rng: RandomState) -> MissingCells:
    """MAR: three tenths of the inputs stay whole (fewer at high rates), and random mixtures of them drive the rest."""
    X = split.dataset.X
    d = X.shape[1]
    whole = rng.permutation(d)[: max(1, min(3 * d // 10, int(d * (1 - rate) / 2 + 0.5)))]
    drivers = _standardised(X)[:, whole] @ rng.standard_normal((len(whole), d))
    log_odds = SLOPE * _standardised(drivers)
    log_odds[:, whole] = -np.inf
    return _hide(X, log_odds, rate, rng, limit="MAR keeps at least one input whole")


def not_at_random(split: Split, rate: float, rng: RandomState) -> MissingCells:
    """MNAR: the higher a cell's own value, the higher its odds."""
    X = split.dataset.X
    return _hide(X, SLOPE * _standardised(X), rate, rng)


def _standardised(X: Array) -> Array:
    return np.nan_to_num(Scaler.fit(X).transform(X))


def _hide(
    X: Array, log_odds: Array, rate: float, rng: RandomState, limit: str = "the others are missing already"
) -> MissingCells:
    """Hide the cells whose `log_odds` (n, d) plus logistic noise are highest.

    That is a logistic probability for each cell, with the intercept that gives the exact count.
    """
    priority = np.where(np.isnan(X), -np.inf, log_odds + rng.logistic(size=X.shape)).ravel()
    count, available = share_of(X.size, rate), int(np.isfinite(priority).sum())
    if count > available:
        raise InputError(f"it needs {count} cells, but only {available} can be hidden: {limit}")
    hidden = np.zeros(X.size, dtype=bool)
    if count:
        hidden[np.argpartition(priority, -count)[-count:]] = True
    return MissingCells(hidden.reshape(X.shape))
