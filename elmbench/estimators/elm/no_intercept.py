"""The ELM that we infer behind the TROP-ELM paper's Table 2. It explains that row, and is no model to use."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from elmbench.estimators.base.estimator import MultiOutputRegressor, check_count
from elmbench.solvers.arrays import Array
from elmbench.solvers.elm.layer import HiddenLayer
from elmbench.solvers.samples.rows import Rows

#: The best of about twenty recipes that were tried against the printed row.
_WEIGHT_RANGE, _BIAS_RANGE = (-2.5, 2.5), (-1, 1)


@dataclass(eq=False, repr=False)
class NoInterceptELMRegressor(MultiOutputRegressor):
    """Miche et al., Eq. 1 to 3, as they stand: β = H†y for the uncentred target, with no intercept.

    The neurons are tanh, with weights uniform on (−2.5, 2.5) and biases on (−1, 1). They must make up the target's mean
    between them, which costs most where that mean is large beside the noise. The arguments are `ELMRegressor`'s.
    """

    n_neurons: int = 100
    _: KW_ONLY
    standardize: bool = True
    copies: str = "merge"
    random_state: Any = None

    def check_params(self) -> None:
        super().check_params()
        check_count("n_neurons", self.n_neurons)

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        m = self.n_neurons_ = self.n_neurons
        weights = [rng.uniform(*_WEIGHT_RANGE, (m, rows.X.shape[1])), rng.uniform(*_BIAS_RANGE, m), np.zeros(m)]
        self.layer_ = HiddenLayer(self.input_scaler_, np.column_stack(weights), ("tanh",) * m)
        root = np.sqrt(rows.each_weight)[:, None]
        H, Y = self.layer_.outputs(rows.X).T, self.target_scaler_.inverse(rows.Y)
        self.output_weights_ = np.linalg.lstsq(H * root, Y * root)[0]

    def _predict(self, X: Array) -> Array:
        return self.target_scaler_.transform(self.layer_.outputs(X).T @ self.output_weights_)
