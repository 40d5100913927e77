import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn import neural_network
from sklearn.datasets import make_classification
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel
from sklearn.svm import SVC

from elmbench import GPRegressor, MLPClassifier, MLPRegressor, RidgeRegressor, SVMClassifier, SVMRegressor
from elmbench.estimators.base.search import compass_search, raced
from elmbench.solvers.rivals.perceptron import Objective


@pytest.mark.parametrize("model", [SVMRegressor, MLPRegressor, GPRegressor])
@pytest.mark.slow
def test_rivals_are_no_straw_men(problem, model):
    if model is GPRegressor:
        pytest.importorskip("elmbench.estimators.rivals.gp_torch")
    (X, y), (X_test, y_test) = problem(250), problem(500, seed=1)
    tuned, linear = (
        np.mean((m.fit(X, y).predict(X_test) - y_test) ** 2) for m in (model(random_state=0), RidgeRegressor())
    )
    assert tuned < linear / 10


@pytest.mark.parametrize("kernel", ["matern", "rbf"])
@pytest.mark.parametrize("n", [800, 801, 1100])
def test_the_gp_is_exact_at_any_size(problem, kernel, n):
    pytest.importorskip("elmbench.estimators.rivals.gp_torch")
    X, y = problem(n)
    ours = GPRegressor(kernel=kernel, tune_rows=100, standardize=False, random_state=0).fit(X, y)
    shape = Matern(ours.length_scales_, nu=2.5) if kernel == "matern" else RBF(ours.length_scales_)
    theirs = GaussianProcessRegressor(
        ours.signal_variance_ * shape, alpha=ours.noise_variance_, optimizer=None, normalize_y=True
    )
    np.testing.assert_allclose(ours.predict(X[:50] + 0.3), theirs.fit(X, y).predict(X[:50] + 0.3), atol=1e-6)


@pytest.mark.parametrize(
    ("kind", "scales"), [("matern", [1.0, 2.0, 3.0, 4.0]), ("rbf", [1.0, 2.0, 3.0, 4.0]), ("matern", 2.0)]
)
@pytest.mark.slow
def test_the_gp_likelihood_and_gradient_equal_scikit_learns(problem, kind, scales):
    process = pytest.importorskip("elmbench.estimators.rivals.gp_torch").Process(kind, np.size(scales), 4)
    X, y = problem(850)
    kernel = (Matern(scales, nu=2.5) if kind == "matern" else RBF(scales)) * ConstantKernel(1.5) + WhiteKernel(0.2)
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


def test_a_race_drops_clear_losers_early_and_sees_close_ones_through():
    rng, folds = np.random.RandomState(0), [(None, held) for held in np.split(np.arange(500), 5)]
    first, ran = rng.exponential(size=500), []
    losses = {"first": first, "far worse": first + rng.exponential(size=500), "better": first * 0.99}

    def losses_by_fold(name):
        for _, held in folds:
            ran.append(name)
            yield losses[name][held]

    error = raced(losses_by_fold, np.full(500, 2.0), folds, 1.0)
    assert list(map(error, losses)) == pytest.approx([2 * first.sum(), np.inf, 1.98 * first.sum()])
    assert list(map(ran.count, losses)) == [5, 1, 5]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_the_perceptron_has_scikit_learns_objective(problem, n_classes):
    (X, y), weights = problem(80), np.linspace(0.5, 2, 80)
    Y, kind = y[:, None], neural_network.MLPRegressor
    if n_classes:
        y, kind = np.argsort(np.argsort(y)) % n_classes, neural_network.MLPClassifier
        Y = np.eye(n_classes)[y][:, 1:] if n_classes == 2 else np.eye(n_classes)[y]
    theirs = kind(hidden_layer_sizes=5, activation="tanh", solver="lbfgs", alpha=0.7, max_iter=5, random_state=0).fit(
        X, y, weights
    )
    packed = np.concatenate([np.vstack(layer).ravel() for layer in zip(theirs.coefs_, theirs.intercepts_, strict=True)])
    exact, single = (Objective(X, Y, weights, 5, 0.7, n_classes > 0, dtype) for dtype in (np.float64, np.float32))
    assert [exact(packed)[0], single(packed)[0]] == pytest.approx([theirs.loss_] * 2, rel=1e-5)
    np.testing.assert_allclose(single(packed)[1], approx_fprime(packed, lambda at: exact(at)[0]), atol=1e-5)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.slow
def test_the_mlp_classifier_learns(problem, n_classes):
    X, y = problem(600)
    labels = np.digitize(y, [0, 1.5][: n_classes - 1])
    assert MLPClassifier(restarts=1, random_state=0).fit(X[:200], labels[:200]).score(X[200:], labels[200:]) > 0.85


def test_an_svm_that_decides_by_votes_predicts_as_libsvm_does():
    X, y = make_classification(240, n_features=6, n_informative=5, n_redundant=0, n_classes=8, random_state=0)
    labels = np.array(list("abcdefgh"))[y]
    model = SVMClassifier(C=2.0, gamma=0.2, standardize=False, random_state=0).fit(X[:120], labels[:120])
    expected = SVC(C=2.0, gamma=0.2).fit(X[:120], labels[:120]).predict(X[120:])
    assert np.mean(model.predict(X[120:]) == expected) > 0.99
    assert np.mean(model.set_params(decide="probability").predict(X[120:]) == expected) < 0.95
