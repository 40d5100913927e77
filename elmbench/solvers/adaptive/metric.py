"""The bumps' shapes, learnt in a few cheap rounds from the gradients of small fits."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from elmbench.solvers.adaptive.bumps import Bumps, Shape
from elmbench.solvers.adaptive.member import Member, fit_member
from elmbench.solvers.arrays import Array

_SEARCH_ROWS, _SEARCH_NEURONS = 3000, 160
_ROUNDS, _POWER = 4, 0.75
#: Below this many rows a learnt metric is unsure, so shapes without one are kept too.
_FEW_ROWS = 1000
#: A full metric has about d²/2 numbers, so it is tried only with this many rows an input.
_ROWS_FOR_FULL = 15


@dataclass(frozen=True)
class Ingredients:
    """What the model is made of. Only the ablation in `benchmarks/` turns any of it off."""

    input_scales: bool = True
    full_metric: bool = True
    ranks: bool = True
    boxes: bool = True
    growth: bool = True
    logarithm: bool = True


class Trial(NamedTuple):
    error: float
    shape: Shape
    member: Member


def find_shapes(Z: Array, Y: Array, use: Ingredients) -> list[Shape]:
    """The shapes that deserve a full fit. The caller has shuffled the rows."""
    (n, d), search = Z.shape, _Search(Z, Y)
    plain = search.best_width(search.attempt(Shape(normalised(np.eye(d), Z), 2.0)))
    scaled = search.learn_metric(plain, full=False) if use.input_scales else plain
    trials = [search.best_order(search.best_width(scaled))]
    if (
        use.full_metric
        and d > 1
        and n >= _ROWS_FOR_FULL * d
        and (turned := search.learn_metric(scaled, full=True)) is not scaled
    ):
        trials.append(search.best_order(search.best_width(turned)))
    starts = [scaled]
    if n < _FEW_ROWS:
        trials.append(plain)
        starts.append(plain)
    if use.boxes:
        trials += [search.best_width(search.attempt(Shape(start.shape.metric, 2.0, 0, boxy=True))) for start in starts]
    return [trial.shape for trial in trials]


def relearnt(member: Member, Z: Array, full: bool) -> Shape:
    """The member's shape, with each input, or with `full` each direction, stretched by how steep its fit is there."""
    gradients = member.gradients(Z[: max(1000, 3 * len(member.bumps.centres) // 2)])
    if full:
        values, vectors = np.linalg.eigh(gradients.T @ gradients)
    else:
        values, vectors = np.sum(gradients**2, axis=0), np.eye(gradients.shape[1])
    stretch = (np.maximum(values, 0) / max(values.max(), 1e-300) + 1e-8) ** (_POWER / 2)
    return replace(member.bumps.shape, metric=normalised(vectors * stretch, Z), full=full)


def normalised(metric: Array, Z: Array) -> Array:
    """Rows lie at a root-mean-square distance of 1 from their mean, so a width means the same in any metric."""
    return metric / max(float(np.sqrt(np.var(Z[:_SEARCH_ROWS] @ metric, axis=0).sum())), 1e-6)


class _Search:
    """Small fits on the first rows, scored by leave-one-out error."""

    def __init__(self, Z: Array, Y: Array) -> None:
        self.Z, self.Y = Z[:_SEARCH_ROWS], Y[:_SEARCH_ROWS]

    def attempt(self, shape: Shape) -> Trial:
        member, loo = fit_member(Bumps(shape, self.Z[:_SEARCH_NEURONS]), self.Z, self.Y)
        return Trial(float(np.mean((loo - self.Y) ** 2)), shape, member)

    def best_width(self, trial: Trial) -> Trial:
        """Halve or double the width for as long as that pays."""
        for factor in (0.5, 2.0):
            start = trial
            while 1 / 16 <= (width := trial.shape.width * factor) <= 16:
                if (other := self.attempt(replace(trial.shape, width=width))).error >= trial.error * 0.998:
                    break
                trial = other
            if trial is not start:
                break
        return trial

    def best_order(self, trial: Trial) -> Trial:
        others = (self.attempt(replace(trial.shape, order=order)) for order in (0, 2))
        best = min((trial, *others), key=lambda candidate: candidate.error)
        return trial if best is trial else self.best_width(best)

    def learn_metric(self, trial: Trial, full: bool) -> Trial:
        """The best of the rounds, which end early after two in a row without gain."""
        best, misses = trial, 0
        for _ in range(_ROUNDS):
            trial = self.attempt(relearnt(trial.member, self.Z, full))
            if trial.error < best.error:
                best, misses = trial, 0
            elif (misses := misses + 1) == 2:
                break
        return best
