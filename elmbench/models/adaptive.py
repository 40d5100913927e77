"""The adaptive ELM: our most accurate model, with nothing to tune."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from elmbench.models.base import MultiOutputRegressor, TakesNaN
from elmbench.models.calibrated import LeftOutClassifier
from elmbench.models.inputs import read_inputs
from elmbench.solvers.adaptive.ensemble import fit_ensemble
from elmbench.solvers.adaptive.metric import Ingredients
from elmbench.solvers.adaptive.noise import Noise, fit_noise
from elmbench.solvers.adaptive.sample import Sample, effective_rows
from elmbench.solvers.arrays import Array, row_blocks
from elmbench.solvers.networks.readout import LeftOut
from elmbench.solvers.pickles import upgraded
from elmbench.solvers.rows import Rows
from elmbench.solvers.threads import threads

#: Levels this close are equal.
_LEVEL_ROUNDING = 1e-12


class AdaptiveELMRegressor(TakesNaN, MultiOutputRegressor):
    """A blend of ELMs whose neurons are Matérn bumps on random training rows, in a metric learnt from the data.

    Each member is a ridge regression in closed form. Its metric, width and penalty, and its non-negative share of the
    blend, are chosen by leave-one-out error, so there is nothing to tune. X may hold NaN.

    Parameters
    ----------
    standardize : bool, default=True
        Has no effect: the model always scales the inputs, both linearly and by rank.
    clip : bool, default=False
        Whether to hold new inputs, and the predictions, to their range in training. It guards against far rows.
    copies : {"merge", "keep"}, default="merge"
        "merge" turns accidental copies of a row into one weighted row, so that validation leaves them out together.
    n_jobs : int or None, default=None
        Number of threads: None is one, and -1 is all processors. It changes no result.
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
    _noise: Noise | None = None
    #: For each of `_loo_errors`, the share of a new row's errors that it bounds. Released pickles lack them.
    _loo_levels: Array | None = None

    def __init__(
        self,
        *,
        standardize: bool = True,
        clip: bool = False,
        copies: str = "merge",
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.standardize = standardize
        self.clip = clip
        self.copies = copies
        self.n_jobs = n_jobs
        self.random_state = random_state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(upgraded(AdaptiveELMRegressor, state))

    def predict(self, X: ArrayLike, return_interval: bool = False, level: float = 0.9) -> Any:
        """Predictions, shaped like the y given to `fit`.

        With `return_interval` they are followed by the bounds of `predict_interval`. A `Pipeline` hands both
        arguments on: ``predictions, lower, upper = pipeline.predict(X, return_interval=True, level=0.8)``.
        """
        predictions = super().predict(X)
        if not return_interval:
            return predictions
        half_widths = self._half_widths(read_inputs(self, X), level).reshape(predictions.shape)
        return predictions, predictions - half_widths, predictions + half_widths

    def predict_interval(self, X: ArrayLike, level: float = 0.9) -> tuple[Array, Array]:
        """Lower and upper bounds, each shaped like `predict(X)`, that should hold a share `level` of the targets.

        They are wider where the leave-one-out errors were larger. n training rows support a level up to n / (n + 1);
        beyond it the bounds are infinite, with a warning.
        """
        return self.predict(X, return_interval=True, level=level)[1:]

    def _half_widths(self, X: Array, level: float) -> Array:
        if not 0 < level < 1:
            raise ValueError(f"level must lie between 0 and 1, not {level!r}")
        n, q = self._loo_errors.shape
        levels = _conformal_levels(np.ones((n, q))) if self._loo_levels is None else self._loo_levels
        if level > (highest := levels[-1, 0]) + _LEVEL_ROUNDING:
            warnings.warn(
                f"The training rows support a level up to {highest:.4g}, so the bounds at {level} are infinite.",
                stacklevel=3,
            )
            return np.full((len(X), q), np.inf)
        quantiles = self._loo_errors[np.argmax(levels >= level - _LEVEL_ROUNDING, axis=0), np.arange(q)]
        if self._noise is None:
            return np.tile(quantiles, (len(X), 1))
        with threads():
            blocks = (self._noise_inputs(self._held(X[rows])) for rows in row_blocks(len(X)))
            return quantiles * np.concatenate([self._noise.widths(Z) for Z in blocks])

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        self.ensemble_ = fit_ensemble(rows._replace(X=self._informative(rows.X)), rng, self._ingredients)
        self.n_neurons_ = sum(len(member.bumps) for _, _, member in self.ensemble_.members)
        used = self.input_scaler_.used
        self.feature_importances_ = np.full(len(used), 0.0 if used.any() else 1 / len(used))
        self.feature_importances_[used] = self.ensemble_.importances

        scored, loo = self.ensemble_.loo_rows, self.ensemble_.loo
        errors, weights = np.abs(loo - rows.Y[scored]) * self.target_scaler_.scale, rows.each_weight[scored]
        self.loo_mse_ = float(np.average(np.mean(errors**2, axis=1), weights=weights))
        self._noise, widths = None, np.ones_like(errors)
        if self._keeps_left_out:  # for a classifier, which gives no intervals
            self._left_out = LeftOut(scored, loo)
        else:
            self._noise, widths = fit_noise(Sample(self._noise_inputs(rows.X[scored], loo), errors, weights))
        order = np.argsort(errors / widths, axis=0)
        self._loo_errors = np.take_along_axis(errors / widths, order, axis=0)
        self._loo_levels = _conformal_levels(weights[order])

    def _predict(self, X: Array) -> Array:
        return self.ensemble_.predict(self._informative(X))

    def _informative(self, X: Array) -> Array:
        used = self.input_scaler_.used
        if used.all():
            return X
        return X[:, used] if used.any() else np.zeros((len(X), 1))

    def _noise_inputs(self, X: Array, predictions: Array | None = None) -> Array:
        """The inputs by rank, their share of holes and the standardised predictions, with which noise often grows."""
        known = self._informative(X)
        predictions = self._predict(X) if predictions is None else predictions
        holes = np.isnan(known).sum(axis=1) / np.sqrt(known.shape[1])
        return np.column_stack([self.ensemble_.inputs.views[-1](known), holes, predictions])


def _conformal_levels(weights: Array) -> Array:
    """For errors in rising order with these weights (n, q). The new row is one of n + 1, as in conformal prediction."""
    return np.cumsum(weights, axis=0) / weights.sum(axis=0) / (1 + 1 / effective_rows(weights[:, 0]))


class AdaptiveELMClassifier(LeftOutClassifier):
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
    copies : {"merge", "keep"}, default="merge"
        "merge" turns accidental copies of a row into one weighted row, so that validation leaves them out together.
    n_jobs : int or None, default=None
        Number of threads: None is one, and -1 is all processors. It changes no result.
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

    def __init__(
        self,
        *,
        standardize: bool = True,
        class_weight: Any = None,
        copies: str = "merge",
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.standardize = standardize
        self.class_weight = class_weight
        self.copies = copies
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _start(self, regressor: Any, rows: Rows) -> None:
        super()._start(regressor, rows)
        self.feature_importances_ = regressor.feature_importances_
