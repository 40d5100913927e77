"""Kernel ridge regression in the memory of half a kernel matrix."""

from collections.abc import Callable

import numpy as np

from elmbench.solvers.arrays import Array, Indices, row_blocks

_PANEL_ROWS = 384


class KernelFactor:
    """L with LLᵀ = K + diag(`ridge`), kept as panels of rows that end at the diagonal.

    `kernel` gives the block of K for two slices of rows. All of it is NumPy's, so that its BLAS threads meet no others.
    """

    def __init__(self, kernel: Callable[[slice, slice], Array], ridge: Array, panel_rows: int = _PANEL_ROWS) -> None:
        #: For each panel: its rows, L to the left of the diagonal block, and the inverse of that block.
        self._panels: list[tuple[slice, Array, Array]] = []
        for rows in row_blocks(len(ridge), panel_rows):
            left = np.empty((rows.stop - rows.start, rows.start))
            for columns, earlier, inverse in self._panels:
                left[:, columns] = (kernel(rows, columns) - left[:, : columns.start] @ earlier.T) @ inverse.T
            diagonal = np.linalg.cholesky(kernel(rows, rows) + np.diag(ridge[rows]) - left @ left.T)
            self._panels.append((rows, left, np.linalg.inv(diagonal)))

    def solve(self, Y: Array) -> Array:
        """The dual weights (LLᵀ)⁻¹Y, (n, q)."""
        A = self._forward(Y.copy(), 0)
        for rows, left, inverse in reversed(self._panels):
            A[rows] = inverse.T @ A[rows]
            A[: rows.start] -= left.T @ A[rows]
        return A

    def last_of_inverse_diagonal(self, count: int) -> Array:
        """The end of the diagonal of (LLᵀ)⁻¹: whole panels, and at least `count` entries if there are so many."""
        n = self._panels[-1][0].stop
        start = max(rows.start for rows, _, _ in self._panels if rows.start <= max(n - count, 0))
        inverse = self._forward(np.eye(n - start), start)
        return np.einsum("ij,ij->j", inverse, inverse)

    def left_out_errors(self, dual: Array, rows: Indices) -> Array:
        """The errors (b, q) of these rows, left out together: ((LLᵀ)⁻¹_gg)⁻¹ times their `dual` weights."""
        start = max(panel.start for panel, _, _ in self._panels if panel.start <= rows.min())
        inverse = self._forward((np.arange(start, len(dual))[:, None] == rows).astype(np.float64), start)
        return np.linalg.solve(inverse.T @ inverse, dual[rows])

    def _forward(self, B: Array, start: int) -> Array:
        """Solves, in place, with the part of L from the row and column `start` on."""
        for rows, left, inverse in self._panels:
            if rows.start >= start:
                here = slice(rows.start - start, rows.stop - start)
                B[here] = inverse @ (B[here] - left[:, start:] @ B[: here.start])
        return B
