"""Distances (b, m) between rows P (n, d) and centres C (m, d), for a few rows at a time."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from elmbench.solvers.arrays import BLOCK_ROWS, Array, row_blocks

#: Distances are worked out for about so many pairs of a row and a centre at once.
_BLOCK_CELLS = 2**15
#: From so many rows and so many inputs with two values, a matrix product for those repays its preparation.
_ROWS_FOR_PRODUCT, _INPUTS_FOR_PRODUCT = 64, 6


def euclidean(P: Array, C: Array, dtype: type) -> Iterator[Array]:
    left, right = factors(P, C, dtype)
    for rows in _blocks(P, C):
        squares = left[rows] @ right
        yield np.sqrt(np.abs(squares, out=squares), out=squares)


def factors(P: Array, C: Array, dtype: type) -> tuple[Array, Array]:
    """Two matrices whose product (n, m) is the squared distances. Rounding can make those negative."""
    left: Array = np.column_stack([P, np.vecdot(P, P), np.ones(len(P))]).astype(dtype, copy=False)
    right: Array = np.vstack([-2 * C.T, np.ones(len(C)), np.vecdot(C, C)]).astype(dtype, copy=False)
    return left, right


def manhattan(P: Array, C: Array) -> Iterator[Array]:
    """Where the centres have only two values a and b, as on a category's indicator, one matrix product serves.

    That is since |p − c| = |p − a| + (|p − b| − |p − a|)·[c = b].
    """
    if len(P) >= _ROWS_FOR_PRODUCT:
        low, high = C.min(axis=0), C.max(axis=0)
        is_high = high == C
        two_valued = (is_high | (low == C)).all(axis=0)
        if two_valued.sum() >= _INPUTS_FOR_PRODUCT:
            to_low, to_high = (np.abs(P[:, two_valued] - end[two_valued]) for end in (low, high))
            left = np.column_stack([to_high - to_low, to_low.sum(axis=1)])
            right = np.vstack([is_high[:, two_valued].T, np.ones(len(C))])
            other_rows, other_centres = (points.compress(~two_valued, axis=1) for points in (P, C))
            for rows in _blocks(P, C):
                distances = cdist(other_rows[rows], other_centres, "cityblock")
                distances += left[rows] @ right
                yield distances
            return
    yield from (cdist(P[rows], C, "cityblock") for rows in _blocks(P, C))


def _blocks(P: Array, C: Array) -> Iterator[slice]:
    """Few enough rows that the work on their distances stays in the processor's cache."""
    return row_blocks(len(P), max(_BLOCK_CELLS // len(C), min(C.shape[1], BLOCK_ROWS)))
