"""Row weights, and copies of rows, which are the same mechanism."""

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_breast_cancer, make_classification
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.linear_model import Ridge

import elmbench
from elmbench import AdaptiveELMRegressor, ELMRegressor, MultiELMRegressor, OPELMRegressor, TROPELMRegressor
from elmbench.solvers.samples.copies import originals


@pytest.mark.slow
def test_a_weight_of_zero_drops_the_row(elm, task, outputs):
    X, y = task(elm, 90)
    weights, spoilt = np.where(np.arange(90) % 3, np.linspace(0.5, 2, 90), 0), X.copy()
    spoilt[::3] *= 1e6
    kept = weights > 0
    expected = outputs(clone(elm).fit(X[kept], y[kept], weights[kept]), X)
    np.testing.assert_allclose(outputs(elm.fit(spoilt, y, weights), X), expected, atol=1e-9)


@pytest.mark.slow
def test_each_row_twice_is_each_row_once(elm, task, outputs):
    X, y = task(elm, 80)
    expected = outputs(clone(elm).fit(X, y), X + 0.1)
    if isinstance(alpha := elm.get_params().get("alpha"), float):  # a given penalty is set against the summed loss
        elm.set_params(alpha=2 * alpha)
    np.testing.assert_allclose(outputs(elm.fit(np.repeat(X, 2, axis=0), np.repeat(y, 2)), X + 0.1), expected, atol=1e-6)


@pytest.mark.parametrize("kind", [TROPELMRegressor, elmbench.KernelELMRegressor, AdaptiveELMRegressor])
@pytest.mark.slow
def test_a_bootstrap_sample_costs_little(problem, kind):
    ratios = []
    for seed in range(3):
        X, y = problem(1200, seed=seed, noise=0.5)
        rows = np.random.RandomState(seed).randint(200, size=200)
        models = [kind(random_state=seed).fit(X[at], y[at]) for at in (rows, np.unique(rows))]
        copied, distinct = (np.mean((model.predict(X[200:]) - y[200:]) ** 2) for model in models)
        ratios.append(copied / distinct)
    assert np.mean(ratios) < 1.15


def test_kept_copies_flatter_the_leave_one_out_error(problem):
    X, y = problem(60, noise=1.0)
    merged, kept = (
        TROPELMRegressor(copies=copies, random_state=0).fit(np.tile(X, (3, 1)), np.tile(y, 3)).loo_mse_
        for copies in ("merge", "keep")
    )
    assert kept < 0.2 < 0.5 < merged


def test_an_oversampled_class_is_a_weighted_one():
    X, y = make_classification(200, 6, weights=[0.85], random_state=0)
    counts, model = np.where(y == 1, 5, 1), elmbench.TROPELMClassifier(random_state=0)
    rows = np.random.RandomState(0).permutation(np.repeat(np.arange(200), counts))
    np.testing.assert_allclose(model.fit(X[rows], y[rows]).predict_proba(X), model.fit(X, y, counts).predict_proba(X))


@pytest.mark.slow
def test_natural_repeats_are_learnt(elm):
    X = np.tile([[0.0, 0], [0, 1], [1, 0], [1, 1]], (60, 1))
    y = X[:, 0] != X[:, 1]
    np.testing.assert_allclose(elm.fit(X, y * 1).predict(X[:4]), y[:4], atol=0.1)


def test_copies_are_told_from_natural_repeats():
    rng = np.random.RandomState(0)
    dice, measured = rng.randint(3, size=(500, 3)).astype(float), rng.standard_normal((50, 3))
    assert originals(dice, dice[:, :1] % 2) is None
    assert originals(measured, measured[:, :1] // 1) is None
    measured[7, 0] = np.nan
    rows = [*range(50), 7, 3, 7]
    assert originals(measured[rows], measured[rows, 1:]).tolist() == rows


@pytest.mark.parametrize(
    "model",
    [ELMRegressor(12), ELMRegressor(30, alpha=0.3), MultiELMRegressor(12), OPELMRegressor(12), TROPELMRegressor(12)],
)
def test_weighted_leave_one_out_equals_explicit_refits(problem, model):
    X, y = problem(50, noise=0.5)
    weights = np.random.RandomState(0).uniform(0.2, 3, 50)
    weights /= weights.mean()
    fit = clone(model).set_params(init="scaled", random_state=0).fit(X, y, weights)
    pruned = hasattr(fit, "ranking_")
    H = fit.hidden_output(X) if pruned else fit.layer_.outputs(X).T
    ridge = Ridge(getattr(fit, "lambda_", 0) if pruned else fit.alpha_, solver="svd")
    refits = np.array([ridge.fit(H, y, weights * (np.arange(50) != row)).predict(H[[row]])[0] for row in range(50)])
    np.testing.assert_allclose(fit.loo_predict(X, y, weights), refits, atol=1e-4)
    if pruned:
        assert fit.loo_mse_ == pytest.approx(np.average((refits - y) ** 2, weights=weights), rel=1e-4)


@pytest.mark.slow
def test_weights_decide_between_two_sources(elm, task):
    X, y = task(elm, 300)
    trusted = np.arange(300) % 2 == 0
    mixed = np.where(trusted, y, 1 - y)
    assert elm.fit(X[:200], mixed[:200], trusted[:200] + 1e-3).score(X[200:], y[200:]) > (
        0.75 if is_classifier(elm) else 0.4
    )


@pytest.mark.parametrize("ensemble", [AdaBoostClassifier, BaggingClassifier])
@pytest.mark.parametrize("kind", [elmbench.ELMClassifier, elmbench.OPELMClassifier, elmbench.TROPELMClassifier])
def test_classifiers_work_in_ensembles(ensemble, kind):
    X, y = load_breast_cancer(return_X_y=True)
    assert ensemble(kind(20), n_estimators=8, random_state=0).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.92


@pytest.mark.parametrize(
    ("weights", "message"), [([1, -1] * 10, "Negative.*row 1"), ([0] * 20, "zero"), ([1] * 19, "20 rows")]
)
def test_bad_weights_are_named(problem, weights, message):
    with pytest.raises(ValueError, match=message):
        TROPELMRegressor().fit(*problem(20), weights)
