import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from sklearn.gaussian_process.kernels import Matern
from sklearn.linear_model import Ridge

from elmbench.solvers.adaptive import distances
from elmbench.solvers.adaptive import features as features_module
from elmbench.solvers.adaptive import member as member_module
from elmbench.solvers.adaptive.blend import blend, share_of_steps
from elmbench.solvers.adaptive.bumps import Bumps, Shape, stretched
from elmbench.solvers.adaptive.features import Features
from elmbench.solvers.adaptive.inputs.factors import Factors
from elmbench.solvers.adaptive.inputs.imputation import Filler
from elmbench.solvers.adaptive.inputs.views import View
from elmbench.solvers.adaptive.member import fit_member
from elmbench.solvers.adaptive.sample import Sample

METRIC = np.random.RandomState(1).standard_normal((4, 4)) / 3


@pytest.mark.parametrize("order", [0, 1, 2])
def test_bumps_are_matern_functions_with_the_right_gradients(problem, order):
    X, y = problem(60)
    bumps, rows = Bumps(Shape(METRIC, 1.5, order, full=True), X[:20]), X[20:]
    np.testing.assert_allclose(
        bumps.outputs(rows), Matern(1.5, nu=order + 0.5)(rows @ METRIC, X[:20] @ METRIC), atol=1e-9
    )
    member, _ = fit_member(bumps, Sample(rows, y[20:, None]))
    differences = [member.predict(rows + step) - member.predict(rows - step) for step in 1e-5 * np.eye(4)]
    np.testing.assert_allclose(member.gradients(rows), np.hstack(differences) / 2e-5, atol=1e-5)


@pytest.mark.parametrize("n_others", [0, 3])
def test_manhattan_distances_with_indicators(n_others):
    rng = np.random.RandomState(0)
    P = np.hstack([(rng.uniform(size=(900, 9)) < 0.2) * rng.standard_normal(9) + 3, rng.normal(size=(900, n_others))])
    P[:50, 0] = 1.0  # constant among the centres alone
    P[50::7] += rng.standard_normal(P.shape[1])  # as guesses for missing values are
    found = np.concatenate(list(distances.manhattan(P, P[:50])))
    np.testing.assert_allclose(found, cdist(P, P[:50], "cityblock"), rtol=0, atol=1e-13)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("order", "is_partly"), [(0, True), (1, True), (2, True), (1, False)])
def test_partly_whitened_rows_give_the_same_fit(problem, monkeypatch, order, is_partly, weighted):
    if not is_partly:
        monkeypatch.setattr(features_module, "_MAX_MAGNIFICATION", 0.5)
    monkeypatch.setattr(member_module, "LOO_ROWS", 1100)
    X, y = problem(6000, noise=0.5)
    bumps = Bumps(Shape(np.full(4, 0.5), 2.0, order, manhattan=order == 0), X[:128])
    sample = Sample(X, np.column_stack([y, X[:, 0] ** 2]), np.linspace(0.1, 1.9, len(y)) if weighted else None)
    features = Features(bumps, X, np.float32)
    assert (features.in_part(X[:550], features(X[:550])) is not None) == is_partly
    whole, whole_loo = fit_member(bumps, sample, 0.01)
    monkeypatch.setattr(member_module, "_MANY_MORE_ROWS", 1000)
    partly, partly_loo = fit_member(bumps, sample, 0.01)
    np.testing.assert_allclose(partly.predict(X), whole.predict(X), atol=5e-3)
    np.testing.assert_allclose(partly_loo, whole_loo, atol=5e-3)


def test_secondary_elms_fill_holes_that_no_line_can():
    rng = np.random.RandomState(0)
    X = rng.uniform(-1, 1, (1500, 3))
    X[:, 0] = X[:, 1] * X[:, 2]
    holed = X.copy()
    holed[::4, 0] = np.nan
    views = [View.fit(holed, None, ranked) for ranked in (False, True)]
    filler = Filler.fit(views, holed, X[:, :1])
    assert list(filler.secondaries) == [0]
    for view, filled in zip(views, filler(holed), strict=True):
        assert np.mean((filled - view(X)) ** 2) < 0.02 * np.mean((view(holed) - view(X)) ** 2)
        np.testing.assert_allclose(filled[:, 1:], view(X)[:, 1:], atol=1e-12)


def test_a_wide_table_gets_secondary_elms_where_they_matter_most():
    rng = np.random.RandomState(0)
    X = rng.standard_normal((60, 40))
    Y = X[:, 39:].copy()
    X[rng.uniform(size=X.shape) < 0.15] = np.nan
    secondaries = Filler.fit([View.fit(X, None, False)], X, Y).secondaries
    assert (len(secondaries), next(iter(secondaries))) == (32, 39)


@pytest.mark.parametrize("manhattan", [False, True])
@pytest.mark.parametrize("penalty", [None, 0.3])
@pytest.mark.parametrize(("n", "tolerance"), [(60, 1e-6), (2500, 2e-3)], ids=["double", "single"])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_member_is_a_ridge_fit_with_exact_leave_one_out(
    problem, monkeypatch, n, tolerance, penalty, manhattan, weighted
):
    monkeypatch.setattr(member_module, "LOO_ROWS", 1100)
    X, y = problem(n, noise=0.5)
    bumps = Bumps(Shape(np.full(4, 0.5), 2.0, 0 if manhattan else 1, manhattan=manhattan), X[:30])
    sample = Sample(X, y[:, None], np.linspace(0.1, 1.9, n) if weighted else None)
    (member, loo), weights = fit_member(bumps, sample, penalty), sample.each_weight
    F, ridge = Features(bumps, X, np.float64)(X), Ridge(member.penalty)
    np.testing.assert_allclose(member.predict(X)[:, 0], ridge.fit(F, y, weights).predict(F), atol=tolerance)
    assert len(loo) == min(n, 1100)
    for row in (0, 40, len(loo) - 1):
        rest = np.arange(n) != row
        assert loo[row, 0] == pytest.approx(
            ridge.fit(F[rest], y[rest], weights[rest]).predict(F[[row]])[0], abs=tolerance
        )


def test_the_blend_solves_its_quadratic_programme():
    rng = np.random.RandomState(0)
    errors = rng.standard_normal((20_000, 3)) @ np.array([[1, 0, 2, 0.5], [0, 1.5, 0, 0.5], [0, 0, 0.1, 1]])
    total = {"type": "eq", "fun": lambda shares: shares.sum() - 1}
    best = minimize(
        lambda shares: np.mean((errors @ shares) ** 2), np.full(4, 0.25), bounds=[(0, 1)] * 4, constraints=total
    )
    np.testing.assert_allclose(
        blend(list(errors.T[:, :, None]), np.zeros((20_000, 1)), np.ones(20_000)), best.x, atol=0.01
    )


def test_steps_and_bumps_share_by_their_errors():
    errors = np.random.RandomState(0).standard_normal((2, 20_000, 1))
    sample = Sample(np.zeros((20_000, 2)), np.zeros((20_000, 1)))
    assert share_of_steps(errors[0], 2 * errors[1], sample) == pytest.approx(1 / 5, abs=0.01)


@pytest.mark.parametrize("manhattan", [False, True])
def test_blocks_of_rows_change_no_output(problem, manhattan):
    X, y = problem(700)
    bumps, weights = Bumps(Shape(np.full(4, 0.5), manhattan=manhattan), X[:200]), y[:200, None]
    one_by_one = np.vstack([bumps.outputs(row[None]) for row in X])
    np.testing.assert_allclose(bumps.outputs(X), one_by_one, atol=1e-12)
    np.testing.assert_allclose(bumps.weighted(X, weights), one_by_one @ weights, atol=1e-10)


def test_the_ranked_view_ignores_the_inputs_scale_of_measurement(problem):
    X, _ = problem(200)
    np.testing.assert_allclose(View.fit(np.exp(X), None, True)(np.exp(X)), View.fit(X, None, True)(X), atol=1e-9)


def test_a_rare_category_is_no_further_away_than_a_common_one():
    X = np.column_stack([np.arange(200) < 3, np.arange(200) % 2, np.arange(200), np.zeros(200)]).astype(float)
    X[5, 0] = np.nan
    Z = View.fit(X, None, False, indicators=True)(X)
    np.testing.assert_allclose(np.ptp(Z[6:, 1]), Z[0, 0] - Z[9, 0])
    np.testing.assert_allclose(Z[:, 2:].std(axis=0), [1, 0])


def test_a_wide_member_is_the_ridge_fit_to_all_its_inputs(problem):
    X, y = problem(40, 90)
    metric = np.linspace(0.01, 0.2, 90)
    bumps = Bumps(Shape(metric, 2.0), X[:10])
    assert bumps.linear_map(X[:30]).shape == (90, 30)
    member, _ = fit_member(bumps, Sample(X[:30], y[:30, None]))
    F = np.hstack([bumps.outputs(X) @ bumps.whitener().T, stretched(X, metric)])
    np.testing.assert_allclose(member.predict(X)[:, 0], Ridge(member.penalty).fit(F[:30], y[:30]).predict(F), atol=1e-6)


def test_a_diagonal_metric_acts_as_its_matrix(problem):
    X, y = problem(50)
    scales, sample = np.array([0.1, 0.5, 1, 0.3]), Sample(X, y[:, None])
    short, full = (fit_member(Bumps(Shape(metric), X[:20]), sample)[0] for metric in (scales, np.diag(scales)))
    np.testing.assert_allclose(short.predict(X + 0.1), full.predict(X + 0.1), atol=1e-8)
    np.testing.assert_allclose(short.gradients(X + 0.1), full.gradients(X + 0.1), atol=1e-8)


def test_factors_fill_a_hole_with_its_conditional_mean():
    rng = np.random.RandomState(0)
    truth = rng.standard_normal((150, 3)) @ rng.standard_normal((3, 300)) + 0.3 * rng.standard_normal((150, 300))
    truth /= truth.std(axis=0)
    holes = rng.uniform(size=truth.shape) < 0.2
    Z = np.where(holes, np.nan, truth)
    factors = Factors.fit(Z)
    factors.fill(Z)
    covariance, hidden = factors.loadings @ factors.loadings.T + factors.noise * np.eye(300), holes[0]
    expected = covariance[hidden][:, ~hidden] @ np.linalg.solve(covariance[~hidden][:, ~hidden], truth[0, ~hidden])
    np.testing.assert_allclose(Z[0, hidden], expected, atol=1e-8)
    assert np.mean((Z - truth)[holes] ** 2) < 0.3
