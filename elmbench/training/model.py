"""A fitted method: all that was learnt from the training rows, and none of the rows.

It works as a scikit-learn `Pipeline` does, but is none: a plug-in need not be a scikit-learn estimator, `train_on`
drops rows between two steps, and a fit's time must leave the encoding out.
"""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Real
from time import perf_counter
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.multioutput import MultiOutputRegressor
from sklearn.utils import get_tags

from elmbench.data.dataset import Dataset
from elmbench.data.digest import to_json
from elmbench.methods.routing import fit_with_groups
from elmbench.solvers.arrays import Array, Indices, Mask
from elmbench.solvers.intervals.extrapolation import widened
from elmbench.training.encoder import Encoder
from elmbench.training.margins import Margins
from elmbench.training.targets import Classes, Numbers


class NotFiniteError(ValueError):
    """An estimator returned NaN or infinite values."""


class Effort(NamedTuple):
    """What tuning took. The names are columns of scores.csv."""

    n_trials: int = 0
    n_failed_trials: int = 0
    tune_seconds: float = 0.0


class Answers(NamedTuple):
    """What `answers_encoded` gives, and the time that the predictions took."""

    predictions: Array
    probabilities: Array | None
    scores: Array | None
    seconds: float
    #: Of a forecast: (n, q, k), at each of `QUANTILES`.
    quantiles: Array | None = None


@dataclass(eq=False)
class Model:
    """Rows pass the `encoder`, any `imputer`, and the `estimator`, whose outputs `target` turns into predictions.

    X (n, d) is as in a `Dataset`, and y (n,) or (n, q) holds numbers or the classes' places. `groups` (n,)
    go to the estimator if it takes them. The methods that end in `_encoded` take rows after the encoder, and
    work in the estimator's units.
    """

    estimator: Any
    encoder: Encoder
    target: Numbers | Classes
    imputer: Any = None
    complete_rows_only: bool = False
    #: Whether `update` will follow.
    is_streamed: bool = False
    #: What `tune` chose, and the time of the fit with its imputation and tuning.
    chosen: dict[str, Any] = field(default_factory=dict, init=False)
    fit_seconds: float = field(default=0.0, init=False)
    effort: Effort = field(default=Effort(), init=False)
    #: For intervals, where the estimator has none of its own.
    margins: Margins | None = field(default=None, init=False, repr=False)
    #: For each target (q,), whether `fit` saw no negative value of it. No prediction or bound is negative then.
    never_negative: Mask | bool = field(default=False, init=False, repr=False)
    _trained_with_nan: bool = field(default=False, init=False, repr=False)
    _classes_seen: Indices | None = field(default=None, init=False, repr=False)

    def fit(self, X: Array, y: Array, groups: Indices | None = None) -> Self:
        return self.fit_encoded(*self.encode_training(X, y, groups), groups)

    def encode_training(self, X: Array, y: Array, groups: Indices | None = None) -> tuple[Array, Any]:
        """Fit the encoder and the target's scale, and return the inputs and targets that the estimator gets."""
        self.target.fit(y)
        targets = self.target.transform(y)
        averaged = self.target.columns(targets) if self.encoder.target_encoded else None
        return self.encoder.fit_transform(X, averaged, groups), targets

    def fit_imputer(self, Z: Array) -> None:
        if self.imputer is not None:
            self._trained_with_nan = bool(np.isnan(Z).any())
            self.imputer.fit(Z)

    def fit_encoded(self, Z: Array, targets: Any, groups: Indices | None = None) -> Self:
        start = perf_counter()
        self.fit_imputer(Z)
        if self.complete_rows_only:
            complete = ~np.isnan(Z).any(axis=1)
            if complete.sum() < 2:
                raise ValueError(f"train_on: complete, but {complete.sum()} of {len(Z)} training rows are complete")
            Z, targets = Z[complete], targets[complete]
            groups = None if groups is None else groups[complete]
        if targets.ndim == 2 and _has_one_output(self.estimator):
            self.estimator = MultiOutputRegressor(self.estimator)
        if isinstance(self.target, Classes):
            self._classes_seen = np.unique(targets)
        if self.learns and isinstance(self.target, Classes) and len(np.unique(targets)) < self.target.n_classes:
            self._classes_seen = np.arange(self.target.n_classes)  # `fit` would rule the later ones out
            self.estimator.partial_fit(self.filled(Z), targets, classes=self._classes_seen)
        else:
            fit_with_groups(self.estimator, self.filled(Z), targets, groups)
        self.fit_seconds = perf_counter() - start
        return self

    @property
    def learns(self) -> bool:
        return self.is_streamed and hasattr(self.estimator, "partial_fit")

    def update(self, X: Array, y: Array) -> Self:
        """Take in more rows by the estimator's `partial_fit`. The inputs' and the target's scales stay as they are."""
        if self.complete_rows_only:
            complete = ~np.isnan(X).any(axis=1)
            X, y = X[complete], y[complete]
        if len(X):
            targets = self.target.transform(y)
            self.estimator.partial_fit(self.filled(self.encoder.learn(X, self.target.columns(targets))), targets)
        return self

    def answer(self, dataset: Dataset, rows: Indices) -> Answers:
        Z = self.encoder.transform(dataset.X[rows])
        start = perf_counter()
        outputs = self.predict_encoded(Z)
        seconds = perf_counter() - start
        return Answers(*self.answers_encoded(Z, outputs), seconds)

    def described(self) -> dict[str, Any]:
        """Its columns of scores.csv: its time, and what the estimator tells of itself."""
        values: dict[str, Any] = {"fit_seconds": self.fit_seconds}
        for name in ("n_neurons", "n_secondary"):
            if isinstance(value := getattr(self.estimator, f"{name}_", None), Real):
                values[name] = float(value)
        if self.chosen:
            values |= {"tuned": to_json(self.chosen), **self.effort._asdict()}
        path = getattr(self.estimator, "loo_path_", None)
        if isinstance(path, np.ndarray | list) and np.ndim(path) == 1:
            variance = np.mean(self.target.scaler.scale**2) if isinstance(self.target, Numbers) else 1.0
            values["loo_path"] = " ".join(f"{error:.4g}" for error in np.asarray(path) * variance)
        return values

    def predict(self, X: Array) -> Array:
        """Shape (n, q)."""
        return self.floored(self.target.inverse(self.predict_encoded(self.encoder.transform(X))))

    def floored(self, Y: Array) -> Array:
        return np.where(self.never_negative, np.maximum(Y, 0.0), Y)

    def predict_encoded(self, Z: Array) -> Array:
        return checked(self.estimator.predict(self.filled(Z)), (len(Z), self.target.n_outputs))

    @property
    def has_probabilities(self) -> bool:
        return isinstance(self.target, Classes) and hasattr(self.estimator, "predict_proba")

    def predict_proba(self, X: Array) -> Array:
        """Shape (n, k) for all the data set's classes, with 0 for any that training lacked."""
        return self.predict_proba_encoded(self.encoder.transform(X))

    def predict_proba_encoded(self, Z: Array) -> Array:
        if not isinstance(self.target, Classes):
            raise ValueError("Only a classifier has probabilities.")
        seen = self._estimator_classes()
        returned = self.estimator.predict_proba(self.filled(Z))
        probabilities = checked(returned, (len(Z), len(seen)), "predict_proba")
        return for_all_classes(probabilities, seen, self.target.n_classes, are_probabilities=True)

    def decision_scores_encoded(self, Z: Array) -> Array | None:
        """Shape (n, k), from a classifier with `decision_function`. A class that training lacked has the lowest."""
        if not isinstance(self.target, Classes) or not hasattr(self.estimator, "decision_function"):
            return None
        seen = self._estimator_classes()
        returned = np.asarray(self.estimator.decision_function(self.filled(Z)), dtype=np.float64).reshape(len(Z), -1)
        if returned.shape[1] == 1:
            returned = np.hstack([-returned, returned])
        are_of_pairs = len(seen) > 2 and getattr(self.estimator, "decision_function_shape", None) == "ovo"
        if are_of_pairs or returned.shape[1] != len(seen):
            return None
        scores = for_all_classes(returned, seen, self.target.n_classes, are_probabilities=False)
        return scores if np.isfinite(scores).all() else None

    def answers_encoded(self, Z: Array, outputs: Array | None = None) -> tuple[Array, Array | None, Array | None]:
        """What metrics take: the predictions, from `outputs` if those are at hand; probabilities; or else scores."""
        predictions = self.target.inverse(self.predict_encoded(Z) if outputs is None else outputs)
        if self.has_probabilities:
            return predictions, self.predict_proba_encoded(Z), None
        return predictions, None, self.decision_scores_encoded(Z)

    @property
    def has_own_intervals(self) -> bool:
        method = getattr(self.estimator, "predict_interval", None)
        return callable(method) and "level" in inspect.signature(method).parameters

    def predict_interval(self, X: Array, level: float = 0.9) -> tuple[Array, Array]:
        """The lower and upper bounds, (n, q) each. They are infinite if too few rows trained for this level."""
        Z = self.encoder.transform(X)
        if self.margins is not None:
            outputs, margin = self.predict_encoded(Z), np.tile(self.margins.at(level), (len(Z), 1))
            if self.margins.trained:
                margin = widened(margin, Z, self.margins.trained, self.predict_encoded)
            bounds = outputs - margin, outputs + margin
        else:
            bounds = self.estimator.predict_interval(self.filled(Z), level=level)
        lower, upper = (np.reshape(bound, (len(Z), -1)) for bound in bounds)
        upper = np.where(np.isinf(upper), np.inf, self.target.inverse(upper))
        return self.floored(self.target.inverse(lower)), self.floored(upper)

    def _estimator_classes(self) -> Indices:
        """The class of each column of the estimator's probabilities or scores."""
        return np.asarray(getattr(self.estimator, "classes_", self._classes_seen), dtype=np.intp)

    def filled(self, Z: Array) -> Array:
        if self.imputer is not None and (self._trained_with_nan or np.isnan(Z).any()):
            return self.imputer.transform(Z)
        return Z


def for_all_classes(scores: Array, seen: Indices, n_classes: int, are_probabilities: bool) -> Array:
    """From a column for each class that was `seen` in training. The others get 0, or the lowest score."""
    filled = np.full((len(scores), n_classes), 0.0 if are_probabilities else scores.min())
    filled[:, seen] = scores
    return filled


def checked(returned: Any, shape: tuple[int, ...], method: str = "predict") -> Array:
    """What an estimator's `method` returned, as finite numbers of this shape."""
    array = np.asarray(returned, dtype=np.float64)
    if array.shape != shape and not (shape[1] == 1 and array.shape == shape[:1]):
        raise ValueError(f"{method} returned the shape {array.shape} for {shape[0]} rows")
    if not np.isfinite(array).all():
        raise NotFiniteError(f"{method} returned NaN or infinite values")
    return array.reshape(shape)


def stacked(blocks: Sequence[Any]) -> Any:
    """Blocks of rows as one array, or None if any is None."""
    return None if any(block is None for block in blocks) else np.concatenate(blocks)


def _has_one_output(estimator: Any) -> bool:
    return hasattr(estimator, "__sklearn_tags__") and not get_tags(estimator).target_tags.multi_output
