"""The adaptive ELM: our most accurate model, with nothing to tune."""

import warnings
from copy import copy
from dataclasses import KW_ONLY, dataclass, field, replace
from types import ModuleType
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from elmbench.models.base import ROWS, TARGETS, MultiOutputRegressor, TakesNaN, check_choice
from elmbench.models.calibrated import CalibratedClassifier
from elmbench.models.classifier import codes_of, with_lone_rows_doubled
from elmbench.models.inputs import read_inputs
from elmbench.models.search import tuning_folds
from elmbench.solvers.adaptive.ensemble import fit_ensemble
from elmbench.solvers.adaptive.light import fit_light
from elmbench.solvers.adaptive.member import LOO_ROWS
from elmbench.solvers.adaptive.metric import ROWS_FOR_FULL, Ingredients
from elmbench.solvers.adaptive.noise import Noise, fit_noise
from elmbench.solvers.adaptive.odds import Odds, chances_of, fit_odds
from elmbench.solvers.adaptive.sample import Sample, effective_rows
from elmbench.solvers.adaptive.tallies import Tallies, fit_tallies
from elmbench.solvers.arrays import SEED_LIMIT, TINY, Array, row_blocks
from elmbench.solvers.bounds import Bounds
from elmbench.solvers.extrapolation import widened
from elmbench.solvers.groups import groups_at, information_shares
from elmbench.solvers.rows import Rows, weights_at
from elmbench.solvers.threads import in_order, threads

#: Levels this close are equal.
_LEVEL_ROUNDING = 1e-12
#: With fewer rows than this for each input, the metric flatters the leave-one-out errors too much for an interval.
#: Cross-validation in so many folds then gives the errors.
_ROWS_FOR_INTERVALS, _FOLDS = 4, 5
#: The metric and the blend have seen the left-out groups. In simulations, new groups' errors were larger by about this
#: number divided by the independent rows that the groups amount to.
_FLATTERED_ROWS = 8


@dataclass(eq=False, repr=False)
class AdaptiveELMRegressor(TakesNaN, MultiOutputRegressor):
    """A blend of ELMs whose neurons are Matérn bumps on random training rows, in a metric learnt from the data.

    Each member is a ridge regression in closed form. Its metric, width and penalty, and its non-negative share of the
    blend, are chosen by leave-one-out error. Step neurons and the nearest training rows then make up for what smooth
    neurons miss, as far as that helps on left-out rows. So there is nothing to tune. X may hold NaN.

    Parameters
    ----------
    effort : {"full", "light"}, default="full"
        "light" is a single layer of 200 bumps, which fits about as fast as TROP-ELM and can be exported, since
        its centres are means of several rows. It gives a missing value its input's mean, and all intervals one width.
    standardize : bool, default=True
        Has no effect: the model always scales the inputs.
    clip : bool, default=False
        Whether to hold new inputs, and the predictions, within their range in training. Inputs are always held near it.
    copies : {"merge", "keep"}, default="merge"
        "merge" turns accidental duplicates into one weighted row, so that validation leaves them out together.
    n_jobs : int or None, default=None
        Number of threads: None is one, and -1 is all processors. It changes no result.
    random_state : int, RandomState instance or None, default=None
        Seed of the order of the rows and of the neurons. Pass an int for the same fit every time.

    Attributes
    ----------
    ensemble_ : Ensemble
        The members and their shares.
    n_neurons_ : int
        The bumps and linear inputs of all members in the blend, and the step neurons.
    loo_mse_ : float
        The MSE on left-out training rows, in the target's units. It is optimistic on small sets.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each standardised input's share of the bumps' mean squared gradient. They sum to 1.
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

    _: KW_ONLY
    effort: str = "full"
    standardize: bool = True
    clip: bool = False
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    _min_rows = 2
    #: Long, since each block prepares all centres again.
    _block_rows = 4096
    _ingredients = Ingredients()
    #: A classifier's twin stops at the bumps' blend, and learns nothing of the noise.
    _for_classes = False
    _noise: Noise | None = field(default=None, init=False)
    #: For each of `_loo_errors`, the share of a new row's errors that it bounds. Released pickles lack them.
    _loo_levels: Array | None = field(default=None, init=False)
    _trained_range: Bounds | None = field(default=None, init=False)
    #: A wide table's rows and a seed, until the first interval has them cross-validated. Most fits are never asked.
    _to_validate: tuple[Rows, int] | None = field(default=None, init=False)

    def check_params(self) -> None:
        super().check_params()
        check_choice("effort", self.effort, ("full", "light"))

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

        They are wider where the leave-one-out errors were larger, and outside the training range. n training rows
        support a level up to n / (n + 1); beyond it the bounds are infinite, with a warning. With fewer than four rows
        for each input, the first call takes five more fits.
        """
        return self.predict(X, return_interval=True, level=level)[1:]

    def _half_widths(self, X: Array, level: float) -> Array:
        if not 0 < level < 1:
            raise ValueError(f"level must lie between 0 and 1, not {level!r}")
        self._cross_validate()
        n, q = self._loo_errors.shape
        levels = _conformal_levels(np.ones((n, q))) if self._loo_levels is None else self._loo_levels
        if level > (highest := levels[-1, 0]) + _LEVEL_ROUNDING:
            warnings.warn(
                f"The training rows support a level up to {highest:.4g}, so the bounds at {level} are infinite.",
                stacklevel=3,
            )
            return np.full((len(X), q), np.inf)
        quantiles = self._loo_errors[np.argmax(levels >= level - _LEVEL_ROUNDING, axis=0), np.arange(q)]
        with threads():
            return np.concatenate([self._scaled_to(X[rows], quantiles) for rows in row_blocks(len(X))])

    def _scaled_to(self, X: Array, quantiles: Array) -> Array:
        """The half-widths (b, q) of a block of raw rows."""
        noise = np.ones((len(X), 1)) if self._noise is None else self._noise.widths(self._noise_inputs(self._held(X)))
        if self._trained_range is None:
            return quantiles * noise
        return widened(quantiles * noise, X, self._trained_range, self._predictions)

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        informative = rows._replace(X=self._informative(rows.X))
        finished = self.effort == "full" and not self._for_classes
        if self.effort == "light":
            self.ensemble_ = fit_light(informative, rng, self._ingredients)
        else:
            self.ensemble_ = fit_ensemble(informative, rng, self._ingredients, finished)
        self.n_neurons_ = self.ensemble_.n_neurons
        used = self.input_scaler_.used
        self.feature_importances_ = np.full(len(used), 0.0 if used.any() else 1 / len(used))
        self.feature_importances_[used] = self.ensemble_.importances

        scored, loo = self.ensemble_.loo_rows, self.ensemble_.loo
        errors, weights = np.abs(loo - rows.Y[scored]) * self.target_scaler_.scale, rows.each_weight[scored]
        self.loo_mse_ = float(np.average(np.mean(errors**2, axis=1), weights=weights))
        groups = groups_at(rows.groups, scored)
        self._noise, widths = None, np.ones_like(errors)
        if self._ingredients.uneven_noise and finished:
            sample = Sample(self._noise_inputs(rows.X[scored], loo), errors, weights, groups)
            self._noise, widths = fit_noise(sample)
        order = np.argsort(errors / widths, axis=0)
        self._loo_errors = np.take_along_axis(errors / widths, order, axis=0)
        if groups is not None:
            self._loo_errors *= 1 + _FLATTERED_ROWS / information_shares(groups, loo - rows.Y[scored]).sum()
        self._loo_levels = _conformal_levels(weights[order])
        self._trained_range = Bounds.fit(rows.X).rounded(self.input_scaler_)
        is_wide = _FOLDS <= len(rows.Y) < min(_ROWS_FOR_INTERVALS * self.input_scaler_.n_used, LOO_ROWS)
        self._to_validate = None
        if is_wide and not self._for_classes:
            self._to_validate = rows._replace(X=rows.X.copy()), int(copy(rng).randint(SEED_LIMIT))

    def _cross_validate(self) -> None:
        """Replace the leave-one-out errors by those of whole refits, if that is still to do."""
        if (pending := self._to_validate) is None:
            return
        rows, seed = pending
        order, folds = tuning_folds(len(rows.Y), None, _FOLDS, np.random.RandomState(seed), groups=rows.groups)
        errors, weights = [], []
        for train, held in ((order[train], order[held]) for train, held in folds if len(train) >= self._min_rows):
            model = AdaptiveELMRegressor(effort=self.effort, copies="keep", n_jobs=self.n_jobs, random_state=seed)
            model.fit(rows.X[train], rows.Y[train], weights_at(rows.weights, train), groups_at(rows.groups, train))
            errors.append(np.abs(model.predict(rows.X[held]) - rows.Y[held]) * self.target_scaler_.scale)
            weights.append(rows.each_weight[held])
        ranks = np.argsort(np.vstack(errors), axis=0)
        self._noise, self._loo_errors = None, np.take_along_axis(np.vstack(errors), ranks, axis=0)
        self._loo_levels, self._to_validate = _conformal_levels(np.concatenate(weights)[ranks]), None

    def _predict(self, X: Array) -> Array:
        return self.ensemble_.predict(self._informative(X))

    def _training_data(self) -> set[str]:
        kept, ensemble = super()._training_data(), self.ensemble_
        if ensemble.centres_are_rows:
            kept.add(ROWS)
        if ensemble.finish and ensemble.finish.neighbours:
            kept.add(TARGETS)
        return kept

    def _for_prediction(self) -> Self:
        """A left-out prediction plus or minus its error is a target."""
        trimmed, ensemble = super()._for_prediction(), self.ensemble_
        trimmed.ensemble_ = replace(ensemble, loo_rows=ensemble.loo_rows[:0], loo=ensemble.loo[:0])
        trimmed._cross_validate()
        return trimmed

    def _informative(self, X: Array) -> Array:
        used = self.input_scaler_.used
        if used.all():
            return X
        return X[:, used] if used.any() else np.zeros((len(X), 1))

    def _noise_inputs(self, X: Array, predictions: Array | None = None) -> Array:
        """The inputs by rank, the share that is missing, and the predictions, with which noise often grows."""
        known = self._informative(X)
        predictions = self._predict(X) if predictions is None else predictions
        holes = np.isnan(known).sum(axis=1) / np.sqrt(known.shape[1])
        return np.column_stack([self.ensemble_.inputs.views[-1](known), holes, predictions])


def _conformal_levels(weights: Array) -> Array:
    """For errors in rising order with these weights (n, q). The new row is one of n + 1, as in conformal prediction."""
    return np.cumsum(weights, axis=0) / weights.sum(axis=0) / (1 + 1 / effective_rows(weights[:, 0]))


@dataclass(eq=False, repr=False)
class AdaptiveELMClassifier(CalibratedClassifier):
    """The adaptive ELM for classes: a blend of ELMs in a learnt metric, with nothing to tune.

    The regressor's blend of bumps is fitted to the classes' indicators, and step neurons to the log loss. A logistic
    model joins the two. It learns from their outputs for left-out rows, so no rows are lost. A row that occurred in
    training is moved towards the classes that it had there, as far as that helps on left-out rows. X may hold NaN.

    Parameters
    ----------
    effort : {"full", "light"}, default="full"
        "light" is a single layer of 200 bumps, which fits about as fast as TROP-ELM and can be exported. It gives a
        missing value its input's mean, and counts no duplicates.
    standardize : bool, default=True
        Has no effect: the model always scales the inputs.
    class_weight : dict, "balanced" or None, default=None
        A weight for each label, 1 where none is given; "balanced" is inversely proportional to the classes'
        frequencies. It acts on the logistic model, as a change in those frequencies would.
    copies : {"merge", "keep"}, default="merge"
        "merge" turns accidental duplicates into one weighted row, so that validation leaves them out together.
    n_jobs : int or None, default=None
        Number of threads: None is one, and -1 is all processors. It changes no result.
    random_state : int, RandomState instance or None, default=None
        Seed of the order of the rows and of the neurons. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : AdaptiveELMRegressor
        The bumps' fit to the classes' indicators: one output for two classes, else one for each.
    n_neurons_ : int
        The bumps and linear inputs of all members in the blend, and the step neurons.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each standardised input's share of the bumps' mean squared gradient. They sum to 1.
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

    _: KW_ONLY
    effort: str = "full"
    standardize: bool = True
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = AdaptiveELMRegressor
    _ingredients = Ingredients(boxes=False, logarithm=False, even_indicators=True, aimed_steps=True, tallies=True)
    #: Released pickles have the base class's logistic model instead.
    _odds: Odds | None = field(default=None, init=False)
    _tallies: Tallies | None = field(default=None, init=False)

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        """Fit to raw inputs X (n, d) and labels y (n,).

        `sample_weight` (n,) multiplies each row's loss. Rows that share a label in `groups` (n,) are
        left out together wherever the fit validates itself.
        """
        rows = with_lone_rows_doubled(self._read_training(X, y, sample_weight, groups=groups))
        counts = np.bincount(codes_of(rows), rows.each_weight, minlength=len(self.classes_))
        self._counts = counts.astype(np.float64)
        self._prior_shift = self._class_weights(self._counts) * (counts > 0)
        self.regressor_ = twin = self._regressor()
        use = self._ingredients_for(rows)
        twin._for_classes, twin._ingredients = True, use
        twin.fit(*self._twin_arguments(rows), rows.groups)

        scored, loo = twin.ensemble_.loo_rows, twin.target_scaler_.inverse(twin.ensemble_.loo)
        with threads(self.n_jobs):
            step_inputs, _ = self._step_inputs(rows.X[scored])
            indicators, weights = self._indicators(codes_of(rows)[scored]), weights_at(rows.weights, scored)
            sample = Sample(step_inputs, indicators, weights, groups_at(rows.groups, scored))
            self._odds, logits = fit_odds(sample, loo, check_random_state(self.random_state), use)
        self._tallies = None
        if use.tallies and rows.groups is None:  # a row's duplicates are of its own group, which a new row lacks
            self._tallies = fit_tallies(rows._replace(X=twin._informative(rows.X[:])), scored, chances_of(logits))
        self.n_neurons_ = twin.n_neurons_ + sum(steps.n_neurons for steps in self._odds.steps)
        self.feature_importances_ = twin.feature_importances_
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """Probabilities (n, k), in the order of `classes_`."""
        inputs = read_inputs(self, X)
        if (odds := self._odds) is None:
            return super().predict_proba(X)

        def logits_of(rows: slice) -> Array:
            ensemble = self.regressor_.ensemble_
            loops = ensemble.loops(rows.stop - rows.start)
            step_inputs, viewed = self._step_inputs(inputs[rows], loops)
            outputs = self.regressor_.target_scaler_.inverse(ensemble.blended(viewed, loops))
            return odds.logits(step_inputs, outputs, loops)

        with threads(self.n_jobs):
            logits = np.concatenate(list(in_order(logits_of, row_blocks(len(inputs), self.twin._block_rows))))
        if self._tallies is not None:
            logits = np.log(self._tallies.updated(self.regressor_._informative(inputs[:]), chances_of(logits)) + TINY)
        elif logits.shape[1] == 1:
            logits = np.hstack([np.zeros_like(logits), logits])
        with np.errstate(divide="ignore"):  # a class of weight 0 gets the probability 0
            return chances_of(logits + np.log(self._prior_shift))

    def _training_data(self) -> set[str]:
        return super()._training_data() | ({TARGETS} if self._tallies else set())

    def _ingredients_for(self, rows: Rows) -> Ingredients:
        """A full metric would learn a rare class by heart, so it takes enough rows outside the largest class."""
        minority = len(rows.Y) - np.bincount(codes_of(rows)).max()
        use = self._ingredients
        if 2 * minority < ROWS_FOR_FULL * rows.X.shape[1]:
            use = replace(use, full_metric=False)
        return (
            use if self.effort == "full" else replace(use, steps_on_target=False, steps_on_errors=False, tallies=False)
        )

    def _step_inputs(self, X: Array, loops: ModuleType | None = None) -> tuple[Array, list[Array]]:
        """For raw rows: what the steps see, and the bumps' views."""
        X, filler = self.regressor_._informative(X), self.regressor_.ensemble_.inputs
        viewed = filler(X, loops)
        return filler.for_steps(X, viewed), viewed
