"""What each of our registered estimators promises."""

from itertools import product
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_estimator

from elmbench.estimators.elm import penalized
from elmbench.estimators.rivals import boosting, mlp
from elmbench.methods.registry import METHODS
from elmbench.solvers.adaptive import metric
from elmbench.solvers.adaptive.outputs import finish, odds

pytestmark = pytest.mark.slow

#: Shorter searches for the slow rivals; the code paths are the same.
QUICK = {
    "catboost": {"iterations": 30},
    "penalized-elm": {"folds": 2, "n_neurons": 20},
    "mlp": {"folds": 2, "restarts": 1, "max_iter": 12},
    "svm": {"folds": 2, "tune_rows": 40},
    "gp": {"max_iter": 5},
    "hist-gb-tuned": {"max_iter": 5, "folds": 2},
    "kernel-elm": {"tune_rows": 100},
    "weighted-kernel-elm": {"tune_rows": 100},
    "weighted-elm": {"n_neurons": 30},
    "i-elm": {"n_neurons": 40, "scale": 2.0},
    "em-elm": {"scale": 0.5},
    "eem-elm": {"n_neurons": 8, "scale": 0.5},
    "cs-elm": {"n_neurons": 20, "scale": 0.5},
    "rvfl": {"n_neurons": 20, "activation": "tanh", "scale": 0.5},
    "edrvfl": {"n_neurons": 20, "activation": "selu", "scale": 1.0},
    "bls": {"n_groups": 2, "group_size": 5, "n_enhancement": 20, "scale": 2.5},
    "scn": {"n_neurons": 8, "n_candidates": 20},
    "swim": {"n_neurons": 30},
    "esn": {"n_neurons": 20, "scale": 0.3, "spectral_radius": 0.9, "leak": 0.5},
}
#: The checks that an estimator cannot pass, with the reason.
RULED_OUT = {
    name: {
        f"check_sample_weight_equivalence_on_{kind}_data": "CatBoost subsamples rows, so a repeated row is not a weight"
        for kind in ("dense", "sparse")
    }
    for name in ("CatBoostRegressor", "CatBoostClassifier")
}

#: The ELM without an intercept explains a printed row by its very faults, so it promises nothing.
OURS = [
    name
    for name, method in METHODS.items()
    if method.estimator.startswith("elmbench") and method.centred_target and not method.forecaster
]
CLASSES = {name: dict.fromkeys(filter(None, (METHODS[name].estimator, METHODS[name].classifier))) for name in OURS}


def build(name, reference):
    if obstacle := METHODS[name].unavailable():
        pytest.skip(obstacle)
    return resolve_name(reference)(random_state=0, **dict(METHODS[name].params), **QUICK.get(name, {}))


@pytest.fixture(params=[name for name in OURS if METHODS[name].does("regression")])
def estimator(request):
    return build(request.param, METHODS[request.param].estimator)


@pytest.fixture(
    params=[(name, kind) for name in OURS for kind in CLASSES[name]],
    ids=lambda pair: pair[1].split(":")[1] + "".join(f"-{value}" for _, value in METHODS[pair[0]].params),
)
def either(request):
    return build(*request.param)


@pytest.fixture
def _shorter_searches(monkeypatch):
    """As `QUICK`, for what no argument sets. Each estimator is fitted some 150 times."""
    for module, name in product((finish, odds), ("_ON_TARGET", "_ON_ERRORS")):
        monkeypatch.setattr(module, name, getattr(module, name)._replace(rounds=3))
    monkeypatch.setattr(penalized, "_ALPHAS", penalized._ALPHAS[::4])
    monkeypatch.setattr(mlp, "_SIZES", (10,))
    monkeypatch.setattr(metric, "_ROUNDS", 1)
    monkeypatch.setattr(metric, "_SEARCH_NEURONS", 30)
    monkeypatch.setattr(boosting, "_STAGES", ({"min_samples_leaf": (5,), "max_features": (0.3, 1.0)},))


@pytest.mark.usefixtures("_shorter_searches")
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learn_checks(either):
    if "decide" in either.get_params():  # the checks want the most probable class, which libsvm's votes need not give
        either.set_params(decide="probability")
    check_estimator(either, expected_failed_checks=RULED_OUT.get(type(either).__name__))


@pytest.mark.usefixtures("_shorter_searches")
def test_pipelines_searches_and_data_frames(either, problem):
    X, y = problem(60)
    frame, target = (
        pd.DataFrame(X, columns=list("abcd")),
        pd.Series(np.where(y > 0, "up", "down") if is_classifier(either) else y),
    )
    pipeline = Pipeline([("scale", StandardScaler().set_output(transform="pandas")), ("model", either)])
    search = GridSearchCV(pipeline, {"model__random_state": [0, 1]}, cv=2, error_score="raise").fit(frame, target)
    assert search.score(frame, target) > 0.3
    assert list(search.best_estimator_["model"].feature_names_in_) == list("abcd")


def test_clip_holds_far_inputs_to_the_training_range(either, problem):
    if "clip" not in either.get_params() or type(either).__name__.startswith("Adaptive"):
        pytest.skip("it needs no such guard")
    X, y = problem(60)
    model = either.set_params(clip=True).fit(X, np.digitize(y, [0, 1]) if is_classifier(either) else y)
    answer = model.predict_proba if is_classifier(model) else model.predict
    np.testing.assert_allclose(answer(9 * X), answer(np.clip(9 * X, X.min(axis=0), X.max(axis=0))), atol=1e-9)


def test_units_do_not_matter(estimator, problem):
    X, y = problem(300)
    expected = clone(estimator).fit(X, y).predict(X)
    # libsvm stops at a tolerance, and the adaptive ELM's search has close calls, so rounding shows.
    tolerance = 0.02 if type(estimator).__name__.startswith(("SVM", "Adaptive")) else 1e-4
    raw = X * [1e6, 1, 1e-6, 1] + [0, 1000, 0, 0]
    np.testing.assert_allclose(clone(estimator).fit(raw, y + 1000).predict(raw) - 1000, expected, atol=tolerance)
    np.testing.assert_allclose(clone(estimator).fit(X, y * 1e-8).predict(X) * 1e8, expected, atol=tolerance)


@pytest.mark.parametrize(
    "kind", ["redundant columns", "repeated rows", "wide", "few rows", "constant inputs", "lone category"]
)
def test_degenerate_inputs_fit_at_least_as_well_as_the_mean(estimator, problem, kind):
    X, y = problem(*{"wide": (20, 150), "few rows": (50, 3)}.get(kind, (120, 3)))
    if kind == "redundant columns":
        X = np.column_stack([X, X[:, 0], np.full(len(X), 0.1), X[:, 0] - 2 * X[:, 1]])
    elif kind == "repeated rows":
        X, y = np.tile(X[:10], (12, 1)), np.tile(y[:10], 12)
    elif kind == "constant inputs":
        X = np.full_like(X, 0.3)
    elif kind == "lone category":
        X = np.column_stack([X, np.arange(len(X)) == 5])
    assert np.mean((estimator.fit(X, y).predict(X) - y) ** 2) <= 1.1 * y.var()


def test_a_constant_target(estimator, problem):
    X, _ = problem(40)
    np.testing.assert_allclose(estimator.fit(X, np.full(40, 7.3)).predict(X + 0.1), 7.3, atol=0.01)


def test_nothing_of_a_first_fit_remains(estimator, problem):
    X, y = problem(60, 3)
    expected = clone(estimator).fit(X, y).predict(X)
    np.testing.assert_array_equal(estimator.fit(*problem(40, 5, seed=1)).fit(X, y).predict(X), expected)


def test_holes_and_infinities(estimator, problem):
    X, y = problem(40)
    X[3, 1] = np.inf
    with pytest.raises(ValueError, match="infinity, first in row 3, column 1"):
        estimator.fit(X, y)
    X[3, 1] = np.nan
    if get_tags(estimator).input_tags.allow_nan:
        assert np.isfinite(estimator.fit(X, y).predict(X)).all()
    else:
        with pytest.raises(ValueError, match=r"multi-elm.*imputer"):
            estimator.fit(X, y)
        with pytest.raises(ValueError, match=r"multi-elm.*imputer"):
            estimator.fit(X[4:], y[4:]).predict(X)


def test_standardize_matters_where_it_is_offered(estimator, problem):
    if "standardize" not in estimator.get_params():
        pytest.skip("it has no such argument")
    X, y = problem(60)
    X = X * [30, 1, 0.03, 1]
    on, off = (clone(estimator).set_params(standardize=flag).fit(X, y).predict(X) for flag in (True, False))
    assert not np.array_equal(on, off)
