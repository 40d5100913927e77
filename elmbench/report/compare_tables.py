"""A comparison as tables, and as JSON."""

import json
from dataclasses import asdict

from elmbench.analysis.compare import Comparison, Overall, Pairing
from elmbench.analysis.measure import default_measure
from elmbench.analysis.significance import MIN_DATASETS
from elmbench.analysis.standings import standings
from elmbench.report.run_tables import overview
from elmbench.report.table import Cell, Table, count, format_number, number
from elmbench.results.metrics import METRICS


def comparison_tables(comparison: Comparison) -> list[Table]:
    tables = [_method_table(comparison, overall, index) for index, overall in enumerate(comparison.overall, 1)]
    rows = [
        [
            Cell(overall.method if overall.metric == "mse" else f"{overall.method}, {METRICS[overall.metric].title}"),
            Cell(overall.control),
            Cell(f"{overall.wins}/{overall.ties}/{overall.losses}"),
            number(overall.ratio),
            _p_value(overall.p_value),
            Cell(overall.verdict),
        ]
        for overall in comparison.overall
    ]
    notes = [
        "W/T/L: wins, ties and losses. Ratio: geometric mean of the means' ratios. "
        "p: two-sided Wilcoxon test, Holm-adjusted."
    ]
    if any(overall.p_value is None for overall in comparison.overall):
        notes.append(
            f"Too few data sets: that test can never reach p < 0.05. "
            f"One method needs {MIN_DATASETS}, several need more."
        )
    tables.append(
        Table("across", "Across the data sets", ["Method", "Control", "W/T/L", "Ratio", "p", "Verdict"], rows, notes)
    )
    return [table for table in (*tables, overview(comparison.merged, default_measure(comparison.merged))) if table.rows]


def _method_table(comparison: Comparison, overall: Overall, index: int) -> Table:
    def row(pairing: Pairing) -> list[Cell]:
        test = pairing.test
        interval = (
            "" if test.low is None or test.high is None else f"{format_number(test.low)} to {format_number(test.high)}"
        )
        title = comparison.run.case_title(pairing.case)
        return [
            Cell(title),
            count(pairing.n_pairs),
            number(test.ratio),
            Cell(interval),
            _p_value(test.p_value),
            Cell(test.verdict),
            number(pairing.time_ratio),
        ]

    rows = [
        row(pairing)
        for pairing in comparison.pairings
        if (pairing.method, pairing.metric) == (overall.method, overall.metric)
    ]
    metric, baseline = METRICS[overall.metric].title, comparison.baseline.folder_name
    good = "above" if METRICS[overall.metric].higher_is_better else "below"
    title = f"{metric[0].upper()}{metric[1:]}: {overall.method} against {overall.control} of the baseline {baseline}"
    note = (
        f"Ratio: geometric mean of the splits' ratios; {good} 1 is better. "
        "p: corrected resampled t-test. "
        "A tie means that no difference was detected. Time: ratio of mean fit times."
    )
    return Table(
        f"comparison-{index}",
        title,
        ["Data set", "Pairs", "Ratio", "95% interval", "p", "Verdict", "Time"],
        rows,
        [note],
    )


def _p_value(p: float | None) -> Cell:
    return Cell("n/a") if p is None else number(p, 2)


def comparison_json(comparison: Comparison) -> str:
    comparisons = [
        {
            **pairing.case._asdict(),
            "metric": pairing.metric,
            "method": pairing.method,
            "control": pairing.control,
            "n_pairs": pairing.n_pairs,
            "ratio": pairing.test.ratio,
            "ratio_low": pairing.test.low,
            "ratio_high": pairing.test.high,
            "p_value": pairing.test.p_value,
            "verdict": pairing.test.verdict,
            "time_ratio": pairing.time_ratio,
        }
        for pairing in comparison.pairings
    ]
    content = {
        "run": comparison.run.name,
        "baseline": comparison.baseline.folder_name,
        "comparisons": comparisons,
        "overall": [asdict(overall) for overall in comparison.overall],
        "mean_ranks": found.mean_ranks.to_dict()
        if (found := standings(comparison.merged, default_measure(comparison.merged)))
        else {},
        "warnings": comparison.warnings,
    }
    return json.dumps(content, indent=1, allow_nan=False)
