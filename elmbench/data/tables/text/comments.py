"""Lines that begin with #. Most are comments, but one may be the header, or a row whose first cell begins so."""

import re
from io import BytesIO

from elmbench.data.tables.cells import is_number, is_word
from elmbench.data.tables.container import HEAD_BYTES, Content
from elmbench.data.tables.settings import HEAD_ROWS, filled_width
from elmbench.data.tables.text.layout import Layout, split_lines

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


def without_comments(content: Content, layout: Layout) -> tuple[Content, int]:
    """With a blank line for each comment below the header, and their number."""
    if content.find(b"#") < 0:
        return content, 0
    columns = zip(*(cells for _, cells in layout.head), strict=False)
    numeric = [place for place, column in enumerate(columns) if sum(map(is_number, column)) > sum(map(is_word, column))]
    parts, done = [], 0
    for place, start, end in _marked(content):
        if place + 1 >= layout.first_line and not _is_row(content[start:end].decode(), layout, numeric):
            parts.append(content[done:start])
            done = end
    return (b"".join([*parts, content[done:]]) if parts else content), len(parts)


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


def _is_row(line: str, layout: Layout, numeric: list[int]) -> bool:
    """Whether it has the table's width, and no word where numbers belong."""
    [(_, cells)] = split_lines([line], layout.delimiter, ())
    width = len(layout.names)
    if len(cells) < width or not min(2, width) <= filled_width(cells) <= width:
        return False
    return bool(_CELL_ERROR.fullmatch(cells[0])) or not any(is_word(cells[place]) for place in numeric if place < width)
