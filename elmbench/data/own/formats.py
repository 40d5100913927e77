"""From a file of any supported format to a `RawTable`."""

import csv
import re
import warnings
from io import BytesIO, StringIO
from numbers import Integral
from pathlib import Path

import pandas as pd

from elmbench.data.arff import parse_arff
from elmbench.data.own.container import HEAD_BYTES, MAX_BYTES, is_zip, map_large_text, read_bytes
from elmbench.data.own.delimited import Content, read_delimited
from elmbench.data.own.settings import RawTable, Reading, check_width
from elmbench.errors import InputError, missing_extra, unknown
from elmbench.files import decode_text

#: A cell becomes a double of 8 bytes.
MAX_CELLS = MAX_BYTES // 8
#: How far into a file the NUL bytes of UTF-16, and ARFF's first attribute, are looked for.
_UTF16_PROBE_BYTES, _ARFF_PROBE_BYTES = 200, 2**18
#: A sheet holds a table if, among its first so many rows, the second number have two cells or more.
_SHEET_PROBE_ROWS, _MIN_TABLE_ROWS = 100, 3


def read_table(path: Path | pd.DataFrame, reading: Reading, frame_name: str = "the DataFrame") -> RawTable:
    if isinstance(path, pd.DataFrame):
        check_width(frame_name, path.shape[1])
        return _frame(path, frame_name, "a DataFrame")
    source = str(path)
    if mapped := map_large_text(path):
        return _text(mapped, source, reading)
    content = read_bytes(path)
    if content.startswith(b"PAR1") and (content.endswith(b"PAR1") or path.suffix == ".parquet"):
        return _binary("Parquet", content, source, reading)
    if is_zip(content):
        return _binary("xlsx", content, source, reading)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{source} is an old or encrypted Excel file; save it as xlsx or CSV")
    if not content.isascii() or b"\0" in content[:_UTF16_PROBE_BYTES] or b"\n" not in content[:HEAD_BYTES]:
        content = decode_text(content).encode(errors="replace")
    if b"\0" in content:
        raise InputError(f"{source} is not a table in text, ARFF, Parquet or xlsx")
    return _text(content, source, reading)


def _text(content: Content, source: str, reading: Reading) -> RawTable:
    if re.search(rb"(?im)^[ \t]*@attribute\s", content[:_ARFF_PROBE_BYTES]):
        names, rows = parse_arff(content[:].decode(), source)
        check_width(source, len(names))
        kinds = re.findall(r"(?im)^[ \t]*@attribute\s(.*)", content[:HEAD_BYTES].decode(errors="ignore"))
        nominal = {name for name, kind in zip(names, kinds, strict=False) if re.search(r"\{.*[^-\d.,\s'\"].*\}", kind)}
        cells = pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype=object)
        return RawTable(source, names, cells, ["ARFF"], nominal=nominal)
    return read_delimited(content, source, reading)


def _binary(kind: str, content: bytes, source: str, reading: Reading) -> RawTable:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which hold no data
            return _parquet(content, source) if kind == "Parquet" else _workbook(content, source, reading)
    except ImportError as error:
        raise InputError(missing_extra(f"Reading {source}", kind.lower())) from error
    except InputError:
        raise
    except Exception as error:  # these libraries report damage with exceptions of many kinds
        raise InputError(f"{source} is not a readable {kind} file: {error}") from error


def _check_cells(source: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"{source} has more than the limit of {MAX_CELLS:,} cells")


def _parquet(content: bytes, source: str) -> RawTable:
    from pyarrow import parquet

    file = parquet.ParquetFile(BytesIO(content))
    check_width(source, file.metadata.num_columns)
    _check_cells(source, file.metadata.num_rows * file.metadata.num_columns)
    return _frame(file.read().to_pandas(), source, "Parquet")


def _frame(frame: pd.DataFrame, source: str, kind: str) -> RawTable:
    """A named index becomes a column."""
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(named)
    names = list(map(str, frame.columns))
    cells = frame.set_axis(range(len(names)), axis=1).set_axis(range(1, len(frame) + 1))
    numbered = {int(label): place for place, label in enumerate(frame.columns) if isinstance(label, Integral)}
    return RawTable(source, names, cells, [kind], numbered=numbered)


def _workbook(content: bytes, source: str, reading: Reading) -> RawTable:
    """A sheet becomes tab-separated text, so that titles, headers and stray words get the same treatment."""
    from openpyxl import load_workbook

    book = load_workbook(BytesIO(content), read_only=True, data_only=True)
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    for sheet in sheets.values():
        sheet.reset_dimensions()  # a sheet may claim any size
    if reading.sheet is not None and reading.sheet not in sheets:
        raise InputError(f"{source}: " + unknown("sheet", reading.sheet, sheets))

    def is_table(name: str) -> bool:
        head = sheets[name].iter_rows(max_row=_SHEET_PROBE_ROWS, values_only=True)
        widths = [sum(cell is not None for cell in row) for row in head]
        return sum(width > 1 for width in widths) >= _MIN_TABLE_ROWS

    names = [reading.sheet] if reading.sheet else list(filter(is_table, sheets))
    if len(names) != 1:
        raise InputError(f"{source} has tables on {len(names)} sheets; choose one of {list(sheets)} with `sheet`")
    rows, cells = [], 0
    for row in sheets[names[0]].iter_rows(values_only=True):
        _check_cells(source, cells := cells + len(row))
        rows.append(["" if cell is None else " ".join(str(cell).split()) for cell in row])
    width = max(map(len, rows), default=0)
    _check_cells(source, width * len(rows))
    text = StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(row + [""] * (width - len(row)) for row in rows)
    table = read_delimited(text.getvalue().encode(), source, reading.model_copy(update={"delimiter": "tab"}))
    table.notes[0], table.unit, table.decimal = f"sheet {names[0]!r}", "row", table.decimal or "."
    return table
