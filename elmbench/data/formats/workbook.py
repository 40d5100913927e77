"""A sheet of an xlsx workbook. Its cells keep their types."""

from io import BytesIO
from typing import IO, Any
from xml.etree.ElementTree import iterparse

import pandas as pd

from elmbench.data.columns.labels import spelling
from elmbench.data.formats.cells import UNCALCULATED, are_codes, decimal_mark_of
from elmbench.data.formats.container import check_cells
from elmbench.data.formats.settings import HEAD_ROWS, Expected, RawTable, Reading, check_width, filled_width
from elmbench.data.formats.text.header import find_header
from elmbench.errors import InputError, unknown

#: A sheet holds a table if, among its first so many rows, the second number have two cells or more.
_PROBE_ROWS, _MIN_TABLE_ROWS = 100, 3


def read_workbook(content: bytes, source: str, reading: Reading, expected: Expected) -> RawTable:
    from openpyxl.reader.excel import ExcelReader

    reader = ExcelReader(BytesIO(content), read_only=True, data_only=True)
    reader.read()
    sheet = _chosen_sheet(reader.wb.worksheets, source, reading)
    [path] = [part.target for entry, part in reader.parser.find_sheets() if entry.name == sheet.title]
    uncalculated, merged = _formulas_and_merges(reader.archive.open(path))
    cells = _grid(sheet, source, uncalculated).drop(index=reading.skip_lines, errors="ignore")
    filled = cells.notna()
    names, body = _names_and_body(cells.loc[filled.any(axis=1), filled.any().cummax()], source, reading, expected)
    body = cells.loc[body.index[0] : body.index[-1], body.columns].copy()
    for left, top, right, bottom in merged:
        if top in cells.index and left in body.columns:
            body.loc[top:bottom, left:right] = cells.at[top, left]

    table = RawTable(source, names, body.set_axis(range(len(names)), axis=1), [f"sheet {sheet.title!r}"])
    table.decimal = reading.decimal or decimal_mark_of(
        cell for cell in body.head(HEAD_ROWS).to_numpy().flat if isinstance(cell, str)
    )
    # Numbers that are stored as text are a common slip, but a code such as 01 is meant.
    table.has_formulas = True
    table.nominal = {position for position in table.cells if are_codes(table.cells[position])}
    table.cells, table.skips_lines = table.cells.infer_objects(), True
    return table


def _chosen_sheet(worksheets: list[Any], source: str, reading: Reading) -> Any:
    sheets = {sheet.title: sheet for sheet in worksheets}
    for sheet in worksheets:
        sheet.reset_dimensions()  # a sheet may claim any size
    if reading.sheet is not None and reading.sheet not in sheets:
        raise InputError(f"{source}: " + unknown("sheet", reading.sheet, sheets))

    def is_table(name: str) -> bool:
        head = sheets[name].iter_rows(max_row=_PROBE_ROWS, values_only=True)
        return sum(sum(cell is not None for cell in row) > 1 for row in head) >= _MIN_TABLE_ROWS

    names = [reading.sheet] if reading.sheet else list(filter(is_table, sheets)) or list(sheets)
    if len(names) != 1:
        raise InputError(f"{source} has {len(names)} sheets that may hold the table; choose from {names} with `sheet`")
    return sheets[names[0]]


def _formulas_and_merges(xml: IO[bytes]) -> tuple[list[tuple[int, int]], list[tuple[int, int, int, int]]]:
    """The row and column of each formula without a value, and each merged range. openpyxl's stream drops both."""
    from openpyxl.utils import coordinate_to_tuple, range_boundaries

    uncalculated, merged = [], []
    for _, element in iterparse(xml):
        tag = element.tag.rpartition("}")[2]
        if tag == "mergeCell":
            merged.append(range_boundaries(element.get("ref")))
        elif tag == "c" and len(element) and element[0].tag.endswith("}f"):
            if not element.findtext("{*}v") and element.get("t") != "str":
                uncalculated.append(coordinate_to_tuple(element.get("r")))
        elif tag == "row":
            element.clear()
    return uncalculated, merged


def _grid(sheet: Any, source: str, uncalculated: list[tuple[int, int]]) -> pd.DataFrame:
    """All cells, with rows and columns counted from 1."""
    rows, width = [], 0
    for row in sheet.iter_rows(values_only=True):
        rows.append([_typed(cell) for cell in row])
        check_cells(source, len(rows) * (width := max(width, len(row), 1)))
    for number, column in uncalculated:
        rows[number - 1][column - 1] = UNCALCULATED
    cells = pd.DataFrame(rows, range(1, len(rows) + 1), dtype=object)
    return cells.set_axis(range(1, cells.shape[1] + 1), axis=1)


def _typed(cell: Any) -> Any:
    if cell is None or type(cell) in (int, float):
        return cell
    return " ".join(str(cell).split()) or None


def _names_and_body(
    cells: pd.DataFrame, source: str, reading: Reading, expected: Expected
) -> tuple[list[str], pd.DataFrame]:
    if cells.empty:
        raise InputError(f"{source} holds no table")
    check_width(source, cells.shape[1])
    top = cells.head(HEAD_ROWS).itertuples(name=None)
    rows = [(number, ["" if cell is None else spelling(cell) for cell in row]) for number, *row in top]
    names, head = find_header(rows, cells.shape[1], source, reading, expected)
    names = names or [""] * max(filled_width(row) for _, row in head)
    body = cells.loc[head[0][0] :]
    if (beyond := body.iloc[:, len(names) :].notna().any(axis=1)).any():
        raise InputError(
            f"{source}, row {beyond.idxmax()}: a cell stands to the right of the table's {len(names)} columns. "
            f"Name its column, remove it, or leave the row out with `skip_lines: [{beyond.idxmax()}]`."
        )
    return names, body.iloc[:, : len(names)].copy()
