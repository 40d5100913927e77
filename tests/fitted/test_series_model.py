"""`fit` and `predict` on a series."""

from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.errors import InputError

WEEK = np.array([0.0, 5, 9, 4, 1, -8, -11])


def sales(n=150, noise=0.3, seed=0):
    steps = np.arange(n)
    values = 100 + 0.5 * steps + WEEK[steps % 7] + np.random.RandomState(seed).normal(0, noise, n)
    return pd.DataFrame({"day": pd.date_range("2024-01-01", periods=n), "sales": values})


@pytest.mark.parametrize("method", ["adaptive-elm-light", "ridge", "ets"])
@pytest.mark.slow
def test_a_saved_model_forecasts_past_the_end_with_intervals(cli, method):
    if method == "ets":
        pytest.importorskip("statsmodels")
    table = sales(160)
    table[:140].to_csv("old.csv", index=False)
    table[:150].to_csv("new.csv", index=False)
    fitted = cli(
        "fit", "old.csv", "--time", "day", "--lags", "8", "--horizons", "1,5", "--method", method, "--out", "m"
    )
    assert fitted.returncode == 0, fitted.stderr
    result = cli("predict", "m", "new.csv", "--interval", "0.9")
    found = pd.read_csv(StringIO(result.stdout))
    assert found[["day", "horizon"]].to_numpy().tolist() == [["2024-05-30", 1], ["2024-06-03", 5]]
    np.testing.assert_allclose(found.prediction, table.sales[[150, 154]], atol=1.5)
    assert (found.upper - found.prediction).between(0.3, 3).all()
    np.testing.assert_allclose(elmbench.load_model("m").predict(table[:150]), found.prediction)


def test_intervals_cover_and_widen_with_the_horizon():
    walk = pd.DataFrame({"t": range(1500), "y": np.random.RandomState(0).standard_normal(1500).cumsum()})
    model = elmbench.fit(walk, time="t", lags=3, horizons=[1, 4], method="ridge")
    lower, upper = model.predict_interval(walk)
    np.testing.assert_allclose((upper - lower) / 2, [1.645, 2 * 1.645], rtol=0.12)


def test_each_series_has_its_own_end_and_its_own_width():
    small, large = sales(150), sales(140, seed=1).assign(sales=lambda table: 100 * table.sales)
    table = pd.concat([small.assign(shop="007"), large.assign(shop="=big")])
    found = elmbench.fit(table, time="day", groups="shop", lags=8, method="seasonal-naive").forecast(table, 0.9)
    assert found.shop.tolist() == ["007", "=big"]
    assert found.day.tolist() == [pd.Timestamp("2024-05-30"), pd.Timestamp("2024-05-20")]
    assert found.prediction.tolist() == pytest.approx([small.sales[143], large.sales[133]])
    widths = found.upper - found.lower
    assert widths[1] / widths[0] == pytest.approx(100, rel=0.1)


def test_what_is_known_ahead_comes_from_rows_with_an_empty_target():
    offer = np.random.RandomState(0).randint(2, size=151)
    table = sales(151).assign(offer=offer, sales=lambda table: 100 + 30 * offer + table.sales / 100)
    model = elmbench.fit(table[:150], time="day", lags=2, known_ahead="offer", method="ridge")
    for planned in (0, 1):
        table.loc[150, ["offer", "sales"]] = planned, np.nan
        assert model.predict(table) == pytest.approx([101.7 + 30 * planned], abs=0.5)
    with pytest.raises(InputError, match="needs a row for 2024-05-30"):
        model.predict(table[:150])


def test_every_column_that_is_known_ahead_is_needed():
    rng = np.random.RandomState(0)
    table = sales(151).assign(offer=rng.randint(2, size=151), price=rng.uniform(size=151))
    model = elmbench.fit(table[:150], time="day", lags=2, known_ahead=["offer", "price"], method="ridge")
    table.loc[150, ["price", "sales"]] = np.nan
    with pytest.raises(InputError, match=r"a value for 'price'$"):
        model.predict(table)


def test_empty_targets_before_the_end_draw_a_warning(caplog):
    table = sales()
    model = elmbench.fit(table, time="day", lags=8, method="ridge")
    table.loc[[146, 147, 149], "sales"] = np.nan
    model.predict(table)
    assert "2 row(s) before the last value have no target" in caplog.text


@pytest.mark.parametrize(("method", "needed"), [("seasonal-naive", 7), ("ets", 17)])
def test_a_history_that_would_hide_the_season_is_refused(method, needed):
    if method == "ets":
        pytest.importorskip("statsmodels")
    table = sales(40)
    model = elmbench.fit(table, time="day", lags=2, method=method)
    assert model.predict(table.tail(needed)) == pytest.approx(model.predict(table), abs=2)
    with pytest.raises(InputError, match=f"needs the last {needed}"):
        model.predict(table.tail(needed - 1))


@pytest.mark.parametrize(("day", "expected"), [(28, "2019-03-28"), (30, "2019-03-30"), (31, "2019-03-31")])
def test_february_does_not_move_a_monthly_series_day(day, expected):
    months = [pd.Timestamp("2016-01-01") + pd.DateOffset(months=k, day=day) for k in range(38)]
    table = sales(38).assign(day=months)
    found = elmbench.fit(table, time="day", lags=2, method="persistence").forecast(table)
    assert found.day.item() == pd.Timestamp(expected)


def test_what_cannot_be_forecast_gets_a_message(cli):
    table = sales()
    model = elmbench.fit(table, time="day", lags=8, method="trop-elm")
    with pytest.raises(InputError, match=r"has 5 value.*the last 28"):
        model.predict(table[:5])
    with pytest.raises(InputError, match="history has steps of 1 hour, and the model has steps of 1 day"):
        model.predict(table.assign(day=pd.date_range("2024-01-01", periods=150, freq="h")))
    with pytest.raises(InputError, match="too short"):
        elmbench.fit(table[:12], time="day", lags=8, method="ridge")
    model.save("m")
    table.to_csv("t.csv", index=False)
    for words in (["export", "m", "--format", "c", "--out", "m.c"], ["explain", "m", "t.csv"]):
        result = cli(*words)
        assert (result.returncode, "forecasts a series" in result.stderr) == (2, True)


def test_a_short_history_is_refused_only_if_it_would_hide_a_season():
    seasonal, flat = sales(), sales().assign(sales=np.random.RandomState(0).normal(50, 1, 150))
    assert len(elmbench.fit(flat, time="day", lags=3, method="ridge").predict(flat.tail(3))) == 1
    model = elmbench.fit(seasonal, time="day", lags=3, horizons="1-7", method="ridge")
    assert model.predict(seasonal.tail(28)) == pytest.approx(model.predict(seasonal), abs=1.5)
    with pytest.raises(InputError, match="needs the last 28"):
        model.predict(seasonal.tail(27))


@pytest.mark.parametrize("method", ["adaptive-elm-light", "ridge", "seasonal-naive"])
def test_short_constant_and_tiny_series_neither_stop_nor_spoil_the_others(method, caplog):
    shops = [sales(seed=seed).assign(shop=f"s{seed}") for seed in range(4)]
    odd = [
        sales().assign(shop="flat", sales=0.1),
        sales().assign(shop="closed", sales=0.0),
        sales().tail(1).assign(shop="new"),
        sales(seed=9).assign(shop="tiny", sales=lambda it: it.sales / 1e6),
    ]
    alone, beside = (
        elmbench.fit(table, time="day", groups="shop", horizons=[1, 3], method=method)
        .forecast(table, 0.9)
        .set_index("shop")
        for table in map(pd.concat, (shops, shops + odd))
    )
    truth = sales(153, noise=0).sales[[150, 152]].to_numpy()
    usual, widths = beside.loc[alone.index.unique()], (beside.upper - beside.lower)
    assert usual.prediction.to_numpy() == pytest.approx(alone.prediction.to_numpy(), abs=1)
    assert widths[usual.index.unique()].mean() == pytest.approx((alone.upper - alone.lower).mean(), rel=0.3)
    assert 1e6 * beside.prediction["tiny"].to_numpy() == pytest.approx(
        truth, abs=1 if method != "seasonal-naive" else 5
    )
    assert beside.loc["flat", ["prediction", "lower", "upper"]].to_numpy() == pytest.approx(0.1)
    assert beside.upper["closed"].to_numpy() == pytest.approx(0, abs=1e-9)
    assert beside.prediction["new"].to_numpy() == pytest.approx(odd[2].sales.item())
    assert "less sure: 'new'" in caplog.text


@pytest.mark.parametrize("factor", [1e-4, 1e4])
def test_a_history_in_other_units_gets_the_same_forecasts_in_those(factor):
    model = elmbench.fit(sales(), time="day", horizons="1-3", method="adaptive-elm-light")
    scaled = model.forecast(sales().assign(sales=lambda it: factor * it.sales), 0.8).iloc[:, -3:]
    np.testing.assert_allclose(scaled / factor, model.forecast(sales(), 0.8).iloc[:, -3:], rtol=1e-5)


def test_an_input_that_arrives_late_keeps_its_last_value():
    table = sales().assign(stock=np.linspace(500, 900, 150))
    model = elmbench.fit(table, time="day", target="sales", horizons=2, method="ridge")
    late, repeated = (table.assign(stock=table.stock.mask(table.index > 146, it)) for it in (np.nan, table.stock[146]))
    assert model.predict(late) == model.predict(repeated)


def test_the_logarithm_allows_zeros_even_if_training_had_none():
    counts = sales().assign(sales=np.random.RandomState(0).poisson(np.resize([4, 30, 12], 150)) + 1)
    ending = counts.assign(sales=counts.sales.mask(counts.index == 147, 0))
    for table in (counts, ending):
        model = elmbench.fit(table, time="day", lags=6, horizons="1-3", log_target=True, method="ridge")
        assert model.predict(ending) == pytest.approx([5, 31, 13], rel=0.6)


@pytest.mark.figures
def test_predict_draws_forecasts_and_loses_no_file(cli, write):
    sales().to_csv("t.csv", index=False)
    elmbench.fit("t.csv", time="day", horizons="1-7", method="ridge").save("m")
    for _ in range(2):
        assert cli("predict", "m", "t.csv", "--interval", "0.8", "--plot", "f.png", "--out", "f.csv").returncode == 0
    assert Path("f.png").read_bytes().startswith(b"\x89PNG")
    elmbench.predict("m", "t.csv", plot="f.pdf")
    assert Path("f.pdf").read_bytes().startswith(b"%PDF")
    for name, cause in {write("mine.png", "a photo"): "--overwrite", "f.jpg": ".png or .pdf"}.items():
        assert cause in cli("predict", "m", "t.csv", "--plot", name).stderr
    assert Path("mine.png").read_text() == "a photo"


@pytest.mark.parametrize(("row", "factor"), [(149, 0), (149, 1.1), (140, 5), (100, 100)])
def test_one_odd_day_does_not_spoil_the_forecasts(row, factor, caplog):
    table = sales().assign(sales=lambda it: it.sales - 0.5 * it.index)
    odd = table.assign(sales=table.sales.mask(table.index == row, factor * table.sales))
    clean, found = (
        elmbench.fit(it, time="day", horizons="1-7", method="adaptive-elm-light").predict(it) for it in (table, odd)
    )
    assert found == pytest.approx(clean, abs=1)
    assert ("taken for a spike" in caplog.text) == (row == 149)


def test_the_last_jump_of_a_random_walk_is_kept():
    walk = pd.DataFrame({"t": range(300), "y": np.random.RandomState(0).standard_normal(300).cumsum()})
    walk.loc[299, "y"] += 30
    assert elmbench.fit(walk, time="t", horizons=1, method="ridge").predict(walk) == pytest.approx(walk.y[299], abs=2)


def test_a_discontinued_series_does_not_stop_those_with_future_inputs(caplog):
    table = pd.concat([sales().assign(shop="open"), sales(100).assign(shop="gone")]).assign(
        price=lambda it: 1.0 + it.index % 3
    )
    table = table.assign(sales=table.sales.mask(table.index == 149))
    model = elmbench.fit(table, time="day", groups="shop", horizons=1, known_ahead="price", method="ridge")
    assert model.forecast(table).shop.tolist() == ["open"]
    assert "no rows of future inputs, and so no forecast: 'gone'" in caplog.text
