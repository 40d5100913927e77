"""Random divisions into training and test rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from elmbench.data.dataset import Dataset
from elmbench.data.digest import derive_seed, digest_arrays
from elmbench.data.task import CLASSIFICATION
from elmbench.errors import InputError
from elmbench.solvers.arrays import Indices, Mask


@dataclass(frozen=True, eq=False)
class Split:
    """The rows of `dataset` that train and those that test. `origin` tells apart splits that bring their own rows.

    In a stream, the test rows are predicted and then learnt, at least `block` at a time.
    """

    dataset: Dataset
    train: Indices
    test: Indices
    origin: str = ""
    block: int = 0

    @cached_property
    def digest(self) -> str:
        """With the training rows' groups or times, which decide the folds of `tune`."""
        structure = [values[self.train] for values in (self.dataset.groups, self.dataset.times) if values.size]
        blocks = [np.array([self.block])] if self.block else []
        if self.block and self._has_equal_test_times:
            blocks.append(self.dataset.times[self.test])
        return self.origin or digest_arrays(self.train, self.test, *structure, *blocks)

    @property
    def _has_equal_test_times(self) -> bool:
        return not np.diff(self.dataset.times[self.test]).all()

    def blocks(self) -> list[Indices]:
        """A stream's test rows. Those of one time stay together, lest one give away the others' targets."""
        times, ends = self.dataset.times[self.test], [0]
        while ends[-1] + self.block < len(times):
            ends.append(end_of_time(times, ends[-1] + self.block))
        return [rows for rows in np.split(self.test, ends[1:]) if len(rows)]

    @property
    def test_copies(self) -> float:
        """The share of the test rows that have a copy among the training rows."""
        hashes = self.dataset.row_hashes
        return float(np.isin(hashes[self.test], hashes[self.train]).mean())

    @property
    def test_new_categories(self) -> float:
        """The share of the test rows with a category that no training row has."""
        return float(with_new_category(self.dataset, self, self.dataset.categorical).mean())


def with_new_category(dataset: Dataset, split: Split, columns: Iterable[int]) -> Mask:
    """Which test rows have, in one of these columns, a category that no training row has. `dataset` may be masked."""
    found = np.zeros(len(split.test), dtype=bool)
    for column in columns:
        codes = dataset.X[split.test, column]
        found |= ~np.isin(codes, dataset.X[split.train, column]) & ~np.isnan(codes)
    return found


def end_of_time(times: Indices, n_rows: int) -> int:
    """The number of rows, `n_rows` or more, after which the sorted `times` next change or end."""
    return int(np.searchsorted(times, times[n_rows - 1], side="right"))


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
