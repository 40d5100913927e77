"""A run's tables, laid out as in Miche et al. (2011): a row a method, a column a data set."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from elmbench.analysis.published import overall_ratios, printed, ratios_to_printed
from elmbench.analysis.summary import Case, cases, summarise
from elmbench.experiment.scores import CASE
from elmbench.experiment.stored import StoredRun
from elmbench.report.table import Cell, Table, count, number


def run_tables(run: StoredRun) -> list[Table]:
    grid = Grid(run)
    tables = [
        _datasets(run),
        grid.table("mse", "Table 2. Test MSE in the target's units", "mse", {"mean": "mean", "sd": "std"}),
        grid.table("time", "Table 3. Mean seconds for one fit", "fit_seconds", {"": "mean"}, notes=_time_notes(run)),
        grid.table("neurons", "Table 4. Mean number of neurons kept", "n_neurons", {"": "mean"}, show=count),
        grid.table(
            "mse-robust", "Test MSE of the median and the worst split", "mse", {"median": "median", "worst": "max"}
        ),
    ]
    if paper := run.manifest["config"].get("paper"):
        tables.append(_beside_paper(grid, paper))
    return [table for table in tables if table.rows]


class Grid:
    """The methods and cases of a run."""

    def __init__(self, run: StoredRun) -> None:
        self.run, self.cases = run, cases(run)
        self.titles = {name: method["title"] for name, method in run.manifest["methods"].items()}
        self.header = [self.case_title(case) for case in self.cases]
        statuses = run.scores.groupby([*CASE, "method"]).status.first()
        self._status = {(Case(*key[:3]), key[3]): status for key, status in statuses.items()}

    def case_title(self, case: Case) -> str:
        return str(self.run.manifest["datasets"][case.dataset]["title"])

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
    ) -> Table:
        """One row for each method and statistic (label: name), with the lowest of each column marked."""
        summary = summarise(self.run.scores, column)
        methods = [m for m in self.titles if column != "n_neurons" or any((case, m) in summary for case in self.cases)]

        def cell(case: Case, method: str, statistic: str) -> Cell:
            if (case, method) not in summary:
                status = self._status.get((case, method), "not run")
                return Cell("n/a" if status == "ok" else status)
            found = summary[case, method]
            rivals = [summary[case, m][statistic] for m in methods if (case, m) in summary]
            best = statistic != "std" and len(rivals) > 1 and found[statistic] == min(rivals)
            shown = replace(show(found[statistic]), best=best)
            partial = found["count"] < self.n_splits(case)
            return replace(shown, text=f"{shown.text} (n={found['count']})") if partial else shown

        labelled = len(statistics) > 1
        rows = [
            [
                Cell("" if place else self.titles[method]),
                *[Cell(label)] * labelled,
                *(cell(case, method, statistic) for case in self.cases),
            ]
            for method in methods
            for place, (label, statistic) in enumerate(statistics.items())
        ]
        counts = sorted({self.n_splits(case) for case in self.cases})
        basis = f"Over {' or '.join(map(str, counts))} split{'s' * (counts != [1])}"
        basis += ", or n where not all fits succeeded." if any("(n=" in c.text for row in rows for c in row) else "."
        header = ["Method", *["Statistic"] * labelled, *self.header]
        return Table(name, title, header, rows, [basis, *notes], stubs=1 + labelled)


def _datasets(run: StoredRun) -> Table:
    datasets = list(run.manifest["datasets"].values())
    labels = {"Inputs": "inputs", "Training rows": "n_train", "Test rows": "n_test"}
    rows = [[Cell(label), *(count(dataset[key]) for dataset in datasets)] for label, key in labels.items()]
    return Table("datasets", "Table 1. Data sets", ["Size", *(dataset["title"] for dataset in datasets)], rows)


def _time_notes(run: StoredRun) -> list[str]:
    processors = sorted({str(machine.get("cpu")) for machine in run.manifest["machines"].values()})
    notes = [f"One thread{' of ' * bool(processors)}{' or '.join(processors)}, tuning included."]
    limits: dict[tuple[str, int], list[str]] = {}
    for method in run.manifest["methods"].values():
        for key in ("tune_rows", "max_rows"):
            if limit := method["params"].get(key):
                limits.setdefault((key, limit), []).append(method["title"])
    for (key, limit), titles in limits.items():
        verb = "tuned" if key == "tune_rows" else "fitted"
        notes.append(f"{', '.join(titles)}: {verb} on at most {limit} of the training rows.")
    return notes


def _beside_paper(grid: Grid, paper: str) -> Table:
    ours, theirs = summarise(grid.run.scores, "mse"), printed(paper, "mse")
    ratios, overall = ratios_to_printed(grid.run, paper), overall_ratios(grid.run, paper)

    def cells(case: Case, method: str) -> list[Cell]:
        mean = number(ours[case, method]["mean"]) if (case, method) in ours else Cell()
        if not (cell := theirs.get((case, method))):
            return [mean, Cell(), Cell()]
        ratio = ratios[method].get(case)
        return [mean, Cell(cell.text + "?" * bool(cell.misprint), cell.value), number(ratio) if ratio else Cell()]

    rows = []
    for method in filter(ratios.__contains__, grid.titles):
        columns = [[Cell(grid.titles[method]), Cell(), Cell()], [Cell("ours"), Cell("paper"), Cell("ratio")]]
        columns += [cells(case, method) for case in grid.cases]
        rows += list(zip(*columns, [Cell(), Cell(), number(overall[method])], strict=True))
    note = "? marks a printed figure that cannot be right. All: the geometric mean of the ratios, without those."
    return Table(
        "mse-paper", "Mean test MSE beside the paper's", ["Method", "Source", *grid.header, "All"], rows, [note], 2
    )
