"""The scores of one fit's test predictions."""

from typing import Any

import numpy as np

from elmbench.solvers.arrays import Array
from elmbench.solvers.losses import log_losses
from elmbench.solvers.scaling import Scaler


def checked(predictions: Any, shape: tuple[int, ...], method: str = "predict") -> Array:
    array = np.asarray(predictions, dtype=np.float64)
    if array.shape != shape and not (shape[1] == 1 and array.shape == shape[:1]):
        raise ValueError(f"{method} returned the shape {array.shape} for {shape[0]} rows")
    if not np.isfinite(array).all():
        raise ValueError(f"{method} returned NaN or infinite values")
    return array.reshape(shape)


def regression_scores(predictions: Array, truth: Array, target: Scaler) -> dict[str, float]:
    """For arrays (n, q) in the targets' own units. Each score is the plain mean over the q outputs."""
    with np.errstate(over="raise"):
        squared = np.mean((predictions - truth) ** 2, axis=0)
    values = {"mse": squared, "mse_standardized": squared / target.scale**2, "mae": np.abs(predictions - truth)}
    if (spread := truth.var(axis=0)).all():
        values["r2"] = 1 - squared / spread
    return {name: float(value.mean()) for name, value in values.items()}


def log_loss(probabilities: Any, classes: Any, truth: Any) -> float:
    """The mean over the rows, of whatever an estimator's `predict_proba` returned."""
    checked_probabilities = checked(probabilities, (len(truth), len(classes)), "predict_proba")
    return float(np.mean(log_losses(checked_probabilities, classes, truth)))
