"""One fit, as a worker carries it out: prepare the rows, fit, predict and score."""

from numbers import Real
from time import perf_counter
from typing import Any

import numpy as np

from elmbench.experiment.machine import describe_machine
from elmbench.experiment.outcome import Outcome
from elmbench.experiment.plan import Fit
from elmbench.solvers.arrays import Array
from elmbench.solvers.scaling import Scaler


def carry_out(fit: Fit) -> Outcome:
    """Whatever the estimator raises becomes a failed outcome."""
    try:
        return Outcome("ok", _measure(fit), machine=describe_machine())
    except (Exception, SystemExit) as error:
        message = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
        return Outcome("failed", message=message[:500], machine=describe_machine())


def _measure(fit: Fit) -> dict[str, float]:
    split = fit.trial.split
    X, Y = split.dataset.X, split.dataset.y[:, None]
    inputs, target = Scaler.fit(X[split.train]), Scaler.fit(Y[split.train])
    X_train, X_test = inputs.transform(X[split.train]), inputs.transform(X[split.test])
    y_train = target.transform(Y[split.train])[:, 0]
    estimator = fit.recipe.build(fit.trial.seed)

    start = perf_counter()
    estimator.fit(X_train, y_train)
    fitted = perf_counter()
    predictions = estimator.predict(X_test)
    values = {"fit_seconds": fitted - start, "predict_seconds": perf_counter() - fitted}

    truth = Y[split.test]
    errors = target.inverse(_checked(predictions, truth.shape)) - truth
    with np.errstate(over="raise"):
        squared = np.mean(errors**2, axis=0)
    values |= {
        "mse": squared.mean(),
        "mse_standardized": np.mean(squared / target.scale**2),
        "mae": np.abs(errors).mean(),
    }
    if (spread := truth.var(axis=0)).all():
        values["r2"] = np.mean(1 - squared / spread)
    if isinstance(n_neurons := getattr(estimator, "n_neurons_", None), Real):
        values["n_neurons"] = float(n_neurons)
    return {name: float(value) for name, value in values.items()}


def _checked(predictions: Any, shape: tuple[int, ...]) -> Array:
    array = np.asarray(predictions, dtype=np.float64)
    if array.shape != shape and not (shape[1] == 1 and array.shape == shape[:1]):
        raise ValueError(f"predict returned the shape {array.shape} for {shape[0]} rows")
    if not np.isfinite(array).all():
        raise ValueError("predict returned NaN or infinite values")
    return array.reshape(shape)
