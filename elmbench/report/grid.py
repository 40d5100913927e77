"""Tables laid out as in the papers: a row a method, a column a case."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from elmbench.analysis.published import Printed
from elmbench.analysis.summary import Case, Summary, bounds, cases, measured_methods, summarise
from elmbench.experiment.scores import CASE
from elmbench.experiment.stored import StoredRun
from elmbench.report.table import Cell, Table, number


def method_titles(run: StoredRun) -> dict[str, str]:
    return {name: method["title"] for name, method in run.manifest["methods"].items()}


def printed_cell(cell: Printed | None) -> Cell:
    return (
        Cell(cell.text + "?" * bool(cell.misprint), cell.value, remark="misprint" * bool(cell.misprint))
        if cell
        else Cell()
    )


class Grid:
    """The methods and cases of a run."""

    def __init__(self, run: StoredRun, task: str | None = None) -> None:
        self.run, self.titles = run, method_titles(run)
        self.cases = [case for case in cases(run) if task in (None, case.task(run))]
        mechanisms = {case.mechanism for case in self.cases} - {"none"}
        self.header = [case.title(run, mechanism=mechanisms != {"mcar"}) for case in self.cases]
        self._mask_note = ["Percentages are of input cells, missing completely at random."] * (mechanisms == {"mcar"})
        statuses = run.scores.groupby([*CASE, "method"]).status.first()
        self._status = {(Case(*key[:3]), key[3]): status for key, status in statuses.items()}
        self._rivals = set(self.titles) - bounds(run)

    def n_splits(self, case: Case) -> int:
        return len(self.run.manifest["datasets"][case.dataset]["splits"])

    def table(
        self,
        name: str,
        title: str,
        column: str,
        statistics: dict[str, str],
        notes: Sequence[str] = (),
        show: Callable[[float], Cell] = number,
        paper: dict[tuple[Case, str], Printed] | None = None,
    ) -> Table:
        """A row for each method and statistic (label: name), and for its figures in `paper`."""
        summary = summarise(self.run.scores, column)
        best = max if column in ("accuracy", "r2") else min
        optional = column.startswith("n_")
        labelled = len(statistics) > 1 or bool(paper)
        rows: list[list[Cell]] = []
        for method in measured_methods(self.run, summary) if optional else self.titles if self.cases else ():
            lines = {
                label: [self._cell(summary, case, method, statistic, show, best) for case in self.cases]
                for label, statistic in statistics.items()
            }
            if paper and any((case, method) in paper for case in self.cases):
                lines["paper"] = [printed_cell(paper.get((case, method))) for case in self.cases]
            for place, (label, cells) in enumerate(lines.items()):
                rows.append([Cell("" if place else self.titles[method]), *[Cell(label)] * labelled, *cells])

        counts = sorted({self.n_splits(case) for case in self.cases})
        basis = f"Over {' or '.join(map(str, counts))} split{'s' * (counts != [1])}"
        basis += ", or n where not all fits succeeded." if any("(n=" in c.text for row in rows for c in row) else "."
        header = ["Method", *["Statistic"] * labelled, *self.header]
        return Table(name, title, header, rows, [basis, *self._mask_note, *notes], stubs=1 + labelled)

    def _cell(
        self,
        summary: Summary,
        case: Case,
        method: str,
        statistic: str,
        show: Callable[[float], Cell],
        pick: Callable[[list[float]], float],
    ) -> Cell:
        if not (found := summary.get((case, method))):
            status = self._status.get((case, method), "not run")
            return Cell("n/a" if status == "ok" else status)
        rivals = [summary[case, rival][statistic] for rival in self._rivals if (case, rival) in summary]
        best = (
            statistic != "std" and method in self._rivals and len(set(rivals)) > 1 and found[statistic] == pick(rivals)
        )
        return with_count(replace(show(found[statistic]), best=best), found["count"], self.n_splits(case))


def with_count(cell: Cell, count: float, expected: int) -> Cell:
    """Say so where a figure rests on fewer splits than the run has."""
    return replace(cell, text=f"{cell.text} (n={count:g})", remark=f"n={count:g}") if count < expected else cell
