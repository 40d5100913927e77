"""Numba's versions of the loops that take a large prediction's time. Reach them through `fast.py`.

They are in double precision, since the bumps' weights cancel. Each loop is short, so that the processor can overlap
its rounds: one fused loop is slower.
"""

import math

import numpy as np
from numba import njit
from numpy.polynomial import Chebyshev, Polynomial

from elmbench.solvers.arrays import Array, Indices

_OPTIONS = {"nogil": True, "cache": True, "error_model": "numpy", "fastmath": {"contract", "nnan", "nsz"}}
_LN2 = math.log(2)
#: The coefficients of a polynomial that equals exp to 15 digits within ±ln(2)/2.
_SERIES = tuple(map(float, Chebyshev.interpolate(np.exp, 10, (-_LN2 / 2, _LN2 / 2)).convert(kind=Polynomial).coef))
#: Adding this rounds a double to a whole number, which then stands in its lowest bits.
_ROUNDER = 1.5 * 2**52
_MANTISSA_BITS = 52


@njit(inline="always", **_OPTIONS)
def _decay(r: float) -> float:
    """exp(−r) = 2ᵏ·exp(f), for 0 ≤ r < 700. The library's exp would keep the loop from using vector instructions."""
    rounded = _ROUNDER - r * (1 / _LN2)
    f = (_ROUNDER - rounded) * _LN2 - r
    c, f2 = _SERIES, f * f
    even = c[0] + f2 * (c[2] + f2 * (c[4] + f2 * (c[6] + f2 * (c[8] + f2 * c[10]))))
    odd = c[1] + f2 * (c[3] + f2 * (c[5] + f2 * (c[7] + f2 * c[9])))
    series = np.float64(even + f * odd)
    exponent = np.float64(rounded).view(np.int64) << _MANTISSA_BITS
    return np.int64(series.view(np.int64) + exponent).view(np.float64)


@njit("void(f8[::1], i8, f8)", **_OPTIONS)
def matern(squares: Array, order: int, farthest: float) -> None:
    """Overwrite squared distances with Matérn's function of them."""
    linear, quadratic = (order > 0) * 1.0, (order > 1) / 3
    for i in range(len(squares)):
        r = min(math.sqrt(abs(squares[i])), farthest)
        squares[i] = _decay(r) * (1 + r * (linear + quadratic * r))


@njit("f8[:, ::1](f8[:, ::1], f8[:, :], f8[:, :])", **_OPTIONS)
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
    [
        "f8[:, ::1](f4[:, ::1], intp[:, :], f4[:, :], f8[:, :, ::1])",
        "f8[:, ::1](f8[:, ::1], intp[:, :], f8[:, :], f8[:, :, ::1])",
    ],
    **_OPTIONS,
)
def summed_steps(columns: Array, inputs: Indices, thresholds: Array, weights: Array) -> Array:
    """`Steps.predict`, for rows as `columns` (d, n)."""
    n, q = columns.shape[1], weights.shape[2]
    total, patterns = np.zeros((n, q)), np.empty(n, np.uint32)
    for group in range(len(inputs)):
        patterns[:] = 0
        for step in range(inputs.shape[1]):
            column, threshold, bit = columns[inputs[group, step]], thresholds[group, step], np.uint32(1 << step)
            for i in range(n):
                patterns[i] |= bit * np.uint32(column[i] > threshold)
        for output in range(q):
            for i in range(n):
                total[i, output] += weights[group, patterns[i], output]
    return total
