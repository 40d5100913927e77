"""Choosing a method's parameters by cross-validation within its training rows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
from sklearn.model_selection import KFold

from elmbench.data.dataset import Dataset
from elmbench.data.dealing import deal_groups, deal_rows, rolling_origins
from elmbench.data.task import CLASSIFICATION
from elmbench.solvers.arrays import Array, Fold, Indices
from elmbench.solvers.groups import held_out_in_turn
from elmbench.solvers.losses import log_losses
from elmbench.training.model import Model, NotFiniteError
from elmbench.training.targets import Numbers

FOLDS = 5


def summed_loss(model: Model, Z: Array, targets: Any) -> float:
    """The squared error; for classes the log loss, or the number of mistakes if there are no probabilities."""
    if model.has_probabilities:
        probabilities = model.predict_proba_encoded(Z)
        return float(np.sum(log_losses(probabilities, np.arange(probabilities.shape[1]), targets)))
    outputs = model.predict_encoded(Z).reshape(targets.shape)
    return float(np.sum((outputs - targets) ** 2 if isinstance(model.target, Numbers) else outputs != targets))


@dataclass(frozen=True)
class Tuner:
    """Wraps a `Model` as `RidgeCV` wraps `Ridge`: `build` makes one from any of the `candidates`' parameters."""

    build: Callable[[dict[str, Any]], Model]
    candidates: Sequence[dict[str, Any]]
    folds: Sequence[Fold]
    loss: Callable[[Model, Array, Any], float] = summed_loss

    def fit(self, X: Array, y: Array, groups: Indices | None = None) -> Model:
        """The model of the lowest loss on the folds, fitted to all rows. The rows are encoded once for all fits."""
        first = self.build(self.candidates[0])
        Z, targets = first.encode_training(X, y, groups)

        def fitted(params: dict[str, Any], rows: Indices | slice) -> Model:
            model = self.build(params)
            model.encoder, model.target = first.encoder, first.target
            return model.fit_encoded(Z[rows], targets[rows], None if groups is None else groups[rows])

        def losses(params: dict[str, Any]) -> Iterable[float]:
            for train, held in self.folds:
                model = fitted(params, train)
                try:
                    yield self.loss(model, Z[held], targets[held])
                except NotFiniteError:
                    yield np.inf

        start = perf_counter()
        chosen = min(self.candidates, key=lambda params: sum(losses(params)))
        best = fitted(chosen, slice(None))
        best.chosen, best.fit_seconds = chosen, perf_counter() - start
        return best


def inner_folds(dataset: Dataset, rows: Indices, seed: int) -> list[Fold]:
    """Folds of places among the training `rows`, which respect the data set's groups, times and classes."""
    rng, strata = np.random.RandomState(seed), dataset.strata[rows]
    if dataset.groups.size:
        if (count := min(FOLDS, len(np.unique(dataset.groups[rows])))) < 2:
            raise ValueError("cross-validation needs two groups among the training rows")
        return held_out_in_turn(deal_groups(dataset.groups[rows], strata, [1 / count] * count, rng))
    if dataset.times.size:
        if not (windows := rolling_origins(dataset.times[rows], FOLDS, len(rows) // 2)):
            raise ValueError("cross-validation needs two different times among the training rows")
        return windows
    if dataset.task == CLASSIFICATION:
        return held_out_in_turn(deal_rows(strata, FOLDS, rng))
    return list(KFold(min(FOLDS, len(rows)), shuffle=True, random_state=seed).split(rows))
