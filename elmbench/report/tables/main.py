"""The table that every paper prints: each method's score on each data set, and how the variant fares against it."""

from dataclasses import replace
from itertools import compress

import numpy as np

from elmbench.analysis import pairing as verdicts
from elmbench.analysis.compare import Comparison
from elmbench.analysis.measure import Measure
from elmbench.analysis.pairing import Pairing, pair_up
from elmbench.analysis.significance import contrasts
from elmbench.analysis.standings import best_methods, standings
from elmbench.analysis.summary import distinct_cases, on_shared_splits, summarise
from elmbench.data.case import Case
from elmbench.errors import counted
from elmbench.report.notes.caveats import score_notes
from elmbench.report.notes.protocol import tests_within
from elmbench.report.table import BETTER, DASH_KEY, WORSE, Cell, Table, count, mean_and_sd, number
from elmbench.report.tables.grid import absences, imbalance_notes
from elmbench.report.tables.run import friedman_note
from elmbench.report.tables.training import TrainingScores

#: From the variant's verdict to the mark on its rival.
_MARKS = {verdicts.BETTER: WORSE, verdicts.WORSE: BETTER}
_REMARKS = {BETTER: "significantly better", WORSE: "significantly worse"}


class MainTable:
    """One measure of a comparison, with each case cut down to the splits that all its methods share."""

    def __init__(self, comparison: Comparison, measure: Measure) -> None:
        self.run = comparison.shown.on_datasets({case.dataset for case in measure.cases(comparison.shown)})
        self.measure, self._scaling_notices = measure, comparison.scaling_notices
        self.methods, self.titles = comparison.lineup.shown, comparison.shown.titles
        self.variant, *self.rivals = self.methods
        shared = replace(self.run, scores=on_shared_splits(measure.scores(self.run), "score"))
        self.cases, self.summary = shared.cases, summarise(shared.scores, "score")
        self._shared = shared.scores
        pairs = [(self.variant, rival) for rival in self.rivals]
        self.pairings: dict[tuple[Case, str], Pairing] = {
            (found.case, found.control): found for metric in measure.metrics for found in pair_up(shared, pairs, metric)
        }
        self._absent = absences(self.run)
        self._splits = {case: int(row["count"]) for (case, _), row in self.summary.items()}

    def scores(self, name: str) -> Table:
        training = {metric.task: TrainingScores(self.run, self._shared, metric) for metric in self.measure.metrics}
        shown = {"Data set": True, "Splits": len(set(self._splits.values())) > 1, "Rows": any(training.values())}
        stubs, rows = [label for label, is_shown in shown.items() if is_shown], []
        for case in self.cases:
            labels, lines = [Cell(self._title(case)), count(self._splits[case])], {"Test": self._cells(case)}
            if scores := training[self.run.task(case)]:
                lines = {"Training": [scores.cell(case, method) for method in self.methods]} | lines
            for kind, cells in lines.items():
                rows.append([*compress([*labels, Cell(kind)], shown.values()), *cells])
                labels = [Cell(), Cell()]
        padding = [Cell("Test" if label == "Rows" else "") for label in stubs[1:]]
        footer = [[Cell(label), *padding, *cells] for label, cells in self._footer().items()] if rows else []
        header = [*stubs, *(self.titles[method] for method in self.methods)]
        kind = "Training and test" if shown["Rows"] else "Test"
        title = f"{kind} {self.measure.title} of {self.titles[self.variant]} and its rivals"
        notes = [*self._notes(), *score_notes(self.run, self.measure.metrics)]
        notes += [f"Note that {notice}." for notice in self._scaling_notices]
        table = Table(name, title, header, rows + footer, notes, len(stubs), len(footer), rows_share_units=True)
        return table.with_keys(DASH_KEY)

    def splits_won(self, name: str) -> Table:
        """One wild split can hide a difference from the test, but not from this count."""

        def cell(found: Pairing | None) -> Cell:
            return Cell(f"{found.splits_won}/{found.n_pairs} {found.verdict}") if found else Cell()

        rows = [
            [Cell(self._title(case)), *(cell(self.pairings.get((case, rival))) for rival in self.rivals)]
            for case in self.cases
        ]
        variant = self.titles[self.variant]
        header = ["Data set", *(self.titles[rival] for rival in self.rivals)]
        note = f"The splits on which {variant} has the better score, and the test's verdict on it."
        return Table(
            name,
            f"Splits won by {variant} in the test {self.measure.title}",
            header,
            rows if self.rivals else [],
            [note],
        )

    def _title(self, case: Case) -> str:
        title = self.run.case_title(case)
        if len(self.measure.metrics) > 1:
            return f"{title} ({self.measure.of(self.run.task(case)).title})"
        return title

    def _cells(self, case: Case) -> list[Cell]:
        rows = {method: self.summary[case, method] for method in self.methods if (case, method) in self.summary}
        means = {method: row["mean"] for method, row in rows.items()}
        best = best_methods(self.run, means, self.measure.of(self.run.task(case)))
        cells = []
        for method in self.methods:
            if method not in rows:
                cells.append(Cell(self._absent(case, method)))
                continue
            found = self.pairings.get((case, method))
            mark = _MARKS.get(found.verdict, "") if found else ""
            cell = mean_and_sd(means[method], rows[method]["std"], mark)
            cells.append(replace(cell, best=method in best, remark=_REMARKS.get(mark, "")))
        return cells

    def _footer(self) -> dict[str, list[Cell]]:
        lines, ranked = {}, standings(self.run, self.measure)
        several = bool(ranked and ranked.n_datasets > 1)
        if ranked and several and self._has_common_unit():
            means = ranked.mean_scores
            best = best_methods(self.run, dict(means), self.measure.metrics[0])
            lines["Mean"] = [replace(number(means[m]), best=m in best) if m in means else Cell() for m in self.methods]
        if any(found.verdict != verdicts.NO_TEST for found in self.pairings.values()):
            lines["W/T/L"] = [Cell(), *(self._wins(rival) for rival in self.rivals)]
        if several:
            lines["W/T/L by means"] = [Cell(), *(self._wins_by_means(rival) for rival in self.rivals)]
        if ranked:
            ranks = ranked.mean_ranks
            lines["Mean rank"] = [
                Cell(f"{ranks[m]:.2f}", ranks[m], best=bool(ranks[m] == ranks.min() < ranks.max()))
                if m in ranks
                else Cell()
                for m in self.methods
            ]
        return lines

    def _has_common_unit(self) -> bool:
        """Whether a mean over the data sets has a meaning."""
        return len(self.measure.metrics) == 1 and not self.measure.metrics[0].in_target_units

    def _wins_by_means(self, rival: str) -> Cell:
        outcomes = []
        for case in distinct_cases(self.run, (case for case in self.cases if (case, rival) in self.pairings)):
            metric = self.measure.of(self.run.task(case))
            ours, theirs = (self.summary[case, method]["mean"] for method in (self.variant, rival))
            lead = int(np.sign(contrasts(ours, theirs, metric.by_difference)))
            outcomes.append(lead if metric.higher_is_better else -lead)
        return Cell("/".join(str(outcomes.count(outcome)) for outcome in (1, 0, -1)))

    def _wins(self, rival: str) -> Cell:
        cases = distinct_cases(self.run, (case for case in self.cases if (case, rival) in self.pairings))
        found = [self.pairings[case, rival].verdict for case in cases]
        return Cell("/".join(str(found.count(verdict)) for verdict in (verdicts.BETTER, verdicts.TIE, verdicts.WORSE)))

    def _notes(self) -> list[str]:
        variant, counts = self.titles[self.variant], set(self._splits.values())
        splits = f"the same {counted(min(counts), 'split')}" if len(counts) == 1 else "the same splits in each row"
        notes = [f"Mean ± standard deviation over {splits}."]
        untested = [found.case for found in self.pairings.values() if found.verdict == verdicts.NO_TEST]
        if len(untested) < len(self.pairings):
            notes.append(
                f"{BETTER} significantly better and {WORSE} significantly worse than {variant} "
                f"({tests_within(self.run)}, p < 0.05, each by itself). W/T/L: wins, ties and losses of {variant}."
            )
        if untested:
            datasets = dict.fromkeys(self.run.manifest.datasets[case.dataset].title for case in untested)
            notes.append(f"The splits of {', '.join(datasets)} allow no significance test.")
        ranked = standings(self.run, self.measure)
        if ranked and len(ranked.gaps) < len(self.cases):
            notes.append(f"Ranks are over the {counted(ranked.n_datasets, 'distinct data set')} that all methods have.")
        if ranked and ranked.n_datasets > 1:
            notes += [
                f"By means, {variant} wins wherever its mean is better, by however little.",
                friedman_note(ranked),
            ]
        return notes + imbalance_notes(self.run, self.measure)
