"""A comparison as tables."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from elmbench.analysis.compare import Comparison
from elmbench.analysis.pairing import Overall, Pairing
from elmbench.analysis.significance import MIN_DATASETS, as_shown
from elmbench.report.formats.text import lines_needed
from elmbench.report.notes.protocol import tests_within
from elmbench.report.table import Cell, Table, format_number, number
from elmbench.report.tables.main import MainTable
from elmbench.report.tables.noise import noise_table
from elmbench.report.tables.published import published_table
from elmbench.report.tables.run import numbered_name, overview
from elmbench.report.tables.series import series_tables

#: With more, the pairs' tables get no files of their own, and the page has only those of the variant.
_MOST_PAIR_TABLES = 60
#: In lines of a terminal: tables that need more are summed up, and the summary's tables get this many.
_MOST_LINES, _SUMMARY_LINES = 300, 80


class ComparisonTables:
    """Each is made once, however many formats show it."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.has_many_pairs = len(comparison.overall) > _MOST_PAIR_TABLES and not self._has_one_control_each

    @property
    def _has_one_control_each(self) -> bool:
        return self.comparison.lineup.has_one_control_each

    @cached_property
    def leading(self) -> list[Table]:
        """Where a method has several controls, the splits won stand in for the pairs' own tables."""
        comparison = self.comparison
        mains = [MainTable(comparison, measure) for measure in comparison.measures]
        tables = [main.scores(numbered_name("main", place, main.measure)) for place, main in enumerate(mains)]
        if self._has_one_control_each:
            tables += _pair_tables(comparison, comparison.overall)
        else:
            tables += [
                main.splits_won(numbered_name("splits-won", place, main.measure)) for place, main in enumerate(mains)
            ]
        tables += [_across(comparison, comparison.overall), self._noise, *self._overviews, *self._of_suites]
        return [table for table in tables if table.rows]

    @cached_property
    def further(self) -> list[Table]:
        if self._has_one_control_each:
            return []
        return _pair_tables(self.comparison, self._of_variant if self.has_many_pairs else self.comparison.overall)

    def on_terminal(self) -> tuple[list[Table], list[str]]:
        """The leading tables, or those of a summary if they are long; and the names of those that are left out."""
        if sum(map(lines_needed, self.leading)) <= _MOST_LINES:
            return self.leading, []
        comparison = self.comparison
        tests = comparison.overall if self._has_one_control_each else self._of_variant
        by_measure = [
            [ranks, _across(comparison, [it for it in tests if it.metric in measure.metrics])]
            for measure, ranks in zip(comparison.measures, self._overviews, strict=True)
        ]
        shown = [table for table in by_measure[0] if table.rows]
        for table in (self._noise, *self._of_suites, *chain(*by_measure[1:])):
            if table.rows and sum(map(lines_needed, [*shown, table])) <= _SUMMARY_LINES:
                shown.append(table)
        return shown, [table.name for table in self.leading if table not in shown]

    @property
    def _of_variant(self) -> list[Overall]:
        return [it for it in self.comparison.overall if self.comparison.lineup.variant in (it.method, it.control)]

    @cached_property
    def _overviews(self) -> list[Table]:
        return [overview(self.comparison.shown, it, place) for place, it in enumerate(self.comparison.measures)]

    @cached_property
    def _noise(self) -> Table:
        return noise_table(self.comparison.shown, self.comparison.measures[0])

    @cached_property
    def _of_suites(self) -> list[Table]:
        shown = self.comparison.shown
        return [published_table(self.comparison.published, shown.titles), *series_tables(shown)]


def _pair_tables(comparison: Comparison, chosen: Sequence[Overall]) -> list[Table]:
    pairings: dict[tuple[str, str, str], list[Pairing]] = {}
    for pairing in comparison.pairings:
        pairings.setdefault((pairing.method, pairing.control, pairing.metric.name), []).append(pairing)
    return [
        _pair_table(comparison, overall, pairings[overall.method, overall.control, overall.metric.name], index)
        for index, overall in enumerate(chosen, 1)
    ]


def _across(comparison: Comparison, found: Sequence[Overall]) -> Table:
    """For some or all of the comparison's `overall` results."""
    titles, n_tests = comparison.pool.merged.titles, len(comparison.overall)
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
    family = "the rows of this table" if len(found) == n_tests else f"all {n_tests} rows of the table `across`"
    notes.append(f"p: two-sided Wilcoxon test, with Holm's correction over {family}.")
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


def _pair_table(comparison: Comparison, overall: Overall, pairings: Sequence[Pairing], index: int) -> Table:
    metric, titles = overall.metric, comparison.pool.merged.titles
    rows = [_pair_row(comparison, pairing) for pairing in pairings]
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
