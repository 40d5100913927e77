"""From one column of codes or dates (n,) to numbers (n, k). A missing value is missing in each of them."""

from dataclasses import dataclass, replace

import numpy as np

from elmbench.solvers.arrays import Array, Indices

_DAYS_IN_YEAR, _DAYS_IN_WEEK = 365.2425, 7.0
#: Day 0, the first of January 1970, was a Thursday.
_SATURDAY = 2


@dataclass(frozen=True)
class OneHot:
    """A column for each of the `codes` that training had. Any other category is taken for the `commonest`.

    All zeros, or each column's mean, would be a row unlike any in training, where a network may predict anything.
    """

    codes: Array
    commonest: float
    #: In a stream, those of the `codes` that no learnt row has had yet. Their columns wait for them.
    unseen: tuple[float, ...] = ()

    @classmethod
    def fit(cls, column: Array) -> "OneHot":
        codes, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        return cls(codes, float(codes[counts.argmax()])) if len(codes) else cls(np.array([-1.0]), 0.0)

    def __call__(self, column: Array) -> Array:
        marks = column[:, None] == self.codes
        if self.unseen:
            marks[np.isin(column, self.unseen)] = False
        marks[~marks.any(axis=1)] = self.codes == self.commonest
        return np.where(np.isnan(column[:, None]), np.nan, marks)

    def with_room_for(self, codes: Array) -> "OneHot":
        later = np.setdiff1d(codes[~np.isnan(codes)], self.codes)
        return OneHot(np.append(self.codes, later), self.commonest, tuple(later.tolist()))

    def after(self, column: Array) -> "OneHot":
        """Once rows with these codes are learnt."""
        return replace(self, unseen=tuple(set(self.unseen) - set(column.tolist())))


@dataclass(frozen=True)
class TargetMeans:
    """Each code's mean target (c, q), shrunk towards the `overall` mean (q,), which a new category gets.

    A category of n rows with the mean ȳ gets overall + n / (n + m) · (ȳ − overall). The `smoothing` m (q,) is the
    variance within the categories divided by that between them, as in a one-way random-effects model. scikit-learn's
    `TargetEncoder` takes each category's own variance instead, and so does not shrink a category of one row at all.
    """

    means: Array
    overall: Array
    smoothing: Array

    @classmethod
    def fit(cls, column: Array, Y: Array, like: "TargetMeans | None" = None) -> "TargetMeans":
        """`like` lends its overall mean and smoothing. A fold's own mean would give the other fold's away."""
        known = ~np.isnan(column)
        codes, observed = column[known].astype(np.intp), Y[known]
        counts = np.bincount(codes, minlength=1)[:, None]
        sums = np.column_stack([np.bincount(codes, values, minlength=1) for values in observed.T])
        overall = like.overall if like else Y.mean(axis=0)
        smoothing = like.smoothing if like else _variance_ratio(codes, observed, sums / np.maximum(counts, 1))
        return cls(overall + (sums - counts * overall) / np.maximum(counts + smoothing, 1), overall, smoothing)

    def __call__(self, column: Array) -> Array:
        table = np.vstack([self.means, self.overall, np.full_like(self.overall, np.nan)])
        places = np.where(np.isnan(column), -1, np.minimum(column, len(self.means)))
        return table[places.astype(np.intp)]

    def after(self, column: Array, Y: Array, counts: Array) -> "TargetMeans":
        """With further rows' targets (b, q) in the means. `counts` (c,) has each code's rows so far, and is updated."""
        means = np.vstack([self.means, np.tile(self.overall, (len(counts) - len(self.means), 1))])
        for code, targets in zip(column[~np.isnan(column)].astype(np.intp), Y[~np.isnan(column)], strict=True):
            counts[code] += 1
            means[code] += (targets - means[code]) / np.maximum(counts[code] + self.smoothing, 1)
        return replace(self, means=means)


def _variance_ratio(codes: Indices, Y: Array, means: Array) -> Array:
    """By the analysis of variance for unequal groups. At most n, which leaves next to nothing of a category's mean."""
    counts, n = np.bincount(codes), len(codes)
    n_categories = np.count_nonzero(counts)
    if not 1 < n_categories < n:
        return np.full(Y.shape[1], float(n))
    within = np.sum((Y - means[codes]) ** 2, axis=0) / (n - n_categories)
    mean_square = np.sum((means[codes] - Y.mean(axis=0)) ** 2, axis=0) / (n_categories - 1)
    typical_size = (n - np.sum(counts**2) / n) / (n_categories - 1)
    between = (mean_square - within) / typical_size
    return np.divide(within, between, out=np.full(Y.shape[1], float(n)), where=n * between > within)


@dataclass(frozen=True)
class Calendar:
    """The date as a number, with a sine and a cosine for each of the `periods`, in days. A week adds a weekend flag."""

    periods: tuple[float, ...]
    has_trend: bool = True

    @classmethod
    def fit(cls, days: Array, step: float = 0.0) -> "Calendar":
        """With the cycles of which training covers most. Less than that only repeats the trend, and bends it later.

        A series with this `step`, in days, gets only the cycles that it can resolve, and no trend: each of its new
        dates would lie outside the training range.
        """
        known = days[~np.isnan(days)]
        span = np.ptp(known) if len(known) else 0.0
        periods = [period for period in (_DAYS_IN_YEAR, _DAYS_IN_WEEK, 1.0) if span > 0.75 * period > 1.5 * step]
        return cls(tuple(period for period in periods if np.ptp(_phase(known, period)) > 1e-6), not step)

    def __call__(self, days: Array) -> Array:
        columns = [days if self.has_trend else 0 * days]
        for period in self.periods:
            angle = 2 * np.pi * _phase(days, period)
            # Rounded, since the last digit of a sine depends on the processor, and trees break ties by it.
            columns += [np.sin(angle).round(9), np.cos(angle).round(9)]
        if _DAYS_IN_WEEK in self.periods:
            columns.append(np.where(np.isnan(days), np.nan, (days - _SATURDAY) % _DAYS_IN_WEEK < 2))
        return np.column_stack(columns)


def _phase(days: Array, period: float) -> Array:
    """From 0 to 1. The longer cycles go by whole days."""
    return (days if period == 1 else np.floor(days)) % period / period


Coder = OneHot | TargetMeans | Calendar
