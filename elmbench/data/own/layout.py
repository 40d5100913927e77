"""Work out a text table's delimiter, header and decimal mark from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from elmbench.data.own.cells import is_missing, plain_name, readings
from elmbench.data.own.settings import Reading, check_width
from elmbench.errors import InputError

#: In the order in which they win a tie.
DELIMITERS = {"tab": "\t", ";": ";", "|": "|", ",": ",", "space": " "}

Row = tuple[int, list[str]]

#: These bound the work on a wide table: the columns that are looked at, and the rows that judge a delimiter and
#: that tell which columns are numeric.
_SAMPLE_COLUMNS, _DELIMITER_ROWS, _NUMERIC_ROWS = 200, 20, 50

#: Of a digit, only whether it is zero bears on the decimal mark.
_ONE_DIGIT = str.maketrans("23456789", "11111111")


@dataclass(frozen=True)
class Layout:
    """`names` is empty where there is no header. `first_line` counts from 1. `raw_width` counts trailing separators."""

    delimiter: str
    names: list[str]
    width: int
    raw_width: int
    first_line: int
    decimal: str | None
    titles: int


def split_lines(
    lines: Iterable[str], delimiter: str, skipped: Iterable[int] = (), blank: bool = False
) -> Iterator[Row]:
    """Each record with its first line's number and its stripped cells. Empty ones are left out unless `blank`."""
    if delimiter == "space":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader, left_out, line = csv.reader(lines, delimiter=DELIMITERS[delimiter], skipinitialspace=True), set(skipped), 1
    for cells in reader:
        if line not in left_out and (any(stripped := [cell.strip() for cell in cells]) or blank):
            yield line, stripped
        line = reader.line_num + 1


def filled_width(cells: list[str]) -> int:
    return max((place + 1 for place, cell in enumerate(cells) if cell), default=0)


def find_layout(lines: list[str], source: str, reading: Reading) -> Layout:
    candidates: dict[str, list[Row]] = {}
    for name in [reading.delimiter] if reading.delimiter else DELIMITERS:
        try:
            candidates[name] = list(split_lines(lines, name, reading.skip_lines))
        except csv.Error:
            continue
    if not any(candidates.values()):
        raise InputError(f"{source} holds no table")
    delimiter = max(candidates, key=lambda name: _plausibility(candidates[name]))
    rows = candidates[delimiter]
    raw_width = _usual_width(rows)
    check_width(source, raw_width)
    if raw_width < 2:
        raise InputError(
            f"{source} seems to have one column, and a target and an input are needed; see the `delimiter` setting"
        )

    header, start = _find_header(rows, raw_width, source, reading)
    if not (body := rows[start:]):
        raise InputError(f"{source} has no rows of data")
    names = [] if header is None else rows[header][1][: filled_width(rows[header][1])]
    if names and names[0].startswith("#"):  # as numpy.savetxt writes a header
        names = names[1:] if names[0] == "#" and len(names) > raw_width else [names[0].lstrip("# ") or "#", *names[1:]]
    filled = Counter(filled_width(cells) for _, cells in body if len(cells) <= raw_width)
    if len(names) == max(filled, default=0) - 1 and filled[len(names) + 1] == len(body) and _are_row_names(body):
        names = ["", *names]  # as R writes a table
    width = len(names) or max(filled, default=raw_width)
    shapes = {
        cell.translate(_ONE_DIGIT)
        for _, cells in body
        for cell in cells[:_SAMPLE_COLUMNS]
        if "," in cell or "." in cell
    }
    marks = {next(iter(found)) for shape in shapes if len(found := readings(shape)) == 1}
    if delimiter == ";" and not marks and not reading.decimal:
        _refuse_possible_thousands(body, source)
    decimal = reading.decimal or (marks.pop() if len(marks) == 1 else None)
    widest = max(width, *(len(cells) for _, cells in body))
    titles = start if header is None else start - 1
    return Layout(delimiter, names, width, widest, body[0][0], decimal, titles)


def _refuse_possible_thousands(body: list[Row], source: str) -> None:
    """950 beside 1.200, in a file that shows its decimal mark nowhere else."""
    whole = {place for _, cells in body for place, cell in enumerate(cells) if cell.lstrip("-").isdecimal()}
    for line, cells in body:
        for place in whole & set(range(len(cells))):
            if len(values := set(readings(cells[place]).values())) > 1:
                raise InputError(
                    f"{source}, line {line}: {cells[place]!r} may be {min(values):g} or {max(values):g}; "
                    "set `decimal` to ',' or '.'"
                )


def _are_row_names(body: list[Row]) -> bool:
    first = [cells[0] for _, cells in body]
    return len(set(first)) == len(first) and all(cell.isdigit() or not _is_number(cell) for cell in first)


@lru_cache(4096)
def _is_number(cell: str) -> bool:
    return bool(readings(cell))


def _usual_width(rows: list[Row]) -> int:
    """The commonest width past the first third of the rows, where titles may stand."""
    widths = Counter(len(cells) for _, cells in rows[len(rows) // 3 :])
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _plausibility(rows: list[Row]) -> float:
    """The right delimiter gives rows of one width, and cells that are numbers."""
    if (width := _usual_width(rows)) < 2:
        return 0.0 if rows else -1.0
    cells = [cell for _, row in rows[-_DELIMITER_ROWS:] for cell in row[:_SAMPLE_COLUMNS] if cell]
    regular = sum(
        filled_width(row) <= width <= len(row) or filled_width(row) == width - 1 > len(row) - 1 for _, row in rows
    )
    return regular / len(rows) + sum(_is_number(cell) or is_missing(cell) for cell in cells) / len(cells)


def _find_header(rows: list[Row], raw_width: int, source: str, reading: Reading) -> tuple[int | None, int]:
    """The places in `rows` of the header and of the first row of data."""
    if reading.header is not None:
        places = [place for place, (line, _) in enumerate(rows) if line == reading.header]
        if reading.header and not places:
            raise InputError(f"{source}: header is {reading.header}, but that line is blank or too far down")
        return (places[0], places[0] + 1) if places else (None, 0)

    declared = {word.casefold() for word in reading.missing_values}
    rows = [(line, ["?" if cell.casefold() in declared else cell for cell in cells]) for line, cells in rows]
    later = [cells for _, cells in rows[max(1, len(rows) // 2) :] if len(cells) >= raw_width - 1][:_NUMERIC_ROWS]
    numeric = []
    for column in range(min(raw_width, _SAMPLE_COLUMNS)):
        known = [cells[column] for cells in later if column < len(cells) and not is_missing(cells[column])]
        if 2 * sum(map(_is_number, known)) > len(known):
            numeric.append(column)
    width = max((filled_width(cells) for cells in later), default=raw_width)

    def is_title(cells: list[str]) -> bool:
        filled = [cell for cell in cells if cell]
        words = [cell for cell in filled if not _is_number(cell) and not is_missing(cell)]
        if len(cells) < width - 1 or filled_width(cells) > raw_width + 1:
            return bool(words) or len(filled) == 1
        return len(words) == len(filled) == 1 and bool(cells[0])

    def is_data(cells: list[str]) -> bool:
        known = [cells[column] for column in numeric if column < len(cells) and not is_missing(cells[column])]
        return not is_title(cells) and 2 * sum(map(_is_number, known)) > len(known) and len(cells) >= width

    named = {plain_name(name) for name in reading.target if isinstance(name, str) and not name.lstrip("-").isdigit()}
    first_data = next((place for place, (_, cells) in enumerate(rows) if is_data(cells)), len(rows))
    above = [place for place in range(min(first_data + 1, len(rows))) if not is_title(rows[place][1])]
    full = [place for place in above if filled_width(rows[place][1]) >= width - 1]
    for place in full:
        cells = [re.sub("^# *", "", cell) for cell in rows[place][1]]
        numbered = place == first_data and _counts_from_zero(cells)
        if numbered or (
            named
            and named <= set(map(plain_name, cells))
            and len(cells) >= width - 1
            and _is_best_header(rows, place, full, width, first_data)
        ):
            return place, place + 1
    with_words = [
        place
        for place in full
        if place < first_data and any(not is_missing(c) and not _is_number(c) for c in rows[place][1])
    ]
    if with_words and numeric:
        with_words = [
            place
            for place in with_words
            if any(c < len(rows[place][1]) and not is_missing(rows[place][1][c]) for c in numeric)
        ]
    elif with_words:  # all is text: a row is data if its words come again in their columns
        first, rest = rows[with_words[0]][1], [cells for _, cells in rows[with_words[0] + 1 :]]
        recurring = [
            any(cells[place : place + 1] == [cell] for cells in rest) for place, cell in enumerate(first) if cell
        ]
        if sum(recurring) > width / 2:
            with_words = []
    if with_words:
        header = max(with_words, key=lambda place: (len(rows[place][1]) >= width, place)) if numeric else with_words[0]
        return header, header + 1
    return None, above[0] if above else 0


def _counts_from_zero(cells: list[str]) -> bool:
    """As pandas names unnamed columns: 0, 1, 2 and so on, perhaps after an empty cell above the row labels."""
    names = cells if cells[0] else cells[1:]
    return [name for name in names if name] == [str(number) for number in range(filled_width(names))]


def _is_best_header(rows: list[Row], place: int, full: list[int], width: int, first_data: int) -> bool:
    """A title may mention the target too: it loses to a later line that has the table's very width."""
    return filled_width(rows[place][1]) == width or not any(
        place < other < first_data and filled_width(rows[other][1]) == width for other in full
    )
