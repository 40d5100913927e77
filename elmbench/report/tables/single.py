"""The tables of a run on a single data set: the methods by all metrics, the target, the columns, the confusions."""

from dataclasses import replace

from elmbench.analysis.measure import Measure
from elmbench.analysis.standings import best_methods, leader, standings
from elmbench.analysis.summary import summarise
from elmbench.errors import counted
from elmbench.report.notes.caveats import score_notes
from elmbench.report.notes.protocol import machine_notes
from elmbench.report.table import DASH_KEY, Cell, Table, count, mean_and_sd, number
from elmbench.report.tables.grid import absences, with_count
from elmbench.report.tables.training import TrainingScores
from elmbench.results.manifest import DatasetRecord, Profile
from elmbench.results.metrics import METRICS
from elmbench.results.stored import StoredRun
from elmbench.results.totals import Confusion

#: A table lists this many columns or classes. With more classes than the second, the confusions are a list.
_MOST_ROWS, _MOST_IN_MATRIX = 30, 12


def is_single(run: StoredRun) -> bool:
    """A paper's reproduction keeps the paper's layout, and masks or noise make several cases of one data set."""
    return len(run.cases) == 1 and not run.cases[0].corruption_levels and not run.manifest.config.paper


def single_tables(run: StoredRun, measures: list[Measure]) -> list[Table]:
    tables = [_ranking(run, measures)]
    if profile := run.manifest.profile:
        dataset = run.manifest.datasets[run.cases[0].dataset]
        tables += [_target(dataset, profile), _columns(dataset, profile), _confusions(run, measures[0], profile)]
    return [table for table in tables if table.rows]


def _ranking(run: StoredRun, measures: list[Measure]) -> Table:
    [case], titles = run.cases, run.titles
    dataset = run.manifest.datasets[case.dataset]
    asked = [measure.of(dataset.task) for measure in measures]
    others = [metric for metric in METRICS.values() if metric.task == dataset.task and not metric.on_request]
    summaries = {metric: summarise(run.scores, metric.name) for metric in dict.fromkeys([*asked, *others])}
    found, absent = standings(run, measures[0]), absences(run)
    methods = list(dict.fromkeys([*(found.mean_ranks.index if found else ()), *titles]))

    columns = {"Method": [Cell(titles[method]) for method in methods]}
    for metric, summary in summaries.items():
        means = {method: row["mean"] for (_, method), row in summary.items()}
        best, cells = best_methods(run, means, metric), []
        for method in methods:
            if not (row := summary.get((case, method))):
                cells.append(Cell(absent(case, method) if metric == asked[0] else ""))
            elif metric == asked[0]:
                cell = replace(mean_and_sd(row["mean"], row["std"]), best=method in best)
                cells.append(with_count(cell, row["count"], len(dataset.splits)))
            else:
                cells.append(replace(number(row["mean"]), best=method in best))
        if training := TrainingScores(run, run.scores, metric):
            columns[f"Training {metric.title}"] = [training.cell(case, method) for method in methods]
        if summary or metric == asked[0]:
            columns[f"Test {metric.title}" if training else metric.heading] = cells
    times = summarise(run.scores, "fit_seconds")
    columns["Fit seconds"] = [number(times[case, it]["mean"], 2) if (case, it) in times else Cell() for it in methods]

    higher = [metric.title for metric, summary in summaries.items() if summary and metric.higher_is_better]
    notes = [
        f"Over {counted(len(dataset.splits), 'split')} ({dataset.protocol}), sorted by {asked[0].title}, which "
        "has its standard deviation beside it.",
        f"Higher is better for {', '.join(higher)}, and lower for the rest." if higher else "Lower is better.",
        *score_notes(run, asked),
        *machine_notes(run),
    ]
    rows = list(zip(*columns.values(), strict=True))
    title = f"{'Scores' if run.manifest.training_metrics else 'Test scores'} on {dataset.title}"
    return Table("ranking", title, list(columns), rows, notes).with_keys(DASH_KEY)


def _target(dataset: DatasetRecord, profile: Profile) -> Table:
    title = f"The target: {', '.join(profile.targets)}" if profile.targets else "The target"
    if profile.classes:
        sizes = sorted(zip(profile.classes, dataset.class_counts, strict=True), key=lambda pair: -pair[1])
        rows = [[Cell(label), count(n), Cell(f"{n / dataset.rows:.1%}", n / dataset.rows)] for label, n in sizes]
        return _shortened(Table("target", title, ["Class", "Rows", "Share"], rows))
    if not profile.quartiles:
        return Table("target", title, [], [])
    notes = ["The methods fit its logarithm, and are scored in its own units."] if profile.log_target else []
    if dataset.outputs > 1:
        notes.append("These figures are the first target's.")
    header = ["Rows", "Lowest", "Lower quartile", "Median", "Upper quartile", "Highest"]
    return Table("target", title, header, [[count(dataset.rows), *(number(it, 4) for it in profile.quartiles)]], notes)


def _columns(dataset: DatasetRecord, profile: Profile) -> Table:
    rows = [
        [Cell(it.name), Cell(it.encoding), count(it.n_categories) if it.n_categories else Cell(), count(it.n_missing)]
        for it in sorted(profile.columns, key=lambda column: column.encoding == "number")
    ]
    others = dataset.inputs - len(rows)
    notes = [f"Besides: {counted(others, 'column')} of numbers with no missing value."] if others else []
    header = ["Column", "Encoding", "Categories", "Missing values"]
    return _shortened(Table("columns", "The inputs", header, rows, notes))


def _confusions(run: StoredRun, measure: Measure, profile: Profile) -> Table:
    method, classes = leader(run, measure), profile.classes
    fits = run.scores[(run.scores.method == method) & (run.scores.confusion != "")]
    if method is None or fits.empty:
        return Table("confusion", "", [], [])
    matrix = Confusion.parse(" ".join(fits.confusion)).widened(len(classes))
    notes = [f"Test rows, summed over {counted(len(fits), 'split')}."]
    if len(classes) <= _MOST_IN_MATRIX:
        rows = [[Cell(label), *map(count, row)] for label, row in zip(classes, matrix.tolist(), strict=True)]
        header = ["True class", *(f"Predicted {label}" for label in classes)]
        return Table("confusion", f"Confusion matrix of {run.titles[method]}", header, rows, notes)
    pairs = [(true, said) for true, said in zip(*matrix.nonzero(), strict=True) if true != said]
    rows = [
        [Cell(classes[true]), Cell(classes[said]), count(float(matrix[true, said]))]
        for true, said in sorted(pairs, key=lambda pair: -matrix[pair])
    ]
    header = ["True class", "Predicted", "Rows"]
    return _shortened(Table("confusion", f"Commonest confusions of {run.titles[method]}", header, rows, notes, stubs=2))


def _shortened(table: Table) -> Table:
    if len(table.rows) <= _MOST_ROWS:
        return table
    note = f"The first {_MOST_ROWS} of {len(table.rows)}."
    return replace(table, rows=table.rows[:_MOST_ROWS], notes=[note, *table.notes])
