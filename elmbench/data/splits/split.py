"""Random divisions into training and test rows."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from elmbench.data.dataset import Dataset
from elmbench.data.digest import derive_seed, digest_arrays
from elmbench.data.task import CLASSIFICATION
from elmbench.errors import InputError
from elmbench.solvers.arrays import Indices


@dataclass(frozen=True, eq=False)
class Split:
    """The rows of `dataset` that train and those that test. `origin` tells apart splits that bring their own rows."""

    dataset: Dataset
    train: Indices
    test: Indices
    origin: str = ""

    @cached_property
    def digest(self) -> str:
        return self.origin or digest_arrays(*self._identity())

    def _identity(self) -> list[Indices]:
        """Its rows, and the training rows' groups or times, which decide the folds of `tune`."""
        structure = [values[self.train] for values in (self.dataset.groups, self.dataset.times) if values.size]
        return [self.train, self.test, *structure]

    @property
    def test_copies(self) -> float:
        """The share of the test rows that have a copy among the training rows."""
        hashes = self.dataset.row_hashes
        return float(np.isin(hashes[self.test], hashes[self.train]).mean())

    @property
    def test_new_categories(self) -> float:
        """The share of the test rows with a category that no training row has."""
        X, is_new = self.dataset.X, np.zeros(len(self.test), dtype=bool)
        for column in self.dataset.categorical:
            is_new |= ~np.isin(X[self.test, column], X[self.train, column]) & ~np.isnan(X[self.test, column])
        return float(is_new.mean())


def share_of(total: int, fraction: float) -> int:
    """floor(fraction × total) for the fraction that the float stands for: 0.35 of 180 is 63, not 62."""
    return int(Fraction(fraction).limit_denominator(10**9) * total)


def draw_split(dataset: Dataset, seed: int, repeat: int, train_fraction: float) -> Split:
    """One permutation, which depends only on the seed, the data set and the repeat. Classes are stratified.

    A row's duplicates follow it.
    """
    distinct, places = dataset.distinct(np.arange(len(dataset.y)))
    n = len(distinct)
    n_train = share_of(n, train_fraction)
    if n_train < 2 or n_train == n:
        raise InputError(
            f"a train_fraction of {train_fraction:.6g} gives {dataset.name} {n_train} training and "
            f"{n - n_train} test rows; at least 2 and 1 are needed"
        )
    order = np.random.RandomState(derive_seed("split", seed, dataset.identity, repeat)).permutation(n)
    if dataset.task == CLASSIFICATION:
        order = _stratified(order, dataset.strata[distinct[order]], n_train)
    turns = np.argsort(order)[places]
    rows = np.argsort(turns, kind="stable")
    return Split(dataset, rows[turns[rows] < n_train], rows[turns[rows] >= n_train])


def _stratified(order: Indices, classes: Indices, n_train: int) -> Indices:
    """Reorder so that the first `n_train` rows hold the same share of each class, to a row."""
    counts = np.bincount(classes)
    place = np.argsort(np.argsort(classes, kind="stable")) - (np.cumsum(counts) - counts)[classes]
    chosen = np.argsort((place + 0.5) / counts[classes], kind="stable")
    return order[np.concatenate([np.sort(chosen[:n_train]), np.sort(chosen[n_train:])])]
