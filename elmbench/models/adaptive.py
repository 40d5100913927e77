"""The adaptive ELM: our most accurate model, with nothing to tune."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from elmbench.models.base import MultiOutputRegressor, TakesNaN
from elmbench.models.calibrated import CalibratedClassifier
from elmbench.solvers.adaptive.ensemble import fit_ensemble
from elmbench.solvers.adaptive.metric import Ingredients
from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.pickles import upgraded


class AdaptiveELMRegressor(TakesNaN, MultiOutputRegressor):
    """A blend of ELMs whose neurons are Matérn bumps on random training rows, in a metric learnt from the data.

    Each member is a ridge regression in closed form. Its metric, width and penalty, and its non-negative share of the
    blend, are chosen by leave-one-out error, so there is nothing to tune. X may hold NaN.

    Parameters
    ----------
    standardize : bool, default=True
        Has no effect: the model always scales the inputs, both linearly and by rank.
    random_state : int, RandomState instance or None, default=None
        Seed of the order of the rows and the neurons' centres. Pass an int for the same fit every time.

    Attributes
    ----------
    ensemble_ : Ensemble
        The members and their shares.
    n_neurons_ : int
        The neurons of all members in the blend.
    loo_mse_ : float
        The blend's leave-one-out MSE in the target's units. It is optimistic on small sets.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each standardised input's share of the fit's mean squared gradient. They sum to 1.
    n_features_in_ : int
        Number of inputs seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names. Set only if X had column names that are all strings.

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import AdaptiveELMRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = AdaptiveELMRegressor(random_state=0).fit(X[:200], y[:200])
    >>> round(model.score(X[200:], y[200:]), 1)
    1.0
    >>> int(model.feature_importances_.argmin())  # the target does not depend on this input
    5
    >>> lower, upper = model.predict_interval(X[200:], level=0.9)
    >>> lower.shape
    (100,)
    """

    _min_rows = 2
    _ingredients = Ingredients()

    def __init__(self, *, standardize: bool = True, random_state: Any = None) -> None:
        self.standardize = standardize
        self.random_state = random_state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(upgraded(AdaptiveELMRegressor, state))

    def predict_interval(self, X: ArrayLike, level: float = 0.9) -> tuple[Array, Array]:
        """Lower and upper bounds, each shaped like `predict(X)`, that should hold a share `level` of the targets.

        The half-width is a quantile of the absolute leave-one-out residuals, and is the same for every row.
        """
        if not 0 < level < 1:
            raise ValueError(f"level must lie between 0 and 1, not {level!r}")
        predictions, n = self.predict(X), len(self._loo_errors)
        # The rank that split conformal prediction takes, since the new row is one of n + 1.
        half_width = self._loo_errors[min(int(np.ceil((n + 1) * level)), n) - 1]
        return predictions - half_width, predictions + half_width

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        self.ensemble_ = fit_ensemble(X, Y, rng, self._ingredients)
        residuals = self.ensemble_.loo - Y[self.ensemble_.loo_rows]
        self._loo_errors = np.sort(np.abs(residuals), axis=0) * self.target_scaler_.scale
        self.loo_mse_ = float(np.mean(self._loo_errors**2))
        self.feature_importances_ = self.ensemble_.importances
        self.n_neurons_ = sum(len(member.bumps) for _, _, member in self.ensemble_.members)

    def _predict(self, X: Array) -> Array:
        return self.ensemble_.predict(X)


class AdaptiveELMClassifier(CalibratedClassifier):
    """The adaptive ELM for classes: a blend of ELMs in a learnt metric, with nothing to tune.

    `AdaptiveELMRegressor` is fitted to the classes' indicators. A logistic regression on its leave-one-out outputs then
    gives the probabilities, so no rows are held out. X may hold NaN.

    Parameters
    ----------
    standardize : bool, default=True
        Has no effect: the model always scales the inputs, both linearly and by rank.
    class_weight : dict, "balanced" or None, default=None
        A weight for each label, 1 where none is given; "balanced" is inversely proportional to the classes'
        frequencies. It acts on the logistic model, as a change in those frequencies would.
    random_state : int, RandomState instance or None, default=None
        Seed of the order of the rows and the neurons' centres. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : AdaptiveELMRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    n_neurons_ : int
        The neurons of all members in the blend.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each standardised input's share of the fit's mean squared gradient. They sum to 1.
    n_features_in_ : int
        Number of inputs seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names. Set only if X had column names that are all strings.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import AdaptiveELMClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = AdaptiveELMClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    >>> model.predict_proba(X[1::2]).shape
    (75, 3)
    """

    twin = AdaptiveELMRegressor

    def __init__(self, *, standardize: bool = True, class_weight: Any = None, random_state: Any = None) -> None:
        self.standardize = standardize
        self.class_weight = class_weight
        self.random_state = random_state

    def _start(self, inputs: Array, codes: Indices) -> None:
        super()._start(inputs, codes)
        self.feature_importances_, ensemble = self.regressor_.feature_importances_, self.regressor_.ensemble_
        # The regressor has its leave-one-out outputs already, so they stand in for the rows.
        # A class so rare that it is not among them gets one row, with an undecided output.
        absent = np.setdiff1d(codes, codes[ensemble.loo_rows])
        outputs = np.vstack([self.regressor_.target_scaler_.inverse(ensemble.loo), self._indicators(absent) / 2])
        self._sample = outputs, np.concatenate([codes[ensemble.loo_rows], absent])

    def _loo_outputs(self, sample: Array, codes: Indices) -> Array:
        return sample
