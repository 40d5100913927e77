"""What all our estimators share: checks of parameters, row weights, standardisation and threads."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from copy import copy
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state

from elmbench.errors import ParameterError, unknown
from elmbench.estimators.base.docstrings import with_shared_entries
from elmbench.estimators.base.inputs import read_groups, read_inputs, read_training, read_weights
from elmbench.migrations.pickles import upgraded
from elmbench.solvers.arrays import BLOCK_ROWS, Array, row_blocks
from elmbench.solvers.elm.online import faded
from elmbench.solvers.linear.ridge import Readout
from elmbench.solvers.networks.readout import LeftOut
from elmbench.solvers.samples.bounds import Bounds
from elmbench.solvers.samples.rows import Rows, training_rows
from elmbench.solvers.samples.scaling import Scaler
from elmbench.solvers.threads import in_order, threads

#: What a fitted estimator may keep of its training data.
ROWS, TARGETS, EXTREMES = "training rows", "training targets", "the lowest and highest training values"
#: How far `clip="auto"` lets inputs and predictions go beyond their training range, as shares of that range.
_INPUT_MARGIN, _TARGET_MARGIN = 0.25, 0.5


class Estimator(BaseEstimator):
    """Subclasses are dataclasses whose fields are their arguments, without the `eq` and `repr` that scikit-learn gives.

    The values here serve estimators without that argument.
    """

    random_state: Any
    standardize = True
    clip: bool | str = False
    copies = "merge"
    forgetting = 1.0
    n_jobs: int | None = None
    _min_rows = 1
    input_scaler_: Scaler
    #: The training range, and the wider one of `clip="auto"`.
    _input_bounds: Bounds | None = None
    _input_limits: Bounds | None = None
    #: What every fit keeps of its training data, since it predicts from that.
    _predicts_from: ClassVar[tuple[str, ...]] = ()
    #: With metadata routing, groups arrive unasked, as they do at scikit-learn's splitters by groups.
    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True}

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if cls.__doc__:
            cls.__doc__ = with_shared_entries(cls.__doc__)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(upgraded(type(self), state))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def check_params(self) -> None:
        """Raise `ParameterError` for a bad argument. The runner calls this before any fit."""
        check_choice("standardize", self.standardize, (True, False))
        check_choice("clip", self.clip, ("auto", True, False))
        check_choice("copies", self.copies, ("merge", "keep"))
        check_count("n_jobs", self.n_jobs, others=(None, -1))
        check_share("forgetting", self.forgetting)

    def _rows(
        self, X: Array, Y: Array, sample_weight: ArrayLike | None, least: int = 1, groups: ArrayLike | None = None
    ) -> Rows:
        """The rows to learn from. There must be `least` of them, and copies are kept if it takes that."""
        weights = faded(read_weights(sample_weight, len(Y)), len(Y), self.forgetting)
        rows = training_rows(X, Y, weights, self.copies == "merge" and len(Y) > 1)
        if len(rows.Y) < least:
            rows = training_rows(X, Y, weights, merge_copies=False)
        if len(rows.Y) < least:
            raise ValueError(f"{type(self).__name__} needs {least} rows of positive weight, and has {len(rows.Y)}.")
        return rows.with_groups(read_groups(groups, len(Y)))

    def _training_data(self) -> set[str]:
        """What `_for_prediction` still holds of the training data."""
        kept = {*self._predicts_from, *([EXTREMES] if self._input_bounds and self.clip != "auto" else [])}
        return kept | self.regressor_._training_data() if hasattr(self, "regressor_") else kept

    def _for_prediction(self) -> Self:
        """A shallow copy for a model file, without any rows that only further training would read."""
        trimmed = copy(self)
        if self.clip == "auto" and self._input_bounds:
            trimmed._input_bounds = self._input_bounds.rounded(self.input_scaler_)
        if hasattr(trimmed, "regressor_"):
            trimmed.regressor_ = trimmed.regressor_._for_prediction()
        return trimmed

    def _held(self, X: Array) -> Array:
        """Raw rows, kept from where the fit knows nothing."""
        if allowed := self._allowed(self._input_bounds, self._input_limits):
            return allowed.hold(X)
        if self.clip and self.clip != "auto":
            raise ValueError("clip was turned on after the fit, which kept no range; fit again.")
        return self._input_bounds.hold_constant(X) if self._input_bounds else X

    def _allowed(self, bounds: Bounds | None, limits: Bounds | None) -> Bounds | None:
        """The one of the two that `clip` asks for."""
        return limits if self.clip == "auto" else bounds if self.clip else None

    def _keep_input_range(self, X: Array) -> None:
        """Widen it by these training rows."""
        self._input_bounds = Bounds.fit(X, self._input_bounds)
        self._input_limits = self._input_bounds.rounded(self.input_scaler_).widened(_INPUT_MARGIN)


class Regressor(RegressorMixin, Estimator):
    """Subclasses fit standardised targets in `_fit`, and predict them a block of rows at a time."""

    #: Whether `_fit` reads X only in blocks, and so can take `LazyRows`.
    _streams = False
    _block_rows = BLOCK_ROWS
    #: The user's weight of a row that has the weight 1 in the fit.
    _weight_unit = 1.0
    #: A `LeftOutClassifier` sets the first on its twin, whose `_fit` then leaves the second for it.
    _keeps_left_out = False
    _left_out: LeftOut
    _target_bounds: Bounds | None = None
    _target_limits: Bounds | None = None
    #: A classifier turns this off for its twin: an output beyond an indicator's 0 and 1 is evidence too.
    _clips_targets = True

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        """Fit to raw inputs X (n, d) and targets y (n,), or (n, q) where several outputs are supported.

        `sample_weight` (n,) multiplies each row's squared error. A weight of 0 drops the row.

        Rows that share a label in `groups` (n,) are left out together wherever the fit validates itself. Those of a
        large group count less, as far as their targets are alike.
        """
        return self._start(self._read_training(X, y, sample_weight, groups=groups))

    def predict(self, X: ArrayLike) -> Array:
        """Predictions in the target's units, shaped like the y given to `fit`."""
        Y = self._predictions(read_inputs(self, X))
        if allowed := self._allowed(self._target_bounds, self._target_limits):
            Y = allowed.hold(Y)
        return Y[:, 0] if self._flat_target else Y

    def _for_prediction(self) -> Self:
        trimmed = super()._for_prediction()
        if self.clip == "auto" and self._target_bounds:
            trimmed._target_bounds = self._target_bounds.rounded(self.target_scaler_)
        return trimmed

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        """The rows' X (n, d) is raw, for `input_scaler_` to standardise; their Y (n, q) is standardised."""
        raise NotImplementedError

    def _predict(self, X: Array) -> Array:
        """Standardised predictions (b, q) for a block of raw rows."""
        raise NotImplementedError

    def _read_training(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None,
        reset: bool = True,
        groups: ArrayLike | None = None,
    ) -> Rows:
        self.check_params()
        inputs, targets = read_training(self, X, y, reset, self._min_rows)
        Y = np.asarray(targets, dtype=np.float64).reshape(len(inputs), -1)
        if reset:
            self._flat_target = targets.ndim == 1
        elif Y.shape[1] != len(self.target_scaler_.mean):
            raise ValueError(f"y has {Y.shape[1]} columns, and had {len(self.target_scaler_.mean)} before.")
        rows = self._rows(inputs, Y, sample_weight, self._min_rows, groups)
        return rows if self._streams else rows._replace(X=rows.X[:])

    def _rows(
        self, X: Array, Y: Array, sample_weight: ArrayLike | None, least: int = 1, groups: ArrayLike | None = None
    ) -> Rows:
        rows = super()._rows(X, Y, sample_weight, least, groups)
        return rows.with_large_groups_lighter(rows.Y)

    def _start(self, rows: Rows, more_to_come: bool = False) -> Self:
        """Fit afresh. With `more_to_come`, an input that is constant so far is not ignored for good."""
        with self._fitting_threads(len(rows.Y)):
            self.input_scaler_ = Scaler.of_inputs(
                rows.X, rows.weights, self.standardize, 1.0 if more_to_come else np.inf
            )
            self.target_scaler_, self._weight_unit = Scaler.fit(rows.Y, rows.weights), rows.unit
            self._input_bounds = self._input_limits = self._target_bounds = self._target_limits = None
            if self.clip or more_to_come:
                self._widen_bounds(rows)
            self._fit(rows._replace(Y=self.target_scaler_.transform(rows.Y)), check_random_state(self.random_state))
        return self

    def _fitting_threads(self, n_rows: int) -> AbstractContextManager[None]:
        return threads(self.n_jobs)

    def _widen_bounds(self, rows: Rows) -> None:
        if not (self._input_bounds and self._input_bounds.contain(rows.X)):
            self._keep_input_range(rows.X)
        if self._clips_targets and not (self._target_bounds and self._target_bounds.contain(rows.Y)):
            self._target_bounds = Bounds.fit(rows.Y, self._target_bounds)
            self._target_limits = self._target_bounds.rounded(self.target_scaler_).widened(_TARGET_MARGIN)

    def _predictions(self, X: Array) -> Array:
        """Shape (n, q), in the target's units and not yet clipped."""
        Y, blocks = np.empty((len(X), len(self.target_scaler_.mean))), list(row_blocks(len(X), self._block_rows))
        with threads(self.n_jobs):
            predicted = in_order(lambda rows: self._predict(self._held(X[rows])), blocks)
            for rows, standardised in zip(blocks, predicted, strict=True):
                Y[rows] = self.target_scaler_.inverse(standardised)
        return Y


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

    n_samples_seen_: int
    #: The rows' summed weight in the fit. Pickles from before weights have only their number.
    _total_weight: float | None = None

    def loo_predict(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Array:
        """For training rows: each one's prediction had the output weights been fitted without it.

        Merged duplicates are left out together, and so are `groups`, for which all training rows must be given. The
        predictions are not clipped.
        """
        inputs = read_inputs(self, X)
        targets, scale = np.asarray(y, dtype=np.float64).reshape(len(inputs), -1), self.target_scaler_.scale
        rows = self._rows(inputs, targets, sample_weight, groups=groups)
        left_out = rows.spread(rows.each_weight * rows.unit / self._weight_unit)
        with threads(self.n_jobs):
            residuals = (targets - self._predictions(inputs)) / scale
            readout = Readout(*self._readout(inputs[:]), self._total_weight or self.n_samples_seen_)
            if rows.groups is None:
                errors = readout.loo_residuals(residuals, left_out)
            else:
                shared = left_out / np.maximum(rows.spread(rows.n_merged), 1)
                errors = readout.group_residuals(residuals, shared, rows.spread(rows.groups).astype(np.intp))
        Y = targets - scale * errors
        return Y[:, 0] if self._flat_target else Y

    def _readout(self, X: Array) -> tuple[Array, Array, Array]:
        """The first three fields of a `Readout`, for these rows."""
        raise NotImplementedError


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if isinstance(value, np.ndarray) or value not in tuple(choices):
        raise ParameterError(name, unknown(name, value, map(str, choices)))


def check_count(name: str, value: object, least: int = 1, others: tuple[object, ...] = ()) -> None:
    """Require an integer of at least `least`, or one of `others`."""
    if any(value is other or (isinstance(value, str | Integral) and value == other) for other in others):
        return
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        allowed = "".join(f" or {other!r}" for other in others)
        raise ParameterError(name, f"{name} must be an integer of at least {least}{allowed}, not {value!r}")


def check_positive(name: str, value: object) -> None:
    """Require a positive, finite number, or None."""
    if value is not None and not _is_positive(value):
        raise ParameterError(name, f"{name} must be a positive number or None, not {value!r}")


def check_share(name: str, value: Any) -> None:
    if not _is_positive(value) or value > 1:
        raise ParameterError(name, f"{name} must be a number above 0 and at most 1, not {value!r}")


def check_auto_or_positive(name: str, value: object) -> None:
    if not (isinstance(value, str) and value == "auto") and not _is_positive(value):
        raise ParameterError(name, f"{name} must be a positive number or 'auto', not {value!r}")


def _is_positive(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and 0 < float(value) < np.inf


def tuning_rows(n: int, limit: int | None, rng: np.random.RandomState) -> Any:
    """At most `limit` of range(n), in random order: the rows on which a model is tuned."""
    return rng.permutation(n)[:limit]
