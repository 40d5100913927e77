"""The fixed recurrent layer of an echo state network (Jaeger, 2001)."""

from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from elmbench.solvers.arrays import Array, row_blocks
from elmbench.solvers.elm.layer import ACTIVATIONS


@dataclass(frozen=True)
class Reservoir:
    """m neurons that read the first `n_steps` of d inputs in turn, from the state s = 0.

    With the input x, s becomes (1 − `leak`)·s + `leak`·tanh(`recurrent` s + `incoming` (x, 1)). The shapes are (m, m)
    and (m, 2). Its outputs are the d inputs and the last state.
    """

    recurrent: Array
    incoming: Array
    leak: float
    n_steps: int
    d: int

    @classmethod
    def draw(
        cls, m: int, d: int, n_steps: int, radius: float, leak: float, scale: float, rng: RandomState
    ) -> "Reservoir":
        """`radius` is the largest absolute eigenvalue of the recurrent weights."""
        recurrent = rng.standard_normal((m, m))
        recurrent *= radius / np.abs(np.linalg.eigvals(recurrent)).max()
        return cls(recurrent, scale * rng.uniform(-1, 1, (m, 2)), leak, n_steps, d)

    def __len__(self) -> int:
        return self.d + len(self.recurrent)

    def outputs(self, X: Array, out: Array | None = None) -> Array:
        """Shape (d + m, n)."""
        states = np.hstack([self._last_states(X[rows]) for rows in row_blocks(len(X), 256)])
        return np.concatenate([X.T, states], out=out)

    def _last_states(self, X: Array) -> Array:
        m, weights = len(self.recurrent), np.hstack([self.recurrent, self.incoming])
        stacked = np.zeros((m + 2, len(X)))
        stacked[m + 1] = 1.0
        states = stacked[:m]
        for inputs in X.T[: self.n_steps]:
            stacked[m] = inputs
            proposed = weights @ stacked
            ACTIVATIONS["tanh"](proposed)
            states += self.leak * (proposed - states)
        return states
