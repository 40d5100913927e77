"""Which of a table's first rows names the columns. Each rule gives that row's place, or None."""

from collections.abc import Callable

import numpy as np

from elmbench.data.formats.cells import is_missing, is_number, is_word, plain_name, value_of
from elmbench.data.formats.settings import Expected, Reading, Row, filled_width
from elmbench.errors import InputError

#: These bound the work on a wide table: the columns that are looked at, and the rows that show which are numeric.
SAMPLE_COLUMNS, _SAMPLE_ROWS = 200, 50
#: Expected names are looked for in this many rows.
_NAMING_ROWS = 50
#: Years and wavelengths are at least this large, and codes in a row of data seldom are.
_LEAST_NUMERIC_NAME = 100


class _Top:
    """A table's first rows. The later ones show its `width`, and which columns are `numeric`."""

    def __init__(self, rows: list[Row], raw_width: int, source: str, reading: Reading) -> None:
        marks = {word.casefold() for word in reading.missing_values}
        self.rows = [["?" if cell.casefold() in marks else cell for cell in cells] for _, cells in rows]
        self.lines, self.source, self.targets = [line for line, _ in rows], source, reading.target
        later = [cells for cells in self.rows[max(1, len(rows) // 2) :] if len(cells) >= raw_width - 1][:_SAMPLE_ROWS]
        self.width = max(map(filled_width, later), default=raw_width)
        columns = list(zip(*later, strict=False))[:SAMPLE_COLUMNS]
        self.numeric = [place for place, column in enumerate(columns) if _mostly_numbers(list(column))]
        untitled = [place for place, cells in enumerate(self.rows) if not _is_title(cells, self.width, raw_width)]
        self.start = min(untitled, default=0)
        self.first_data = next((place for place in untitled if self._is_data(self.rows[place])), len(rows))
        #: The rows that are wide enough for a header, down to the first of data.
        self.candidates = [p for p in untitled if p <= self.first_data and filled_width(self.rows[p]) >= self.width - 1]

    def among_numbers(self, cells: list[str]) -> list[str]:
        return [cells[column] for column in self.numeric if column < len(cells)]

    def _is_data(self, cells: list[str]) -> bool:
        return len(cells) >= self.width and _mostly_numbers(self.among_numbers(cells))


def naming_row(rows: list[Row], expected: Expected) -> tuple[int, int]:
    """The most of the expected names that one row has, and the place of the first such row.

    Numbers may as well be data, so they count only in a row that has nothing else.
    """
    names = set(map(plain_name, expected.names))
    counts = []
    for _, cells in rows[:_NAMING_ROWS] if names else ():
        named = names.intersection(plain_name(cell.lstrip("# ")) for cell in cells)
        are_names = not all(map(is_number, named)) or len(named) == sum(map(bool, cells)) > 1
        counts.append(len(named) if are_names else 0)
        if counts[-1] == len(names):
            break
    return (max(counts), counts.index(max(counts))) if counts else (0, 0)


def find_header(
    rows: list[Row], raw_width: int, source: str, reading: Reading, expected: Expected
) -> tuple[list[str], list[Row]]:
    """The names, which are none without a header, and the rows below them."""
    top = _Top(rows, raw_width, source, reading)
    rules: list[Callable[[_Top], int | None]]
    rules = [_numbered, _names_the_target, _words_above_numbers if top.numeric else _words_of_their_own, _ask_if_odd]
    if expected.to_predict and (len(rows) == 1 or not expected.names):
        rules = [_numbered, _words_above_numbers] if len(rows) > 1 else []  # a row of text is then data
    n_named, naming = naming_row(rows, expected)
    if reading.header is None and n_named:
        header: int | None = naming
    elif reading.header is None:
        header = next((place for rule in rules if (place := rule(top)) is not None), None)
    elif reading.header and reading.header not in top.lines:
        raise InputError(f"{source}: header is {reading.header}, but that line is blank or too far down")
    else:
        header = top.lines.index(reading.header) if reading.header else None
    if header == len(rows) - 1:
        raise InputError(f"{source} has no rows of data")
    if header is None:
        return [], rows[top.start if reading.header is None else 0 :]
    return rows[header][1][: filled_width(rows[header][1])], rows[header + 1 :]


def _numbered(top: _Top) -> int | None:
    """As pandas names unnamed columns: 0, 1, 2 and so on, perhaps after an empty cell above the row labels."""
    names = [name for name in top.rows[top.first_data] if name] if top.first_data in top.candidates else []
    return top.first_data if len(names) > 1 and names == list(map(str, range(len(names)))) else None


def _names_the_target(top: _Top) -> int | None:
    """A title may mention the target too, so a row of the table's very width goes first."""
    names = {plain_name(str(name)) for name in top.targets} - set(map(str, range(-top.width, top.width)))
    naming = [p for p in top.candidates if names and names <= {plain_name(it.lstrip("# ")) for it in top.rows[p]}]
    return max(naming, key=lambda place: filled_width(top.rows[place]) == top.width, default=None)


def _words_above_numbers(top: _Top) -> int | None:
    """The fullest row, and of equal ones the last, unless it may hold the units of the row above it."""
    worded = [p for p in top.candidates if p < top.first_data and any(map(is_word, top.among_numbers(top.rows[p])))]
    filled = {place: min(sum(map(bool, top.rows[place])), top.width) for place in worded}
    header = max(reversed(worded), key=filled.__getitem__, default=None)
    if header and filled.get(header - 1) == filled[header] and (line := top.lines[header]) == top.lines[header - 1] + 1:
        raise InputError(
            f"{top.source}: line {line - 1} or line {line} may name the columns. Set `header` to that line, "
            f"and if line {line} holds units, `skip_lines: [{line}]`."
        )
    return header


def _words_of_their_own(top: _Top) -> int | None:
    """Where all is text, a row is data if most of its words come again in their columns."""
    if not top.candidates:
        return None
    first, *rest = (set(enumerate(cells)) for cells in top.rows[top.candidates[0] :])
    return None if sum(bool(cell) for _, cell in first & set().union(*rest)) > top.width / 2 else top.candidates[0]


def _ask_if_odd(top: _Top) -> None:
    """A first row of ordered numbers may be names, if it has even steps or lies far from all the other rows."""
    rows = [top.among_numbers(cells) for cells in top.rows[top.start :]]
    values = np.array([list(map(value_of, row)) for row in rows if len(row) == len(top.numeric)])
    if len(values) < 4 or len(top.numeric) < 2 or abs(np.sign(np.diff(values[0])).sum()) != len(top.numeric) - 1:
        return
    low, high = np.fmin.reduce(values[1:]), np.fmax.reduce(values[1:])
    is_far = np.all(np.maximum(values[0] - high, low - values[0]) > high - low)
    even, next_is_even = np.ptp(np.diff(values[:2]), axis=1) == 0
    if is_far or (even and not next_is_even and values[0].min() >= _LEAST_NUMERIC_NAME):
        line = top.lines[top.start]
        raise InputError(f"{top.source}: line {line} may be names or data; set `header` to {line}, or to 0 for none")


def _mostly_numbers(cells: list[str]) -> bool:
    return 2 * sum(map(is_number, cells)) > sum(not is_missing(cell) for cell in cells)


def _is_title(cells: list[str], width: int, raw_width: int) -> bool:
    """Words in a row of another width, or a lone word at the start of its row."""
    is_lone = sum(map(bool, cells)) == 1
    if len(cells) < width - 1 or filled_width(cells) > raw_width + 1:
        return is_lone or any(map(is_word, cells))
    return is_lone and is_word(cells[0])
