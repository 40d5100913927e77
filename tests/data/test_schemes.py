"""What each split scheme promises, for any table."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elmbench.data.dataset import Dataset
from elmbench.data.splits.schemes import SCHEMES, Request
from elmbench.data.splits.validation import inner_folds
from elmbench.errors import InputError

seeds, folds, repeats = st.integers(0, 10_000), st.integers(2, 5), st.integers(1, 3)


def table(seed, n_classes=0, **columns):
    """`columns` gives the numbers of different groups or times, each of which occurs."""
    rng = np.random.RandomState(seed)
    n = rng.randint(40, 120)

    def codes(k):
        return rng.permutation(np.append(np.arange(k), rng.choice(k, n - k, p=rng.dirichlet(np.full(k, 3.0)))))

    y = codes(n_classes).astype(float) if n_classes else rng.rand(n)
    structure = {key: codes(k) for key, k in columns.items()}
    return Dataset("t", "T", rng.rand(n, 2), y, tuple("abcd"[:n_classes]), **structure)


def deal(scheme, data, seed=0, repeats=1, folds=1):
    return SCHEMES[scheme].deal(Request("t", lambda: data, seed, repeats, 2 / 3, folds))


def assert_each_row_is_tested_once(parts, n):
    assert sorted(np.concatenate([test for _, test in parts])) == list(range(n))
    assert all(sorted([*train, *test]) == list(range(n)) and len(test) for train, test in parts)


@given(seeds, folds, repeats, st.sampled_from(["folds", "group-folds"]), st.sampled_from([0, 3]))
def test_each_row_is_tested_once_a_repeat(seed, k, times, scheme, n_classes):
    data = table(seed, n_classes, groups=7)
    splits = deal(scheme, data, seed, times, k)
    assert len(splits) == k * times
    for start in range(0, len(splits), k):
        assert_each_row_is_tested_once([(s.train, s.test) for s in splits[start : start + k]], len(data.y))
    assert [s.digest for s in deal(scheme, data, seed, 1, k)] == [s.digest for s in splits[:k]]


@given(seeds, folds)
def test_folds_keep_the_classes_in_proportion(seed, k):
    data = table(seed, n_classes=4)
    counts = [np.bincount(data.strata[split.test], minlength=4) for split in deal("folds", data, seed, 1, k)]
    assert np.ptp(counts, axis=0).max() <= 1
    assert np.ptp(np.sum(counts, axis=1)) <= 1


@given(seeds, folds, st.integers(5, 30), st.sampled_from([0, 2]))
def test_no_group_is_on_both_sides(seed, k, n_groups, n_classes):
    data = table(seed, n_classes, groups=n_groups)
    for split in [*deal("groups", data, seed, 3), *deal("group-folds", data, seed, 2, k)]:
        assert len(split.train)
        assert len(split.test)
        assert not set(data.groups[split.train]) & set(data.groups[split.test])
        if len(set(groups := data.groups[split.train])) > 1:
            inner = inner_folds(data, split.train, seed)
            assert_each_row_is_tested_once(inner, len(groups))
            assert not any(set(groups[train]) & set(groups[held]) for train, held in inner)


@given(seeds, repeats)
def test_no_training_row_is_later_than_a_test_row(seed, windows):
    data = table(seed, times=35)
    splits = deal("time", data, seed, windows)
    tested = np.concatenate([split.test for split in splits])
    assert (len(splits), len(set(tested))) == (windows, len(tested))
    for split in splits:
        times = data.times[split.train]
        assert times.max() < data.times[split.test].min()
        assert all(times[train].max() < times[held].min() for train, held in inner_folds(data, split.train, seed))


@given(seeds)
def test_the_folds_of_tune_keep_the_classes_in_proportion(seed):
    data = table(seed, n_classes=3)
    inner = inner_folds(data, np.arange(len(data.y)), seed)
    assert np.ptp([np.bincount(data.strata[held], minlength=3) for _, held in inner], axis=0).max() <= 1


def test_splits_by_groups_vary_and_keep_about_two_thirds():
    data = table(0, groups=30)
    splits = deal("groups", data, repeats=10)
    assert len({split.digest for split in splits}) == 10
    assert np.mean([len(split.train) for split in splits]) / len(data.y) == pytest.approx(2 / 3, abs=0.05)


@pytest.mark.parametrize(
    ("scheme", "columns", "folds", "message"),
    [
        ("groups", {"groups": 2}, 1, "too few groups: 2"),
        ("group-folds", {"groups": 4}, 5, "too few groups: 4, and these splits need at least 5"),
        ("time", {"times": 2}, 3, "too few different times"),
        ("folds", {}, 500, "too few for 500 folds"),
    ],
)
def test_too_little_to_deal_is_named(scheme, columns, folds, message):
    with pytest.raises(InputError, match=message):
        deal(scheme, table(0, **columns), folds=folds)
