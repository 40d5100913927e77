"""Folds, groups, time and test files, from a user's table to the verdict."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.errors import InputError
from elmbench.results.stored import read_run

pytestmark = pytest.mark.usefixtures("no_report")

METHODS = {"methods": ["ridge", {"method": "extra-trees", "params": {"n_estimators": 10}}]}


@pytest.fixture
def frame():
    """Twenty machines, each with a level of its own that its input gives away."""
    rng, machine = np.random.RandomState(0), np.arange(120) % 20
    return pd.DataFrame(
        {
            "machine": [f"M-{m:03d}" for m in machine],
            "stamp": pd.date_range("2023-12-01", periods=120)[rng.permutation(120)],
            "x": rng.randn(20)[machine] + 0.001 * rng.randn(120),
            "y": 3 * rng.randn(20)[machine] + 0.1 * rng.randn(120),
        }
    )


def run(data, **settings):
    return elmbench.run(METHODS, data=data, target="y", out="run", **settings)


def test_folds_count_from_0_and_are_tested(cli, write):
    write("c.yaml", "datasets: [sines]\nsplits: {folds: 5, repeats: 2}\nmethods: [ridge, op-elm]")
    assert "cross-validation" in cli("run", "c.yaml").stdout
    assert sorted(set(pd.read_csv("results/runs/c/scores.csv").repeat)) == list(range(10))
    [found] = json.loads(cli("compare", "c", "--format", "json").stdout)["comparisons"]
    assert (found["n_pairs"], found["verdict"]) == (10, "worse")
    assert "6 fits" in cli("run", "c.yaml", "--folds", "3", "--repeats", "1", "--dry-run").stdout


def test_groups_expose_a_method_that_memorises(fitted, frame):
    def error(**settings):
        return run(frame, folds=4, **settings).query("method == 'extra-trees'").mse.mean()

    assert error(groups="machine", drop="stamp") > 5 * error(drop=["stamp", "machine"])
    assert {fit.trial.split.dataset.X.shape[1] for fit in fitted} == {1}


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y %H:%M", "%Y%m%d", "%d %b %Y", "%Y-%m-%dT%H:%M:%SZ"])
@pytest.mark.slow
def test_dates_in_any_usual_form_give_the_order(cli, fitted, frame, form):
    frame.assign(stamp=frame.stamp.dt.strftime(form)).to_csv("a.csv", index=False)
    words = ["--data", "a.csv", "--target", "y", "--drop", "machine", "--time", "stamp", "--methods", "elm,op-elm"]
    result = cli("run", "quick", *words, "--repeats", "4", "--out", "run")
    assert "no significance test" in " ".join(result.stdout.split())
    for split in (fit.trial.split for fit in fitted):
        assert frame.stamp[split.train].max() < frame.stamp[split.test].min()
    [found] = json.loads(cli("compare", "run", "--format", "json").stdout)["comparisons"]
    assert (found["p_value"], found["verdict"]) == (None, "no test")


@pytest.mark.parametrize(
    ("stamps", "message"),
    [
        (["01/02/2024", "02/01/2024", "03/01/2024"], "day or the month first"),
        (["13/02/2024", "02/13/2024", "03/01/2024"], "some dates have the day first"),
        (["01/02/24", "02/01/24", "03/01/24"], "any number may be the year"),
        (["2024-01-01", "", "2024-01-03"], "the time is missing"),
        (["May", "June", "July"], "no date with a year"),
    ],
)
def test_a_doubtful_time_is_refused(frame, stamps, message):
    with pytest.raises(InputError, match=message):
        run(frame.assign(stamp=stamps * 40), drop="machine", time="stamp")


def test_the_refusals_offer_time_and_groups(frame):
    with pytest.raises(InputError, match="--time"):
        run(frame, drop="machine")
    with pytest.raises(InputError, match="--groups"):
        run(frame.assign(machine=[f"unit {i % 110}" for i in range(120)]), drop="stamp")


def test_a_test_file_is_matched_by_its_columns_names(fitted, frame):
    table = frame[["x", "y"]].assign(kind=["a", "b", "c"] * 40)
    table[:90].to_csv("train.csv", index=False)
    table[90:].query("kind != 'a'")[["kind", "y", "x"]].to_csv("test.csv", index=False, sep=";")
    scores = run("train.csv", test="test.csv", repeats=2)
    split = fitted[0].trial.split
    assert split.dataset.y[split.test] == pytest.approx(table[90:].query("kind != 'a'").y)
    assert set(split.dataset.X[split.test, 1]) == {1, 2}
    assert (len(split.train), scores.query("method == 'ridge'").mse.nunique()) == (90, 1)


def test_a_fault_in_a_test_file_names_that_file(frame):
    frame[["x", "y"]].to_csv("train.csv", index=False)
    frame[["y", "machine"]].to_csv("test.csv", index=False)
    with pytest.raises(InputError, match=r"test\.csv lacks the column 'x'"):
        run("train.csv", test="test.csv")
    Path("test.csv").write_text("x,y\n1,2\n3,4\noops,5\n6,7\n")
    with pytest.raises(InputError, match=r"test\.csv, line 4, column 'x'"):
        run("train.csv", test="test.csv")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"groups": "machine", "time": "stamp"}, "each decide the splits"),
        ({"groups": "y"}, "cannot be `groups` too"),
        ({"groups": "machin"}, "machine"),
    ],
)
def test_settings_at_odds_are_refused(frame, settings, message):
    with pytest.raises(InputError, match=message):
        run(frame, **settings)


def test_copies_of_test_rows_are_reported(cli, frame):
    for name, times in (("once", 1), ("twice", 2)):
        pd.concat([frame[["x", "y"]]] * times).to_csv(f"{name}.csv", index=False)
        words = f"run quick --data {name}.csv --target y --methods elm --accept duplicates --out {name}"
        result = cli(*words.split())
        assert ("duplicate in training" in result.stderr) == (times == 2)
    assert read_run(Path("twice")).manifest.datasets["twice"].test_copies == pytest.approx(2 / 3, abs=0.1)
