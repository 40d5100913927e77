"""CatBoost as a rival. catboost is imported only when one is fitted."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier

from elmbench.errors import missing_extra
from elmbench.estimators.base.estimator import Estimator, Regressor, TakesNaN, check_count, check_positive
from elmbench.estimators.base.search import TunedClassifier
from elmbench.solvers.arrays import SEED_LIMIT, Array, Indices
from elmbench.solvers.samples.rows import Rows


@dataclass(eq=False, repr=False)
class _Settings(TakesNaN, Estimator):
    _: KW_ONLY
    iterations: int | None = None
    depth: int | None = None
    learning_rate: float | None = None
    l2_leaf_reg: float | None = None
    random_state: Any = None

    copies = "keep"  # nothing is validated

    def check_params(self) -> None:
        super().check_params()
        check_count("iterations", self.iterations, others=(None,))
        check_count("depth", self.depth, others=(None,))
        check_positive("learning_rate", self.learning_rate)
        check_positive("l2_leaf_reg", self.l2_leaf_reg)

    def _unfitted(self, kind: str, rng: np.random.RandomState) -> Any:
        try:
            import catboost
        except ModuleNotFoundError as error:
            raise ImportError(missing_extra("CatBoost", "catboost")) from error
        settings = {"thread_count": 1, "verbose": False, "allow_writing_files": False}
        given = {name: getattr(self, name) for name in ("iterations", "depth", "learning_rate", "l2_leaf_reg")}
        return getattr(catboost, kind)(random_seed=rng.randint(SEED_LIMIT), **given, **settings)


def _varies(X: Array) -> bool:
    """CatBoost refuses inputs that are all constant."""
    return bool((np.fmax.reduce(X) > np.fmin.reduce(X)).any())


class CatBoostRegressor(_Settings, Regressor):
    """CatBoost's boosted trees with their defaults, on one thread, silent, and leaving no files behind.

    It minimises the squared error. X may hold NaN. It needs the `catboost` extra.

    Parameters
    ----------
    iterations : int or None, default=None
        Number of trees. None is CatBoost's own choice, here and in the next three.
    depth : int or None, default=None
        Depth of each tree.
    learning_rate : float or None, default=None
        The factor that shrinks each tree.
    l2_leaf_reg : float or None, default=None
        Ridge penalty on the leaves' values.
    random_state : int, RandomState instance or None, default=None
        Seed of CatBoost's own random choices. Pass an int for the same fit every time.

    Attributes
    ----------
    model_ : catboost.CatBoostRegressor or None
        The fit to the standardised target. None if the target or all inputs are constant; the mean is predicted then.
    {shared: n_features_in_, feature_names_in_}

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench.estimators.rivals.catboost import CatBoostRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = CatBoostRegressor(iterations=100, random_state=0).fit(X[:200], y[:200])
    >>> model.score(X[200:], y[200:]) > 0.7
    True
    """

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        model = self._unfitted("CatBoostRegressor", rng)
        X, y = np.where(self.input_scaler_.used, rows.X, 0), rows.Y[:, 0]
        self.model_ = model.fit(X, y, sample_weight=rows.weights) if y.any() and _varies(X) else None

    def _predict(self, X: Array) -> Array:
        return np.zeros((len(X), 1)) if self.model_ is None else self.model_.predict(X, thread_count=1)[:, None]


@dataclass(eq=False, repr=False)
class CatBoostClassifier(_Settings, TunedClassifier):
    """CatBoost's boosted trees for classes, with their defaults and on one thread.

    It minimises the log loss. X may hold NaN. It needs the `catboost` extra.

    Parameters
    ----------
    iterations : int or None, default=None
        Number of trees. None is CatBoost's own choice, here and in the next three.
    depth : int or None, default=None
        Depth of each tree.
    learning_rate : float or None, default=None
        The factor that shrinks each tree.
    l2_leaf_reg : float or None, default=None
        Ridge penalty on the leaves' values.
    random_state : int, RandomState instance or None, default=None
        Seed of CatBoost's own random choices. Pass an int for the same fit every time.
    class_weight : dict, "balanced" or None, default=None
        A weight for each label, 1 where none is given; "balanced" is inversely proportional to the classes'
        frequencies. It multiplies the rows' weights.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    model_ : catboost.CatBoostClassifier
        The fit, to the labels' places in `classes_`. If all inputs are constant, a model of the classes' frequencies.
    {shared: n_features_in_, feature_names_in_}

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench.estimators.rivals.catboost import CatBoostClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = CatBoostClassifier(iterations=100, random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    """

    _: KW_ONLY
    class_weight: Any = None

    def _fit(
        self, Z: Array, codes: Indices, weights: Array | None, rng: np.random.RandomState, groups: Indices | None
    ) -> Any:
        model = self._unfitted("CatBoostClassifier", rng) if _varies(Z) else DummyClassifier()
        return model.fit(Z, codes, sample_weight=weights)
