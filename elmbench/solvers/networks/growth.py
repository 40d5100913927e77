"""Networks that gain one sigmoid neuron at a time, and the size at which to stop them.

A row of weight 0 takes no part in a fit but still has a residual. That is how rows are held out.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from math import ceil
from typing import Any

import numpy as np
from numpy.random import RandomState
from scipy.linalg import solve_triangular

from elmbench.solvers.arrays import TINY, Array, Indices, Mask
from elmbench.solvers.elm.layer import ACTIVATIONS
from elmbench.solvers.linear.design import Design
from elmbench.solvers.networks.readout import LeftOut, Network, fit_ridge, layer_of
from elmbench.solvers.press.grouped import FoldErrors
from elmbench.solvers.press.selection import LAMBDA_MIN, MIN_SLACK, best_size
from elmbench.solvers.samples.groups import fold_of_groups, held_out_in_turn
from elmbench.solvers.samples.rows import Rows

#: A neuron is dependent if the earlier ones leave less than this share of its squared length.
_DEPENDENT = 1e-12
#: Validation ends when so many neurons in a row have not lowered the error.
_PATIENCE = 30
#: Cross-validation has so many folds, and uses as many of them as it takes to hold out the second number of rows.
_FOLDS, _HELD_ROWS = 5, 1000


class Growing:
    """I-ELM's fit: a new neuron h gets the weight eᵀh/hᵀh for the `residual` e (n, q), and keeps it."""

    def __init__(self, rows: Rows, capacity: int) -> None:
        self.X, self.weights = rows.X, rows.each_weight
        self.neurons: list[Array] = []
        self._coefficients = [np.average(rows.Y, axis=0, weights=self.weights)]
        self.residual = rows.Y - self._coefficients[0]

    def outputs(self, neurons: Array) -> Array:
        """Shape (c, n), for neurons (c, d + 1)."""
        sums = neurons[:, :-1] @ self.X.T
        sums += neurons[:, -1:]
        ACTIVATIONS["sigmoid"](sums)
        return sums

    def explained(self, H: Array) -> Array:
        """(eᵀh)²/hᵀh (c, q) for each row h of H (c, n) and each output's residual e."""
        squares = np.square(H) @ self.weights
        return (H @ (self.weights[:, None] * self.residual)) ** 2 / np.maximum(squares, TINY)[:, None]

    def add(self, neuron: Array) -> None:
        self._take(neuron, self.outputs(neuron[None])[0])

    def network(self) -> Network:
        coefficients = self._solved()
        neurons = np.reshape(self.neurons, (-1, self.X.shape[1] + 1))
        return Network(layer_of(neurons, "sigmoid"), coefficients[1:], coefficients[0])

    def _take(self, neuron: Array, direction: Array) -> None:
        weighted = direction * self.weights
        self.neurons.append(neuron)
        self._coefficients.append(weighted @ self.residual / max(float(weighted @ direction), TINY))
        self.residual -= np.outer(direction, self._coefficients[-1])

    def _solved(self) -> Array:
        """The intercept and the output weights, (1 + m, q)."""
        return np.array(self._coefficients)


class Refitting(Growing):
    """The least-squares fit on all neurons so far, without solving again.

    It is the same update along the part of h that the earlier neurons do not explain. Those parts are the
    orthogonal rows of Q in [1, H]ᵀ = LQ, where L has a unit diagonal.
    """

    def __init__(self, rows: Rows, capacity: int) -> None:
        super().__init__(rows, capacity)
        self._Q, self._L, self._squares = (
            np.empty((capacity + 1, len(rows.Y))),
            np.eye(capacity + 1),
            np.ones(capacity + 1),
        )
        self._Q[0], self._squares[0] = 1.0, self.weights.sum()
        self._leverage = self.weights / self.weights.sum()

    def unexplained(self, H: Array) -> tuple[Array, Array]:
        """What is left (c, n) of the rows of H after the neurons so far, and their coefficients on Q."""
        size = len(self.neurons) + 1
        coefficients = (H * self.weights) @ self._Q[:size].T / self._squares[:size]
        return H - coefficients @ self._Q[:size], coefficients

    def are_new(self, parts: Array, H: Array) -> Mask:
        """Whether the `parts` that are left of the outputs H are more than rounding."""
        return np.square(parts) @ self.weights > _DEPENDENT * np.maximum(np.square(H) @ self.weights, _DEPENDENT)

    def add(self, neuron: Array) -> None:
        """A dependent neuron changes nothing, and is not kept."""
        h, size = self.outputs(neuron[None]), len(self.neurons) + 1
        part, first = self.unexplained(h)
        [part], second = self.unexplained(part)  # removes what rounding left
        if not self.are_new(part, h[0]):
            return
        square = part**2 @ self.weights
        self._Q[size], self._L[size, :size], self._squares[size] = part, first + second, square
        self._leverage += self.weights * part**2 / square
        self._take(neuron, part)

    @property
    def loo_residual(self) -> Array:
        """Exact if the neurons were drawn without a look at the targets. A row that is fitted exactly has none."""
        slack = 1 - self._leverage
        return self.residual / slack[:, None] if slack.min() > MIN_SLACK else np.full_like(self.residual, np.inf)

    def _solved(self) -> Array:
        size = len(self.neurons) + 1
        return solve_triangular(self._L[:size, :size].T, np.array(self._coefficients), unit_diagonal=True)


#: The next neuron (d + 1,) for a fit, or None if there is none.
Propose = Callable[..., Array | None]


def steps(fit: Growing, propose: Propose, rng: RandomState) -> Iterator[Growing]:
    """The fit as it is, and after each further proposal."""
    yield fit
    while (neuron := propose(fit, rng)) is not None:
        fit.add(neuron)
        yield fit


def grown(kind: type[Growing], propose: Propose, rows: Rows, size: int, rng: RandomState) -> Network:
    *_, fit = islice(steps(kind(rows, size), propose, rng), size + 1)
    return fit.network()


def leave_one_out(propose: Propose, rows: Rows, sizes: range, rng: RandomState) -> tuple[int, LeftOut]:
    """The best of `sizes` for a `Refitting` fit whose neurons are random."""
    fit, everyone = Refitting(rows, sizes[-1]), np.arange(len(rows.Y))
    if rows.groups is not None:
        return _leave_groups_out([propose(fit, rng) for _ in range(sizes[-1])], rows, rows.groups, sizes)
    return _best((LeftOut(everyone, rows.Y - fit.loo_residual) for _ in steps(fit, propose, rng)), rows, sizes)


def _leave_groups_out(neurons: list[Any], rows: Rows, groups: Indices, sizes: range) -> tuple[int, LeftOut]:
    layer = layer_of(np.array(neurons), "sigmoid")
    errors = FoldErrors(Design(layer, rows.X, rows.Y, rows.weights), np.arange(len(layer)), groups)(LAMBDA_MIN)
    size = sizes[best_size(errors[sizes[0] - 1 :].mean(axis=1)) - 1]
    return size, fit_ridge(layer.subset(np.arange(size)), rows, np.array([LAMBDA_MIN]))[1]


def cross_validate(
    kind: type[Growing], propose: Propose, rows: Rows, sizes: range, rng: RandomState
) -> tuple[int, LeftOut]:
    """The best of `sizes`, by fits that grow side by side. It serves where leave-one-out error is not exact."""
    n = len(rows.Y)
    order = rng.permutation(n)
    order = order[np.lexsort(rows.Y[order].T)]  # dealt in this order, each class is spread over the folds
    folds = [order[first::_FOLDS] for first in range(min(_FOLDS, n))]
    if rows.groups is not None:
        folds = [held for _, held in held_out_in_turn(fold_of_groups(rows.groups, _FOLDS, rows.Y))]
    folds = [folds[place] for place in rng.permutation(len(folds))[: ceil(_FOLDS * _HELD_ROWS / n)]]
    held, growing = np.concatenate(folds), []
    for fold in folds:
        weights = rows.each_weight.copy()
        weights[fold] = 0
        growing.append(steps(kind(rows._replace(weights=weights), sizes[-1]), propose, rng))

    def left_out(fits: tuple[Growing, ...]) -> LeftOut:
        residuals = [fit.residual[fold] for fit, fold in zip(fits, folds, strict=True)]
        return LeftOut(held, rows.Y[held] - np.concatenate(residuals))

    return _best(map(left_out, zip(*growing, strict=False)), rows, sizes)


def _best(by_size: Iterator[LeftOut], rows: Rows, sizes: range) -> tuple[int, LeftOut]:
    """`by_size` starts at no neuron. If the error is undefined before `sizes` begin, the last one stands for them."""
    best_size, best = sizes[0], next(by_size)
    for size, left_out in enumerate(islice(by_size, sizes[-1]), 1):
        error = left_out.error(rows)
        if not np.isfinite(error) or size - best_size > _PATIENCE:
            break
        if size <= sizes[0] or error < best.error(rows):
            best_size, best = max(size, sizes[0]), left_out
    return best_size, best
