"""Step neurons, for targets that follow thresholds and rules. They are added a group at a time, as in boosting.

A group is a few steps "input j is above t", picked from random candidates. It has a neuron for each pattern of their
outcomes. A row excites one neuron of a group, so the group's ridge weights are one division each.
"""

from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from elmbench.solvers.adaptive.losses import Loss
from elmbench.solvers.adaptive.sample import Sample
from elmbench.solvers.arrays import TINY, Array, Indices, Mask, row_blocks
from elmbench.solvers.samples.groups import fold_of_groups

_STEPS = 6
_NEURONS = 2**_STEPS
#: A round draws so many candidates, and compares them on at most so many rows.
_CANDIDATES, _COMPARED_ROWS = 64, 2048
#: One threshold in this many lies anywhere in its input's range; the second number holds for aimed ones.
_ANYWHERE, _ANYWHERE_IF_AIMED = 2, 4
#: More outputs than this are compared along so many random mixtures of them.
_MIXTURES = 3
#: Gains within this share of each other are told apart by chance, and not by the processor's rounding.
_TIE = 1e-6
#: The rounds end when the left-out rows' loss has not fallen to this share for a while.
_REQUIRED_RATIO = 0.999
#: A prediction takes so many pairs of a group and a row at once, which keeps them in the processor's cache.
_BLOCK_CELLS = 2**15


class Schedule(NamedTuple):
    """A group's ridge `penalty`, the `rate` that shrinks its weights, the most `rounds`, and those without gain.

    Each of the `folds` leaves out other rows, and has groups of its own. A prediction is their mean. `aimed` thresholds
    lie near rows with large errors, and so at the border of a rare class, which evenly drawn rows seldom come near.
    """

    penalty: float
    rate: float
    rounds: int
    patience: int
    folds: int = 4
    aimed: bool = False


class Steps(NamedTuple):
    """g groups of s steps: their `inputs` and `thresholds` (g, s), and their neurons' `weights` (g, 2ˢ, q)."""

    inputs: Indices
    thresholds: Array
    weights: Array

    @property
    def n_neurons(self) -> int:
        return len(self.weights) * _NEURONS

    def predict(self, Z: Array, loops: ModuleType | None = None) -> Array:
        """Shape (n, q), by the compiled `loops` if they are given."""
        columns, q = np.ascontiguousarray(Z.T, dtype=self.thresholds.dtype), self.weights.shape[2]
        if loops:
            return loops.summed_steps(columns, self.inputs, self.thresholds, self.weights).T
        total = np.zeros((len(Z), q))
        for groups in row_blocks(len(self.weights), max(1, _BLOCK_CELLS // len(Z))):
            excited = _excited(columns, self.inputs[groups], self.thresholds[groups])
            total += self.weights[groups].reshape(-1, q).take(excited, axis=0).sum(axis=0)
        return total


def fit_steps(
    sample: Sample, start: Array, loss: Loss, schedule: Schedule, rng: np.random.RandomState
) -> tuple[Steps, Array]:
    """Steps to add to the outputs `start` (n, q), and that sum for each row from the fold that left it out."""
    folds = _Folds(sample, start, loss, schedule.folds)
    rounds: list[Steps] = []
    best, lowest, best_outputs = 0, loss.total(start.T, sample.Y.T, sample.each_weight), start
    while len(rounds) < min(schedule.rounds, best + schedule.patience):
        rounds.append(folds.add_groups(schedule, rng))
        outputs = folds.left_out()
        if (current := loss.total(outputs, sample.Y.T, sample.each_weight)) < lowest * _REQUIRED_RATIO:
            best, lowest, best_outputs = len(rounds), current, outputs.T.astype(np.float64)
    kept = best * schedule.folds
    inputs, thresholds, weights = (np.concatenate(parts)[:kept].copy() for parts in zip(*rounds, strict=True))
    return Steps(inputs, thresholds, weights / schedule.folds), best_outputs


def _excited(columns: Array, inputs: Indices, thresholds: Array) -> Indices:
    """For rows as `columns` (d, n): the neuron (g, n) that each excites in each group, numbered through all groups."""
    above = (columns[inputs] > thresholds[:, :, None]).view(np.uint8)
    patterns = np.einsum("gsn,s->gn", above, 2 ** np.arange(_STEPS, dtype=np.uint8))
    return patterns + _NEURONS * np.arange(len(inputs))[:, None]


class _Folds:
    """The outputs (q, folds, n) so far. In each fold a share of the rows has the weight 0."""

    def __init__(self, sample: Sample, start: Array, loss: Loss, n_folds: int) -> None:
        n, dtype = len(sample.Y), sample.precision
        self._loss, self._columns = loss, np.ascontiguousarray(sample.Z.T, dtype=dtype)
        self._lowest, self._highest = self._columns.min(axis=1), self._columns.max(axis=1)
        # An input with more values has more thresholds to try. A constant one keeps a chance, in case all are.
        odds = np.log2([len(np.unique(column[:_COMPARED_ROWS])) for column in self._columns]) + TINY
        self._chances = odds / odds.sum()
        self._Y = np.ascontiguousarray(sample.Y.T[:, None], dtype=dtype)
        self._outputs = np.repeat(start.T[:, None], n_folds, axis=1).astype(dtype, order="C")
        # Dealt in the targets' order, so that every fold has its part of each class, or of the extremes.
        fold = np.argsort(np.lexsort(sample.Y.T)) % n_folds
        if sample.groups is not None:
            fold = fold_of_groups(sample.groups, n_folds, sample.Y)
        self._weights = ((fold != np.arange(n_folds)[:, None]) * sample.each_weight).astype(dtype)
        self._left_out = fold * n + np.arange(n)

    def left_out(self) -> Array:
        """Shape (q, n)."""
        return self._outputs.reshape(len(self._outputs), -1).take(self._left_out, axis=1)

    def _candidates(self, residuals: Array, aimed: bool, rng: np.random.RandomState) -> tuple[Indices, Array]:
        """Inputs and thresholds. Some of these lie anywhere in the input's range, the others between two rows."""
        inputs, n = rng.choice(len(self._columns), _CANDIDATES, p=self._chances), self._columns.shape[1]
        if aimed:
            errors = np.abs(residuals).sum(axis=(0, 1), dtype=np.float64) + TINY
            rows = rng.choice(n, (2, _CANDIDATES), p=errors / errors.sum())
        else:
            rows = rng.randint(n, size=(2, _CANDIDATES))
        one, other = self._columns[inputs, rows]
        anywhere = slice(None, None, _ANYWHERE_IF_AIMED if aimed else _ANYWHERE)
        one[anywhere], other[anywhere] = self._lowest[inputs[anywhere]], self._highest[inputs[anywhere]]
        return inputs, one + rng.uniform(size=_CANDIDATES).astype(one.dtype) * (other - one)

    def add_groups(self, schedule: Schedule, rng: np.random.RandomState) -> Steps:
        """One group for each fold, with the weights of a Newton step."""
        q, n_folds, n = self._outputs.shape
        residuals, curvatures = self._loss.derivatives(self._outputs, self._Y, self._weights)
        inputs, thresholds = self._candidates(residuals, schedule.aimed, rng)

        first = rng.randint(max(n - _COMPARED_ROWS, 0) + 1)
        rows = slice(first, first + _COMPARED_ROWS)
        compared = residuals[:, :, rows]
        if q > _MIXTURES:
            compared = np.tensordot(rng.choice([-1, 1], (_MIXTURES, q)).astype(compared.dtype), compared, 1)
        terms = np.concatenate([curvatures[:, :, rows].sum(axis=0, keepdims=True), compared])
        picked = best_steps(self._columns[inputs, rows] > thresholds[:, None], terms, schedule.penalty, rng)

        excited = _excited(self._columns, inputs[picked], thresholds[picked])
        weights = schedule.rate * _sums(residuals, excited) / (_sums(curvatures, excited) + schedule.penalty)
        self._outputs += weights.astype(self._outputs.dtype).take(excited, axis=1)
        return Steps(inputs[picked], thresholds[picked], weights.T.reshape(n_folds, _NEURONS, q))


def _sums(values: Array, excited: Indices) -> Array:
    """From (q, folds, n) to the sum for each neuron, (q, folds × neurons)."""
    return np.array([np.bincount(excited.ravel(), one.ravel(), len(excited) * _NEURONS) for one in values])


def best_steps(above: Mask, terms: Array, penalty: float, rng: np.random.RandomState) -> Indices:
    """For each fold, the candidates (folds, s) that in turn do most to raise Σ residuals² / (curvature + penalty).

    The sum is over the cells into which the steps so far cut the rows. `above` (c, n) has the candidates' outcomes.
    `terms` (1 + q, folds, n) has the rows' curvatures, and then their residuals.
    """
    (n_terms, n_folds, n), c = terms.shape, len(above)
    # A last candidate that every row is above gives each cell's total.
    outcomes = np.ones((c + 1, n), terms.dtype)
    outcomes[:c] = above
    chance = 1 + _TIE * rng.uniform(size=c)

    picked = np.empty((n_folds, _STEPS), np.intp)
    places = np.arange(n_folds * n)  # of each fold's rows in an array (cells, folds, n)
    sums: Any = (terms @ outcomes.T)[:, None]  # (1 + q, cells, folds, c + 1)
    for step in range(_STEPS):
        sides = np.concatenate([sums, sums[..., c:] - sums], axis=1)
        gains = (np.square(sides[1:]).sum(axis=0) / (np.abs(sides[0]) + penalty)).sum(axis=0)
        picked[:, step] = (gains[:, :c] * chance).argmax(axis=1)
        if step < _STEPS - 1:
            # Only the rows above the new step are summed again; the others are the difference.
            moved, n_cells = above[picked[:, step]].ravel(), 2**step
            spread = np.zeros((n_terms, n_cells * n_folds * n), terms.dtype)
            for row, values in zip(spread, terms, strict=True):
                row[places] = values.ravel() * moved
            upper = (spread.reshape(-1, n) @ outcomes.T).reshape(sums.shape)
            sums = np.concatenate([sums - upper, upper], axis=1)
            places += moved * (n_cells * n_folds * n)
    return picked
