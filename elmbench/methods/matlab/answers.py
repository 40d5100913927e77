"""What a method outside Python returned, checked. A fault is a `ValueError`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from elmbench.solvers.arrays import Array, Indices

#: Probabilities that were saved with few digits may miss a sum of 1 by this much.
_ROUNDED_SUM = 1e-3
#: With fewer rows than this, a class's scores contradict only if they are the very lowest. Beyond rounding, that is.
_ROWS_TO_COMPARE, _ROUNDING = 3, 1e-12


class Returned(NamedTuple):
    """One fit's predictions (n, q), with classes counted from 0, and its seconds or NaN.

    Any `scores` have a column for each of the `scored_classes`, which may be only those that training had.
    """

    predictions: Array
    scores: Array | None
    scored_classes: Indices
    seconds: float


def as_matrix(name: str, value: Any) -> Array:
    """From a variable of a .mat file."""
    array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be a matrix of real numbers")
    return array.astype(np.float64)


def checked_answers(found: Mapping[str, Array], n_rows: int, training_targets: Array, n_classes: int) -> Returned:
    """From `y_pred`, and any `scores` and `fit_seconds`. `n_classes` is 0 for regression."""
    predictions = _shaped("y_pred", found["y_pred"], n_rows, training_targets[0].size)
    seconds = found.get("fit_seconds", np.empty(0)).ravel()
    if seconds.size > 1 or not ((seconds >= 0) & np.isfinite(seconds)).all():
        raise ValueError("fit_seconds must be one number, 0 or more")
    scores, scored_classes = None, np.arange(n_classes)
    if n_classes:
        if (wrong := predictions[~np.isin(predictions, np.arange(1, n_classes + 1))]).size:
            raise ValueError(f"y_pred has the unknown class {wrong[0]:g}; the classes count from 1 to {n_classes}")
        predictions = predictions - 1
        if np.size(found.get("scores", ())):
            if found["scores"].size != n_rows * n_classes:
                scored_classes = np.unique(training_targets).astype(np.intp)
            scores = _scores(found["scores"], predictions[:, 0], scored_classes)
    return Returned(predictions, scores, scored_classes, float(seconds[0]) if seconds.size else np.nan)


def _scores(values: Array, predicted: Array, classes: Indices) -> Array:
    """Of two classes, one column is that of the second."""
    if len(classes) != 2 or values.size != len(predicted):
        scores = _shaped("scores", values, len(predicted), len(classes))
        _check_agreement(scores, predicted, classes)
        return scores
    second = _shaped("scores", values, len(predicted), 1)
    is_second = predicted == classes[1]
    if is_second.any() and not is_second.all() and second[is_second].mean() < second[~is_second].mean():
        raise ValueError("a single column of scores must be the second class's, and this one is higher for the first")
    return np.hstack([-second, second])


def _check_agreement(scores: Array, predicted: Array, classes: Indices) -> None:
    """A class need not have the highest score where it is predicted, since a threshold may have been moved.

    But its score must lead the others by more there than elsewhere.
    """
    if (classes[scores.argmax(axis=1)] == predicted).all():
        return
    for leads, label in zip((scores - scores.mean(axis=1, keepdims=True)).T, classes, strict=True):
        there, elsewhere = leads[predicted == label], leads[predicted != label]
        if not (fewest := min(len(there), len(elsewhere))):
            continue
        gap = there.mean() - elsewhere.mean() if fewest >= _ROWS_TO_COMPARE else there.max() - elsewhere.min()
        if gap < -_ROUNDING:
            raise ValueError(
                f"its scores contradict y_pred: those of class {label + 1} are lowest where that class is predicted. "
                "Put the columns in the order of the classes, with a higher score for a likelier class"
            )


def _shaped(name: str, values: Array, n_rows: int, n_columns: int) -> Array:
    # No other matrix is turned, since a square one would pass unturned and be scored wrongly.
    if values.shape == (n_columns, n_rows) and 1 in values.shape:
        values = values.T
    if values.shape != (n_rows, n_columns):
        size = " × ".join(map(str, values.shape))
        raise ValueError(f"{name} is {size}, but must be {n_rows} × {n_columns}, with a row for each test row")
    if not (is_finite := np.isfinite(values).all(axis=1)).all():
        raise ValueError(f"{name} is NaN, infinite or empty in row {is_finite.argmin() + 1}")
    return values


def are_probabilities(scores: Array) -> bool:
    return bool((scores >= 0).all() and (np.abs(scores.sum(axis=1) - 1) <= _ROUNDED_SUM).all())
