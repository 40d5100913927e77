"""For a new row whose very inputs occurred in training, the classes that they had there."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from elmbench.solvers.adaptive.sample import repeats_of
from elmbench.solvers.arrays import TINY, Array, Indices
from elmbench.solvers.samples.copies import are_oversampled, row_hashes, times_chance
from elmbench.solvers.samples.rows import Rows

#: The model's probabilities count as one of these numbers of rows.
_STRENGTHS = 2.0 ** np.arange(-1, 7)
#: The counts are kept if they raise the log-likelihood of the left-out duplicates by this much.
_MIN_EVIDENCE = 2
#: Duplicates must be this many times as frequent as independent columns would make them.
_BEYOND_CHANCE = 10
#: Whole weights count as repeats only if at least this share of the rows has the smallest.
_MIN_SINGLES = 0.05


@dataclass(frozen=True)
class DuplicateCounts:
    """The sorted `hashes` (u,) of the distinct training inputs, and the `counts` (u, k) of their classes."""

    hashes: NDArray[np.uint64]
    counts: Array
    strength: float

    def updated(self, X: Array, probabilities: Array) -> Array:
        """(counts + strength·p) / (n + strength) for a row with n duplicates in training, else p. Shape (b, k)."""
        hashes = row_hashes(X)
        places = np.minimum(np.searchsorted(self.hashes, hashes), len(self.hashes) - 1)
        counts = self.counts[places] * (self.hashes[places] == hashes)[:, None]
        return (counts + self.strength * probabilities) / (counts.sum(axis=1, keepdims=True) + self.strength)


def fit_duplicate_counts(rows: Rows, scored: Indices, left_out: Array) -> DuplicateCounts | None:
    """From rows whose Y (n, 1) numbers the classes, and the probabilities (s, k) for the `scored` rows when left out.

    The strength is that of the lowest log loss when one duplicate at a time is left out. None if counts do not help.
    """
    hashes, first, pattern = np.unique(row_hashes(rows.X), return_index=True, return_inverse=True)
    codes, repeats = rows.Y[:, 0].astype(np.intp), repeats_of(rows.weights)
    if repeats is None or np.mean(repeats == 1) < _MIN_SINGLES:
        repeats = rows.n_merged.astype(np.float64)
    if not _recur_beyond_chance(rows.X[first], np.bincount(pattern, repeats).astype(np.float64)):
        return None
    _, one_of_each, kind = np.unique(pattern * left_out.shape[1] + codes, return_index=True, return_inverse=True)
    if are_oversampled(rows.X[one_of_each], rows.Y[one_of_each, 0], np.bincount(kind, repeats).astype(np.intp)).any():
        return None
    # Weights set the classes' shares among equal inputs, and the number of rows sets how sure those are.
    weighted = rows.each_weight * (np.bincount(pattern, repeats) / np.bincount(pattern, rows.each_weight))[pattern]
    counts = np.zeros((len(hashes), left_out.shape[1]))
    np.add.at(counts, (pattern, codes), weighted)

    one = (weighted / repeats)[scored]
    pattern, codes, repeats = pattern[scored], codes[scored], repeats[scored]
    chances = _pooled(left_out, pattern)[np.arange(len(scored)), codes] + TINY
    same, others = np.maximum(counts[pattern, codes] - one, 0), counts.sum(axis=1)[pattern] - one
    gains = [repeats @ np.log((same / chances + strength) / (others + strength)) for strength in _STRENGTHS]
    return DuplicateCounts(hashes, counts, float(_STRENGTHS[np.argmax(gains)])) if max(gains) > _MIN_EVIDENCE else None


def _recur_beyond_chance(distinct: Array, counts: Array) -> bool:
    """For the distinct inputs (u, d), and how often each occurs.

    A new row that equals a training row by chance is no duplicate of it. If the training rows are a bootstrap sample or
    oversampled, the counts would give it that row's class with far too much confidence.
    """
    return len(distinct) > 1 and times_chance(distinct, counts) > _BEYOND_CHANCE


def _pooled(probabilities: Array, pattern: Indices) -> Array:
    """The mean for equal inputs. One class of them is left out at a time, which tilts each row against its own."""
    sums = np.zeros((pattern.max() + 1, probabilities.shape[1]))
    np.add.at(sums, pattern, probabilities)
    return sums[pattern] / np.bincount(pattern)[pattern, None]
