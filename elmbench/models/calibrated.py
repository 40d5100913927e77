"""From a regressor with closed-form leave-one-out predictions to a classifier with probabilities."""

from math import ceil
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.utils import get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from elmbench.errors import ParameterError
from elmbench.models.base import READ_X, check_finite, read_inputs
from elmbench.solvers.arrays import Array, Indices

#: Probabilities are calibrated on about this many of the training rows at most.
CALIBRATION_ROWS = 10_000
#: The logistic model's inverse penalty: weak, but it keeps the weights finite where the classes separate.
_CALIBRATION_C, _CALIBRATION_ITERATIONS = 10.0, 1000


class Classifier(ClassifierMixin, BaseEstimator):
    """The checks that all our classifiers share. Subclasses give `predict_proba`."""

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of the highest probability."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _read_training(
        self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None, reset: bool = True
    ) -> tuple[Array, Indices]:
        """The inputs, and each label's place in `classes_`."""
        self.check_params()
        inputs, labels = validate_data(self, X, y, reset=reset, **READ_X)
        check_finite(self, inputs)
        check_classification_targets(labels)
        if reset:
            self.classes_ = np.unique(labels if classes is None else classes)
            if len(self.classes_) < 2:
                raise ValueError(f"A classifier needs two classes or more, and y has one class: {self.classes_[0]!r}.")
        if (unknown := np.setdiff1d(labels, self.classes_)).size:
            raise ValueError(f"y has the label {unknown[0]!r}, which is not in classes.")
        return inputs, np.searchsorted(self.classes_, labels)


class CalibratedClassifier(Classifier):
    """Fits `twin` to the classes' indicators, then a logistic model to its leave-one-out outputs.

    Those outputs are what the regressor would say of rows that it has not seen, so the probabilities need
    no held-out rows. `class_weight` (None, "balanced", or a weight for each label) acts on the logistic
    model: it moves the probabilities and the decision as a change in the classes' frequencies would.
    """

    twin: ClassVar[Any]
    class_weight: Any
    _calibrator: Any
    _sample: tuple[Array, Indices]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = get_tags(self.twin()).input_tags.allow_nan
        return tags

    def check_params(self) -> None:
        self._regressor().check_params()
        if not isinstance(self.class_weight, dict | None) and self.class_weight != "balanced":
            raise ParameterError(
                "class_weight", f"class_weight must be None, 'balanced' or a dict, not {self.class_weight!r}"
            )

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to raw inputs X (n, d) and labels y (n,)."""
        self._start(*self._read_training(X, y))
        self._calibrator = self._calibrate()
        if not hasattr(self, "partial_fit"):
            del self._sample
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """Probabilities (n, k), in the order of `classes_`."""
        inputs = read_inputs(self, X)
        probabilities, seen = np.zeros((len(inputs), len(self.classes_))), np.flatnonzero(self._counts)
        self._calibrator = self._calibrator or self._calibrate()
        outputs = _squashed(self.regressor_.predict(inputs))
        probabilities[:, seen] = self._calibrator.predict_proba(outputs) if self._calibrator else 1.0
        return probabilities

    def _start(self, inputs: Array, codes: Indices) -> None:
        self.regressor_ = self._regressor().fit(inputs, self._indicators(codes))
        self.n_neurons_ = self.regressor_.n_neurons_
        self._counts, self._sample = np.zeros(len(self.classes_), dtype=np.intp), (inputs[:0], codes[:0])
        self._remember(inputs, codes)

    def _remember(self, inputs: Array, codes: Indices) -> None:
        """Count these rows, and add them to those that calibrate. That is put off until a prediction needs it."""
        self._counts += np.bincount(codes, minlength=len(self.classes_))
        rows = self._calibration_rows(codes)
        inputs, codes = np.concatenate([self._sample[0], inputs[rows]]), np.concatenate([self._sample[1], codes[rows]])
        rows = self._calibration_rows(codes)
        self._sample, self._calibrator = (inputs[rows], codes[rows]), None

    def _regressor(self) -> Any:
        return self.twin(**{key: value for key, value in self.get_params(deep=False).items() if key != "class_weight"})

    def _indicators(self, codes: Indices) -> Array:
        """Shape (n, k); one column says it all for two classes."""
        k = len(self.classes_)
        columns = np.array([1]) if k == 2 else np.arange(k)
        return (codes[:, None] == columns).astype(np.float64)

    def _calibration_rows(self, codes: Indices) -> Indices:
        """Evenly spaced rows of each class, so that a rare one is not thinned out."""
        if len(codes) <= CALIBRATION_ROWS:
            return np.arange(len(codes))
        members = [np.flatnonzero(codes == code) for code in np.unique(codes)]
        steps = [ceil(len(rows) * len(members) / CALIBRATION_ROWS) for rows in members]
        return np.concatenate([rows[::step] for rows, step in zip(members, steps, strict=True)])

    def _calibrate(self) -> Any:
        """None while only one class has been seen."""
        if np.count_nonzero(self._counts) < 2:
            return None
        inputs, codes = self._sample
        outputs = _squashed(self._loo_outputs(inputs, codes))
        sampled = np.maximum(np.bincount(codes, minlength=len(self._counts)), 1)
        weights = (self._class_weights() * self._counts / sampled)[codes]
        logistic = LogisticRegression(C=_CALIBRATION_C, max_iter=_CALIBRATION_ITERATIONS)
        return logistic.fit(outputs, codes, weights / weights.mean())

    def _loo_outputs(self, sample: Array, codes: Indices) -> Array:
        return self.regressor_.loo_predict(sample, self._indicators(codes))

    def _class_weights(self) -> Array:
        if self.class_weight == "balanced":
            return 1.0 / np.maximum(self._counts, 1)
        given, labels = self.class_weight or {}, self.classes_.tolist()
        if unknown := [key for key in given if key not in labels]:
            raise ValueError(f"class_weight names {unknown[0]!r}, which is not among the classes {labels}.")
        return np.array([given.get(label, 1.0) for label in labels], dtype=np.float64)


def _squashed(outputs: Array) -> Array:
    """Centred between an indicator's 0 and 1, and bounded, since a far extrapolation is no stronger evidence."""
    return np.tanh(outputs - 0.5)
