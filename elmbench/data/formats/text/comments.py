"""Lines that begin with #. Most are comments, but one may be the header, or a row whose first cell begins so."""

import re
from collections.abc import Sequence
from io import BytesIO

from elmbench.data.formats.cells import is_number, is_word
from elmbench.data.formats.container import HEAD_BYTES, Content
from elmbench.data.formats.settings import HEAD_ROWS, filled_width
from elmbench.data.formats.text.layout import Layout, split_lines

_MARKED = re.compile(r'[ \t]*"?#')
_MARKED_LINE = re.compile(rb'(?m)^[ \t]*"?#[^\r\n]*')
#: What a spreadsheet writes in a cell that it cannot compute or show.
_CELL_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A|#{3,}")
_NUMBER = re.compile(r"(?<![\w.])\d")
#: The header is looked for among this many of the comments above the data.
_LAST_COMMENTS = 5


def first_lines(content: Content, header: int | None) -> tuple[list[str], bool]:
    """Those that show the layout, blank where a comment would mislead; and whether the table may have comments."""
    lines: list[str] = []
    n_unmarked = 0
    for raw in BytesIO(content[:HEAD_BYTES]):
        if n_unmarked == HEAD_ROWS or len(lines) == 10 * HEAD_ROWS:
            break
        if lines and len(content) > HEAD_BYTES and not raw.endswith(b"\n"):
            break
        lines.append(raw.decode(errors="ignore"))
        n_unmarked += not _MARKED.match(lines[-1])
    plain = [place for place, line in enumerate(lines) if line.strip() and not _MARKED.match(line)]
    if len(plain) < 2 or 2 * len(plain) < sum(bool(line.strip()) for line in lines[plain[0] :]):
        return lines[:HEAD_ROWS], False  # the rows themselves begin with #
    has_own_header = not _NUMBER.search(lines[plain[0]]) and _NUMBER.search(lines[plain[1]])
    kept = {*range(plain[0] - (0 if has_own_header else _LAST_COMMENTS), plain[0]), (header or 0) - 1}
    blanked = {place for place, _, _ in _marked("".join(lines).encode())} - kept
    return ["\n" if place in blanked else line for place, line in enumerate(lines)], True


def without_comments(content: Content, layout: Layout) -> tuple[Content, list[int]]:
    """With a blank line for each comment below the header, and the numbers of those lines."""
    if content.find(b"#") < 0:
        return content, []
    columns = list(zip(*(cells for _, cells in layout.head), strict=False))[: len(layout.names)]
    numeric = {place for place, column in enumerate(columns) if sum(map(is_number, column)) > sum(map(is_word, column))}
    parts, lines, done = [], [], 0
    for place, start, end in _marked(content):
        [(_, cells)] = split_lines([content[start:end].decode()], layout.delimiter, ())
        if place + 1 >= layout.first_line and not _is_row(cells, len(layout.names), numeric, columns[0]):
            parts.append(content[done:start])
            lines.append(place + 1)
            done = end
    return (b"".join([*parts, content[done:]]) if parts else content), lines


def _marked(content: Content) -> list[tuple[int, int, int]]:
    """The place from 0, the start and the end of each line that begins with #, unless within a quoted cell."""
    found, place, n_quotes, done = [], 0, 0, 0
    for line in _MARKED_LINE.finditer(content):
        between = content[done : line.start()]
        place, n_quotes, done = place + between.count(b"\n"), n_quotes + between.count(b'"'), line.start()
        if n_quotes % 2 == 0:
            found.append((place, *line.span()))
            done = line.end()
    return found


def _is_row(cells: list[str], width: int, numeric: set[int], first_column: Sequence[str]) -> bool:
    """It must have the table's width, and be neither a remark nor a row that was put aside by its #."""
    if len(cells) < width or not min(2, width) <= filled_width(cells) <= width:
        return False
    if _CELL_ERROR.fullmatch(cells[0]):
        return True
    is_remark = cells[0].partition(" ")[0] == "#" and any(is_word(cells[place]) for place in numeric)
    return not (0 in numeric or is_remark or cells[0].lstrip("# ") in first_column)
