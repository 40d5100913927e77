"""A table in the terminal, Markdown and CSV. Users' names stay plain text in each."""

import csv
import math
import re
import textwrap
from dataclasses import replace
from io import StringIO

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from elmbench.files import csv_text
from elmbench.report.table import Cell, Table

_USUAL_WIDTH = 80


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
        for place, row in enumerate(table.rows):
            if table.footer and place == len(table.rows) - table.footer:
                shown.add_row()
            shown.add_row(*(_on_terminal(row[i]) for i in panel))
        console.print(shown, "")
    starred = ["* marks the best entry."] if any(cell.best for row in table.rows for cell in row) else []
    if notes := [*starred, *table.notes]:
        console.print(Text(textwrap.fill(" ".join(notes), console.width, break_on_hyphens=False)), "", sep="\n")


def lines_needed(table: Table) -> int:
    """About as many as `print_table` takes on a terminal of the usual width."""
    n_panels = len(list(table.panels(_USUAL_WIDTH)))
    return n_panels * (len(table.rows) + 3) + len(" ".join(table.notes)) // _USUAL_WIDTH + 3


def _on_terminal(cell: Cell) -> Text:
    return Text(f"*{cell.text}", "bold") if cell.best else Text(cell.text)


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
    table = _with_spreads_apart(table)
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


def _with_spreads_apart(table: Table) -> Table:
    """Each column of means ± deviations is followed by one of its deviations."""
    spread = {i for row in table.rows for i, cell in enumerate(row) if cell.spread is not None}
    header: list[str] = []
    rows: list[list[Cell]] = [[] for _ in table.rows]
    for i, title in enumerate(table.header):
        header += [title, f"{title} sd"] if i in spread else [title]
        for cells, row in zip(rows, table.rows, strict=True):
            cells.append(row[i])
            if i in spread:
                sd = row[i].spread
                cells.append(Cell() if sd is None or math.isnan(sd) else Cell(value=sd))
    return replace(table, header=header, rows=rows)
