"""A run in one line a method: mean rank, distance from the best, and time."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from elmbench.analysis.measure import Measure
from elmbench.analysis.significance import contrasts, friedman, ranks
from elmbench.analysis.summary import bounds, distinct_cases, measured_methods, on_shared_splits, summarise
from elmbench.results.metrics import Metric
from elmbench.results.stored import StoredRun

#: Times are stored to seven decimals, so a shorter one is 0.
_SHORTEST_SECONDS = 1e-7
#: From this many data sets a median is steady, and it is likely that one of them would rule a mean.
_MANY_DATASETS = 15


@dataclass(frozen=True)
class Standings:
    """Over the cases that all the ranked methods have, each on the splits that they share.

    `gaps`, `scores` and `seconds` have a row a case, labelled by its data set, and a column a method. A gap is the
    distance from the case's best mean: the log of a ratio of 1 or more, or a difference if the measure goes by those.
    """

    measure: Measure
    gaps: pd.DataFrame
    scores: pd.DataFrame
    seconds: pd.DataFrame

    @property
    def n_datasets(self) -> int:
        return int(self.gaps.index.nunique())

    @property
    def goes_by_median(self) -> bool:
        return self.n_datasets >= _MANY_DATASETS

    def typical(self, gaps: Any) -> Any:
        """Sums up a column of gaps, or each of several."""
        return gaps.median() if self.goes_by_median else gaps.mean()

    @cached_property
    def mean_ranks(self) -> pd.Series:
        """Best first. The cases of one data set are not independent, so they count as one."""
        by_dataset = self.gaps.groupby(level=0).mean().to_numpy()
        return pd.Series(np.mean([ranks(row) for row in by_dataset], axis=0), self.gaps.columns).sort_values(
            kind="stable"
        )

    @property
    def mean_scores(self) -> pd.Series:
        """Each data set counts once, whatever its cases."""
        return self.scores.groupby(level=0).mean().mean()

    @property
    def friedman_p(self) -> float:
        """Whether the mean ranks differ at all."""
        return friedman(self.mean_ranks, self.n_datasets)

    @property
    def shortfalls(self) -> pd.Series:
        """Each method's typical ratio to the best, or its typical difference."""
        return self.typical(self.gaps) if self.measure.by_difference else np.exp(self.typical(self.gaps))

    @property
    def shortfall_title(self) -> str:
        return "Gap to the best" if self.measure.by_difference else "Factor behind the best"

    @property
    def times(self) -> pd.Series:
        """The geometric mean of each method's mean seconds for one fit; NaN if it lacks any."""
        return np.exp(np.log(self.seconds.clip(lower=_SHORTEST_SECONDS)).mean(skipna=False))


#: The findings, several tables and several figures of one report ask for the same standings.
_KNOWN: WeakKeyDictionary[StoredRun, dict[Measure, Standings | None]] = WeakKeyDictionary()


def standings(run: StoredRun, measure: Measure) -> Standings | None:
    """Of the methods that have the measure anywhere. None unless there are two, with a case in common."""
    known = _KNOWN.setdefault(run, {})
    if measure not in known:
        known[measure] = _standings(run, measure)
    return known[measure]


def _standings(run: StoredRun, measure: Measure) -> Standings | None:
    scores = measure.scores(run)
    scores = scores[~scores.method.isin(bounds(run))]
    shared = on_shared_splits(scores, "score")
    values, times = summarise(shared, "score"), summarise(shared, "fit_seconds")
    methods = measured_methods(run, values if len(shared) == len(scores) else summarise(scores, "score"))
    cases = distinct_cases(run, (case for case in run.cases if all((case, method) in values for method in methods)))
    if len(methods) < 2 or not cases or not all(metric.ranks for metric in measure.metrics):
        return None
    gaps, all_means = [], []
    for case in cases:
        metric, means = measure.of(run.task(case)), np.array([values[case, method]["mean"] for method in methods])
        best = means.max() if metric.higher_is_better else means.min()
        all_means.append(means)
        gaps.append(np.abs(contrasts(means, best, metric.by_difference)))
    seconds = [[times.get((case, method), {}).get("mean", np.nan) for method in methods] for case in cases]
    return Standings(
        measure, *(pd.DataFrame(rows, list(cases.values()), methods) for rows in (gaps, all_means, seconds))
    )


def leader(run: StoredRun, measure: Measure) -> str | None:
    """The method that ranks first, or the only one that has the measure."""
    if found := standings(run, measure):
        return str(found.mean_ranks.index[0])
    methods = measured_methods(run, summarise(measure.scores(run), "score"))
    return methods[0] if len(methods) == 1 else None


def best_methods(run: StoredRun, values: Mapping[str, float], metric: Metric | None = None) -> set[str]:
    """The rivals with the best of these values, which without a metric is the lowest. Empty if they are all equal."""
    rivals = {method: value for method, value in values.items() if not run.manifest.methods[method].is_bound}
    if not rivals:
        return set()
    if metric and metric.ideal is not None:
        rivals = {method: abs(value - metric.ideal) for method, value in rivals.items()}
    best = max(rivals.values()) if metric and metric.higher_is_better else min(rivals.values())
    gaps = contrasts(list(rivals.values()), best, by_difference=bool(metric and metric.by_difference))
    return {method for method, gap in zip(rivals, gaps, strict=True) if gap == 0} if gaps.any() else set()
