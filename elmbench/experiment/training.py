"""A method as the config dresses it: with an imputer, on complete rows only, or tuned by cross-validation."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold
from sklearn.multioutput import MultiOutputRegressor
from sklearn.utils import get_tags

from elmbench.data.dataset import Dataset
from elmbench.data.dealing import deal_groups, deal_rows, held_out_in_turn, rolling_origins
from elmbench.data.task import CLASSIFICATION
from elmbench.methods.recipe import Recipe
from elmbench.methods.resolve import combinations
from elmbench.models.imputer import KNNImputer
from elmbench.solvers.arrays import Array, Fold, Indices
from elmbench.solvers.losses import log_losses

try:
    from sklearn.impute import IterativeImputer
except ImportError:  # it is experimental before scikit-learn 1.10, and from then on this switch draws a warning
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer

FOLDS = 5


class Trained:
    """Everything here is learnt from the rows given to the constructor. `chosen` are the values that `tune` chose."""

    def __init__(self, recipe: Recipe, seed: int, X: Array, y: Any, chosen: dict[str, Any]) -> None:
        treatment = recipe.treatment
        self.chosen = chosen
        self._treatment, self._seed, self._X = treatment, seed, X
        if treatment.train_on == "complete":
            complete = ~np.isnan(X).any(axis=1)
            if complete.sum() < 2:
                raise ValueError(f"train_on: complete, but {complete.sum()} of {len(X)} training rows are complete")
            X, y = X[complete], y[complete]
        self._y, self._n_classes = y, len(recipe.classes)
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

    def probabilities(self, X: Array) -> Array | None:
        """Shape (n, k) for all the data set's classes, with 0 for any that training lacked. None if there are none."""
        if not hasattr(self.estimator, "predict_proba"):
            return None
        seen = np.asarray(getattr(self.estimator, "classes_", np.unique(self._y)), dtype=np.intp)
        returned = self.estimator.predict_proba(self._filled(X))
        probabilities = np.zeros((len(X), self._n_classes))
        probabilities[:, seen] = checked(returned, (len(X), len(seen)), "predict_proba")
        return probabilities

    def _filled(self, X: Array) -> Array:
        """Where there is nothing to fill, no imputer is fitted, so none is timed."""
        if self._treatment.imputer and (np.isnan(X).any() or np.isnan(self._X).any()):
            return self.imputer.transform(X)
        return X

    @cached_property
    def imputer(self) -> Any:
        return _imputer(str(self._treatment.imputer), self._treatment.indicators, self._seed).fit(self._X)


def checked(returned: Any, shape: tuple[int, ...], method: str = "predict") -> Array:
    """What an estimator's `method` returned, as finite numbers of this shape."""
    array = np.asarray(returned, dtype=np.float64)
    if array.shape != shape and not (shape[1] == 1 and array.shape == shape[:1]):
        raise ValueError(f"{method} returned the shape {array.shape} for {shape[0]} rows")
    if not np.isfinite(array).all():
        raise ValueError(f"{method} returned NaN or infinite values")
    return array.reshape(shape)


def _imputer(kind: str, indicators: bool, seed: int) -> Any:
    if kind == "knn":
        return KNNImputer(add_indicator=indicators)
    shared = {"add_indicator": indicators, "keep_empty_features": True}
    if kind == "iterative":
        return IterativeImputer(random_state=seed, **shared)
    return SimpleImputer(**shared)


def tuning_folds(dataset: Dataset, rows: Indices, seed: int) -> list[Fold]:
    """Folds of places among the training `rows`, which respect the data set's groups, times and classes."""
    rng, strata = np.random.RandomState(seed), dataset.strata[rows]
    if dataset.groups.size:
        if (count := min(FOLDS, len(np.unique(dataset.groups[rows])))) < 2:
            raise ValueError("tune needs two groups among the training rows")
        return held_out_in_turn(deal_groups(dataset.groups[rows], strata, [1 / count] * count, rng))
    if dataset.times.size:
        if not (windows := rolling_origins(dataset.times[rows], FOLDS, len(rows) // 2)):
            raise ValueError("tune needs two different times among the training rows")
        return windows
    if dataset.task == CLASSIFICATION:
        return held_out_in_turn(deal_rows(strata, FOLDS, rng))
    return list(KFold(min(FOLDS, len(rows)), shuffle=True, random_state=seed).split(rows))


def tune(recipe: Recipe, seed: int, X: Array, y: Any, folds: Sequence[Fold]) -> dict[str, Any]:
    """The combination of the recipe's `tune` with the lowest error on the folds."""

    def validation_error(params: dict[str, Any]) -> float:
        fits = ((Trained(recipe, seed, X[train], y[train], params), held) for train, held in folds)
        error = sum(_summed_loss(recipe, trained, X[held], y[held]) for trained, held in fits)
        return np.inf if np.isnan(error) else error

    return min(combinations(recipe.treatment.tune), key=validation_error)


def _summed_loss(recipe: Recipe, trained: Trained, X: Array, y: Any) -> float:
    """The squared error; for classes the log loss, or the number of mistakes if there are no probabilities."""
    if recipe.task != CLASSIFICATION:
        return float(np.sum((np.reshape(trained.predict(X), y.shape) - y) ** 2))
    if (probabilities := trained.probabilities(X)) is not None:
        return float(np.sum(log_losses(probabilities, np.arange(probabilities.shape[1]), y)))
    return float(np.sum(np.reshape(trained.predict(X), y.shape) != y))
