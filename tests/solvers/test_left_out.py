"""Errors on left-out groups, against fitting again without each."""

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge

from elmbench.solvers.adaptive.bumps import Bumps
from elmbench.solvers.adaptive.features import Features
from elmbench.solvers.adaptive.member import fit_member
from elmbench.solvers.adaptive.metric import isotropic
from elmbench.solvers.adaptive.sample import Sample
from elmbench.solvers.elm.layer import Columns
from elmbench.solvers.linear.design import Design
from elmbench.solvers.linear.left_out import lowest
from elmbench.solvers.linear.ridge import RidgePath, kernel_press
from elmbench.solvers.press.grouped import FoldErrors
from elmbench.solvers.rivals.kernel_ridge import KernelFactor
from elmbench.solvers.samples.groups import fold_of_groups, held_out_in_turn, information_shares, numbered

N = 120


def problem(k, n_groups, seed=0):
    rng = np.random.RandomState(seed)
    F, weights = rng.randn(N, k), rng.uniform(0.5, 2, N)
    return F, F[:, :2] + rng.randn(N, 2), weights / weights.mean(), numbered(rng.randint(n_groups, size=N))


def refitted(model, F, T, weights, parts):
    errors = np.empty_like(T)
    for train, held in held_out_in_turn(parts):
        errors[held] = T[held] - model.fit(F[train], T[train], weights[train]).predict(F[held])
    return errors


@pytest.mark.parametrize("k", [3, 30, 200])
@pytest.mark.parametrize("n_groups", [2, 5, 12, 70])
def test_ridge_leaves_out_each_group(k, n_groups):
    F, T, weights, groups = problem(k, n_groups)
    expected = refitted(Ridge(0.7), F, T, weights, groups) * np.sqrt(weights)[:, None]
    np.testing.assert_allclose(RidgePath(F, T, weights, groups).loo_residuals(0.7), expected, atol=1e-7)


def test_large_groups_are_left_out_in_five_folds_and_stay_whole():
    F, T, weights, groups = problem(10, 7)
    folds = fold_of_groups(groups)
    assert len(set(folds)) == 5
    assert len(set(zip(groups, folds, strict=True))) == 7
    expected = refitted(Ridge(0.7), F, T, weights, folds) * np.sqrt(weights)[:, None]
    np.testing.assert_allclose(RidgePath(F, T, weights, groups).loo_residuals(0.7), expected, atol=1e-8)


def test_the_search_finds_the_best_penalty():
    F, T, weights, groups = problem(40, 30)
    path, penalties = RidgePath(F, T, weights, groups), np.logspace(-4, 4, 33)
    penalty, residuals = path.best(penalties)
    assert penalty == penalties[path.press(penalties).argmin()]
    np.testing.assert_allclose(residuals, path.loo_residuals(penalty))


@pytest.mark.parametrize("count", [1, 2, 7, 8, 17, 49])
def test_the_search_reaches_every_place(count):
    for best in range(count):
        assert lowest(lambda places, best=best: np.abs(np.array(places) - best), count) == best


def test_kernel_ridge_leaves_out_each_group():
    F, T, weights, groups = problem(3, 40)
    K = np.exp(-np.sum((F[:, None] - F) ** 2, axis=2))
    expected = refitted(KernelRidge(alpha=0.3, kernel="rbf", gamma=1), F, T, weights, groups)
    [error] = kernel_press(K, T, np.array([0.3]), weights, groups)
    assert error == pytest.approx(np.mean(weights[:, None] * expected**2))
    factor = KernelFactor(lambda a, b: K[a, b], 0.3 / weights, panel_rows=25)
    for _, held in held_out_in_turn(groups):
        np.testing.assert_allclose(factor.left_out_errors(factor.solve(T), held), expected[held], atol=1e-8)


@pytest.mark.parametrize("penalty", [None, 0.5])
def test_an_adaptive_member_leaves_out_each_group(penalty):
    Z, T, weights, groups = problem(3, 30)
    bumps = Bumps(isotropic(Z), Z[:25])
    member, left_out = fit_member(bumps, Sample(Z, T, weights, groups), penalty)
    features = Features(bumps, Z, np.float64)(Z)
    np.testing.assert_allclose(T - left_out, refitted(Ridge(member.penalty), features, T, weights, groups), atol=1e-4)


@pytest.mark.parametrize("k", [6, 40])
def test_every_size_of_a_nested_model_leaves_out_each_fold(k):
    F, T, weights, groups = problem(k, 30)
    T -= np.average(T, axis=0, weights=weights)
    design, order = Design(Columns(k), F, T, weights), np.arange(k)[::-1]
    H = ((F - design.mean) * design.gain)[:, order]
    errors = FoldErrors(design, order, groups)(2.0)
    for size in (1, 3, k):
        expected = refitted(Ridge(2.0), H[:, :size], T, weights, fold_of_groups(groups))
        np.testing.assert_allclose(errors[size - 1], weights @ expected**2 / N, rtol=1e-7)


def test_alike_rows_count_as_one_and_unrelated_rows_each():
    rng, groups = np.random.RandomState(0), np.repeat(np.arange(300), np.tile([1, 4, 20], 100))
    alike, unrelated = rng.randn(300, 1)[groups], rng.randn(len(groups), 1)
    np.testing.assert_allclose(np.bincount(groups, information_shares(groups, alike)), 1)
    assert information_shares(groups, unrelated).mean() > 0.85
