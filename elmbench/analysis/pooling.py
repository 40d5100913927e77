"""Scoring the folds of a round together: those of one cross-validation, or all windows in time.

A fold may be too small to carry a metric, or may lack a class, so the round's score is that of all its test rows. A
fold's part in it is its jackknife pseudo-value. For a mean over equal folds, such as the MSE, that is the fold's own
score; so spreads and tests work on pseudo-values as they do on the scores of separate splits.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from elmbench.analysis.significance import contrasts
from elmbench.results.metrics import Metric
from elmbench.results.tally import tally_kind
from elmbench.solvers.arrays import Array


class Round(NamedTuple):
    """The score of all its folds together, and (K,) that without each of them."""

    whole: float
    without: Array

    @classmethod
    def of(cls, tallies: Sequence[Any], score: Callable[[Any], float | None]) -> "Round":
        first = list(accumulate(tallies))
        last = list(accumulate(reversed(tallies)))[::-1]
        between = (first[i - 1] + last[i + 1] for i in range(1, len(tallies) - 1))
        others = [last[1], *between, first[-2]] if len(tallies) > 1 else first
        whole, *without = np.array([score(tally) for tally in (first[-1], *others)], dtype=np.float64)
        return cls(whole, np.nan_to_num(without, nan=whole))

    @property
    def pseudo_values(self) -> Array:
        """Centred, so that their mean is the whole's score."""
        return self.whole + (len(self.without) - 1) * (self.without.mean() - self.without)

    def against(self, other: "Round", by_difference: bool) -> "Round":
        whole = float(contrasts(self.whole, other.whole, by_difference))
        return Round(whole, contrasts(self.without, other.without, by_difference))


@dataclass(frozen=True)
class _Total:
    """For a metric that no tally gives: the sum of the folds' scores, each times its `n` test rows."""

    n: int
    total: float

    def __add__(self, other: "_Total") -> "_Total":
        return _Total(self.n + other.n, self.total + other.total)


def are_pooled(scores: pd.DataFrame) -> pd.Series:
    """Which fits belong to a round and have a tally. Those of an earlier format version have neither."""
    return scores["round"].notna() & ((scores.sums != "") | (scores.confusion != ""))


def pooled_alike(scores: pd.DataFrame) -> pd.DataFrame:
    """Where some of a data set's fits cannot be scored together, none are, so that the methods stay comparable."""
    mixed = scores.dataset[(scores.status == "ok") & ~are_pooled(scores)]
    return scores.assign(round=scores["round"].mask(scores.dataset.isin(mixed)))


def values_by_split(fits: pd.DataFrame, metric: Metric) -> Array:
    """One method's scores in one case, in the order of its fits. Their mean is its score."""
    if not are_pooled(fits).all():
        return fits[metric.name].to_numpy()
    return np.concatenate([found.pseudo_values for found in _rounds(fits, metric)])


def contrasts_by_split(ours: pd.DataFrame, theirs: pd.DataFrame, metric: Metric) -> tuple[Array, float]:
    """From two methods' fits on the same splits: a contrast for each split, and that of their scores."""
    if not (are_pooled(ours).all() and are_pooled(theirs).all()):
        scores, others = ours[metric.name], theirs[metric.name]
        of_means = contrasts(scores.mean(), others.mean(), metric.by_difference)
        return contrasts(scores, others, metric.by_difference), float(of_means)
    pairs = list(zip(_rounds(ours, metric), _rounds(theirs, metric), strict=True))
    by_split = np.concatenate([one.against(other, metric.by_difference).pseudo_values for one, other in pairs])
    means = [np.concatenate([found.pseudo_values for found in side]).mean() for side in zip(*pairs, strict=True)]
    return by_split, float(contrasts(means[0], means[1], metric.by_difference))


def _rounds(fits: pd.DataFrame, metric: Metric) -> list[Round]:
    column, kind = tally_kind(metric.task)
    rounds = []
    for _, folds in fits.groupby("round"):
        tallies = [kind.parse(text) for text in folds[column]]
        if metric.of_tally:
            rounds.append(Round.of(tallies, metric.compute))
        else:
            totals = [
                _Total(tally.n, tally.n * value) for tally, value in zip(tallies, folds[metric.name], strict=True)
            ]
            rounds.append(Round.of(totals, lambda summed: summed.total / summed.n))
    return rounds
