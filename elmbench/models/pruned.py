"""OP-ELM and TROP-ELM: rank the neurons by MRSR, then keep as many as leave-one-out error favours."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from elmbench.models.base import LeaveOneOutRegressor, check_choice
from elmbench.models.mixed import MixedLayerRegressor
from elmbench.solvers import fast, reference
from elmbench.solvers.arrays import Array
from elmbench.solvers.design import Design
from elmbench.solvers.draw import KERNELS
from elmbench.solvers.ranking import Ranking, mrsr
from elmbench.solvers.ridge import Readout, gram_root
from elmbench.solvers.selection import Selection


class OPELMRegressor(MixedLayerRegressor, LeaveOneOutRegressor):
    """The optimally pruned ELM (Miche et al., 2011, section 2.2; PRESS is Eq. 18).

    Parameters
    ----------
    n_neurons : neurons to choose from, m. With n training rows at most n − 2 are drawn.
    kernels : the kinds of neuron, of "linear", "sigmoid" (tanh) and "gaussian".
    init : "paper" follows the authors' toolbox; "scaled" has gentler sigmoids and narrower Gaussians.
    solver : "fast", or "reference" for the paper's algorithm to the letter.
    standardize : whether to standardise the inputs by the training rows.
    random_state : seed of the hidden layer.

    Attributes
    ----------
    layer_ : all m neurons.
    ranking_ : (m,) their indices, best first.
    n_neurons_ : how many of them are kept.
    lambda_ : the ridge penalty on the weights of `hidden_output`; 0 for OP-ELM.
    loo_path_ : (m,) the leave-one-out MSE with 1, ..., m neurons, in the target's units.
    loo_mse_ : that of the kept model. It is optimistic as an estimate, since the ranking saw every row.
    output_weights_ : (n_neurons_, q) from `hidden_output` to the standardised targets.
    """

    def __init__(
        self,
        n_neurons: int = 100,
        *,
        kernels: Sequence[str] = KERNELS,
        init: str = "paper",
        solver: str = "fast",
        standardize: bool = True,
        random_state: Any = None,
    ) -> None:
        self.n_neurons = n_neurons
        self.kernels = kernels
        self.init = init
        self.solver = solver
        self.standardize = standardize
        self.random_state = random_state

    def check_params(self) -> None:
        super().check_params()
        check_choice("solver", self.solver, ("fast", "reference"))

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        design = self._draw(X, Y, rng)
        ranking = mrsr(design.gram, design.moments)
        if ranking.rank:
            chosen = self._select(design, ranking)
        else:  # every neuron is constant, which leaves the mean
            press = np.mean((Y / (1 - 1 / len(Y))) ** 2, axis=0)
            chosen = Selection(0.0, np.zeros((1, Y.shape[1])), np.tile(press, (len(self.layer_), 1)))

        self.ranking_, self.lambda_, self.output_weights_ = ranking.order, chosen.penalty, chosen.weights
        self.n_neurons_ = len(chosen.weights)
        self.loo_path_ = np.mean(chosen.loo_path * self.target_scaler_.scale**2, axis=1)
        self.loo_mse_ = float(self.loo_path_[self.n_neurons_ - 1])
        kept = ranking.order[: self.n_neurons_]
        self._keep(design, kept)
        self._gram, self.n_samples_seen_ = design.gram[kept][:, kept], len(X)

    def _select(self, design: Design, ranking: Ranking) -> Selection:
        if self.solver == "fast":
            return fast.select_unpenalised(design, ranking)
        return reference.select_unpenalised(design.matrix(ranking.order), design.Y, ranking.rank)

    def _readout(self, X: Array) -> Readout:
        return Readout(self._hidden(X), gram_root(self._gram, self.lambda_), self.output_weights_, self.n_samples_seen_)


class TROPELMRegressor(OPELMRegressor):
    """The Tikhonov-regularised OP-ELM (Miche et al., 2011, section 4.1; TR-PRESS is Eq. 19).

    It has the parameters and attributes of `OPELMRegressor`, and draws the same neurons from the same
    seed. The fast solver's `loo_path_` is at `lambda_`; the reference solver gives each size its own λ.

    Parameters
    ----------
    criterion : what the size and λ minimise: "press" (leave-one-out MSE) or "gcv".
    """

    def __init__(
        self,
        n_neurons: int = 100,
        *,
        kernels: Sequence[str] = KERNELS,
        init: str = "paper",
        solver: str = "fast",
        criterion: str = "press",
        standardize: bool = True,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            n_neurons, kernels=kernels, init=init, solver=solver, standardize=standardize, random_state=random_state
        )
        self.criterion = criterion

    def check_params(self) -> None:
        super().check_params()
        check_choice("criterion", self.criterion, ("press", "gcv"))

    def _select(self, design: Design, ranking: Ranking) -> Selection:
        if self.solver == "fast":
            return fast.select_penalised(design, ranking, self.criterion)
        return reference.select_penalised(design.matrix(ranking.order), design.Y, self.criterion)
