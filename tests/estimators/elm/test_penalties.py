import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from elmbench import ELMRegressor, PenalizedELMRegressor, RegularizedELMRegressor, TROPELMRegressor
from elmbench.estimators.elm.penalized import PENALTIES
from elmbench.solvers.linear.ridge import RidgePath, kernel_press, robust_weights


def solved(problem, alpha, **params):
    """The weights, and the negative gradient of the squared error there, in units of α."""
    X, y = problem(250)
    fit = PenalizedELMRegressor(alpha=alpha, random_state=0, **params).fit(X, y)
    H, w = fit.hidden_output(X), fit.output_weights_[:, 0] / (1 + params.get("l2", 0))
    return fit, w, H.T @ ((y - y.mean()) / y.std() - H @ w) / len(y) / alpha


def assert_subgradient(w, pull, slope):
    np.testing.assert_allclose(pull[w != 0], slope[w != 0], atol=5e-3)
    assert np.abs(pull[w == 0]).max(initial=0) <= 1.005


@pytest.mark.parametrize("alpha", [0.03, 3e-4])
class TestOptimality:
    @pytest.mark.parametrize("params", [{"penalty": "lasso"}, {"penalty": "cap", "gamma": 1}])
    def test_lasso(self, problem, alpha, params):
        fit, w, pull = solved(problem, alpha, **params)
        assert_subgradient(w, pull, np.sign(w))
        assert 0 < fit.n_neurons_ < 100

    def test_ridge(self, problem, alpha):
        _, w, pull = solved(problem, alpha, penalty="ridge")
        np.testing.assert_allclose(pull, w, atol=1e-8)

    def test_the_elastic_net_is_the_naive_one_rescaled(self, problem, alpha):
        _, w, pull = solved(problem, alpha, penalty="elastic-net", l2=0.3)
        assert_subgradient(w, pull - 0.3 * w / alpha, np.sign(w))

    def test_reverse_huber(self, problem, alpha):
        _, w, pull = solved(problem, alpha, penalty="berhu", threshold=0.05)
        assert_subgradient(w, pull, np.where(np.abs(w) <= 0.05, np.sign(w), w / 0.05))
        assert set(np.digitize(np.abs(w), [1e-300, 0.05])) == {0, 1, 2}

    @pytest.mark.parametrize(("gamma", "dual"), [(2, 2), (np.inf, 1)])
    @pytest.mark.parametrize("groups", [None, [j // 4 for j in range(100)]])
    def test_composite_absolute_penalty(self, problem, alpha, gamma, dual, groups):
        fit, w, pull = solved(problem, alpha, penalty="cap", gamma=gamma, neuron_groups=groups)
        labels = np.array(groups or fit.layer_.activations)
        for group in (labels == label for label in set(labels)):
            # A subgradient of a norm has dual norm at most 1 and attains the norm.
            assert np.linalg.norm(pull[group], dual) <= 1.005
            assert pull[group] @ w[group] == pytest.approx(np.linalg.norm(w[group], gamma), rel=5e-3)


@pytest.mark.parametrize("penalty", PENALTIES)
def test_cross_validation_finds_a_good_model_on_trop_elms_neurons(problem, penalty):
    (X, y), test = problem(200), problem(500, seed=1)
    fit, trop = (
        PenalizedELMRegressor(40, penalty=penalty, folds=3, random_state=0).fit(X, y),
        TROPELMRegressor(40, random_state=0).fit(X, y),
    )
    np.testing.assert_array_equal(fit.layer_.weights, trop.layer_.weights)
    assert 1 - fit.score(*test) < 1.5 * (1 - trop.score(*test))


def test_weights_beat_gross_outliers(problem):
    (X, y), test = problem(800), problem(1000, seed=1)
    y[:40] += 25
    weighted, plain = (RegularizedELMRegressor(weighted=flag, random_state=0).fit(X, y) for flag in (True, False))
    assert 1 - weighted.score(*test) < (1 - plain.score(*test)) / 10
    assert weighted.row_weights_[:40].max() == 1e-4


def test_a_shift_of_all_residuals_silences_no_row():
    assert robust_weights(np.linspace(50, 51, 100)).min() == 1


def test_robust_weights():
    residuals = np.array([*np.linspace(-1.349, 1.349, 1001), -2.4, 2.75, -9, 2.5])
    np.testing.assert_allclose(robust_weights(residuals)[-4:-1], [1, 0.5, 1e-4], atol=0.03)


def test_weighted_ridge_equals_explicit_refits(problem):
    F, y = problem(25)
    weights = np.random.RandomState(0).uniform(0.1, 2, 25)
    path = RidgePath(F, y[:, None], weights)
    refits = cross_val_predict(Ridge(0.7), F, y, cv=LeaveOneOut(), params={"sample_weight": weights})
    np.testing.assert_allclose(path.loo_residuals(0.7)[:, 0], np.sqrt(weights) * (y - refits))
    np.testing.assert_allclose(path.solve(0.7)[0][:, 0], Ridge(0.7).fit(F, y, weights).coef_)


def test_kernel_press_equals_explicit_refits(problem):
    X, y = problem(25)
    refits = cross_val_predict(KernelRidge(0.1, kernel="rbf", gamma=0.2), X, y, cv=LeaveOneOut())
    assert kernel_press(rbf_kernel(X, gamma=0.2), y[:, None], np.array([0.1])) == pytest.approx(
        [np.mean((y - refits) ** 2)]
    )


def test_a_plain_elm_sized_by_leave_one_out(problem):
    X, y = problem(80, noise=0.5)
    fit = ELMRegressor("auto", activation="tanh", init="scaled", random_state=0).fit(X, y)
    H = ELMRegressor(78, activation="tanh", init="scaled", random_state=0).fit(X, y).layer_.outputs(X).T
    press = [RidgePath(H[:, :k], y[:, None]).press([1e-10])[0] for k in range(1, 60)]
    assert fit.n_neurons_ == np.argmin(press) + 1
