"""Files of arrays: NumPy's .npy and .npz, Matlab's .mat, and LIBSVM's sparse text."""

import re
from collections.abc import Mapping
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from scipy import io, sparse

from elmbench.data.tables.container import check_cells, check_sparse_cells
from elmbench.data.tables.settings import RawTable, check_width
from elmbench.errors import InputError, listed

#: A target, and at least one `index:value`.
_LIBSVM_LINE = re.compile(rb"[-+]?[.\d]+(?:[eE][-+]?\d+)?(?:[ \t]+qid:\d+)?(?:[ \t]+\d+:[-+.\w]+)+\s*(?:#.*)?")
_TIME_OF_DAY = re.compile(rb"([01]?\d|2[0-4]):[0-5]\d([ap]m)?", re.IGNORECASE)
#: So many lines show whether a text is LIBSVM's.
_LIBSVM_PROBE_LINES = 20
#: Matlab's classes whose size its header does not bound.
_NESTED = ("struct", "object", "function", "opaque", "unknown")
#: The process that reads Matlab files ends after so long without one.
_IDLE_SECONDS = 5


def read_numpy(content: bytes, source: str) -> RawTable:
    try:
        loaded = np.load(BytesIO(content), allow_pickle=False)
        arrays = {"": loaded} if isinstance(loaded, np.ndarray) else _chosen(loaded, source)
    except ValueError as error:
        if "allow_pickle" not in str(error):
            raise
        raise InputError(
            f"{source} holds Python objects, which are never unpickled; save arrays of numbers or of str"
        ) from error
    return _table(arrays, source, "NumPy arrays", len(content))


def read_matlab(content: bytes, source: str) -> RawTable:
    """In another process, since one wrong byte can crash SciPy's reader."""
    try:
        return _helper_process().submit(_read_matlab, content, source).result()
    except BrokenProcessPool as error:
        _helper_process.cache_clear()
        raise ValueError("it is damaged") from error


@cache
def _helper_process() -> Any:
    from joblib.externals.loky import ProcessPoolExecutor

    return ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, env={"PYTHONFAULTHANDLER": "", "PYTHONWARNINGS": "ignore"})


def _read_matlab(content: bytes, source: str) -> RawTable:
    if content.startswith(b"MATLAB 7.3"):
        raise InputError(f"{source} is a Matlab file of version 7.3; save it with the option -v7")
    shapes = {name: shape for name, shape, kind in io.whosmat(BytesIO(content)) if kind not in _NESTED}
    wanted = _chosen(shapes, source)
    for shape in wanted.values():
        check_cells(source, int(np.prod(shape, dtype=float)))
    loaded = io.loadmat(BytesIO(content), variable_names=list(wanted))
    return _table({name: loaded[name] for name in wanted}, source, "Matlab arrays", len(content))


def is_libsvm(head: bytes) -> bool:
    """A row of zeros is its target alone."""
    lines = [line for line in map(bytes.strip, head.split(b"\n", _LIBSVM_PROBE_LINES)[:-1]) if line[:1] not in b"#"]
    with_pairs = [line for line in lines if len(line.split()) > 1]
    return bool(with_pairs) and all(map(_LIBSVM_LINE.fullmatch, with_pairs)) and not _are_times(with_pairs)


def _are_times(lines: list[bytes]) -> bool:
    """Rows such as `3.2 14:05`. LIBSVM's indices start at 0 or 1, and it writes no number with a leading zero."""
    pairs = [pair for line in lines for pair in line.split()[1:]]
    if not all(map(_TIME_OF_DAY.fullmatch, pairs)):
        return False
    has_leading_zero = any(re.search(rb"\b0\d", pair) for pair in pairs)
    return has_leading_zero or not any(pair.startswith((b"0:", b"1:")) for pair in pairs)


def read_libsvm(content: bytes, source: str) -> RawTable:
    """The target is the first column, `y`, and an input is named by its index."""
    from sklearn.datasets import load_svmlight_file

    X, y = load_svmlight_file(BytesIO(content), zero_based=True)
    first = 0 if 0 in X.indices else 1
    check_width(source, X.shape[1] - first + 1)
    cells = pd.DataFrame(np.column_stack([y, _dense(X, source, len(content))[:, first:]]), range(1, len(y) + 1))
    names = ["y", *map(str, range(first, X.shape[1]))]
    return RawTable(source, names, cells, ["LIBSVM"], outputs=[0], omits_zeros=True)


def _chosen(arrays: Mapping[str, Any], source: str) -> dict[str, Any]:
    """The only array, or X and then y."""
    names = list(arrays)
    if len(names) != 1:
        names = [name for wanted in ("x", "y") for name in arrays if name.lower() == wanted]
        if [name.lower() for name in names] != ["x", "y"]:
            found = f"the arrays {listed(list(arrays))}" if arrays else "no plain array"
            raise InputError(f"{source} holds {found}; it needs one matrix, or the arrays X and y")
    return {name: arrays[name] for name in names}


def _table(arrays: Mapping[str, Any], source: str, kind: str, n_bytes: int) -> RawTable:
    X, *targets = (_dense(array, source, n_bytes) for array in arrays.values())
    if X.dtype.names and X.ndim == 1:
        return RawTable(source, list(X.dtype.names), _frame(X, source), [kind], marks_holes=True)
    if not targets:
        cells = _frame(X, source)
        return RawTable(source, [""] * cells.shape[1], cells, [kind], marks_holes=True)
    y = targets[0].T if targets[0].shape == (1, len(X)) else targets[0]
    inputs, outputs = (_frame(array[:, None] if array.ndim == 1 else array, source) for array in (X, y))
    if len(inputs) != len(outputs):
        raise InputError(f"{source}: X has the shape {X.shape} and y {y.shape}; both need a row for each sample")
    d, q = inputs.shape[1], outputs.shape[1]
    names = [f"x{place}" for place in range(d)] + (["y"] if q == 1 else [f"y{place}" for place in range(q)])
    cells = pd.concat([inputs, outputs], axis=1, ignore_index=True)
    return RawTable(source, names, cells, [kind], outputs=list(range(d, d + q)), marks_holes=True)


def _dense(array: Any, source: str, n_bytes: int) -> Any:
    if not sparse.issparse(array):
        return np.asarray(array)
    check_sparse_cells(source, array.shape[0] * array.shape[1], n_bytes)
    if array.format != "coo":
        array.check_format(full_check=True)  # an index beyond the shape would be written there
    return array.toarray()


def _frame(array: Any, source: str) -> pd.DataFrame:
    if array.ndim != (1 if array.dtype.names else 2) or not array.size:
        raise InputError(f"{source} holds an array of the shape {array.shape}; a table needs rows and columns")
    if array.dtype.kind == "c":
        raise InputError(f"{source} holds complex numbers; save their real and imaginary parts as columns")
    check_width(source, len(array.dtype.names or ()) or array.shape[1])
    check_cells(source, array.size)
    if array.dtype.kind == "O":  # a Matlab cell array, each of whose cells is an array
        array = np.frompyfunc(lambda cell: cell.item() if cell.size else None, 1, 1)(array)
    native = array.astype(str if array.dtype.kind == "S" else array.dtype.newbyteorder("="), copy=False)
    cells = pd.DataFrame(native, range(1, len(array) + 1)).infer_objects()
    return cells.set_axis(range(cells.shape[1]), axis=1)
