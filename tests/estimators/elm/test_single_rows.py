"""OS-ELM's quick ways with single rows, against the slow ones."""

import pickle

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from elmbench import OSELMClassifier, OSELMRegressor
from elmbench.errors import ParameterError
from elmbench.estimators.elm.plain import ELMRegressor
from elmbench.solvers.elm import online
from elmbench.solvers.linear.least_squares import LeastSquares
from elmbench.solvers.linear.recursive import RecursiveRidge


def one_by_one(model, X, y, **more):
    for row in range(len(y)):
        model.partial_fit(X[row : row + 1], y[row : row + 1], **more)
    return model


def eventful_stream(seed, n=900):
    """Inputs that grow, idle, drift, wake up, are rare or are constant; and spikes in an input and a target."""
    rng = np.random.RandomState(seed)
    X = rng.uniform(-1, 1, (n, 6))
    X[:2, 0] = -8, 8  # so that it can grow within its range
    X[rng.randint(100, 400) :, 0] *= 7
    X[rng.randint(400, 600) :, 1] *= 0.01
    X[:, 2] += np.linspace(0, rng.uniform(0, 3), n)
    X[: rng.randint(200, 700), 3] = 0.3
    X[:, 4], X[:, 5] = rng.uniform(size=n) < 0.02, 7.1
    Y = np.column_stack([np.sin(X[:, 0]) + X[:, 2], X[:, 1] - X[:, 3]]) + 0.1 * rng.standard_normal((n, 2))
    X[rng.randint(100, n), 2] = Y[rng.randint(100, n), 0] = 9999
    return X, Y


@pytest.mark.parametrize(("m", "n"), [(12, 600), (260, 30)])
@pytest.mark.parametrize("penalty", [1e-6, 1e-3, 10.0])
@pytest.mark.parametrize("forgetting", [1.0, 0.999, 0.9, 1e-5])
def test_the_recursion_is_ridge_regression_after_every_row(m, n, penalty, forgetting):
    rng = np.random.RandomState(0)
    H, Y = np.tanh(rng.standard_normal((n, 3)) @ rng.standard_normal((3, m))), rng.standard_normal((n, 2))
    H[n // 3 : n // 2] = H[0]
    weights = rng.exponential(size=n) * np.where(np.arange(n) == n - 9, 1e6, 1)
    problem = LeastSquares(m, 2)
    problem.add(H[:1].T, Y[:1], weights[:1])
    recursion = RecursiveRidge(pickle.loads(pickle.dumps(problem)), penalty)
    for row in range(1, n):
        problem.fade(forgetting)
        problem.add(H[[row]].T, Y[[row]], weights[[row]])
        recursion.fade(forgetting)
        recursion.add(np.append(H[row], Y[row]), weights[row])
        found, expected = (H @ beta + bias for beta, bias in (recursion.solve(), problem.solve(penalty)))
        np.testing.assert_allclose(found, expected, atol=1e-7 * np.abs(expected).max())
    assert recursion.total_weight == pytest.approx(problem.total_weight)


@pytest.mark.parametrize("kind", [OSELMRegressor, OSELMClassifier])
@pytest.mark.parametrize(
    ("seed", "params"),
    list(
        enumerate(
            [
                {},
                {"forgetting": 0.99},
                {"forgetting": 0.95, "clip": False, "activation": "rbf"},
                {"forgetting": 0.999, "clip": True, "activation": "tanh"},
                {"standardize": False, "clip": False},
            ]
        )
    ),
)
@pytest.mark.slow
def test_single_rows_go_as_they_do_the_general_way(monkeypatch, kind, seed, params):
    monkeypatch.setattr(online, "SAMPLE_ROWS", 200)
    monkeypatch.setattr(online, "_MOST_ROWS", 300)
    X, Y = eventful_stream(seed)
    y = Y if kind is OSELMRegressor else np.array(["a", "b", "c"])[np.digitize(Y[:, 0], [0, 1])]
    answer = "predict" if kind is OSELMRegressor else "predict_proba"
    quick, slow = (kind(12, random_state=0, **params).fit(X[:40], y[:40], np.full(40, 2.0)) for _ in range(2))
    found, expected, n_quick = [], [], 0
    for row in range(40, len(y)):
        found.append(getattr(quick, answer)(X[[row]])[0])
        quick.partial_fit(X[[row]], y[[row]])
        n_quick += getattr(quick, "regressor_", quick)._usual is not None
        if row % 211 == 0:
            quick = pickle.loads(pickle.dumps(quick))
    monkeypatch.setattr(OSELMRegressor, "_update_output", ELMRegressor._update_output)
    for row in range(40, len(y)):
        expected.append(getattr(slow, answer)(X[[row, row]])[0])
        slow.partial_fit(X[[row]], y[[row]], sample_weight=1.0)
    assert n_quick > 400
    np.testing.assert_allclose(found, expected, atol=1e-6, rtol=1e-6)
    quick, slow = (getattr(it, "regressor_", it) for it in (pickle.loads(pickle.dumps(quick)), slow))
    assert quick.n_samples_seen_ == slow.n_samples_seen_
    if slow._watch:
        for ours, theirs in zip(quick._watch.restart(), slow._watch.restart(), strict=True):
            np.testing.assert_allclose(ours, theirs)


def test_many_single_rows_end_at_the_batch_solution(problem):
    X, y = problem(10_000)
    model = one_by_one(OSELMRegressor(50, clip=False, random_state=0).fit(X[:2600], y[:2600]), X[2600:], y[2600:])
    H = model.layer_.outputs(X).T
    np.testing.assert_allclose(model.predict(X), Ridge(model.alpha, solver="svd").fit(H, y).predict(H), atol=1e-9)


def test_single_rows_mix_with_batches_new_arguments_and_leaving_out(problem):
    X, y = problem(300)
    model = OSELMRegressor(60, forgetting=0.99, standardize=False, clip=False, random_state=0).fit(X[:50], y[:50])
    for start in range(50, 300, 50):
        model.partial_fit(X[start : start + 20], y[start : start + 20])
        model.partial_fit(X[start + 20 : start + 23], y[start + 20 : start + 23])
        one_by_one(model, X[start + 23 : start + 40], y[start + 23 : start + 40])
        one_by_one(model.set_params(alpha=1 / start), X[start + 40 : start + 50], y[start + 40 : start + 50])
    batch = OSELMRegressor(**model.get_params()).fit(X, y)
    np.testing.assert_allclose(model.predict(X), batch.predict(X), atol=1e-7)
    np.testing.assert_allclose(model.loo_predict(X, y), batch.loo_predict(X, y), atol=1e-6)


@pytest.mark.parametrize("kind", [OSELMRegressor, OSELMClassifier])
def test_a_bad_row_is_refused_in_the_midst_of_good_ones(problem, kind):
    X, y = problem(100)
    y = (y > 0).astype(float)
    model = kind(10, standardize=False, clip=False, random_state=0).fit(X[:90], y[:90])
    before = one_by_one(model, X[90:], y[90:]).predict(X)
    for inputs, targets, message in [
        (X[:1] * np.nan, y[:1], "NaN"),
        (X[:1] * np.inf, y[:1], "infinity"),
        (X[:1, :3], y[:1], "3 features"),
        (X[:1], y[:1] * np.nan, "NaN"),
        (X[:1], y[:2], "inconsistent"),
        (X[:1], np.array(["z"]), "'z'"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.partial_fit(inputs, targets)
    with pytest.raises(ValueError, match="NaN"):
        model.predict(X[:1] * np.nan)
    np.testing.assert_array_equal(model.predict(X), before)


def test_a_bad_argument_is_refused_in_the_midst_of_a_stream(problem):
    X, y = problem(50)
    model = one_by_one(OSELMRegressor(10, random_state=0), X, y)
    with pytest.raises(ParameterError, match="forgetting"):
        model.set_params(forgetting=2).partial_fit(X[:1], y[:1])
