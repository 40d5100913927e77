"""The support vector baseline."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.model_selection import KFold
from sklearn.svm import SVR

from elmbench.models.base import Regressor, check_count, tuning_rows
from elmbench.models.search import compass_search
from elmbench.solvers.arrays import Array

#: log₂ of C, of γ·d and of ε (in standard deviations of the target): start, lowest, highest.
_START, _LOW, _HIGH = (2, -2, -3), (-4, -10, -7), (10, 4, 0)


class SVMRegressor(Regressor):
    """ε-SVR with an RBF kernel. C, γ and ε come from a cross-validated compass search on log scales.

    Parameters
    ----------
    tune_rows : the search sees at most this many training rows (None: all); the final fit sees all.
    folds : of the cross-validation.
    standardize : whether to standardise the inputs by the training rows.
    random_state : seed of the tuning rows and folds.

    Attributes
    ----------
    best_params_ : the chosen C, gamma and epsilon.
    """

    _min_rows = 2

    def __init__(
        self, *, tune_rows: int | None = 1000, folds: int = 5, standardize: bool = True, random_state: Any = None
    ) -> None:
        self.tune_rows = tune_rows
        self.folds = folds
        self.standardize = standardize
        self.random_state = random_state

    def check_params(self) -> None:
        super().check_params()
        check_count("tune_rows", self.tune_rows, 2, others=(None,))
        check_count("folds", self.folds, 2)

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        Z, y = self.input_scaler_.transform(X), Y[:, 0]
        rows = tuning_rows(len(Z), self.tune_rows, rng)
        distances, targets = cdist(Z[rows], Z[rows], "sqeuclidean"), y[rows]
        folds = list(KFold(min(self.folds, len(rows))).split(rows))

        def settings(point: tuple[int, ...]) -> dict[str, float]:
            return {"C": 2.0 ** point[0], "gamma": 2.0 ** point[1] / Z.shape[1], "epsilon": 2.0 ** point[2]}

        def validation_error(point: tuple[int, ...]) -> float:
            params = settings(point)
            kernel, error = np.exp(-params.pop("gamma") * distances), 0.0
            for train, held in folds:
                model = SVR(kernel="precomputed", **params).fit(kernel[train][:, train], targets[train])
                error += float(np.sum((model.predict(kernel[held][:, train]) - targets[held]) ** 2))
            return error

        self.best_params_ = settings(compass_search(validation_error, _START, _LOW, _HIGH))
        self.model_ = SVR(cache_size=500, **self.best_params_).fit(Z, y)

    def _predict(self, X: Array) -> Array:
        return self.model_.predict(self.input_scaler_.transform(X))[:, None]
