"""What step neurons minimise. Outputs and targets Y have the q outputs first, and the rows, like `weights`, last."""

from typing import Protocol

import numpy as np
from scipy.special import expit

from elmbench.solvers.arrays import Array


class Loss(Protocol):
    def total(self, outputs: Array, Y: Array, weights: Array) -> float:
        """The weighted sum over the rows."""

    def derivatives(self, outputs: Array, Y: Array, weights: Array) -> tuple[Array, Array]:
        """The total's first derivatives by the outputs, negated, and the second, which all outputs may share."""


class SquaredError:
    def total(self, outputs: Array, Y: Array, weights: Array) -> float:
        return float(np.sum(np.square(outputs - Y) @ weights)) / 2

    def derivatives(self, outputs: Array, Y: Array, weights: Array) -> tuple[Array, Array]:
        return (Y - outputs) * weights, weights[None]


class LogLoss:
    """The outputs are logits, and Y the classes' indicators. A single output stands for the second of two classes."""

    def total(self, outputs: Array, Y: Array, weights: Array) -> float:
        top = outputs.max(axis=0)
        normalisers = np.logaddexp(0, top) if len(Y) == 1 else top + np.log(np.exp(outputs - top).sum(axis=0))
        return float((normalisers - np.sum(Y * outputs, axis=0)) @ weights)

    def derivatives(self, outputs: Array, Y: Array, weights: Array) -> tuple[Array, Array]:
        chances = probabilities(outputs)
        return (Y - chances) * weights, chances * (1 - chances) * weights


def probabilities(logits: Array) -> Array:
    if len(logits) == 1:
        return expit(logits)
    odds = np.exp(logits - logits.max(axis=0))
    return odds / odds.sum(axis=0)
