"""`fit(X, y, groups=...)`."""

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import elmbench
from elmbench import AdaptiveELMRegressor, ELMRegressor, RidgeClassifier, TROPELMClassifier, TROPELMRegressor

NAMES = [name for name in elmbench.__all__ if name.endswith(("Regressor", "Classifier"))]
#: Quick settings that still leave something to validate.
QUICK = {
    "ELM": {"alpha": "auto"},
    "MultiELM": {"n_neurons": "auto"},
    "MLP": {"restarts": 1, "max_iter": 150, "folds": 3},
    "EnsembleDeepRVFL": {"n_neurons": 100, "activation": "relu"},
    "RVFL": {"activation": "tanh", "n_neurons": 100},
    "BLS": {"n_groups": 3, "group_size": 5},
    "SWIM": {"n_neurons": 100},
    "EEMELM": {"scale": 1.0},
    "TunedBoosting": {"max_iter": 60},
    "PenalizedELM": {"penalty": "ridge"},
}


def specimens(n, seed, most=5):
    """Repeated measurements of a linear target, with an effect of variance 1 for each specimen."""
    rng = np.random.RandomState(seed)
    groups = np.repeat(np.arange(n), rng.randint(1, most + 1, n))
    X = rng.randn(n, 3)[groups] + 0.01 * rng.randn(len(groups), 3)
    return X, X[:, 0] + X[:, 1] + rng.randn(n)[groups] + 0.05 * rng.randn(len(groups)), groups


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.slow
def test_no_estimator_is_misled_by_repeated_measurements(name):
    """The best possible MSE is 1 and the mean's is 3. The best log loss is 0.45, and a coin's 0.69."""
    if name == "GPRegressor":
        pytest.importorskip("elmbench.estimators.rivals.gp_torch")
    model = getattr(elmbench, name)(
        random_state=0, **QUICK.get(name.removesuffix("Regressor").removesuffix("Classifier"), {})
    )
    (X, y, groups), (X_new, y_new, _) = specimens(80, 0), specimens(500, 1, most=1)
    if is_classifier(model):
        assert log_loss(y_new > 0, model.fit(X, y > 0, groups=groups).predict_proba(X_new)) < 0.65
    else:
        assert np.mean((model.fit(X, y, groups=groups).predict(X_new) - y_new) ** 2) < 1.7


@pytest.mark.slow
def test_the_intervals_cover_new_groups():
    covered = []
    for seed in range(3):
        (X, y, groups), (X_new, y_new, _) = specimens(100, seed), specimens(1000, 10 + seed, most=1)
        lower, upper = AdaptiveELMRegressor(random_state=0).fit(X, y, groups=groups).predict_interval(X_new)
        covered.append(np.mean((lower <= y_new) & (y_new <= upper)))
    assert 0.85 < np.mean(covered) < 0.95


@pytest.mark.slow
def test_blocks_whose_inputs_explain_them_cost_neither_neurons_nor_narrow_intervals():
    rng = np.random.RandomState(0)
    X = np.column_stack([np.sin(np.arange(2500) / 25), rng.randn(2500)])
    y, blocks = 3 * X[:, 0] + np.sin(2 * X[:, 1]) + 0.2 * rng.randn(2500), np.arange(500) // 50
    lower, upper = AdaptiveELMRegressor(random_state=0).fit(X[:500], y[:500], groups=blocks).predict_interval(X[500:])
    assert 0.85 < np.mean((lower <= y[500:]) & (y[500:] <= upper)) < 0.95

    def error(groups):
        models = (
            TROPELMRegressor(clip=True, random_state=seed).fit(X[:500], y[:500], groups=groups) for seed in range(10)
        )
        return np.mean([(model.predict(X[500:]) - y[500:]) ** 2 for model in models])

    assert error(blocks) < 1.15 * error(None)


@pytest.mark.parametrize("kind", [elmbench.RidgeRegressor, elmbench.SVMClassifier])
def test_a_class_of_small_groups_is_not_made_commoner(kind):
    groups = np.repeat(np.arange(60), [1, 10] * 30)
    X, y = np.random.RandomState(0).randn(len(groups), 2), 1 - groups % 2
    model = kind(random_state=0).fit(X, y, groups=groups)
    assert (model.predict_proba(X)[:, 1] if is_classifier(model) else model.predict(X)).mean() == pytest.approx(
        1 / 11, abs=0.03
    )


def test_neither_the_groups_names_nor_groups_of_one_row_change_anything():
    X, y, groups = specimens(50, 0)

    def fitted(groups):
        return TROPELMRegressor(random_state=0).fit(X, y, groups=groups).predict(X)

    np.testing.assert_array_equal(fitted(pd.Series([f"unit {-it}" for it in groups])), fitted(groups))
    np.testing.assert_array_equal(fitted(np.arange(len(y))), fitted(None))
    with pytest.warns(UserWarning, match="one group"):
        np.testing.assert_array_equal(fitted(np.zeros(len(y))), fitted(None))
    for wrong, message in ((groups[1:], "shape"), ([None, *groups[1:]], "missing value, first in row 0")):
        with pytest.raises(ValueError, match=message):
            fitted(wrong)


def test_groups_follow_their_rows_through_zero_weights_and_duplicates():
    X, y, groups = specimens(50, 0)
    rows, weights = np.r_[0, : len(y), 5:9], np.r_[0, np.ones(len(y) + 4)]
    padded = TROPELMRegressor(random_state=0).fit(X[rows], y[rows], weights, np.r_[999, groups[rows[1:]]])
    plain = TROPELMRegressor(random_state=0).fit(X, y, np.bincount(rows[1:]), groups)
    np.testing.assert_allclose(padded.predict(X), plain.predict(X), atol=1e-8)


@pytest.mark.parametrize("n_neurons", [8, 100])
def test_loo_predict_is_the_refit_without_each_group(n_neurons):
    """With 100 neurons the fit passes through every row."""
    rng = np.random.RandomState(0)
    X, y, groups = rng.randn(40, 12), rng.randn(40), np.arange(40) // 4
    model = ELMRegressor(n_neurons, alpha=0, standardize=False, clip=False, random_state=0)
    found = clone(model).fit(X, y, groups=groups).loo_predict(X, y, groups=groups)
    for group in range(10):
        held = groups == group
        np.testing.assert_allclose(found[held], clone(model).fit(X[~held], y[~held]).predict(X[held]), atol=1e-2)


@pytest.mark.parametrize("kind", [RidgeClassifier, TROPELMClassifier, elmbench.SVMClassifier])
def test_a_class_that_lies_in_one_group_is_still_learnt(kind):
    rng, labels = np.random.RandomState(0), np.repeat([0, 1, 2], 30)
    X = np.eye(3)[labels] + 0.1 * rng.randn(90, 3)
    assert kind(random_state=0).fit(X, labels, groups=np.minimum(np.arange(90) // 10, 6)).score(X, labels) == 1


def test_metadata_routing_brings_the_groups_unasked():
    X, y, groups = specimens(60, 0)
    model = TROPELMRegressor(random_state=0)
    with config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(StandardScaler(), model)
        found = cross_validate(
            pipeline, X, y, cv=GroupKFold(2), params={"groups": groups}, return_estimator=True, return_indices=True
        )
        search = GridSearchCV(model, {"n_neurons": [100]}, cv=2).fit(X, y, groups=groups)
    train = found["indices"]["train"][0]
    assert found["estimator"][0][-1].loo_mse_ == pytest.approx(
        clone(model).fit(X[train], y[train], groups=groups[train]).loo_mse_
    )
    assert search.best_estimator_.loo_mse_ == clone(model).fit(X, y, groups=groups).loo_mse_


def test_the_gps_gradient_with_groups_is_the_numerical_one():
    process = pytest.importorskip("elmbench.estimators.rivals.gp_torch").Process("rbf", 3, 3)
    (X, y, groups), theta = specimens(15, 0), np.log([1.0, 2, 3, 0.8, 0.1, 0.4])

    def loss(theta):
        return process.loss(theta, X, y, np.ones(len(y)), groups)

    numerical = [(loss(theta + step)[0] - loss(theta - step)[0]) / 2e-6 for step in 1e-6 * np.eye(6)]
    np.testing.assert_allclose(loss(theta)[1], numerical, atol=1e-6)
