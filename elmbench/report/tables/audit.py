"""The audit as tables: the verdicts, their rules, the printed cells beside ours, and the misprints."""

from collections.abc import Callable
from itertools import product

from elmbench.analysis.papers.evidence import in_own_tables
from elmbench.analysis.papers.gaps import Gap, gaps
from elmbench.analysis.papers.published import PAPERS, about, paper_cases, printed
from elmbench.analysis.papers.spread import PAPER_SPLITS, cell_spreads
from elmbench.analysis.papers.verdicts import UNDECIDED, Judgement, judge_paper
from elmbench.errors import counted
from elmbench.report.table import Cell, Table, count, number
from elmbench.report.tables.grid import printed_cell, with_count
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
#: The quantities that chance moves, each with its column of the scores and its statistic.
_SPREAD_QUANTITIES = {"mse": ("mse", "mean"), "mse_std": ("mse", "std"), "n_neurons": ("n_neurons", "mean")}


def audited_papers(run: StoredRun) -> list[str]:
    """The papers of whose cells the run has at least one."""
    candidates = [paper for paper in PAPERS if set(paper_cases(paper)) & set(run.cases)]
    return [paper for paper in candidates if "mse" in gaps(run, paper)]


def cell_tables(run: StoredRun, paper: str) -> list[Table]:
    found, short = gaps(run, paper), about(paper)["short"]
    tables = [table for quantity in _SPREAD_QUANTITIES if (table := spread_table(run, paper, quantity)).rows]
    tables += [_cells(run, paper, quantity, cells) for quantity, cells in found.items()]
    misprints = [
        [
            Cell(", ".join(filter(None, [run.case_title(gap.case, kinds=False), gap.method, _QUANTITIES[quantity]]))),
            Cell(gap.theirs.text),
            Cell("; probably ".join(filter(None, [gap.theirs.misprint, gap.theirs.mended]))),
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


def claim_tables(run: StoredRun, paper: str) -> tuple[Table, Table]:
    """The verdicts, without rows if no claim can be judged; and the rule and the details of every claim."""
    judgements = judge_paper(run, paper)
    return verdicts_table(paper, judgements), _rules(paper, judgements)


def verdicts_table(paper: str, judgements: list[Judgement]) -> Table:
    """If the paper's data can be read in several ways, each has a column."""
    facts, judged = about(paper), [judgement for judgement in judgements if judgement.verdict != UNDECIDED]
    readings, rows = list(facts.get("readings", ())), []
    for says in dict.fromkeys(it.claim.says for it in judged):
        own = [it for it in judgements if it.claim.says == says]
        texts = [f"{it.verdict}: {it.evidence}" for it in own] if readings else [str(own[0]), own[0].evidence]
        rows.append([*map(Cell, [says, *texts, in_own_tables(paper, own[0].claim)])])
    notes = ["Last column: the same rule applied to the paper's own tables, without a significance test."]
    if any(it.has_range for it in judged):
        notes.append("Ours are the median, and in brackets the range, of repeats of the experiment.")
    header = ["Claim", *(readings or ["Verdict", "Evidence"]), "In the paper"]
    notes += [*_elsewhere(paper, judgements), facts["caveat"]]
    return Table(f"audit-{paper}-claims", f"{facts['short']}: claims", header, rows, notes, stubs=len(header))


def _elsewhere(paper: str, judgements: list[Judgement]) -> list[str]:
    """Where to find the verdicts that this run cannot give."""
    facts, judged = about(paper), {it.claim.says for it in judgements if it.verdict != UNDECIDED}
    left: dict[str, set[str]] = {}
    for claim in (it.claim for it in judgements if it.claim.says not in judged):
        left.setdefault(claim.config or facts["configs"][0], set()).add(claim.says)
    notes = [f"For {counted(len(it), 'more claim')}, run: elmbench audit baseline:{name}." for name, it in left.items()]
    return notes + [f"No run judges the claim that {it['says']}: {it['why']}." for it in facts["beyond_runs"]]


def _rules(paper: str, judgements: list[Judgement]) -> Table:
    def basis(judgement: Judgement) -> str:
        claim = judgement.claim
        rule = f"Rule: {'; '.join(filter(None, [claim.rule(len(claim.cases(paper))), claim.reason]))}."
        if judgement.verdict == UNDECIDED:
            return f"{rule} Not in this run: {judgement.evidence}."
        return f"{rule} From {judgement.details}."

    facts = about(paper)
    rows = [[Cell(". ".join(filter(None, [it.claim.says, it.claim.reading]))), Cell(basis(it))] for it in judgements]
    title = f"{facts['short']}: how each claim is judged"
    return Table(f"audit-{paper}-rules", title, ["Claim", "Basis"], rows, [f"{facts['citation']}."], stubs=2)


def spread_table(run: StoredRun, paper: str, quantity: str) -> Table:
    """Each printed cell beside the median and the range of several experiments."""
    column, statistic = _SPREAD_QUANTITIES[quantity]
    cells, titles, rows = printed(paper, quantity), run.titles, []
    spreads = (
        cell_spreads(run, paper, about(paper)["metric"] if column == "mse" else column, statistic) if cells else {}
    )
    show, last = count if quantity == "n_neurons" else number, None
    for method, case in product(titles, run.cases):
        if (cell := cells.get((case, method))) and (spread := spreads.get((case, method))):
            within = "" if not cell.credible else "yes" if spread.holds(cell.credible) else "no"
            labels = [Cell("" if method == last else titles[method]), Cell(run.case_title(case, kinds=False))]
            rows.append([*labels, printed_cell(cell), *map(show, spread), Cell(within)])
            last = method
    notes = ["Within: the range holds a value that rounds to the paper's."]
    if any(cell.misprint for key, cell in cells.items() if key in spreads):
        notes.append("? marks a misprint, which is judged as corrected or not at all.")
    header = ["Method", "Data set", "Paper", "Median", "Lowest", "Highest", "Within"]
    title = f"{about(paper)['short']}: {_QUANTITIES[quantity]}, over experiments of ten splits"
    return Table(f"audit-{paper}-{quantity.replace('_', '-')}-spread", title, header, rows, notes, stubs=2)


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
