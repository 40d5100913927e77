"""The support vector machine, a rival."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.calibration import CalibratedClassifierCV
from sklearn.svm import SVC, SVR

from elmbench.estimators.base.estimator import ROWS, Estimator, Regressor, check_choice, check_count, check_positive
from elmbench.estimators.base.inputs import read_inputs
from elmbench.estimators.base.search import Point, TunedClassifier, compass_search, raced, tuning_folds
from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.samples.groups import groups_at
from elmbench.solvers.samples.rows import Rows, weights_at
from elmbench.solvers.samples.scaling import Scaler

#: log₂ of C, of γ·d and of ε (in standard deviations of the target): start, lowest, highest.
_START, _LOW, _HIGH = (2, -2, -3), (-4, -10, -7), (10, 4, 0)
#: libsvm's cache of kernel rows in the final fit.
_CACHE_MB = 500
#: Comparing settings takes less precision than the final fit, which has libsvm's 1e-3.
_SEARCH_TOLERANCE = 0.03
#: A setting is dropped when it trails by so many standard errors.
_SURENESS = 1.0
#: Steps in C and ε keep γ, so the search holds on to its last kernels.
_KEPT_KERNELS = 2


@dataclass(eq=False, repr=False)
class _Search(Estimator):
    """A cross-validated compass search on log scales."""

    _: KW_ONLY
    C: float | None = None
    gamma: float | None = None
    tune_rows: int | None = 1000
    folds: int = 5
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    random_state: Any = None

    input_scaler_: Scaler = field(init=False)

    _predicts_from = (ROWS,)

    def check_params(self) -> None:
        super().check_params()
        check_count("tune_rows", self.tune_rows, 2, others=(None,))
        check_count("folds", self.folds, 2)
        for name in ("C", "gamma", "epsilon"):
            check_positive(name, getattr(self, name, None))

    def _search(
        self,
        Z: Array,
        y: Any,
        weights: Array | None,
        rng: np.random.RandomState,
        groups: Indices | None,
        machine: type,
        loss: Callable[[Any, Any], Any],
    ) -> dict[str, float]:
        names = ("C", "gamma", "epsilon") if machine is SVR else ("C", "gamma")
        given = {name: value for name in names if (value := getattr(self, name)) is not None}
        if len(given) == len(names):
            return given
        rows, folds = tuning_folds(len(Z), self.tune_rows, self.folds, rng, y if machine is SVC else None, groups)
        # At its loose tolerance, libsvm would turn the last digits of the data into another choice.
        inputs, targets = Z[rows].astype(np.float32), y[rows].astype(np.float32)
        distances = cdist(inputs, inputs, "sqeuclidean")

        def settings(point: Point) -> dict[str, float]:
            return {
                name: given.get(name) or 2.0**power / (self.input_scaler_.n_used if name == "gamma" else 1)
                for name, power in zip(names, point, strict=True)
            }

        @lru_cache(_KEPT_KERNELS)
        def kernel_of(gamma: float) -> Array:
            return np.exp(-gamma * distances)

        def losses_by_fold(point: Point) -> Iterator[Array]:
            params = settings(point)
            kernel = kernel_of(params.pop("gamma"))
            for train, held in folds:
                model, columns = machine(kernel="precomputed", tol=_SEARCH_TOLERANCE, **params), kernel.take(train, 1)
                model.fit(columns[train], targets[train], weights_at(weights, rows[train]))
                yield loss(model.predict(columns[held]), targets[held])

        error = raced(losses_by_fold, np.ones(len(rows)) if weights is None else weights[rows], folds, _SURENESS)
        start, low, high = (
            tuple(0 if name in given else power for name, power in zip(names, bound, strict=False))
            for bound in (_START, _LOW, _HIGH)
        )
        with config_context(assume_finite=True, skip_parameter_validation=True):
            return settings(compass_search(error, start, low, high))


@dataclass(eq=False, repr=False)
class SVMRegressor(_Search, Regressor):
    """Support vector regression with an RBF kernel, tuned by cross-validation.

    It minimises ½‖w‖² + C·Σ max(|eᵢ| − ε, 0) for the residuals eᵢ of the standardised target, with the kernel exp(−γ‖z
    − z′‖²). A compass search on log scales finds the C, γ and ε of lowest validation MSE.

    Parameters
    ----------
    C : float or None, default=None
        The weight of the errors. None searches for it.
    gamma : float or None, default=None
        γ of the kernel, on the standardised inputs. None searches for it.
    tune_rows : int or None, default=1000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    folds : int, default=5
        Number of cross-validation folds, at least 2.
    {shared: standardize, clip, copies}
    random_state : int, RandomState instance or None, default=None
        Seed of the tuning rows and the folds. Pass an int for the same fit every time.
    epsilon : float or None, default=None
        ε, in standard deviations of the target. None searches for it.

    Attributes
    ----------
    best_params_ : dict
        "C", "gamma" and "epsilon", the last in standard deviations of the target.
    model_ : sklearn.svm.SVR
        The final fit, to the standardised target.
    {shared: n_features_in_, feature_names_in_}

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import SVMRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = SVMRegressor(folds=2, random_state=0).fit(X[:200], y[:200])
    >>> round(model.score(X[200:], y[200:]), 1)
    1.0
    >>> sorted(model.best_params_)
    ['C', 'epsilon', 'gamma']
    """

    _: KW_ONLY
    epsilon: float | None = None

    _min_rows = 2

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        Z, y = self.input_scaler_.transform(rows.X), rows.Y[:, 0]
        self.best_params_ = self._search(Z, y, rows.weights, rng, rows.groups, SVR, lambda a, b: (a - b) ** 2)
        self.model_ = SVR(cache_size=_CACHE_MB, **self.best_params_).fit(Z, y, rows.weights)

    def _predict(self, X: Array) -> Array:
        return self.model_.predict(self.input_scaler_.transform(X))[:, None]


@dataclass(eq=False, repr=False)
class SVMClassifier(_Search, TunedClassifier):
    """Support vector classifier with an RBF kernel, tuned by cross-validation.

    A compass search on log scales finds the C and γ with the fewest validation errors. Platt's sigmoids, fitted to
    cross-validated decision values, give the probabilities.

    Parameters
    ----------
    C : float or None, default=None
        The weight of the errors. None searches for it.
    gamma : float or None, default=None
        γ of the kernel, on the standardised inputs. None searches for it.
    tune_rows : int or None, default=1000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    folds : int, default=5
        Number of cross-validation folds, at least 2.
    {shared: standardize, clip of inputs, copies}
    random_state : int, RandomState instance or None, default=None
        Seed of the tuning rows and the folds. Pass an int for the same fit every time.
    class_weight : dict, "balanced" or None, default=None
        A weight for each label, 1 where none is given; "balanced" is inversely proportional to the classes'
        frequencies. It multiplies the rows' weights.
    decide : {"votes", "probability"}, default="votes"
        What `predict` returns: the class that wins the most of the machines for pairs of classes, as in libsvm, or
        the most probable one. With many classes, "votes" is far more accurate. The probabilities are the same.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    best_params_ : dict
        "C" and "gamma".
    model_ : sklearn.calibration.CalibratedClassifierCV
        The final fit, to the labels' places in `classes_`.
    {shared: n_features_in_, feature_names_in_}

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import SVMClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = SVMClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    >>> model.predict_proba(X[1::2]).shape
    (75, 3)
    """

    _: KW_ONLY
    class_weight: Any = None
    decide: str = "votes"

    def check_params(self) -> None:
        super().check_params()
        check_choice("decide", self.decide, ("probability", "votes"))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The labels (n,), chosen as `decide` says."""
        if self.decide == "probability":
            return super().predict(X)
        inputs = self._held(read_inputs(self, X)[:])
        [calibrated] = self.model_.calibrated_classifiers_
        return self.classes_[calibrated.estimator.predict(self.input_scaler_.transform(inputs))]

    def _fit(
        self, Z: Array, codes: Indices, weights: Array | None, rng: np.random.RandomState, groups: Indices | None
    ) -> Any:
        self.best_params_ = self._search(Z, codes, weights, rng, groups, SVC, np.not_equal)
        # Calibration wants each row held out once and every class in each training part, so a lone row is doubled.
        padded = np.concatenate([np.arange(len(Z)), np.flatnonzero(np.bincount(codes)[codes] == 1)])
        for together in (groups_at(groups, padded), None):
            rows, folds = tuning_folds(len(padded), None, self.folds, rng, codes[padded], together)
            has_all = [set(codes[padded[rows[train]]]) == set(codes) for train, _ in folds]
            if together is None or (all(has_all) and sum(len(held) for _, held in folds) == len(rows)):
                break
        model = CalibratedClassifierCV(SVC(cache_size=_CACHE_MB, **self.best_params_), cv=folds, ensemble=False)
        return model.fit(Z[padded[rows]], codes[padded[rows]], weights_at(weights, padded[rows]))
