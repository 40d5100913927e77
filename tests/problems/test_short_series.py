"""Among several series, one that has not yet shown a whole season."""

import numpy as np
import pandas as pd
import pytest

import elmbench

pytestmark = pytest.mark.slow

SETTINGS = {"time": "t", "groups": "id", "target": "y", "season": 26, "horizons": "1-6"}


def seasonal(n_series, n_steps, seed, end=0):
    rng, t = np.random.RandomState(seed), np.arange(end - n_steps, end)
    waves = 1 + 0.4 * np.sin(2 * np.pi * (t + rng.randint(26, size=(n_series, 1))) / 26)
    y = rng.lognormal(4, 1, (n_series, 1)) * waves * rng.normal(1, 0.04, waves.shape)
    ids = np.repeat([f"{seed}-{it}" for it in range(n_series)], n_steps)
    return pd.DataFrame({"id": ids, "t": np.tile(t, n_series) + 1000, "y": y.ravel()})


@pytest.mark.parametrize("method", ["ridge", "persistence"])
def test_its_intervals_hold(method):
    long, short = seasonal(30, 130, 0), seasonal(200, 18, 1, end=6)
    elmbench.fit(long, method=method, **SETTINGS).save("model")
    forecasts = elmbench.load_model("model").forecast(pd.concat([long, short[short.t < 1000]]), 0.9)
    tested = forecasts.merge(short, on=["id", "t"])
    assert len(tested) == 1200
    assert 0.8 < tested.y.between(tested.lower, tested.upper).mean() < 0.97


def test_so_they_do_in_a_run():
    pd.concat([seasonal(20, 130, 0), seasonal(200, 18, 1)]).to_csv("t.csv", index=False)
    entry = {"path": "t.csv", "origins": "last"} | SETTINGS
    scores = elmbench.run({"datasets": [entry], "metrics": ["coverage"], "methods": ["ridge"]}, repeats=1, jobs=1)
    assert 0.7 < scores.coverage[0] < 0.9


def test_a_figure_of_some_of_the_series_says_so():
    table = seasonal(7, 60, 0)
    with pytest.warns(elmbench.ElmbenchWarning, match="the first 6 of 7 series"):
        elmbench.predict(elmbench.fit(table, method="ridge", **SETTINGS), table, plot="some.png")


def test_a_horizon_without_a_test_is_named(cli):
    seasonal(3, 130, 0).to_csv("t.csv", index=False)
    flags = ["--time", "t", "--groups", "id", "--target", "y", "--horizons", "1,20"]
    assert "a series in steps" in cli("datasets", "show", "t.csv", *flags).stdout
    cli("run", "forecast", "--data", "t.csv", *flags, "--methods", "ridge,persistence", "--repeats", "1")
    compared = cli("compare", "forecast-t")
    assert "no significance test for t 20 ahead" in compared.stderr
    assert "allows a test, and there it is" in " ".join(compared.stdout.split())
