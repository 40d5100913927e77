"""Array types, and the blocks of rows that keep work inside the processor's cache."""

from collections.abc import Iterator
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

BLOCK_ROWS = 1024
_SHORT_ROW = 120


def row_blocks(n_rows: int, size: int = BLOCK_ROWS) -> Iterator[slice]:
    """Cut range(n_rows) into nearly equal slices of at most `size` rows."""
    count = -(-n_rows // size)
    for block in range(count):
        yield slice(block * n_rows // count, (block + 1) * n_rows // count)


class Scratch:
    """Memory that a loop reuses. Touching a fresh array's pages costs more than most arithmetic on it."""

    def __init__(self) -> None:
        self._memory = np.empty(0)

    def __call__(self, shape: tuple[int, ...]) -> Array:
        size = prod(shape)
        if size > len(self._memory):
            self._memory = np.empty(size + size // 64)  # blocks differ in length by a row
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
