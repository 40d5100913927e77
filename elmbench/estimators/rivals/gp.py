"""The Gaussian process, a rival. torch is imported only when one is fitted or asked to predict."""

from dataclasses import KW_ONLY, dataclass
from types import ModuleType
from typing import Any

import numpy as np

from elmbench.errors import missing_extra
from elmbench.estimators.base.estimator import ROWS, TARGETS, Regressor, check_choice, check_count, tuning_rows
from elmbench.solvers.arrays import Array
from elmbench.solvers.samples.groups import groups_at
from elmbench.solvers.samples.rows import Rows


@dataclass(eq=False, repr=False)
class GPRegressor(Regressor):
    """Exact Gaussian process in double precision, tuned by marginal likelihood.

    The standardised target has the mean 0 and the covariance s·k(x, x′), plus noise of variance σ². L-BFGS maximises
    the marginal likelihood over s, σ² and the length scales; predictions are the posterior mean. It needs the `gp`
    extra.

    Parameters
    ----------
    kernel : {"matern", "rbf"}, default="matern"
        The kernel k. "matern" has ν = 5/2.
    isotropic : bool, default=False
        Whether all inputs share one length scale.
    tune_rows : int or None, default=1000
        The likelihood is that of at most this many of the posterior's rows, or all if None.
    max_rows : int or None, default=None
        The posterior rests on at most this many training rows, or all if None. Memory grows with their square.
    max_iter : int, default=50
        The most L-BFGS iterations; 0 keeps the starting values.
    {shared: standardize, clip, copies}
    random_state : int, RandomState instance or None, default=None
        Seed of the choice of rows. Pass an int for the same fit every time.

    Attributes
    ----------
    length_scales_ : ndarray of shape (n_features_in_,), or (1,) if isotropic
        In the units of the standardised inputs, or of the raw ones if `standardize` is False.
    signal_variance_ : float
        s, for the standardised target.
    noise_variance_ : float
        σ², for the standardised target.
    n_iter_ : int
        L-BFGS iterations taken.
    {shared: n_features_in_, feature_names_in_}

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import GPRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = GPRegressor(random_state=0).fit(X[:200], y[:200])
    >>> round(model.score(X[200:], y[200:]), 1)
    1.0
    >>> int(model.length_scales_.argmax())  # the target does not depend on this input
    5
    """

    _: KW_ONLY
    kernel: str = "matern"
    isotropic: bool = False
    tune_rows: int | None = 1000
    max_rows: int | None = None
    max_iter: int = 50
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    random_state: Any = None

    _predicts_from = (ROWS, TARGETS)

    def check_params(self) -> None:
        super().check_params()
        check_choice("kernel", self.kernel, ("matern", "rbf"))
        check_choice("isotropic", self.isotropic, (True, False))
        check_count("tune_rows", self.tune_rows, 2, others=(None,))
        check_count("max_rows", self.max_rows, 2, others=(None,))
        check_count("max_iter", self.max_iter, 0)

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        chosen, scaler, tuning = tuning_rows(len(rows.Y), self.max_rows, rng), self.input_scaler_, slice(self.tune_rows)
        Z, y, weights = scaler.transform(rows.X[chosen]), rows.Y[chosen, 0], rows.each_weight[chosen]
        self.process_ = _backend().Process(self.kernel, 1 if self.isotropic else Z.shape[1], scaler.n_used)
        self.n_iter_ = self.process_.tune(
            Z[tuning], y[tuning], weights[tuning], self.max_iter, groups_at(rows.groups, chosen[tuning])
        )
        self.process_.condition(Z, y, weights, groups_at(rows.groups, chosen))
        self.length_scales_, self.signal_variance_, self.noise_variance_ = self.process_.hyperparameters()

    def _predict(self, X: Array) -> Array:
        return self.process_.mean(self.input_scaler_.transform(X))[:, None]


def _backend() -> ModuleType:
    try:
        from elmbench.estimators.rivals import gp_torch
    except ModuleNotFoundError as error:
        raise ImportError(missing_extra("The GP", "gp")) from error
    return gp_torch
