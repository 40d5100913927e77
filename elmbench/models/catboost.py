"""CatBoost as a rival. catboost is imported only when one is fitted."""

from typing import Any

import numpy as np

from elmbench.errors import missing_extra
from elmbench.models.base import Regressor, TakesNaN, check_count
from elmbench.solvers.arrays import SEED_LIMIT, Array
from elmbench.solvers.rows import Rows


class CatBoostRegressor(TakesNaN, Regressor):
    """CatBoost's boosted trees with their defaults, on one thread, silent, and leaving no files behind.

    It minimises the squared error. X may hold NaN. It needs the `peers` extra.

    Parameters
    ----------
    iterations : int or None, default=None
        Number of trees. None is CatBoost's own choice.
    standardize : bool, default=True
        Has no effect: the trees are fitted to the raw inputs.
    random_state : int, RandomState instance or None, default=None
        Seed of CatBoost's own random choices. Pass an int for the same fit every time.

    Attributes
    ----------
    model_ : catboost.CatBoostRegressor or None
        The fit to the standardised target. None if the target or all inputs are constant; the mean is predicted then.
    n_features_in_ : int
        Number of inputs seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names. Set only if X had column names that are all strings.

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench.models.catboost import CatBoostRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = CatBoostRegressor(iterations=100, random_state=0).fit(X[:200], y[:200])
    >>> model.score(X[200:], y[200:]) > 0.7
    True
    """

    copies = "keep"  # nothing is validated

    def __init__(self, *, iterations: int | None = None, standardize: bool = True, random_state: Any = None) -> None:
        self.iterations = iterations
        self.standardize = standardize
        self.random_state = random_state

    def check_params(self) -> None:
        super().check_params()
        check_count("iterations", self.iterations, others=(None,))

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        try:
            import catboost
        except ModuleNotFoundError as error:
            raise ImportError(missing_extra("CatBoost", "peers")) from error
        settings = {"thread_count": 1, "verbose": False, "allow_writing_files": False}
        model = catboost.CatBoostRegressor(self.iterations, random_seed=rng.randint(SEED_LIMIT), **settings)
        # CatBoost refuses a constant target, and inputs that are all constant.
        X, y = np.where(self.input_scaler_.used, rows.X, 0), rows.Y[:, 0]
        learnable = y.any() and (np.fmax.reduce(X) > np.fmin.reduce(X)).any()
        self.model_ = model.fit(X, y, sample_weight=rows.weights) if learnable else None

    def _predict(self, X: Array) -> Array:
        return np.zeros((len(X), 1)) if self.model_ is None else self.model_.predict(X, thread_count=1)[:, None]
