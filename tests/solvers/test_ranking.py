import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq

from elmbench.solvers.elm.draw import KERNELS, draw_mixed
from elmbench.solvers.linear.design import Design
from elmbench.solvers.press.ranking import mrsr
from elmbench.solvers.samples.rows import Rows
from elmbench.solvers.samples.scaling import Scaler


def assert_least_angle(H, Y, order):
    """Follow the path in the rows' space: as each neuron enters, the active correlations are equal and maximal."""
    residual = Y.copy()
    scale = np.linalg.norm(H.T @ Y, axis=1).max()
    for k in range(1, len(order) + 1):
        active = order[:k]
        lengths = np.linalg.norm(H.T @ residual, axis=1)
        np.testing.assert_allclose(lengths[active], lengths.max(), rtol=1e-5, atol=1e-9 * scale)
        if k < len(order):
            step = H[:, active] @ np.linalg.lstsq(H[:, active], residual)[0]

            def gap(share, residual=residual, step=step, entering=order[k], level=lengths[order[0]]):
                return np.linalg.norm(H[:, entering] @ (residual - share * step)) - (1 - share) * level

            residual = residual - (brentq(gap, 0, 1, xtol=1e-15) if gap(0) < 0 else 0) * step


def standardised(H):
    return (H - H.mean(axis=0)) / H.std(axis=0)


@given(seed=st.integers(0, 10**6), m=st.integers(1, 25), q=st.integers(1, 4), shared=st.floats(0, 3))
def test_lars_property_on_correlated_columns(seed, m, q, shared):
    rng = np.random.RandomState(seed)
    H = standardised(rng.standard_normal((60, m)) + shared * rng.standard_normal((60, 1)))
    Y = standardised(H @ rng.standard_normal((m, q)) + rng.standard_normal((60, q)))
    order, rank = mrsr(H.T @ H, H.T @ Y)
    assert rank == m
    assert_least_angle(H, Y, order)


@pytest.mark.parametrize("seed", range(4))
def test_lars_property_on_a_whole_hidden_layer(problem, seed):
    X, y = problem(400, 8, seed)
    Y = standardised(y[:, None])
    layer = draw_mixed(Rows(X, Y), Scaler.fit(X), 100, KERNELS, "paper", np.random.RandomState(seed))
    design = Design(layer, X, Y)
    order, rank = mrsr(design.gram, design.moments)
    assert rank == 100
    assert_least_angle(standardised(layer.outputs(X).T), Y, order)


def test_a_wrong_order_fails_the_property(problem):
    X, y = problem()
    H, Y = standardised(X), standardised(y[:, None])
    with pytest.raises(AssertionError):
        assert_least_angle(H, Y, mrsr(H.T @ H, H.T @ Y).order[[0, 2, 1, 3]])


def test_dependent_then_constant_columns_go_last(problem):
    X, y = problem()
    H = np.column_stack([np.zeros(len(X)), standardised(X[:, [0, 0, 1, 2]]), standardised(X[:, 1] + X[:, 2])])
    order, rank = mrsr(H.T @ H, H.T @ standardised(y[:, None]))
    assert rank == 3
    assert np.linalg.matrix_rank(H[:, order[:3]]) == 3
    assert sorted(order) == list(range(6))
    assert order[-1] == 0


@pytest.mark.parametrize("q", [1, 2])
@pytest.mark.parametrize("moment", [0.0, 1.0])
def test_tied_correlations(q, moment):
    order, rank = mrsr(np.eye(4), np.full((4, q), moment))
    assert (sorted(order), rank) == ([0, 1, 2, 3], 4)
