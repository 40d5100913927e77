"""The support vector machine, a rival."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.calibration import CalibratedClassifierCV
from sklearn.svm import SVC, SVR

from elmbench.models.base import Regressor, check_choice, check_count
from elmbench.models.search import Fold, Point, TunedClassifier, compass_search, tuning_folds
from elmbench.solvers.arrays import Array, Indices

#: log₂ of C, of γ·d and of ε (in standard deviations of the target): start, lowest, highest.
_START, _LOW, _HIGH = (2, -2, -3), (-4, -10, -7), (10, 4, 0)
#: libsvm's cache of kernel rows in the final fit.
_CACHE_MB = 500


class _Search:
    """A cross-validated compass search on log scales."""

    def __init__(
        self, *, tune_rows: int | None = 1000, folds: int = 5, standardize: bool = True, random_state: Any = None
    ) -> None:
        self.tune_rows = tune_rows
        self.folds = folds
        self.standardize = standardize
        self.random_state = random_state

    def check_params(self) -> None:
        check_choice("standardize", self.standardize, (True, False))
        check_count("tune_rows", self.tune_rows, 2, others=(None,))
        check_count("folds", self.folds, 2)

    def _search(
        self, Z: Array, y: Any, rows: Indices, folds: list[Fold], machine: type, loss: Callable[[Any, Any], Any]
    ) -> dict[str, float]:
        distances, targets = cdist(Z[rows], Z[rows], "sqeuclidean"), y[rows]
        names = ("C", "gamma", "epsilon") if machine is SVR else ("C", "gamma")

        def settings(point: Point) -> dict[str, float]:
            return {
                name: 2.0**power / (Z.shape[1] if name == "gamma" else 1)
                for name, power in zip(names, point, strict=True)
            }

        def validation_error(point: Point) -> float:
            params = settings(point)
            kernel, error = np.exp(-params.pop("gamma") * distances), 0.0
            for train, held in folds:
                model = machine(kernel="precomputed", **params).fit(kernel[train][:, train], targets[train])
                error += float(np.sum(loss(model.predict(kernel[held][:, train]), targets[held])))
            return error

        return settings(compass_search(validation_error, *(bound[: len(names)] for bound in (_START, _LOW, _HIGH))))


class SVMRegressor(_Search, Regressor):
    """ε-SVR with an RBF kernel. `best_params_` holds the C, γ and ε that cross-validation chose."""

    _min_rows = 2

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        Z, y = self.input_scaler_.transform(X), Y[:, 0]
        rows, folds = tuning_folds(len(Z), self.tune_rows, self.folds, rng)
        self.best_params_ = self._search(Z, y, rows, folds, SVR, lambda a, b: (a - b) ** 2)
        self.model_ = SVR(cache_size=_CACHE_MB, **self.best_params_).fit(Z, y)

    def _predict(self, X: Array) -> Array:
        return self.model_.predict(self.input_scaler_.transform(X))[:, None]


class SVMClassifier(_Search, TunedClassifier):
    """An RBF support vector classifier, with C and γ by cross-validation and Platt's probabilities."""

    def _fit(self, Z: Array, codes: Indices, rng: np.random.RandomState) -> Any:
        rows, folds = tuning_folds(len(Z), self.tune_rows, self.folds, rng, codes)
        self.best_params_ = self._search(Z, codes, rows, folds, SVC, np.not_equal)
        # Calibration wants each row held out once and every class in each training part, so a lone row is doubled.
        padded = np.concatenate([np.arange(len(Z)), np.flatnonzero(np.bincount(codes)[codes] == 1)])
        rows, folds = tuning_folds(len(padded), None, self.folds, rng, codes[padded])
        model = CalibratedClassifierCV(SVC(cache_size=_CACHE_MB, **self.best_params_), cv=folds, ensemble=False)
        return model.fit(Z[padded[rows]], codes[padded[rows]])
