"""The kernel ELM."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.kernel_ridge import KernelRidge

from elmbench.models.base import MultiOutputRegressor, check_count, tuning_rows
from elmbench.solvers.arrays import Array
from elmbench.solvers.ridge import kernel_press

#: γ times the number of inputs, and λ.
_WIDTHS, _PENALTIES = 2.0 ** np.arange(-7, 4), np.logspace(-6, 2, 17)


class KernelELMRegressor(MultiOutputRegressor):
    """An RBF kernel in place of HHᵀ, which is kernel ridge regression. Memory grows with the square of the rows.

    Parameters
    ----------
    tune_rows : γ and λ minimise the leave-one-out error on at most this many training rows (None: all).
    standardize : whether to standardise the inputs by the training rows.
    random_state : seed of the tuning rows.

    Attributes
    ----------
    gamma_, lambda_ : the kernel exp(−γ‖z − z′‖²) and the ridge penalty.
    """

    def __init__(self, *, tune_rows: int | None = 1000, standardize: bool = True, random_state: Any = None) -> None:
        self.tune_rows = tune_rows
        self.standardize = standardize
        self.random_state = random_state

    def check_params(self) -> None:
        super().check_params()
        check_count("tune_rows", self.tune_rows, 2, others=(None,))

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        Z = self.input_scaler_.transform(X)
        rows, gammas = tuning_rows(len(Z), self.tune_rows, rng), _WIDTHS / Z.shape[1]
        distances = cdist(Z[rows], Z[rows], "sqeuclidean")
        errors = np.array([kernel_press(np.exp(-gamma * distances), Y[rows], _PENALTIES) for gamma in gammas])
        width, penalty = np.unravel_index(errors.argmin(), errors.shape)
        self.gamma_, self.lambda_ = float(gammas[width]), float(_PENALTIES[penalty])
        self.model_ = KernelRidge(alpha=self.lambda_, kernel="rbf", gamma=self.gamma_).fit(Z, Y)

    def _predict(self, X: Array) -> Array:
        return self.model_.predict(self.input_scaler_.transform(X)).reshape(len(X), -1)
