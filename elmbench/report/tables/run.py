"""A run's tables, numbered as in the paper that its config names, or else as in the TROP-ELM paper."""

from collections.abc import Sequence
from dataclasses import replace

from elmbench.analysis.measure import Measure, default_measure
from elmbench.analysis.papers.gaps import mask_counts
from elmbench.analysis.papers.published import overall_ratios, printed, ratios_to_printed
from elmbench.analysis.standings import Standings, standings
from elmbench.analysis.summary import bounds, measured_methods, summarise
from elmbench.data.case import Case
from elmbench.data.task import REGRESSION
from elmbench.errors import counted
from elmbench.report.notes.protocol import machine_notes
from elmbench.report.table import Cell, Table, count, number
from elmbench.report.tables.grid import MISPRINT_KEY, SPREAD, Grid, imbalance_notes, printed_cell, with_count
from elmbench.report.tables.noise import noise_table
from elmbench.report.tables.series import series_tables
from elmbench.report.tables.tuned import tuning_tables
from elmbench.results.metrics import METRICS, Metric
from elmbench.results.stored import StoredRun

#: Below this many data sets, the χ² distribution is a poor guide to Friedman's statistic.
_MANY_FOR_FRIEDMAN = 10


def run_tables(run: StoredRun) -> list[Table]:
    grid, paper, measure = Grid(run), run.manifest.config.paper, default_measure(run)
    shown = dict.fromkeys([*measure.metrics, METRICS["accuracy"], METRICS["log_loss"]])
    if run.scores.mase.notna().any():
        shown[METRICS["mase"]] = None
    scores = [table for table in (_scores(run, metric) for metric in shown) if table.rows]
    extremes = {"median": "median", "worst": "max"}
    robust = Grid(run, REGRESSION).table("mse-robust", "Test MSE of the median and the worst split", "mse", extremes)
    if paper == "multi-elm-2021":
        title = "Test MSE of the standardised target"
        standardised = grid.table("mse-standardized", title, "mse_standardized", SPREAD, paper=printed(paper, "mse"))
        predict = grid.table("predict-time", "Mean seconds to predict the test rows", "predict_seconds", {"": "mean"})
        numbered = [_datasets(run), _masks(grid, paper), _sizes(grid), standardised]
        others = [_times(grid), predict, *scores, robust]
    else:
        neurons = grid.table("neurons", "Mean number of neurons kept", "n_neurons", {"": "mean"}, show=count)
        numbered = [_datasets(run), *scores[:1], _times(grid), neurons]
        others = [*scores[1:], robust, _masks(grid, None)]
        if paper:
            others.append(_beside_paper(grid, paper))
    numbered = [replace(table, title=f"Table {index}. {table.title}") for index, table in enumerate(numbered, 1)]
    closing = [*tuning_tables(run), *series_tables(run), noise_table(run, measure), overview(run, measure)]
    return [table for table in (*numbered, *others, *closing) if table.rows]


def metric_tables(run: StoredRun, measures: Sequence[Measure]) -> list[Table]:
    """What `--metric` asks for."""
    scores = [_scores(run, metric) for measure in measures for metric in measure.metrics]
    overviews = [overview(run, measure, place) for place, measure in enumerate(measures)]
    others = [_times(Grid(run)), *tuning_tables(run), *series_tables(run), noise_table(run, measures[0])]
    return [table for table in (*scores, *others, *overviews) if table.rows]


def numbered_name(stem: str, place: int, measure: Measure) -> str:
    """A table of the first measure goes by its stem, and those of further ones add theirs."""
    return f"{stem}-{measure.name}" if place else stem


def _scores(run: StoredRun, metric: Metric) -> Table:
    title = "Test MSE in the target's units" if metric.name == "mse" else f"Test {metric.title}"
    return Grid(run, metric.task).table(
        metric.slug, title, metric.name, SPREAD, imbalance_notes(run, Measure((metric,)))
    )


def _times(grid: Grid) -> Table:
    return grid.table("time", "Mean seconds for one fit", "fit_seconds", {"": "mean"}, _time_notes(grid.run))


def overview(run: StoredRun, measure: Measure, place: int = 0) -> Table:
    """All cases in one line a method."""
    name, title = numbered_name("overview", place, measure), "Mean ranks"
    if not (found := standings(run, measure)):
        return Table(name, title, [], [])
    titles, shortfalls, times = run.titles, found.shortfalls, found.times
    rows = [
        [Cell(titles[method]), Cell(f"{rank:.2f}", rank), number(shortfalls[method]), number(times[method])]
        for method, rank in found.mean_ranks.items()
    ]
    notes = [f"Mean rank over {counted(found.n_datasets, 'data set')} (1 is best), by the test {measure.title}."]
    if found.goes_by_median:
        notes.append("The distance from the best is a median, and times are geometric means.")
    else:
        notes.append("Times are geometric means." if measure.by_difference else "Ratios and times are geometric means.")
    if found.n_datasets > 1:
        notes.append(friedman_note(found))
    if unranked := [titles[method] for method in titles if method not in times and method not in bounds(run)]:
        notes.append(f"Without such a score, and so unranked: {', '.join(unranked)}.")
    return Table(
        name, title, ["Method", "Mean rank", found.shortfall_title, "Fit seconds"], rows, notes + machine_notes(run)
    )


def friedman_note(found: Standings) -> str:
    rough = ", which is rough for so few data sets" if found.n_datasets < _MANY_FOR_FRIEDMAN else ""
    return f"Friedman's test that all mean ranks are equal: p = {found.friedman_p:.2g}{rough}."


def _datasets(run: StoredRun) -> Table:
    datasets = list(run.manifest.datasets.values())
    sizes = {
        "Inputs": [dataset.inputs for dataset in datasets],
        "Training rows": [dataset.n_train for dataset in datasets],
        "Test rows": [dataset.n_test for dataset in datasets],
        "All rows": [dataset.rows for dataset in datasets],
    }
    rows = [[Cell(label), *map(count, values)] for label, values in sizes.items()]
    protocols = dict.fromkeys(dataset.protocol for dataset in datasets if dataset.scheme not in ("random", "authors"))
    notes = [f"Training and test rows are means over the splits: {'; '.join(protocols)}."] if protocols else []
    table = Table("datasets", "Data sets", ["Size", *(dataset.title for dataset in datasets)], rows, notes)
    return replace(table, for_print=table.upright())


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
    return Table("masks", "Missing values", ["Count", "Source", *masked.values()], rows, notes, stubs=2).with_keys(
        MISPRINT_KEY
    )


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
    notes = [f"One thread of {' or '.join(processors)}, tuning included."] if processors else []
    notes += machine_notes(run)
    limits: dict[tuple[str, int], list[str]] = {}
    for name, title in run.titles.items():
        params = {key: value for ran in run.manifest.methods[name].tasks.values() for key, value in ran.params.items()}
        # A search under `tuning` sees all training rows.
        for key in ("max_rows",) if "tuning" in run.manifest.methods[name].setup else ("tune_rows", "max_rows"):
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
    notes = ["All: the geometric mean of the ratios, without any misprint."]
    return Table(
        "mse-paper", "Mean test MSE beside the paper's", ["Method", "Source", *grid.header, "All"], rows, notes, 2
    ).with_keys(MISPRINT_KEY)
