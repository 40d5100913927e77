"""The adaptive ELM's step neurons, its pull to the nearest rows, and its logistic model."""

import pickle

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.special import expit, softmax
from sklearn.metrics import log_loss

from elmbench.solvers.adaptive.losses import LogLoss, SquaredError
from elmbench.solvers.adaptive.metric import Ingredients
from elmbench.solvers.adaptive.outputs.neighbours import fit_neighbours
from elmbench.solvers.adaptive.outputs.odds import fit_logits, fit_odds
from elmbench.solvers.adaptive.sample import Sample
from elmbench.solvers.adaptive.steps import Schedule, Steps, best_steps, fit_steps

SCHEDULE = Schedule(penalty=2, rate=0.2, rounds=60, patience=10)


@pytest.fixture
def rng():
    return np.random.RandomState(0)


def gain(outcomes, terms, penalty):
    cells = 2 ** np.arange(len(outcomes)) @ outcomes
    sums = [terms[:, cells == cell].sum(axis=1) for cell in np.unique(cells)]
    return sum(np.sum(total[1:] ** 2) / (total[0] + penalty) for total in sums)


@pytest.mark.parametrize("q", [1, 3])
def test_each_step_is_the_best_of_the_candidates(rng, q):
    above = rng.uniform(size=(12, 300)) < 0.5
    terms = np.concatenate([rng.uniform(size=(1, 2, 300)), rng.standard_normal((q, 2, 300))])
    for fold, picked in enumerate(best_steps(above, terms, 0.7, rng)):
        for step, candidate in enumerate(picked):
            gains = [gain(above[[*picked[:step], other]], terms[:, fold], 0.7) for other in range(12)]
            assert gains[candidate] == pytest.approx(max(gains), rel=1e-5)


def test_a_row_excites_one_neuron_of_each_group(rng):
    steps = Steps(rng.randint(5, size=(300, 6)), rng.standard_normal((300, 6)), rng.standard_normal((300, 64, 2)))
    Z = rng.standard_normal((250, 5))
    expected = sum(
        weights[(Z[:, inputs] > thresholds) @ 2 ** np.arange(6)]
        for inputs, thresholds, weights in zip(*steps, strict=True)
    )
    np.testing.assert_allclose(steps.predict(Z), expected)


def test_the_left_out_outputs_do_not_flatter_the_steps(rng):
    Z = rng.uniform(size=(3400, 5))
    Y = (2 * (Z[:, 0] > 0.5) * (Z[:, 1] > 0.3) + 0.5 * rng.standard_normal(3400))[:, None]
    steps, left_out = fit_steps(Sample(Z[:400], Y[:400]), np.zeros((400, 1)), SquaredError(), SCHEDULE, rng)
    errors = (steps.predict(Z) - Y) ** 2
    assert errors[:400].mean() < errors[400:].mean() < 0.35
    assert np.mean((left_out - Y[:400]) ** 2) > 0.9 * errors[400:].mean()


def test_aimed_steps_find_a_rare_class_among_many_inputs(rng):
    Z = rng.lognormal(size=(6000, 20))
    Y = (Z[:, :1] < 0.14) * 1.0
    start, losses = np.full((1000, 1), -3.5), {}
    for aimed in (False, True):
        schedule = Schedule(penalty=0.3, rate=0.3, rounds=20, patience=20, aimed=aimed)
        steps, _ = fit_steps(Sample(Z[:1000], Y[:1000]), start, LogLoss(), schedule, rng)
        losses[aimed] = log_loss(Y[1000:], expit(steps.predict(Z[1000:]) - 3.5))
    assert losses[True] < 0.7 * losses[False]


def test_the_odds_add_each_set_of_steps_to_its_start(rng, monkeypatch):
    """With steps that leave no row out, the fitted logits and the predicted ones must be the same."""

    def seen_by_all(sample, start, *arguments):
        steps, _ = fit_steps(sample, start, *arguments)
        return steps, start + steps.predict(sample.Z)

    monkeypatch.setattr("elmbench.solvers.adaptive.outputs.odds.fit_steps", seen_by_all)
    Z = rng.standard_normal((200, 3))
    Y = np.eye(3)[np.digitize(Z[:, 0] + Z[:, 1] ** 2 + rng.standard_normal(200), [0, 1.5])]
    outputs = 0.5 * Y + 0.3 * rng.standard_normal(Y.shape)
    odds, logits = fit_odds(Sample(Z, Y), outputs, rng, Ingredients())
    assert odds.coefficients[-2:].min() > 0
    np.testing.assert_allclose(odds.logits(Z, outputs), logits)


def test_where_nothing_is_left_to_learn_there_are_no_steps(rng):
    Z, Y = rng.uniform(size=(50, 3)), rng.standard_normal((50, 1))
    steps, left_out = fit_steps(Sample(Z, Y), Y, SquaredError(), SCHEDULE, rng)
    assert (steps.n_neurons, steps.predict(Z).any()) == (0, False)
    np.testing.assert_array_equal(left_out, Y)


@pytest.mark.parametrize(("loss", "q"), [(SquaredError(), 2), (LogLoss(), 1), (LogLoss(), 3)])
def test_a_loss_has_the_right_derivatives(rng, loss, q):
    outputs, Y, weights = rng.standard_normal((q, 6)), np.eye(3)[:q, rng.randint(3, size=6)], rng.uniform(size=6)
    residuals, curvatures = loss.derivatives(outputs, Y, weights)
    first = approx_fprime(outputs.ravel(), lambda flat: loss.total(flat.reshape(q, 6), Y, weights))
    second = approx_fprime(outputs.ravel(), lambda flat: loss.derivatives(flat.reshape(q, 6), Y, weights)[0].ravel())
    np.testing.assert_allclose(-residuals.ravel(), first, atol=1e-5)
    np.testing.assert_allclose(np.broadcast_to(curvatures, (q, 6)).ravel(), -second.diagonal(), atol=1e-5)


def test_the_log_loss_is_scikit_learn_s(rng):
    logits, labels, ones = rng.standard_normal((3, 40)), rng.randint(3, size=40), np.ones(40)
    three = LogLoss().total(logits, np.eye(3)[:, labels], ones)
    two = LogLoss().total(logits[:1], np.eye(3)[:1, labels], ones)
    assert three / 40 == pytest.approx(log_loss(labels, softmax(logits.T, axis=1)))
    assert two / 40 == pytest.approx(log_loss(labels == 0, expit(logits[0])))


def test_the_logistic_model_has_the_least_log_loss_without_a_negative_coefficient(rng):
    readings = rng.standard_normal((2, 2000, 3))
    labels = np.argmax(1.5 * readings[0] - readings[1] + [1, 0, 0] + rng.gumbel(size=(2000, 3)), axis=1)
    coefficients, bias = fit_logits(readings, Sample(readings[0], np.eye(3)[labels]))

    def slow(values):
        return log_loss(labels, softmax(np.tensordot(values[:2], readings, 1) + values[2:], axis=1))

    best = minimize(slow, np.zeros(5), bounds=[(0, None)] * 2 + [(None, None)] * 3)
    assert coefficients[1] == 0
    assert slow(np.append(coefficients, bias)) == pytest.approx(best.fun, rel=1e-4)


def test_near_rows_pull_a_prediction_to_their_targets(rng):
    places, levels = rng.uniform(size=(100, 3)), rng.standard_normal((100, 1))
    Z, Y = np.tile(places, (4, 1)) + 1e-3 * rng.standard_normal((400, 3)), np.tile(levels, (4, 1))
    neighbours, loo = fit_neighbours(Sample(Z, Y), np.ones(3), np.zeros_like(Y))
    assert np.mean((loo - Y) ** 2) < 0.05 * Y.var()

    new, start = places + 2e-3, np.full((100, 1), 0.3)
    pulls = 1 / ((np.linalg.norm(new[:, None] - Z, axis=2) / neighbours.reach) ** 3 + 1e-4)
    expected = (start + pulls @ Y) / (1 + pulls.sum(axis=1, keepdims=True))
    np.testing.assert_allclose(neighbours.corrected(new, start), expected, atol=0.01)
    assert b"scipy" not in pickle.dumps(neighbours)


def test_noise_is_remembered_only_where_rows_come_again(rng):
    Z, Y, start = rng.uniform(size=(300, 3)), rng.standard_normal((300, 1)), np.zeros((300, 1))
    assert fit_neighbours(Sample(Z, Y), np.ones(3), start)[0] is None
    counted, _ = fit_neighbours(Sample(Z, Y, rng.choice([0.75, 1.5], 300)), np.ones(3), start)
    np.testing.assert_allclose(counted.corrected(Z, start), Y, atol=1e-3)
    assert np.abs(counted.corrected(Z + 0.01, start)).max() < 0.01
