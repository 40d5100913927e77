"""A table in the terminal, Markdown, CSV and LaTeX. Users' names stay plain text in each."""

import csv
import re
import textwrap
from io import StringIO

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from elmbench.files import csv_text
from elmbench.report.latex_text import latex_text
from elmbench.report.table import Cell, Table

#: Characters of small type that fit the text width of LaTeX's article class.
_LATEX_WIDTH = 68


def print_table(table: Table, console: Console) -> None:
    """In as many panels as the terminal's width needs. The best entry is bold and starred."""
    console.print(Text(table.title, style="bold"))
    for panel in table.panels(console.width):
        shown = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
        for i in panel:
            shown.add_column(
                Text(table.header[i]), justify="left" if i in table.text_columns else "right", overflow="fold"
            )
        spaced = table.is_prose and any(sum(len(cell.text) for cell in row) > console.width for row in table.rows)
        shown.leading = int(spaced)
        for row in table.rows:
            shown.add_row(*(Text(f"*{row[i].text}", "bold") if row[i].best else Text(row[i].text) for i in panel))
        console.print(shown, "")
    starred = ["* marks the best entry."] if any(cell.best for row in table.rows for cell in row) else []
    if notes := [*starred, *table.notes]:
        console.print(Text(textwrap.fill(" ".join(notes), console.width, break_on_hyphens=False)), "", sep="\n")


def to_markdown(table: Table) -> str:
    def line(cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |"

    def shown(cell: Cell) -> str:
        return f"**{_markdown(cell.text)}**" if cell.best else _markdown(cell.text)

    lines = [
        f"**{_markdown(table.title)}**",
        "",
        line([_markdown(title) for title in table.header]),
        line(["---" if i in table.text_columns else "--:" for i in range(len(table.header))]),
        *(line([shown(cell) for cell in row]) for row in table.rows),
    ]
    if table.notes:
        lines += ["", _markdown(" ".join(table.notes))]
    return "\n".join(lines) + "\n"


def _markdown(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"([\\`*_|\[\]~$])", r"\\\1", text)


def to_csv(table: Table) -> str:
    """Every row is labelled in full, and last rows hold the remarks and name the best of each column."""
    rows: list[list[object]] = [[csv_text(title) for title in table.header]]
    best: list[list[str]] = [[] for _ in table.header]
    label, labels = "", []
    for row in table.rows:
        labels.append(label := row[0].text or label)
        rows.append([csv_text(label), *(csv_text(c.text) if c.value is None else c.value for c in row[1:])])
        for names, cell in zip(best, row, strict=True):
            if cell.best and label not in names:
                names.append(label)
    remarks = [
        [f"{label}: {cell.remark}" for label, row in zip(labels, table.rows, strict=True) if (cell := row[i]).remark]
        for i in range(len(best))
    ]
    if any(remarks):
        rows.append(["remarks", *(csv_text("; ".join(dict.fromkeys(found))) for found in remarks[1:])])
    if any(best):
        rows.append(["best", *(csv_text(", ".join(names)) for names in best[1:])])
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def to_latex(table: Table, booktabs: bool = False, label_prefix: str = "") -> str:
    r"""Floats to \input, which need no package. A table too large for a page goes on in further floats."""

    def shown(cell: Cell) -> str:
        if table.is_prose:
            return rf"{{\raggedright {latex_text(cell.text)}\par}}"
        return rf"\textbf{{{latex_text(cell.text)}}}" if cell.best else latex_text(cell.text)

    floats: list[list[str]] = [[]]
    for panel in table.panels(_LATEX_WIDTH):
        for start in range(0, max(len(table.rows), 1), 36):
            lines = [
                rf"\begin{{tabular}}{{{_latex_columns(table, panel)}}}\hline",
                " & ".join(latex_text(table.header[i]) for i in panel) + r" \\ \hline",
                *(" & ".join(shown(row[i]) for i in panel) + r" \\" for row in table.rows[start : start + 36]),
                r"\hline\end{tabular}\par\medskip",
            ]
            if floats[-1] and len(floats[-1]) + len(lines) > 44:
                floats.append([])
            floats[-1] += lines
    floats[-1].append(rf"\parbox{{\linewidth}}{{{latex_text(' '.join(table.notes))}}}")
    caption = latex_text(re.sub(r"^Table \d+\. ", "", table.title))  # LaTeX numbers its tables itself
    return "".join(
        "\n".join(
            [
                r"\begin{table}[htbp]\centering\footnotesize",
                rf"\caption{{{caption}{' (continued)' if index else ''}}}\smallskip",
                *lines,
                "\\end{table}\n",
            ]
        )
        for index, lines in enumerate(floats)
    )


def _latex_columns(table: Table, panel: list[int]) -> str:
    if not table.is_prose:
        return "".join("l" if i in table.text_columns else "r" for i in panel)
    weights = [max(len(row[i].text) for row in table.rows) ** 0.5 for i in panel]
    shares = [0.88 * weight / sum(weights) for weight in weights]
    return "".join(rf"p{{{share:.2f}\linewidth}}" for share in shares)
