"""Array types, and the blocks of rows that keep work inside the processor's cache."""

from collections.abc import Iterator
from math import ceil, prod
from threading import local
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
#: The rows that train, and those that are held out.
Fold = tuple[Indices, Indices]

#: Seeds that are handed on are drawn below this, the largest 32-bit signed integer.
SEED_LIMIT = 2**31 - 1
#: A floor for a divisor that may be exactly 0: near the smallest double, so it changes no other.
TINY = 1e-300
#: The square of the exponential of anything much larger overflows.
LARGEST_LOG = 300.0

BLOCK_ROWS = 1024
#: A pass that only reads the table takes this many rows at a time, or fewer if they have more cells than the second.
_READING_ROWS, _READING_CELLS = 16_384, 2**22
#: Up to this length of a row, one call for all rows beats a Python loop over them.
_SHORT_ROW = 120
#: Blocks differ in length by a row, so `Scratch` takes one part in this many more than it is asked for.
_HEADROOM = 64


def row_blocks(n_rows: int, size: int = BLOCK_ROWS) -> Iterator[slice]:
    """Cut range(n_rows) into nearly equal slices of at most `size` rows."""
    count = ceil(n_rows / size)
    for block in range(count):
        yield slice(block * n_rows // count, (block + 1) * n_rows // count)


def cell_blocks(n_rows: int, n_columns: int) -> Iterator[slice]:
    """Long blocks of rows, whose temporaries stay small beside a memory-mapped table."""
    return row_blocks(n_rows, max(1, min(_READING_ROWS, _READING_CELLS // n_columns)))


def thinned(X: Array, limit: int) -> Array:
    """At most `limit` evenly spaced rows of X, without a copy."""
    return X[:: ceil(len(X) / limit)]


class Scratch(local):
    """Memory that a loop reuses, apart for each thread. Touching fresh pages costs more than most arithmetic."""

    def __init__(self) -> None:
        self._memory = np.empty(0)

    def __call__(self, shape: tuple[int, ...]) -> Array:
        size = prod(shape)
        if size > len(self._memory):
            self._memory = np.empty(size + size // _HEADROOM)
        return self._memory[:size].reshape(shape)


def running_difference(start: Array, terms: Array) -> None:
    """Replace `terms` (m, b) by `start` − cumsum(terms, axis=0). Long rows go much faster one by one."""
    if terms.shape[1] <= _SHORT_ROW:
        np.subtract(start, terms[0], out=terms[0])
        np.subtract.accumulate(terms, out=terms)
        return
    subtract = np.subtract
    for row in terms:
        start = subtract(start, row, row)
