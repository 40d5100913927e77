"""Scoring the folds of a round together: those of one cross-validation, or all windows in time.

A fold may be too small to carry a metric, or may lack a class, so the round's score is that of all its test rows. A
fold's part in it is its jackknife pseudo-value. For a mean over equal folds, such as the MSE, that is the fold's own
score; so spreads and tests work on pseudo-values as they do on the scores of separate splits.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from elmbench.analysis.significance import contrasts
from elmbench.results.metrics import Metric
from elmbench.results.totals import parse_totals
from elmbench.solvers.arrays import Array, Indices, Mask

#: Each table, ranking and test asks for the same rounds.
_REMEMBERED_ROUNDS = 2**15


class Round(NamedTuple):
    """The score of all its folds together, and (K,) that without each of them. For m methods, (m,) and (m, K)."""

    whole: float | Array
    without: Array

    @classmethod
    def of(cls, all_totals: Sequence[Any], score: Callable[[Any], float | None]) -> "Round":
        first = list(accumulate(all_totals))
        last = list(accumulate(reversed(all_totals)))[::-1]
        between = (first[i - 1] + last[i + 1] for i in range(1, len(all_totals) - 1))
        others = [last[1], *between, first[-2]] if len(all_totals) > 1 else first
        whole, *without = np.array([score(totals) for totals in (first[-1], *others)], dtype=np.float64)
        return cls(whole, np.nan_to_num(without, nan=whole))

    @property
    def pseudo_values(self) -> Array:
        """Centred, so that their mean is the whole's score."""
        shifts = self.without.mean(axis=-1, keepdims=True) - self.without
        return np.asarray(self.whole)[..., None] + (self.without.shape[-1] - 1) * shifts

    def against(self, other: "Round", by_difference: bool) -> "Round":
        whole = contrasts(self.whole, other.whole, by_difference)
        return Round(whole, contrasts(self.without, other.without, by_difference))


@dataclass(frozen=True)
class _Total:
    """For a metric that does not follow from totals: the sum of the folds' scores, each times its `n` test rows."""

    n: int
    total: float

    def __add__(self, other: "_Total") -> "_Total":
        return _Total(self.n + other.n, self.total + other.total)


def are_pooled(scores: pd.DataFrame) -> Mask:
    """Which fits belong to a round and have stored totals. Those of an earlier format version have neither."""
    in_round = ~np.isnan(scores["round"].to_numpy())
    if not in_round.any():
        return in_round
    return in_round & ((scores.sums != "") | (scores.confusion != "")).to_numpy()


def pooled_alike(scores: pd.DataFrame) -> pd.DataFrame:
    """Where some of a data set's fits cannot be scored together, none are, so that the methods stay comparable."""
    mixed = scores.dataset[(scores.status == "ok") & ~are_pooled(scores)]
    return scores.assign(round=scores["round"].mask(scores.dataset.isin(mixed))) if len(mixed) else scores


class Fits(NamedTuple):
    """One method's fits in one case, in the order of their `repeats`. `rounds` is NaN for one that stands alone."""

    repeats: Indices
    values: Array
    seconds: Array
    rounds: Array
    all_totals: NDArray[np.object_]
    traces: NDArray[np.object_]

    @property
    def are_pooled(self) -> bool:
        return not np.isnan(self.rounds).any()

    def shared_with(self, other: "Fits") -> "Fits":
        """Those on the splits that `other` has too."""
        shared = np.isin(self.repeats, other.repeats)
        return Fits._make(field[shared] for field in self)


def values_by_split(fits: Fits, metric: Metric | None) -> Array:
    """Their mean is the method's score. None stands for a user's own metric, which does not follow from totals."""
    return np.concatenate([found.pseudo_values for found in _rounds(fits, metric)]) if fits.are_pooled else fits.values


def contrasts_by_split(fits: Sequence[Fits], pairs: Indices, metric: Metric) -> tuple[Array, Array]:
    """From methods' fits on the same J splits: each pair's contrast on each split (p, J), and that of its scores (p,).

    `pairs` (p, 2) has the places in `fits` of a method and its control.
    """
    ours, theirs = pairs.T
    if all(it.are_pooled for it in fits):
        by_round = zip(*(_rounds(it, metric) for it in fits), strict=True)
        rounds = [Round(*map(np.array, zip(*of_methods, strict=True))) for of_methods in by_round]
        values = np.hstack([it.pseudo_values for it in rounds])
        sides = [[Round(np.take(it.whole, side), it.without[side]) for side in (ours, theirs)] for it in rounds]
        by_split = np.hstack([one.against(other, metric.by_difference).pseudo_values for one, other in sides])
    else:
        values = np.array([it.values for it in fits])
        by_split = contrasts(values[ours], values[theirs], metric.by_difference)
    means = values.mean(axis=1)
    return by_split, contrasts(means[ours], means[theirs], metric.by_difference)


def _rounds(fits: Fits, metric: Metric | None) -> list[Round]:
    rounds = []
    for folds in (fits.rounds == number for number in sorted(set(fits.rounds.tolist()))):
        texts = tuple(fits.all_totals[folds])
        if metric and metric.from_totals:
            rounds.append(_round_of_totals(texts, metric.compute))
        else:
            rounds.append(_round_of_scores(texts, tuple(fits.values[folds].tolist())))
    return rounds


@lru_cache(_REMEMBERED_ROUNDS)
def _round_of_totals(texts: tuple[str, ...], score: Callable[[Any], float | None]) -> Round:
    return Round.of(list(map(parse_totals, texts)), score)


@lru_cache(_REMEMBERED_ROUNDS)
def _round_of_scores(texts: tuple[str, ...], scores: tuple[float, ...]) -> Round:
    totals = [_Total(n, n * score) for n, score in zip((parse_totals(it).n for it in texts), scores, strict=True)]
    return Round.of(totals, lambda summed: summed.total / summed.n)
