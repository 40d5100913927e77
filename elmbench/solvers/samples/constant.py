"""Inputs without information: columns that are constant, exactly or up to rounding.

Standardising such a column would blow its rounding errors up to the size of a real input.
"""

import numpy as np

from elmbench.solvers.arrays import Array, Mask, thinned

#: A deviation below this share of the mean is a few hundred rounding errors at most.
DOUBLE_ROUNDING = 1e-13
#: The same for numbers that were computed in single precision: four rounding errors.
_SINGLE_ROUNDING = 4 * float(np.finfo(np.float32).eps)
#: Where terms cancel to 0, rounding leaves values below this. Unlike measurements in a tiny unit, nearly all of them
#: are small multiples of a power of two, and have no more than so many significant bits.
_MAX_RESIDUE, _RESIDUE_BITS, _RESIDUE_SHARE = 1e-9, 12, 0.9
_SAMPLE_ROWS = 1000


def constant_columns(X: Array, mean: Array, deviation: Array) -> Mask:
    """Shape (d,), for X (n, d) whose observed cells have this mean and standard deviation."""
    size = np.abs(mean)
    constant = deviation <= DOUBLE_ROUNDING * size
    maybe_single = ~constant & (deviation <= _SINGLE_ROUNDING * size)
    maybe_residue = ~constant & (deviation + size < _MAX_RESIDUE)
    for column in np.flatnonzero(maybe_single | maybe_residue):
        values = thinned(X, _SAMPLE_ROWS)[:, column].astype(np.float64)
        values = values[np.isfinite(values) & (values != 0)]
        if maybe_single[column]:
            # Whole numbers fit into single precision too, and are exact.
            constant[column] = _have_bits(values, 24).all() and (values != np.round(values)).any()
        elif len(values):
            constant[column] = _have_bits(values, _RESIDUE_BITS).mean() >= _RESIDUE_SHARE
    return constant


def _have_bits(values: Array, bits: int) -> Mask:
    """Whether each value has at most so many significant binary digits."""
    return np.ldexp(np.frexp(values)[0], bits) % 1 == 0
