import numpy as np
import pytest
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from elmbench import ELMRegressor, OPELMRegressor, TROPELMRegressor
from elmbench.data.catalogue.entries import load_dataset
from elmbench.estimators.elm.no_intercept import NoInterceptELMRegressor
from elmbench.solvers.elm.layer import ELM_ACTIVATIONS
from elmbench.solvers.linear.ridge import PENALTIES

PRUNED = [OPELMRegressor, TROPELMRegressor]
SOLVERS = ["fast", "reference"]


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("model", PRUNED)
def test_attributes_describe_a_ridge_fit_on_hidden_output(problem, model, solver):
    X, y = problem(60)
    y = 50 * y + 3
    fit = model(25, solver=solver, random_state=1).fit(X, y)
    H, ridge = fit.hidden_output(X), Ridge(alpha=fit.lambda_, solver="svd")
    assert H.shape == (60, fit.n_neurons_)
    np.testing.assert_allclose(H.std(axis=0), 1)
    np.testing.assert_allclose(fit.predict(X + 0.1), ridge.fit(H, y).predict(fit.hidden_output(X + 0.1)), atol=1e-6)
    assert fit.loo_mse_ == pytest.approx(np.mean((cross_val_predict(ridge, H, y, cv=LeaveOneOut()) - y) ** 2))
    assert sorted(fit.ranking_) == list(range(25))
    assert (len(fit.loo_path_), fit.loo_path_.argmin() + 1) == (25, fit.n_neurons_)


@pytest.mark.parametrize(("n", "seed"), [(70, 0), (150, 1), (450, 2), (1300, 3)])
def test_the_fast_solver_is_as_good_as_the_reference(problem, n, seed):
    X, y = problem(n, seed=seed, noise=0.5)
    X[:3] *= 6  # rows of high leverage, which GCV overlooks
    op, op_reference, trop, trop_reference = (
        model(50, solver=solver, random_state=seed).fit(X, y) for model in PRUNED for solver in SOLVERS
    )
    np.testing.assert_allclose(op.loo_path_, op_reference.loo_path_, rtol=1e-3)
    np.testing.assert_array_equal(op.ranking_, trop.ranking_)
    assert trop.loo_mse_ <= 1.01 * min(trop_reference.loo_mse_, op.loo_mse_)


@pytest.mark.parametrize("name", ["cpu", "boston"])
def test_the_solvers_agree_on_real_data(mirror, name):
    data = load_dataset(name)
    fast, slow = (TROPELMRegressor(solver=solver, random_state=0).fit(data.X, data.y) for solver in SOLVERS)
    assert fast.loo_mse_ <= 1.01 * slow.loo_mse_


def test_both_solvers_minimise_gcv(problem):
    X, y = problem(150, noise=0.5)

    def gcv(fit):
        squares = np.linalg.svd(fit.hidden_output(X), compute_uv=False) ** 2
        return np.mean((fit.predict(X) - y) ** 2) / (1 - (1 + np.sum(squares / (squares + fit.lambda_))) / 150) ** 2

    fast, slow = (TROPELMRegressor(40, criterion="gcv", solver=s, random_state=0).fit(X, y) for s in SOLVERS)
    assert gcv(fast) == pytest.approx(gcv(slow), rel=0.01)
    assert gcv(fast) <= 1.002 * gcv(TROPELMRegressor(40, random_state=0).fit(X, y))


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("model", PRUNED)
def test_noiseless_linear_data(problem, model, solver):
    assert model(solver=solver, random_state=0).fit([[1], [2], [3]], [1, 2, 3]).predict([[2.5]]) == pytest.approx(
        [2.5], abs=1e-3
    )
    X, _ = problem(120)
    fit = model(30, solver=solver, clip=False, random_state=0).fit(X, X @ [1, -2, 3, 4])
    np.testing.assert_allclose(fit.predict(2 * X), 2 * X @ [1, -2, 3, 4], atol=1e-3)


def test_at_most_two_neurons_fewer_than_rows(problem):
    assert len(TROPELMRegressor(random_state=0).fit(*problem(50)).ranking_) == 48


@pytest.mark.parametrize("init", ["paper", "scaled"])
@pytest.mark.parametrize("activation", ELM_ACTIVATIONS)
def test_plain_elm_is_least_squares_on_its_layer(problem, activation, init):
    X, y = problem(1500)
    fit = ELMRegressor(20, alpha=0, activation=activation, init=init, random_state=0).fit(X, y)
    H = np.column_stack([np.ones(len(X)), fit.layer_.outputs(X).T])
    np.testing.assert_allclose(fit.predict(X), H @ np.linalg.lstsq(H, y, rcond=1e-12)[0], atol=1e-6)


def test_standardize_false_leaves_the_inputs_alone(problem):
    X, y = problem()
    fit = ELMRegressor(5, activation="sine", standardize=False, random_state=0).fit(X + 9, y)
    weights = fit.layer_.weights
    np.testing.assert_allclose(fit.layer_.outputs(X).T, np.sin(X @ weights[:, :4].T + weights[:, 4]))


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"n_neurons": 0}, "n_neurons must be an integer"),
        ({"n_neurons": 2.5}, "n_neurons must be an integer"),
        ({"kernels": "linear"}, "kernels must list"),
        ({"kernels": ["gausian"]}, "did you mean 'gaussian'"),
        ({"criterion": "aic"}, "press, gcv"),
    ],
)
def test_bad_parameters(problem, params, message):
    with pytest.raises(ValueError, match=message):
        TROPELMRegressor(**params).fit(*problem())


@pytest.mark.parametrize("weighted", [False, True])
def test_a_penalised_elm_is_ridge_regression_on_its_layer(problem, weighted):
    X, y = problem(70, noise=0.5)
    weights = np.linspace(1, 9, 70) if weighted else None
    fixed, chosen = (ELMRegressor(alpha=alpha, random_state=0).fit(X, y, weights) for alpha in (0.3, "auto"))
    H = fixed.layer_.outputs(X).T
    np.testing.assert_allclose(fixed.predict(X), Ridge(0.3).fit(H, y, weights).predict(H), atol=1e-8)
    theirs = RidgeCV(PENALTIES * (weights.mean() if weighted else 1)).fit(H, y, weights)
    assert chosen.alpha_ == pytest.approx(theirs.alpha_)


def test_the_elm_without_an_intercept_is_the_pseudo_inverse(problem):
    X, y = problem(60)
    model = NoInterceptELMRegressor(20, random_state=0).fit(X, y + 5)
    H = np.tanh((X - X.mean(axis=0)) / X.std(axis=0) @ model.layer_.weights[:, :4].T + model.layer_.weights[:, 4])
    np.testing.assert_allclose(model.predict(X), H @ np.linalg.pinv(H) @ (y + 5))
