"""One fit, as a worker carries it out: prepare the rows, fit, predict and score."""

import json
import warnings
from numbers import Real
from time import perf_counter
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from elmbench.experiment.machine import describe_machine
from elmbench.experiment.outcome import Outcome
from elmbench.experiment.plan import Fit
from elmbench.experiment.training import Trained
from elmbench.solvers.arrays import Array
from elmbench.solvers.scaling import Scaler


def carry_out(fit: Fit) -> tuple[Outcome, Array | None]:
    """The outcome and the test predictions. Whatever the estimator raises becomes a failed outcome."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"\[IterativeImputer\]", ConvergenceWarning)
            values, predictions = _measure(fit)
        return Outcome("ok", values, machine=describe_machine()), predictions
    except (Exception, SystemExit) as error:
        message = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
        return Outcome("failed", message=message[:500], machine=describe_machine()), None


def _measure(fit: Fit) -> tuple[dict[str, Any], Array]:
    split = fit.trial.split
    X, Y = split.dataset.X, split.dataset.y[:, None]
    if fit.holes:
        X = np.where(fit.holes.hidden, np.nan, X)
    inputs, target = Scaler.fit(X[split.train]), Scaler.fit(Y[split.train])
    X_train, X_test = inputs.transform(X[split.train]), inputs.transform(X[split.test])
    y_train = target.transform(Y[split.train])[:, 0]
    fit.recipe.load()
    np.random.seed(fit.trial.seed)  # for users' estimators that draw from NumPy's global stream

    start = perf_counter()
    trained = Trained(fit.recipe, fit.trial.seed, X_train, y_train)
    fitted = perf_counter()
    returned = trained.predict(X_test)
    times = {"fit_seconds": fitted - start, "predict_seconds": perf_counter() - fitted}

    predictions = target.inverse(_checked(returned, Y[split.test].shape))
    return times | _errors(predictions, Y[split.test], target) | _attributes(trained, target), predictions


def _checked(predictions: Any, shape: tuple[int, ...]) -> Array:
    array = np.asarray(predictions, dtype=np.float64)
    if array.shape != shape and not (shape[1] == 1 and array.shape == shape[:1]):
        raise ValueError(f"predict returned the shape {array.shape} for {shape[0]} rows")
    if not np.isfinite(array).all():
        raise ValueError("predict returned NaN or infinite values")
    return array.reshape(shape)


def _errors(predictions: Array, truth: Array, target: Scaler) -> dict[str, float]:
    with np.errstate(over="raise"):
        squared = np.mean((predictions - truth) ** 2, axis=0)
    values = {"mse": squared, "mse_standardized": squared / target.scale**2, "mae": np.abs(predictions - truth)}
    if (spread := truth.var(axis=0)).all():
        values["r2"] = 1 - squared / spread
    return {name: float(value.mean()) for name, value in values.items()}


def _attributes(trained: Trained, target: Scaler) -> dict[str, Any]:
    """What the fitted estimator tells of itself, where it does."""
    values: dict[str, Any] = {}
    for name in ("n_neurons", "n_secondary"):
        if isinstance(value := getattr(trained.estimator, f"{name}_", None), Real):
            values[name] = float(value)
    if trained.chosen:
        values["tuned"] = json.dumps(trained.chosen, default=repr)
    path = getattr(trained.estimator, "loo_path_", None)
    if isinstance(path, np.ndarray | list) and np.ndim(path) == 1:
        values["loo_path"] = " ".join(f"{error:.4g}" for error in np.asarray(path) * np.mean(target.scale**2))
    return values
