"""The rows that a fit sees: without those of weight 0, and with each set of copies as one."""

from typing import Any, NamedTuple

import numpy as np

from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.samples.copies import originals
from elmbench.solvers.samples.groups import groups_at, information_shares, size_tells_of_targets

#: A weight below this share of the largest vanishes in any sum, and counts as 0.
_NEGLIGIBLE_WEIGHT = 1e-15
#: 32 MiB in double precision.
_MAX_COPIED_CELLS = 2**22
#: Weighted rows are sorted by the target and the first inputs, where that costs next to nothing.
_MAX_SORTED_ROWS, _SORTED_COLUMNS = 10_000, 8


class LazyRows:
    """Some `rows` of an array or a sparse matrix, which become a dense array only as far as they are indexed."""

    def __init__(self, source: Any, rows: Indices) -> None:
        self._source, self._rows = source, rows
        self.shape, self.dtype = (len(rows), source.shape[1]), source.dtype

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: slice | Indices) -> Array:
        picked = self._source[self._rows[index]]
        return picked if isinstance(picked, np.ndarray) else picked.toarray()


class Rows(NamedTuple):
    """Inputs X (n, d), which may be `LazyRows`, and targets Y (n, q).

    `weights` (n,) have the mean 1, or are None if all are equal; the user's are `unit` times as large. `places` has
    for each of the user's rows its place here, or −1 if it was dropped; it is None if all kept theirs. `groups` (n,)
    are numbered from 0, or are None if the rows are independent.
    """

    X: Array
    Y: Array
    weights: Array | None = None
    unit: float = 1.0
    places: Indices | None = None
    groups: Indices | None = None

    @property
    def each_weight(self) -> Array:
        return np.ones(len(self.Y)) if self.weights is None else self.weights

    @property
    def n_given(self) -> int:
        return len(self.Y if self.places is None else self.places)

    @property
    def n_merged(self) -> Indices:
        """How many of the user's rows each stands for."""
        return np.ones(len(self.Y), np.intp) if self.places is None else np.bincount(self.places[self.places >= 0])

    def centred_part(self, rows: Indices) -> "Rows":
        """These rows, again with centred targets and weights of the mean 1."""
        weights = None if self.weights is None else self.weights[rows] / self.weights[rows].mean()
        Y = self.Y[rows] - np.average(self.Y[rows], axis=0, weights=weights)
        return Rows(self.X[rows], Y, weights, groups=groups_at(self.groups, rows))

    def with_groups(self, groups: Indices | None) -> "Rows":
        """From a group for each of the user's rows. Merged duplicates are in the group of the first."""
        if groups is None or self.places is None:
            return self._replace(groups=groups_at(groups, slice(None)))
        places, first = np.unique(self.places, return_index=True)
        return self._replace(groups=groups_at(groups, first[places >= 0]))

    def with_large_groups_lighter(self, Y: Array) -> "Rows":
        """Lest a few groups of many similar rows rule the fit; unless that would shift the mean of the targets Y."""
        if self.groups is None or size_tells_of_targets(self.groups, Y):
            return self
        if np.ptp(shares := information_shares(self.groups, Y)) == 0:
            return self
        weights = self.each_weight * shares
        return self._replace(weights=weights / weights.mean())

    def spread(self, values: Any) -> Array:
        """From a value for each row here to one for each of the user's rows, with 0 for those dropped."""
        return values if self.places is None else np.where(self.places < 0, 0.0, values[self.places])


def training_rows(X: Array, Y: Array, weights: Array | None, merge_copies: bool) -> Rows:
    """From the user's rows and non-negative `weights` (n,), of which some are positive."""
    places: Indices | None = None
    if weights is not None and not (counted := weights > _NEGLIGIBLE_WEIGHT * weights.max()).all():
        places = np.where(counted, np.cumsum(counted) - 1, -1)
        X, Y, weights = taken(X, np.flatnonzero(counted)), Y[counted], weights[counted]
    if merge_copies and (original := originals(X, Y)) is not None:
        kept, merged = np.unique(original, return_inverse=True)
        places = merged if places is None else np.where(places < 0, -1, merged[places])
        X, Y, weights = taken(X, kept), Y[kept], np.bincount(merged, weights).astype(np.float64)
    if weights is None:
        return Rows(X, Y)
    if weights.min() == weights.max():
        return Rows(X, Y, None, float(weights[0]), places)
    if merge_copies and isinstance(X, np.ndarray) and len(Y) <= _MAX_SORTED_ROWS:
        # Random draws go by place. In a fixed order, whole weights give the same fit as repeated rows in any order.
        order = np.lexsort([*X.T[:_SORTED_COLUMNS], Y[:, 0]])
        X, Y, weights, moved = X[order], Y[order], weights[order], np.argsort(order)
        places = moved if places is None else np.where(places < 0, -1, moved[places])
    return Rows(X, Y, weights / weights.mean(), float(weights.mean()), places)


def weights_at(weights: Array | None, rows: Indices | slice) -> Array | None:
    """These rows' weights. None, which stands for equal weights, stays None."""
    return None if weights is None else weights[rows]


def taken(X: Any, rows: Indices) -> Any:
    """These rows of an array or a sparse matrix: as an array if that is small, else as `LazyRows`."""
    lazy = LazyRows(X, rows)
    return lazy[:] if len(rows) * X.shape[1] <= _MAX_COPIED_CELLS else lazy


def effective_rows(weights: Array) -> float:
    """How many rows of equal weight would give a mean as precise (Kish's effective sample size)."""
    return float(weights.sum() ** 2 / np.sum(weights**2))
