"""What all our regressors share: checks of parameters and input, and standardisation."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from elmbench.errors import ParameterError, unknown
from elmbench.solvers.arrays import BLOCK_ROWS, Array, row_blocks
from elmbench.solvers.ridge import Readout
from elmbench.solvers.scaling import Scaler

#: How `validate_data` reads X: single precision is not copied, and `check_finite` words the refusal.
READ_X: dict[str, Any] = {"dtype": [np.float64, np.float32], "ensure_all_finite": False}
#: `check_finite` goes in blocks, so that its masks stay small beside a memory-mapped X.
_CHECK_BLOCK_ROWS = 65_536


class Regressor(RegressorMixin, BaseEstimator):
    """Subclasses fit standardised targets in `_fit`, and predict them a block of rows at a time."""

    standardize: bool
    random_state: Any
    _min_rows = 1
    _block_rows = BLOCK_ROWS

    def check_params(self) -> None:
        """Raise `ParameterError` for a bad argument. The runner calls this before any fit."""
        check_choice("standardize", self.standardize, (True, False))

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to raw inputs X (n, d) and targets y (n,), or (n, q) where several outputs are supported."""
        inputs, Y = self._read_training(X, y)
        self._fit(inputs, Y, check_random_state(self.random_state))
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Predictions in the target's units, shaped like the y given to `fit`."""
        inputs = read_inputs(self, X)
        Y = np.empty((len(inputs), len(self.target_scaler_.mean)))
        for rows in row_blocks(len(inputs), self._block_rows):
            Y[rows] = self.target_scaler_.inverse(self._predict(inputs[rows]))
        return Y[:, 0] if self._flat_target else Y

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        """X (n, d) is raw, for `input_scaler_` to standardise; Y (n, q) is standardised."""
        raise NotImplementedError

    def _predict(self, X: Array) -> Array:
        """Standardised predictions (b, q) for a block of raw rows."""
        raise NotImplementedError

    def _read_training(self, X: ArrayLike, y: ArrayLike, reset: bool = True) -> tuple[Array, Array]:
        self.check_params()
        tags = get_tags(self)
        inputs, targets = validate_data(
            self,
            X,
            y,
            reset=reset,
            y_numeric=True,
            multi_output=tags.target_tags.multi_output,
            ensure_min_samples=self._min_rows,
            **READ_X,
        )
        check_finite(self, inputs)
        Y = np.asarray(targets, dtype=np.float64).reshape(len(inputs), -1)
        if reset:
            self._flat_target = targets.ndim == 1
            self.input_scaler_ = Scaler.fit(inputs) if self.standardize else Scaler.identity(inputs.shape[1])
            self.target_scaler_ = Scaler.fit(Y)
        elif Y.shape[1] != len(self.target_scaler_.mean):
            raise ValueError(f"y has {Y.shape[1]} columns, and had {len(self.target_scaler_.mean)} before.")
        return inputs, self.target_scaler_.transform(Y)


class TakesNaN:
    """Marks an estimator whose X may hold NaN. It goes first among the bases."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.allow_nan = True
        return tags


class MultiOutputRegressor(Regressor):
    """A regressor whose y may have several columns, which count alike once standardised."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


class LeaveOneOutRegressor(MultiOutputRegressor):
    """A regressor that is linear in its output weights, so that leaving a row out needs no refit."""

    def loo_predict(self, X: ArrayLike, y: ArrayLike) -> Array:
        """For training rows X and their y: each row's prediction had the output weights been fitted without it."""
        fitted, scale = self.predict(X), self.target_scaler_.scale
        targets = np.reshape(y, (len(fitted), -1))
        residuals = (targets - fitted.reshape(targets.shape)) / scale
        return (targets - scale * self._readout(read_inputs(self, X)).loo_residuals(residuals)).reshape(fitted.shape)

    def _readout(self, X: Array) -> Readout:
        raise NotImplementedError


def read_inputs(estimator: BaseEstimator, X: ArrayLike) -> Array:
    """X for a fitted estimator, checked against what it was fitted to."""
    check_is_fitted(estimator)
    inputs = validate_data(estimator, X, reset=False, **READ_X)
    check_finite(estimator, inputs)
    return inputs


def check_finite(estimator: BaseEstimator, X: Array) -> None:
    """Refuse infinite inputs, and NaN unless the estimator's tags allow it."""
    for rows in row_blocks(len(X), _CHECK_BLOCK_ROWS):
        if np.isfinite(X[rows]).all():
            continue
        if (infinite := np.argwhere(np.isinf(X[rows]))).size:
            row, column = infinite[0]
            raise ValueError(f"X contains infinity, first in row {rows.start + row}, column {column}.")
        if not get_tags(estimator).input_tags.allow_nan:
            raise ValueError(
                f"X contains NaN, which {type(estimator).__name__} does not take. Use MultiELMRegressor "
                "(multi-elm), or fill the holes first with an imputer."
            )


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if isinstance(value, np.ndarray) or value not in tuple(choices):
        raise ParameterError(name, unknown(name, value, map(str, choices)))


def check_count(name: str, value: object, least: int = 1, others: tuple[object, ...] = ()) -> None:
    """Require an integer of at least `least`, or one of `others`."""
    if any(value is other or (isinstance(value, str) and value == other) for other in others):
        return
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        allowed = "".join(f" or {other!r}" for other in others)
        raise ParameterError(name, f"{name} must be an integer of at least {least}{allowed}, not {value!r}")


def check_positive(name: str, value: object) -> None:
    """Require a positive, finite number, or None."""
    if value is not None and (isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < np.inf):
        raise ParameterError(name, f"{name} must be a positive number or None, not {value!r}")


def tuning_rows(n: int, limit: int | None, rng: np.random.RandomState) -> Any:
    """At most `limit` of range(n), in random order: the rows on which a model is tuned."""
    return rng.permutation(n)[:limit]
