"""The parts of a `Network` that come from a fitted estimator."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg import block_diag
from sklearn.multioutput import MultiOutputRegressor

from elmbench.estimators.adaptive.classifier import AdaptiveELMClassifier
from elmbench.estimators.adaptive.regressor import AdaptiveELMRegressor
from elmbench.estimators.elm.classifiers import ELMClassifier, OPELMClassifier, TROPELMClassifier
from elmbench.estimators.elm.plain import ELMRegressor
from elmbench.estimators.elm.pruned import OPELMRegressor, TROPELMRegressor
from elmbench.estimators.elm.regularized import RegularizedELMClassifier, RegularizedELMRegressor
from elmbench.estimators.elm.weighted import WeightedELMClassifier
from elmbench.estimators.networks.rvfl import RVFLClassifier, RVFLRegressor
from elmbench.fitted.export.network import Inputs, Layer, Probabilities
from elmbench.solvers.arrays import Array, Mask
from elmbench.solvers.elm.layer import HiddenLayer
from elmbench.solvers.samples.scaling import Scaler

Parts = tuple[Inputs, Layer]


def is_exportable(estimator: Any) -> bool:
    """Not so a subclass, which may predict in any other way."""
    if type(estimator) is MultiOutputRegressor:
        return is_exportable(estimator.estimators_[0])
    return type(estimator) in (*_REGRESSORS, *_CLASSIFIERS) and getattr(estimator, "effort", "light") == "light"


def regressor_parts(regressor: Any) -> Parts:
    """With its clipping, and with outputs in the units of the targets that it was given."""
    if type(regressor) is MultiOutputRegressor:
        return _side_by_side([regressor_parts(one) for one in regressor.estimators_])
    inputs, layer = _REGRESSORS[type(regressor)](regressor)
    layer = unscaled(layer, regressor.target_scaler_)
    if held := regressor._allowed(regressor._input_bounds, regressor._input_limits):
        inputs = inputs._replace(low=np.fmax(inputs.low, held.low), high=np.fmin(inputs.high, held.high))
    if held := regressor._allowed(regressor._target_bounds, regressor._target_limits):
        layer = layer._replace(floor=held.low, ceiling=held.high)
    return inputs, layer


def classifier_parts(classifier: Any) -> tuple[Inputs, Layer, Probabilities]:
    """For the classes that it has seen."""
    inputs, layer = regressor_parts(classifier.regressor_)
    if (odds := getattr(classifier, "_odds", None)) is None:
        weights, bias = classifier._calibrator.coef_.T, classifier._calibrator.intercept_
        if len(bias) == 1:
            weights, bias = np.hstack([0 * weights, weights]), np.append(0.0, bias)
        return inputs, layer, Probabilities(weights, bias)
    bias = odds.bias
    if len(bias) == 1:  # the first class's output is 1 less the second's
        both = np.hstack([-layer.output_weights, layer.output_weights]), np.append(1 - layer.bias, layer.bias)
        layer, bias = _layer(layer.weights, layer.activations, *both), np.append(0.0, bias)
    with np.errstate(divide="ignore"):  # a class of weight 0 gets the probability 0
        bias = bias + np.log(classifier._prior_shift)
    return inputs, layer, Probabilities(np.eye(len(bias)), bias, odds.coefficients)


def unscaled(layer: Layer, scaler: Scaler) -> Layer:
    """The layer whose outputs have passed `scaler.inverse`."""
    bias, floor, ceiling = map(scaler.inverse, (layer.bias, layer.floor, layer.ceiling))
    return layer._replace(output_weights=layer.output_weights * scaler.scale, bias=bias, floor=floor, ceiling=ceiling)


def _layer(weights: Array, activations: tuple[str, ...], output_weights: Array, bias: Array) -> Layer:
    unbounded = np.full(output_weights.shape[1], np.inf)
    return Layer(weights, activations, output_weights, bias, -unbounded, unbounded)


def _parts(hidden: HiddenLayer, output_weights: Array, bias: Array) -> Parts:
    fill, low, high = (np.full(len(hidden.scaler.mean), value) for value in (np.nan, -np.inf, np.inf))
    inputs = Inputs(fill, low, high, hidden.scaler.mean, hidden.scaler.scale)
    return inputs, _layer(hidden.weights, hidden.activations, output_weights, bias)


def _elm(model: ELMRegressor) -> Parts:
    return _parts(model.layer_, model.output_weights_, model.output_bias_)


def _mixed(model: Any) -> Parts:
    """The neurons' centring and scaling go into the output weights."""
    weights = model.output_weights_ * model._gain[:, None]
    return _parts(model._kept.subset(model._places), weights, model.output_bias_ - model._mean @ weights)


def _rvfl(model: Any) -> Parts:
    network, seen = model.network_, np.append(_seen(model.input_scaler_), [True, True])
    hidden = HiddenLayer(model.input_scaler_, _widened(network.layer.weights, seen, 0), network.layer.activations)
    return _parts(hidden, network.weights, network.bias)


def _light(model: AdaptiveELMRegressor) -> Parts:
    """z is the row in the bumps' metric, so a bump's squared distance is −2c·z + ‖c‖² + ‖z‖² for its centre c."""
    [view], [(_, _, member)] = model.ensemble_.inputs.views, model.ensemble_.members
    seen, projection = _seen(model.input_scaler_), member.bumps.projection
    low, high = np.array([(knots[0], knots[-1]) for knots, _ in view.lines]).T
    gains: Array = np.ones(len(low)) if view.gains is None else view.gains
    if projection.ndim == 1:
        gains, mixing = gains * projection, None
        slopes: Array = member.slopes / projection[:, None]
    else:
        mixing = _widened(_widened(projection, seen, 0).T, seen, 0).T
        slopes = np.linalg.solve(projection, member.slopes)
    fill, low, high, centre = (_widened(values, seen, 0) for values in (view.scaler.mean, low, high, view.scaler.mean))

    centres, (m, q) = member.bumps.placed(member.bumps.centres), member.weights.shape
    bumps = np.column_stack([_widened(-2 * centres, seen, 0), np.vecdot(centres, centres), np.ones(m)])
    linear = np.column_stack([_widened(slopes.T, seen, 0), np.zeros((q, 2))])
    activations, output_weights = ("matern",) * m + ("linear",) * q, np.vstack([member.weights, np.eye(q)])
    inputs = Inputs(fill, low, high, centre, _widened(view.scaler.scale / gains, seen, 1), mixing)
    return inputs, _layer(np.vstack([bumps, linear]), activations, output_weights, member.bias)


def _seen(scaler: Scaler) -> Mask:
    """The inputs that are not constant, or if all are, the first."""
    return scaler.used if scaler.used.any() else np.arange(len(scaler.used)) == 0


def _widened(values: Array, seen: Mask, other: float) -> Array:
    """With a column for each input, where `values` has one for each that is `seen`."""
    wide = np.full((*values.shape[:-1], len(seen)), float(other))
    wide[..., seen] = values
    return wide


def _side_by_side(parts: list[Parts]) -> Parts:
    """One layer from a model for each target. They had the same rows, and so prepare their inputs alike."""
    weights, activations, output_weights, *ends = zip(*(layer for _, layer in parts), strict=True)
    joined = Layer(np.vstack(weights), sum(activations, ()), block_diag(*output_weights), *map(np.concatenate, ends))
    return parts[0][0], joined


_REGRESSORS: dict[type, Callable[[Any], Parts]] = {
    ELMRegressor: _elm,
    OPELMRegressor: _mixed,
    TROPELMRegressor: _mixed,
    RegularizedELMRegressor: _mixed,
    RVFLRegressor: _rvfl,
    AdaptiveELMRegressor: _light,
}
_CLASSIFIERS = (
    ELMClassifier,
    OPELMClassifier,
    TROPELMClassifier,
    RegularizedELMClassifier,
    WeightedELMClassifier,
    RVFLClassifier,
    AdaptiveELMClassifier,
)
