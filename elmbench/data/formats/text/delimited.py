"""A text table's cells. pandas parses a regular table; any other is read row by row, to name the line at fault."""

import csv
import warnings
from collections.abc import Iterator
from io import BytesIO, TextIOWrapper
from itertools import islice
from mmap import mmap
from pathlib import Path

import pandas as pd

from elmbench.data.formats.cells import MISSING, are_plain_numbers
from elmbench.data.formats.container import HEAD_BYTES, Content
from elmbench.data.formats.names import label_columns
from elmbench.data.formats.settings import Expected, RawTable, Reading, Row, filled_width
from elmbench.data.formats.text.comments import first_lines, without_comments
from elmbench.data.formats.text.layout import DELIMITERS, Layout, find_layout, split_lines
from elmbench.errors import InputError, listed

#: Older pandas reads numbers to the last bit only on request, and three times as slowly: ask on small files.
_EXACT = {"float_precision": "round_trip"} if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1) else {}
_END_BYTES = 100


def read_delimited(content: Content, source: str, reading: Reading, expected: Expected) -> RawTable:
    """`content` is UTF-8 with LF or CRLF line ends. If mapped, pandas reads `source` itself, and can use threads."""
    lines, may_have_comments = first_lines(content, reading.header)
    layout = find_layout(lines, source, reading, expected)
    notes = [f"delimiter {layout.delimiter!r}", f"data from line {layout.head[0][0]}"]
    table = RawTable(source, layout.names, pd.DataFrame(), notes, layout.decimal, "line", layout.delimiter)
    table.skips_lines, table.may_lack_a_name = True, layout.may_lack_a_name

    content, comments = without_comments(content, layout) if may_have_comments else (content, [])
    if comments:
        table.warnings.append(f"comments are skipped, in line(s) {listed(list(map(str, comments)))}")
    width = len(layout.names)
    head = pd.DataFrame([(cells + [""] * width)[:width] for _, cells in layout.head], dtype=object)
    columns = enumerate(head.to_numpy().T)
    text = {place for place, cells in columns if not are_plain_numbers(cells, layout.decimal, bool(expected.widths))}
    text |= label_columns(table, head, reading, expected)
    cells = None if reading.skip_lines else _parse(content, source, layout, text)
    rows = _checked_rows(content, table, layout, reading)
    if cells is None:
        cells = pd.DataFrame.from_dict(dict(rows), orient="index")
    elif _may_hide_rows(cells, width):
        cells = cells.loc[[line for line, _ in rows]]
    table.cells = cells.iloc[:, :width]
    return table


def _may_hide_rows(cells: pd.DataFrame, width: int) -> bool:
    """pandas pads a short row, and so shifts its cells unseen. Nor does it tell a blank line from a row of NaN."""
    return bool(cells[width - 1].hasnans or cells.iloc[:, width:].notna().any(axis=None))


def _parse(content: Content, source: str, layout: Layout, text: set[int]) -> pd.DataFrame | None:
    """By line, with the `text` columns as they are written. None unless each line is one row of the usual width."""
    first_line, columns = layout.first_line, range(max(len(layout.names), *(len(row) for _, row in layout.head)) + 1)
    # A mark that reads as a number makes pandas check every value twice, so it is named only if it may occur.
    start = sum(map(len, islice(BytesIO(content[:HEAD_BYTES]), first_line - 1)))
    missing = [form for word in MISSING - {"nan"} for form in (word, word.upper())]
    if content.find(b"n", start) >= 0 or content.find(b"N", start) >= 0:
        missing += ["nan", "NaN"]
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            cells = pd.read_csv(
                Path(source).absolute() if isinstance(content, mmap) else BytesIO(content),
                skiprows=first_line - 1,
                compression=None,
                sep=r"\s+" if layout.delimiter == "space" else DELIMITERS[layout.delimiter],
                decimal="," if layout.decimal == "," != layout.delimiter else ".",
                dtype=str if layout.decimal == "," == layout.delimiter else dict.fromkeys(text, str) or None,
                names=columns,
                index_col=False,
                skip_blank_lines=False,
                skipinitialspace=content.find(b" ", start) >= 0,  # slower, so only where needed
                keep_default_na=False,
                na_values={column: [""] if column in text else missing for column in columns} if text else missing,
                **({} if isinstance(content, mmap) else _EXACT),
            )
    except (pd.errors.ParserError, pd.errors.ParserWarning, pd.errors.EmptyDataError):
        return None
    if content.find(b'"') >= 0 and content[:-1].count(b"\n") + 2 != first_line + len(cells):
        return None
    if late_words := {column for column, dtype in cells.dtypes.items() if dtype.kind not in "iuf"} - text:
        return _parse(content, source, layout, text | late_words)
    end = content[-_END_BYTES:]
    n_rows = len(cells) - max(end[len(end.rstrip(b"\r\n")) :].count(b"\n") - 1, 0)  # without blank lines at the end
    return cells.iloc[:n_rows].set_axis(range(first_line, first_line + n_rows))


def _checked_rows(content: Content, table: RawTable, layout: Layout, reading: Reading) -> Iterator[Row]:
    """A row of empty cells is a row, but not after the last value, where spreadsheets leave them behind."""
    lines, width = TextIOWrapper(BytesIO(content), "utf-8", newline=""), len(layout.names)
    source = table.source
    skipped = {*range(layout.first_line), *reading.skip_lines}
    empty: list[Row] = []
    misfits: dict[int, int] = {}
    try:
        for line, cells in split_lines(lines, layout.delimiter, skipped, keep_empty=True):
            if not any(cells):
                empty += [(line, [""] * width)] if len(cells) >= width else []
            elif len(cells) >= width and not any(cells[width:]):
                yield from empty
                empty.clear()
                yield line, cells[:width]
            else:
                misfits[line] = min(len(cells), max(filled_width(cells), width))
    except csv.Error as error:
        raise InputError(f"{source} cannot be read as a table; is a quotation mark left open? {error}") from error
    if empty:
        table.notes.append(f"{len(empty)} empty row(s) at the end left out")
    if misfits:
        line, others = min(misfits), f", nor do those of {len(misfits) - 1} more line(s)" if len(misfits) > 1 else ""
        raise InputError(
            f"{source}, line {line}: {misfits[line]} cell(s) do not fit the table's {width} columns{others}. Mend "
            f"the file, use `skip_lines: [{listed(list(map(str, misfits)))}]`, or set `delimiter` and `header`. "
            "Between commas, decimal commas need quotation marks."
        )
