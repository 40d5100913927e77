"""Scores on the training rows, which stand beside the test scores and rank nothing."""

import pandas as pd

from elmbench.analysis.summary import summarise
from elmbench.data.case import Case
from elmbench.report.table import DASH, Cell, mean_and_sd
from elmbench.results.metrics import Metric
from elmbench.results.stored import StoredRun


class TrainingScores:
    """Of these `scores` of a run. It is false if the run has none of this metric."""

    def __init__(self, run: StoredRun, scores: pd.DataFrame, metric: Metric | None) -> None:
        self._column = metric and run.training_column(metric.name)
        # The folds' training rows overlap, so they are not scored together as their test rows are.
        self.summary = summarise(scores.assign(round=float("nan")), self._column) if self._column else {}

    def __bool__(self) -> bool:
        return bool(self._column)

    def cell(self, case: Case, method: str) -> Cell:
        row = self.summary.get((case, method))
        return mean_and_sd(row["mean"], row["std"]) if row else Cell(DASH)
