"""The weighted sum of Manhattan bumps of order 0, exp(−‖p − c‖₁), for rows P (n, d) and centres C (m, d).

No pair of a row and a centre needs an exp of its own, since exp(−|p − c|) = eᵖ·eᶜ·min(e⁻²ᵖ, e⁻²ᶜ) for each input.
"""

from types import ModuleType

import numpy as np

from elmbench.solvers.arrays import Array, row_blocks

#: A product of exponentials is safe while its logarithm stays below this.
_MAX_EXPONENT = 600
#: Without the compiled loops, the products beat the distances from so many rows, and up to so many inputs.
_FEWEST_ROWS, _MOST_INPUTS = 512, 16
#: Products are taken for about so many pairs at once, which keeps them in the processor's cache.
_BLOCK_CELLS = 2**15


def box_sums(P: Array, C: Array, weights: Array, loops: ModuleType | None) -> Array | None:
    """Shape (n, q), for `weights` (m, q). None if this way would overflow, or be no faster."""
    if not loops and (len(P) < _FEWEST_ROWS or P.shape[1] > _MOST_INPUTS):
        return None
    ones = np.ones(P.shape[1])  # a product sums short rows several times as fast as `sum`
    if 2 * ((np.abs(P) @ ones).max() + (np.abs(C) @ ones).max()) > _MAX_EXPONENT:
        return None
    weights = np.exp(C @ ones)[:, None] * weights
    if loops:
        sums = loops.summed_products(loops.decays(2 * P), loops.decays(2 * C), weights)
    else:
        sums = _summed_products(np.exp(-2 * P), np.exp(-2 * C), weights)
    return np.exp(P @ ones)[:, None] * sums


def _summed_products(P: Array, C: Array, weights: Array) -> Array:
    """Σ weights·Π_j min(p_j, c_j), of shape (n, q), for positive P and C."""
    columns, sums = np.ascontiguousarray(P.T), np.zeros((weights.shape[1], len(P)))
    with np.errstate():  # which restores the buffer's size
        # `clip` is faster than `minimum` against one number, provided that no buffer joins several centres' rows.
        np.setbufsize(_FEWEST_ROWS // 2)
        for centres in row_blocks(len(C), max(1, _BLOCK_CELLS // len(P))):
            bounds = C[centres].T[:, :, None]
            products = columns[0].clip(0.0, bounds[0])
            smaller = np.empty_like(products)
            for column, bound in zip(columns[1:], bounds[1:], strict=True):
                products *= column.clip(0.0, bound, out=smaller)
            sums += weights[centres].T @ products
    return sums.T
