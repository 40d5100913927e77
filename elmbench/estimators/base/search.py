"""How the rivals are tuned: folds of the tuning rows, and a derivative-free search."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import KFold
from sklearn.utils import check_random_state

from elmbench.estimators.base.classifier import Classifier, codes_of, with_classes_weighted, with_lone_rows_doubled
from elmbench.estimators.base.estimator import tuning_rows
from elmbench.estimators.base.inputs import read_inputs
from elmbench.solvers.arrays import Array, Fold, Indices
from elmbench.solvers.samples.groups import fold_of_groups, groups_at, held_out_in_turn
from elmbench.solvers.samples.scaling import Scaler
from elmbench.solvers.threads import in_order, threads

Point = tuple[int, ...]
Setting = TypeVar("Setting")

#: A step must lower the error to this share. A gain of under a thousandth is far below cross-validation's noise.
_REQUIRED_RATIO = 0.999
#: Errors within this share of each other may differ only by rounding.
_TIE = 1e-6


class TunedClassifier(Classifier):
    """A rival classifier: `_fit` tunes and returns a scikit-learn model of the standardised inputs."""

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        """Fit to raw inputs X (n, d) and labels y (n,).

        `sample_weight` (n,) multiplies each row's loss. Rows that share a label in `groups` (n,) are
        left out together wherever the fit validates itself.
        """
        rows = with_lone_rows_doubled(self._read_training(X, y, sample_weight, groups=groups))
        if rows.groups is not None:
            rows = rows.with_large_groups_lighter(np.eye(len(self.classes_))[codes_of(rows)])
        if np.ptp(rows.Y) == 0:
            raise ValueError("A classifier needs two classes or more, and only one class has a positive weight.")
        self._input_bounds = self._input_limits = None
        with threads():
            self.input_scaler_ = Scaler.of_inputs(rows.X, rows.weights, self.standardize)
            if self.clip:
                self._keep_input_range(rows.X)
            if self.class_weight:
                rows = with_classes_weighted(rows, self._class_weights(self._class_sizes(rows)))
            Z, rng = self.input_scaler_.transform(rows.X[:]), check_random_state(self.random_state)
            self.model_ = self._fit(Z, codes_of(rows), rows.weights, rng, rows.groups)
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """Probabilities (n, k), in the order of `classes_`."""
        inputs = self._held(read_inputs(self, X)[:])
        probabilities = np.zeros((len(inputs), len(self.classes_)))
        with threads():
            probabilities[:, self.model_.classes_] = self.model_.predict_proba(self.input_scaler_.transform(inputs))
        return probabilities

    def _fit(
        self, Z: Array, codes: Indices, weights: Array | None, rng: np.random.RandomState, groups: Indices | None
    ) -> Any:
        raise NotImplementedError


def raced(
    losses_by_fold: Callable[[Setting], Iterator[Array]], weights: Array, folds: list[Fold], sureness: float
) -> Callable[[Setting], float]:
    """A setting's summed validation loss, or infinity as soon as it trails the best by `sureness` standard errors.

    `losses_by_fold` yields each fold's losses on its held-out rows, of which `weights` has all.
    """
    best: Array | None = None
    held_weights = weights[np.concatenate([held for _, held in folds])] if folds else weights[:0]

    def error(setting: Setting) -> float:
        nonlocal best
        seen = np.zeros(0)
        for losses in losses_by_fold(setting):
            seen = np.concatenate([seen, losses * held_weights[len(seen) :][: len(losses)]])
            if best is not None and _has_lost(seen - best[: len(seen)], len(best), sureness):
                return np.inf
        best = seen
        return float(seen.sum())

    return error


def _has_lost(differences: Array, n_rows: int, sureness: float) -> bool:
    """Whether the mean over all rows, foreseen from the first, is above 0 by so many standard errors."""
    variance = differences.var() * (1 / len(differences) - 1 / n_rows)
    return bool(differences.mean() > sureness * np.sqrt(variance))


def tuning_folds(
    n: int,
    limit: int | None,
    count: int,
    rng: np.random.RandomState,
    codes: Indices | None = None,
    groups: Indices | None = None,
) -> tuple[Indices, list[Fold]]:
    """The tuning rows, and folds of places among them. With `codes`, each class is dealt evenly to the folds.

    `groups` stay whole.
    """
    rows = tuning_rows(n, limit, rng)
    count = min(count, len(rows))
    if (together := groups_at(groups, rows)) is not None:
        fold_of = fold_of_groups(together, count, None if codes is None else codes[rows, None] == np.unique(codes))
    elif codes is not None:
        fold_of = np.argsort(np.argsort(codes[rows], kind="stable")) % count
    else:
        return rows, list(KFold(count).split(rows))
    folds = held_out_in_turn(fold_of)
    return rows, [(train, held) for train, held in folds if codes is None or len(set(codes[rows[train]])) > 1]


def staged_search(
    error: Callable[[dict[str, Any]], float], stages: Sequence[Mapping[str, Sequence[Any]]]
) -> dict[str, Any]:
    """Minimise `error` over each grid in turn. Until its turn a setting has its first value, which also wins a tie."""
    best = {name: values[0] for stage in stages for name, values in stage.items()}
    error_of = cache(lambda values: error(dict(zip(best, values, strict=True))))
    for stage in stages:
        trials = [best | dict(zip(stage, values, strict=True)) for values in product(*stage.values())]
        if len(trials) > 1:
            errors = np.array(list(in_order(lambda trial: error_of(tuple(trial.values())), trials)))
            best = trials[np.argmax(errors <= errors.min() * (1 + _TIE))]
    return best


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
