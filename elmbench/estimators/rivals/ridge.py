"""Linear ridge regression, a rival."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from sklearn.linear_model import RidgeCV

from elmbench.estimators.base.calibrated import LeftOutClassifier
from elmbench.estimators.base.estimator import MultiOutputRegressor
from elmbench.solvers.arrays import Array
from elmbench.solvers.linear.ridge import RidgePath
from elmbench.solvers.networks.readout import left_out_of
from elmbench.solvers.samples.rows import Rows

#: Half decades.
_PENALTIES = np.logspace(-4, 4, 17)


@dataclass(eq=False, repr=False)
class RidgeRegressor(MultiOutputRegressor):
    """Linear ridge regression, with the penalty chosen by leave-one-out error.

    It minimises ‖Y − XW − b‖² + λ‖W‖², for λ among the half decades from 1e-4 to 1e4.

    Parameters
    ----------
    {shared: standardize, clip, copies}
    random_state : int, RandomState instance or None, default=None
        Has no effect. It is there so that all methods take the same arguments.

    Attributes
    ----------
    lambda_ : float
        The ridge penalty.
    model_ : sklearn.linear_model.RidgeCV
        The fit, to the standardised targets.
    {shared: n_features_in_, feature_names_in_}

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import RidgeRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = RidgeRegressor().fit(X[:200], y[:200])
    >>> round(model.score(X[200:], y[200:]), 1)
    0.7
    """

    _: KW_ONLY
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    random_state: Any = None

    _min_rows = 2

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        Z = self.input_scaler_.transform(rows.X)
        penalties, path = _PENALTIES, None
        if rows.groups is not None or self._keeps_left_out:
            path = RidgePath(Z, rows.Y, rows.weights, rows.groups)
        if path and rows.groups is not None:  # scikit-learn's closed form leaves out single rows only
            penalties = np.array([path.best(_PENALTIES)[0]])
        self.model_ = RidgeCV(alphas=penalties).fit(Z, rows.Y, rows.weights)
        self.lambda_ = float(self.model_.alpha_)
        if path and self._keeps_left_out:
            self._left_out = left_out_of(path.loo_residuals(self.lambda_), rows)

    def _predict(self, X: Array) -> Array:
        return self.model_.predict(self.input_scaler_.transform(X)).reshape(len(X), -1)


@dataclass(eq=False, repr=False)
class RidgeClassifier(LeftOutClassifier):
    """Linear ridge regression for classes.

    `RidgeRegressor` is fitted to the classes' indicators. A logistic regression on its leave-one-out outputs then gives
    the probabilities.

    Parameters
    ----------
    {shared: standardize, clip of inputs, class_weight, copies}
    random_state : int, RandomState instance or None, default=None
        Has no effect. It is there so that all methods take the same arguments.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : RidgeRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    {shared: n_features_in_, feature_names_in_}

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import RidgeClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = RidgeClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    """

    _: KW_ONLY
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    random_state: Any = None

    twin = RidgeRegressor
