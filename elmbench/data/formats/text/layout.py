"""A text table's delimiter, names and decimal mark, from its first lines."""

import csv
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from elmbench.data.formats.cells import decimal_mark_of, is_word
from elmbench.data.formats.settings import Expected, Reading, Row, check_width, filled_width
from elmbench.data.formats.text.header import SAMPLE_COLUMNS, find_header, naming_row
from elmbench.errors import InputError

#: In the order in which they win a tie.
DELIMITERS = {"tab": "\t", ";": ";", "|": "|", ",": ",", "space": " "}
#: The rows whose cells judge a delimiter.
_DELIMITER_ROWS = 20


class Layout(NamedTuple):
    """Without a header each of `names` is empty. `head` has the first rows of data, which begin at `first_line`."""

    delimiter: str
    names: list[str]
    head: list[Row]
    decimal: str | None
    first_line: int
    may_lack_a_name: bool


def split_lines(
    lines: Iterable[str], delimiter: str, skipped: Container[int], keep_empty: bool = False
) -> Iterator[Row]:
    """Each record that is not blank, with its first line's number and its stripped cells.

    With `keep_empty`, also those that have separators or quotation marks but no value.
    """
    if delimiter == "space":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader, line = csv.reader(lines, delimiter=DELIMITERS[delimiter], skipinitialspace=True), 1
    for cells in reader:
        stripped = [cell.strip() for cell in cells]
        if line not in skipped and (any(stripped) or (keep_empty and cells)):
            yield line, stripped
        line = reader.line_num + 1


def find_rows(lines: list[str], source: str, reading: Reading, expected: Expected) -> tuple[str, list[Row], int, int]:
    """The likeliest delimiter and its rows; the most expected names that one row has, and that row's place."""
    splits = {}
    for name in [reading.delimiter] if reading.delimiter else DELIMITERS:
        with suppress(csv.Error):
            if rows := list(split_lines(lines, name, reading.skip_lines)):
                splits[name] = rows
    if not splits:
        raise InputError(f"{source} holds no table")
    # A date such as `05. 03. 2021` splits into plausible numbers, but then no cell has the target's name.
    targets = Expected(names=[name for name in reading.target if isinstance(name, str)])
    splits = {name: rows for name, rows in splits.items() if naming_row(rows, targets)[0]} or splits
    naming = {name: naming_row(rows, expected) for name, rows in splits.items()}
    delimiter = max(splits, key=lambda name: _score(splits[name], *naming[name]))
    return delimiter, splits[delimiter], *naming[delimiter]


def find_layout(lines: list[str], source: str, reading: Reading, expected: Expected) -> Layout:
    delimiter, rows, n_named, header = find_rows(lines, source, reading, expected)
    check_width(source, raw_width := _usual_width(rows[header:]))
    if raw_width < 2 and not n_named and 1 not in expected.widths:
        raise InputError(f"{source} seems to have one column, but needs a target and an input; see `delimiter`")
    names, head = find_header(rows, raw_width, source, reading, expected)
    first_line = max((line for line, _ in rows if line < head[0][0]), default=0) + 1
    if names and names[0].startswith("#"):  # as numpy.savetxt writes a header
        names = names[1:] if names[0] == "#" and len(names) > raw_width else [names[0].lstrip("# ") or "#", *names[1:]]
    widths = [filled_width(cells) for _, cells in head if len(cells) <= raw_width] or [raw_width]
    labels = {cells[0] for _, cells in head if cells[0].isdigit() or is_word(cells[0])}
    has_row_names = bool(names) and max(widths) == len(names) + 1 and len(labels) == len(head)  # as R writes them
    if has_row_names:
        names = ["", *names]
    if not names and raw_width in expected.widths:  # an empty last cell is a missing value, not a spare separator
        widths = [raw_width]
    decimal = reading.decimal or decimal_mark_of(cell for _, cells in head for cell in cells[:SAMPLE_COLUMNS])
    is_doubtful = has_row_names and not lines[head[0][0] - 1].startswith('"')
    return Layout(delimiter, names or [""] * max(widths), head, decimal, first_line, is_doubtful)


def _score(rows: list[Row], n_named: int, header: int) -> tuple[int, float]:
    """Of a delimiter. A lone name is a header of one column, whatever splits the rows below it."""
    is_lone = n_named and len(rows[header][1]) == 1
    return n_named, -_usual_width(rows[header:]) if is_lone else _plausibility(rows[header:])


def _usual_width(rows: list[Row]) -> int:
    """The commonest width past the first third of the rows, where titles may stand."""
    widths = Counter(len(cells) for _, cells in rows[len(rows) // 3 :])
    return max(widths, key=lambda width: (widths[width], width))


def _plausibility(rows: list[Row]) -> float:
    """The right delimiter gives rows of one width, and cells that are no words."""
    if (width := _usual_width(rows)) < 2:
        return 0.0
    regular = sum(filled_width(row) <= width <= len(row) for _, row in rows)
    cells = [cell for _, row in rows[-_DELIMITER_ROWS:] for cell in row[:SAMPLE_COLUMNS] if cell]
    return regular / len(rows) + 1 - sum(map(is_word, cells)) / max(len(cells), 1)
