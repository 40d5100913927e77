"""The classes' counts among duplicate rows."""

import numpy as np
import pytest

from elmbench.solvers.adaptive.outputs.duplicates import fit_duplicate_counts
from elmbench.solvers.samples.copies import row_hashes
from elmbench.solvers.samples.rows import training_rows

DISTINCT = np.random.RandomState(0).standard_normal((150, 3))


def recurring(concentration):
    """The place of each row among the distinct ones, and its class. Their chances of class 1 lie about a half."""
    rng = np.random.RandomState(1)
    drawn = rng.randint(150, size=600)
    return drawn, (rng.uniform(size=600) < rng.beta(concentration / 2, concentration / 2, 150)[drawn]) * 1.0


def tallies_of(drawn, y, merge=True, weights=None):
    rows = training_rows(DISTINCT[drawn], y[:, None], weights, merge)
    return fit_duplicate_counts(rows, np.arange(len(rows.Y))[::-1], np.full((len(rows.Y), 2), 0.5))


@pytest.mark.parametrize("merge", [True, False])
@pytest.mark.parametrize("concentration", [0.5, 4])
def test_the_strength_has_the_least_leave_one_out_loss(concentration, merge):
    drawn, y = recurring(concentration)
    others = (drawn[:, None] == drawn) & ~np.eye(600, dtype=bool)
    same = np.sum(others & (y[:, None] == y), axis=1)
    best = max(2.0 ** np.arange(-1, 7), key=lambda k: np.log((same + k / 2) / (others.sum(axis=1) + k)).sum())
    duplicates = tallies_of(drawn, y, merge)
    assert duplicates.strength == best

    rows = np.vstack([DISTINCT, DISTINCT[:1] + 1e-9])
    n, ones = np.bincount(drawn, minlength=151), np.bincount(drawn, y, minlength=151)
    np.testing.assert_allclose(
        duplicates.updated(rows, np.tile([0.7, 0.3], (151, 1)))[:, 1], (ones + best * 0.3) / (n + best)
    )


def test_duplicates_that_tell_nothing_are_not_kept():
    assert tallies_of(*recurring(1e6)) is None


@pytest.mark.parametrize("sampled", [np.tile(np.arange(400), 2), np.random.RandomState(0).randint(400, size=400)])
def test_copies_in_a_table_whose_rows_also_meet_by_chance_are_not_kept(sampled):
    X, y = np.random.RandomState(1).randint(4, size=(400, 5)) * 1.0, np.arange(400) % 2 * 1.0
    rows = training_rows(X[sampled], y[sampled, None], None, merge_copies=True)
    assert fit_duplicate_counts(rows, np.arange(len(rows.Y)), np.full((len(rows.Y), 2), 0.5)) is None


@pytest.mark.parametrize(
    "weights", [np.linspace(0.3, 7, 150), np.r_[0.01, np.ones(149)], np.r_[1e-9, np.linspace(1, 2, 149)]]
)
def test_uneven_weights_are_no_duplicates(weights):
    assert tallies_of(np.arange(150), np.arange(150) % 2 * 1.0, weights=weights) is None


def test_the_hashes_that_models_store_never_change():
    rows = np.array([[1.5, 0.0, np.nan], [1.5, -0.0, -np.nan]])
    assert row_hashes(rows).tolist() == [10739205168308716790] * 2
