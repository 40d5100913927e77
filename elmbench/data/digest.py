"""Digests of arrays and of settings, seeds made from names, and settings as JSON."""

import hashlib
import inspect
import json
import math
import pickle
from collections.abc import Mapping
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
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=describe).encode()).hexdigest()[:16]


def derive_seed(*parts: object) -> int:
    """A seed below 2³¹ from named parts, so that no draw depends on which others were made."""
    return int(digest_values(*parts), 16) % 2**31


def describe(value: object) -> str:
    """Text for a value that JSON lacks. It goes by content, since `repr` cuts arrays and estimators short."""
    if isinstance(value, np.generic) or inspect.isroutine(value) or inspect.isclass(value):
        return repr(value)
    import joblib

    try:
        return f"{type(value).__name__} {joblib.hash(value)}"
    except (pickle.PicklingError, TypeError, AttributeError):
        return repr(value)


def to_json(value: object, indent: int | None = None) -> str:
    """JSON that any parser takes: infinity and NaN are written as text."""
    return json.dumps(_plain(value), indent=indent, allow_nan=False)


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value if isinstance(value, str | int | float | None) else describe(value)


def to_text(value: Any) -> str:
    """A parameter's value on one line, as a config would have it."""
    return value if isinstance(value, str) and value.isprintable() else json.dumps(value, default=describe)
