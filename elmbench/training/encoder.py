"""The inputs as estimators get them, prepared from the training rows alone."""

from dataclasses import dataclass, field
from itertools import accumulate, pairwise, starmap
from typing import Self

import numpy as np

from elmbench.data.dataset import Dataset
from elmbench.data.input_scaling import STANDARD, InputScaling, input_scaler
from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.samples.bounds import Bounds
from elmbench.solvers.samples.copies import originals
from elmbench.solvers.samples.groups import held_out_in_turn
from elmbench.solvers.samples.scaling import Scaler
from elmbench.training.coders import Calendar, Coder, OneHot, TargetMeans

#: Each training row is target-encoded by the rows of the other folds.
_CROSS_FITTING_FOLDS = 10


@dataclass(eq=False)
class Encoder:
    """Turns categories and dates into numbers, each in its column's place, then scales every column.

    The first three fields list columns, as a `Dataset` does. A column that is constant in training, exactly or up to
    rounding, becomes 0 in new rows too.
    """

    categorical: tuple[int, ...] = ()
    target_encoded: tuple[int, ...] = ()
    dates: tuple[int, ...] = ()
    seed: int = 0
    #: The days in one step of a series.
    step: float = 0.0
    #: For a stream that is learnt: all the codes of each column of categories, also those that come later.
    all_codes: dict[int, Array] | None = None
    scaling: InputScaling = STANDARD
    coders: dict[int, Coder] = field(init=False, repr=False)
    scaler: Scaler = field(init=False, repr=False)
    _counts: dict[int, Array] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, dataset: Dataset, seed: int = 0) -> "Encoder":
        return cls(dataset.categorical, dataset.target_encoded, dataset.dates, seed)

    def fit(self, X: Array, Y: Array | None = None, groups: Indices | None = None) -> Self:
        self.fit_transform(X, Y, groups)
        return self

    def fit_transform(self, X: Array, Y: Array | None = None, groups: Indices | None = None) -> Array:
        """Learn from the training rows X (n, d), and encode them. Target encoding needs their targets Y (n, q).

        It is cross-fitted, so this is not `fit` and then `transform`: a row's own target, and those of its group or
        its duplicates, do not enter its inputs.
        """
        self.coders = {}
        for column in self.categorical:
            cells, codes = X[:, column], (self.all_codes or {}).get(column)
            if column not in self.target_encoded:
                self.coders[column] = OneHot.fit(cells) if codes is None else OneHot.fit(cells).with_room_for(codes)
            elif codes is not None:
                known = cells[~np.isnan(cells)].astype(np.intp)
                self._counts[column] = np.bincount(known, minlength=int(np.nanmax(codes)) + 1).astype(np.float64)
        self.coders |= {column: Calendar.fit(X[:, column], self.step) for column in self.dates}
        blocks = {column: coder(X[:, column]) for column, coder in self.coders.items()}
        if self.target_encoded:
            if Y is None:
                raise ValueError("Target encoding needs the targets.")
            fold_of = self._folds(X, Y, groups)
            for column in self.target_encoded:
                self.coders[column] = means = TargetMeans.fit(X[:, column], Y)
                blocks[column] = _cross_fitted(means, X[:, column], Y, fold_of)
        numbers = with_blocks(X, blocks)
        self.scaler = input_scaler(numbers, self.scaling)
        return self.scaler.transform(numbers)

    def transform(self, X: Array) -> Array:
        return self.scaler.transform(self._numbers(X))

    def spans(self, X: Array) -> list[slice]:
        """For each column of X, the columns that `transform` makes of it."""
        widths = [self.coders[i](X[:1, i]).shape[1] if i in self.coders else 1 for i in range(X.shape[1])]
        return list(starmap(slice, pairwise(accumulate(widths, initial=0))))

    def range_of(self, X: Array) -> Bounds:
        """Of these rows once encoded, rounded so that it shows no row's value."""
        Z = self.transform(X)
        return Bounds.fit(Z).rounded(Scaler.identity(Z.shape[1]))

    def learn(self, X: Array, Y: Array) -> Array:
        """Encode a stream's further training rows, and take in their new categories and their targets Y (b, q).

        A column that was constant is no longer ignored once it varies.
        """
        for column, coder in self.coders.items():
            if isinstance(coder, OneHot) and coder.unseen:
                self.coders[column] = coder.after(X[:, column])
        numbers = self._numbers(X)
        if not self.scaler.used.all():
            self.scaler = self.scaler.revived(*Bounds.fit(numbers))
        for column, coder in self.coders.items():  # only now, lest a row's own target enter its inputs
            if isinstance(coder, TargetMeans) and self.all_codes:
                self.coders[column] = coder.after(X[:, column], Y, self._counts[column])
        return self.scaler.transform(numbers)

    def _numbers(self, X: Array) -> Array:
        return with_blocks(X, {column: coder(X[:, column]) for column, coder in self.coders.items()})

    def _folds(self, X: Array, Y: Array, groups: Indices | None) -> Indices:
        """Each row's fold (n,). Rows that only share their categories and their target are no duplicates."""
        has_measurements = len(self.categorical) < X.shape[1]
        together = originals(X, Y) if groups is None and has_measurements else groups
        units = np.arange(len(X)) if together is None else np.unique(together, return_inverse=True)[1]
        return np.random.RandomState(self.seed).permutation(units.max() + 1)[units] % _CROSS_FITTING_FOLDS


def with_blocks(X: Array, blocks: dict[int, Array]) -> Array:
    """X (n, d) with each of these columns replaced by its block (n, k)."""
    parts, start = [], 0
    for column in sorted(blocks):
        parts += [X[:, start:column], blocks[column]]
        start = column + 1
    return np.hstack([*parts, X[:, start:]]) if blocks else X


def _cross_fitted(whole: TargetMeans, codes: Array, Y: Array, fold_of: Indices) -> Array:
    encoded = np.empty(Y.shape)
    for others, held in held_out_in_turn(fold_of):
        encoded[held] = TargetMeans.fit(codes[others], Y[others], like=whole)(codes[held])
    return encoded
