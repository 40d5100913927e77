"""Fine local structure: a prediction is pulled towards the targets of training rows that lie very near."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from elmbench.solvers.adaptive.bumps import stretched
from elmbench.solvers.adaptive.sample import Sample, repeats_of
from elmbench.solvers.arrays import TINY, Array, Indices

_NEIGHBOURS = 8
#: Distances are taken along so many principal directions of so many rows, since a search tree is slow with more.
_DIRECTIONS, _DIRECTION_ROWS = 16, 500
#: The reaches to try, in median distances to the nearest row. At the first, only a copy of a row feels its pull.
_REACHES = np.append(1e-3, 2 ** np.arange(-4, 1.5, 0.5))
#: A row's pull is (reach / distance) to this power, and no more than the second number.
_POWER, _MAX_PULL = 3, 1e4
#: The leave-one-out errors must fall by so many standard errors.
_MIN_EVIDENCE = 2
#: Where only copies are remembered, those errors may rise to this share.
_HARMLESS = 1.005
#: The search may return a row this much further than the true neighbour, as a share, which makes it much faster.
_SLACK = 1.0
#: Rows that are nearer than this are equal but for rounding.
_EQUAL = 1e-6


@dataclass(frozen=True)
class Neighbours:
    """`rows` are the training rows times `projection` (d, r). The prediction itself counts as a pull of 1."""

    projection: Array
    rows: Sample
    reach: float

    def __getstate__(self) -> dict[str, Any]:
        """Without the tree, whose pickle is SciPy's to change."""
        return {name: value for name, value in vars(self).items() if name != "_tree"}

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.rows.Z)

    def corrected(self, Z: Array, predictions: Array) -> Array:
        """Shape (n, q), like `predictions`."""
        distances, places = self._tree.query(Z @ self.projection, _NEIGHBOURS, _SLACK)
        return _pulled(predictions, self.rows, distances, places, self.reach)


def fit_neighbours(sample: Sample, metric: Array, loo: Array) -> tuple[Neighbours | None, Array]:
    """The correction of the leave-one-out predictions `loo` (n, q), or None if it does not pay, and those after it."""
    if len(sample.Y) <= _NEIGHBOURS:
        return None, loo
    first = stretched(sample.Z[:_DIRECTION_ROWS], metric)
    directions = np.linalg.svd(first - first.mean(axis=0), full_matrices=False)[2][:_DIRECTIONS]
    projection = stretched(directions, metric.T).T
    rows = sample._replace(Z=sample.Z @ projection)
    distances, places = KDTree(rows.Z).query(rows.Z, _NEIGHBOURS + 1, _SLACK)
    distances[places == np.arange(len(places))[:, None]] = np.inf
    nearest = distances.min(axis=1)
    if nearest.max() <= _EQUAL:
        return None, loo

    reaches = _REACHES * np.median(nearest[nearest > _EQUAL])
    trials = [_pulled(loo, rows, distances, places, reach) for reach in reaches]
    best = int(np.argmin([sample.error(trial) for trial in trials]))
    if _evidence(sample, loo, trials[best]) > _MIN_EVIDENCE:
        return Neighbours(projection, rows, reaches[best]), trials[best]
    # Merged copies are left out together, so those errors cannot show what remembering a row is worth.
    if repeats_of(sample.weights) is not None and sample.error(trials[0]) < sample.error(loo) * _HARMLESS:
        return Neighbours(projection, rows, reaches[0]), trials[0]
    return None, loo


def _pulled(predictions: Array, rows: Sample, distances: Array, places: Indices, reach: float) -> Array:
    pulls = rows.each_weight[places] / ((distances / reach) ** _POWER + 1 / _MAX_PULL)
    return (predictions + np.einsum("nk,nkq->nq", pulls, rows.Y[places])) / (1 + pulls.sum(axis=1, keepdims=True))


def _evidence(sample: Sample, before: Array, after: Array) -> float:
    """The mean fall in squared error over its standard error."""
    falls = np.sum((before - sample.Y) ** 2 - (after - sample.Y) ** 2, axis=1) * sample.each_weight
    return float(falls.sum() / (falls.std() * np.sqrt(len(falls)) + TINY))
