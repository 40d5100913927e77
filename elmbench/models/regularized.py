"""The Regularized ELM of Deng, Zheng and Chen."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from elmbench.models.base import check_choice
from elmbench.models.mixed import MixedLayerRegressor
from elmbench.solvers.arrays import Array
from elmbench.solvers.draw import KERNELS
from elmbench.solvers.ridge import RidgePath, robust_weights


class RegularizedELMRegressor(MixedLayerRegressor):
    """Minimises Σ(dᵢeᵢ)² + λ‖w‖² (Miche et al., Eq. 17, whose λ is our 1/λ), with λ by leave-one-out error.

    Parameters
    ----------
    n_neurons, kernels, init, standardize, random_state : as for `OPELMRegressor`.
    weighted : fit again with weights dᵢ that silence the rows where a first fit was far off.

    Attributes
    ----------
    lambda_ : the penalty on the weights of `hidden_output`.
    row_weights_ : (n,) the dᵢ.
    """

    def __init__(
        self,
        n_neurons: int = 100,
        *,
        weighted: bool = True,
        kernels: Sequence[str] = KERNELS,
        init: str = "paper",
        standardize: bool = True,
        random_state: Any = None,
    ) -> None:
        self.n_neurons = n_neurons
        self.weighted = weighted
        self.kernels = kernels
        self.init = init
        self.standardize = standardize
        self.random_state = random_state

    def check_params(self) -> None:
        super().check_params()
        check_choice("weighted", self.weighted, (True, False))

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        design = self._draw(X, Y, rng)
        self.n_neurons_ = len(self.layer_)
        self._keep(design, np.arange(self.n_neurons_))
        H = design.matrix(np.arange(self.n_neurons_))
        self._solve(H, Y, np.ones(len(X)))
        if self.weighted:
            self._solve(H, Y, robust_weights((Y - H @ self.output_weights_ - self.output_bias_)[:, 0]))

    def _solve(self, H: Array, Y: Array, row_weights: Array) -> None:
        path = RidgePath(H, Y, row_weights**2)
        self.lambda_, self.row_weights_ = path.best_penalty(), row_weights
        self.output_weights_, self.output_bias_ = path.solve(self.lambda_)
