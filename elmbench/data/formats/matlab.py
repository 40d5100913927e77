"""The variables of a Matlab file."""

from collections.abc import Callable, Sequence
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial
from io import BytesIO
from math import prod
from typing import Any, TypeVar

import scipy

from elmbench.data.formats.container import check_cells
from elmbench.data.formats.matrices import Variable, names_x_and_y, table_of
from elmbench.data.formats.settings import RawTable, Reading
from elmbench.errors import InputError

T = TypeVar("T")

#: Matlab's classes whose size its header does not bound.
_NESTED = ("struct", "object", "function", "opaque", "unknown")
#: The process that reads Matlab files ends after so long without one.
_IDLE_SECONDS = 5


def read_matlab(content: bytes, source: str, reading: Reading) -> RawTable:
    return _in_helper(_read, content, source, reading)


def read_variables(content: bytes, source: str, names: Sequence[str]) -> dict[str, Any]:
    """Those of these variables that the file has."""
    try:
        return _in_helper(_named, content, source, names)
    except InputError:
        raise
    except Exception as error:  # SciPy reports damage with exceptions of many kinds
        raise ValueError(f"it is not a readable Matlab file: {error}") from error


def _in_helper(read: Callable[..., T], content: bytes, source: str, wanted: object) -> T:
    """In another process, since one wrong byte can crash SciPy's reader."""
    if content.startswith(b"MATLAB 7.3"):
        raise InputError(f"{source} is a Matlab file of version 7.3; save it with the option -v7")
    try:
        return _helper_process().submit(read, content, source, wanted).result()
    except BrokenProcessPool as error:
        _helper_process.cache_clear()
        raise ValueError("it is damaged") from error


@cache
def _helper_process() -> Any:
    from joblib.externals.loky import ProcessPoolExecutor

    return ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, env={"PYTHONFAULTHANDLER": "", "PYTHONWARNINGS": "ignore"})


def _named(content: bytes, source: str, names: Sequence[str]) -> dict[str, Any]:
    return {
        name: value for name, value in scipy.io.loadmat(BytesIO(content), variable_names=names).items() if name in names
    }


def _read(content: bytes, source: str, reading: Reading) -> RawTable:
    # SciPy cannot list a file that holds a table or another object, but it can list the other variables one by one.
    is_version_4 = scipy.io.matlab.matfile_version(BytesIO(content))[0] == 0
    parts = [("", BytesIO(content))] if is_version_4 else scipy.io.matlab.varmats_from_mat(BytesIO(content))
    variables: dict[str, Variable] = {}
    structs = {}
    for label, part in parts:
        try:
            listed = scipy.io.whosmat(part) if label or is_version_4 else []
        except TypeError:
            [entry] = [value for key, value in scipy.io.loadmat(part).items() if not key.startswith("__")]
            listed = [(_object_name(entry, label), (), "object")]
        for name, shape, kind in listed:
            load = partial(_load, part, name, shape, source)
            variables[name] = Variable(shape, None if kind in _NESTED else load)
            if kind == "struct" and shape == (1, 1):
                structs[name] = load
    if reading.arrays or not names_x_and_y(variables):
        for name, load in structs.items():
            del variables[name]
            variables |= _fields(name, load())
    return table_of(variables, source, "Matlab arrays", len(content), reading)


def _load(part: BytesIO, name: str, shape: tuple[int, ...], source: str) -> Any:
    check_cells(source, prod(shape))
    return scipy.io.loadmat(part, variable_names=[name])[name]


def _object_name(entry: Any, label: str) -> str:
    """Older SciPy calls every object None, and keeps its name as its first field."""
    return entry[0][0].decode(errors="replace") if label == "None" else label


def _fields(name: str, struct: Any) -> dict[str, Variable]:
    fields = {f"{name}.{field}": struct[field].item() for field in struct.dtype.names or ()}
    return {
        path: Variable(value.shape, None if value.dtype.names else partial(fields.get, path))
        for path, value in fields.items()
    }
