"""What a tuned estimator gets to see, and what its time includes."""

import time

import numpy as np
import pandas as pd
import pytest

import elmbench

N = 90


class Spy:
    """Its first input is the row's number, standardised. `seen` has the rows of each fit and of its prediction."""

    seen = []  # noqa: RUF012

    def __init__(self, level=0):
        self.level = level

    def fit(self, X, y):
        self.rows_ = X[:, 0]

    def predict(self, X):
        Spy.seen.append((self.rows_, X[:, 0]))
        return np.full(len(X), float(self.level))


@pytest.fixture
def table():
    rng = np.random.RandomState(0)
    return pd.DataFrame({"row": np.arange(N), "unit": rng.randint(15, size=N), "y": rng.randn(N)})


def tuned(table, fitted, **settings):
    """The scores, the split, and the table's rows that each fold of `tune` trained on and held out."""
    Spy.seen.clear()
    config = {"methods": [{"estimator": Spy, "tune": {"level": [0, 9]}}]}
    scores = elmbench.run(config, data=table, target="y", repeats=1, **settings)
    split = fitted[0].trial.split
    *inner, _ = [[np.rint(z * split.train.std() + split.train.mean()).astype(int) for z in it] for it in Spy.seen]
    assert len(inner) == 10
    return scores, split, inner


def test_tune_validates_on_training_rows_that_it_did_not_fit(table, fitted):
    scores, split, folds = tuned(table, fitted)
    for train, held in folds:
        assert sorted([*train, *held]) == sorted(split.train)
    assert scores.tuned[0] == '{"level": 0}'


def test_its_folds_keep_the_groups_of_the_training_rows_whole(table, fitted):
    for train, held in tuned(table, fitted, groups="unit")[2]:
        assert not set(table.unit[train]) & set(table.unit[held])


def test_its_folds_follow_the_times_of_the_training_rows(table, fitted):
    table["unit"] = np.random.RandomState(1).permutation(N)
    for train, held in tuned(table, fitted, time="unit")[2]:
        assert table.unit[train].max() < table.unit[held].min()


def test_the_seconds_of_a_fit_include_its_tuning(table, fitted, monkeypatch):
    """Each fit sleeps, which no machine can do faster."""
    fit = Spy.fit
    monkeypatch.setattr(Spy, "fit", lambda *arguments: (time.sleep(0.01), fit(*arguments)))
    assert tuned(table, fitted)[0].fit_seconds[0] >= 11 * 0.009
