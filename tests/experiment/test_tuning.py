"""What a tuned estimator gets to see, and what its time includes."""

import json
import time

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.errors import InputError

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
    scores = elmbench.run(config, data=table, target="y", repeats=1, accept="row-counter", **settings)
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


class Counted(Spy):
    """`tried` has the parameters of each fit."""

    tried = []  # noqa: RUF012

    def __init__(self, level=0, size=1, kind="a"):
        self.level, self.size, self.kind = level, size, kind

    def fit(self, X, y):
        Counted.tried.append((self.level, self.size, self.kind))
        if self.kind == "broken":
            raise ArithmeticError("no luck")
        super().fit(X, y)


def searched(table, spaces, **tuning):
    Spy.seen.clear()
    Counted.tried.clear()
    methods = [{"name": f"m{place}", "estimator": Counted, "tune": space} for place, space in enumerate(spaces)]
    config = {"tuning": tuning, "methods": methods}
    return elmbench.run(config, data=table, target="y", repeats=1, force=True, accept="row-counter")


@pytest.mark.parametrize("search", ["random", "grid", "tpe"])
@pytest.mark.slow
def test_each_method_gets_exactly_its_budget_and_no_test_row(table, fitted, search):
    if search == "tpe":
        pytest.importorskip("optuna")
    spaces = [
        {"level": {"range": [-3, 9]}},
        {"level": {"log": [1e-3, 9]}, "size": {"int": [1, 50]}, "kind": ["a", "b"]},
    ]
    scores = searched(table, spaces, metric="mae", budget=12, search=search)
    assert scores.n_trials.tolist() == [12, 12]
    assert len(Counted.tried) == 2 * (12 * 5 + 1)

    split = fitted[0].trial.split
    rows = [[set(np.rint(z * split.train.std() + split.train.mean()).astype(int)) for z in it] for it in Spy.seen]
    for train, held in rows[:60] + rows[61:-1]:
        assert (train | held, train & held) == (set(split.train), set())
    assert rows[60] == rows[-1] == [set(split.train), set(split.test)]

    first = list(Counted.tried)
    searched(table, spaces, metric="mae", budget=12, search=search)
    assert Counted.tried == first


def test_a_failed_trial_does_not_end_the_fit(table, fitted):
    [row] = searched(table, [{"kind": ["broken", "a"], "level": [0, 9]}], budget=9).itertuples()
    assert (json.loads(row.tuned), row.n_trials, row.n_failed_trials) == ({"kind": "a", "level": 0}, 4, 2)
    with pytest.raises(InputError, match="all 2 trials failed, the first with ArithmeticError: no luck"):
        searched(table, [{"kind": ["broken"], "level": [0, 9]}], budget=9)


def test_the_search_follows_its_metric(table, fitted):
    """Log loss favours no weights, and the G-mean balanced ones."""
    table = pd.DataFrame({"x": np.random.RandomState(0).randn(300), "sick": np.arange(300) % 12 == 0})
    table["x"] += table.sick
    methods = [{"method": "elm", "params": {"n_neurons": 3}, "tune": {"class_weight": [None, "balanced"]}}]
    chosen = [
        elmbench.run({"methods": methods} | tuning, data=table, target="sick", task="classification", repeats=1).tuned[
            0
        ]
        for tuning in ({}, {"tuning": {"metric": "gmean"}})
    ]
    assert chosen == ['{"class_weight": null}', '{"class_weight": "balanced"}']


def test_a_metric_that_is_undefined_chooses_nothing(table, fitted):
    table.loc[::9, "y"] = 0
    with pytest.raises(InputError, match="MAPE is undefined on the training rows"):
        searched(table, [{"level": [0, 9]}], metric="mape")


@pytest.mark.slow
def test_a_changed_budget_is_fitted_again_and_like_and_from_keep_it(table, fitted, cli):
    table.to_csv("t.csv", index=False)
    config = {"name": "c", "methods": [{"method": "kernel-elm", "tune": True}, "ridge"]}
    for budget in (2, 2, 3):
        elmbench.run(config | {"tuning": {"budget": budget}}, data="t.csv", target="y", repeats=1, out="c")
    assert [fit.recipe.name for fit in fitted] == ["kernel-elm", "ridge", "kernel-elm"]
    mine = {"name": "mine", "methods": [{"method": "elm", "tune": {"n_neurons": {"int": [1, 9]}}}]}
    assert elmbench.run(mine, like="c").n_trials.tolist() == [3]
    model = elmbench.fit(from_run="c", method="kernel-elm", params={"alpha": 2.0}).model
    assert (model.effort.n_trials, list(model.chosen)) == (3, ["gamma"])

    elmbench.run(mine | {"tuning": {"budget": 4}}, like="c")
    shown = " ".join(cli("compare", "mine", "--baseline", "c", "--against", "all").stdout.split())
    assert "not tuned alike: ELM with 4 random trials by the default loss; Kernel ELM with 3" in shown


def test_the_report_shows_the_search_and_warns_of_an_edge(table, fitted, cli):
    methods = [{"name": "spy", "estimator": Counted, "tune": {"level": {"log": [2, 50]}, "size": [1]}}]
    elmbench.run(
        {"tuning": {"budget": 5, "search": "grid"}, "methods": methods}, data=table, target="y", out="c", repeats=3
    )
    shown = " ".join(cli("report", "c").stdout.split())
    assert "spy grid default loss 5 0" in shown
    assert "spy mostly chose level at the lower edge" in shown
    assert "chose size at" not in shown


@pytest.mark.parametrize(
    ("method", "tuning", "message"),
    [
        ({"tune": {"alpha": {"log": [-5, 5]}}}, {}, "not their exponents"),
        ({"tune": {"alpha": {"log": [5, 1]}}}, {}, "lowest value comes first"),
        ({"tune": {"alpha": {"lag": [1, 5]}}}, {}, "did you mean 'log'"),
        ({"tune": {"n_neurons": {"int": [1.5, 5]}}}, {}, "two whole numbers"),
        ({"tune": {"n_neurons": {"log": [1.5, 50]}}}, {}, "must be an integer"),
        ({"tune": {"n_neurons": {"int": [0, 50]}}}, {}, "at least 1"),
        ({"tune": {"alpha": 3}}, {}, "give a list"),
        ({"tune": {"alpha": []}}, {}, "give a list"),
        ({"method": "adaptive-elm", "tune": True}, {}, "no space of its own"),
        ({}, {"metric": "gmean"}, "metric of classification"),
        ({"tune": True}, {"metric": ["mae", "mse"]}, "one metric"),
        ({}, {"search": "rndom"}, "did you mean 'random'"),
        ({}, {"budget": 0}, "budget"),
    ],
)
def test_a_bad_search_is_refused_before_any_fit(fitted, method, tuning, message):
    with pytest.raises(InputError, match=message):
        elmbench.run({"datasets": ["sines"], "tuning": tuning, "methods": [{"method": "elm"} | method]})
    assert not fitted
