"""OS-ELM, forgetting, and the estimators that read a series."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import Ridge

from elmbench import ELMClassifier, ELMRegressor, OSELMClassifier, OSELMRegressor
from elmbench.estimators.rivals.forecasters import ETS, Theta
from elmbench.solvers.elm.online import ScaleWatch
from elmbench.solvers.networks.reservoir import Reservoir
from elmbench.solvers.samples.rows import training_rows


def streamed(model, X, y, block, **more):
    for start in range(0, len(y), block):
        model.partial_fit(X[start : start + block], y[start : start + block], **more)
    return model


@pytest.mark.parametrize("block", [1, 7, 40])
@pytest.mark.parametrize("forgetting", [1.0, 0.95])
def test_updates_end_at_ridge_with_faded_rows_and_an_unfaded_penalty(problem, block, forgetting):
    X, y = problem(160)
    model = streamed(
        OSELMRegressor(15, alpha=0.3, forgetting=forgetting, standardize=False, random_state=0), X, y, block
    )
    H = model.layer_.outputs(X).T
    slow = Ridge(0.3).fit(H, y, sample_weight=forgetting ** np.arange(160)[::-1])
    np.testing.assert_allclose(model.predict(X), slow.predict(H), atol=1e-8)
    np.testing.assert_allclose(clone(model).fit(X, y).predict(X), slow.predict(H), atol=1e-8)


@pytest.mark.parametrize("kind", [OSELMRegressor, ELMRegressor])
def test_a_stream_may_begin_with_one_raw_row(problem, kind):
    X, y = problem(600)
    X = X * [1e4, 1, 1e-3, 50] + [0, 1000, 0, 0]
    model = kind(30, random_state=0)
    batch = clone(model).fit(X[:400], y[:400]).score(X[400:], y[400:])
    assert streamed(model, X[:400], y[:400], 1).score(X[400:], y[400:]) > batch - 0.05 > 0.5


@pytest.mark.parametrize("kind", [OSELMRegressor, OSELMClassifier])
def test_a_long_idle_beginning_does_not_spoil_the_rest(problem, kind):
    X, y = problem(9000)
    X[:4000] *= 1e-3
    y = np.sin(X[:, 0]) + X[:, 1]
    y, more = (y, {}) if kind is OSELMRegressor else (y > 0, {"classes": [False, True]})
    assert streamed(kind(40, random_state=0), X[:8000], y[:8000], 200, **more).score(X[8000:], y[8000:]) > 0.9


@pytest.mark.parametrize("kind", [OSELMClassifier, ELMClassifier])
def test_a_classifier_forgets(problem, kind):
    X, _ = problem(1200)
    labels = (X[:, 0] > 0) == (np.arange(1200) < 700)
    model = streamed(kind(20, forgetting=0.98, random_state=0), X[:1000], labels[:1000], 50, classes=[False, True])
    assert model.score(X[1000:], labels[1000:]) > 0.85


def test_the_model_does_not_grow(problem):
    X, y = problem(30_000)
    model = streamed(OSELMRegressor(10, random_state=0), X[:3000], y[:3000], 1000)
    size = len(pickle.dumps(model))
    assert len(pickle.dumps(streamed(model, X, y, 1000))) < 1.3 * size


def test_the_sample_stands_for_all_rows(problem):
    X, y = problem(20_000)
    X[:, 0] += np.linspace(0, 10, len(X))
    blocks = [
        training_rows(X[rows], y[rows, None], None, merge_copies=False) for rows in np.split(np.arange(20_000), 20)
    ]
    watch = ScaleWatch(blocks[0])
    for rows in blocks[1:]:
        watch.add(rows)
    sample, _, weights = watch.restart()
    assert weights.sum() == pytest.approx(20_000, rel=0.1)
    np.testing.assert_allclose(np.average(sample, axis=0, weights=weights), X.mean(axis=0), atol=0.25)


def test_the_reservoir_follows_its_equation():
    rng = np.random.RandomState(0)
    X, reservoir = (
        rng.standard_normal((3, 6)),
        Reservoir.draw(8, 6, n_steps=5, radius=0.9, leak=0.4, scale=0.5, rng=rng),
    )
    assert np.abs(np.linalg.eigvals(reservoir.recurrent)).max() == pytest.approx(0.9)
    for row, outputs in zip(X, reservoir.outputs(X).T, strict=True):
        state = np.zeros(8)
        for value in row[:5]:
            state = 0.6 * state + 0.4 * np.tanh(reservoir.recurrent @ state + reservoir.incoming @ [value, 1])
        np.testing.assert_allclose(outputs, [*row, *state], atol=1e-12)


@pytest.mark.parametrize("is_multiplied", [False, True])
@pytest.mark.parametrize("horizon", [1, 3, 6])
def test_ets_forecasts_at_every_origin_as_statsmodels_does_at_the_last(horizon, is_multiplied):
    pytest.importorskip("statsmodels")
    steps, wave = np.arange(70), np.tile([3.0, -1, 0, -2], 18)[:70]
    y = (20 + steps) * (1 + wave / 10) if is_multiplied else 20 + steps + 3 * wave
    y += np.random.RandomState(0).normal(0, 0.3, 70)
    model = ETS().fit(y[:50], season=4)
    assert model.kind_ == {"trend": "add", "seasonal": "mul" if is_multiplied else "add"}
    for origin in (55, 62):
        slow = model._model(y[: origin + 1], model.kind_, initialization_method="known", **model.start_)
        expected = slow.smooth(model.weights_).forecast(horizon)[-1] * model.scale_
        assert model.predict(y, np.array([horizon]))[origin, 0] == pytest.approx(expected)


@pytest.mark.parametrize(("shift", "season"), [(0, 4), (-50, 4), (0, 1)])
def test_theta_forecasts_as_statsmodels_does_and_then_follows_the_level(shift, season):
    theta = pytest.importorskip("statsmodels.tsa.forecasting.theta")
    y = 30 + shift + 0.1 * np.arange(70) + np.tile([9.0, -3, 0, -6], 18)[:70] + np.random.RandomState(0).normal(size=70)
    found = Theta().fit(y[:51], season).predict(y, np.arange(1, 8))
    expected = theta.ThetaModel(y[:51], period=season, deseasonalize=season > 1).fit().forecast(7)
    np.testing.assert_allclose(found[50], expected, rtol=1e-3)
    assert season == 1 or np.abs(found[60] - y[61:68]).mean() < 1.5


def test_ets_finds_no_season_in_noise():
    pytest.importorskip("statsmodels")
    kinds = [ETS().fit(y, season=7).kind_["seasonal"] for y in np.random.RandomState(0).normal(size=(8, 35))]
    assert kinds.count(None) >= 7


def stream_errors(model, X, y, clean, block):
    model.partial_fit(X[:100], y[:100])
    errors = []
    for rows in np.split(np.arange(100, len(y)), (len(y) - 100) // block):
        errors.extend(model.predict(X[rows]) - clean[rows])
        model.partial_fit(X[rows], y[rows])
    return np.array(errors)


@pytest.mark.parametrize("block", [1, 50])
@pytest.mark.parametrize(
    ("column", "rows"),
    [(0, [300]), (2, [40]), (1, [150, 260, 420, 480]), (4, [300]), (4, [7]), (4, [10, 60]), (4, [300, 301, 302, 307])],
)
def test_spikes_in_an_input_or_the_target_do_not_spoil_a_stream(problem, column, rows, block):
    X, y = problem(800)
    spiked = np.column_stack([X, y])
    spiked[rows, column] = -99999
    clean, spoilt = (
        stream_errors(OSELMRegressor(30, random_state=0), it[:, :4], it[:, 4], y, block)[-200:].std()
        for it in (np.column_stack([X, y]), spiked)
    )
    assert spoilt < 1.3 * clean


@pytest.mark.parametrize("block", [1, 50])
def test_a_lasting_jump_is_no_spike(problem, block):
    X, y = problem(800)
    y[300:] += 500
    errors = stream_errors(OSELMRegressor(20, forgetting=0.95, random_state=0), X, y, y, block)
    assert np.abs(errors[-100:]).mean() < 2


@pytest.mark.parametrize("kind", [ELMRegressor, OSELMRegressor])
@pytest.mark.parametrize("clip", ["auto", False])
def test_inputs_that_stand_still_for_long_do_no_harm(problem, kind, clip):
    X, _ = problem(3100)
    X[300:2800, :2] = 0.5
    y = X[:, 0] + np.sin(X[:, 3]) + np.random.RandomState(1).normal(0, 0.1, len(X))
    errors = stream_errors(kind(40, forgetting=0.98, clip=clip, random_state=0), X, y, y, 25)
    assert np.abs(errors[-300:]).max() < 2 * np.ptp(y)
    assert errors[-100:].std() < 0.5


def test_a_classifier_refuses_an_impossible_forgetting_in_mid_stream(problem):
    X, y = problem(60)
    model = OSELMClassifier(5, random_state=0).fit(X[:50], y[:50] > 0).set_params(forgetting=1.5)
    with pytest.raises(ValueError, match="forgetting must be"):
        model.partial_fit(X[50:51], y[50:51] > 0)
