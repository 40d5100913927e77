import pickle

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline

from elmbench import ELMRegressor, MultiELMRegressor
from elmbench.solvers.elm import multi

LAYER = {"n_neurons": 20, "activation": "tanh", "init": "scaled", "random_state": 0}
WAYS = [{"form": "residual"}, {"form": "paper"}, {"learn_from": "all"}]


def incomplete(n=900, d=5, rate=0.15):
    rng = np.random.RandomState(0)
    X = rng.standard_normal((n, 2)) @ rng.standard_normal((2, d)) + 0.2 * rng.standard_normal((n, d))
    y = X[:, 0] + np.sin(X[:, 1]) + 0.1 * rng.standard_normal(n)
    X[rng.uniform(size=X.shape) < rate] = np.nan
    cut = 2 * n // 3
    return X[:cut], y[:cut], X[cut:], y[cut:]


def error(model, X, y, X_test, y_test):
    return np.mean((model.fit(X, y).predict(X_test) - y_test) ** 2)


@pytest.mark.parametrize("params", [{"random_state": 3}, LAYER, LAYER | {"n_neurons": "auto"}])
@pytest.mark.slow
def test_on_complete_data_it_is_a_plain_elm(problem, params):
    X, y = problem(400)
    np.testing.assert_allclose(
        MultiELMRegressor(**params).fit(X, y).predict(X), ELMRegressor(**params).fit(X, y).predict(X), atol=1e-9
    )


@pytest.mark.parametrize("way", [*WAYS, {"n_neurons": "auto"}])
@pytest.mark.slow
def test_it_beats_mean_imputation(way):
    data = incomplete()
    assert error(MultiELMRegressor(**LAYER | way), *data) < (1 if way.get("form") == "paper" else 0.6) * error(
        make_pipeline(SimpleImputer(), ELMRegressor(**LAYER)), *data
    )


@pytest.mark.parametrize("way", WAYS)
def test_a_prediction_depends_on_no_other_row_thread_or_kept_weight(way, monkeypatch):
    X, y, X_test, _ = incomplete()
    X_test[0], X_test[1, :4] = np.nan, np.nan  # patterns that training lacks
    model = MultiELMRegressor(**LAYER, **way, n_secondary=30).fit(X, y)
    batch = model.predict(X_test)
    np.testing.assert_allclose([model.predict(row[None])[0] for row in X_test[:20]], batch[:20], atol=1e-8)
    monkeypatch.setattr(multi, "KEPT_BYTES", 0)
    np.testing.assert_array_equal(model.set_params(n_jobs=2).fit(X, y).predict(X_test), batch)


def test_known_inputs_survive_where_holes_follow_them():
    rng = np.random.RandomState(0)
    X = rng.standard_normal((600, 2))
    X[X[:, 0] > 0, 1] = np.nan
    assert MultiELMRegressor(**LAYER).fit(X, X[:, 0]).score(X, X[:, 0]) > 0.99


def test_the_printed_form_gives_way_only_with_a_warning():
    X, y, _, _ = incomplete(300, 8, 0.28)
    assert [MultiELMRegressor(**LAYER, form=form, n_secondary=5).fit(X, y).learn_from_ for form in multi.FORMS] == [
        "all",
        "complete",
    ]
    with pytest.warns(UserWarning, match="cannot learn from 0 complete rows"):
        MultiELMRegressor(**LAYER, form="paper").fit(*incomplete(90, 40, 0.3)[:2])


def test_holes_first_met_in_predict():
    X, y, _, _ = incomplete(rate=0)
    _, _, X_test, y_test = incomplete()
    assert error(MultiELMRegressor(**LAYER), X, y, X_test, y_test) < 0.1 * y.var()


def test_the_forms_agree_for_a_linear_activation():
    X, y, X_test, _ = incomplete(2400, rate=0.08)
    layer = LAYER | {"activation": "linear", "n_neurons": 5, "n_secondary": 150}
    residual, printed = (MultiELMRegressor(**layer, form=form).fit(X, y)._outputs(X_test) for form in multi.FORMS)
    # Both estimate the same Hᵐ, each with its own random neurons.
    assert np.median(np.abs(residual - printed)[np.isnan(X_test).any(axis=1)]) < 0.02 * residual.std()


def test_a_wide_table_is_learnt_from_partly_observed_rows_in_little_memory():
    data = incomplete(1500, 40, 0.2)
    model = MultiELMRegressor(**LAYER)
    assert error(model, *data) < error(make_pipeline(SimpleImputer(), ELMRegressor(**LAYER)), *data)
    assert (model.learn_from_, model.n_secondary_) == ("all", 0)
    assert len(pickle.dumps(model)) < 100_000
    with pytest.raises(ValueError, match="needs 2 complete rows"):
        model.set_params(learn_from="complete").fit(*data[:2])


@pytest.mark.parametrize("way", WAYS)
def test_a_row_and_a_column_missing_throughout(way):
    X, y, X_test, y_test = incomplete()
    X[:, 4], X[0], X_test[0], X_test[:, 4] = np.nan, np.nan, np.nan, 1e6
    model = MultiELMRegressor(**LAYER, **way, n_secondary=50)
    assert error(model, X, y, X_test, y_test) < 0.2 * y.var()
    assert model.predict(np.full((1, 5), np.nan)) == pytest.approx(y.mean(), abs=0.5 * y.std())
    assert (model.empty_columns_.tolist(), model.n_features_in_) == ([4], 5)


@pytest.mark.slow
def test_holes_are_evidence(problem):
    X, y = problem(1000)
    X[X[:, 2] > 0.3, 2] = np.nan
    default, printed = (MultiELMRegressor(30, alpha=alpha, random_state=0).fit(X[:500], y[:500]) for alpha in (None, 0))
    assert (default.hole_columns_.tolist(), printed.hole_columns_.tolist()) == ([2], [])
    assert default.alpha_ > printed.alpha_ == 0
    assert default.hole_weights_[0, 0] > 0.5
    assert error(default, X[:500], y[:500], X[500:], y[500:]) < 0.6 * error(printed, X[:500], y[:500], X[500:], y[500:])
