"""Partial least squares (PLS), a rival."""

import warnings
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from sklearn.cross_decomposition import PLSRegression

from elmbench.estimators.base.calibrated import LeftOutClassifier
from elmbench.estimators.base.estimator import MultiOutputRegressor, check_count
from elmbench.estimators.base.search import tuning_folds
from elmbench.solvers.arrays import Array
from elmbench.solvers.networks.readout import LeftOut
from elmbench.solvers.samples.rows import Rows

_FOLDS, _MOST_COMPONENTS = 5, 30


@dataclass(eq=False, repr=False)
class PLSRegressor(MultiOutputRegressor):
    """scikit-learn's PLS regression. With `n_components="auto"`, five folds choose up to 30 components."""

    n_components: int | str = "auto"
    _: KW_ONLY
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    random_state: Any = None

    _min_rows = 2

    def check_params(self) -> None:
        super().check_params()
        check_count("n_components", self.n_components, others=("auto",))

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        Z, Y, weights = self.input_scaler_.transform(rows.X[:]), rows.Y, rows.each_weight
        count = _MOST_COMPONENTS if isinstance(self.n_components, str) else self.n_components
        if self.n_components == "auto" or self._keeps_left_out:
            order, folds = tuning_folds(len(Y), None, _FOLDS, rng, groups=rows.groups)
            outputs = np.empty((count, *Y.shape))
            for train, held in ((order[train], order[held]) for train, held in folds):
                slopes, intercepts = nested_fits(Z[train], Y[train], weights[train], count)
                outputs[:, held] = Z[held] @ slopes + intercepts[:, None]
            if self.n_components == "auto":
                count = 1 + int(np.argmin(np.sum((outputs - Y) ** 2, axis=2) @ weights))
            if self._keeps_left_out:
                self._left_out = LeftOut(np.arange(len(Y)), outputs[count - 1])
        slopes, intercepts = nested_fits(Z, Y, weights, count)
        self.n_components_, self.coef_, self.intercept_ = count, slopes[-1].copy(), intercepts[-1].copy()

    def _predict(self, X: Array) -> Array:
        return self.input_scaler_.transform(X) @ self.coef_ + self.intercept_


@dataclass(eq=False, repr=False)
class PLSClassifier(LeftOutClassifier):
    """PLS discriminant analysis: `PLSRegressor` on the classes' indicators, and a logistic model of its outputs."""

    n_components: int | str = "auto"
    _: KW_ONLY
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    random_state: Any = None

    twin = PLSRegressor


def nested_fits(X: Array, Y: Array, weights: Array, count: int) -> tuple[Array, Array]:
    """The slopes (count, d, q) and intercepts (count, q) with 1 to `count` components, all from one fit.

    Components beyond the rank of X add nothing.
    """
    x_mean, y_mean = (np.average(it, axis=0, weights=weights) for it in (X, Y))
    X, Y = (np.sqrt(weights)[:, None] * centred for centred in (X - x_mean, Y - y_mean))
    terms = np.zeros((count, X.shape[1], Y.shape[1]))
    if (rank := min(count, np.linalg.matrix_rank(X))) and (X.T @ Y).any():
        if np.ptp(weights):  # scikit-learn takes no weights. With each row's negative beside it, it centres nothing
            X, Y = np.vstack([X, -X]), np.vstack([Y, -Y])
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "[yY] residual is constant|Maximum number of iterations")
            fit = PLSRegression(rank, scale=False).fit(X, Y)
        terms[:rank] = fit.x_rotations_.T[:, :, None] * fit.y_loadings_.T[:, None, :]
    slopes = np.cumsum(terms, axis=0)
    return slopes, y_mean - x_mean @ slopes
