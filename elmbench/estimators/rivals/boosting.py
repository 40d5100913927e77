"""scikit-learn's histogram gradient boosting with early stopping and a small search, a rival."""

from dataclasses import KW_ONLY, dataclass
from math import ceil
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from elmbench.estimators.base.estimator import Estimator, Regressor, TakesNaN, check_count
from elmbench.estimators.base.search import TunedClassifier, staged_search, tuning_folds
from elmbench.solvers.arrays import SEED_LIMIT, Array, Fold, Indices
from elmbench.solvers.openmp import openmp_threads
from elmbench.solvers.samples.rows import Rows, weights_at

_STAGES = ({"max_leaf_nodes": (12, 4, 31)}, {"min_samples_leaf": (5, 20)}, {"max_features": (0.3, 1.0)})
#: Rounds without gain that end a validated fit, and the rows that validation holds out if it can.
_PATIENCE, _HELD_ROWS = 15, 1000
#: Without a penalty, a leaf whose rows are all classified with confidence can take a wild step.
_LEAF_PENALTY = 1.0


@dataclass(eq=False, repr=False)
class _Search(TakesNaN, Estimator):
    _: KW_ONLY
    max_iter: int = 1000
    tune_rows: int | None = 3000
    folds: int = 3
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    def check_params(self) -> None:
        super().check_params()
        check_count("max_iter", self.max_iter)
        check_count("tune_rows", self.tune_rows, 2, others=(None,))
        check_count("folds", self.folds, 2)

    def _search(
        self, Z: Array, y: Any, weights: Array | None, rng: np.random.RandomState, groups: Indices | None, kind: type
    ) -> Any:
        """The tuned model, as one of scikit-learn's `kind`."""
        codes = y if kind is HistGradientBoostingClassifier else None
        shared = {"l2_regularization": _LEAF_PENALTY, "random_state": rng.randint(SEED_LIMIT)}
        stopping = {"max_iter": self.max_iter, "early_stopping": True, "n_iter_no_change": _PATIENCE}
        rounds = {}

        def loss(settings: dict[str, Any], folds: list[Fold]) -> float:
            curves = []
            for train, held in folds:
                validation = {"X_val": Z[held], "y_val": y[held], "sample_weight_val": weights_at(weights, held)}
                model = kind(**shared, **stopping, **settings)
                model.fit(_without_empty(Z[train]), y[train], weights_at(weights, train), **validation)
                curves.append(-model.validation_score_)
            rounds[tuple(settings.values())] = sum(curve.argmin() for curve in curves) / max(len(curves), 1)
            return float(sum(curve.min() for curve in curves))

        def tuning_loss(settings: dict[str, Any]) -> float:
            # These small fits gain nothing from more. Each of the search's threads needs its own limit.
            with openmp_threads(1):
                return loss(settings, tuning)

        tuning = self._folds(len(y), self.tune_rows, rng, codes, groups)
        best = staged_search(tuning_loss, _STAGES)
        with openmp_threads(effective_n_jobs(self.n_jobs)):
            if self.tune_rows is not None and len(y) > self.tune_rows:  # more rows bear more rounds
                loss(best, self._folds(len(y), None, rng, codes, groups))
            self.n_iter_ = max(1, ceil(rounds[tuple(best.values())]))
            self.best_params_ = best | {"max_iter": self.n_iter_}
            return kind(**shared, **self.best_params_, early_stopping=False).fit(_without_empty(Z), y, weights)

    def _folds(
        self, n: int, limit: int | None, rng: np.random.RandomState, codes: Indices | None, groups: Indices | None
    ) -> list[Fold]:
        """Folds of the training rows. A class that a fit has not seen cannot validate it."""
        rows, places = tuning_folds(n, limit, self.folds, rng, codes, groups)
        folds = [(rows[train], rows[held]) for train, held in places[: ceil(self.folds * _HELD_ROWS / len(rows))]]
        if codes is not None:
            folds = [(train, held[np.isin(codes[held], codes[train])]) for train, held in folds]
        return [(train, held) for train, held in folds if len(held)]


def _without_empty(Z: Array) -> Array:
    """With 0 in a column that is missing in every row, which scikit-learn cannot cut into bins."""
    return np.where(np.isnan(Z).all(axis=0), 0.0, Z)


class TunedBoostingRegressor(_Search, Regressor):
    """Histogram gradient boosting of the squared error, tuned by cross-validation.

    Cross-validation chooses among 4, 12 and 31 leaves, then 5 or 20 rows a leaf, then 30% or all of the inputs at each
    split. Early stopping on the same folds chooses the rounds, at a learning rate of 0.1. X may hold NaN.

    Parameters
    ----------
    max_iter : int, default=1000
        The most rounds of boosting.
    tune_rows : int or None, default=3000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    folds : int, default=3
        Cross-validation has so many folds, and uses as many of them as it takes to hold out 1,000 rows.
    {shared: copies}
    {shared: n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the tuning rows, the folds and the trees. Pass an int for the same fit every time.

    Attributes
    ----------
    best_params_ : dict
        "max_leaf_nodes", "min_samples_leaf", "max_features" and "max_iter".
    n_iter_ : int
        The rounds of the final fit.
    model_ : sklearn.ensemble.HistGradientBoostingRegressor
        The final fit.
    {shared: n_features_in_, feature_names_in_}

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import TunedBoostingRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = TunedBoostingRegressor(max_iter=50, random_state=0).fit(X[:200], y[:200])
    >>> model.score(X[200:], y[200:]) > 0.7
    True
    """

    _min_rows = 2

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        Z, y = self.input_scaler_.transform(rows.X), rows.Y[:, 0]
        self.model_ = self._search(Z, y, rows.weights, rng, rows.groups, HistGradientBoostingRegressor)

    def _predict(self, X: Array) -> Array:
        with openmp_threads(1):  # the blocks of rows are already shared among the `n_jobs`
            return self.model_.predict(self.input_scaler_.transform(X))[:, None]


@dataclass(eq=False, repr=False)
class TunedBoostingClassifier(_Search, TunedClassifier):
    """Histogram gradient boosting of the log loss, tuned by cross-validation.

    Cross-validation chooses among 4, 12 and 31 leaves, then 5 or 20 rows a leaf, then 30% or all of the inputs at each
    split. Early stopping on the same folds chooses the rounds, at a learning rate of 0.1. X may hold NaN.

    Parameters
    ----------
    max_iter : int, default=1000
        The most rounds of boosting.
    tune_rows : int or None, default=3000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    folds : int, default=3
        Cross-validation has so many folds, and uses as many of them as it takes to hold out 1,000 rows.
    {shared: copies}
    {shared: n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the tuning rows, the folds and the trees. Pass an int for the same fit every time.
    class_weight : dict, "balanced" or None, default=None
        A weight for each label, 1 where none is given; "balanced" is inversely proportional to the classes'
        frequencies. It multiplies the rows' weights.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    best_params_ : dict
        "max_leaf_nodes", "min_samples_leaf", "max_features" and "max_iter".
    n_iter_ : int
        The rounds of the final fit.
    model_ : sklearn.ensemble.HistGradientBoostingClassifier
        The final fit.
    {shared: n_features_in_, feature_names_in_}

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import TunedBoostingClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = TunedBoostingClassifier(max_iter=20, random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    """

    _: KW_ONLY
    class_weight: Any = None

    def predict_proba(self, X: ArrayLike) -> Array:
        """Probabilities (n, k), in the order of `classes_`."""
        with openmp_threads(effective_n_jobs(self.n_jobs)):
            return super().predict_proba(X)

    def _fit(
        self, Z: Array, codes: Indices, weights: Array | None, rng: np.random.RandomState, groups: Indices | None
    ) -> Any:
        return self._search(Z, codes, weights, rng, groups, HistGradientBoostingClassifier)
