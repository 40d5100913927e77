"""Digests of arrays, and seeds made from names."""

import hashlib
import json
from typing import Any

import numpy as np
from numpy.typing import NDArray


def digest_arrays(*arrays: NDArray[Any]) -> str:
    """16 hex digits that depend on the arrays' shapes and values, not on their type or the platform."""
    digest = hashlib.sha256()
    for array in arrays:
        values = np.ascontiguousarray(array, dtype="<f8") + 0.0  # −0.0 becomes 0.0
        values[np.isnan(values)] = np.nan
        digest.update(repr(array.shape).encode())
        digest.update(values.data)
    return digest.hexdigest()[:16]


def digest_values(*values: object) -> str:
    """16 hex digits that depend on JSON-like values, whatever the order of their keys."""
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=repr).encode()).hexdigest()[:16]


def derive_seed(*parts: object) -> int:
    """A seed below 2³¹ from named parts, so that no draw depends on which others were made."""
    return int(digest_values(*parts), 16) % 2**31
