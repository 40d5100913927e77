"""The CatBoost baseline. catboost is imported only when one is fitted."""

from typing import Any

import numpy as np

from elmbench.errors import missing_extra
from elmbench.models.base import Regressor, check_count
from elmbench.solvers.arrays import Array


class CatBoostRegressor(Regressor):
    """CatBoost with its defaults, on one thread, silent, and leaving no files behind. X may hold NaN.

    `iterations` is the number of trees; None is CatBoost's own choice. `standardize` changes nothing for trees.
    """

    def __init__(self, *, iterations: int | None = None, standardize: bool = True, random_state: Any = None) -> None:
        self.iterations = iterations
        self.standardize = standardize
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def check_params(self) -> None:
        super().check_params()
        check_count("iterations", self.iterations, others=(None,))

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        try:
            import catboost
        except ModuleNotFoundError as error:
            raise ImportError(missing_extra("CatBoost", "peers")) from error
        settings = {"thread_count": 1, "verbose": False, "allow_writing_files": False}
        model = catboost.CatBoostRegressor(self.iterations, random_seed=rng.randint(2**31 - 1), **settings)
        self.model_ = model.fit(X, Y[:, 0])

    def _predict(self, X: Array) -> Array:
        return self.model_.predict(X, thread_count=1)[:, None]
