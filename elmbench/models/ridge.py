"""Linear ridge regression, a rival."""

from typing import Any

import numpy as np
from sklearn.linear_model import RidgeCV

from elmbench.models.base import MultiOutputRegressor
from elmbench.solvers.arrays import Array
from elmbench.solvers.rows import Rows

#: Half decades.
_PENALTIES = np.logspace(-4, 4, 17)


class RidgeRegressor(MultiOutputRegressor):
    """Linear ridge regression, with the penalty chosen by leave-one-out error.

    It minimises ‖Y − XW − b‖² + λ‖W‖², for λ among the half decades from 1e-4 to 1e4.

    Parameters
    ----------
    standardize : bool, default=True
        Whether to standardise the inputs by the training rows' means and standard deviations.
    copies : {"merge", "keep"}, default="merge"
        "merge" turns accidental copies of a row into one weighted row, so that validation leaves them out together.
    random_state : int, RandomState instance or None, default=None
        Has no effect. It is there so that all methods take the same arguments.

    Attributes
    ----------
    lambda_ : float
        The ridge penalty.
    model_ : sklearn.linear_model.RidgeCV
        The fit, to the standardised targets.
    n_features_in_ : int
        Number of inputs seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names. Set only if X had column names that are all strings.

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import RidgeRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = RidgeRegressor().fit(X[:200], y[:200])
    >>> round(model.score(X[200:], y[200:]), 1)
    0.7
    """

    _min_rows = 2

    def __init__(self, *, standardize: bool = True, copies: str = "merge", random_state: Any = None) -> None:
        self.standardize = standardize
        self.copies = copies
        self.random_state = random_state

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        self.model_ = RidgeCV(alphas=_PENALTIES).fit(self.input_scaler_.transform(rows.X), rows.Y, rows.weights)
        self.lambda_ = float(self.model_.alpha_)

    def _predict(self, X: Array) -> Array:
        return self.model_.predict(self.input_scaler_.transform(X)).reshape(len(X), -1)
