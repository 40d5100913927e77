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
    """Kernel ELM: an RBF kernel in place of HHᵀ, which is kernel ridge regression.

    With K = exp(−γ‖z − z′‖²) between the training rows, the dual weights are (K + λI)⁻¹Y. γ and λ minimise the
    leave-one-out error over a grid. Memory grows with the square of the rows.

    Parameters
    ----------
    tune_rows : int or None, default=1000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    standardize : bool, default=True
        Whether to standardise the inputs by the training rows' means and standard deviations.
    random_state : int, RandomState instance or None, default=None
        Seed of the tuning rows. Pass an int for the same fit every time.

    Attributes
    ----------
    gamma_ : float
        The kernel's γ.
    lambda_ : float
        The ridge penalty.
    model_ : sklearn.kernel_ridge.KernelRidge
        The final fit, to the standardised targets.
    n_features_in_ : int
        Number of inputs seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names. Set only if X had column names that are all strings.

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import KernelELMRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = KernelELMRegressor(random_state=0).fit(X[:200], y[:200])
    >>> round(model.score(X[200:], y[200:]), 1)
    1.0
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
