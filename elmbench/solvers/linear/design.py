"""The regression from a hidden layer to the targets, visited in blocks of rows."""

from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from elmbench.solvers.arrays import BLOCK_ROWS, Array, Indices, Scratch, row_blocks
from elmbench.solvers.elm.layer import Neurons
from elmbench.solvers.threads import Result, in_order

#: A larger H is computed again on each pass instead of being held.
CACHE_BYTES = 32 * 2**20
#: Such an H goes in blocks of about this many cells. On shorter ones, threads mostly wait for the interpreter's lock.
_STREAMED_CELLS = 700_000
#: A neuron counts as constant if it varies less: by this share of its mean, which leaves few digits, or in all.
_MIN_RELATIVE_DEVIATION, _MIN_DEVIATION = 1e-9, 1e-100


class Design:
    """H (n, m), the neurons' outputs centred and scaled to unit variance, beside centred targets Y (n, q).

    Attributes: `mean` and `gain` (m,), with H = (raw output − mean) × gain; `gram` = HᵀH (m, m);
    `moments` = HᵀY (m, q). A constant neuron has the gain 0.

    Row `weights` (n,) have the mean 1. They enter the means and variances, and each row of H and Y is then multiplied
    by the root of its weight, which turns the weighted problem into an ordinary one.
    """

    def __init__(self, layer: Neurons, X: Array, Y: Array, weights: Array | None = None) -> None:
        self.layer, self.X, self.n, m = layer, X, len(X), len(layer)
        self._weights, self._root = weights, None if weights is None else np.sqrt(weights)
        self.Y = Y if self._root is None else Y * self._root[:, None]
        self._store = np.empty(self.n * m) if self.n * m * np.dtype(np.float64).itemsize <= CACHE_BYTES else None
        block_rows = max(BLOCK_ROWS, _STREAMED_CELLS // max(m, X.shape[1])) if self._store is None else BLOCK_ROWS
        self._blocks, scratch = list(row_blocks(self.n, block_rows)), Scratch()

        def sums(rows: slice) -> tuple[Array, Array, Array]:
            block = layer.outputs(X[rows], self._memory(rows, scratch))
            if rows.start == 0:
                # Products about a rough mean keep the digits that nearly constant neurons would lose.
                self._origin = block.mean(axis=1, keepdims=True)
            block -= self._origin
            if self._root is None:
                return block @ block.T, block @ self.Y[rows], block.sum(axis=1)
            weighted = block * self._root[rows]
            return weighted @ weighted.T, weighted @ self.Y[rows], weighted @ self._root[rows]

        first, *others = self._blocks
        gram, moments, total = np.zeros((m, m)), np.zeros((m, Y.shape[1])), np.zeros(m)
        for block_gram, block_moments, block_total in chain([sums(first)], in_order(sums, others)):
            gram += block_gram
            moments += block_moments
            total += block_total

        self._offset = total / self.n
        self.mean = self._origin[:, 0] + self._offset
        gram -= np.outer(total, self._offset)
        deviation = np.sqrt(np.maximum(gram.diagonal(), 0.0) / self.n)
        varies = deviation > np.maximum(_MIN_RELATIVE_DEVIATION * np.abs(self.mean), _MIN_DEVIATION)
        self.gain = np.divide(1.0, deviation, out=np.zeros(m), where=varies)
        self.gram = gram * np.outer(self.gain, self.gain)
        target_total = Y.sum(axis=0) if weights is None else weights @ Y
        self.moments = (moments - np.outer(self._offset, target_total)) * self.gain[:, None]

    def roots(self, rows: slice) -> Array:
        """The roots of these rows' weights: the intercept's column."""
        return np.ones(len(self.Y[rows])) if self._root is None else self._root[rows]

    def mean_slack(self, rows: Indices | slice = slice(None)) -> Array:
        """1 − leverage of these rows under the intercept alone."""
        if self._weights is None:
            return np.full(len(self.Y[rows]), 1.0 - 1.0 / self.n)
        return np.maximum(1.0 - self._weights[rows] / self.n, np.finfo(np.float64).eps)

    def map_centred(self, function: Callable[[slice, Array], Result], neurons: Indices) -> Iterator[Result]:
        """`function` of each block's rows and these neurons' centred outputs (k, rows), which it may overwrite.

        The caller folds `gain` into its own small matrices, which saves a pass over the block.
        """
        offset, outputs, scratch = self._offset[neurons, None], Scratch(), Scratch()

        def visit(rows: slice) -> Result:
            shifted = self._shifted(rows, outputs)
            block = shifted.take(neurons, axis=0, out=scratch((len(neurons), shifted.shape[1])), mode="clip")
            block -= offset
            return function(rows, self._weighted(block, rows))

        return in_order(visit, self._blocks)

    def squared_lengths(self, matrix: Array, neurons: Indices) -> Array:
        """For each row (n,), the squared length of `matrix` (r, k) times these neurons' centred outputs."""
        spread = np.zeros((len(matrix), len(self.layer)))
        spread[:, neurons] = matrix
        offset, scratch = (spread @ self._offset)[:, None], Scratch()

        def visit(rows: slice) -> Array:
            projected = self._weighted(spread @ self._shifted(rows, scratch) - offset, rows)
            return np.einsum("ij,ij->j", projected, projected)

        return np.concatenate(list(in_order(visit, self._blocks)))

    def centred_rows(self, rows: Indices | slice, neurons: Indices) -> Array:
        """The centred outputs (k, rows) of these neurons on a few rows."""
        return self._weighted((self.layer.outputs(self.X[rows]) - self.mean[:, None])[neurons], rows)

    def matrix(self, neurons: Indices) -> Array:
        """These columns of H, whole: (n, k)."""
        return self.centred_rows(slice(None), neurons).T * self.gain[neurons]

    def _memory(self, rows: slice, scratch: Scratch) -> Array:
        """Room (m, rows) for a block's outputs: its place in the store, if there is one."""
        m = len(self.layer)
        if self._store is None:
            return scratch((m, rows.stop - rows.start))
        return self._store[rows.start * m : rows.stop * m].reshape(m, -1)

    def _shifted(self, rows: slice, scratch: Scratch) -> Array:
        block = self._memory(rows, scratch)
        if self._store is None:
            np.subtract(self.layer.outputs(self.X[rows], block), self._origin, out=block)
        return block

    def _weighted(self, block: Array, rows: Indices | slice) -> Array:
        """In place."""
        return block if self._root is None else np.multiply(block, self._root[rows], out=block)
