import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.special import expit

from elmbench.data.digest import digest_arrays
from elmbench.solvers.elm.draw import KERNELS, draw_mixed
from elmbench.solvers.elm.layer import ACTIVATIONS
from elmbench.solvers.linear.least_squares import LeastSquares
from elmbench.solvers.samples.rows import Rows
from elmbench.solvers.samples.scaling import Scaler


def draw(X, y, m=100, kernels=KERNELS):
    return draw_mixed(Rows(X, (y - y.mean())[:, None]), Scaler.fit(X), m, kernels, "paper", np.random.RandomState(0))


@pytest.mark.parametrize(
    ("name", "plain"),
    [("tanh", np.tanh), ("sigmoid", expit), ("sine", np.sin), ("threshold", lambda a: 1.0 * (a >= 0))],
)
def test_activations_equal_their_definitions(name, plain):
    values = np.concatenate([np.linspace(-30, 30, 1001), [-1e6, 1e6]])
    fast = values.copy()
    ACTIVATIONS[name](fast)
    np.testing.assert_allclose(fast, plain(values), atol=5e-16, rtol=0)


def test_the_papers_layer(problem):
    X, y = problem(300, 6)
    layer, Z = draw(3 * X + 5, y), Scaler.fit(X).transform(X)
    assert layer.activations == ("linear",) * 6 + ("tanh",) * 47 + ("rbf",) * 47
    H, sigmoid, gaussian = layer.outputs(3 * X + 5).T, layer.weights[6:53], layer.weights[53:]
    np.testing.assert_allclose(H[:, :6], Z, atol=1e-12)
    np.testing.assert_allclose(H[:, 6:53], np.tanh(Z @ sigmoid[:, :6].T + sigmoid[:, 6]), atol=1e-12)
    assert 4.9 < np.abs(sigmoid).max() < 5

    widths = -1 / gaussian[:, -1]
    distances = cdist(Z, gaussian[:, :6] * widths[:, None] / 2)
    np.testing.assert_allclose(H[:, 53:], np.exp(-(distances**2) / widths), atol=1e-12)
    assert distances.min(axis=0).max() < 1e-9
    assert len(set(distances.argmin(axis=0))) == 47
    low, high = np.percentile(pdist(Z), [15, 65])
    assert low < np.sqrt(widths / 6).min() < np.sqrt(widths / 6).max() < high


def test_sparse_inputs_get_widths_from_positive_distances():
    X = np.zeros((500, 3))
    X[:15] = np.tile(np.eye(3), (5, 1))
    widths = -1 / draw(X, X[:, 0], kernels=["gaussian"]).weights[:, -1]
    assert ((widths > 1) & (widths < 1e4)).all()


def test_a_wide_table_keeps_the_most_correlated_inputs_linear(problem):
    X, _ = problem(300, 150)
    layer = draw(X, X[:, 149] + X[:, 120], m=20)
    assert layer.activations == ("linear",) * 16 + ("tanh",) * 2 + ("rbf",) * 2
    assert {120, 149} <= set(layer.weights[:16].argmax(axis=1))


def test_scaler_ignores_holes_and_survives_offsets():
    X = np.random.RandomState(0).standard_normal((40_000, 4)) + np.array([0, 1e9, 0, 0])
    X[::3, 0], X[:, 2], X[:, 3] = np.nan, 0.1, np.nan
    scaler = Scaler.fit(X)
    np.testing.assert_allclose(scaler.mean, [np.nanmean(X[:, 0]), X[:, 1].mean(), 0.1, 0], rtol=1e-10)
    np.testing.assert_allclose(scaler.scale, [np.nanstd(X[:, 0]), X[:, 1].std(), 1, 1], rtol=1e-10)


@pytest.mark.parametrize("n", [8, 200])
def test_least_squares_in_blocks_is_the_pseudo_inverse(n):
    rng = np.random.RandomState(0)
    H, Y = rng.standard_normal((n, 15))[:, [*range(15), 0]] + 3, rng.standard_normal((n, 2))
    problem = LeastSquares(16, 2)
    for rows in np.array_split(np.arange(n), 4):
        problem.add(H[rows].T, Y[rows])
    weights, bias = problem.solve()
    np.testing.assert_allclose(weights, np.linalg.pinv(H - H.mean(axis=0), 1e-10) @ Y, atol=1e-10)
    np.testing.assert_allclose(bias, Y.mean(axis=0) - H.mean(axis=0) @ weights, atol=1e-10)


def test_standardising_gives_the_same_bits_on_any_processor():
    """Trees break their ties by the last digit. Plain sums have one order everywhere, and BLAS's do not."""
    X = np.random.RandomState(0).randint(1000, size=(999, 6)) / 7
    scaler = Scaler.fit(X)
    assert digest_arrays(scaler.mean, scaler.scale) == "853ebbee91b9b2e7"
