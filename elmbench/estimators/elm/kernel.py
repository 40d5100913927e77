"""The kernel ELM."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import KW_ONLY, dataclass
from math import ceil
from typing import Any

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import euclidean_distances

from elmbench.estimators.base.calibrated import LeftOutClassifier
from elmbench.estimators.base.estimator import (
    ROWS,
    TARGETS,
    MultiOutputRegressor,
    check_count,
    check_positive,
    tuning_rows,
)
from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.linear.ridge import kernel_press
from elmbench.solvers.networks.readout import LeftOut
from elmbench.solvers.rivals.kernel_ridge import KernelFactor
from elmbench.solvers.samples.groups import fold_of_groups, groups_at, held_out_in_turn
from elmbench.solvers.samples.rows import Rows, weights_at
from elmbench.solvers.threads import in_order, threads

#: γ times the number of inputs, and λ.
_WIDTHS, _PENALTIES = 2.0 ** np.arange(-7, 4), np.logspace(-6, 2, 17)
#: Above this, the final fit is one long factorisation, which gains from the caller's BLAS threads.
_ROWS_FOR_BLAS_THREADS = 3000
#: A classifier calibrates on about this many rows.
_LEFT_OUT_ROWS = 3000


@dataclass(eq=False, repr=False)
class KernelELMRegressor(MultiOutputRegressor):
    """Kernel ELM: an RBF kernel in place of HHᵀ, which is kernel ridge regression.

    With K = exp(−γ‖z − z′‖²) between the training rows, the dual weights are (K + λI)⁻¹Y. γ and λ minimise the
    leave-one-out error over a grid. n rows take 4n² bytes, which is 1.6 GB for 20,000.

    Parameters
    ----------
    gamma : float or None, default=None
        The kernel's γ. None chooses it from 2⁻⁷ to 2³, over the number of inputs.
    alpha : float or None, default=None
        The ridge penalty λ, which is 1/C. None chooses it from 1e-6 to 100.
    tune_rows : int or None, default=1000
        The search sees at most this many training rows, or all if None.
    max_rows : int or None, default=None
        The final fit sees at most this many training rows, or all if None.
    {shared: standardize, clip, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the rows that are drawn. Pass an int for the same fit every time.

    Attributes
    ----------
    gamma_ : float
        The kernel's γ.
    lambda_ : float
        The ridge penalty.
    model_ : sklearn.kernel_ridge.KernelRidge
        The final fit, to the standardised targets.
    {shared: n_features_in_, feature_names_in_}

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import KernelELMRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = KernelELMRegressor(random_state=0).fit(X[:200], y[:200])
    >>> round(model.score(X[200:], y[200:]), 1)
    1.0
    """

    _: KW_ONLY
    gamma: float | None = None
    alpha: float | None = None
    tune_rows: int | None = 1000
    max_rows: int | None = None
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    _predicts_from = (ROWS, TARGETS)

    def check_params(self) -> None:
        super().check_params()
        check_count("tune_rows", self.tune_rows, 2, others=(None,))
        check_count("max_rows", self.max_rows, 2, others=(None,))
        check_positive("gamma", self.gamma)
        check_positive("alpha", self.alpha)

    def _fitting_threads(self, n_rows: int) -> AbstractContextManager[None]:
        return nullcontext() if n_rows > _ROWS_FOR_BLAS_THREADS else threads()

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        rows = rows._replace(X=self.input_scaler_.transform(rows.X))
        self.gamma_, self.lambda_ = self._search(rows, tuning_rows(len(rows.Y), self.tune_rows, rng))
        kept = tuning_rows(len(rows.Y), self.max_rows, rng)
        Z, Y = rows.X[kept], rows.Y[kept]
        factor = KernelFactor(
            lambda a, b: np.exp(-self.gamma_ * euclidean_distances(Z[a], Z[b], squared=True)),
            self.lambda_ / rows.each_weight[kept],
        )
        # scikit-learn's own fit would hold three whole kernel matrices.
        self.model_ = KernelRidge(alpha=self.lambda_, kernel="rbf", gamma=self.gamma_)
        self.model_.X_fit_, self.model_.dual_coef_, self.model_.n_features_in_ = Z, factor.solve(Y), Z.shape[1]
        if self._keeps_left_out and (groups := groups_at(rows.groups, kept)) is not None:
            folds = [held for _, held in held_out_in_turn(fold_of_groups(groups, targets=Y))]
            folds = folds[: ceil(len(folds) * _LEFT_OUT_ROWS / len(Y))]
            errors = [factor.left_out_errors(self.model_.dual_coef_, held) for held in folds]
            places = np.concatenate(folds)
            self._left_out = LeftOut(kept[places], Y[places] - np.concatenate(errors))
        elif self._keeps_left_out:
            diagonal = factor.last_of_inverse_diagonal(_LEFT_OUT_ROWS)
            last = slice(-len(diagonal), None)
            self._left_out = LeftOut(kept[last], Y[last] - self.model_.dual_coef_[last] / diagonal[:, None])

    def _search(self, rows: Rows, tuning: Indices) -> tuple[float, float]:
        """γ and λ."""
        gammas = _WIDTHS / self.input_scaler_.n_used if self.gamma is None else np.array([self.gamma])
        penalties = _PENALTIES if self.alpha is None else np.array([self.alpha / rows.unit])
        distances = euclidean_distances(rows.X[tuning], rows.X[tuning], squared=True)
        Y, weights = rows.Y[tuning], weights_at(rows.weights, tuning)
        groups = groups_at(rows.groups, tuning)
        with threads(self.n_jobs):
            paths = in_order(
                lambda gamma: kernel_press(np.exp(-gamma * distances), Y, penalties, weights, groups), gammas
            )
            errors = np.array(list(paths))
        width, penalty = np.unravel_index(errors.argmin(), errors.shape)
        return float(gammas[width]), float(penalties[penalty])

    def _predict(self, X: Array) -> Array:
        return self.model_.predict(self.input_scaler_.transform(X)).reshape(len(X), -1)


@dataclass(eq=False, repr=False)
class KernelELMClassifier(LeftOutClassifier):
    """The kernel ELM for classes.

    `KernelELMRegressor` is fitted to the classes' indicators. A logistic regression on its leave-one-out outputs then
    gives the probabilities.

    Parameters
    ----------
    gamma : float or None, default=None
        The kernel's γ. None chooses it from 2⁻⁷ to 2³, over the number of inputs.
    alpha : float or None, default=None
        The ridge penalty λ, which is 1/C. None chooses it from 1e-6 to 100.
    tune_rows : int or None, default=1000
        The search sees at most this many training rows, or all if None.
    max_rows : int or None, default=None
        The final fit sees at most this many training rows, or all if None.
    {shared: standardize, clip of inputs, class_weight, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the rows that are drawn. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : KernelELMRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Huang, Zhou, Ding and Zhang (2012).

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import KernelELMClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = KernelELMClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    """

    _: KW_ONLY
    gamma: float | None = None
    alpha: float | None = None
    tune_rows: int | None = 1000
    max_rows: int | None = None
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = KernelELMRegressor
