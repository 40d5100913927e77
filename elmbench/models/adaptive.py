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
    """A blend of ELMs whose neurons are bumps on random training rows, in a metric learnt from the data.

    All output weights are in closed form, and every choice is made by leave-one-out error. X may hold NaN.

    Parameters
    ----------
    standardize : has no effect, since the model always scales the inputs in its own ways.
    random_state : seed of the neurons.

    Attributes
    ----------
    n_neurons_ : the neurons of all members in the blend.
    loo_mse_ : the blend's leave-one-out MSE in the target's units. It is optimistic on small sets.
    feature_importances_ : (d,) each standardised input's share of the fit's mean squared gradient.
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
    """`AdaptiveELMRegressor` as a classifier, with `class_weight` and `feature_importances_`. X may hold NaN."""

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
