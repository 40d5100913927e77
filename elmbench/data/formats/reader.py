"""From a file of any supported format to a `RawTable`. The content tells the format, whatever the file is called."""

import os
import re
import warnings
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from elmbench.data.columns.numbers import MANY_NUMBERS
from elmbench.data.formats import container, libsvm, matlab, matrices
from elmbench.data.formats.arff import parse_arff
from elmbench.data.formats.cells import are_codes, is_whole
from elmbench.data.formats.container import HEAD_BYTES, Content, check_cells, check_sparse_cells
from elmbench.data.formats.settings import Expected, RawTable, Reading, check_width
from elmbench.data.formats.text.delimited import read_delimited
from elmbench.data.formats.workbook import read_workbook
from elmbench.errors import InputError, missing_extra
from elmbench.files import decode_text

File: TypeAlias = Path | pd.DataFrame

#: How far into a file ARFF's first attribute is looked for.
_ARFF_PROBE_BYTES = 2**18


def as_file(data: object) -> File:
    """From what a function was given. An array's columns have no names."""
    if isinstance(data, np.ndarray) and data.ndim == 2:
        return pd.DataFrame(data, columns=[""] * data.shape[1])
    if not isinstance(data, pd.DataFrame | str | os.PathLike):
        raise InputError(f"data must be a DataFrame, a matrix or a file's path, not a {type(data).__name__}")
    return data if isinstance(data, pd.DataFrame) else Path(data).expanduser()


def read_table(path: File, reading: Reading, expected: Expected, frame_name: str = "the DataFrame") -> RawTable:
    if isinstance(path, pd.DataFrame):
        check_width(frame_name, path.shape[1])
        return _frame(path, frame_name, "a DataFrame", expected)
    source = str(path)
    if not reading.encoding and (mapped := container.map_large_text(path)):
        return _text(mapped, source, reading, expected)
    content = container.read_bytes(path)
    if content.startswith(b"PAR1") and (content.endswith(b"PAR1") or path.suffix == ".parquet"):
        return _by_library("Parquet", partial(_parquet, expected=expected), content, source)
    if content.startswith(b"\x93NUMPY") or container.is_npz(content):
        return _by_library("NumPy", partial(matrices.read_numpy, reading=reading), content, source)
    if container.is_zip(content):
        return _by_library("xlsx", partial(read_workbook, reading=reading, expected=expected), content, source)
    # Version 4 has no signature.
    if re.match(rb"MATLAB \d\.\d MAT-file", content) or (path.suffix == ".mat" and b"\0" in content[:4]):
        return _by_library("Matlab", partial(matlab.read_matlab, reading=reading), content, source)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{source} is an old or encrypted Excel file; save it as xlsx or CSV")

    advice = "If it is a table of text, set its `encoding` (--read encoding=NAME), such as cp1252, cp1250 or gbk."
    text, encoding = decode_text(content, source, advice, reading.encoding, expected.encoding)
    if "\0" in text:
        raise InputError(f"{source} is in none of the formats that elmbench reads. {advice}")
    if reading.encoding or text.isascii() or encoding.startswith("utf"):
        return _text(text.encode(), source, reading, expected)
    guess = f"its `encoding` was taken as {encoding}; set that if it is another"
    try:
        table = _text(text.encode(), source, reading, expected)
    except InputError as error:
        raise InputError(f"{error} ({guess})") from error
    table.notes.append(guess)
    table.legacy_encoding = encoding
    return table


def _text(content: Content, source: str, reading: Reading, expected: Expected) -> RawTable:
    if re.search(rb"(?im)^[ \t]*@attribute\s", content[:_ARFF_PROBE_BYTES]):
        return _arff(content[:].decode(), source)
    if content[:19] == b"# Created by Octave":
        raise InputError(
            f"{source} is in Octave's text format; save it with the option -v7, as in save -v7 data.mat X y"
        )
    if not reading.delimiter and libsvm.is_libsvm(content[:HEAD_BYTES]):
        return _by_library("LIBSVM", partial(libsvm.read_libsvm, reading=reading), content[:], source)
    return read_delimited(content, source, reading, expected)


def _by_library(kind: str, read: Callable[[bytes, str], RawTable], content: bytes, source: str) -> RawTable:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no data
            return read(content, source)
    except ImportError as error:
        raise InputError(missing_extra(f"Reading {source}", kind.lower())) from error
    except InputError:
        raise
    except Exception as error:  # these libraries report damage with exceptions of many kinds
        raise InputError(f"{source} is not a readable {kind} file: {error}") from error


def _arff(text: str, source: str) -> RawTable:
    arff = parse_arff(text, source)
    check_width(source, len(arff.attributes))
    check_sparse_cells(source, len(arff.attributes) * len(arff.lines), len(text))
    cells = pd.DataFrame(arff.rows(), [number for number, _ in arff.lines], dtype=object)
    table = RawTable(source, arff.names, cells, ["KEEL" if arff.is_keel else "ARFF"], unit="line", marks_missing=True)
    table.values = {place: it.values for place, it in enumerate(arff.attributes) if it.values is not None}
    table.numeric = {place for place, it in enumerate(arff.attributes) if it.is_numeric}
    table.nominal = {place for place in cells if place not in table.numeric and _is_text(cells[place])}
    table.nominal |= set(table.values)
    table.outputs, table.inputs = arff.outputs, arff.inputs
    table.likely_targets = [len(arff.attributes) - 1] if arff.is_keel else []
    table.quotes_marks = True
    return table


def _parquet(content: bytes, source: str, expected: Expected) -> RawTable:
    from pyarrow import parquet

    file = parquet.ParquetFile(BytesIO(content))
    check_width(source, file.metadata.num_columns)
    check_cells(source, file.metadata.num_rows * file.metadata.num_columns)
    return _frame(file.read().to_pandas(integer_object_nulls=True), source, "Parquet", expected)


def _frame(frame: pd.DataFrame, source: str, kind: str, expected: Expected) -> RawTable:
    """A named index becomes a column."""
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(named)
    labels, cells = frame.columns.tolist(), frame.copy(deep=False)
    cells.columns, cells.index = pd.RangeIndex(len(labels)), pd.RangeIndex(1, len(frame) + 1)
    table = RawTable(source, list(map(str, labels)), cells, [kind], marks_missing=True)
    table.numbered = {int(label): place for place, label in enumerate(labels) if isinstance(label, int | np.integer)}
    for place, dtype in enumerate(table.dtypes):
        if dtype == np.dtype(object) and not all(map(pd.api.types.is_scalar, cells[place].to_numpy())):
            cells[place] = cells[place].map(str, na_action="ignore")
        # Only a training table needs this. The columns of a further one are what they were there.
        may_be_nominal = not expected.widths and dtype.kind == "O"
        if may_be_nominal and (isinstance(dtype, pd.CategoricalDtype) or _is_text(cells[place])):
            table.nominal.add(place)
    return table


def _is_text(cells: pd.Series) -> bool:
    """Whether digits that are typed as text are meant so. Many different numbers are measurements all the same."""
    if cells.dtype.kind != "O":
        return False
    distinct = cells.dropna().unique()
    are_few = 0 < len(distinct) <= MANY_NUMBERS and all(isinstance(it, str) and is_whole(it) for it in distinct)
    return are_few or are_codes(cells)
