"""How the rivals are tuned: folds of the tuning rows, and a derivative-free search."""

from collections.abc import Callable
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import KFold
from sklearn.utils import check_random_state

from elmbench.models.base import read_inputs, tuning_rows
from elmbench.models.calibrated import Classifier
from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.scaling import Scaler

Point = tuple[int, ...]
Fold = tuple[Indices, Indices]

#: A step must lower the error to this share. A gain of under a thousandth is far below cross-validation's noise.
_REQUIRED_RATIO = 0.999


class TunedClassifier(Classifier):
    """A rival classifier: `_fit` tunes and returns a scikit-learn model of the standardised inputs."""

    standardize: bool
    random_state: Any

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, codes = self._read_training(X, y)
        self.input_scaler_ = Scaler.fit(inputs) if self.standardize else Scaler.identity(inputs.shape[1])
        self.model_ = self._fit(self.input_scaler_.transform(inputs), codes, check_random_state(self.random_state))
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        inputs = read_inputs(self, X)
        return self.model_.predict_proba(self.input_scaler_.transform(inputs))

    def _fit(self, Z: Array, codes: Indices, rng: np.random.RandomState) -> Any:
        raise NotImplementedError


def tuning_folds(
    n: int, limit: int | None, count: int, rng: np.random.RandomState, codes: Indices | None = None
) -> tuple[Indices, list[Fold]]:
    """The tuning rows, and folds of places among them. With `codes`, each class is dealt evenly to the folds."""
    rows = tuning_rows(n, limit, rng)
    count = min(count, len(rows))
    if codes is None:
        return rows, list(KFold(count).split(rows))
    fold_of = np.argsort(np.argsort(codes[rows], kind="stable")) % count
    folds = [(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in range(count)]
    return rows, [(train, held) for train, held in folds if len(set(codes[rows[train]])) > 1]


def compass_search(error: Callable[[Point], float], start: Point, low: Point, high: Point) -> Point:
    """Minimise `error` on an integer lattice between `low` and `high`, in steps of 2 and then 1.

    Besides each axis it tries the diagonal that raises the first coordinate and lowers the second:
    a weaker penalty with a smoother model is a valley in which steps along the axes get stuck.
    """
    error = cache(error)
    axes = [tuple(int(i == j) for j in range(len(start))) for i in range(len(start))]
    directions = [*axes, (1, -1, *axes[0][2:])]
    best = start
    for size in (2, 1):
        previous = None
        while best != previous:
            previous = best
            for direction in directions:
                for step in (size, -size):
                    while True:
                        trial = tuple(
                            min(max(x + step * move, lowest), highest)
                            for x, move, lowest, highest in zip(best, direction, low, high, strict=True)
                        )
                        if not error(trial) < error(best) * _REQUIRED_RATIO:
                            break
                        best = trial
    return best
