"""Tests of whether two methods differ: within a data set, and across data sets."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from elmbench.solvers.arrays import Array

ALPHA = 0.05
#: With fewer data sets, even a clean sweep has a two-sided Wilcoxon p above `ALPHA`.
MIN_DATASETS = 6
#: Scores that are closer than this, as a log ratio or a difference, are equal: in tests, ranks and best marks alike.
ROUNDING = 1e-8
#: The exponential of anything larger overflows.
_LARGEST_LOG = 700.0
#: Splits test each row about once if their test shares add up to no more than this.
_TESTED_ONCE = 1.2


class PairedTest(NamedTuple):
    """The mean of the contrasts, its 95% interval and the p-value. Without a test there is only the mean."""

    mean: float
    low: float | None = None
    high: float | None = None
    p_value: float | None = None


def log_ratios(scores: ArrayLike, control: ArrayLike) -> Array:
    """ln(scores / control). Two zeros are equal, one zero is 1e-12 of its partner, and rounding counts as 0."""
    a, b = np.asarray(scores, dtype=float), np.asarray(control, dtype=float)
    floor = np.maximum(1e-12 * np.maximum(a, b), np.finfo(float).tiny)
    logs = np.log(np.where(a > 0, a, floor)) - np.log(np.where(b > 0, b, floor))
    return np.where(np.abs(logs) < ROUNDING, 0.0, logs)


def contrasts(scores: ArrayLike, control: ArrayLike, by_difference: bool) -> Array:
    """What the tests work on: log ratios, or differences for a metric that can be negative."""
    if not by_difference:
        return log_ratios(scores, control)
    differences = np.subtract(scores, control, dtype=float)
    return np.where(np.abs(differences) < ROUNDING, 0.0, differences)


def ranks(gaps: Array) -> Array:
    """The ranks (k,) of contrasts with one control, 1 for the lowest. Equal ones share theirs."""
    behind = np.sign(contrasts(gaps[:, None], gaps, by_difference=True))
    return (len(gaps) + 1 + behind.sum(axis=1)) / 2


def as_shown(contrast: float, by_difference: bool) -> float:
    """A log ratio as a ratio; a difference as it is."""
    return contrast if by_difference else float(np.exp(min(contrast, _LARGEST_LOG)))


def by_distinct_split(values: Array, digests: Sequence[object]) -> Array:
    """The means along the last axis for each split.

    Few groups allow few splits, and drawing one again is no further evidence.
    """
    numbers: dict[object, int] = {}
    places = [numbers.setdefault(digest, len(numbers)) for digest in digests]
    sums = np.zeros((*values.shape[:-1], len(numbers)))
    np.add.at(sums.T, places, values.T)
    return sums / np.bincount(places)


def corrected_t_test(by_split: Array, test_over_train: float | None, n_groups: int = 0) -> PairedTest:
    """`corrected_t_tests` for the contrasts (J,) of one pair."""
    return corrected_t_tests(np.atleast_2d(by_split), test_over_train, n_groups)[0]


def corrected_t_tests(by_split: Array, test_over_train: float | None, n_groups: int = 0) -> list[PairedTest]:
    """Nadeau and Bengio's corrected resampled t-test for each of p pairs, on its contrasts (p, J) on J splits.

    The splits share rows, so the mean's variance is (1/J + n_test/n_train)·s², not s²/J. With
    `test_over_train` = 0 this is the plain t-test; with None, or one split, there is no test. If all contrasts are
    equal, p is 1 where they are 0, and else 0.

    With few `n_groups`, s² is uncertain both for the few splits and for the few groups behind them. The degrees of
    freedom f then have 1/f = 1/(J − 1) + 1/(G − 1), unless the splits are the folds of one cross-validation.
    """
    means, pairs = by_split.mean(axis=1), by_split.shape[1]
    if pairs < 2 or test_over_train is None:
        return list(map(PairedTest, means.tolist()))
    errors = np.sqrt((1 / pairs + test_over_train) * by_split.var(axis=1, ddof=1))
    freedom = float(pairs - 1)
    if n_groups and pairs * test_over_train / (1 + test_over_train) > _TESTED_ONCE:
        freedom = max(1.0, 1 / (1 / freedom + 1 / (n_groups - 1)))
    return _t_tests(means, errors, min(freedom, (n_groups or pairs) - 1))


def diebold_mariano(differences: Array, overlap: float = 1.0) -> PairedTest:
    """The Diebold–Mariano test on the differences of two methods' losses in K consecutive stretches of time.

    A forecast spans `overlap` stretches. The mean's variance is Newey and West's, which allows for dependence across
    M stretches: √K, or twice the overlap if that is more. It has the small-sample correction of Harvey, Leybourne and
    Newbold (1997) for that M, and 1.5 K/M degrees of freedom. With K below 3 M there is no test.
    """
    mean, n = float(np.mean(differences)), len(differences)
    reach = ceil(max(2 * overlap, n**0.5))
    if n < 3 * reach:
        return PairedTest(mean)
    centred = differences - mean
    products = [(1 - lag / reach) * (centred[lag:] @ centred[: n - lag]) for lag in range(reach)]
    variance = (2 * sum(products) - products[0]) / n**2
    correction = (n + 1 - 2 * reach + reach * (reach - 1) / n) / n
    error = np.sqrt(max(float(variance), 0.0) / correction)
    return _t_tests(np.array([mean]), np.array([error]), 1.5 * n / reach)[0]


def _t_tests(means: Array, errors: Array, freedom: float) -> list[PairedTest]:
    margins = special.stdtrit(freedom, 1 - ALPHA / 2) * errors
    are_exact = errors == 0
    p_values = np.where(are_exact, means == 0, 2 * special.stdtr(freedom, -np.abs(means) / (errors + are_exact)))
    return list(map(PairedTest._make, np.column_stack([means, means - margins, means + margins, p_values]).tolist()))


def wilcoxon(logs: Array) -> float | None:
    """Two-sided signed-rank p for one contrast a data set, or None if there are too few to ever reject."""
    if len(logs) < MIN_DATASETS:
        return None
    return float(stats.wilcoxon(logs[logs != 0]).pvalue) if np.count_nonzero(logs) > 1 else 1.0


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)[np.argsort(order)].tolist()


def critical_difference(n_methods: int, n_datasets: int) -> float:
    """Nemenyi's least difference of mean ranks that is significant at `ALPHA`."""
    q = stats.studentized_range.ppf(1 - ALPHA, n_methods, np.inf) / np.sqrt(2)
    return float(q * np.sqrt(n_methods * (n_methods + 1) / (6 * n_datasets)))


def friedman(mean_ranks: ArrayLike, n_datasets: int) -> float:
    """The p-value of Friedman's test, without the correction for ties, which can only lower it."""
    ranks = np.asarray(mean_ranks, dtype=float)
    k = len(ranks)
    return float(stats.chi2.sf(12 * n_datasets / (k * (k + 1)) * np.sum((ranks - (k + 1) / 2) ** 2), k - 1))
