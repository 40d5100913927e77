"""The adaptive ELM for classes."""

from dataclasses import KW_ONLY, dataclass, field, replace
from types import ModuleType
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from elmbench.estimators.adaptive.regressor import AdaptiveELMRegressor
from elmbench.estimators.base.calibrated import CalibratedClassifier
from elmbench.estimators.base.classifier import codes_of, with_lone_rows_doubled
from elmbench.estimators.base.estimator import TARGETS
from elmbench.estimators.base.inputs import read_inputs
from elmbench.solvers.adaptive.metric import ROWS_FOR_FULL, Ingredients
from elmbench.solvers.adaptive.outputs.duplicates import DuplicateCounts, fit_duplicate_counts
from elmbench.solvers.adaptive.outputs.odds import Odds, chances_of, fit_odds
from elmbench.solvers.adaptive.sample import Sample
from elmbench.solvers.arrays import TINY, Array, row_blocks
from elmbench.solvers.samples.groups import groups_at
from elmbench.solvers.samples.rows import Rows, weights_at
from elmbench.solvers.threads import in_order, threads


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
    {shared: class_weight}
    copies : {"merge", "keep"}, default="merge"
        "merge" turns accidental duplicates into one weighted row, so that validation leaves them out together.
    {shared: n_jobs}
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
    {shared: n_features_in_, feature_names_in_}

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
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = AdaptiveELMRegressor
    _ingredients = Ingredients(boxes=False, logarithm=False, even_indicators=True, aimed_steps=True, duplicates=True)
    #: Released pickles have the base class's logistic model instead.
    _odds: Odds | None = field(default=None, init=False)
    _duplicates: DuplicateCounts | None = field(default=None, init=False)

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
        self._duplicates = None
        if use.duplicates and rows.groups is None:  # a row's duplicates are of its own group, which a new row lacks
            self._duplicates = fit_duplicate_counts(
                rows._replace(X=twin._informative(rows.X[:])), scored, chances_of(logits)
            )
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
            loops = ensemble.loops(block := inputs[rows])
            step_inputs, viewed = self._step_inputs(block, loops)
            outputs = self.regressor_.target_scaler_.inverse(ensemble.blended(viewed, loops))
            return odds.logits(step_inputs, outputs, loops)

        with threads(self.n_jobs):
            logits = np.concatenate(list(in_order(logits_of, row_blocks(len(inputs), self.twin._block_rows))))
        if self._duplicates is not None:
            logits = np.log(
                self._duplicates.updated(self.regressor_._informative(inputs[:]), chances_of(logits)) + TINY
            )
        elif logits.shape[1] == 1:
            logits = np.hstack([np.zeros_like(logits), logits])
        with np.errstate(divide="ignore"):  # a class of weight 0 gets the probability 0
            return chances_of(logits + np.log(self._prior_shift))

    def _training_data(self) -> set[str]:
        return super()._training_data() | ({TARGETS} if self._duplicates else set())

    def _ingredients_for(self, rows: Rows) -> Ingredients:
        """A full metric would learn a rare class by heart, so it takes enough rows outside the largest class."""
        minority = len(rows.Y) - np.bincount(codes_of(rows)).max()
        use = self._ingredients
        if 2 * minority < ROWS_FOR_FULL * rows.X.shape[1]:
            use = replace(use, full_metric=False)
        return (
            use
            if self.effort == "full"
            else replace(use, steps_on_target=False, steps_on_errors=False, duplicates=False)
        )

    def _step_inputs(self, X: Array, loops: ModuleType | None = None) -> tuple[Array, list[Array]]:
        """For raw rows: what the steps see, and the bumps' views."""
        X, filler = self.regressor_._informative(X), self.regressor_.ensemble_.inputs
        viewed = filler(X, loops)
        return filler.for_steps(X, viewed), viewed
