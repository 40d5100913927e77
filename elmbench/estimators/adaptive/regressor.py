"""The adaptive ELM: our most accurate model, with nothing to tune."""

import warnings
from copy import copy
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from elmbench.estimators.base.estimator import ROWS, TARGETS, MultiOutputRegressor, TakesNaN, check_choice
from elmbench.estimators.base.inputs import read_inputs
from elmbench.estimators.base.search import tuning_folds
from elmbench.solvers.adaptive.ensemble import fit_ensemble
from elmbench.solvers.adaptive.light import fit_light
from elmbench.solvers.adaptive.member import LOO_ROWS
from elmbench.solvers.adaptive.metric import Ingredients
from elmbench.solvers.adaptive.outputs.noise import Noise, fit_noise
from elmbench.solvers.adaptive.sample import Sample
from elmbench.solvers.arrays import SEED_LIMIT, Array, row_blocks
from elmbench.solvers.intervals.conformal import conformal_levels, conformal_quantile
from elmbench.solvers.intervals.extrapolation import widened
from elmbench.solvers.samples.bounds import Bounds
from elmbench.solvers.samples.groups import groups_at, information_shares
from elmbench.solvers.samples.rows import Rows, weights_at
from elmbench.solvers.threads import threads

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
    clip : bool, default=False
        Whether to hold new inputs, and the predictions, within their range in training. Inputs are always held near it.
    copies : {"merge", "keep"}, default="merge"
        "merge" turns accidental duplicates into one weighted row, so that validation leaves them out together.
    {shared: n_jobs}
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
    {shared: n_features_in_, feature_names_in_}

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
        levels = conformal_levels(np.ones((n, q))) if self._loo_levels is None else self._loo_levels
        if np.isinf(quantiles := conformal_quantile(self._loo_errors, levels, level)).any():
            warnings.warn(
                f"The training rows support a level up to {levels[-1, 0]:.4g}, so the bounds at {level} are infinite.",
                stacklevel=3,
            )
            return np.full((len(X), q), np.inf)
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
        self._loo_levels = conformal_levels(weights[order])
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
        self._loo_levels, self._to_validate = conformal_levels(np.concatenate(weights)[ranks]), None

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
        missing_cells = np.isnan(known).sum(axis=1) / np.sqrt(known.shape[1])
        return np.column_stack([self.ensemble_.inputs.views[-1](known), missing_cells, predictions])
