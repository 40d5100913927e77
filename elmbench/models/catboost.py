"""CatBoost as a rival. catboost is imported only when one is fitted."""

from typing import Any

import numpy as np

from elmbench.errors import missing_extra
from elmbench.models.base import Regressor, TakesNaN, check_count
from elmbench.solvers.arrays import SEED_LIMIT, Array


class CatBoostRegressor(TakesNaN, Regressor):
    """CatBoost with its defaults, on one thread, silent, and leaving no files behind. X may hold NaN.

    `iterations` is the number of trees; None is CatBoost's own choice. `standardize` changes nothing for trees.
    """

    def __init__(self, *, iterations: int | None = None, standardize: bool = True, random_state: Any = None) -> None:
        self.iterations = iterations
        self.standardize = standardize
        self.random_state = random_state

    def check_params(self) -> None:
        super().check_params()
        check_count("iterations", self.iterations, others=(None,))

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        try:
            import catboost
        except ModuleNotFoundError as error:
            raise ImportError(missing_extra("CatBoost", "peers")) from error
        settings = {"thread_count": 1, "verbose": False, "allow_writing_files": False}
        model = catboost.CatBoostRegressor(self.iterations, random_seed=rng.randint(SEED_LIMIT), **settings)
        # CatBoost refuses a constant target, and inputs that are all constant.
        learnable = Y.any() and (np.fmax.reduce(X) > np.fmin.reduce(X)).any()
        self.model_ = model.fit(X, Y[:, 0]) if learnable else None

    def _predict(self, X: Array) -> Array:
        return np.zeros((len(X), 1)) if self.model_ is None else self.model_.predict(X, thread_count=1)[:, None]
