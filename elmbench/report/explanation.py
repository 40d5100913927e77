"""What `explain` shows and writes."""

from pathlib import Path

from elmbench.analysis.importance import Explanation
from elmbench.report.formats.html import to_html
from elmbench.report.notes.findings import Findings
from elmbench.report.table import Cell, Table, format_number, number
from elmbench.report.write import report_files
from elmbench.writing.writer import Writer


def explanation_findings(found: Explanation) -> Findings:
    top, metric = found.importances.iloc[0], found.metric
    sentences = [f"On these {found.n_rows} rows, the {metric.title} of {found.method} is {format_number(found.error)}."]
    if top.importance <= 0:
        return Findings([*sentences, "Shuffling a column does not make it worse, so no column helps on these rows."])
    change = "lowers" if metric.higher_is_better else "raises"
    amount = format_number(top.importance)
    return Findings([*sentences, f"It relies most on {top.column!r}: shuffling that column {change} it by {amount}."])


def importance_table(found: Explanation) -> Table:
    change = "Fall" if found.metric.higher_is_better else "Rise"
    rows = [[Cell(row.column), number(row.importance), number(row.sd, 2)] for row in found.importances.itertuples()]
    notes = [
        "Each column is shuffled in turn, several times. Columns that carry the same information can hide each "
        "other's importance, and an important column need not be a cause."
    ]
    header = ["Column", f"{change} in {found.metric.title}", "Standard deviation"]
    return Table("importance", "Permutation importance", header, rows, notes)


def write_explanation(found: Explanation, folder: Path, writer: Writer) -> None:
    from elmbench.report.figures import draw_effects

    table, pictures = importance_table(found), draw_effects(found)
    html = to_html(f"elmbench explain: {found.method}", explanation_findings(found), [table, *pictures], {})
    writer.write_folder(folder, [report_files([table], pictures, html, False, folder.resolve().name)])
