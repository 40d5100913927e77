r"""A table as LaTeX floats to \input, which fit pages of one and of two columns and need no package."""

import math
import re
import statistics
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from elmbench.report.formats.latex_text import latex_figures, latex_text, printed_width
from elmbench.report.table import BETTER, WORSE, Cell, Table, mean_and_sd, power_of_ten

#: In points: a column of the article class with `twocolumn`, and its text without. Journals' are no narrower.
_COLUMN_WIDTH, _TEXT_WIDTH = 229.5, 345.0
_COLUMN_GAP = 7.0
#: These many lines leave room on a page for the caption and the notes.
_LINES_PER_FLOAT = 46
#: Longer texts, in characters, go on in a further line. A header may be as long as its column's cells.
_LONGEST_TEXT, _LONGEST_HEADER = 34, 11
#: What bold type, and ragged lines of prose, take beyond the plain width.
_BOLD, _RAGGED = 1.16, 1.2


@dataclass(frozen=True)
class _Box:
    """A cell's LaTeX, with its estimated width in points and its height in lines."""

    code: str
    width: float
    height: int = 1


def to_latex(table: Table, booktabs: bool = False, label_prefix: str = "") -> str:
    """A table wider than a column spans the page, in as many panels as it needs. A longer one continues."""
    table = table.for_print or table
    if table.rows_share_units:
        table = replace(table, rows=[_with_common_factor(row) for row in table.rows])
    header, body, formats = _prose_boxes(table) if table.is_prose else _figure_boxes(table)
    widths = [max(box.width for box in column) for column in zip(header, *body, strict=True)]
    panels = _panels(widths, table.stubs)
    spans_page = any(_width(widths, panel) > _COLUMN_WIDTH for panel in panels)

    floats: list[list[str]] = [[]]
    used = 0
    for panel in panels:
        for part in _parts(header, body, panel):
            height = 1 + sum(_height(row, panel) for row in (header, *(body[place] for place in part)))
            if floats[-1] and used + height > _LINES_PER_FLOAT:
                floats.append([])
                used = 0
            rows = [_line(body[place], panel) for place in part]
            n_footer = sum(place >= len(body) - table.footer for place in part)
            columns, head = "".join(formats[i] for i in panel), _line(header, panel)
            floats[-1] += _tabular(columns, head, rows, n_footer, booktabs, is_stretched=spans_page or len(panels) > 1)
            used += height
    if table.notes:
        floats[-1].append(rf"\parbox{{\linewidth}}{{\raggedright {latex_text(' '.join(table.notes))}}}")

    kind = "table*" if spans_page else "table"
    title = latex_text(re.sub(r"^Table \d+\. ", "", table.title))  # LaTeX numbers its tables itself
    label = re.sub(r"[^A-Za-z0-9.-]", "-", label_prefix + table.name)
    captions = [rf"\caption{{{title}}}\label{{tab:{label}}}"]
    captions += [rf"\addtocounter{{table}}{{-1}}\caption{{{title} (continued)}}"] * (len(floats) - 1)
    return "".join(_float(kind, caption, lines) for caption, lines in zip(captions, floats, strict=True))


def _with_common_factor(row: Sequence[Cell]) -> list[Cell]:
    """As journals do, a power of ten that the row's means share stands once, beside its label."""
    powers = [power_of_ten(cell.value) for cell in row if cell.value and cell.spread is not None]
    if not powers or not (power := statistics.median_low(powers)):
        return list(row)

    def scaled(cell: Cell) -> Cell:
        if cell.value is None or cell.spread is None:
            return cell
        return replace(mean_and_sd(cell.value / 10.0**power, cell.spread / 10.0**power, cell.mark), best=cell.best)

    return [replace(row[0], power=power), *map(scaled, row[1:])]


def _figure_boxes(table: Table) -> tuple[list[_Box], list[list[_Box]], list[str]]:
    """The header, the rows and each column's format."""
    formats = ["l" if i in table.text_columns else "r" for i in range(len(table.header))]
    marked = [any(row[i].mark in (BETTER, WORSE) for row in table.rows) for i in range(len(formats))]
    body = [[_cell_box(*parts) for parts in zip(row, formats, marked, strict=True)] for row in table.rows]
    header = []
    for i, title in enumerate(table.header):
        longest = max((len(row[i].text) for row in table.rows), default=0)
        header.append(_text_box(title, min(max(longest, _LONGEST_HEADER), _LONGEST_TEXT), formats[i], "b"))
    return header, body, formats


def _cell_box(cell: Cell, alignment: str, column_has_marks: bool) -> _Box:
    if cell.value is None and not cell.is_figures:
        box = _text_box(cell.text, _LONGEST_TEXT, alignment, "t")
    else:
        box = _Box(latex_figures(cell.text), printed_width(re.sub(r"(?<=[\d)])e", "×10", cell.text)))
    if cell.power:
        factor = rf" ($\times10^{{{cell.power}}}$)"
        box = _Box(box.code + factor, box.width + printed_width(f" (×10{cell.power})"), box.height)
    if cell.best:
        box = _Box(rf"\textbf{{\boldmath {box.code}}}", _BOLD * box.width, box.height)
    if column_has_marks and not cell.mark and cell.text:  # keeps the digits under each other
        box = _Box(box.code + r"\phantom{\,$\uparrow$}", box.width + printed_width(" ↑"), box.height)
    return box


def _text_box(text: str, length: int, alignment: str, anchor: str) -> _Box:
    """In lines of at most `length` characters, or of one word if that is not too long."""
    longest_word = max(map(len, re.split(r"[ -]", text)))
    lines = textwrap.wrap(text, min(max(length, longest_word + 1), _LONGEST_TEXT)) or [""]
    while max(map(printed_width, lines)) > _TEXT_WIDTH / 2.2:  # wide letters, or code points
        lines = textwrap.wrap(text, max(map(len, lines)) - 1)
    code = r"\\".join(map(latex_text, lines))
    if len(lines) > 1:
        code = rf"\begin{{tabular}}[{anchor}]{{@{{}}{alignment}@{{}}}}{code}\end{{tabular}}"
    return _Box(code, max(map(printed_width, lines)), len(lines))


def _prose_boxes(table: Table) -> tuple[list[_Box], list[list[_Box]], list[str]]:
    """Each column gets the room of its longest word, and a share of the rest that grows with its longest text."""
    texts = [list(table.header), *([cell.text for cell in row] for row in table.rows)]
    columns = list(zip(*texts, strict=True))
    room = _TEXT_WIDTH - _COLUMN_GAP * len(columns)
    words = [max((printed_width(word) for text in column for word in text.split()), default=0) for column in columns]
    least = [min(width, room / len(columns)) for width in words]
    lengths = [max(map(len, column)) + 1 for column in columns]
    widths = [own + (room - sum(least)) * length / sum(lengths) for own, length in zip(least, lengths, strict=True)]
    header, *body = [
        [
            _Box(rf"\raggedright {latex_text(text)}", width, math.ceil(_RAGGED * printed_width(text) / width))
            for text, width in zip(row, widths, strict=True)
        ]
        for row in texts
    ]
    return header, body, [rf"p{{{width / _TEXT_WIDTH:.3f}\linewidth}}" for width in widths]


def _width(widths: Sequence[float], panel: Sequence[int]) -> float:
    return sum(widths[i] for i in panel) + _COLUMN_GAP * (len(panel) - 1)


def _panels(widths: Sequence[float], n_stubs: int) -> list[list[int]]:
    """The fewest groups of about equally many columns, each behind the stubs, that fit the text's width."""
    stubs, columns = list(range(n_stubs)), list(range(n_stubs, len(widths)))
    panels = [stubs]
    for count in range(1, len(columns) + 1):
        size = math.ceil(len(columns) / count)
        panels = [stubs + columns[start : start + size] for start in range(0, len(columns), size)]
        if all(_width(widths, panel) <= _TEXT_WIDTH for panel in panels):
            break
    return panels


def _height(row: Sequence[_Box], panel: Sequence[int]) -> int:
    return max(1, *(row[i].height for i in panel))


def _parts(header: Sequence[_Box], body: Sequence[Sequence[_Box]], panel: Sequence[int]) -> Iterator[list[int]]:
    """The rows' places, in runs that fit a page."""
    part: list[int] = []
    room = left = _LINES_PER_FLOAT - 1 - _height(header, panel)
    for place, row in enumerate(body):
        if part and _height(row, panel) > left:
            yield part
            part, left = [], room
        part.append(place)
        left -= _height(row, panel)
    yield part


def _line(row: Sequence[_Box], panel: Sequence[int]) -> str:
    # A ragged cell redefines the usual end of a row.
    end = r" \tabularnewline" if row[panel[-1]].code.startswith(r"\raggedright") else r" \\"
    return " & ".join(row[i].code for i in panel) + end


def _tabular(
    formats: str, header: str, rows: list[str], n_footer: int, booktabs: bool, is_stretched: bool
) -> list[str]:
    """A stretched one is as wide as its float, so that panels line up with each other and with the notes."""
    kind, width, gaps = ("tabular*", r"{\linewidth}", r"\extracolsep{\fill}") if is_stretched else ("tabular", "", "")
    top, middle, bottom = (r"\toprule", r"\midrule", r"\bottomrule") if booktabs else (r"\hline",) * 3
    if 0 < n_footer < len(rows):
        rows = [*rows[:-n_footer], middle, *rows[-n_footer:]]
    return [
        rf"\begin{{{kind}}}{width}{{@{{{gaps}}}{formats}@{{}}}}",
        top,
        header,
        middle,
        *rows,
        bottom,
        rf"\end{{{kind}}}\par\medskip",
    ]


def _float(kind: str, caption: str, lines: Sequence[str]) -> str:
    # The widths are estimated for this size, whatever the document's.
    setting = rf"\smallskip\centering\fontsize{{8}}{{9.5}}\selectfont\setlength{{\tabcolsep}}{{{_COLUMN_GAP / 2}pt}}"
    return "\n".join([rf"\begin{{{kind}}}[tp]", caption, setting, *lines, rf"\end{{{kind}}}", ""])
