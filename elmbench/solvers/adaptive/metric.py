"""The bumps' shapes, learnt in a few cheap rounds from the gradients of small fits."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from elmbench.migrations.pickles import Upgraded
from elmbench.solvers.adaptive.bumps import Bumps, Shape, stretched
from elmbench.solvers.adaptive.member import Member, fit_member
from elmbench.solvers.adaptive.sample import Sample
from elmbench.solvers.arrays import TINY, Array

#: The size of the small fits that compare shapes.
SEARCH_ROWS, _SEARCH_NEURONS = 3000, 160
#: The metric is learnt in at most so many rounds, which end after the second number in a row without gain.
_ROUNDS, _PATIENCE = 4, 2
#: An input is stretched by this power of the root-mean-square gradient along it.
_POWER = 0.75
#: Added to each mean squared gradient over the largest, so that no input is lost for the later rounds.
_MIN_SQUARED_GRADIENT = 1e-8
#: Gradients are taken at this many rows for each centre, and at no fewer than the second number.
_GRADIENT_ROWS_PER_CENTRE, _MIN_GRADIENT_ROWS = 1.5, 1000
#: In units of the rows' root-mean-square distance from their mean.
_START_WIDTH, _MIN_WIDTH, _MAX_WIDTH = 2.0, 1 / 16, 16
#: Another width must lower the error to this share.
_REQUIRED_RATIO = 0.998
#: Stands for the rows' spread where the inputs are all constant.
_MIN_SPREAD = 1e-6
#: Below this many rows a learnt metric is unsure, so shapes without one are kept too.
_FEW_ROWS = 1000
#: A full metric has about d²/2 numbers, so it is tried only with this many rows an input.
ROWS_FOR_FULL = 15


@dataclass(frozen=True)
class Ingredients(Upgraded):
    """What the model is made of. The classifier goes without some of it, and `benchmarks/` turns off each in turn."""

    input_scales: bool = True
    full_metric: bool = True
    ranks: bool = True
    #: Members with the Manhattan distance.
    boxes: bool = True
    growth: bool = True
    logarithm: bool = True
    steps_on_target: bool = True
    steps_on_errors: bool = True
    neighbours: bool = True
    #: The next three serve classes. Inputs with two values all get one scale.
    even_indicators: bool = False
    #: Steps' thresholds are drawn where the errors are.
    aimed_steps: bool = False
    #: The classes' counts among duplicate rows.
    duplicates: bool = False
    #: Intervals whose width follows the noise.
    uneven_noise: bool = True


class Candidate(NamedTuple):
    """A shape, its small fit, and that fit's leave-one-out error."""

    error: float
    shape: Shape
    member: Member


def find_shapes(sample: Sample, use: Ingredients) -> list[Shape]:
    """The shapes that deserve a full fit. The caller has shuffled the rows."""
    (n, d), search = sample.Z.shape, Search(sample)
    plain = search.best_width(search.evaluate(isotropic(sample.Z)))
    scaled = search.learn_metric(plain, full=False) if use.input_scales else plain
    chosen = [search.best_order(search.best_width(scaled))]
    if use.full_metric and d > 1 and n >= ROWS_FOR_FULL * d:
        rotated = search.learn_metric(scaled, full=True)
        if rotated is not scaled:
            chosen.append(search.best_order(search.best_width(rotated)))
    starts = [scaled]
    if n < _FEW_ROWS:
        chosen.append(plain)
        starts.append(plain)
    if use.boxes:
        for start in starts:
            shape = Shape(start.shape.metric, _START_WIDTH, order=0, manhattan=True)
            chosen.append(search.best_width(search.evaluate(shape)))
    return [candidate.shape for candidate in chosen]


def isotropic(Z: Array) -> Shape:
    """The shape from which a search starts: all inputs count alike."""
    return Shape(normalised(np.ones(Z.shape[1]), Z), _START_WIDTH)


def relearnt(member: Member, Z: Array, full: bool) -> Shape:
    """The member's shape, with each input, or with `full` each direction, stretched by how steep its fit is there."""
    n_rows = max(_MIN_GRADIENT_ROWS, int(_GRADIENT_ROWS_PER_CENTRE * len(member.bumps.centres)))
    gradients = member.gradients(Z[:n_rows])
    if full:
        values, vectors = np.linalg.eigh(gradients.T @ gradients)
    else:
        values, vectors = np.sum(gradients**2, axis=0), np.ones(1)
    stretch = (np.maximum(values, 0) / max(values.max(), TINY) + _MIN_SQUARED_GRADIENT) ** (_POWER / 2)
    return replace(member.bumps.shape, metric=normalised(vectors * stretch, Z), full=full)


def normalised(metric: Array, Z: Array) -> Array:
    """Rows lie at a root-mean-square distance of 1 from their mean, so a width means the same in any metric."""
    return metric / max(float(np.sqrt(np.var(stretched(Z[:SEARCH_ROWS], metric), axis=0).sum())), _MIN_SPREAD)


class Search:
    """Small fits on the first rows, scored by leave-one-out error."""

    def __init__(self, sample: Sample, rows: int = SEARCH_ROWS, neurons: int = _SEARCH_NEURONS) -> None:
        self.sample, self._centres = sample.first(rows), sample.Z[:neurons]

    def evaluate(self, shape: Shape) -> Candidate:
        member, loo = fit_member(Bumps(shape, self._centres), self.sample)
        return Candidate(self.sample.error(loo), shape, member)

    def best_width(self, current: Candidate) -> Candidate:
        """Halve or double the width for as long as that pays."""
        for factor in (0.5, 2.0):
            start = current
            while _MIN_WIDTH <= (width := current.shape.width * factor) <= _MAX_WIDTH:
                other = self.evaluate(replace(current.shape, width=width))
                if other.error >= current.error * _REQUIRED_RATIO:
                    break
                current = other
            if current is not start:
                break
        return current

    def best_order(self, current: Candidate) -> Candidate:
        others = (self.evaluate(replace(current.shape, order=order)) for order in (0, 2))
        best = min((current, *others), key=lambda candidate: candidate.error)
        return current if best is current else self.best_width(best)

    def learn_metric(self, current: Candidate, full: bool) -> Candidate:
        """The best of the rounds, which end early when they bring no gain."""
        best, rounds_without_gain = current, 0
        for _ in range(_ROUNDS):
            current = self.evaluate(relearnt(current.member, self.sample.Z, full))
            if current.error < best.error:
                best, rounds_without_gain = current, 0
            else:
                rounds_without_gain += 1
            if rounds_without_gain == _PATIENCE:
                break
        return best
