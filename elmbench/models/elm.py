"""The plain extreme learning machine."""

from typing import Any

import numpy as np

from elmbench.models.base import MultiOutputRegressor, check_choice, check_count
from elmbench.solvers.arrays import Array, row_blocks
from elmbench.solvers.design import Design
from elmbench.solvers.draw import INITS, draw_plain
from elmbench.solvers.layer import ACTIVATIONS, HiddenLayer, Neurons
from elmbench.solvers.least_squares import LeastSquares
from elmbench.solvers.sizing import MAX_NEURONS, fit_best_size


class ELMRegressor(MultiOutputRegressor):
    """Huang's ELM: a random hidden layer and least-squares output weights (Miche et al., Eq. 1 to 3).

    Nothing is pruned or penalised, so it overfits when the rows hardly outnumber the neurons.

    Parameters
    ----------
    n_neurons : size of the hidden layer, or "auto" to keep the first of 200 that leave-one-out error favours.
    activation : "sigmoid" (logistic), "tanh", "threshold", "sine", "rbf" or "linear".
    init : "paper" draws weights on (−1, 1) and biases on (0, 1); "scaled" from N(0, 1/d) and N(0, 1).
    standardize : whether to standardise the inputs by the training rows.
    random_state : seed of the hidden layer.

    Attributes
    ----------
    layer_ : the hidden layer.
    n_neurons_ : its size.
    output_weights_, output_bias_ : shapes (n_neurons_, q) and (q,), for the standardised targets.
    """

    def __init__(
        self,
        n_neurons: int | str = 100,
        *,
        activation: str = "sigmoid",
        init: str = "paper",
        standardize: bool = True,
        random_state: Any = None,
    ) -> None:
        self.n_neurons = n_neurons
        self.activation = activation
        self.init = init
        self.standardize = standardize
        self.random_state = random_state

    def check_params(self) -> None:
        super().check_params()
        check_count("n_neurons", self.n_neurons, others=("auto", None))
        check_choice("activation", self.activation, ACTIVATIONS)
        check_choice("init", self.init, INITS)

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        self.layer_ = self._draw(X, rng)
        self._fit_output(self.layer_, X, Y)

    def _draw(self, X: Array, rng: np.random.RandomState) -> HiddenLayer:
        size = min(MAX_NEURONS, max(1, len(X) - 2)) if isinstance(self.n_neurons, str | None) else self.n_neurons
        return draw_plain(X, self.input_scaler_, size, self.activation, self.init, rng)

    def _fit_output(self, neurons: Neurons, X: Array, Y: Array) -> None:
        if isinstance(self.n_neurons, str | None) and len(X) > 1:
            self.output_weights_, self.output_bias_, _ = fit_best_size(Design(neurons, X, Y))
            self.layer_ = self.layer_.subset(np.arange(len(self.output_weights_)))
        else:
            problem = LeastSquares(len(neurons), Y.shape[1])
            for rows in row_blocks(len(X)):
                problem.add(neurons.outputs(X[rows]), Y[rows])
            self.output_weights_, self.output_bias_ = problem.solve()
        self.n_neurons_ = len(self.layer_)

    def _predict(self, X: Array) -> Array:
        return self.layer_.outputs(X).T @ self.output_weights_ + self.output_bias_
