"""A comparison as tables."""

from collections.abc import Sequence

from elmbench.analysis.compare import Comparison
from elmbench.analysis.pairing import Overall, Pairing
from elmbench.analysis.significance import MIN_DATASETS, as_shown
from elmbench.report.notes.protocol import tests_within
from elmbench.report.table import Cell, Table, format_number, number
from elmbench.report.tables.main import MainTable
from elmbench.report.tables.noise import noise_table
from elmbench.report.tables.published import published_table
from elmbench.report.tables.run import numbered_name, overview
from elmbench.report.tables.series import series_tables


def leading_tables(comparison: Comparison) -> list[Table]:
    """What a terminal shows. Where a method has several controls, the splits won stand in for the pairs' own tables."""
    mains = [MainTable(comparison, measure) for measure in comparison.measures]
    tables = [main.scores(numbered_name("main", place, main.measure)) for place, main in enumerate(mains)]
    if comparison.lineup.has_one_control_each:
        tables += pair_tables(comparison)
    else:
        tables += [
            main.splits_won(numbered_name("splits-won", place, main.measure)) for place, main in enumerate(mains)
        ]
    tables += [_across(comparison), noise_table(comparison.shown, comparison.measures[0])]
    tables += [overview(comparison.shown, measure, place) for place, measure in enumerate(comparison.measures)]
    tables.append(published_table(comparison.published, comparison.shown.titles))
    return [table for table in (*tables, *series_tables(comparison.shown)) if table.rows]


def further_tables(comparison: Comparison) -> list[Table]:
    return [] if comparison.lineup.has_one_control_each else pair_tables(comparison)


def pair_tables(comparison: Comparison) -> list[Table]:
    return [_pair_table(comparison, overall, index) for index, overall in enumerate(comparison.overall, 1)]


def _across(comparison: Comparison) -> Table:
    titles, found = comparison.pool.merged.titles, comparison.overall
    several_metrics = len({overall.metric for overall in found}) > 1
    rows = [
        [
            Cell(f"{titles[overall.method]}, {overall.metric.title}" if several_metrics else titles[overall.method]),
            Cell(titles[overall.control]),
            Cell(f"{overall.wins}/{overall.ties}/{overall.losses}"),
            number(as_shown(overall.contrast, overall.metric.by_difference)),
            _p_value(overall.p_value),
            Cell(overall.verdict),
        ]
        for overall in found
    ]
    kinds = {_effect(overall.metric.by_difference): overall.metric for overall in found}
    meanings = {"Ratio": "geometric mean of the means' ratios", "Difference": "mean of the means' differences"}
    notes = ["W/T/L: wins, ties and losses.", *(f"{kind}: {meanings[kind]}." for kind in kinds)]
    if any(overall.untested for overall in found):
        notes.append("W/T/L leaves out the cases whose splits allow no test.")
    notes.append("p: two-sided Wilcoxon test, with Holm's correction over the rows of this table.")
    if any(overall.p_value is None for overall in found):
        notes.append(
            f"Too few data sets: that test can never reach p < 0.05. One row needs {MIN_DATASETS}, several need more."
        )
    title = (
        "Across the data sets" if several_metrics or not found else f"Test {found[0].metric.title} across the data sets"
    )
    return Table(
        "across", title, ["Method", "Control", "W/T/L", " or ".join(kinds).capitalize(), "p", "Verdict"], rows, notes
    )


def _pair_table(comparison: Comparison, overall: Overall, index: int) -> Table:
    metric, titles = overall.metric, comparison.pool.merged.titles
    key = (overall.method, overall.control, metric)
    rows = [_pair_row(comparison, p) for p in comparison.pairings if (p.method, p.control, p.metric) == key]
    side = "above" if metric.higher_is_better else "below"
    effect = (
        f"Difference: mean of the splits' differences; {side} 0 is better."
        if metric.by_difference
        else f"Ratio: geometric mean of the splits' ratios; {side} 1 is better."
    )
    notes = [
        "Won: splits with the better score.",
        effect,
        f"p: {tests_within(comparison.run)}. A tie means that no difference was detected. "
        "Time: ratio of mean fit times.",
    ]
    header = ["Data set", "Won", _effect(metric.by_difference), "95% interval", "p", "Verdict", "Time"]
    title = f"Test {metric.title}: {titles[overall.method]} against {titles[overall.control]}"
    return Table(f"comparison-{index}", title, header, rows, notes)


def _pair_row(comparison: Comparison, pairing: Pairing) -> Sequence[Cell]:
    test, by_difference = pairing.test, pairing.metric.by_difference
    bounds = [format_number(as_shown(bound, by_difference)) for bound in (test.low, test.high) if bound is not None]
    return [
        Cell(comparison.run.case_title(pairing.case)),
        Cell(f"{pairing.splits_won}/{pairing.n_pairs}"),
        number(as_shown(test.mean, by_difference)),
        Cell(" to ".join(bounds), is_figures=True),
        _p_value(test.p_value),
        Cell(pairing.verdict),
        number(pairing.time_ratio),
    ]


def _effect(by_difference: bool) -> str:
    return "Difference" if by_difference else "Ratio"


def _p_value(p: float | None) -> Cell:
    return Cell("n/a") if p is None else number(p, 2)
