"""Nearest-neighbour imputation whose choice of donors does not depend on rounding.

The distance of rows x and z is the mean of (x − z)² over the columns that both have, which orders donors as
the "NaN-Euclidean" distance does. Matrix products give it fast, as x² + z² − 2xz, but their last digits depend on
the processor, and in discrete columns those digits would choose among many equally near donors. So each distance is an
interval, much wider than its rounding error. Donors whose intervals leave open whether they are among the k nearest are
tied, and the lowest rows win.
"""

import numpy as np

from elmbench.solvers.arrays import Array, Mask, row_blocks

#: An interval's half-width, relative to x² + z². The products err by a few times 1e-16 of that.
_SLACK = 1e-12
#: Centring hides that an input is known only to its last digits, say to δ = 1e-14 of the centre c. They move (x − z)²
#: by about 2|x − z|δc ≤ _SLACK (x − z)² + (δc)²/_SLACK, so this share of c² is added to x² + z².
_CENTRE_SHARE = (1e-14 / _SLACK) ** 2
#: Pairs of rows in a block: 4 MB an array.
_BLOCK_PAIRS = 2**19
#: With fewer rows in a block, the products only wait for memory.
_MIN_BLOCK_ROWS = 16


def impute(X: Array, pool: Array, n_neighbors: int) -> Array:
    """A copy of `X` (n, d), each NaN replaced by its column's mean over the nearest rows of `pool` (p, d) that have it.

    Rows without a column in common are not neighbours. A cell without any neighbour gets the mean of the pool's column.
    A column that is empty in the pool becomes 0 throughout.
    """
    usable = ~np.isnan(pool).all(axis=0)
    filled = np.zeros_like(X)
    if usable.any():
        filled[:, usable] = _fill(X[:, usable].astype(np.float64), pool[:, usable].astype(np.float64), n_neighbors)
    return filled


def _fill(X: Array, pool: Array, n_neighbors: int) -> Array:
    """Fills `X` in place. No column of `pool` is empty."""
    incomplete = np.flatnonzero(np.isnan(X).any(axis=1))
    if not len(incomplete):
        return X
    distances = _Distances(pool)
    donors = [np.flatnonzero(~np.isnan(column)) for column in pool.T]
    values = [column[rows] for column, rows in zip(pool.T, donors, strict=True)]
    means = [column.mean() for column in values]
    for block in row_blocks(len(incomplete), max(_MIN_BLOCK_ROWS, _BLOCK_PAIRS // len(pool))):
        rows = incomplete[block]
        missing_cells = np.isnan(X[rows])
        lower, upper = distances.bounds(X[rows])
        for j in np.flatnonzero(missing_cells.any(axis=0)):
            receivers = missing_cells[:, j]
            chosen = _nearest(
                lower[receivers].take(donors[j], axis=1), upper[receivers].take(donors[j], axis=1), n_neighbors
            )
            X[rows[receivers], j] = _average(values[j], chosen, means[j])
    return X


class _Distances:
    """Distances to the rows of a pool."""

    def __init__(self, pool: Array) -> None:
        self._centre = np.nanmedian(pool, axis=0)  # a far origin would widen the intervals
        self._Z, self._present = self._centred(pool)
        self._squares = np.hstack([self._present, self._Z**2])

    def _centred(self, X: Array) -> tuple[Array, Array]:
        present = ~np.isnan(X)
        return np.where(present, X - self._centre, 0.0), present.astype(np.float64)

    def bounds(self, X: Array) -> tuple[Array, Array]:
        """The lower and upper ends (n, p) of the intervals; infinite where two rows have no column in common."""
        X, present = self._centred(X)
        shared = present @ self._present.T
        slack = np.hstack([X**2, present]) @ self._squares.T
        lower = (-2 * X) @ self._Z.T
        lower += slack
        slack += (present * (_CENTRE_SHARE * self._centre**2)) @ self._present.T
        slack *= _SLACK
        upper = lower + slack
        lower -= slack
        with np.errstate(invalid="ignore"):
            for bound in (lower, upper):
                bound /= shared
                np.fmin(bound, np.inf, out=bound)  # 0/0 becomes infinite
        return lower, upper


def _nearest(lower: Array, upper: Array, k: int) -> Mask:
    """Marks the k nearest donors in each row, or all at a finite distance if they are fewer."""
    chosen = lower <= np.minimum(_kth_smallest(upper, k), np.finfo(np.float64).max)
    crowded = np.flatnonzero(chosen.sum(axis=1, dtype=np.int32) > k)
    if len(crowded):
        certain = upper[crowded] < _kth_smallest(lower[crowded], k)
        tied = chosen[crowded] & ~certain
        room = k - certain.sum(axis=1, dtype=np.int32, keepdims=True)
        chosen[crowded] = certain | (tied & (tied.cumsum(axis=1, dtype=np.int32) <= room))
    return chosen


def _kth_smallest(values: Array, k: int) -> Array:
    """A column (n, 1). Unlike its position, the value does not depend on how ties are ordered."""
    place = min(k, values.shape[1]) - 1
    return np.partition(values, place, axis=1)[:, [place]]


def _average(values: Array, chosen: Mask, default: float) -> Array:
    """Each row's mean of the chosen values. `bincount` adds them in one order on any processor."""
    rows, donors = np.divmod(np.flatnonzero(chosen), len(values))
    counts = np.bincount(rows, minlength=len(chosen))
    sums = np.bincount(rows, values[donors], minlength=len(chosen))
    return np.divide(sums, counts, out=np.full(len(chosen), default), where=counts > 0)
