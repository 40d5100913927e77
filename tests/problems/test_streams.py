"""Runs on streams: each block is predicted, and then learnt."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.dummy import DummyRegressor

import elmbench
from elmbench.errors import InputError

CALLS = []


class Spy(RegressorMixin, BaseEstimator):
    def fit(self, X, y):
        CALLS.append(("fit", X[:, 0]))
        return self

    def partial_fit(self, X, y):
        CALLS.append(("learn", X[:, 0]))
        return self

    def predict(self, X):
        CALLS.append(("predict", X[:, 0]))
        return np.zeros(len(X))


def run(table, methods, **settings):
    pd.DataFrame(table).to_csv("s.csv", index=False)
    entry = {"path": "s.csv", "target": "y", "stream": {"start": 100, "block": 20}} | settings
    return elmbench.run({"name": "s", "datasets": [entry], "methods": methods}, repeats=1).set_index("method")


def flipping(n=1500):
    """The rule turns round halfway."""
    x = np.random.RandomState(0).standard_normal(n)
    return {"x": x, "y": np.where((x > 0) == (np.arange(n) < n // 2), "up", "down")}


def test_each_block_is_predicted_before_it_is_learnt_in_the_order_of_time(fitted):
    CALLS.clear()
    steps = np.random.RandomState(0).permutation(150)
    run({"t": steps, "x": steps / 7, "y": np.sin(steps)}, [Spy()], time="t")
    blocks = [(what, size) for size in (20, 20, 10) for what in ("predict", "learn")]
    assert [(what, len(rows)) for what, rows in CALLS] == [("fit", 100), *blocks]
    predicted, learnt = (
        np.concatenate([rows for what, rows in CALLS if what == kind]) for kind in ("predict", "learn")
    )
    np.testing.assert_array_equal(predicted, learnt)
    assert (np.diff(np.append(CALLS[0][1], learnt)) > 0).all()


@pytest.mark.parametrize("block", [1, 20])
def test_the_last_label_has_the_delay_of_every_other_method(block, fitted):
    table = flipping(300)
    scores = run(table, ["persistence"], task="classification", stream={"start": 100, "block": block})
    tested = np.arange(100, 300)
    assert scores.accuracy.item() == pytest.approx(
        np.mean(table["y"][tested] == table["y"][tested // block * block - 1])
    )


@pytest.mark.figures
@pytest.mark.slow
def test_forgetting_follows_a_change_and_a_method_that_cannot_learn_is_labelled(cli):
    forgetful = {"name": "forgetful", "method": "os-elm", "params": {"forgetting": 0.97}}
    scores = run(flipping(), [forgetful, "os-elm", "ridge", "persistence"], task="classification")
    assert scores.accuracy["forgetful"] > 0.85 > 0.6 > scores.accuracy[["os-elm", "ridge"]].max()
    assert list(scores.index[scores.update_seconds.isna()]) == ["ridge"]
    page = Path("results/runs/s/report.html").read_text(encoding="utf-8")
    assert "Ridge, fitted once" in page
    assert "seconds to learn one block of 20" in page
    assert Path("results/runs/s/figures/over-time.png").exists()


def test_a_class_and_a_column_may_first_appear_after_the_start(fitted):
    x = np.random.RandomState(0).standard_normal(600)
    late = (np.arange(600) >= 100) & (np.arange(600) % 3 == 0)
    table = {"x": x, "alarm": late * 1.0, "y": np.where(late, "fault", np.where(x > 0, "up", "down"))}
    assert run(table, ["os-elm"], task="classification").accuracy.item() > 0.9


def test_a_stream_needs_rows_after_its_start():
    with pytest.raises(InputError, match="none to test"):
        run(flipping(80), ["os-elm"], task="classification")


def test_rows_of_one_time_are_predicted_together(fitted):
    CALLS.clear()
    days = np.repeat(np.arange(9), [4, 4, 1, 1, 1, 5, 1, 3, 2])
    run({"t": days, "x": np.arange(22) / 7, "y": np.sin(days)}, [Spy()], time="t", stream={"start": 5, "block": 2})
    assert [len(rows) for what, rows in CALLS if what != "learn"] == [8, 2, 6, 4, 2]


def test_a_late_zero_under_a_logarithm_is_refused():
    x = np.random.RandomState(0).standard_normal(200)
    with pytest.raises(InputError, match="a target of 0 after its first 100 rows"):
        run({"x": x, "y": np.where(np.arange(200) == 150, 0, np.exp(x))}, ["os-elm"], log_target=True)


def test_a_stream_sorted_by_class_draws_a_warning(fitted, caplog):
    run(pd.DataFrame(flipping(300)).sort_values("y"), ["persistence"], task="classification")
    assert "all of the class 'down'" in caplog.text


@pytest.mark.parametrize(("rows_of_a_time", "block", "is_tested"), [(1, 20, True), (1, 100, False), (20, 20, True)])
@pytest.mark.slow
def test_few_blocks_allow_no_test(rows_of_a_time, block, is_tested, fitted):
    table = flipping(500) | {"t": np.arange(500) // rows_of_a_time}
    run(table, ["os-elm", "persistence"], time="t", task="classification", stream={"start": 100, "block": block})
    verdicts = elmbench.compare("s", metric="accuracy").comparisons.verdict
    assert (verdicts != "no test").tolist() == [is_tested]


def test_update_seconds_is_the_mean_time_of_one_update(fitted, monkeypatch):
    """On a clock that only `partial_fit` moves: by 1 second, then 2, and so on."""
    clock = []

    class Slow(DummyRegressor):
        def partial_fit(self, X, y):
            clock.append(len(clock) + 1)

    monkeypatch.setattr("elmbench.problems.stream.perf_counter", lambda: sum(clock))
    config = {"datasets": [{"name": "sines", "stream": {"start": 100, "block": 50}}], "methods": [Slow]}
    assert elmbench.run(config, repeats=1).update_seconds.tolist() == [(1 + 2 + 3 + 4) / 4]


@pytest.mark.parametrize("n_first", [2, 110], ids=["one-hot", "target-encoded"])
def test_categories_that_come_after_the_start_are_learnt(fitted, n_first):
    rng = np.random.RandomState(0)
    codes = np.append(np.arange(440) % n_first, n_first + rng.randint(2, size=1200))
    effects = np.append(rng.uniform(-6, 6, n_first), [5, -5])
    table = pd.DataFrame({"machine": [f"m{code}" for code in codes], "x": rng.normal(size=len(codes))})
    table["y"] = effects[codes] + table.x + rng.normal(0, 0.1, len(codes))
    elmbench.run(
        {"methods": ["os-elm"]},
        data=table,
        target="y",
        stream={"start": 440, "block": 20},
        repeats=1,
        out="r",
        save_predictions=True,
    )
    last = pd.read_csv("r/predictions/data--os-elm--0.csv").tail(300)
    assert (last.prediction - last.target).abs().mean() < 0.3
