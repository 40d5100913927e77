"""A comparison as plain records, for JSON and for DataFrames. Methods go by name."""

import json
import math
from dataclasses import asdict
from typing import Any

from elmbench.analysis.compare import Comparison
from elmbench.analysis.pairing import Overall, Pairing
from elmbench.analysis.significance import as_shown
from elmbench.analysis.standings import standings
from elmbench.analysis.summary import on_shared_splits, summarise
from elmbench.results.metrics import Metric

Record = dict[str, Any]


def comparison_json(comparison: Comparison) -> str:
    content = {
        "run": comparison.run.name,
        "baseline": ",".join(comparison.baseline_names) or None,
        "comparisons": pairing_records(comparison),
        "overall": overall_records(comparison),
        "means": mean_records(comparison),
        "mean_ranks": mean_ranks(comparison),
        "published": published_records(comparison),
        "warnings": comparison.warnings,
    }
    return json.dumps(content, indent=1, allow_nan=False)


def pairing_records(comparison: Comparison) -> list[Record]:
    def record(pairing: Pairing) -> Record:
        test = pairing.test
        return {
            **pairing.case._asdict(),
            "metric": pairing.metric.name,
            "method": pairing.method,
            "control": comparison.pool.control_name(pairing.control),
            "n_pairs": pairing.n_pairs,
            "splits_won": pairing.splits_won,
            **_effects(pairing.metric, {"": test.mean, "_low": test.low, "_high": test.high}),
            "p_value": test.p_value,
            "verdict": pairing.verdict,
            "time_ratio": _finite(pairing.time_ratio),
        }

    return [record(pairing) for pairing in comparison.pairings]


def overall_records(comparison: Comparison) -> list[Record]:
    def record(overall: Overall) -> Record:
        return {
            "method": overall.method,
            "control": comparison.pool.control_name(overall.control),
            "metric": overall.metric.name,
            **{key: getattr(overall, key) for key in ("wins", "ties", "losses", "untested", "n_datasets")},
            **_effects(overall.metric, {"": overall.contrast}),
            "time_ratio": _finite(overall.time_ratio),
            "p_value": overall.p_value,
            "verdict": overall.verdict,
        }

    return [record(overall) for overall in comparison.overall]


def mean_records(comparison: Comparison) -> list[Record]:
    """The main table's cells, for every metric that was tested."""
    records = []
    for metric in comparison.metrics:
        summary = summarise(on_shared_splits(comparison.shown.scores, metric.name), metric.name)
        records += [
            {
                **case._asdict(),
                "method": method,
                "metric": metric.name,
                "mean": row["mean"],
                "sd": _finite(row["std"]),
                "n": int(row["count"]),
            }
            for case in comparison.shown.cases
            for method in comparison.lineup.shown
            if (row := summary.get((case, method)))
        ]
    return records


def mean_ranks(comparison: Comparison) -> dict[str, float]:
    """By the first metric."""
    found = standings(comparison.shown, comparison.measures[0])
    return dict(found.mean_ranks.to_dict()) if found else {}


def published_records(comparison: Comparison) -> list[Record]:
    return [asdict(placing) for placing in comparison.published]


def _finite(value: float) -> float | None:
    """JSON has no NaN."""
    return value if math.isfinite(value) else None


def _effects(metric: Metric, contrasts: dict[str, float | None]) -> Record:
    """Each contrast under `ratio` or `difference` plus its suffix. The other kind is None."""
    used = "difference" if metric.by_difference else "ratio"
    effects: Record = {kind + suffix: None for kind in ("ratio", "difference") for suffix in contrasts}
    for suffix, contrast in contrasts.items():
        if contrast is not None:
            effects[used + suffix] = as_shown(contrast, metric.by_difference)
    return effects
