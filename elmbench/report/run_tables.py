"""A run's tables, numbered as in the paper that its config names, or else as in the TROP-ELM paper."""

from dataclasses import replace

from elmbench.analysis.gaps import mask_counts
from elmbench.analysis.measure import Measure, default_measure
from elmbench.analysis.published import overall_ratios, printed, ratios_to_printed
from elmbench.analysis.standings import standings
from elmbench.analysis.summary import bounds, measured_methods, summarise
from elmbench.data.case import Case
from elmbench.data.task import CLASSIFICATION, REGRESSION
from elmbench.report.grid import Grid, printed_cell, with_count
from elmbench.report.table import Cell, Table, count, counted, number
from elmbench.results.stored import StoredRun

_SPREAD = {"mean": "mean", "sd": "std"}
_MISPRINT_NOTE = "? marks a printed figure that cannot be right."


def run_tables(run: StoredRun) -> list[Table]:
    grid, paper = Grid(run), run.manifest.config.paper
    regression, classification = Grid(run, REGRESSION), Grid(run, CLASSIFICATION)
    accuracy = classification.table("accuracy", "Test accuracy", "accuracy", _SPREAD)
    log_loss = classification.table("log-loss", "Test log loss", "log_loss", _SPREAD)
    mse = regression.table("mse", "Test MSE in the target's units", "mse", _SPREAD)
    time = grid.table("time", "Mean seconds for one fit", "fit_seconds", {"": "mean"}, _time_notes(run))
    robust = regression.table(
        "mse-robust", "Test MSE of the median and the worst split", "mse", {"median": "median", "worst": "max"}
    )
    if paper == "multi-elm-2021":
        title = "Test MSE of the standardised target"
        standardised = grid.table("mse-standardized", title, "mse_standardized", _SPREAD, paper=printed(paper, "mse"))
        predict = grid.table("predict-time", "Mean seconds to predict the test rows", "predict_seconds", {"": "mean"})
        numbered, others = (
            [_datasets(run), _masks(grid, paper), _sizes(grid), standardised],
            [time, predict, mse, robust],
        )
    else:
        neurons = grid.table("neurons", "Mean number of neurons kept", "n_neurons", {"": "mean"}, show=count)
        errors = [table for table in (mse, accuracy, log_loss) if table.rows] or [mse]
        numbered, others = [_datasets(run), errors[0], time, neurons], [*errors[1:], robust, _masks(grid, None)]
        if paper:
            others.append(_beside_paper(grid, paper))
    numbered = [replace(table, title=f"Table {index}. {table.title}") for index, table in enumerate(numbered, 1)]
    return [table for table in (*numbered, *others, overview(run, default_measure(run))) if table.rows]


def overview(run: StoredRun, measure: Measure) -> Table:
    """All cases in one line a method."""
    name, title = "overview", "Mean ranks"
    if not (found := standings(run, measure)):
        return Table(name, title, [], [])
    titles, shortfalls, times = run.titles, found.shortfalls, found.times
    rows = [
        [Cell(titles[method]), Cell(f"{rank:.2f}", rank), number(shortfalls[method]), number(times[method])]
        for method, rank in found.mean_ranks.items()
    ]
    notes = [f"Mean rank over {counted(found.n_datasets, 'data set')} (1 is best), by the test {measure.title}."]
    notes.append("Times are geometric means." if measure.by_difference else "Ratios and times are geometric means.")
    if unranked := [titles[method] for method in titles if method not in times and method not in bounds(run)]:
        notes.append(f"Without such a score, and so unranked: {', '.join(unranked)}.")
    return Table(name, title, ["Method", "Mean rank", found.shortfall_title, "Fit seconds"], rows, notes)


def _datasets(run: StoredRun) -> Table:
    datasets = list(run.manifest.datasets.values())
    sizes = {
        "Inputs": [dataset.inputs for dataset in datasets],
        "Training rows": [dataset.n_train for dataset in datasets],
        "Test rows": [dataset.n_test for dataset in datasets],
        "All rows": [dataset.n_train + dataset.n_test for dataset in datasets],
    }
    rows = [[Cell(label), *map(count, values)] for label, values in sizes.items()]
    return Table("datasets", "Data sets", ["Size", *(dataset.title for dataset in datasets)], rows)


def _masks(grid: Grid, paper: str | None) -> Table:
    masked = {case: title for case, title in zip(grid.cases, grid.header, strict=True) if case.missing_rate}
    labels = {
        "incomplete_rows": "Incomplete rows",
        "complete_rows": "Complete rows",
        "missing_entries": "Missing cells",
    }
    rows = []
    for quantity, summary in mask_counts(grid.run).items() if masked else ():
        rows.append([Cell(labels[quantity]), Cell("ours"), *(count(summary[case, ""]["mean"]) for case in masked)])
        if paper:
            rows.append(
                [Cell(), Cell("paper"), *(printed_cell(printed(paper, quantity).get((case, ""))) for case in masked)]
            )
    notes = ["Means over the masks drawn, for the whole table."]
    if paper:
        notes.append(_MISPRINT_NOTE)
    return Table("masks", "Missing values", ["Count", "Source", *masked.values()], rows, notes, stubs=2)


def _sizes(grid: Grid) -> Table:
    """The sizes of the first method that has secondary ELMs."""
    sizes = {
        label: summarise(grid.run.scores, column)
        for label, column in (("Primary", "n_neurons"), ("Secondary", "n_secondary"))
    }
    owners = measured_methods(grid.run, sizes["Secondary"])
    rows = [
        [
            Cell(label),
            *(count(found["mean"]) if (found := summary.get((case, method))) else Cell() for case in grid.cases),
        ]
        for method in owners[:1]
        for label, summary in sizes.items()
    ]
    return Table("neurons", "Neurons", ["ELM", *grid.header], rows)


def _time_notes(run: StoredRun) -> list[str]:
    processors = sorted({str(machine.get("cpu")) for machine in run.manifest.machines.values()})
    thread = f"One thread of {' or '.join(processors)}" if processors else "One thread"
    notes = [f"{thread}, tuning included."]
    limits: dict[tuple[str, int], list[str]] = {}
    for name, title in run.titles.items():
        params = {key: value for ran in run.manifest.methods[name].tasks.values() for key, value in ran.params.items()}
        for key in ("tune_rows", "max_rows"):
            if isinstance(limit := params.get(key), int):
                limits.setdefault((key, limit), []).append(title)
    for (key, limit), titles in limits.items():
        verb = "tuned" if key == "tune_rows" else "fitted"
        notes.append(f"{', '.join(titles)}: {verb} on at most {limit} of the training rows.")
    return notes


def _beside_paper(grid: Grid, paper: str) -> Table:
    ours, theirs = summarise(grid.run.scores, "mse"), printed(paper, "mse")
    ratios, overall = ratios_to_printed(grid.run, paper), overall_ratios(grid.run, paper)

    def cells(case: Case, method: str) -> list[Cell]:
        mean = (
            with_count(number(row["mean"]), row["count"], grid.n_splits(case))
            if (row := ours.get((case, method)))
            else Cell()
        )
        ratio = ratios[method].get(case)
        return [mean, printed_cell(theirs.get((case, method))), number(ratio) if ratio else Cell()]

    rows = []
    for method in filter(ratios.__contains__, grid.titles):
        columns = [[Cell(grid.titles[method]), Cell(), Cell()], [Cell("ours"), Cell("paper"), Cell("ratio")]]
        columns += [cells(case, method) for case in grid.cases]
        rows += list(zip(*columns, [Cell(), Cell(), number(overall[method])], strict=True))
    notes = [_MISPRINT_NOTE, "All: the geometric mean of the ratios, without those."]
    return Table(
        "mse-paper", "Mean test MSE beside the paper's", ["Method", "Source", *grid.header, "All"], rows, notes, 2
    )
