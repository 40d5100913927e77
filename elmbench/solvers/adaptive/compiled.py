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
#: The distances to this many centres are taken at once, which keeps them in the processor's cache.
_TILE_CENTRES = 80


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


@njit((_given(2, "C"), _given(2, "C"), _given(2), intp, float64), **_OPTIONS)
def summed_materns(rows: Array, centres: Array, weights: Array, order: int, farthest: float) -> Array:
    """Σ weights·Matérn(r), of shape (q, n), where r² = `centres` (m, k) · `rows` (k, n), for `weights` (m, q)."""
    n = rows.shape[1]
    sums, tile, factors = np.zeros((weights.shape[1], n)), np.ones((_TILE_CENTRES + 1, n)), np.empty(n)
    for first in range(0, len(centres), _TILE_CENTRES):
        some = centres[first : first + _TILE_CENTRES]
        np.dot(some, rows, tile[: len(some)])
        r = tile[0]
        for i in range(n):
            r[i] = min(math.sqrt(abs(r[i])), farthest)
        for place in range(len(some)):
            r, following = tile[place], tile[place + 1]
            for i in range(n):  # the next centre's roots cost nothing here, as another unit of the processor takes them
                factors[i] = _decay(r[i])
                following[i] = min(math.sqrt(abs(following[i])), farthest)
            for target in range(len(sums)):
                total, weight = sums[target], weights[first + place, target]
                linear, quadratic = weight * (order > 0), weight * (order > 1) / 3
                for i in range(n):
                    total[i] += factors[i] * (weight + r[i] * (linear + quadratic * r[i]))
    return sums


@njit((_given(2, "C"), _given(2), _given(2)), **_OPTIONS)
def summed_products(P: Array, C: Array, weights: Array) -> Array:
    """Σ weights·Π_j min(p_j, c_j), of shape (q, n), for rows as columns P (d, n), centres C (m, d), weights (m, q)."""
    d, n = P.shape
    sums, row = np.zeros((weights.shape[1], n)), np.empty(n)
    for centre in range(len(C)):
        c = C[centre]
        row[:] = 1.0
        for j in range(d % 4):
            p0, c0 = P[j], c[j]
            for i in range(n):
                row[i] *= min(p0[i], c0)
        for j in range(d % 4, d, 4):  # four inputs at once save passes over the row
            p0, p1, p2, p3, c0, c1, c2, c3 = P[j], P[j + 1], P[j + 2], P[j + 3], c[j], c[j + 1], c[j + 2], c[j + 3]
            for i in range(n):
                row[i] *= (min(p0[i], c0) * min(p1[i], c1)) * (min(p2[i], c2) * min(p3[i], c3))
        for target in range(len(sums)):
            total, weight = sums[target], weights[centre, target]
            for i in range(n):
                total[i] += weight * row[i]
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
