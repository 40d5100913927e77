"""Delimited and white-space tables. pandas parses them; only columns that it leaves as text are looked at twice."""

import csv
import warnings
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO, TextIOWrapper
from mmap import mmap
from pathlib import Path

import numpy as np
import pandas as pd

from elmbench.data.own.cells import MISSING, readings
from elmbench.data.own.container import HEAD_BYTES, LARGE_BYTES
from elmbench.data.own.layout import DELIMITERS, Layout, Row, filled_width, find_layout, split_lines
from elmbench.data.own.settings import RawTable, Reading, check_width
from elmbench.errors import InputError

Content = bytes | mmap

#: The layout is worked out from this many lines.
_HEAD_LINES = 200
#: Older pandas reads numbers to the last bit only on request, and three times as slowly: ask on small files.
_INEXACT_BY_DEFAULT = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)


def read_delimited(content: Content, source: str, reading: Reading) -> RawTable:
    """`content` is UTF-8 with LF or CRLF line ends. If mapped, pandas reads `source` itself, and can use threads."""
    lines = content[:HEAD_BYTES].decode(errors="ignore").split("\n", _HEAD_LINES)
    if len(lines) > 1 and (len(lines) > _HEAD_LINES or len(content) > HEAD_BYTES):
        lines.pop()
    layout = find_layout([f"{line}\n" for line in lines], source, reading)
    try:
        cells = _parse(content, source, layout, reading, layout.raw_width + 1)
    except (pd.errors.ParserError, pd.errors.ParserWarning):
        widest = max((len(row) for _, row in _checked_rows(content, source, layout, reading)), default=0)
        check_width(source, widest)
        try:
            cells = _parse(content, source, layout, reading, max(widest, layout.raw_width) + 1)
        except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
            raise InputError(
                f"{source} cannot be read as a table; is a quotation mark left open? {error}".strip()
            ) from error

    # pandas parses in chunks, so one late word leaves a column half numbers and half text.
    if mixed := [column for column, kind in cells.dtypes.items() if kind == np.dtype(object)]:
        cells[mixed] = _parse(content, source, layout, reading, cells.shape[1], as_text=True)[mixed]
    cells.index = _line_numbers(content, layout, len(cells))
    cells = cells.drop(index=reading.skip_lines, errors="ignore") if reading.skip_lines else cells
    ends_early = cells[layout.width - 1].isna()
    if cells.iloc[:, layout.width :].notna().any(axis=None) or cells[ends_early].notna().any(axis=None):
        for _ in _checked_rows(content, source, layout, reading):
            pass
    separator = {"tab": "tabs", "space": "white space"}.get(layout.delimiter, repr(layout.delimiter))
    notes = [f"separated by {separator}"]
    if layout.decimal == ",":
        notes.append("decimal commas")
    if not layout.names:
        notes.append("no header")
    if layout.titles:
        notes.append(f"{layout.titles} line(s) of title skipped")
    # Semicolons are what spreadsheets write where the comma is the decimal mark.
    decimal = layout.decimal or (";" if layout.delimiter == ";" else None)
    return RawTable(source, layout.names or [""] * layout.width, cells.iloc[:, : layout.width], notes, decimal, "line")


def _parse(
    content: Content, source: str, layout: Layout, reading: Reading, width: int, as_text: bool = False
) -> pd.DataFrame:
    start = 0
    for _ in range(layout.first_line - 1):
        start = content.find(b"\n", start) + 1
    missing = {form for word in MISSING for form in (word, word.upper())} | {"NaN"}
    if all(content.find(letter, start) < 0 for letter in (b"n", b"N")):
        missing -= {"nan", "NaN", "NAN"}  # a mark that reads as a number makes pandas check every value twice
    # skiprows counts records, which are lines unless quotation marks join them.
    plain_head = layout.first_line <= 2 or b'"' not in content[:start]
    from_disk = isinstance(content, mmap) and plain_head
    stream = BytesIO(b"" if from_disk else content)
    stream.seek(start)
    with warnings.catch_warnings():
        warnings.simplefilter("error", pd.errors.ParserWarning)
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        return pd.read_csv(
            Path(source).absolute() if from_disk else stream,
            skiprows=layout.first_line - 1 if from_disk else 0,
            compression=None,
            sep=r"\s+" if layout.delimiter == "space" else DELIMITERS[layout.delimiter],
            decimal="," if layout.decimal == "," != layout.delimiter else ".",
            dtype=str if as_text or layout.decimal == "," == layout.delimiter else None,
            header=None,
            names=range(width),
            index_col=False,
            skip_blank_lines=False,  # so that the index counts lines
            skipinitialspace=content.find(b" ", start) >= 0,  # slower, so only where needed
            keep_default_na=False,
            na_values=sorted(missing) + reading.missing_values,
            **({"float_precision": "round_trip"} if _INEXACT_BY_DEFAULT and len(content) <= LARGE_BYTES else {}),
        )


def _line_numbers(content: Content, layout: Layout, records: int) -> pd.Index:
    """The line on which each record begins. Only a quoted cell can span several."""
    if content.find(b'"') >= 0 and content[:-1].count(b"\n") + 1 != layout.first_line - 1 + records:
        text = TextIOWrapper(BytesIO(content), "utf-8", newline="")
        with suppress(csv.Error):
            lines = [line for line, _ in split_lines(text, layout.delimiter, blank=True) if line >= layout.first_line]
            if len(lines) == records:
                return pd.Index(lines)
    return pd.RangeIndex(layout.first_line, layout.first_line + records)


def _checked_rows(content: Content, source: str, layout: Layout, reading: Reading) -> Iterator[Row]:
    """The rows of data, read slowly. pandas would pad a short one, and so shift its cells unseen."""
    try:
        for line, cells in split_lines(TextIOWrapper(BytesIO(content), "utf-8", newline=""), layout.delimiter):
            if line < layout.first_line:
                continue
            if line not in reading.skip_lines and not filled_width(cells) <= layout.width <= len(cells):
                commas = (
                    layout.delimiter == "," and len(cells) > layout.width and all(map(readings, filter(None, cells)))
                )
                count = min(len(cells), max(filled_width(cells), layout.width))
                hint = " (decimal commas need quotes or another delimiter)" if commas else ""
                raise InputError(
                    f"{source}, line {line}: {count} cell(s), where the table has "
                    f"{layout.width}{hint}. "
                    f"Mend the line, leave it out with `skip_lines: [{line}]`, or set `delimiter` and `header`."
                )
            yield line, cells
    except csv.Error as error:
        raise InputError(f"{source} cannot be read as a table; is a quotation mark left open? {error}") from error
