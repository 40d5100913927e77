import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel

from elmbench import GPRegressor, MLPRegressor, RidgeRegressor, SVMRegressor
from elmbench.models.search import compass_search


@pytest.mark.parametrize("model", [SVMRegressor, MLPRegressor, GPRegressor])
def test_rivals_are_no_straw_men(problem, model):
    if model is GPRegressor:
        pytest.importorskip("elmbench.models.gp_torch")
    (X, y), (X_test, y_test) = problem(250), problem(500, seed=1)
    tuned, linear = (
        np.mean((m.fit(X, y).predict(X_test) - y_test) ** 2) for m in (model(random_state=0), RidgeRegressor())
    )
    assert tuned < linear / 10


@pytest.mark.parametrize("kernel", ["matern", "rbf"])
@pytest.mark.parametrize("n", [800, 801, 1100])
def test_the_gp_is_exact_at_any_size(problem, kernel, n):
    pytest.importorskip("elmbench.models.gp_torch")
    X, y = problem(n)
    ours = GPRegressor(kernel=kernel, tune_rows=100, standardize=False, random_state=0).fit(X, y)
    shape = Matern(ours.length_scales_, nu=2.5) if kernel == "matern" else RBF(ours.length_scales_)
    theirs = GaussianProcessRegressor(
        ours.signal_variance_ * shape, alpha=ours.noise_variance_, optimizer=None, normalize_y=True
    )
    np.testing.assert_allclose(ours.predict(X[:50] + 0.3), theirs.fit(X, y).predict(X[:50] + 0.3), atol=1e-6)


def test_the_gp_likelihood_and_gradient_equal_scikit_learns(problem):
    process = pytest.importorskip("elmbench.models.gp_torch").Process("matern", 4, 4)
    X, y = problem(850)
    kernel = Matern([1.0, 2.0, 3.0, 4.0], nu=2.5) * ConstantKernel(1.5) + WhiteKernel(0.2)
    theirs = GaussianProcessRegressor(kernel, alpha=0, optimizer=None).fit(X, y)
    likelihood, gradient = theirs.log_marginal_likelihood(kernel.theta, eval_gradient=True)
    loss, our_gradient = process.loss(kernel.theta, X, y, np.ones(len(y)))
    assert loss == pytest.approx(-likelihood / 850 - np.log(2 * np.pi) / 2)
    np.testing.assert_allclose(our_gradient, -gradient / 850, rtol=1e-5)


def test_tuning_sees_some_rows_and_the_fit_all(problem):
    assert SVMRegressor(tune_rows=30, random_state=0).fit(*problem(200)).model_.shape_fit_[0] == 200


def test_compass_search_follows_a_diagonal_valley_within_bounds():
    def error(point):
        return 1 + 100 * (point[0] + point[1]) ** 2 + (point[0] - 5) ** 2 + (point[2] - 9) ** 2

    assert compass_search(error, (0, 0, 0), (-9, -9, -9), (9, 9, 4)) == (5, -5, 4)
