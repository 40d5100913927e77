import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.gaussian_process.kernels import Matern
from sklearn.linear_model import Ridge

from elmbench.solvers.adaptive import member as member_module
from elmbench.solvers.adaptive.blend import blend
from elmbench.solvers.adaptive.bumps import Bumps, Shape
from elmbench.solvers.adaptive.member import fit_member
from elmbench.solvers.adaptive.views import Rows, View

METRIC = np.random.RandomState(1).standard_normal((4, 4)) / 3


@pytest.mark.parametrize("order", [0, 1, 2])
def test_bumps_are_matern_functions_with_the_right_gradients(problem, order):
    X, y = problem(60)
    bumps, rows = Bumps(Shape(METRIC, 1.5, order), X[:20]), Rows(X[20:], None)
    np.testing.assert_allclose(
        bumps.outputs(rows), Matern(1.5, nu=order + 0.5)(rows.Z @ METRIC, X[:20] @ METRIC), atol=1e-9
    )
    member, _ = fit_member(bumps, rows, y[20:, None])
    differences = [
        member.predict(Rows(rows.Z + step, None)) - member.predict(Rows(rows.Z - step, None))
        for step in 1e-5 * np.eye(4)
    ]
    np.testing.assert_allclose(member.gradients(rows), np.hstack(differences) / 2e-5, atol=1e-5)


def test_a_holes_variance_gives_the_expected_squared_distance(problem):
    X, _ = problem(10)
    bumps, variance = Bumps(Shape(METRIC), X[1:]), np.array([[0, 0.7, 0, 0]])
    drawn = X[0] + np.sqrt(variance) * np.random.RandomState(0).standard_normal((50_000, 4))
    expected = np.mean(bumps.distances(Rows(drawn, None)) ** 2, axis=0)
    np.testing.assert_allclose(bumps.distances(Rows(X[:1], variance))[0] ** 2, expected, rtol=0.02)


@pytest.mark.parametrize("boxy", [False, True])
@pytest.mark.parametrize("penalty", [None, 0.3])
@pytest.mark.parametrize(("n", "tolerance"), [(60, 1e-6), (2500, 2e-3)], ids=["double", "single"])
def test_a_member_is_a_ridge_fit_with_exact_leave_one_out(problem, monkeypatch, n, tolerance, penalty, boxy):
    monkeypatch.setattr(member_module, "LOO_ROWS", 1100)
    X, y = problem(n, noise=0.5)
    bumps, rows = Bumps(Shape(np.eye(4) / 2, 2.0, int(not boxy), boxy=boxy), X[:30]), Rows(X, None)
    member, loo = fit_member(bumps, rows, y[:, None], penalty)
    F, ridge = bumps.features(rows, bumps.whitener()), Ridge(member.penalty)
    np.testing.assert_allclose(member.predict(rows)[:, 0], ridge.fit(F, y).predict(F), atol=tolerance)
    assert len(loo) == min(n, 1100)
    for row in (0, 40, len(loo) - 1):
        rest = np.arange(n) != row
        assert loo[row, 0] == pytest.approx(ridge.fit(F[rest], y[rest]).predict(F[[row]])[0], abs=tolerance)


def test_the_blend_solves_its_quadratic_programme():
    rng = np.random.RandomState(0)
    errors = rng.standard_normal((20_000, 3)) @ np.array([[1, 0, 2, 0.5], [0, 1.5, 0, 0.5], [0, 0, 0.1, 1]])
    total = {"type": "eq", "fun": lambda shares: shares.sum() - 1}
    best = minimize(
        lambda shares: np.mean((errors @ shares) ** 2), np.full(4, 0.25), bounds=[(0, 1)] * 4, constraints=total
    )
    np.testing.assert_allclose(blend(list(errors.T[:, :, None]), np.zeros((20_000, 1))), best.x, atol=0.01)


def test_the_ranked_view_ignores_the_inputs_scale_of_measurement(problem):
    X, _ = problem(200)
    np.testing.assert_allclose(View.fit(np.exp(X), True)(np.exp(X)).Z, View.fit(X, True)(X).Z, atol=1e-9)
