"""Nearest-neighbour imputation that gives the same values on any processor."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from elmbench.solvers.arrays import Array
from elmbench.solvers.rivals.donors import impute

_FLOATS = (np.float64, np.float32)


@dataclass(eq=False, repr=False)
class KNNImputer(TransformerMixin, BaseEstimator):
    """Fill each missing value with its column's mean over the nearest training rows that have it.

    This is scikit-learn's ``KNNImputer(keep_empty_features=True)`` with uniform weights and NaN-Euclidean distances,
    except that the first of equally near rows are taken, whatever the rounding, and that distances are held for only a
    block of rows at a time. A value without any neighbour gets its column's mean. A column that is empty in training
    becomes 0.

    Parameters
    ----------
    n_neighbors : int, default=5
        Training rows to average over.
    add_indicator : bool, default=False
        Append, for each column with missing values in training, a column that is 1 where the value was missing.

    Attributes
    ----------
    pool_ : ndarray of shape (n_samples, n_features)
        The training rows.
    indicated_ : ndarray of shape (n_indicators,)
        The columns that get an indicator.
    n_features_in_ : int
        Number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features,)
        Their names, if they had any.

    Examples
    --------
    >>> import numpy as np
    >>> from elmbench.estimators.rivals.imputer import KNNImputer
    >>> KNNImputer(n_neighbors=1).fit([[0.1, 10], [0.3, 30]]).transform([[0.2, np.nan]]).tolist()
    [[0.2, 10.0]]
    """

    n_neighbors: int = 5
    add_indicator: bool = False

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Keep the rows of `X` as donors. `y` is ignored."""
        check_scalar(self.n_neighbors, "n_neighbors", Integral, min_val=1)
        check_scalar(self.add_indicator, "add_indicator", (bool, np.bool_))
        self.pool_ = validate_data(self, X, dtype=_FLOATS, ensure_all_finite="allow-nan", copy=True)
        self.indicated_ = np.empty(0, dtype=np.intp)
        if self.add_indicator:
            self.indicated_ = np.flatnonzero(np.isnan(self.pool_).any(axis=0))
        return self

    def transform(self, X: ArrayLike) -> Array:
        """A filled copy of `X`, followed by the indicators."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=_FLOATS, ensure_all_finite="allow-nan", reset=False)
        return np.hstack([impute(rows, self.pool_, self.n_neighbors), np.isnan(rows[:, self.indicated_])])

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        """The inputs' names, followed by ``missingindicator_NAME`` for each indicator."""
        names = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        return np.array([*names, *(f"missingindicator_{name}" for name in names[self.indicated_])], dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
