"""How much a paper's figure owes to chance. An *experiment* is the paper's ten splits; a longer run has several."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from elmbench.analysis.papers.published import Printed, about, on_papers_data
from elmbench.analysis.summary import by_repeat
from elmbench.data.case import Case
from elmbench.files import shipped
from elmbench.results.scores import CASE, KEY
from elmbench.results.stored import StoredRun, read_run

PAPER_SPLITS = 10
#: Fewer experiments have no range worth the name.
MIN_EXPERIMENTS = 5
#: Rounding can steer a rare fit elsewhere on another processor. So many fits must have the stored score, this nearly.
_SAME_FITS, _SAME_SCORE = 0.95, 1e-3


class Spread(NamedTuple):
    median: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Sequence[float]) -> "Spread":
        return cls(float(np.median(values)), float(min(values)), float(max(values)))

    def holds(self, cell: Printed) -> bool:
        """Whether the range has a value that rounds to the printed one."""
        return self.low - cell.last_digit / 2 <= cell.value <= self.high + cell.last_digit / 2


def by_experiment(scores: pd.DataFrame, column: str, statistic: str) -> dict[tuple[Case, str], list[float]]:
    """For each case and method, the statistic in each whole experiment; with fewer than two, over all its splits."""
    found = {}
    for key, series in by_repeat(scores, column).items():
        values, count = series.sort_index().to_numpy(), len(series) // PAPER_SPLITS
        blocks = values[: count * PAPER_SPLITS].reshape(count, -1) if count > 1 else values[None]
        if blocks.shape[1] > 1:
            found[key] = list(blocks.std(1, ddof=1) if statistic == "std" else blocks.mean(1))
    return found


def extended(run: StoredRun, paper: str, methods: Collection[str]) -> StoredRun:
    """The paper's stored experiments if the run's scores of these methods are their beginning, else the run."""
    if not (stored := _stored_experiments(paper)) or not set(methods) <= set(stored.manifest.methods):
        return run
    ours = run.scores.loc[(run.scores.status == "ok") & run.scores.method.isin(methods), [*KEY, "mse"]]
    if set(ours.method) != set(methods):
        return run
    both = ours.merge(stored.scores[[*KEY, "mse"]], "left", on=KEY, suffixes=("", "_stored"))
    if np.isclose(both.mse, both.mse_stored, _SAME_SCORE, 0).mean() < _SAME_FITS:
        return run
    fitted = ours[[*CASE, "method"]].drop_duplicates()
    return replace(stored, scores=stored.scores.merge(fitted))


def cell_spreads(run: StoredRun, paper: str, column: str, statistic: str = "mean") -> dict[tuple[Case, str], Spread]:
    """For the cases and methods of which the run, or the stored experiments that extend it, have enough."""
    run = on_papers_data(run)
    spreads: dict[tuple[Case, str], Spread] = {}
    for method in run.titles:
        scores = extended(run, paper, [method]).scores
        found = by_experiment(scores[scores.method == method], column, statistic)
        spreads |= {key: Spread.of(values) for key, values in found.items() if len(values) >= MIN_EXPERIMENTS}
    return spreads


@cache
def _stored_experiments(paper: str) -> StoredRun | None:
    name = about(paper).get("experiments")
    return read_run(shipped("results", "baselines", name)) if name else None
