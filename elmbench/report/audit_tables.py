"""The audit as tables: the printed cells beside ours, the misprints, and the claims."""

from collections.abc import Callable

from elmbench.analysis.claims import Judgement, judge_paper
from elmbench.analysis.gaps import PAPER_SPLITS, Gap, gaps
from elmbench.analysis.published import PAPERS, about
from elmbench.report.grid import printed_cell, with_count
from elmbench.report.table import Cell, Table, count, number
from elmbench.results.stored import StoredRun

_QUANTITIES = {
    "mse": "mean MSE",
    "mse_std": "standard deviation of the MSE",
    "seconds": "seconds for one fit",
    "n_neurons": "neurons kept",
    "incomplete_rows": "incomplete rows",
    "complete_rows": "complete rows",
    "missing_entries": "missing cells",
}


def audited_papers(run: StoredRun) -> list[str]:
    """The papers of whose cells the run has at least one."""
    return [paper for paper in PAPERS if "mse" in gaps(run, paper)]


def cell_tables(run: StoredRun, paper: str) -> list[Table]:
    found, short = gaps(run, paper), about(paper)["short"]
    tables = [_cells(run, paper, quantity, cells) for quantity, cells in found.items()]
    misprints = [
        [
            Cell(", ".join(filter(None, [run.case_title(gap.case, kinds=False), gap.method, _QUANTITIES[quantity]]))),
            Cell(gap.theirs.text),
            Cell(gap.theirs.misprint),
        ]
        for quantity, cells in found.items()
        for gap in cells
        if gap.theirs.misprint
    ]
    if misprints:
        tables.append(
            Table(
                f"audit-{paper}-misprints",
                f"{short}: misprints",
                ["Cell", "Printed", "Why it cannot be right"],
                misprints,
                stubs=3,
            )
        )
    return tables


def claims_table(run: StoredRun, paper: str) -> Table:
    def row(judgement: Judgement) -> list[Cell]:
        basis = f"Rule: {judgement.rule}. This run: {judgement.evidence}."
        return [Cell(judgement.claim.says), Cell(judgement.verdict), Cell(basis)]

    rows = [row(judgement) for judgement in judge_paper(run, paper)]
    header = ["Claim", "Verdict", "Basis"]
    return Table(
        f"audit-{paper}-claims",
        f"{about(paper)['short']}: claims",
        header,
        rows,
        [f"{about(paper)['citation']}."],
        stubs=3,
    )


def _cells(run: StoredRun, paper: str, quantity: str, cells: list[Gap]) -> Table:
    titles = run.titles
    columns: dict[str, Callable[[Gap], Cell]] = {}
    if any(gap.method for gap in cells):
        columns["Method"] = lambda gap: Cell(titles[gap.method])
        cells = sorted(cells, key=lambda gap: list(titles).index(gap.method))
    columns["Data set"] = lambda gap: Cell(run.case_title(gap.case, kinds=False))
    stubs = len(columns)
    show = number if quantity in ("mse", "mse_std", "seconds") else count
    columns["Paper"] = lambda gap: printed_cell(gap.theirs)
    columns["Ours"] = lambda gap: with_count(show(gap.ours), gap.splits, PAPER_SPLITS)
    columns["Ratio"] = lambda gap: number(gap.ours / gap.theirs.value)
    if quantity == "seconds":
        notes = ["The paper's times are from another machine."]
    else:
        columns["Gap"] = lambda gap: Cell() if gap.errors is None else Cell(f"{gap.errors:+.1f}", gap.errors)
        notes = ["Gap: ours less the paper's, in standard errors."]
    if any(gap.theirs.misprint for gap in cells):
        notes.append("? marks a misprint.")
    rows = [[cell_of(gap) for cell_of in columns.values()] for gap in cells]
    title = f"{about(paper)['short']}: {_QUANTITIES[quantity]}"
    return Table(f"audit-{paper}-{quantity.replace('_', '-')}", title, list(columns), rows, notes, stubs)
