"""The ridge fits of all sizes at one λ, from one Cholesky factor.

With the neurons in ranked order, factor HᵀH + λI = LLᵀ. The leading k × k block of L is the factor of
the first k neurons. So with Z = H L⁻ᵀ and t = L⁻¹HᵀY, the model of size k has

    fit = Σ_{j≤k} zⱼ tⱼ        leverage = 1/n + Σ_{j≤k} zⱼ²

and running sums give the PRESS (Miche et al., Eq. 18 and 19) of every size for the price of one. With row
weights u the 1/n becomes u/n.
"""

from collections.abc import Callable

import numpy as np

from elmbench.solvers.arrays import BLOCK_ROWS, Array, Indices, Scratch, running_difference
from elmbench.solvers.linear.design import Design
from elmbench.solvers.linear.triangular import inverse_factor, lower_times
from elmbench.solvers.press.selection import LAMBDA_MAX, LAMBDA_MIN, MIN_SLACK, loo_residuals


class NestedRidge:
    """The models on the first 1, 2, ..., m of `neurons`, all with the penalty λ."""

    def __init__(self, design: Design, neurons: Indices, gram: Array, penalty: float) -> None:
        """`gram` (m, m) is the design's, in the order of `neurons`."""
        self.design, self.neurons, self.penalty = design, neurons, penalty
        self.inverse = inverse_factor(gram, penalty)
        self.t = self.inverse @ design.moments[neurons]
        #: Set by a screen that has treated every row exactly.
        self.known_press: Array | None = None

    @property
    def whitener(self) -> Array:
        """Maps the neurons' centred outputs to Zᵀ. Not kept, since a search holds the models of many λ."""
        return self.inverse * self.design.gain[self.neurons]

    def weights(self, size: int) -> Array:
        """Output weights (size, q) of one model."""
        return self.inverse[:size, :size].T @ self.t[:size]

    def degrees(self) -> Array:
        """Trace (m,) of each size's hat matrix: 1 + k − λ‖L⁻¹‖²."""
        return 1.0 + np.cumsum(1.0 - self.penalty * np.einsum("ij,ij->i", self.inverse, self.inverse))

    def squared_error(self, total: float) -> Array:
        """Each size's residual sum (m,) over all outputs, given ‖Y‖²: ‖Y‖² − ‖t‖² − λ‖weights‖²."""
        explained = np.cumsum(np.vecdot(self.t, self.t))
        for t in self.t.T:
            weights = np.multiply(self.inverse, t[:, None], order="C")
            running_difference(np.zeros(len(t)), weights)  # row k is now −weights(k + 1)
            explained += self.penalty * np.vecdot(weights, weights)
        return np.maximum(total - explained, 0.0)

    def residuals(
        self, whitener: Array, outputs: Array, Y: Array, mean_slack: Array, scratch: Scratch
    ) -> tuple[Array, Array]:
        """Residuals (m, q, b) and 1 − leverage (m, 1, b) of every size on b training rows.

        `whitener` (m, m) makes Zᵀ of the neurons' `outputs` (m, b), which are overwritten. Y (b, q) and `mean_slack`
        (b,) are the design's.
        """
        # Only a streamed design has longer blocks, and enough of them for threads to pay.
        Z = lower_times(whitener, outputs, long=BLOCK_ROWS + 1)
        # Fit and leverage lie side by side so that one running sum serves both.
        sums = scratch((len(Z), Y.shape[1] + 1, len(Y)))
        np.square(Z, out=sums[:, 0])
        np.multiply(Z[:, None], self.t[:, :, None], out=sums[:, 1:])
        running_difference(np.concatenate([mean_slack, *Y.T]), sums.reshape(len(Z), -1))
        return sums[:, 1:], sums[:, :1]

    def loo(self, residuals: Array, slack: Array, Y: Array, mean_slack: Array) -> Array:
        """Leave-one-out residuals (m, q, b) from what `residuals` returns, which is overwritten."""
        if slack[-1].min() > MIN_SLACK:  # leverage only grows with the size
            return np.divide(residuals, slack, out=residuals)
        smaller: Array = Y.T / mean_slack
        for k in range(len(residuals)):
            smaller = residuals[k] = loo_residuals(residuals[k], slack[k], smaller)
        return residuals

    def press(self) -> Array:
        """The exact leave-one-out MSE (m, q) of every size: one pass over the rows."""
        if self.known_press is not None:
            return self.known_press
        design, scratch, whitener = self.design, Scratch(), self.whitener

        def squared_errors(rows: slice, centred: Array) -> Array:
            Y, mean_slack = design.Y[rows], design.mean_slack(rows)
            loo = self.loo(*self.residuals(whitener, centred, Y, mean_slack, scratch), Y, mean_slack)
            return np.vecdot(loo, loo)

        return sum(design.map_centred(squared_errors, self.neurons), np.zeros_like(self.t)) / design.n


def least_penalised(factory: Callable[[float], NestedRidge], penalty: float = LAMBDA_MIN) -> NestedRidge:
    """The models at the smallest λ from `penalty` on that outweighs the rounding of HᵀH, which grows with the rows."""
    while True:
        try:
            return factory(penalty)
        except np.linalg.LinAlgError:
            if penalty >= LAMBDA_MAX:
                raise
            penalty *= 10
