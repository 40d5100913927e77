"""The regression from a hidden layer to the targets, visited in blocks of rows."""

from collections.abc import Iterator

import numpy as np

from elmbench.solvers.arrays import Array, Indices, Scratch, row_blocks
from elmbench.solvers.layer import Neurons

#: A larger H is computed again on each pass instead of being held.
CACHE_BYTES = 32 * 2**20
#: A neuron counts as constant if it varies less: by this share of its mean, which leaves few digits, or in all.
_MIN_RELATIVE_DEVIATION, _MIN_DEVIATION = 1e-9, 1e-100


class Design:
    """H (n, m), the neurons' outputs centred and scaled to unit variance, beside centred targets Y (n, q).

    Attributes: `mean` and `gain` (m,), with H = (raw output − mean) × gain; `gram` = HᵀH (m, m);
    `moments` = HᵀY (m, q). A constant neuron has the gain 0.
    """

    def __init__(self, layer: Neurons, X: Array, Y: Array) -> None:
        self.layer, self.X, self.Y = layer, X, Y
        self.n, m = len(X), len(layer)
        self._cache: list[Array] = []
        keep = self.n * m * np.dtype(np.float64).itemsize <= CACHE_BYTES
        store, scratch = np.empty(self.n * m if keep else 0), Scratch()

        gram, moments, total = np.zeros((m, m)), np.zeros((m, Y.shape[1])), np.zeros(m)
        for rows in row_blocks(self.n):
            memory = store[rows.start * m : rows.stop * m].reshape(m, -1) if keep else scratch((m, len(X[rows])))
            block = layer.outputs(X[rows], memory)
            if rows.start == 0:
                # Products about a rough mean keep the digits that nearly constant neurons would lose.
                self._origin = block.mean(axis=1, keepdims=True)
            block -= self._origin
            gram += block @ block.T
            moments += block @ Y[rows]
            total += block.sum(axis=1)
            if keep:
                self._cache.append(block)

        self._offset = total / self.n
        self.mean = self._origin[:, 0] + self._offset
        gram -= np.outer(total, self._offset)
        deviation = np.sqrt(np.maximum(gram.diagonal(), 0.0) / self.n)
        varies = deviation > np.maximum(_MIN_RELATIVE_DEVIATION * np.abs(self.mean), _MIN_DEVIATION)
        self.gain = np.divide(1.0, deviation, out=np.zeros(m), where=varies)
        self.gram = gram * np.outer(self.gain, self.gain)
        self.moments = (moments - np.outer(self._offset, Y.sum(axis=0))) * self.gain[:, None]

    def centred_blocks(self, neurons: Indices) -> Iterator[tuple[slice, Array]]:
        """Each block's rows, and these neurons' centred outputs (k, rows) in memory that the next block reuses.

        The caller folds `gain` into its own small matrices, which saves a pass over the block.
        """
        offset, scratch = self._offset[neurons, None], Scratch()
        for rows, shifted in self._shifted_blocks():
            block = shifted.take(neurons, axis=0, out=scratch((len(neurons), shifted.shape[1])), mode="clip")
            block -= offset
            yield rows, block

    def project(self, matrix: Array, neurons: Indices) -> Iterator[tuple[slice, Array]]:
        """Each block's rows, and `matrix` (r, k) times these neurons' centred outputs: (r, rows)."""
        spread = np.zeros((len(matrix), len(self.layer)))
        spread[:, neurons] = matrix
        offset = (spread @ self._offset)[:, None]
        for rows, shifted in self._shifted_blocks():
            yield rows, spread @ shifted - offset

    def _shifted_blocks(self) -> Iterator[tuple[slice, Array]]:
        scratch = Scratch()
        for index, rows in enumerate(row_blocks(self.n)):
            if self._cache:
                yield rows, self._cache[index]
            else:
                block = self.layer.outputs(self.X[rows], scratch((len(self.layer), rows.stop - rows.start)))
                yield rows, np.subtract(block, self._origin, out=block)

    def centred_rows(self, rows: Indices | slice, neurons: Indices) -> Array:
        """The centred outputs (k, rows) of these neurons on a few rows."""
        return (self.layer.outputs(self.X[rows]) - self.mean[:, None])[neurons]

    def matrix(self, neurons: Indices) -> Array:
        """These columns of H, whole: (n, k)."""
        return self.centred_rows(slice(None), neurons).T * self.gain[neurons]
