"""From a regressor with closed-form leave-one-out predictions to a classifier with probabilities."""

from math import ceil
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression
from sklearn.utils import get_tags

from elmbench.estimators.base.classifier import Classifier, codes_of, with_lone_rows_doubled
from elmbench.estimators.base.inputs import read_inputs
from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.samples.rows import Rows
from elmbench.solvers.threads import threads

#: Probabilities are calibrated on about this many of the training rows at most.
CALIBRATION_ROWS = 10_000
#: The logistic model's inverse penalty: weak, but it keeps the weights finite where the classes separate.
_CALIBRATION_C, _CALIBRATION_ITERATIONS = 10.0, 1000


class CalibratedClassifier(Classifier):
    """Fits `twin` to the classes' indicators, then a logistic model to its leave-one-out outputs.

    Those outputs are what the regressor would say of rows that it has not seen, so the probabilities need
    no held-out rows. `class_weight` (None, "balanced", or a weight for each label) acts on the logistic
    model: it moves the probabilities and the decision as a change in the classes' frequencies would.
    """

    twin: ClassVar[Any]
    _calibrator: Any
    #: The rows that calibrate, and their weights, which pickles from before weights lack. A model file has neither.
    _sample: tuple[Array, Indices]
    _sample_weights: Array | None = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = get_tags(self.twin()).input_tags.allow_nan
        return tags

    def check_params(self) -> None:
        super().check_params()
        self._regressor().check_params()

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        """Fit to raw inputs X (n, d) and labels y (n,).

        `sample_weight` (n,) multiplies each row's loss. Rows that share a label in `groups` (n,) are
        left out together wherever the fit validates itself.
        """
        rows = with_lone_rows_doubled(self._read_training(X, y, sample_weight, groups=groups))
        self._start(self._regressor().fit(*self._twin_arguments(rows), rows.groups), rows)
        self._calibrator = self._calibrate(self._outputs_by_groups(rows))
        if not hasattr(self, "partial_fit"):
            del self._sample, self._sample_weights
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """Probabilities (n, k), in the order of `classes_`."""
        inputs = read_inputs(self, X)
        probabilities, seen = np.zeros((len(inputs), len(self.classes_))), np.flatnonzero(self._counts)
        self._calibrator = self._calibrator or self._calibrate()
        outputs = _squashed(self.regressor_.predict(inputs))
        with threads():
            probabilities[:, seen] = self._calibrator.predict_proba(outputs) if self._calibrator else 1.0
        return probabilities

    def _start(self, regressor: Any, rows: Rows) -> None:
        """Begin with a twin that was fitted to these rows."""
        self.regressor_, self._counts = regressor, np.zeros(len(self.classes_))
        if hasattr(regressor, "n_neurons_"):
            self.n_neurons_ = regressor.n_neurons_
        self._sample, self._sample_weights = (rows.X[:0], codes_of(rows)[:0]), np.zeros(0)
        self._remember(rows)

    def _remember(self, rows: Rows) -> None:
        """Count these rows, and add them to those that calibrate. That is put off until a prediction needs it."""
        codes, weights = codes_of(rows), rows.each_weight * rows.unit
        self._counts = self._counts + self._class_sizes(rows)
        if not hasattr(self, "_sample"):  # the new rows alone would calibrate worse than the earlier ones did
            return
        new = self._calibration_rows(codes)
        inputs, codes = np.concatenate([self._sample[0], rows.X[new]]), np.concatenate([self._sample[1], codes[new]])
        weights, kept = np.concatenate([self._weights_of_sample(), weights[new]]), self._calibration_rows(codes)
        self._sample, self._sample_weights, self._calibrator = (inputs[kept], codes[kept]), weights[kept], None

    def _for_prediction(self) -> Self:
        trimmed = super()._for_prediction()
        if hasattr(self, "_sample"):
            trimmed._calibrator, trimmed._sample_weights = self._calibrator or self._calibrate(), np.zeros(0)
            del trimmed._sample
        return trimmed

    def _weights_of_sample(self) -> Array:
        return np.ones(len(self._sample[1])) if self._sample_weights is None else self._sample_weights

    def _regressor(self) -> Any:
        """The twin keeps copies, since they are merged here."""
        regressor = self.twin(**self._twin_params() | {"copies": "keep"})
        regressor._clips_targets = False
        return regressor

    def _twin_params(self) -> dict[str, Any]:
        return {key: value for key, value in self.get_params(deep=False).items() if key != "class_weight"}

    def _twin_arguments(self, rows: Rows) -> tuple[Array, Array, Array]:
        return rows.X, self._indicators(codes_of(rows)), rows.each_weight * rows.unit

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

    def _calibrate(self, outputs: Array | None = None) -> Any:
        """From the sample's left-out `outputs`, by default row by row. None while only one class has been seen."""
        if np.count_nonzero(self._counts) < 2:
            return None
        (inputs, codes), weights = self._sample, self._weights_of_sample()
        outputs = _squashed(self._loo_outputs(inputs, codes, weights) if outputs is None else outputs)
        weights = (
            weights * (self._class_weights(self._counts) * self._counts)[codes] / np.bincount(codes, weights)[codes]
        )
        logistic = LogisticRegression(C=_CALIBRATION_C, max_iter=_CALIBRATION_ITERATIONS)
        with threads():
            return logistic.fit(outputs, codes, weights / weights.mean())

    def _loo_outputs(self, sample: Array, codes: Indices, weights: Array) -> Array:
        return self.regressor_.loo_predict(sample, self._indicators(codes), weights)

    def _outputs_by_groups(self, rows: Rows) -> Array | None:
        """For the sample that `_start` took of these rows, if they have groups."""
        if rows.groups is None:
            return None
        sample = self._calibration_rows(codes_of(rows))
        sample = sample[self._calibration_rows(codes_of(rows)[sample])]
        return self.regressor_.loo_predict(*self._twin_arguments(rows), rows.groups)[sample]


class LeftOutClassifier(CalibratedClassifier):
    """For a twin whose fit gives outputs for rows that it left out. They stand in for the rows that calibrate."""

    def _regressor(self) -> Any:
        regressor = super()._regressor()
        regressor._keeps_left_out = True
        return regressor

    def _start(self, regressor: Any, rows: Rows) -> None:
        super()._start(regressor, rows)
        (left_out, outputs), codes = vars(regressor).pop("_left_out"), codes_of(rows)
        kept = self._calibration_rows(codes[left_out])
        left_out, outputs = left_out[kept], regressor.target_scaler_.inverse(outputs[kept])
        # A class so rare that it is not among them gets one row, with an undecided output.
        absent = np.setdiff1d(codes, codes[left_out])
        self._sample = np.vstack([outputs, self._indicators(absent) / 2]), np.concatenate([codes[left_out], absent])
        self._sample_weights = np.concatenate([rows.each_weight[left_out], np.ones(len(absent))])

    def _loo_outputs(self, sample: Array, codes: Indices, weights: Array) -> Array:
        return sample

    def _outputs_by_groups(self, rows: Rows) -> None:
        """The twin's outputs have left the groups out already."""


def _squashed(outputs: Array) -> Array:
    """Centred between an indicator's 0 and 1, and bounded, since a far extrapolation is no stronger evidence."""
    return np.tanh(outputs - 0.5)
