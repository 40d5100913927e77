import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, make_friedman1
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import elmbench
from elmbench import AdaptiveELMClassifier, AdaptiveELMRegressor
from elmbench.solvers.adaptive.metric import Ingredients

X, Y = make_friedman1(4200, noise=1.0, random_state=1)


@pytest.fixture(scope="module")
def model():
    return AdaptiveELMRegressor(random_state=0).fit(X[:1200], Y[:1200])


@pytest.mark.slow
def test_it_comes_near_the_noise_and_knows_which_inputs_matter(model):
    assert np.mean((model.predict(X[1200:]) - Y[1200:]) ** 2) < 1.35
    assert model.feature_importances_.sum() == pytest.approx(1)
    assert model.feature_importances_[:5].min() > 20 * model.feature_importances_[5:].max()


@pytest.mark.parametrize("level", [0.5, 0.9])
def test_intervals_cover(model, level):
    lower, upper = model.predict_interval(X[1200:], level)
    assert np.mean((lower <= Y[1200:]) & (Y[1200:] <= upper)) == pytest.approx(level, abs=0.04)
    with pytest.raises(ValueError, match="level"):
        model.predict_interval(X, 100 * level)


def test_far_rows_and_empty_rows_get_sane_predictions(model):
    predictions = model.predict(np.vstack([X[:20] * 1e9, np.full(10, np.nan)]))
    assert np.abs(predictions - Y.mean()).max() < 2 * np.ptp(Y)
    assert predictions[-1] == pytest.approx(Y.mean(), abs=Y.std() / 2)


@pytest.mark.slow
def test_with_holes_it_beats_boosting():
    holed = np.where(np.random.RandomState(0).uniform(size=X.shape) < 0.15, np.nan, X)
    holed[:, 9] = np.nan
    ours = AdaptiveELMRegressor(random_state=0).fit(holed[:500], Y[:500])
    theirs = HistGradientBoostingRegressor().fit(holed[:500, :9], Y[:500])
    assert ours.score(holed[500:], Y[500:]) > theirs.score(holed[500:, :9], Y[500:])
    np.testing.assert_allclose(ours.predict(holed[600:601]), ours.predict(holed[600:700])[:1])


def test_the_classifier():
    inputs, labels = load_iris(return_X_y=True)
    assert AdaptiveELMClassifier(random_state=0).fit(inputs[::2], labels[::2]).score(inputs[1::2], labels[1::2]) > 0.92


def rules(n):
    """Inputs, and whether each row passes two thresholds or a third."""
    inputs = np.random.RandomState(0).uniform(size=(n, 8))
    return inputs, (inputs[:, 0] > 0.3) & (inputs[:, 1] < 0.6) | (inputs[:, 2] > 0.9)


@pytest.mark.slow
def test_steps_learn_rules_that_bumps_miss():
    inputs, passes = rules(2300)
    whole, smooth = AdaptiveELMRegressor(random_state=0), AdaptiveELMRegressor(random_state=0)
    smooth._ingredients = Ingredients(steps_on_target=False, steps_on_errors=False)
    errors = [1 - fit.fit(inputs[:300], passes[:300]).score(inputs[300:], passes[300:]) for fit in (whole, smooth)]
    assert errors[0] < 0.8 * errors[1]


@pytest.mark.slow
def test_the_classifier_learns_rules_and_class_weights_shift_its_odds():
    inputs, passes = rules(2300)
    plain, weighted = (
        AdaptiveELMClassifier(class_weight=weights, random_state=0).fit(inputs[:300], passes[:300])
        for weights in (None, {True: 3})
    )
    first, second = plain.predict_proba(inputs[300:]), weighted.predict_proba(inputs[300:])
    assert log_loss(passes[300:], first) < 0.1
    np.testing.assert_allclose(second[:, 1] / second[:, 0], 3 * first[:, 1] / first[:, 0])


def test_rows_that_recur_with_noisy_labels_need_no_setting():
    rng = np.random.RandomState(0)
    drawn, chances = rng.randint(80, size=3500), rng.beta(0.5, 0.5, 80)
    inputs, labels = X[drawn, :4], rng.uniform(size=3500) < chances[drawn]
    model = AdaptiveELMClassifier(random_state=0).fit(inputs[:500], labels[:500])
    best = log_loss(labels[500:], chances[drawn[500:]])
    assert log_loss(labels[500:], model.predict_proba(inputs[500:])) < 1.25 * best < 0.8 * np.log(2)
    assert model.fit(inputs[:150], labels[:150], groups=drawn[:150])._duplicates is None


def test_the_light_model_is_one_small_layer_with_intervals():
    light = AdaptiveELMRegressor(effort="light", random_state=0).fit(X[:1200], Y[:1200])
    assert light.n_neurons_ == 200 + X.shape[1]
    assert np.mean((light.predict(X[1200:]) - Y[1200:]) ** 2) < 1.5
    lower, upper = light.predict_interval(X[1200:], 0.9)
    assert np.mean((lower <= Y[1200:]) & (Y[1200:] <= upper)) == pytest.approx(0.9, abs=0.04)
    assert light.feature_importances_[:5].min() > 5 * light.feature_importances_[5:].max()
    np.testing.assert_allclose(light.predict([[np.nan] * 10]), light.predict([X[:1200].mean(axis=0)]))
    with pytest.raises(ValueError, match="did you mean 'light'"):
        light.set_params(effort="lite").fit(X, Y)


def test_a_hole_itself_can_tell_the_class():
    inputs, passes = rules(600)
    inputs[passes, 7] = np.nan
    model = AdaptiveELMClassifier(random_state=0).fit(inputs[:100, 5:], passes[:100])
    assert model.score(inputs[100:, 5:], passes[100:]) > 0.98


@pytest.mark.slow
def test_intervals_follow_the_noise_also_through_a_pipeline():
    inputs, clean = make_friedman1(7500, 6, random_state=0)
    noisy = inputs[:, 0] > 0.5
    y = clean + np.where(noisy, 2.5, 0.5) * np.random.RandomState(0).standard_normal(7500)
    pipeline = make_pipeline(StandardScaler(), AdaptiveELMRegressor(random_state=0)).fit(inputs[:1500], y[:1500])
    predictions, lower, upper = pipeline.predict(inputs[1500:], return_interval=True)
    np.testing.assert_array_equal(predictions, pipeline.predict(inputs[1500:]))
    for half in (noisy[1500:], ~noisy[1500:]):
        assert 0.85 < np.mean((lower <= y[1500:]) & (y[1500:] <= upper), where=half) < 0.95
    assert np.mean(upper - lower) < 0.9 * 2 * np.quantile(np.abs(predictions - y[1500:]), 0.9)


@pytest.mark.slow
def test_intervals_cover_when_every_row_is_there_twice():
    twice = AdaptiveELMRegressor(random_state=0).fit(np.tile(X[:400], (2, 1)), np.tile(Y[:400], 2))
    lower, upper = twice.predict_interval(X[400:])
    assert np.mean((lower <= Y[400:]) & (Y[400:] <= upper)) > 0.85


def test_a_level_that_the_rows_cannot_support():
    small = AdaptiveELMRegressor(random_state=0).fit(X[:30], Y[:30])
    assert np.isfinite(small.predict_interval(X[:5], 30 / 31)).all()
    with pytest.warns(UserWarning, match="up to 0.9677"):
        lower, upper = small.predict_interval(X[:5], 0.99)
    assert (set(lower), set(upper)) == ({-np.inf}, {np.inf})


def test_intervals_on_a_wide_table_are_cross_validated():
    inputs = np.random.RandomState(0).standard_normal((1060, 200))
    y = inputs[:, :3].sum(axis=1) + np.random.RandomState(1).standard_normal(1060)
    model = AdaptiveELMRegressor(effort="light", random_state=0).fit(inputs[:60], y[:60])
    lower, upper = model.predict_interval(inputs[60:])
    assert np.mean((lower <= y[60:]) & (y[60:] <= upper)) > 0.8
    assert np.mean(upper - lower) < 6 * y.std()
    table = pd.DataFrame(inputs).add_prefix("x").assign(y=y)
    lower, upper = elmbench.fit(table[:60], target="y", method="adaptive-elm-light").predict_interval(table[60:])
    assert np.mean((lower <= y[60:]) & (y[60:] <= upper)) > 0.8


def test_a_wide_table_takes_memory_linear_in_its_inputs():
    inputs = np.random.RandomState(0).standard_normal((40, 1200))
    inputs[0, :5] = np.nan
    narrow, wide = (AdaptiveELMRegressor(random_state=0).fit(inputs[:, :d], inputs[:, 9]) for d in (300, 1200))
    assert len(pickle.dumps(wide)) < 6 * len(pickle.dumps(narrow))
    assert np.isfinite(wide.predict(inputs)).all()
