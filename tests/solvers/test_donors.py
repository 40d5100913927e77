import tracemalloc
from fractions import Fraction

import numpy as np
import pytest

from elmbench.solvers.rivals import donors
from elmbench.solvers.rivals.donors import impute


def discrete(n, d, levels, seed=0):
    rng = np.random.RandomState(seed)
    return np.where(rng.uniform(size=(n, d)) < 0.3, np.nan, rng.randint(levels, size=(n, d)))


def exactly(X, k):
    """The definition, in rational arithmetic on whole numbers."""
    filled = X.copy()
    for i, j in np.argwhere(np.isnan(X)):
        ranked = []
        for row, donor in enumerate(X):
            gaps = [int(gap) for gap in X[i] - donor if not np.isnan(gap)]
            if gaps and not np.isnan(donor[j]):
                ranked.append((Fraction(sum(gap**2 for gap in gaps), len(gaps)), row))
        nearest = [row for _, row in sorted(ranked)[:k]]
        filled[i, j] = X[nearest, j].mean() if nearest else np.nanmean(X[:, j])
    return filled


@pytest.mark.parametrize(("d", "levels", "k"), [(2, 30, 1), (3, 3, 5), (5, 7, 5), (12, 2, 3), (3, 4, 100)])
def test_ties_go_to_the_lowest_rows_in_any_units(d, levels, k, monkeypatch):
    monkeypatch.setattr(donors, "_BLOCK_PAIRS", 1)
    X = discrete(70, d, levels)
    expected = exactly(X, k)
    for shift, scale in [(0, 1), (-np.nanmean(X, axis=0), 1 / 0.7), (1e5, 0.1), (0.3, 1e-20)]:
        moved = (X + shift) * scale
        np.testing.assert_allclose(impute(moved, moved, k) / scale - shift, expected, atol=1e-8)


@pytest.mark.parametrize("shift", [0, 1000])
def test_the_last_digits_of_the_inputs_choose_no_donor(shift):
    X = discrete(600, 4, 7)
    X = (X - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0) + shift
    noisy = X * (1 + np.finfo(float).eps * np.random.RandomState(1).randint(-4, 5, X.shape))
    np.testing.assert_allclose(impute(noisy, noisy, 5), impute(X, X, 5), rtol=0, atol=1e-10)


def test_a_huge_column_does_not_blur_donors_that_lack_it():
    pool = np.array([[np.nan, 0.002, 1], [np.nan, 0.001, 2], [0, 5, 3]])
    assert impute(np.array([[1e9, 0, np.nan]]), pool, 1)[0, 2] == 2


def test_memory_is_far_below_a_matrix_of_all_distances():
    X = discrete(5000, 4, 3)
    tracemalloc.start()
    impute(X, X, 5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) ** 2 / 4
