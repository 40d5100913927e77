"""Reading what a user passes to `fit` and `predict`, with messages that name the cause."""

import warnings
from typing import Any, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils import check_array, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from elmbench.solvers.arrays import Array, Indices, cell_blocks
from elmbench.solvers.samples.rows import LazyRows, taken

#: Single precision is not copied, and `check_finite` words the refusal.
_READ_X: dict[str, Any] = {"dtype": [np.float64, np.float32], "ensure_all_finite": False, "accept_sparse": "csr"}


def read_inputs(estimator: BaseEstimator, X: ArrayLike) -> Array:
    """X for a fitted estimator, checked against what it was fitted to. A large sparse X comes as `LazyRows`."""
    if is_as_fitted(X, estimator):
        check_finite(estimator, X)
        return X
    check_is_fitted(estimator)
    if isinstance(X, LazyRows):  # a classifier has read them
        return X
    if _is_plain(X):
        return _dense(estimator, validate_data(estimator, X, reset=False, skip_check_array=True))
    return _dense(estimator, _validated(estimator, X, reset=False))


def is_as_fitted(X: Any, estimator: BaseEstimator) -> TypeGuard[Array]:
    """Whether X is an array of doubles with the fit's columns, in which scikit-learn's slow checks find no fault."""
    fitted = estimator.__dict__
    return _is_plain(X) and X.shape[1] == fitted.get("n_features_in_") and "feature_names_in_" not in fitted


def read_training(
    estimator: BaseEstimator, X: ArrayLike, y: ArrayLike, reset: bool, min_rows: int = 1
) -> tuple[Array, NDArray[Any]]:
    """X as in `read_inputs`, and y: labels (n,) for a classifier, else numbers (n,) or (n, q)."""
    _check_targets(y, numeric=not is_classifier(estimator))
    if isinstance(X, LazyRows):
        return validate_data(estimator, X, reset=reset, skip_check_array=True), np.asarray(y)
    if _are_plain(X, y, min_rows):
        return _dense(estimator, validate_data(estimator, X, reset=reset, skip_check_array=True)), np.asarray(y)
    multi_output = get_tags(estimator).target_tags.multi_output
    inputs, targets = _validated(estimator, X, y=y, reset=reset, multi_output=multi_output, ensure_min_samples=min_rows)
    return _dense(estimator, inputs), targets.toarray() if issparse(targets) else targets


def read_weights(sample_weight: ArrayLike | None, n_rows: int) -> Array | None:
    """Shape (n_rows,). One number stands for all rows."""
    if sample_weight is None:
        return None
    given = np.full(n_rows, sample_weight) if np.isscalar(sample_weight) else sample_weight
    weights = check_array(given, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, and X has {n_rows} rows.")
    if weights.min() < 0:
        raise ValueError(f"Negative values in sample_weight, first in row {np.argmax(weights < 0)}.")
    if not weights.any():
        raise ValueError("Every sample weight is zero, which leaves no row to learn from.")
    return weights


def read_groups(groups: ArrayLike | None, n_rows: int) -> Indices | None:
    """Shape (n_rows,), from labels of any kind."""
    if groups is None:
        return None
    labels = np.asarray(groups)
    if labels.shape not in ((n_rows,), (n_rows, 1)):
        raise ValueError(f"groups has the shape {labels.shape}, and X has {n_rows} rows.")
    codes = pd.factorize(labels.ravel())[0]
    if codes.min() < 0:
        raise ValueError(f"groups has a missing value, first in row {codes.argmin()}.")
    if n_rows > 1 and not codes.any():
        warnings.warn("All rows are in one group, so validation can only leave out single rows.", stacklevel=5)
    return np.asarray(codes, dtype=np.intp)


def check_finite(estimator: BaseEstimator, X: Array) -> None:
    """Refuse infinite inputs, and NaN unless the estimator's tags allow it."""
    if len(X) == 1 and np.count_nonzero(np.isfinite(X[:])) == X.shape[1]:
        return
    for rows in cell_blocks(*X.shape):
        if np.isfinite(X[rows]).all():
            continue
        if (infinite := np.argwhere(np.isinf(X[rows]))).size:
            row, column = infinite[0]
            raise ValueError(f"X contains infinity, first in row {rows.start + row}, column {column}.")
        if not get_tags(estimator).input_tags.allow_nan:
            raise ValueError(
                f"X contains NaN, which {type(estimator).__name__} does not take. Use MultiELMRegressor "
                "(multi-elm), or fill them in first with an imputer."
            )


def _are_plain(X: Any, y: Any, min_rows: int) -> bool:
    """Whether there is nothing to convert or refuse. scikit-learn's conversions take a tenth of a small fit."""
    if not _is_plain(X) or type(y) is not np.ndarray or y.dtype != np.float64:
        return False
    return y.shape == (len(X),) and len(X) >= min_rows and bool(np.isfinite(y).all())


def _is_plain(X: Any) -> bool:
    return type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0


def _dense(estimator: BaseEstimator, X: Any) -> Array:
    inputs = taken(X, np.arange(X.shape[0])) if issparse(X) else X
    check_finite(estimator, inputs)
    return inputs


def _validated(estimator: BaseEstimator, X: Any, **how: Any) -> Any:
    try:
        return validate_data(estimator, X, **how, **_READ_X)
    except (ValueError, TypeError) as error:
        if (found := _first_text(X)) is None:
            raise
        raise ValueError(
            f"Column {found[0]!r} of X holds {found[1]!r}, which is not a number. Drop the column, or encode it first: "
            "scikit-learn's OneHotEncoder in a ColumnTransformer turns text into numbers."
        ) from error


def _first_text(X: Any) -> tuple[Any, Any] | None:
    """The name or number of the first column that has text or dates, and its first such value."""
    cells = np.asarray(X, dtype=object)
    if cells.ndim != 2:
        return None
    for name, column in zip(getattr(X, "columns", range(cells.shape[1])), cells.T, strict=True):
        for value in column:
            if (isinstance(value, str) and not _is_number(value)) or hasattr(value, "isoformat"):
                return name, value
    return None


def _check_targets(y: Any, numeric: bool) -> None:
    """Refuse a missing target and, if `numeric`, text. scikit-learn sees to the rest."""
    values = np.asarray(y)
    if values.ndim == 0 or values.dtype.kind not in "fOUS":
        return
    suspects = np.isnan(values) if values.dtype.kind == "f" else np.ones(values.shape, dtype=bool)
    for row, value in zip(np.nonzero(suspects)[0], values[suspects].tolist(), strict=True):
        if not isinstance(value, str | bytes) and (not _is_number(value) or np.isnan(float(value))):
            raise ValueError(f"y contains NaN or another missing value, first in row {row}: {value!r}. Drop such rows.")
        if numeric and not _is_number(value):
            raise ValueError(f"y holds {value!r} in row {row}, which is not a number. For classes, use a classifier.")


def _is_number(value: Any) -> bool:
    try:
        float(value)
    except (TypeError, ValueError):
        return False
    return True
