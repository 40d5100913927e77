"""Target encoding, dates and the target's logarithm."""

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.errors import InputError
from elmbench.training.coders import Calendar, TargetMeans
from elmbench.training.encoder import Encoder
from elmbench.training.margins import Margins


def categories(n=1000, k=400, effect=1.0, seed=0):
    rng = np.random.RandomState(seed)
    codes = rng.randint(k, size=n)
    return codes.astype(float), effect * rng.randn(k)[codes, None] + rng.randn(n, 1)


def test_target_means_are_the_obvious_shrunken_means():
    codes, Y = categories()
    codes[::17] = np.nan
    coder, stats = TargetMeans.fit(codes, Y), pd.Series(Y[:, 0]).groupby(codes).agg(["mean", "size"])
    share = stats["size"] / (stats["size"] + coder.smoothing[0])
    np.testing.assert_allclose(coder(stats.index.to_numpy())[:, 0], share * stats["mean"] + (1 - share) * Y.mean())
    np.testing.assert_array_equal(coder(np.array([999, np.nan]))[:, 0], [Y.mean(), np.nan])


@pytest.mark.parametrize("effect", [0.5, 1, 2])
def test_the_smoothing_is_the_ratio_of_the_variances(effect):
    assert TargetMeans.fit(*categories(20_000, 5000, effect)).smoothing[0] == pytest.approx(effect**-2, rel=0.15)


@pytest.mark.parametrize("together", ["nothing", "groups", "duplicates"])
def test_no_training_row_is_encoded_by_its_own_target(together):
    """The categories say nothing of a new unit's target, so an encoding that follows it has leaked."""
    codes, Y = categories(effect=0)
    unit = np.arange(len(Y)).repeat(1 if together == "nothing" else 3)
    jitter = 0.01 * np.random.RandomState(1).randn(len(unit), 1) * (together == "groups")
    X, Y, encoder = np.column_stack([codes[unit], unit]), Y[unit] + jitter, Encoder((0,), (0,))
    crossed = encoder.fit_transform(X, Y, unit if together == "groups" else None)
    assert abs(np.corrcoef(crossed[:, 0], Y[:, 0])[0, 1]) < 0.12
    assert np.corrcoef(encoder.transform(X)[:, 0], Y[:, 0])[0, 1] > 0.4


@pytest.mark.slow
def test_a_column_of_many_names_gives_honest_intervals_and_importance():
    """588 names in 1,004 rows, of which the target does not depend."""
    rng, n = np.random.RandomState(0), 3004
    names = np.concatenate([np.arange(588), rng.randint(588, size=n - 588)])
    table = pd.DataFrame({"x": rng.randn(n), "street": [f"Street {name}" for name in names]})
    table["y"] = np.sin(2 * table.x) + 0.3 * rng.randn(n)
    model, new = elmbench.fit(table[:1004], target="y"), table[1004:]
    assert model.estimator_.n_features_in_ == 2
    lower, upper = model.predict_interval(new)
    assert 0.87 < np.mean((lower <= new.y) & (new.y <= upper)) < 0.93
    importance = elmbench.explain(model, new[:200]).set_index("column").importance
    assert importance["street"] < 0.05 * importance["x"]


def test_classes_are_target_encoded_one_by_one():
    rng = np.random.RandomState(0)
    shop = rng.randint(120, size=1500)
    table = pd.DataFrame({"shop": [f"shop {it}" for it in shop], "kind": np.array(["a", "b", "c"])[shop % 3]})
    model = elmbench.fit(table[:1200], target="kind", method="ridge")
    assert model.predict(table[1200:]).tolist() == table.kind[1200:].tolist()


def test_the_calendar_agrees_with_pandas():
    times = pd.date_range("2021-12-25", periods=3000, freq="7h")
    days = ((times - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)).to_numpy()
    _, *cycles, weekend = Calendar.fit(days)(days).T
    year, week, day = (np.arctan2(*cycles[place : place + 2]) / (2 * np.pi) % 1 for place in (0, 2, 4))
    np.testing.assert_array_equal(weekend, times.day_of_week >= 5)
    np.testing.assert_array_equal(np.rint(7 * week + 3) % 7, times.day_of_week)
    np.testing.assert_array_equal(np.rint(24 * day) % 24, times.hour)
    assert np.abs((365.25 * year - times.day_of_year.to_numpy() + 183) % 365.25 - 183).max() < 2.5


def test_only_the_cycles_that_training_shows_are_kept():
    assert Calendar.fit(np.arange(100.0)).periods == (7,)
    assert Calendar.fit(np.arange(0, 3, 0.1)).periods == (1,)
    assert Calendar.fit(np.arange(0, 700.0, 7)).periods == (365.2425,)
    assert np.isnan(Calendar.fit(np.arange(800.0))(np.array([np.nan]))).all()


def test_a_date_gives_ridge_the_season_and_the_weekend():
    days = pd.date_range("2022-01-01", periods=900)
    table = pd.DataFrame({"day": days, "y": np.cos(2 * np.pi * days.day_of_year / 365.25) + (days.day_of_week > 4)})
    model = elmbench.fit(table[:730], target="y", dates="day", time="day", method="ridge")
    np.testing.assert_allclose(model.predict(table[730:]), table.y[730:], atol=0.03)


@pytest.mark.parametrize("counts", [False, True])
def test_with_log_target_no_bound_is_negative(counts):
    rng = np.random.RandomState(0)
    x = rng.randn(1500)
    table = pd.DataFrame({"x": x, "y": rng.poisson(np.exp(1 + x)) if counts else np.exp(x + 0.3 * rng.randn(1500))})
    plain, logged = (elmbench.fit(table[:500], target="y", method="ridge", log_target=it) for it in (False, True))
    new = table[500:]
    lower, upper = logged.predict_interval(new)
    assert plain.predict_interval(new)[0].min() == 0 <= lower.min()
    assert 0.86 < np.mean((lower <= new.y) & (new.y <= upper)) < 0.95


def test_the_logarithm_does_not_depend_on_the_targets_unit():
    x = np.linspace(0, 4, 50)
    table = pd.DataFrame({"x": x, "y": np.exp(x) * (x > 0)})
    grams, tonnes = (
        elmbench.fit(table.assign(y=table.y * it), target="y", method="ridge", log_target=True) for it in (1, 1e-6)
    )
    np.testing.assert_allclose(tonnes.predict(table), 1e-6 * grams.predict(table), atol=1e-12)


def test_a_run_scores_a_logged_target_in_its_own_units(fitted):
    x = np.linspace(0, 10, 60)
    table = pd.DataFrame({"x": x, "y": np.exp(x)})
    scores = elmbench.run({"methods": ["ridge", "dummy"]}, data=table, target="y", log_target=True, repeats=1)
    split = fitted[0].trial.split
    by_method = scores.set_index("method")
    assert by_method.mae["dummy"] == pytest.approx(np.abs(table.y[split.test] - np.exp(x[split.train].mean())).mean())
    assert by_method.r2["ridge"] > 0.999
    with pytest.raises(InputError, match=r"row 1, column 'y': -1 is negative"):
        elmbench.fit(table.assign(y=table.y - 2), target="y", log_target=True)


@pytest.mark.parametrize("n", [9, 99, 5000])
def test_margins_are_conformal_quantiles(n):
    errors = np.random.RandomState(0).permutation(np.arange(1.0, n + 1))[:, None]
    exact = np.ceil(0.9 * (n + 1) - 1e-9)
    assert exact <= Margins.fit(-errors).at(0.9)[0] <= exact + n / 249
    assert Margins.fit(errors).at(1 - 0.5 / n)[0] == np.inf
