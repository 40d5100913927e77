import numpy as np
import pytest
from sklearn.datasets import load_iris, make_classification
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import elmbench
from elmbench import ELMRegressor, MultiELMRegressor, OPELMRegressor, TROPELMRegressor

TWINS = [elmbench.ELMClassifier, elmbench.OPELMClassifier, elmbench.TROPELMClassifier, elmbench.MultiELMClassifier]
REGRESSORS = [ELMRegressor, OPELMRegressor, TROPELMRegressor, MultiELMRegressor]


@pytest.mark.parametrize("twin", TWINS)
def test_labels_probabilities_and_refits(twin):
    X, y = load_iris(return_X_y=True)
    model = twin(20, random_state=0)
    for rows, labels in ((y > 0, y), (y >= 0, np.array(["b", "c", "a"])[y])):
        probabilities = model.fit(X[rows], labels[rows]).predict_proba(X)
        assert probabilities.shape == (150, len(set(labels[rows])))
        np.testing.assert_allclose(probabilities.sum(axis=1), 1)
        np.testing.assert_array_equal(model.classes_[probabilities.argmax(axis=1)], model.predict(X))
        assert model.score(X[rows], labels[rows]) > 0.9


@pytest.mark.parametrize("twin", TWINS[:3])
def test_probabilities_are_calibrated_even_for_a_model_that_overfits(twin):
    X, y = make_classification(6400, 8, flip_y=0.2, random_state=0)
    model = twin(random_state=0).fit(X[:400], y[:400])
    assert model.predict_proba(X[400:]).max(axis=1).mean() == pytest.approx(model.score(X[400:], y[400:]), abs=0.06)


def test_class_weights_buy_recall():
    X, y = make_classification(3000, 6, weights=[0.93], class_sep=0.3, random_state=0)
    plain, *weighted = (
        elmbench.TROPELMClassifier(class_weight=weight, random_state=0)
        .fit(X[:1500], y[:1500])
        .predict(X[1500:])[y[1500:] == 1]
        .mean()
        for weight in (None, "balanced", {1: 13})
    )
    assert min(weighted) > plain + 0.15
    with pytest.raises(ValueError, match="not among the classes"):
        elmbench.TROPELMClassifier(class_weight={7: 1}).fit(X, y)


@pytest.mark.parametrize(("model", "size"), [*((model, 12) for model in REGRESSORS), (ELMRegressor, "auto")])
def test_loo_predictions_equal_explicit_refits(problem, model, size):
    X, y = problem(50, noise=0.5)
    Y = np.column_stack([y, X[:, 0] ** 2 * 100])
    fit = model(size, init="scaled", random_state=0).fit(X, Y)
    H = fit.hidden_output(X) if hasattr(fit, "ranking_") else fit.layer_.outputs(X).T
    refits = cross_val_predict(
        Ridge(getattr(fit, "lambda_", getattr(fit, "alpha_", 0)), solver="svd"), H, Y, cv=LeaveOneOut()
    )
    np.testing.assert_allclose(fit.loo_predict(X, Y) / Y.std(axis=0), refits / Y.std(axis=0), atol=1e-3)


@pytest.mark.parametrize("model", REGRESSORS)
def test_several_outputs_count_alike_whatever_their_units(problem, model):
    X, y = problem(300)
    Y = np.column_stack([y, np.cos(X[:, 1])])
    if model is MultiELMRegressor:
        X[::7, 1] = np.nan
    plain, scaled = (model(40, random_state=0).fit(X, Y * units) for units in (1, np.array([1e6, 1e-3])))
    np.testing.assert_allclose(scaled.predict(X) / [1e6, 1e-3], plain.predict(X), atol=1e-6)
    assert plain.score(X, Y) > 0.7


def test_the_solvers_agree_on_several_outputs(problem):
    X, y = problem(260, noise=0.5)
    Y = np.column_stack([y / y.std(), np.cos(X[:, 1]) / np.cos(X[:, 1]).std()])
    fast, slow = (TROPELMRegressor(30, solver=solver, random_state=0).fit(X, Y) for solver in ("fast", "reference"))
    assert fast.loo_mse_ == pytest.approx(slow.loo_mse_, rel=0.01)


def test_loo_predictions_of_a_fit_through_every_row(problem):
    X, y = problem(20)
    fit = ELMRegressor(60, activation="tanh", init="scaled", random_state=0).fit(X, y)
    refits = cross_val_predict(LinearRegression(), fit.layer_.outputs(X).T, y, cv=LeaveOneOut())
    np.testing.assert_allclose(fit.loo_predict(X, y), refits, atol=1e-6)
