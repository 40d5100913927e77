"""Files of arrays: NumPy's .npy and .npz, and what Matlab's .mat shares with them."""

from collections.abc import Callable, Mapping
from functools import partial
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from elmbench.data.formats.container import check_cells, check_sparse_cells
from elmbench.data.formats.settings import RawTable, Reading, check_width
from elmbench.errors import InputError, listed, unknown


class Variable(NamedTuple):
    """`load` is None for what is no array. The `shape` is None if it is not known before that."""

    shape: tuple[int, ...] | None
    load: Callable[[], Any] | None


def read_numpy(content: bytes, source: str, reading: Reading) -> RawTable:
    try:
        loaded = np.load(BytesIO(content), allow_pickle=False)
        arrays = {"": loaded} if isinstance(loaded, np.ndarray) else loaded
        variables = {name: Variable(None, partial(arrays.get, name)) for name in arrays}
        return table_of(variables, source, "NumPy arrays", len(content), reading)
    except ValueError as error:
        if "allow_pickle" not in str(error):
            raise
        raise InputError(
            f"{source} holds Python objects, which are never unpickled; save arrays of numbers or of str"
        ) from error


def names_x_and_y(variables: Mapping[str, Variable]) -> list[str]:
    names = [name for wanted in "xy" for name in variables if name.lower() == wanted and variables[name].load]
    return names if [name.lower() for name in names] == ["x", "y"] else []


def table_of(variables: Mapping[str, Variable], source: str, kind: str, n_bytes: int, reading: Reading) -> RawTable:
    """Of the arrays that `arrays` names, or else of X and y, or else of the only one."""
    loaders = {name: variable.load for name, variable in variables.items() if variable.load}
    # A struct's single values and lists, such as the columns' names, are no rivals of a matrix beside it.
    tables = [name for name in loaders if "." not in name or sum(n > 1 for n in variables[name].shape or ()) > 1]
    if reading.arrays:
        names = [name for name in (reading.arrays.X, reading.arrays.y) if name is not None]
        if absent := [name for name in names if name not in loaders]:
            raise InputError(f"{source}: " + unknown("array", absent[0], loaders))
    elif not (names := names_x_and_y(variables) or (tables if len(tables) == 1 else [])):
        raise InputError(
            f"{source} holds {_described(variables) or 'nothing'}; it needs one matrix, or the arrays X and y. "
            "Name others as in `arrays: {X: inputs, y: labels}`"
        )
    table = _table([dense(loaders[name](), source, n_bytes) for name in names], source, kind)
    used = [*names, *(reading.test_arrays.model_dump().values() if reading.test_arrays else ())]
    if others := {name: variable for name, variable in variables.items() if name not in used}:
        said = f"{_described(others)} left out; `arrays` and `test_arrays` choose among a file's arrays"
        (table.notes if reading.arrays else table.warnings).append(said)
    return table


def _described(variables: Mapping[str, Variable]) -> str:
    def detail(variable: Variable) -> str:
        if variable.load is None:
            return " (no array)"
        return f" ({' × '.join(map(str, variable.shape))})" if variable.shape else ""

    return listed([name + detail(variable) for name, variable in variables.items()], 30)


def _table(arrays: list[Any], source: str, kind: str) -> RawTable:
    X, *targets = arrays
    if X.dtype.names and X.ndim == 1:
        return RawTable(source, list(X.dtype.names), _frame(X, source), [kind], marks_missing=True)
    if not targets:
        cells = _frame(X, source)
        return RawTable(source, [""] * cells.shape[1], cells, [kind], marks_missing=True)
    y, notes = targets[0].T if targets[0].shape == (1, len(X)) else targets[0], [kind]
    if X.ndim == 2 and y.ndim and len(y) != len(X) and X.shape[1] in y.shape:
        X, y = X.T, y if len(y) == X.shape[1] else y.T
        notes.append("each sample is a column of X")
    elif y.ndim == 2 and len(y) != len(X) == y.shape[1]:
        y = y.T
        notes.append("each sample is a column of y")
    inputs, outputs = (_frame(array[:, None] if array.ndim == 1 else array, source) for array in (X, y))
    if len(inputs) != len(outputs):
        raise InputError(f"{source}: X has the shape {X.shape} and y {y.shape}; both need a row for each sample")
    d, q = inputs.shape[1], outputs.shape[1]
    names = [f"x{place}" for place in range(d)] + (["y"] if q == 1 else [f"y{place}" for place in range(q)])
    cells = pd.concat([inputs, outputs], axis=1, ignore_index=True)
    return RawTable(source, names, cells, notes, outputs=list(range(d, d + q)), marks_missing=True)


def dense(array: Any, source: str, n_bytes: int) -> Any:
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
