"""A perceptron with one tanh layer, trained by L-BFGS. It has scikit-learn's objective and starting weights.

scikit-learn's own loop spends most of a small fit outside the arithmetic, and a search makes dozens of fits.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from elmbench.solvers.arrays import Array

#: L-BFGS stops at a gradient of this size.
_TOLERANCE = 1e-6


class Perceptron(NamedTuple):
    """`hidden` (d + 1, m) and `output` (m + 1, q) are weights, with the biases in their last rows."""

    hidden: Array
    output: Array
    loss: float = np.nan
    n_iter: int = 0

    def outputs(self, Z: Array) -> Array:
        """Shape (n, q): predictions, or the classes' log odds up to a constant."""
        return np.tanh(Z @ self.hidden[:-1] + self.hidden[-1]) @ self.output[:-1] + self.output[-1]


class Objective:
    """The mean of half the squared error, or of the log loss, plus `decay`·‖weights‖²/2n.

    For `classes`, Y (n, q) holds their indicators; a single column is the second of two classes.
    """

    def __init__(
        self, Z: Array, Y: Array, weights: Array, size: int, decay: float, classes: bool, dtype: type = np.float32
    ) -> None:
        self._inputs: Array = np.vstack([Z.T, np.ones(len(Z))]).astype(dtype, order="C")
        self._activations: Array = np.ones((size + 1, len(Z)), dtype)
        self._Y, self._shares, self._classes = np.ascontiguousarray(Y.T), weights / weights.sum(), classes
        self.shapes = (len(self._inputs), size), (size + 1, Y.shape[1])
        self._decays = np.full(sum(a * b for a, b in self.shapes), decay / weights.sum())
        for layer in self.unpacked(self._decays):
            layer[-1] = 0.0

    def unpacked(self, packed: Array) -> tuple[Array, Array]:
        (rows, size), output_shape = self.shapes
        return packed[: rows * size].reshape(rows, size), packed[rows * size :].reshape(output_shape)

    def __call__(self, packed: Array) -> tuple[float, Array]:
        """The value and the gradient. Only the hidden layer is in single precision."""
        hidden, output = self.unpacked(packed.astype(self._inputs.dtype))
        tanh = self._activations[:-1]
        np.tanh(np.matmul(hidden.T, self._inputs, out=tanh), out=tanh)
        loss, errors = self._loss_and_errors((output.T @ self._activations).astype(np.float64))
        errors = errors.astype(tanh.dtype)
        on_output = self._activations @ errors.T
        slopes = np.subtract(1, np.square(tanh, out=tanh), out=tanh)
        if len(errors) == 1:  # the factors then go with the small matrices
            on_hidden = (self._inputs * errors) @ slopes.T * output[:-1, 0]
        else:
            on_hidden = self._inputs @ (slopes * (output[:-1] @ errors)).T
        pull = self._decays * packed
        return loss + float(pull @ packed) / 2, np.concatenate([on_hidden.ravel(), on_output.ravel()]) + pull

    def _loss_and_errors(self, outputs: Array) -> tuple[float, Array]:
        """The loss, and its derivatives (q, n) in the outputs."""
        if not self._classes:
            residuals = outputs - self._Y
            errors = residuals * self._shares
            return float(np.vdot(errors, residuals)) / 2, errors
        logs = log_probabilities(outputs.T).T
        indicators = np.vstack([1 - self._Y, self._Y]) if len(outputs) == 1 else self._Y
        errors = (np.exp(logs[-len(outputs) :]) - self._Y) * self._shares
        return -float(np.vdot(logs, indicators * self._shares)), errors


def log_probabilities(outputs: Array) -> Array:
    """Shape (n, k), from a perceptron's outputs. A single one is the log odds of the second of two classes."""
    return log_softmax(np.column_stack([np.zeros(len(outputs)), outputs]) if outputs.shape[1] == 1 else outputs, axis=1)


def train(objective: Objective, max_iter: int, seed: int) -> Perceptron:
    """From Glorot and Bengio's random start."""
    rng = np.random.RandomState(seed)
    start = [rng.uniform(-1, 1, rows * width) * np.sqrt(6 / (rows - 1 + width)) for rows, width in objective.shapes]
    options = {"maxiter": max_iter, "gtol": _TOLERANCE}
    found = minimize(objective, np.concatenate(start), method="L-BFGS-B", jac=True, options=options)
    return Perceptron(*objective.unpacked(found.x), float(found.fun), int(found.nit))
