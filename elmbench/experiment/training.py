"""A method as the config dresses it: with an imputer, on complete rows only, or tuned by cross-validation."""

from typing import Any

import numpy as np
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer, SimpleImputer
from sklearn.model_selection import KFold
from sklearn.multioutput import MultiOutputRegressor
from sklearn.utils import get_tags

from elmbench.experiment.methods import combinations
from elmbench.experiment.metrics import log_loss
from elmbench.experiment.recipe import Recipe
from elmbench.solvers.arrays import Array

FOLDS = 5


class Trained:
    """Everything here is learnt from the rows given to the constructor. An integer y holds classes."""

    def __init__(self, recipe: Recipe, seed: int, X: Array, y: Array, chosen: dict[str, Any] | None = None) -> None:
        treatment = recipe.treatment
        self.chosen = _tune(recipe, seed, X, y) if chosen is None else chosen
        self.imputer = _imputer(treatment.imputer, treatment.indicators, seed).fit(X) if treatment.imputer else None
        if treatment.train_on == "complete":
            complete = ~np.isnan(X).any(axis=1)
            if complete.sum() < 2:
                raise ValueError(f"train_on: complete, but {complete.sum()} of {len(X)} training rows are complete")
            X, y = X[complete], y[complete]
        self._classes = np.unique(y) if y.dtype.kind == "i" else None
        self.estimator = recipe.build(seed, **self.chosen)
        if (
            y.ndim == 2
            and hasattr(self.estimator, "__sklearn_tags__")
            and not get_tags(self.estimator).target_tags.multi_output
        ):
            self.estimator = MultiOutputRegressor(self.estimator)
        self.estimator.fit(self._filled(X), y)

    def predict(self, X: Array) -> Any:
        return self.estimator.predict(self._filled(X))

    def log_loss(self, X: Array, y: Array) -> float | None:
        """None if the classifier gives no probabilities."""
        if not hasattr(self.estimator, "predict_proba"):
            return None
        return log_loss(
            self.estimator.predict_proba(self._filled(X)), getattr(self.estimator, "classes_", self._classes), y
        )

    def _filled(self, X: Array) -> Array:
        return self.imputer.transform(X) if self.imputer else X


def _imputer(kind: str, indicators: bool, seed: int) -> Any:
    shared = {"add_indicator": indicators, "keep_empty_features": True}
    if kind == "iterative":
        return IterativeImputer(random_state=seed, **shared)
    return KNNImputer(**shared) if kind == "knn" else SimpleImputer(**shared)


def _tune(recipe: Recipe, seed: int, X: Array, y: Array) -> dict[str, Any]:
    if not recipe.treatment.tune:
        return {}
    folds = list(KFold(min(FOLDS, len(X)), shuffle=True, random_state=seed).split(X))

    def validation_error(params: dict[str, Any]) -> float:
        error = 0.0
        for train, held in folds:
            trained = Trained(recipe, seed, X[train], y[train], params)
            if y.dtype.kind == "i" and (loss := trained.log_loss(X[held], y[held])) is not None:
                error += loss * len(held)
            else:
                misses = np.reshape(trained.predict(X[held]), y[held].shape) - y[held]
                error += float(np.sum(misses != 0 if y.dtype.kind == "i" else misses**2))
        return np.inf if np.isnan(error) else error

    return min(combinations(recipe.treatment.tune), key=validation_error)
