"""Multi-ELM: an ELM for rows with missing inputs."""

from typing import Any

import numpy as np

from elmbench.errors import ParameterError
from elmbench.models.base import TakesNaN, check_choice, check_count
from elmbench.models.elm import ELMRegressor
from elmbench.solvers.arrays import Array
from elmbench.solvers.gaussian import InputModel
from elmbench.solvers.layer import Columns
from elmbench.solvers.multi import FORMS, fit_missing_model, hidden_outputs
from elmbench.solvers.pickles import upgraded


class MultiELMRegressor(TakesNaN, ELMRegressor):
    """The Multi-ELM of Chi et al. (2021). X may hold NaN; on complete data this is `ELMRegressor`.

    The primary hidden layer's outputs for an incomplete row are H = Hᶜ + Hᵐ (Eq. 3): the part that the
    known inputs give, plus a secondary ELM's estimate of the rest. It has `ELMRegressor`'s parameters and
    attributes, and draws the same layer from the same seed.

    Parameters
    ----------
    n_secondary : neurons of each secondary ELM, or "auto" to choose by leave-one-out error.
    form : "residual" defines Hᵐ as H − Hᶜ; "paper" is Eq. 2 as printed, which needs a linear activation to hold.
    learn_from : "complete" rows, by a secondary ELM for each pattern of holes; or "all" rows, by one normal
        model of the inputs. "auto" takes "complete" if a tenth of the rows, and 10 for each input, are
        complete and span the range of the others; the printed form needs only 10 complete rows.
    n_jobs : threads that build secondary ELMs. It changes no result.

    Attributes
    ----------
    learn_from_ : "complete" or "all".
    n_secondary_ : the secondary ELMs' size; 0 if there are none.
    empty_columns_ : the inputs never observed in training. Nothing is known of them, so `predict` ignores them.
    """

    # Long blocks, since a pattern that is not kept is learnt again for each block that has it.
    _block_rows = 65_536

    def __init__(
        self,
        n_neurons: int | str = 100,
        *,
        n_secondary: int | str = "auto",
        form: str = "residual",
        learn_from: str = "auto",
        activation: str = "sigmoid",
        init: str = "paper",
        standardize: bool = True,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            n_neurons, activation=activation, init=init, standardize=standardize, random_state=random_state
        )
        self.n_secondary = n_secondary
        self.form = form
        self.learn_from = learn_from
        self.n_jobs = n_jobs

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(upgraded(MultiELMRegressor, state))

    def check_params(self) -> None:
        super().check_params()
        check_count("n_secondary", self.n_secondary, others=("auto", None))
        check_choice("form", self.form, FORMS)
        check_choice("learn_from", self.learn_from, ("auto", "complete", "all"))
        if self.n_jobs not in (None, -1):
            check_count("n_jobs", self.n_jobs)
        if self.form == "paper" and self.learn_from == "all":
            raise ParameterError("form", "form='paper' learns from complete rows, so learn_from cannot be 'all'")
        if self.form == "paper" and self.activation == "rbf":
            raise ParameterError("form", "form='paper' splits a weighted sum, which an 'rbf' neuron does not have")

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        self.empty_columns_ = np.flatnonzero(np.isnan(X).all(axis=0))
        X = self._without_empty_columns(X)
        self.layer_ = self._drawn = self._draw(X, rng)
        self._kept: dict[bytes, Array] = {}
        sizes = None if isinstance(self.n_secondary, str | None) else (int(self.n_secondary),)
        self._missing_model = fit_missing_model(self._drawn, X, self.form, self.learn_from, sizes, rng)
        if isinstance(self._missing_model, InputModel):
            self.learn_from_, self.n_secondary_ = "all", 0
        else:
            self.learn_from_, self.n_secondary_ = "complete", self._missing_model.size
        if np.isnan(X).any():
            self._fit_output(Columns(len(self._drawn)), self._hidden(X, keep=True), Y)
        else:
            self._fit_output(self._drawn, X, Y)

    def _outputs(self, X: Array) -> Array:
        return self._hidden(self._without_empty_columns(X))[:, : self.n_neurons_]

    def _without_empty_columns(self, X: Array) -> Array:
        if self.empty_columns_.size:
            X = X.copy()
            X[:, self.empty_columns_] = 0.0
        return X

    def _hidden(self, X: Array, keep: bool = False) -> Array:
        return hidden_outputs(self._drawn, self._missing_model, X, self.form, self._kept, keep=keep, n_jobs=self.n_jobs)
