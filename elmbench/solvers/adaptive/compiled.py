"""Numba's versions of the loops that take a large prediction's time. Reach them through `fast.py`.

They are in double precision, since the bumps' weights cancel. Each loop is short, so that the processor can overlap
its rounds: one fused loop is slower.
"""

import math
from typing import Any

import numpy as np
from numba import float32, float64, intp, njit, types
from numpy.polynomial import Chebyshev, Polynomial

from elmbench.solvers.arrays import Array, Indices

_OPTIONS = {"nogil": True, "cache": True, "error_model": "numpy", "fastmath": {"contract", "nnan", "nsz"}}
_LN2 = math.log(2)
#: The coefficients of a polynomial that equals exp to 15 digits within ±ln(2)/2.
_SERIES = tuple(map(float, Chebyshev.interpolate(np.exp, 10, (-_LN2 / 2, _LN2 / 2)).convert(kind=Polynomial).coef))
#: Adding this rounds a double to a whole number, which then stands in its lowest bits.
_ROUNDER = 1.5 * 2**52
_MANTISSA_BITS = 52
#: So many rows of a dozen inputs fit into the fastest cache.
_TILE_ROWS = 256
#: The doubles in a cache line. A vector that straddles two lines takes twice as long to load.
_LINE = 8


def _given(dimensions: int, layout: str = "A", number: Any = float64) -> Any:
    """The type of an argument. It may be read-only, as the arrays of a memory-mapped model are."""
    return types.Array(number, dimensions, layout, readonly=True)


@njit(inline="always", **_OPTIONS)
def _decay(r: float) -> float:
    """exp(−r) = 2ᵏ·exp(f), for |r| < 700. The library's exp would keep the loop from using vector instructions."""
    rounded = _ROUNDER - r * (1 / _LN2)
    f = (_ROUNDER - rounded) * _LN2 - r
    c, f2 = _SERIES, f * f
    f4 = f2 * f2
    low = c[0] + c[1] * f + f2 * (c[2] + c[3] * f)
    middle = c[4] + c[5] * f + f2 * (c[6] + c[7] * f)
    series = np.float64(low + f4 * middle + f4 * f4 * (c[8] + c[9] * f + f2 * c[10]))
    exponent = np.float64(rounded).view(np.int64) << _MANTISSA_BITS
    return np.int64(series.view(np.int64) + exponent).view(np.float64)


@njit((_given(2),), **_OPTIONS)
def decays(values: Array) -> Array:
    """exp(−values)."""
    flat = values.flatten()
    for i in range(len(flat)):
        flat[i] = _decay(flat[i])
    return flat.reshape(values.shape)


@njit(**_OPTIONS)
def _aligned(count: int) -> Array:
    """Zeros (count, `_TILE_ROWS`), each row of which starts a cache line."""
    memory = np.zeros(count * _TILE_ROWS + _LINE)
    start = -(np.intp(memory.ctypes.data) // memory.itemsize) % _LINE
    return memory[start : start + count * _TILE_ROWS].reshape((count, _TILE_ROWS))


@njit(**_OPTIONS)
def _transpose(source: Array, target: Array) -> None:
    """Into as much of `target` as both have."""
    for j in range(min(source.shape[1], target.shape[0])):
        for i in range(min(source.shape[0], target.shape[1])):
            target[j, i] = source[i, j]


def _over_inputs(start: float, step: Any) -> Any:
    """A loop that folds `step(total, p_j, c_j)` over the inputs j, for a tile's columns p and two centres at once."""

    @njit(inline="always", **_OPTIONS)
    def fold(tile: Array, c: Array, e: Array, with_c: Array, with_e: Array) -> None:
        with_c[:], with_e[:] = start, start
        for j in range(len(tile) % 4):
            p0, c0, e0 = tile[j], c[j], e[j]
            for i in range(len(p0)):
                with_c[i], with_e[i] = step(with_c[i], p0[i], c0), step(with_e[i], p0[i], e0)
        for j in range(len(tile) % 4, len(tile), 4):  # four inputs at once save passes over the totals
            p0, p1, p2, p3 = tile[j], tile[j + 1], tile[j + 2], tile[j + 3]
            c0, c1, c2, c3, e0, e1, e2, e3 = c[j], c[j + 1], c[j + 2], c[j + 3], e[j], e[j + 1], e[j + 2], e[j + 3]
            for i in range(len(p0)):
                x0, x1, x2, x3 = p0[i], p1[i], p2[i], p3[i]
                with_c[i] = step(step(step(step(with_c[i], x0, c0), x1, c1), x2, c2), x3, c3)
                with_e[i] = step(step(step(step(with_e[i], x0, e0), x1, e1), x2, e2), x3, e3)

    return fold


@njit(**_OPTIONS)
def _plus_product(total: float, p: float, c: float) -> float:
    return total + p * c


@njit(**_OPTIONS)
def _times_smaller(total: float, p: float, c: float) -> float:
    return total * min(p, c)


_dots, _products = _over_inputs(0.0, _plus_product), _over_inputs(1.0, _times_smaller)


@njit((_given(2), _given(2, "C"), _given(2), intp, float64), **_OPTIONS)
def summed_materns(rows: Array, centres: Array, weights: Array, order: int, farthest: float) -> Array:
    """Σ weights·Matérn(r), of shape (n, q), where r² = `rows` (n, k) · `centres` (m, k), for `weights` (m, q)."""
    (n, k), (m, q) = rows.shape, weights.shape
    sums, tile, totals, work = np.empty((n, q)), _aligned(k), _aligned(q), _aligned(5)
    decayed = work[4]  # the others hold the distances to two pairs of centres in turn
    for first in range(0, n, _TILE_ROWS):
        _transpose(rows[first:], tile)
        totals[:] = 0.0
        _dots(tile, centres[0], centres[min(1, m - 1)], work[0], work[1])
        r = work[0]
        for i in range(len(r)):
            r[i] = min(math.sqrt(abs(r[i])), farthest)
        for centre in range(m):
            r, following = work[centre % 4], work[(centre + 1) % 4]
            if centre % 2 and centre + 1 < m:
                _dots(tile, centres[centre + 1], centres[min(centre + 2, m - 1)], following, work[(centre + 2) % 4])
            # The next centre's roots cost nothing here, as another unit of the processor takes them.
            for i in range(len(r)):
                decayed[i] = _decay(r[i])
                following[i] = min(math.sqrt(abs(following[i])), farthest)
            for target in range(q):
                total, weight = totals[target], weights[centre, target]
                linear, quadratic = weight * (order > 0), weight * (order > 1) / 3
                for i in range(len(r)):
                    total[i] += decayed[i] * (weight + r[i] * (linear + quadratic * r[i]))
        _transpose(totals, sums[first:])
    return sums


@njit((_given(2), _given(2, "C"), _given(2)), **_OPTIONS)
def summed_products(P: Array, C: Array, weights: Array) -> Array:
    """Σ weights·Π_j min(p_j, c_j), of shape (n, q), for rows P (n, d), centres C (m, d) and weights (m, q)."""
    (n, d), (m, q) = P.shape, weights.shape
    sums, tile, totals, work = np.empty((n, q)), _aligned(d), _aligned(q), _aligned(2)
    one, other = work[0], work[1]
    for first in range(0, n, _TILE_ROWS):
        _transpose(P[first:], tile)
        totals[:] = 0.0
        for centre in range(0, m, 2):
            second = min(centre + 1, m - 1)
            _products(tile, C[centre], C[second], one, other)
            for target in range(q):
                total, weight = totals[target], weights[centre, target]
                second_weight = weights[second, target] * (second > centre)
                for i in range(len(total)):
                    total[i] += weight * one[i] + second_weight * other[i]
        _transpose(totals, sums[first:])
    return sums


@njit(
    [(_given(2, "C", real), _given(2, number=intp), _given(2, number=real), _given(3)) for real in (float32, float64)],
    **_OPTIONS,
)
def summed_steps(columns: Array, inputs: Indices, thresholds: Array, weights: Array) -> Array:
    """`Steps.predict`, of shape (q, n), for rows as `columns` (d, n) and groups of six steps."""
    n, q = columns.shape[1], weights.shape[2]
    total, patterns = np.zeros((q, n)), np.empty(n, np.uint32)
    for group in range(len(inputs)):
        j, t = inputs[group], thresholds[group]
        x0, x1, x2, x3, x4, x5 = (
            columns[j[0]],
            columns[j[1]],
            columns[j[2]],
            columns[j[3]],
            columns[j[4]],
            columns[j[5]],
        )
        t0, t1, t2, t3, t4, t5 = t
        for i in range(n):
            low = (x0[i] > t0) | (x1[i] > t1) << 1 | (x2[i] > t2) << 2
            patterns[i] = low | (x3[i] > t3) << 3 | (x4[i] > t4) << 4 | (x5[i] > t5) << 5
        for output in range(q):
            sums, table = total[output], weights[group, :, output].copy()
            for i in range(n):
                sums[i] += table[patterns[i]]
    return total


@njit((_given(1, "C"),) * 3, **(_OPTIONS | {"fastmath": False}))
def interp(column: Array, knots: Array, values: Array) -> Array:
    """As `np.interp`. All rows take each step of the binary search together, so no branch has to be guessed."""
    places, stride = np.zeros(len(column), np.uint32), len(knots)
    while stride > 1:
        half = np.uint32(stride // 2)
        for i in range(len(column)):
            places[i] += half * np.uint32(knots[places[i] + half] <= column[i])
        stride -= stride // 2
    slopes, mapped = np.append(np.diff(values) / np.diff(knots), 0.0), np.empty(len(column))
    for i, place in enumerate(places):
        beyond = column[i] - knots[place]
        mapped[i] = slopes[place] * (0.0 if beyond < 0 else beyond) + values[place]
    return mapped
