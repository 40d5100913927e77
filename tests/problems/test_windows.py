"""Scales, seasons and intervals of series: what they may depend on, and their formulas."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_pinball_loss
from sklearn.neighbors import KNeighborsRegressor

import elmbench
from elmbench.config.options import Options
from elmbench.experiment.runner import Runner
from elmbench.files import shipped
from elmbench.problems.series.history import History
from elmbench.results.baselines import open_run
from elmbench.results.metrics import METRICS, QUANTILES, Predicted


def panel(n_series, n=90, seed=0):
    """Of very different sizes. Every third is not always positive."""
    rng, steps = np.random.RandomState(seed), np.arange(n)
    tables = []
    for number in range(n_series):
        y = (10 + 0.05 * steps + rng.normal(0, 0.3, n).cumsum()) * (1 + 0.3 * np.sin(steps * np.pi / 2 + number))
        y = 10.0 ** (number % 5) * (y - 11 * (number % 3 == 2))
        tables.append(pd.DataFrame({"id": f"s{number}", "t": steps, "x": rng.uniform(1, 2, n), "y": y}))
    return pd.concat(tables, ignore_index=True)


def planned(table, method="ridge", **settings):
    table.to_csv("s.csv", index=False)
    entry = {"path": "s.csv", "time": "t", "target": "y", "groups": "id", "season": 4, "horizons": "1-3"} | settings
    return Runner({"datasets": [entry], "methods": [method], "metrics": ["wql"]}, Options(repeats=1)).selected


@pytest.mark.parametrize("season", [1, 4, 5])
def test_the_history_is_what_a_loop_over_each_past_gives(season):
    lengths, rng = [7, 40, 33], np.random.RandomState(0)
    series = [rng.uniform(1, 9, n) for n in lengths]
    found = History.of(np.concatenate(series), np.cumsum([0, *lengths[:-1]]), season, may_multiply=True)
    y, at = series[2], sum(lengths[:2]) + 25
    past, half = y[:26], season // 2
    assert (found.lowest[at], found.change[at]) == pytest.approx((past.min(), np.abs(np.diff(past)).mean()))
    yearly = past[season:] - past[:-season]
    assert (found.drift[at], found.seasonal_change[at]) == pytest.approx((yearly.mean(), np.abs(yearly).mean()))
    weights = np.ones(season) if season % 2 else np.r_[0.5, np.ones(season - 1), 0.5]
    steps = np.arange(25 - half, half - 1, -season)
    trends = np.array([np.average(y[step - half : step + half + 1], weights=weights) for step in steps])
    decay = 0.85 ** np.arange(len(steps))
    expected = [np.average(it, weights=decay) for it in (y[steps] / trends - 1, y[steps] - trends)]
    assert [found.profile[at], found.added_profile[at]] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("method", ["adaptive-elm-light", "seasonal-naive"])
@pytest.mark.parametrize(
    ("n_series", "settings"),
    [(1, {}), (3, {}), (24, {}), (24, {"origins": "last"}), (2, {"log_target": True}), (3, {"differences": False})],
)
def test_no_value_after_the_origin_moves_a_forecast_an_interval_or_a_scale(method, n_series, settings):
    def at_the_first_origin(table):
        fit = planned(table, method, **settings)[-1]
        trial, split = fit.trial, fit.trial.split
        [(answers, *_)] = trial.problem.test(trial.trainer([]), fit.recipe, [split], ["wql"])
        lagged = split.dataset
        steps = lagged.windows.steps[lagged.origins[split.test]]
        first, rows = steps == steps.min(), split.test[steps == steps.min()]
        scored = trial.trainer([]).for_scoring(Predicted(None, answers.predictions, None), split.test, split.train)
        way = lagged.way.of(rows)
        scales = [
            way.base,
            way.scale,
            way.factors,
            way.added,
            lagged.X[rows],
            scored.seasonal_errors,
            scored.naive_errors,
        ]
        return steps.min(), [lagged.levels(answers.predictions[first], rows), answers.quantiles[first], *scales]

    table = panel(n_series)
    origin, before = at_the_first_origin(table)
    later = table.t > origin
    table.loc[later, ["x", "y"]] = np.random.RandomState(1).uniform(0, 1e6, (later.sum(), 2)).round(-5)
    for found, expected in zip(at_the_first_origin(table)[1], before, strict=True):
        np.testing.assert_array_equal(found, expected)


def test_the_way_there_and_back_gives_the_values():
    split = planned(panel(24), origins="last", known_ahead="x")[0].trial.split
    np.testing.assert_allclose(
        split.dataset.levels(split.dataset.y[split.test], split.test), split.dataset.truth(split.test)
    )


def test_the_intervals_come_from_rows_that_the_model_has_not_seen():
    walk = pd.DataFrame({"t": range(600), "y": np.random.RandomState(0).standard_normal(600).cumsum()})
    lower, upper = elmbench.fit(walk, time="t", horizons=1, method=KNeighborsRegressor(1)).predict_interval(walk)
    assert upper - lower > 3


def test_intervals_hold_where_the_noise_follows_a_level_that_comes_and_goes():
    rng, steps = np.random.RandomState(0), np.arange(1500)
    level = 20 * np.exp(1.5 * np.sin(steps / 25))
    table = pd.DataFrame({"t": steps, "y": level * rng.lognormal(0, 0.15, len(steps))})
    model = elmbench.fit(table[:1000], time="t", horizons=1, method="ridge")
    ends = 1000 + np.argsort(level[1000:])
    for fifth in (ends[:100:2], ends[-100::2]):
        lower, upper = np.array([model.predict_interval(table[:end], 0.9) for end in fifth])[..., 0].T
        assert np.mean((lower <= table.y[fifth]) & (table.y[fifth] <= upper)) >= 0.8
        assert lower.min() > 0
        assert np.mean((upper - lower) / level[fifth]) < 2.5 * 3.29 * 0.15


def test_intervals_are_lopsided_if_the_errors_are():
    table = pd.DataFrame({"t": range(900), "y": np.random.RandomState(0).exponential(size=900) - 5})
    found = elmbench.fit(table, time="t", horizons=1, method="ridge").forecast(table, 0.9).iloc[0]
    assert found.upper - found.prediction > 1.4 * (found.prediction - found.lower)


def test_the_scores_of_quantiles_are_the_textbooks():
    rng = np.random.RandomState(0)
    truth, quantiles = rng.normal(3, 1, (50, 1)), np.sort(rng.normal(3, 1, (50, 9)), axis=1)
    predicted = Predicted(truth, quantiles[:, 4:5], np.ones(1), quantiles=quantiles)
    pinball = [mean_pinball_loss(truth, it, alpha=share) for it, share in zip(quantiles.T, QUANTILES, strict=True)]
    expected = {
        "wql": 2 * np.mean(pinball) / np.abs(truth).mean(),
        "interval_score": 10 * (pinball[0] + pinball[-1]),
        "coverage": np.mean([row[0] <= y <= row[-1] for y, row in zip(truth[:, 0], quantiles, strict=True)]),
    }
    assert {name: METRICS[name].value(predicted) for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("base", "n_fits", "shape"), [(Ridge, 1, 2), (object, 3, 1)])
def test_only_a_method_with_several_outputs_learns_all_horizons_in_one_fit(fitted, base, n_fits, shape):
    seen = []

    class Spy(base):
        def fit(self, X, y):
            seen.append(y.ndim)
            self.mean_ = y.mean(axis=0)
            return self

        def predict(self, X):
            return np.tile(self.mean_, (len(X), 1))

    scores = elmbench.run(
        {"methods": [Spy]}, data=panel(1)[["t", "y"]], time="t", horizons="1-3", methods="Spy", repeats=1
    )
    assert (seen, scores.horizon.tolist(), set(scores.status)) == ([shape] * n_fits, [1, 2, 3], {"ok"})


def test_intervals_are_found_only_when_asked_for_and_coverage_ranks_nothing(cli, fitted):
    panel(3)[["id", "t", "y"]].to_csv("s.csv", index=False)
    words = [
        "run",
        "forecast",
        "--data",
        "s.csv",
        "--time",
        "t",
        "--groups",
        "id",
        "--methods",
        "ridge,persistence",
        "--repeats",
        "1",
        "--out",
        "r",
        "--save-predictions",
    ]
    assert cli(*words, "--metric", "mase").returncode == 0
    assert pd.read_csv("r/scores.csv").coverage.isna().all()
    result = cli(*words, "--metric", "coverage,mase")
    assert pd.read_csv("r/scores.csv").coverage.between(0.6, 0.95).all()
    assert "below that of the naive forecast (Persistence)" in " ".join(result.stdout.split())
    assert cli("compare", "r", "--against", "persistence", "--metric", "coverage").returncode == 0
    assert set(elmbench.compare("r", against="persistence").comparisons.metric) == {"mase"}
    saved = pd.read_csv("r/predictions/s--horizon1--ridge--0.csv").merge(
        pd.read_csv("s.csv"), left_on=["series", "time"], right_on=["id", "t"]
    )
    assert saved.target.tolist() == pytest.approx(saved.y.tolist())
    assert Path("r/report.html").exists()


def test_a_constant_series_leaves_the_mase_of_the_others(fitted):
    table = panel(2)[["id", "t", "y"]]
    with_flat = pd.concat([table, table[:90].assign(id="flat", y=0.0)])
    both = [
        elmbench.run({"methods": ["persistence"]}, data=it, time="t", groups="id", horizons=2, repeats=1).mase.tolist()
        for it in (table, with_flat)
    ]
    assert both[0] == pytest.approx(both[1])


def test_seven_years_of_months_are_enough_for_a_year_ahead(fitted):
    months = np.arange(84)
    table = pd.DataFrame(
        {"t": pd.date_range("2001-01", periods=84, freq="MS"), "y": 90 + months + 9 * np.cos(months * np.pi / 6)}
    )
    scores = elmbench.run("forecast", data=table, time="t", horizons="1-12", methods="ridge,seasonal-naive")
    assert scores.groupby("method").mae.mean().ridge < 0.3 * 12


@pytest.mark.slow
def test_our_seasonal_naive_forecast_has_the_published_mase(mirror, fitted, no_report):
    scores = elmbench.run("competitions", methods="seasonal-naive", metric="seasonal_mase").set_index("dataset")
    published = pd.read_csv(shipped("results", "published", "fev-2025.csv")).query("model == 'seasonal_naive'")
    expected = published.set_index("dataset").seasonal_mase.to_dict()
    assert scores.seasonal_mase.to_dict() == pytest.approx(expected, rel=1e-3)


def test_compare_places_a_method_among_the_published_models(cli):
    assert len(open_run("baseline:competitions").manifest.datasets) == 8
    shown = cli("compare", "baseline:competitions", "--methods", "theta,seasonal-naive", "--format", "markdown").stdout
    assert "| tirex (published) | 1 | 0.821 | 0.794 |" in shown
    assert "Beside 21 published models, Theta takes place" in " ".join(
        str(elmbench.compare("baseline:competitions", methods="theta,ets")).split()
    )


@pytest.mark.slow
def test_intervals_hold_on_short_random_walks():
    held = []
    for steps in np.random.RandomState(0).standard_normal((40, 88)):
        table = pd.DataFrame({"t": range(88), "y": steps.cumsum()})
        lower, upper = elmbench.fit(table[:80], time="t", horizons="1-8", method="ridge").predict_interval(
            table[:80], 0.8
        )
        held.append(table.y[80:].between(lower, upper).mean())
    assert 0.72 < np.mean(held) < 0.92


def test_intervals_are_wide_at_the_places_in_the_season_where_the_noise_is():
    noise = np.resize([0.1, 0.1, 3, 3], 600) * np.random.RandomState(0).standard_normal(600)
    table = pd.DataFrame({"t": range(600), "y": noise})
    lower, upper = elmbench.fit(table, time="t", season=4, horizons="1-4", method="ridge").predict_interval(table)
    assert (upper - lower)[2:].min() > 3 * (upper - lower)[:2].max()


def test_many_series_that_share_their_shocks_are_not_learnt_by_heart(fitted, no_report):
    rng, ratios = np.random.RandomState(0), []
    for _ in range(5):
        walks = 3 * rng.standard_normal(120).cumsum() + rng.standard_normal((25, 120)).cumsum(axis=1)
        table = pd.DataFrame(walks).melt(ignore_index=False, var_name="t").reset_index(names="id")
        scores = elmbench.run(
            {"methods": ["adaptive-elm-light"]}, data=table, time="t", groups="id", horizons=1, repeats=1
        )
        ratios.append(scores.mae[0] / scores.mae[1])
    assert np.mean(ratios) < 1.15, ratios


def test_a_steep_forecast_of_a_series_that_has_turned_wild_gets_no_absurd_bound():
    rng = np.random.RandomState(0)
    walks = 1000 + rng.standard_t(2, (60, 30)).cumsum(axis=1)
    table = pd.DataFrame({"id": np.repeat(range(60), 30), "t": np.tile(range(30), 60), "y": walks.ravel()})
    model = elmbench.fit(table, time="t", groups="id", horizons="1-6", method="ets")
    history = pd.DataFrame(
        {"id": 0, "t": range(60), "y": np.r_[1000 + rng.normal(0, 1, 54), 1000 + 300 * np.arange(1, 7) ** 1.5]}
    )
    found = model.forecast(history, 0.9)
    assert (found.upper > found.prediction).all()
    assert (found.upper < 4 * found.prediction).all()
