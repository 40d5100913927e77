"""An estimator with its defaults gives no wild answer."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.metrics import log_loss
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

import elmbench
from elmbench import AdaptiveELMClassifier, AdaptiveELMRegressor, ELMRegressor, MultiELMRegressor
from elmbench.solvers.linear.ridge import PENALTIES
from elmbench.solvers.samples.bounds import Bounds
from elmbench.solvers.samples.copies import are_oversampled, originals
from elmbench.solvers.samples.scaling import Scaler


@pytest.mark.parametrize(
    "model",
    [
        ELMRegressor(alpha=0),
        elmbench.TROPELMRegressor(),
        elmbench.EMELMRegressor(scale=0.25),
        elmbench.CSELMRegressor(scale=0.25),
        elmbench.RidgeRegressor(),
        elmbench.OSELMRegressor(activation="linear"),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_far_input_gives_no_wild_prediction_unless_clip_is_off(problem, model):
    X, y = problem(150, 3)
    y += 2 * X[:, 1]
    shift = np.array([0, 500, 0])
    far = X[:20] + shift
    guarded, free = (clone(model).set_params(random_state=0, **it).fit(X, y) for it in ({}, {"clip": False}))
    assert np.abs(guarded.predict(far) - y.mean()).max() < 1.2 * np.ptp(y)
    np.testing.assert_allclose(guarded.predict(far), guarded.predict(far + shift))
    np.testing.assert_array_equal(guarded.predict(X), free.predict(X))


def test_a_trend_goes_on_for_a_quarter_of_the_range_and_without_clip_for_ever():
    x = np.linspace(0, 8, 50)[:, None]
    guarded, free = (elmbench.RidgeRegressor(**it).fit(x, x[:, 0]) for it in ({}, {"clip": False}))
    assert guarded.predict([[9.9], [80]]) == pytest.approx([9.9, 10.2], abs=0.25)
    assert free.predict([[80]]) == pytest.approx([80], abs=0.01)


def test_rounded_bounds_hold_every_row_and_show_none():
    X = np.random.RandomState(0).lognormal(size=(200, 30)) * 10.0 ** np.arange(-15, 15)
    exact = Bounds.fit(X)
    rounded = exact.rounded(Scaler.fit(X))
    assert (rounded.low < exact.low).all()
    assert (rounded.high > exact.high).all()
    assert (rounded.width < 1.07 * exact.width).all()


def test_a_pickle_from_before_an_argument_keeps_the_old_behaviour(problem):
    X, y = problem(60)
    model = ELMRegressor(alpha=0, clip=False, random_state=0).fit(X, y)
    del model.alpha, model.clip
    opened = pickle.loads(pickle.dumps(model))
    assert (opened.alpha, opened.clip) == (0, False)


@pytest.mark.parametrize("kind", [ELMRegressor, MultiELMRegressor])
@pytest.mark.slow
def test_the_penalty_is_that_of_the_lowest_error_of_explicit_refits(problem, kind):
    X, y = problem(40, noise=0.5)
    model = kind(38, random_state=0).fit(X, y)
    H, candidates = model.layer_.outputs(X).T, PENALTIES[::4].tolist()

    def error(alpha):
        return np.mean((cross_val_predict(Ridge(alpha, solver="svd"), H, y, cv=LeaveOneOut()) - y) ** 2)

    assert error(model.alpha_) <= min(map(error, candidates)) * (1 + 1e-6)
    assert (
        model.score(*problem(300, seed=1))
        > 0.5
        > kind(38, alpha=0, random_state=0).fit(X, y).score(*problem(300, seed=1))
    )


def test_without_noise_no_penalty_is_chosen():
    x = np.random.RandomState(0).uniform(-10, 10, (500, 1))
    assert ELMRegressor(random_state=0).fit(x, np.sinc(x[:, 0] / np.pi)).alpha_ == 0


def test_learning_in_batches_keeps_choosing_the_penalty(problem):
    X, y = problem(700, 6, noise=0.5)
    model, whole = ELMRegressor(random_state=0), ELMRegressor(random_state=0)
    for end in range(10, 401, 10):
        model.partial_fit(X[end - 10 : end], y[end - 10 : end])
        if end in (100, 400):
            assert model.score(X[400:], y[400:]) > whole.fit(X[:end], y[:end]).score(X[400:], y[400:]) - 0.08


def test_the_sums_behind_gcv_are_those_of_a_refit(problem):
    X, y = problem(60)
    model = ELMRegressor(20, random_state=0).fit(X, y)
    H, target = model.layer_.outputs(X).T, (y - y.mean()) / y.std()
    [squares], [trace] = model._problem.training_errors(np.array([0.01]))
    assert squares == pytest.approx(np.sum((Ridge(0.01).fit(H, target).predict(H) - target) ** 2))
    assert trace == pytest.approx(np.trace(Ridge(0.01).fit(H, np.eye(60)).predict(H)))


def test_the_svm_is_as_accurate_as_scikit_learns_with_many_small_classes():
    rng = np.random.RandomState(3)
    centres, y = rng.randn(25, 8), np.tile(np.arange(25), 13)
    X = centres[y] + 0.5 * rng.randn(len(y), 8)
    ours, theirs = (
        it.fit(X[:75], y[:75]).score(X[75:], y[75:]) for it in (elmbench.SVMClassifier(random_state=0), SVC())
    )
    assert ours > theirs - 0.05


def test_intervals_widen_towards_a_far_row_unless_the_model_ignores_that_input():
    rng = np.random.RandomState(0)
    X = rng.uniform(0, 4, (400, 2))
    y = X[:, 0] ** 2 + 0.2 * rng.randn(400)
    model = AdaptiveELMRegressor(effort="light", random_state=0).fit(X, y)
    new = np.array([[2, 2], [5, 2], [8, 2], [2, 8]])
    lower, upper = model.predict_interval(new)
    inside, near, far, ignored = upper - lower
    assert ((lower < new[:, 0] ** 2) & (new[:, 0] ** 2 < upper)).all()
    assert inside < 1 < ignored < near / 4 < far / 8


def categories(rng, n):
    codes = rng.randint(5, size=(n, 4))
    return codes, (rng.rand(n) < 0.1 + 0.1 * (codes[:, 2] == 1)).astype(int)


@pytest.mark.parametrize("one_hot", [False, True])
@pytest.mark.parametrize("model", [AdaptiveELMClassifier, elmbench.KernelELMClassifier])
@pytest.mark.slow
def test_an_oversampled_class_does_not_make_a_classifier_overconfident(model, one_hot):
    rng = np.random.RandomState(1)
    codes, y = categories(rng, 2400)
    X = np.eye(5)[codes].reshape(len(y), -1) if one_hot else codes
    rows = np.r_[np.arange(400), rng.choice(np.flatnonzero(y[:400]), 300)]
    probabilities = model(random_state=0).fit(X[rows], y[rows]).predict_proba(X[400:])
    assert log_loss(y[400:], probabilities, sample_weight=1 + 6 * y[400:]) < 0.78


@pytest.mark.parametrize("seed", range(5))
def test_rows_that_recur_by_chance_are_not_taken_for_oversampled(seed):
    codes, y = categories(np.random.RandomState(seed), 1500)
    distinct, counts = np.unique(np.column_stack([codes, y]), axis=0, return_counts=True)
    assert not are_oversampled(distinct[:, :-1], distinct[:, -1], counts).any()
    assert are_oversampled(distinct[:, :-1], distinct[:, -1], 2 * counts).all()
    assert len(np.unique(originals(np.tile(codes, (2, 1)), np.tile(y, 2)[:, None]))) == len(distinct)
