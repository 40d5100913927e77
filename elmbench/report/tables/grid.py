"""Tables laid out as in the papers: a row a method, a column a case."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from elmbench.analysis.measure import Measure, imbalanced
from elmbench.analysis.papers.published import Printed
from elmbench.analysis.standings import best_methods
from elmbench.analysis.summary import Summary, measured_methods, summarise
from elmbench.data.case import Case
from elmbench.data.task import Task
from elmbench.errors import listed
from elmbench.report.notes.caveats import score_notes
from elmbench.report.table import DASH_KEY, Cell, Table, mean_and_sd, number
from elmbench.report.tables.training import TrainingScores
from elmbench.results.scores import case_column
from elmbench.results.stored import StoredRun

#: The statistics of a table of scores, by their labels.
SPREAD = {"mean": "mean", "sd": "std"}
MISPRINT_KEY = {"?": "? marks a printed figure that cannot be right."}


def printed_cell(cell: Printed | None) -> Cell:
    if cell is None:
        return Cell()
    return Cell(f"{cell.text}?", cell.value, remark="misprint") if cell.misprint else Cell(cell.text, cell.value)


def absences(run: StoredRun) -> Callable[[Case, str], str]:
    """Says why a case and method have no figure."""
    statuses: dict[tuple[Case, str], str] = {}
    for case, method, status in zip(
        case_column(run.scores), run.scores.method.tolist(), run.scores.status.tolist(), strict=True
    ):
        statuses.setdefault((case, method), "n/a" if status == "ok" else status)
    return lambda case, method: statuses.get((case, method), "not run")


def imbalance_notes(run: StoredRun, measure: Measure) -> list[str]:
    shown = {metric.name for metric in measure.metrics}
    if not (datasets := imbalanced(run)) or not shown & {"accuracy", "balanced_accuracy"}:
        return []
    opening = (
        f"The classes of {listed(datasets)} are imbalanced, so plain accuracy flatters a model that ignores a rare one"
    )
    return [f"{opening}; see balanced accuracy." if "accuracy" in shown else f"{opening}."]


class Grid:
    """The methods and cases of a run."""

    def __init__(self, run: StoredRun, task: Task | None = None) -> None:
        self.cases = [case for case in run.cases if task in (None, run.task(case))]
        self.run, self.titles = run.on_datasets({case.dataset for case in self.cases}), run.titles
        only_mcar = {corruption.kind for case in self.cases for corruption in case.corruption_levels} == {"mcar"}
        self.header = [run.case_title(case, kinds=not only_mcar) for case in self.cases]
        self._mask_note = ["Percentages are of input cells, missing completely at random."] if only_mcar else []
        self._absent = absences(run)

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
        # Only some methods have neurons to count; every method should have a score and a time.
        methods = measured_methods(self.run, summary) if column.startswith("n_") else list(self.titles)
        stubs = ["Method", "Statistic"] if len(statistics) > 1 or paper else ["Method"]
        cells = {statistic: self._cells(summary, column, statistic, show) for statistic in statistics.values()}
        rows: list[list[Cell]] = []
        for method in methods if self.cases else ():
            lines = {
                label: [cells[statistic][case, method] for case in self.cases]
                for label, statistic in statistics.items()
            }
            if paper and any((case, method) in paper for case in self.cases):
                lines["paper"] = [printed_cell(paper.get((case, method))) for case in self.cases]
            for place, (label, line) in enumerate(lines.items()):
                labels = [Cell("" if place else self.titles[method]), Cell(label)]
                rows.append([*labels[: len(stubs)], *line])
        notes = [
            self._basis(summary),
            *(score_notes(self.run, [self.run.metrics[column]]) if column in self.run.metrics else ()),
            *self._mask_note,
            *notes,
        ]
        table = Table(name, title, [*stubs, *self.header], rows, notes, stubs=len(stubs))
        if statistics == SPREAD and not paper:
            if training := TrainingScores(self.run, self.run.scores, self.run.metrics.get(column)):
                return self._beside_training(table, training, cells)
            joined = [
                [Cell(self.titles[m]), *(_joined(cells["mean"][case, m], cells["std"][case, m]) for case in self.cases)]
                for m in methods
            ]
            notes = ["Mean ± standard deviation.", *notes]
            return replace(table, for_print=Table(name, title, ["Method", *self.header], joined, notes).upright())
        return replace(table, for_print=table.upright()).with_keys(MISPRINT_KEY if paper else {})

    def _beside_training(
        self, test: Table, training: TrainingScores, cells: dict[str, dict[tuple[Case, str], Cell]]
    ) -> Table:
        """Two rows for each case, and a column for each method."""
        rows = []
        for case, title in zip(self.cases, self.header, strict=True):
            rows.append([Cell(title), Cell("Training"), *(training.cell(case, method) for method in self.titles)])
            tested = (_joined(cells["mean"][case, method], cells["std"][case, method]) for method in self.titles)
            rows.append([Cell(), Cell("Test"), *tested])
        header, notes = ["Data set", "Rows", *self.titles.values()], ["Mean ± standard deviation.", *test.notes]
        title = test.title.replace("Test", "Training and test", 1)
        return Table(test.name, title, header, rows, notes, stubs=2, rows_share_units=True).with_keys(DASH_KEY)

    def _basis(self, summary: Summary) -> str:
        counts = sorted({self.n_splits(case) for case in self.cases})
        basis = "Over 1 split" if counts == [1] else f"Over {' or '.join(map(str, counts))} splits"
        if any(row["count"] < self.n_splits(case) for (case, _), row in summary.items() if case in self.cases):
            return f"{basis}, or n where not all fits have a score."
        return f"{basis}."

    def _cells(
        self, summary: Summary, column: str, statistic: str, show: Callable[[float], Cell]
    ) -> dict[tuple[Case, str], Cell]:
        cells = {}
        for case in self.cases:
            rows = {method: summary[case, method] for method in self.titles if (case, method) in summary}
            values = {method: row[statistic] for method, row in rows.items()}
            best = set() if statistic == "std" else best_methods(self.run, values, self.run.metrics.get(column))
            for method in self.titles:
                if method in rows:
                    cell = replace(show(values[method]), best=method in best)
                    cells[case, method] = with_count(cell, rows[method]["count"], self.n_splits(case))
                else:
                    cells[case, method] = Cell(self._absent(case, method))
        return cells


def _joined(mean: Cell, sd: Cell) -> Cell:
    if mean.value is None or sd.value is None:
        return mean
    both = mean_and_sd(mean.value, sd.value, f"({mean.remark})" if mean.remark else "")
    return replace(both, best=mean.best, remark=mean.remark)


def with_count(cell: Cell, count: float, expected: int) -> Cell:
    """Say so where a figure rests on fewer splits than the run has."""
    return replace(cell, text=f"{cell.text} (n={count:g})", remark=f"n={count:g}") if count < expected else cell
