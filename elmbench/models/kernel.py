"""The kernel ELM."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.kernel_ridge import KernelRidge

from elmbench.models.base import MultiOutputRegressor, check_count, tuning_rows
from elmbench.solvers.arrays import Array
from elmbench.solvers.ridge import kernel_press
from elmbench.solvers.rows import Rows, weights_at
from elmbench.solvers.threads import in_order, threads

#: γ times the number of inputs, and λ.
_WIDTHS, _PENALTIES = 2.0 ** np.arange(-7, 4), np.logspace(-6, 2, 17)
#: Above this, the final fit is one long factorisation, which gains from the caller's BLAS threads.
_ROWS_FOR_BLAS_THREADS = 3000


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
    clip : bool, default=False
        Whether to hold new inputs, and the predictions, to their range in training. It guards against far rows.
    copies : {"merge", "keep"}, default="merge"
        "merge" turns accidental copies of a row into one weighted row, so that validation leaves them out together.
    n_jobs : int or None, default=None
        Number of threads: None is one, and -1 is all processors. It changes no result.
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

    def __init__(
        self,
        *,
        tune_rows: int | None = 1000,
        standardize: bool = True,
        clip: bool = False,
        copies: str = "merge",
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.tune_rows = tune_rows
        self.standardize = standardize
        self.clip = clip
        self.copies = copies
        self.n_jobs = n_jobs
        self.random_state = random_state

    def check_params(self) -> None:
        super().check_params()
        check_count("tune_rows", self.tune_rows, 2, others=(None,))

    def _fitting_threads(self, n_rows: int) -> AbstractContextManager[None]:
        return nullcontext() if n_rows > _ROWS_FOR_BLAS_THREADS else threads()

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        Z, gammas = self.input_scaler_.transform(rows.X), _WIDTHS / self.input_scaler_.n_used
        tuning = tuning_rows(len(Z), self.tune_rows, rng)
        distances = cdist(Z[tuning], Z[tuning], "sqeuclidean")
        Y, weights = rows.Y[tuning], weights_at(rows.weights, tuning)
        with threads(self.n_jobs):
            paths = in_order(lambda gamma: kernel_press(np.exp(-gamma * distances), Y, _PENALTIES, weights), gammas)
            errors = np.array(list(paths))
        width, penalty = np.unravel_index(errors.argmin(), errors.shape)
        self.gamma_, self.lambda_ = float(gammas[width]), float(_PENALTIES[penalty])
        self.model_ = KernelRidge(alpha=self.lambda_, kernel="rbf", gamma=self.gamma_).fit(Z, rows.Y, rows.weights)

    def _predict(self, X: Array) -> Array:
        return self.model_.predict(self.input_scaler_.transform(X)).reshape(len(X), -1)
