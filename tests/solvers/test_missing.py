from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from elmbench.solvers.elm.draw import draw_plain
from elmbench.solvers.elm.gaussian import InputModel
from elmbench.solvers.elm.multi import as_printed
from elmbench.solvers.elm.secondary import PrintedELM, ResidualELM, Secondaries, known_part
from elmbench.solvers.samples.rows import Rows
from elmbench.solvers.samples.scaling import Scaler

PATTERN = np.array([False, True, False, True])
COVARIANCE = 0.7 ** np.abs(np.subtract.outer(range(4), range(4)))


def shared(activation="tanh", penalty=1e-3, n=300):
    rng = np.random.RandomState(0)
    X = rng.multivariate_normal([1, 2, 3, 4], COVARIANCE, n)
    return Secondaries(draw_plain(Rows(X, X[:, :1]), Scaler.fit(X), 12, activation, "scaled", rng), X, 5, 30, penalty)


@pytest.mark.parametrize(("penalty", "tolerance"), [(1e-3, 1e-7), (1.0, 1e-3)], ids=["double", "single"])
def test_a_residual_secondary_is_a_ridge_fit(penalty, tolerance):
    secondary = ResidualELM(shared(penalty=penalty), PATTERN)
    X, layer = secondary.shared.complete, secondary.shared.layer
    targets = layer.outputs(X).T - known_part(layer, np.where(PATTERN, np.nan, X))
    features = secondary.features(X)[1:].T
    expected = Ridge(alpha=penalty).fit(features, targets).predict(features)
    np.testing.assert_allclose(secondary.missing_part(X, secondary.train()), expected, atol=tolerance)


def test_a_printed_secondary_has_a_row_for_each_row_and_neuron():
    secondary = PrintedELM(shared(n=40), PATTERN)
    X, W = secondary.shared.complete, secondary.shared.layer.weights[:, :4]
    Z, described = Scaler.fit(X).transform(X), Scaler.fit(W).transform(W)
    inputs = np.array([np.where(PATTERN, neuron, row) for row in Z for neuron in described])
    drawn = secondary.shared.draw(PATTERN, 4)
    hidden = np.column_stack([np.ones(len(inputs)), np.tanh(inputs @ drawn[:, 1:].T + drawn[:, 0])])
    targets = np.tanh(Z[:, PATTERN] @ W[:, PATTERN].T).ravel()
    expected = hidden @ np.linalg.lstsq(hidden, targets)[0]
    np.testing.assert_allclose(secondary.missing_part(X, secondary.train()).ravel(), expected, atol=1e-3)


@pytest.mark.parametrize("pairs", [None, 30])
@pytest.mark.parametrize("activation", ["tanh", "sine", "threshold"])
def test_single_precision_gives_the_printed_form_its_double_fit(pairs, activation):
    context = as_printed(shared(activation), pairs)
    assert context.tries_single
    single, double = (PrintedELM(replace(context, tries_single=it), PATTERN) for it in (True, False))
    assert single.train_in_single() is not None
    X = 1.2 * context.complete
    np.testing.assert_allclose(
        single.missing_part(X, single.train()), double.missing_part(X, double.train()), atol=1e-4
    )


def test_nearly_dependent_features_keep_double_precision():
    context = replace(shared(), size=400)
    assert not as_printed(context, None).tries_single
    tried, double = (PrintedELM(replace(context, tries_single=it), PATTERN).train() for it in (True, False))
    np.testing.assert_array_equal(tried, double)


def test_a_share_of_the_pairs_teaches_it_nearly_as_much():
    whole, thinned = (PrintedELM(replace(shared(), pairs_per_neuron=pairs), PATTERN) for pairs in (None, 30))
    assert thinned._stride() == 4
    X = whole.shared.complete
    errors = [np.mean((elm.missing_part(X, elm.train()) - elm.targets()) ** 2) for elm in (whole, thinned)]
    assert errors[0] < errors[1] < 1.1 * errors[0]


def test_the_forms_have_one_target_only_for_a_linear_activation():
    def gap(activation):
        return np.abs(
            ResidualELM(shared(activation), PATTERN).targets() - PrintedELM(shared(activation), PATTERN).targets()
        ).max()

    assert gap("linear") < 1e-12
    assert gap("tanh") > 0.3


def test_em_recovers_the_covariance_without_a_complete_row():
    X = shared(n=6000).complete.copy()
    X[np.arange(6000), np.arange(6000) % 4] = np.nan
    np.testing.assert_allclose(np.linalg.inv(InputModel.fit(X).precision), COVARIANCE, atol=0.04)


def test_expected_outputs_equal_a_simulation():
    context = shared()
    model = InputModel.fit(context.complete)
    row, covariance = context.complete[0], np.linalg.inv(model.precision)
    gain = covariance[PATTERN][:, ~PATTERN] @ np.linalg.inv(covariance[~PATTERN][:, ~PATTERN])
    Z = np.tile(model.scaler.transform(row), (100_000, 1))
    centre = model.mean[PATTERN] + gain @ (Z[0] - model.mean)[~PATTERN]
    spread = covariance[PATTERN][:, PATTERN] - gain @ covariance[~PATTERN][:, PATTERN]
    Z[:, PATTERN] = np.random.RandomState(0).multivariate_normal(centre, spread, len(Z))
    expected = context.layer.outputs(model.scaler.inverse(Z)).mean(axis=1)
    np.testing.assert_allclose(
        model.expected_outputs(context.layer, np.where(PATTERN, np.nan, row)[None])[0], expected, atol=0.01
    )
