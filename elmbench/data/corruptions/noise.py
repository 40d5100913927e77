"""Noise that a run adds on purpose. No kind touches a test row's target.

Draws are rounded and kept apart from the data's scale, so that their digests are the same on every platform.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.random import RandomState

from elmbench.data.dataset import Dataset
from elmbench.data.digest import digest_arrays
from elmbench.data.splits.split import Split, share_of
from elmbench.errors import InputError
from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.samples.scaling import Scaler

#: An outlier's target is moved up or down by between this many standard deviations.
OUTLIER_DEVIATIONS = (5.0, 10.0)
_DECIMALS = 6


@dataclass(frozen=True, eq=False)
class ShiftedTargets:
    """The targets of `rows` (r,) move by `shifts` (r, q), in standard deviations of the clean rows `train`."""

    train: Indices
    rows: Indices
    shifts: Array

    @cached_property
    def digest(self) -> str:
        return digest_arrays(self.rows, self.shifts)

    def apply(self, dataset: Dataset) -> Dataset:
        Y = dataset.y.reshape(len(dataset.y), -1).copy()
        Y[self.rows] += self.shifts * Y[self.train].std(axis=0)
        return replace(dataset, y=Y.reshape(dataset.y.shape))

    def counts(self, dataset: Dataset) -> dict[str, int]:
        return {"changed_rows": len(self.rows)}


@dataclass(frozen=True, eq=False)
class WrongLabels:
    """The `rows` (r,) get the classes `labels` (r,)."""

    rows: Indices
    labels: Array

    @cached_property
    def digest(self) -> str:
        return digest_arrays(self.rows, self.labels)

    def apply(self, dataset: Dataset) -> Dataset:
        y = dataset.y.copy()
        y[self.rows] = self.labels
        return replace(dataset, y=y)

    def counts(self, dataset: Dataset) -> dict[str, int]:
        return {"changed_rows": len(self.rows)}


@dataclass(frozen=True, eq=False)
class AddedInputs:
    """Standard normal inputs of this `shape` (n, a) follow the others. They may be large, so a seed is held."""

    shape: tuple[int, int]
    seed: int

    @cached_property
    def digest(self) -> str:
        return digest_arrays(np.array([*self.shape, self.seed]))

    def apply(self, dataset: Dataset) -> Dataset:
        added = RandomState(self.seed).standard_normal(self.shape).round(_DECIMALS)
        return replace(dataset, X=np.hstack([dataset.X, added]))

    def counts(self, dataset: Dataset) -> dict[str, int]:
        return {"added_inputs": self.shape[1]}


@dataclass(frozen=True, eq=False)
class ShiftedInputs:
    """Every row's `columns` get normal noise, of `level` times their deviation among the rows `train`."""

    train: Indices
    columns: Indices
    level: float
    seed: int

    @cached_property
    def digest(self) -> str:
        return digest_arrays(self.columns, np.array([self.level, self.seed]))

    def apply(self, dataset: Dataset) -> Dataset:
        X = dataset.X.copy()
        noise = RandomState(self.seed).standard_normal((len(X), len(self.columns))).round(_DECIMALS)
        deviations = Scaler.of_inputs(X[np.ix_(self.train, self.columns)], for_constant=0.0).scale
        X[:, self.columns] += self.level * deviations * noise
        return replace(dataset, X=X)

    def counts(self, dataset: Dataset) -> dict[str, int]:
        return {"changed_inputs": len(self.columns)}


def noisy_inputs(split: Split, level: float, rng: RandomState) -> ShiftedInputs:
    """For training and test rows alike, as from a noisy instrument. Categories and dates stay as they are."""
    dataset = split.dataset
    columns = np.setdiff1d(np.arange(dataset.X.shape[1]), [*dataset.categorical, *dataset.dates])
    if not len(columns):
        raise InputError("it has no input of numbers")
    return ShiftedInputs(split.train, columns, level, int(rng.randint(2**31 - 1)))


def gaussian(split: Split, level: float, rng: RandomState) -> ShiftedTargets:
    """Normal noise on every training target. `level` is its standard deviation over the target's."""
    shifts = level * rng.standard_normal((len(split.train), split.dataset.n_outputs)).round(_DECIMALS)
    return ShiftedTargets(split.train, split.train, shifts)


def outliers(split: Split, share: float, rng: RandomState) -> ShiftedTargets:
    """Gross errors, as often up as down, in the targets of this share of the training rows."""
    rows = _some_training_rows(split, share, rng)
    shape = (len(rows), split.dataset.n_outputs)
    shifts = rng.choice([-1.0, 1.0], shape) * rng.uniform(*OUTLIER_DEVIATIONS, shape).round(_DECIMALS)
    return ShiftedTargets(split.train, rows, shifts)


def wrong_labels(split: Split, share: float, rng: RandomState) -> WrongLabels:
    """This share of the training rows each get one of the other classes, with equal odds."""
    rows, n_classes = _some_training_rows(split, share, rng), len(split.dataset.classes)
    return WrongLabels(rows, (split.dataset.y[rows] + rng.randint(1, n_classes, len(rows))) % n_classes)


def irrelevant_inputs(split: Split, level: float, rng: RandomState) -> AddedInputs:
    """`level` times as many inputs as there are, to the nearest whole number and at least one, for all rows."""
    n, d = split.dataset.X.shape
    return AddedInputs((n, max(1, int(level * d + 0.5))), int(rng.randint(2**31 - 1)))


def _some_training_rows(split: Split, share: float, rng: RandomState) -> Indices:
    return rng.permutation(split.train)[: share_of(len(split.train), share)]
