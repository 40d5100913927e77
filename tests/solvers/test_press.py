import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elmbench.solvers.elm.draw import KERNELS, draw_mixed
from elmbench.solvers.elm.layer import HiddenLayer
from elmbench.solvers.linear import design as design_module
from elmbench.solvers.linear.design import Design
from elmbench.solvers.press import reference
from elmbench.solvers.press.nested import NestedRidge
from elmbench.solvers.press.screen import Screen
from elmbench.solvers.samples.rows import Rows
from elmbench.solvers.samples.scaling import Scaler


def make_design(n, m, q=1, seed=0, weights=None):
    rng = np.random.RandomState(seed)
    X = rng.standard_normal((n, 4))
    Y = np.sin(X[:, :q]) + 0.3 * rng.standard_normal((n, q))
    Y -= np.average(Y, axis=0, weights=weights)
    return Design(draw_mixed(Rows(X, Y), Scaler.fit(X), m, KERNELS, "scaled", rng), X, Y, weights)


def uneven(n, seed=0):
    weights = np.random.RandomState(seed).uniform(0.1, 3, n)
    return weights / weights.mean()


def nested(design, penalty, order=None):
    order = np.arange(len(design.layer))[::-1] if order is None else order
    return NestedRidge(design, order, design.gram[order][:, order], penalty), design.matrix(order)


def refit_without_each_row(H, Y, penalty, weights=None):
    """With `weights`, the rows of H and Y have been multiplied by their roots."""
    A = np.column_stack([np.ones(len(H)) if weights is None else np.sqrt(weights), H])
    ridge = np.diag([0.0] + [penalty] * H.shape[1])
    errors = []
    for row in range(len(H)):
        rest = np.arange(len(H)) != row
        errors.append(Y[row] - A[row] @ np.linalg.solve(A[rest].T @ A[rest] + ridge, A[rest].T @ Y[rest]))
    return np.mean(np.square(errors), axis=0)


@given(
    seed=st.integers(0, 10**6),
    q=st.integers(1, 3),
    penalty=st.sampled_from([0.0, 1e-6, 0.1, 300.0]),
    weighted=st.booleans(),
)
def test_every_formula_equals_explicit_refits(seed, q, penalty, weighted):
    row_weights = uneven(30, seed) if weighted else None
    design = make_design(30, 8, q, seed, row_weights)
    models, H = nested(design, penalty)
    path = models.press()
    for k in (1, 5, 8):
        expected = refit_without_each_row(H[:, :k], design.Y, penalty, row_weights)
        np.testing.assert_allclose(path[k - 1], expected, rtol=1e-7)
        algorithms = [reference.TikhonovPress(H[:, :k], design.Y, design.mean_slack())(penalty)]
        algorithms += [reference.press(H[:, :k], design.Y, design.mean_slack())] * (penalty == 0)
        for weights, residuals, slack in algorithms:
            np.testing.assert_allclose(np.mean((residuals / slack) ** 2, axis=0), expected, rtol=1e-7)
            np.testing.assert_allclose(models.weights(k), weights, atol=1e-8)
            assert models.degrees()[k - 1] == pytest.approx(np.sum(1 - slack))
            assert models.squared_error(np.sum(design.Y**2))[k - 1] == pytest.approx(np.sum(residuals**2))


@pytest.mark.parametrize("cache_bytes", [0, 2**30])
@pytest.mark.parametrize("weights", [None, uneven(2500)], ids=["even", "uneven"])
def test_blocks_give_the_whole_matrix(monkeypatch, cache_bytes, weights):
    monkeypatch.setattr(design_module, "CACHE_BYTES", cache_bytes)
    monkeypatch.setattr(design_module, "_STREAMED_CELLS", 0)
    design = make_design(2500, 20, weights=weights)
    raw = design.layer.outputs(design.X).T
    H = (raw - np.average(raw, axis=0, weights=weights)) * (1 if weights is None else np.sqrt(weights)[:, None])
    H /= np.sqrt(np.mean(H**2, axis=0))
    np.testing.assert_allclose(design.gram, H.T @ H, atol=1e-8)
    np.testing.assert_allclose(design.moments, H.T @ design.Y, atol=1e-8)
    _, residuals, slack = reference.TikhonovPress(H, design.Y, design.mean_slack())(0.5)
    assert nested(design, 0.5)[0].press()[-1, 0] == pytest.approx(np.mean((residuals / slack) ** 2), rel=1e-10)


def test_a_row_of_leverage_one_harms_no_size(problem):
    X, y = problem(40, 3)
    X[:, 1] = np.arange(40) == 7
    design = Design(HiddenLayer(Scaler.fit(X), np.eye(3, 5), ("linear",) * 3), X, (y - y.mean())[:, None])
    models, H = nested(design, 0.0, np.arange(3))
    path = models.press()
    np.testing.assert_allclose(path[0], refit_without_each_row(H[:, :1], design.Y, 0.0))
    # A vanishing penalty is the limit in which a refit gives the lone row's neuron no weight.
    np.testing.assert_allclose(path[1], refit_without_each_row(H[:, :2], design.Y, 1e-7), rtol=1e-5)
    np.testing.assert_allclose(path, reference.select_unpenalised(H, design.Y, design.mean_slack(), 3).loo_path)


@pytest.mark.parametrize(
    ("n", "weighted", "tolerance"), [(150, False, 1e-9), (150, True, 1e-9), (3000, False, 0.01), (3000, True, 0.02)]
)
def test_the_screen_tracks_press(n, tolerance, weighted):
    design = make_design(n, 40, weights=uneven(n) if weighted else None)
    screen = Screen(nested(design, 1e-8)[0])
    for penalty in (1e-6, 1.0, 1e3):
        models = nested(design, penalty)[0]
        estimate, bound = screen(models)
        np.testing.assert_allclose(estimate, models.press()[:, 0], rtol=tolerance)
        assert bound <= nested(design, 2 * penalty)[0].press().min()
