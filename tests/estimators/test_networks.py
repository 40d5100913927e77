"""Each randomized network has the property that defines it, and each shortcut equals the slow, obvious way."""

from functools import partial
from itertools import islice, pairwise

import numpy as np
import pytest
from numpy.random import RandomState
from scipy.special import expit
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import elmbench
from elmbench.errors import ParameterError
from elmbench.estimators.base.search import staged_search
from elmbench.solvers.networks import broad, growth, pairs, proposals
from elmbench.solvers.networks.mallows import kept_by_cp
from elmbench.solvers.networks.readout import fit_ridge, layer_of, uniform_neurons
from elmbench.solvers.press.ranking import mrsr
from elmbench.solvers.rivals.kernel_ridge import KernelFactor
from elmbench.solvers.samples.rows import Rows


@pytest.fixture
def rows(problem):
    """Standardised, with two outputs."""
    X, y = problem(80)
    Y = np.column_stack([y, np.cos(X[:, 1])])
    return Rows((X - X.mean(0)) / X.std(0), (Y - Y.mean(0)) / Y.std(0))


def sigmoids(X, neurons):
    neurons = np.array(neurons)
    return expit(X @ neurons[:, :-1].T + neurons[:, -1])


def least_squares_residual(H, Y):
    return Y - LinearRegression(tol=1e-14).fit(H, Y).predict(H)


def test_rvfl_is_ridge_on_the_inputs_and_the_neurons(rows):
    model = elmbench.RVFLRegressor(30, activation="sigmoid", scale=2.0, alpha=0.1, random_state=0).fit(*rows[:2])
    neurons = model.network_.layer.weights[4:, :5]
    assert -2 <= neurons[:, :4].min() < -1.8
    assert 0 <= neurons[:, 4].min() < 1.8 < neurons.max() <= 2
    F = np.hstack([rows.X, sigmoids(rows.X, neurons)])
    np.testing.assert_allclose(model.predict(rows.X), Ridge(0.1).fit(F, rows.Y).predict(F), atol=1e-9)


@pytest.mark.parametrize("size", [10, 120])
def test_left_out_outputs_are_those_of_refits(rows, size):
    layer, weights = layer_of(uniform_neurons(size, 4, 1.0, RandomState(0)), "tanh"), np.linspace(0.5, 1.5, 80)
    _, left_out = fit_ridge(layer, rows._replace(weights=weights), np.array([0.01]))
    H, params = layer.outputs(rows.X).T, {"sample_weight": weights}
    refits = cross_val_predict(Ridge(0.01), H, rows.Y, cv=LeaveOneOut(), params=params)
    np.testing.assert_allclose(left_out.outputs, refits, atol=1e-7)


@pytest.mark.parametrize("ensemble", [True, False])
def test_edrvfl_averages_a_ridge_fit_a_layer_and_deep_rvfl_has_one(rows, ensemble):
    settings = {"n_layers": 3, "ensemble": ensemble, "activation": "relu", "scale": 0.5, "alpha": 2.0}
    model = elmbench.EnsembleDeepRVFLRegressor(15, **settings, normalize="before", random_state=0).fit(*rows[:2])
    seen, outputs = rows.X, []
    for layer in model.network_.layers:
        sums = seen @ layer.weights[:, :-2].T + layer.weights[:, -2]
        np.testing.assert_allclose(sums.std(axis=0), 0.5)
        assert ((sums.mean(axis=0) > 0) & (sums.mean(axis=0) < 1)).all()
        outputs.append(np.maximum(sums, 0))
        seen = np.hstack([rows.X, outputs[-1]])
    designs = [np.hstack([rows.X, H]) for H in outputs] if ensemble else [np.hstack([rows.X, *outputs])]
    expected = np.mean([Ridge(2.0).fit(F, rows.Y).predict(F) for F in designs], axis=0)
    assert model.n_neurons_ == 45
    np.testing.assert_allclose(model.predict(rows.X), expected, atol=1e-9)


def test_bls_is_ridge_on_all_its_nodes(rows):
    rng, with_one = RandomState(0), np.column_stack([rows.X, np.ones(80)])
    features = broad.feature_nodes(rows.X, 3, 6, rng)
    enhancements = broad.enhancement_nodes(rows.X, features, 7, 0.8, rng)
    Z, sums = with_one @ features.T, with_one @ enhancements.T
    np.testing.assert_allclose([Z.min(axis=0), Z.max(axis=0) - 1], 0, atol=1e-12)
    assert np.abs(sums).max() == pytest.approx(0.8)
    network, _ = fit_ridge(broad.broad_layer(features, enhancements), rows, np.array([0.01]))
    F = np.hstack([Z, np.tanh(sums)])
    np.testing.assert_allclose(network.predict(rows.X), Ridge(0.01).fit(F, rows.Y).predict(F), atol=1e-9)


def test_bls_takes_huge_raw_inputs(rows):
    model = elmbench.BLSRegressor(n_enhancement=5, standardize=False, random_state=0)
    assert model.fit(rows.X * 1e9, rows.X[:, 0]).score(rows.X * 1e9, rows.X[:, 0]) > 0.99


def test_bls_feature_weights_solve_a_lasso(rows):
    projection = RandomState(0).uniform(-1, 1, (3, 4))
    lasso = Lasso(1e-3 / 80, fit_intercept=False, tol=1e-14, max_iter=10**5).fit(rows.X @ projection.T, rows.X)
    np.testing.assert_allclose(broad.sparse_decoder(projection, rows.X.T @ rows.X), lasso.coef_.T, atol=1e-7)


@pytest.mark.parametrize(("activation", "ends"), [("tanh", (-0.5, 0.5)), ("relu", (0, 1))])
def test_a_swim_neuron_has_its_values_at_its_pair(rows, activation, ends):
    first, second = (rows.X[index] for index in pairs.sample_pairs(rows, 30, RandomState(0)))
    layer = layer_of(pairs.pair_neurons(first, second, activation), activation)
    for at, value in zip((first, second), ends, strict=True):
        np.testing.assert_allclose(layer.outputs(at).diagonal(), value, atol=1e-12)


def test_swim_draws_pairs_by_target_difference_over_distance():
    three = Rows(np.array([[0.0], [1.0], [4.0]]), np.array([[0.0], [2.0], [2.0]]))
    first, second = pairs.sample_pairs(three, 20_000, RandomState(0))
    np.testing.assert_allclose(np.bincount(first + second, minlength=4)[1:] / 20_000, [0.8, 0.2, 0], atol=0.02)


def test_i_elm_lowers_its_residual_and_never_refits(rows):
    fit, propose = growth.Growing(rows, 40), partial(proposals.random_neuron, scale=1.0)
    states = [(np.sum(it.residual**2), it.network()) for it in islice(growth.steps(fit, propose, RandomState(0)), 41)]
    for (before, smaller), (after, larger) in pairwise(states):
        assert after < before
        np.testing.assert_array_equal(larger.weights[:-1], smaller.weights)
    np.testing.assert_allclose(rows.Y - fit.network().predict(rows.X), fit.residual, atol=1e-12)
    np.testing.assert_allclose(sigmoids(rows.X, fit.neurons)[:, -1] @ fit.residual, 0, atol=1e-12)


def test_em_elm_equals_a_batch_refit_at_every_size(rows):
    fit = growth.Refitting(rows, 20)
    for _ in islice(growth.steps(fit, partial(proposals.random_neuron, scale=1.0), RandomState(0)), 1, 21):
        H = sigmoids(rows.X, fit.neurons)
        np.testing.assert_allclose(rows.Y - fit.network().predict(rows.X), least_squares_residual(H, rows.Y), atol=1e-8)
    refits = cross_val_predict(LinearRegression(tol=1e-14), H, rows.Y, cv=LeaveOneOut())
    np.testing.assert_allclose(fit.loo_residual, rows.Y - refits, atol=1e-7)
    fit.add(fit.neurons[3])
    assert len(fit.neurons) == 20


def test_eem_elm_takes_the_candidate_with_the_lowest_refitted_error(rows):
    fit = growth.Refitting(rows, 6)
    for seed in range(6):
        candidates = uniform_neurons(8, 4, 1.0, RandomState(seed))
        residuals = [least_squares_residual(sigmoids(rows.X, [*fit.neurons, it]), rows.Y) for it in candidates]
        fit.add(proposals.best_candidate(fit, RandomState(seed), 1.0, 8))
        np.testing.assert_array_equal(fit.neurons[-1], candidates[np.argmin([np.sum(e**2) for e in residuals])])


def test_scn_meets_its_inequality_at_every_step(rows):
    model = elmbench.SCNRegressor(40, random_state=0).fit(*rows[:2])
    H = model.network_.layer.outputs((rows.X - rows.X.min(axis=0)) / np.ptp(rows.X, axis=0)).T
    assert H.shape == (80, 40)
    for size, h in enumerate(H.T):
        e = least_squares_residual(H[:, :size], rows.Y) if size else rows.Y
        assert ((h @ e) ** 2 / (h @ h) > 1e-6 * np.sum(e**2, axis=0)).all()
    np.testing.assert_allclose(rows.Y - model.predict(rows.X), least_squares_residual(H, rows.Y), atol=1e-6)


def test_scn_keeps_the_best_candidate_not_the_worst(rows):
    fit = growth.Refitting(rows._replace(Y=rows.Y[:, :1]), 1)
    candidates = RandomState(0).uniform(-0.5, 0.5, (100, 5))
    H = sigmoids(rows.X, candidates)
    best = np.argmax((rows.Y[:, 0] @ H) ** 2 / np.sum(H**2, axis=0))
    np.testing.assert_array_equal(proposals.configured_neuron(fit, RandomState(0), 100), candidates[best])


@pytest.mark.parametrize("kind", [growth.Growing, growth.Refitting])
def test_a_row_of_weight_zero_is_held_out(rows, kind):
    propose = partial(proposals.configured_neuron, count=10)
    held = kind(rows._replace(weights=(np.arange(80) < 60) * 1.0), 8)
    list(islice(growth.steps(held, propose, RandomState(0)), 9))
    without = growth.grown(kind, propose, Rows(rows.X[:60], rows.Y[:60]), 8, RandomState(0))
    np.testing.assert_allclose(held.residual[60:], rows.Y[60:] - without.predict(rows.X[60:]), atol=1e-8)


def test_cs_elm_keeps_the_ranked_neurons_of_lowest_cp(rows):
    pool, y = layer_of(uniform_neurons(30, 4, 1.0, RandomState(0)), "sigmoid"), rows.Y[:, :1]
    y = y + RandomState(0).permutation(y)
    H = pool.outputs(rows.X).T
    H = (H - H.mean(axis=0)) / H.std(axis=0)
    order, sizes = mrsr(H.T @ H, H.T @ y).order, np.arange(1, 31)
    errors = np.array([np.sum(least_squares_residual(H[:, order[:size]], y) ** 2) for size in sizes])
    best = sizes[np.argmin(errors / (errors[-1] / (80 - 31)) - 80 + 2 * (sizes + 1))]
    assert best < 30
    np.testing.assert_array_equal(kept_by_cp(pool, rows._replace(Y=y)).weights, pool.weights[order[:best]])


def test_kernel_elm_equals_kernel_ridge(problem):
    X, y = problem(900)
    weights = np.linspace(0.2, 5, 900)
    model = elmbench.KernelELMRegressor(gamma=0.3, alpha=0.05, tune_rows=9, standardize=False).fit(X, y, weights)
    mean = np.average(y, weights=weights)
    expected = KernelRidge(alpha=0.05, kernel="rbf", gamma=0.3).fit(X, y - mean, weights).predict(X + 0.1) + mean
    np.testing.assert_allclose(model.predict(X + 0.1), expected, atol=1e-8)
    assert len(model.set_params(max_rows=50).fit(X, y).model_.X_fit_) == 50


@pytest.mark.parametrize(("count", "found"), [(1, 16), (17, 32), (500, 80)])
def test_the_factor_in_panels_gives_the_end_of_the_inverse_diagonal(rows, count, found):
    K, ridge = rbf_kernel(rows.X), np.linspace(0.1, 1, 80)
    diagonal = KernelFactor(lambda a, b: K[a, b], ridge, panel_rows=16).last_of_inverse_diagonal(count)
    np.testing.assert_allclose(diagonal, np.linalg.inv(K + np.diag(ridge)).diagonal()[-found:])


def test_the_search_goes_stage_by_stage():
    def error(it):
        return (it["a"] - 2) ** 2 + (it["b"] - it["a"]) ** 2 + abs(it["c"] - 7)

    stages = [{"a": (0, 1, 2), "b": (0, 1, 2)}, {"c": (5, 7), "idle": ("first", "second")}]
    assert staged_search(error, stages) == {"a": 2, "b": 2, "c": 7, "idle": "first"}


@pytest.mark.parametrize("name", ["RVFL", "EnsembleDeepRVFL", "BLS", "SCN", "SWIM", "EMELM", "EEMELM", "CSELM"])
@pytest.mark.slow
def test_with_its_defaults_each_beats_a_line_on_a_curve(name, problem):
    X, y = problem(500, 3)
    fits = [getattr(elmbench, f"{stem}Regressor")(random_state=0).fit(X[:200], y[:200]) for stem in (name, "Ridge")]
    ours, line = (np.mean((model.predict(X[200:]) - y[200:]) ** 2) for model in fits)
    assert ours < line / 3


@pytest.mark.parametrize(
    "bad", [{"n_neurons": 0}, {"activation": "soft"}, {"scale": -1}, {"alpha": None}, {"n_layers": 1.5}]
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(ParameterError, match=next(iter(bad))):
        elmbench.EnsembleDeepRVFLClassifier(**bad).check_params()


@pytest.mark.parametrize(
    ("name", "setting", "largest"),
    [
        ("RVFL", "n_neurons", 1024),
        ("BLS", "n_enhancement", 1024),
        ("SWIM", "n_neurons", 2048),
        ("RVFL", "n_neurons", 50),
    ],
)
def test_max_neurons_moves_the_end_of_the_search(name, setting, largest):
    model = getattr(elmbench, f"{name}Regressor")(max_neurons=largest)
    [usual] = [stage[setting] for stage in model._stages if setting in stage]
    tried = model._tried(setting, usual)
    assert max(tried) == largest
    assert {size for size in usual if size <= largest} <= set(tried)


def test_edrvfl_can_standardise_after_its_activation(problem):
    X, y = problem(80)
    model = elmbench.EnsembleDeepRVFLRegressor(12, n_layers=3, activation="relu", scale=1.0, normalize="after")
    stack, Z = model.set_params(random_state=0).fit(X, y).network_, model.input_scaler_.transform(X)
    seen = Z
    for layer in stack.layers:
        outputs = layer.outputs(seen)
        np.testing.assert_allclose([outputs.mean(axis=1), outputs.std(axis=1)], [[0] * 12, [1] * 12], atol=1e-9)
        seen = np.hstack([Z, outputs.T])
    assert len(stack.layers) == 3
