"""Runs on series: what a forecast may depend on, the naive rivals, and the reports."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.config.options import Options
from elmbench.errors import InputError
from elmbench.experiment.fit import carry_out
from elmbench.experiment.runner import Runner
from elmbench.methods.registry import METHODS

pytestmark = pytest.mark.slow

#: Shorter searches; the code paths are the same.
QUICK = {
    "catboost": {"iterations": 10},
    "penalized-elm": {"folds": 2, "n_neurons": 10},
    "mlp": {"folds": 2, "restarts": 1, "max_iter": 5},
    "svm": {"folds": 2},
    "gp": {"max_iter": 3},
    "hist-gb-tuned": {"max_iter": 5, "folds": 2},
    "random-forest": {"n_estimators": 5},
    "extra-trees": {"n_estimators": 5},
    "edrvfl": {"n_neurons": 20},
    "bls": {"n_groups": 2, "group_size": 5, "n_enhancement": 20},
    "scn": {"n_neurons": 8, "n_candidates": 20},
    "eem-elm": {"n_neurons": 8},
    "i-elm": {"n_neurons": 20},
    "multi-elm": {"n_neurons": 10},
    "esn": {"n_neurons": 10},
}


def seasonal(n=90):
    rng, steps = np.random.RandomState(0), np.arange(n)
    heat = rng.standard_normal(n)
    y = 50 + 0.1 * steps + 4 * np.sin(2 * np.pi * steps / 7) + np.roll(heat, 3) + 0.3 * rng.standard_normal(n)
    return pd.DataFrame({"t": pd.date_range("2024-01-01", periods=n), "heat": heat, "y": y})


def forecasts(table, method, **settings):
    """Of one window, by the step that each is for; and the scores."""
    table.to_csv("s.csv", index=False)
    entry = {"path": "s.csv", "time": "t", "target": "y", "lags": 4, "horizons": 3} | settings
    [fit] = Runner({"datasets": [entry], "imputer": "knn", "methods": [method]}, Options(repeats=1)).selected
    outcome, predictions, _ = carry_out(fit)
    assert outcome.status == "ok", outcome.message
    split = fit.trial.split
    return pd.Series(predictions[:, 0], split.dataset.times[split.test]), outcome.values


@pytest.mark.parametrize(
    "method",
    [
        *({"method": name, "params": QUICK.get(name, {})} for name, it in METHODS.items() if it.does("regression")),
        {"method": "elm", "imputer": "iterative", "indicators": True, "tune": {"n_neurons": [3, 9]}},
        {"method": "esn", "params": QUICK["esn"], "tune": {"leak": [0.3, 1]}},
    ],
    ids=lambda method: method["method"] + "-tuned" * ("tune" in method),
)
def test_no_value_after_an_origin_moves_its_forecast(method):
    if obstacle := METHODS[method["method"]].unavailable():
        pytest.skip(obstacle)
    table = seasonal()
    table.loc[[10, 30, 56, 65], "heat"] = np.nan
    before, _ = forecasts(table, method)
    for origin in (before.index[0] - 3, 70):
        changed, later = table.copy(), table.index > origin
        changed.loc[later, ["heat", "y"]] = np.random.RandomState(1).uniform(100, 900, (later.sum(), 2))
        after, _ = forecasts(changed, method)
        np.testing.assert_allclose(after.loc[: origin + 3], before.loc[: origin + 3], rtol=1e-9)
        assert not np.allclose(after, before)


@pytest.mark.parametrize("settings", [{}, {"differences": False}, {"log_target": True}])
@pytest.mark.parametrize(
    ("method", "horizon", "back"), [("persistence", 3, 3), ("seasonal-naive", 3, 7), ("seasonal-naive", 8, 14)]
)
def test_the_naive_forecasts_and_their_scores_are_exact(method, horizon, back, settings):
    table = seasonal()
    found, scores = forecasts(table, method, horizons=horizon, **settings)
    np.testing.assert_allclose(found, table.y.shift(back)[found.index])
    error = (found - table.y[found.index]).abs().mean()
    in_training = table.y.loc[: found.index[0] - horizon].diff().abs().mean()
    assert (scores["mae"], scores["mase"]) == pytest.approx((error, error / in_training))


@pytest.mark.parametrize("horizon", [1, 20])
def test_nothing_beats_persistence_on_a_random_walk(horizon, fitted):
    walks = np.random.RandomState(0).standard_normal((2, 500)).cumsum(axis=1)
    for number, walk in enumerate(walks):
        pd.DataFrame({"t": range(len(walk)), "y": walk}).to_csv(f"{number}.csv", index=False)
    entries = [{"name": f"w{n}", "path": f"{n}.csv", "time": "t", "lags": 10, "horizons": horizon} for n in range(2)]
    methods = ["persistence", "adaptive-elm", "trop-elm", "op-elm", "elm"]
    scores = elmbench.run({"name": "walk", "datasets": entries, "methods": methods}, repeats=1)
    mse = scores.pivot(index="dataset", columns="method", values="mse")
    assert mse[["adaptive-elm", "trop-elm"]].div(mse.persistence, axis=0).mean().max() < 1.3
    assert "worse" not in set(elmbench.compare("walk", methods=methods).comparisons.verdict)


def test_the_defaults_follow_the_airlines_trend(mirror, fitted):
    scores = elmbench.run("forecast", methods="adaptive-elm,trop-elm,seasonal-naive", horizons="1,12", repeats=1)
    rmse = scores.pivot(index="horizon", columns="method", values="rmse")
    assert (rmse[["adaptive-elm", "trop-elm"]].max(axis=1) < rmse["seasonal-naive"]).all()


def test_a_column_that_is_known_ahead_helps():
    table = seasonal().assign(y=lambda table: table.y + 5 * table.heat)
    blind, knowing = (forecasts(table, "ridge", lags=8, known_ahead=known)[1]["mse"] for known in ([], ["heat"]))
    assert knowing < 0.3 * blind


@pytest.mark.figures
def test_flags_make_a_run_of_any_config_a_forecast(cli, monkeypatch):
    seasonal(200)[["t", "y"]].to_csv("s.csv", index=False)
    Path("c.yaml").write_text("datasets: [sines]\nsplits: {repeats: 2}\nmethods: [ridge]")
    result = cli("run", "c.yaml", "--data", "s.csv", "--time", "t", "--lags", "8", "--horizons", "1,3", "--out", "out")
    assert result.returncode == 0, result.stderr
    assert "s 3 ahead" in result.stdout
    assert set(pd.read_csv("out/scores.csv").method) == {"ridge", "persistence", "seasonal-naive"}
    assert {"forecasts", "horizons"} <= {path.stem for path in Path("out/figures").iterdir()}

    monkeypatch.setattr("elmbench.report.figures.draw_figures", lambda *_, **__: [])
    found = elmbench.compare("out", methods=["ridge", "persistence"], metric="mase")
    assert found.comparisons[["horizon", "verdict"]].to_numpy().tolist() == [[1, "better"], [3, "better"]]
    assert found.overall.n_datasets.tolist() == [1]
    assert "Diebold–Mariano" in cli("compare", "out", "--methods", "ridge,persistence").stdout


def test_other_lags_cannot_be_compared(fitted):
    seasonal().to_csv("s.csv", index=False)
    for name, lags in {"few": 2, "many": 5}.items():
        entry = {"path": "s.csv", "time": "t", "target": "y", "lags": lags}
        elmbench.run({"name": name, "datasets": [entry], "methods": ["ridge"]}, repeats=1)
    with pytest.raises(InputError, match="lags"):
        elmbench.compare("few", baseline="many")


@pytest.mark.parametrize(("method", "message"), [("esn", "forecasts a series"), ("persistence", "no order")])
def test_a_forecaster_is_refused_on_a_plain_table(method, message):
    with pytest.raises(InputError, match=message):
        Runner({"datasets": ["sines"], "methods": [method]}, Options()).selected  # noqa: B018


def run_on_several(series):
    tables = [pd.DataFrame({"s": name, "t": np.arange(len(y)), "y": y}) for name, y in series.items()]
    pd.concat(tables).to_csv("s.csv", index=False)
    entry = {"path": "s.csv", "time": "t", "target": "y", "groups": "s", "lags": 1, "season": 7}
    elmbench.run({"name": "s", "datasets": [entry], "methods": ["seasonal-naive", "persistence"]}, repeats=2)


def test_the_mase_of_several_series_is_tested_on_the_scaled_errors(fitted):
    rng = np.random.RandomState(0)
    week = np.resize([0, 5, 9, 4, 1, -8, -11], 300) + rng.normal(0, 0.1, 300)
    run_on_several({"large walk": 1000 * rng.standard_normal(300).cumsum(), **dict.fromkeys("abcdef", week)})
    found = elmbench.compare("s", against="persistence", metric="mae,mase").comparisons
    assert dict(zip(found.metric, found.verdict, strict=True)) == {"mae": "worse", "mase": "better"}


@pytest.mark.figures
def test_a_series_that_ends_before_the_test_period_is_named(fitted, caplog):
    rng = np.random.RandomState(0)
    run_on_several({"early": rng.standard_normal(40), "whole": rng.standard_normal(150)})
    assert "1 series of s end before the test period and only train, such as that of data row 1" in caplog.text
    assert list(Path("results/runs/s/figures").glob("forecasts*.png"))
