"""The Gaussian process, a rival. torch is imported only when one is fitted or asked to predict."""

from types import ModuleType
from typing import Any

import numpy as np

from elmbench.errors import missing_extra
from elmbench.models.base import Regressor, check_choice, check_count, tuning_rows
from elmbench.solvers.arrays import Array


class GPRegressor(Regressor):
    """An exact Gaussian process (gpytorch, double precision), tuned by marginal likelihood with L-BFGS.

    Parameters
    ----------
    kernel : "matern" (ν = 5/2) or "rbf".
    isotropic : one length scale for all inputs, not one each.
    tune_rows : the likelihood is that of at most this many training rows (None: all).
    max_rows : the posterior rests on at most this many (None: all); its memory grows with their square.
    max_iter : L-BFGS iterations; 0 keeps the starting values.
    standardize : whether to standardise the inputs by the training rows.
    random_state : seed of the choice of rows.

    Attributes
    ----------
    length_scales_, signal_variance_, noise_variance_ : for the standardised inputs and target.
    """

    def __init__(
        self,
        *,
        kernel: str = "matern",
        isotropic: bool = False,
        tune_rows: int | None = 1000,
        max_rows: int | None = None,
        max_iter: int = 50,
        standardize: bool = True,
        random_state: Any = None,
    ) -> None:
        self.kernel = kernel
        self.isotropic = isotropic
        self.tune_rows = tune_rows
        self.max_rows = max_rows
        self.max_iter = max_iter
        self.standardize = standardize
        self.random_state = random_state

    def check_params(self) -> None:
        super().check_params()
        check_choice("kernel", self.kernel, ("matern", "rbf"))
        check_choice("isotropic", self.isotropic, (True, False))
        check_count("tune_rows", self.tune_rows, 2, others=(None,))
        check_count("max_rows", self.max_rows, 2, others=(None,))
        check_count("max_iter", self.max_iter, 0)

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        rows = tuning_rows(len(X), self.max_rows, rng)
        Z, y = self.input_scaler_.transform(X[rows]), Y[rows, 0]
        self.process_ = _backend().Process(self.kernel, 1 if self.isotropic else Z.shape[1], Z.shape[1])
        self.n_iter_ = self.process_.tune(Z[: self.tune_rows], y[: self.tune_rows], self.max_iter)
        self.process_.condition(Z, y)
        self.length_scales_, self.signal_variance_, self.noise_variance_ = self.process_.hyperparameters()

    def _predict(self, X: Array) -> Array:
        return self.process_.mean(self.input_scaler_.transform(X))[:, None]


def _backend() -> ModuleType:
    try:
        from elmbench.models import gp_torch
    except ModuleNotFoundError as error:
        raise ImportError(missing_extra("The GP", "gp")) from error
    return gp_torch
