"""What the estimators on OP-ELM's mixed hidden layer share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from elmbench.errors import ParameterError
from elmbench.estimators.base.estimator import ROWS, Regressor, check_choice, check_count
from elmbench.estimators.base.inputs import read_inputs
from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.elm.draw import INITS, KERNELS, draw_mixed
from elmbench.solvers.linear.design import Design
from elmbench.solvers.samples.rows import Rows


class MixedLayerRegressor(Regressor):
    """Equal `n_neurons`, `kernels`, `init` and seed give every subclass the same linear, tanh and Gaussian neurons."""

    n_neurons: int
    kernels: Sequence[str]
    init: str
    output_weights_: Array
    output_bias_: Array | float = 0.0
    _min_rows = 2

    def check_params(self) -> None:
        super().check_params()
        check_count("n_neurons", self.n_neurons)
        check_choice("init", self.init, INITS)
        if not isinstance(self.kernels, list | tuple | set) or not self.kernels:
            raise ParameterError("kernels", f"kernels must list some of {list(KERNELS)}, not {self.kernels!r}")
        for kernel in self.kernels:
            check_choice("kernels", kernel, KERNELS)

    def hidden_output(self, X: ArrayLike) -> Array:
        """The outputs (n, k) that `output_weights_` multiply, as the penalty sees them: centred and of unit
        variance on the training rows. For a pruned model these are the kept neurons, best first."""
        return self._hidden(self._held(read_inputs(self, X)[:]))

    def _draw(self, rows: Rows, rng: np.random.RandomState) -> Design:
        size = max(1, min(self.n_neurons, len(rows.Y) - 2))
        self.layer_ = draw_mixed(rows, self.input_scaler_, size, self.kernels, self.init, rng)
        return Design(self.layer_, rows.X, rows.Y, rows.weights)

    def _keep(self, design: Design, neurons: Indices) -> None:
        self._kept, self._places = self.layer_.subset(np.sort(neurons)), np.argsort(np.argsort(neurons))
        self._mean, self._gain = design.mean[neurons], design.gain[neurons]

    def _training_data(self) -> set[str]:
        return super()._training_data() | ({ROWS} if self._kept.has_centres else set())

    def _hidden(self, X: Array) -> Array:
        return (self._kept.outputs(X)[self._places].T - self._mean) * self._gain

    def _predict(self, X: Array) -> Array:
        return self._hidden(X) @ self.output_weights_ + self.output_bias_
