"""Tables laid out as in the papers: a row a method, a column a case."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from elmbench.analysis.published import Printed
from elmbench.analysis.summary import Summary, bounds, measured_methods, summarise
from elmbench.data.case import Case
from elmbench.data.task import Task
from elmbench.report.table import Cell, Table, number
from elmbench.results.metrics import METRICS
from elmbench.results.scores import CASE
from elmbench.results.stored import StoredRun


def printed_cell(cell: Printed | None) -> Cell:
    if cell is None:
        return Cell()
    return Cell(f"{cell.text}?", cell.value, remark="misprint") if cell.misprint else Cell(cell.text, cell.value)


class Grid:
    """The methods and cases of a run."""

    def __init__(self, run: StoredRun, task: Task | None = None) -> None:
        self.run, self.titles = run, run.titles
        self.cases = [case for case in run.cases if task in (None, run.task(case))]
        only_mcar = {dose.kind for case in self.cases for dose in case.doses} == {"mcar"}
        self.header = [run.case_title(case, kinds=not only_mcar) for case in self.cases]
        self._mask_note = ["Percentages are of input cells, missing completely at random."] if only_mcar else []
        statuses = run.scores.groupby([*CASE, "method"]).status.first()
        self._status = {(Case(*key[:-1]), key[-1]): status for key, status in statuses.items()}
        self._rivals = set(self.titles) - bounds(run)

    def n_splits(self, case: Case) -> int:
        return len(self.run.manifest.datasets[case.dataset].splits)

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
        best = max if column in METRICS and METRICS[column].higher_is_better else min
        # Only some methods have neurons to count; every method should have a score and a time.
        methods = measured_methods(self.run, summary) if column.startswith("n_") else list(self.titles)
        stubs = ["Method", "Statistic"] if len(statistics) > 1 or paper else ["Method"]
        rows: list[list[Cell]] = []
        for method in methods if self.cases else ():
            lines = {
                label: [self._cell(summary, case, method, statistic, show, best) for case in self.cases]
                for label, statistic in statistics.items()
            }
            if paper and any((case, method) in paper for case in self.cases):
                lines["paper"] = [printed_cell(paper.get((case, method))) for case in self.cases]
            for place, (label, cells) in enumerate(lines.items()):
                labels = [Cell("" if place else self.titles[method]), Cell(label)]
                rows.append([*labels[: len(stubs)], *cells])
        notes = [self._basis(summary), *self._mask_note, *notes]
        return Table(name, title, [*stubs, *self.header], rows, notes, stubs=len(stubs))

    def _basis(self, summary: Summary) -> str:
        counts = sorted({self.n_splits(case) for case in self.cases})
        basis = "Over 1 split" if counts == [1] else f"Over {' or '.join(map(str, counts))} splits"
        if any(row["count"] < self.n_splits(case) for (case, _), row in summary.items() if case in self.cases):
            return f"{basis}, or n where not all fits succeeded."
        return f"{basis}."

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
