"""Choosing a method's parameters by cross-validation within its training rows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np

from elmbench.config.space import Range, dimension
from elmbench.methods.search import Search, combinations
from elmbench.results.metrics import Metric, Predicted
from elmbench.solvers.arrays import Array, Fold, Indices
from elmbench.solvers.losses import log_losses
from elmbench.solvers.samples.scaling import Scaler
from elmbench.training.model import Effort, Model, NotFiniteError, stacked
from elmbench.training.targets import Numbers


def summed_loss(model: Model, Z: Array, targets: Any) -> float:
    """The squared error; for classes the log loss, or the number of mistakes if there are no probabilities."""
    if model.has_probabilities:
        probabilities = model.predict_proba_encoded(Z)
        return float(np.sum(log_losses(probabilities, np.arange(probabilities.shape[1]), targets)))
    outputs = model.predict_encoded(Z).reshape(targets.shape)
    return float(np.sum((outputs - targets) ** 2 if isinstance(model.target, Numbers) else outputs != targets))


@dataclass(frozen=True)
class Tuner:
    """Wraps a `Model` as `RidgeCV` wraps `Ridge`: `build` makes one from any parameters of the `space`.

    Without a `search`, the space holds only lists, all their combinations are tried, and any error ends the fit.
    `classes` are the data set's labels. `restore` turns what was predicted for some rows into what a metric scores.
    """

    build: Callable[[dict[str, Any]], Model]
    space: dict[str, Any]
    folds: Sequence[Fold]
    search: Search | None = None
    seed: int = 0
    classes: tuple[str, ...] = ()
    restore: Callable[[Predicted, Indices], Predicted] | None = None

    def fit(self, X: Array, y: Array, groups: Indices | None = None) -> Model:
        """The model of the lowest loss on the folds, fitted to all rows. The rows are encoded once for all fits."""
        dimensions = {name: dimension(given) for name, given in self.space.items()}
        first = self.build({name: it.at(0) if isinstance(it, Range) else it[0] for name, it in dimensions.items()})
        Z, targets = first.encode_training(X, y, groups)
        errors: list[Exception] = []

        def fitted(params: dict[str, Any], rows: Indices | slice) -> Model:
            model = self.build(params)
            model.encoder, model.target = first.encoder, first.target
            return model.fit_encoded(Z[rows], targets[rows], None if groups is None else groups[rows])

        def loss(params: dict[str, Any]) -> float:
            validations = ((fitted(params, train), held) for train, held in self._usable_folds(y))
            try:
                if metric := self.search and self.search.scored_by:
                    return self._metric_loss(metric, validations, Z, y)
                return sum(summed_loss(model, Z[held], targets[held]) for model, held in validations)
            except Exception as error:  # an estimator may raise anything
                if not self.search and not isinstance(error, NotFiniteError):
                    raise
                errors.append(error)
                return np.inf

        start = perf_counter()
        if self.search:
            trials = self.search.trials(dimensions, loss, self.seed)
        else:
            trials = [(params, loss(params)) for params in combinations(self.space)]
        if self.search and len(errors) == len(trials):
            raise ValueError(f"all {len(trials)} trials failed, the first with {type(errors[0]).__name__}: {errors[0]}")
        effort = Effort(len(trials), len(errors), perf_counter() - start)
        chosen, _ = min(trials, key=lambda trial: trial[1])
        best = fitted(chosen, slice(None))
        best.chosen, best.effort, best.fit_seconds = chosen, effort, perf_counter() - start
        return best

    def _usable_folds(self, y: Array) -> Sequence[Fold]:
        """A fold that holds out a class's only row may leave one class to learn from, which would fail every trial."""
        if not self.search or not self.classes:
            return self.folds
        return [(train, held) for train, held in self.folds if np.ptp(y[train])] or self.folds

    def _metric_loss(self, metric: Metric, validations: Iterable[tuple[Model, Indices]], Z: Array, y: Array) -> float:
        """Of all folds' predictions together, since one fold may hold too few rows of a rare class."""
        Y = y.reshape(len(y), -1)
        parts = [(held, *model.answers_encoded(Z[held])) for model, held in validations]
        rows, predictions, probabilities, scores = map(stacked, zip(*parts, strict=True))
        predicted = Predicted(Y[rows], predictions, Scaler.fit(Y).scale, probabilities, scores, self.classes)
        value = metric.value(self.restore(predicted, rows) if self.restore else predicted)
        if value is None:
            raise ValueError(f"{metric.title} is undefined on the training rows: it needs {metric.needs}")
        if metric.ideal is not None:
            return abs(value - metric.ideal)
        return -value if metric.higher_is_better else value
