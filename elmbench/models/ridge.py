"""Linear ridge regression, a rival."""

from typing import Any

import numpy as np
from sklearn.linear_model import RidgeCV

from elmbench.models.base import MultiOutputRegressor
from elmbench.solvers.arrays import Array

#: Half decades.
_PENALTIES = np.logspace(-4, 4, 17)


class RidgeRegressor(MultiOutputRegressor):
    """Linear ridge regression, with the penalty `lambda_` chosen by leave-one-out error.

    `random_state` has no effect; it is there so that all methods take the same arguments.
    """

    _min_rows = 2

    def __init__(self, *, standardize: bool = True, random_state: Any = None) -> None:
        self.standardize = standardize
        self.random_state = random_state

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        self.model_ = RidgeCV(alphas=_PENALTIES).fit(self.input_scaler_.transform(X), Y)
        self.lambda_ = float(self.model_.alpha_)

    def _predict(self, X: Array) -> Array:
        return self.model_.predict(self.input_scaler_.transform(X)).reshape(len(X), -1)
