import numpy as np
import pytest
from sklearn.datasets import load_iris, make_friedman1
from sklearn.ensemble import HistGradientBoostingRegressor

from elmbench import AdaptiveELMClassifier, AdaptiveELMRegressor

X, Y = make_friedman1(4200, noise=1.0, random_state=1)


@pytest.fixture(scope="module")
def model():
    return AdaptiveELMRegressor(random_state=0).fit(X[:1200], Y[:1200])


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
