"""Which of a user's columns a model relies on, and how its predictions follow each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.inspection import partial_dependence

from elmbench.data.columns.kinds import Column, ColumnSchema
from elmbench.data.tables.schema import NewRows
from elmbench.results.metrics import METRICS, Metric, Predicted
from elmbench.solvers.arrays import Array, Indices

#: A random sample of this many rows is shuffled so many times, and a smaller one gives the effects.
_SHUFFLED_ROWS, _SHUFFLES, _EFFECT_ROWS = 2000, 5, 300
#: The effect is shown for this many columns, each at up to so many values or categories.
_TOP_COLUMNS, _GRID_POINTS, _TOP_CATEGORIES = 6, 25, 12
#: The grid of a number leaves out this percentage of the rows at each end.
_TAIL_PERCENT = 2


class Predictor(Protocol):
    @property
    def has_probabilities(self) -> bool: ...

    def predict(self, X: Array) -> Array: ...

    def predict_proba(self, X: Array) -> Array: ...


class Shuffler(Protocol):
    """A model's probabilities, or else its predictions: `outputs` (n, q) for some rows as they are."""

    outputs: Array

    def shuffled(self, column: int, orders: Indices) -> Array:
        """Those (s, n, q) for the rows with this column's values in each of the `orders` (s, n)."""


class Effect(NamedTuple):
    """The `means` (q, g) of the outputs when the column is set to each value of the `grid` (g,) in every row."""

    column: ColumnSchema
    grid: Array
    means: Array


@dataclass(frozen=True)
class Explanation:
    """`error` is the `metric` on the rows as they are. `outputs` names the targets, or else the classes."""

    method: str
    metric: Metric
    error: float
    n_rows: int
    importances: pd.DataFrame
    effects: list[Effect]
    outputs: list[str]


class _Outputs(RegressorMixin, BaseEstimator):
    """A model as scikit-learn's tools take it. For classes it predicts the probabilities, or else the indicators."""

    def __init__(self, model: Predictor, n_classes: int) -> None:
        self.model = model
        self.n_classes = n_classes

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, X: Array, y: Any = None) -> None:
        raise TypeError("The model is fitted already.")

    def predict(self, X: Array) -> Array:
        if self.model.has_probabilities:
            return self.model.predict_proba(X)
        predictions = self.model.predict(X)
        return (predictions == np.arange(self.n_classes)).astype(np.float64) if self.n_classes else predictions


def explain_model(
    method: str, model: Predictor, shuffler_of: Callable[[Array], Shuffler], rows: NewRows, Y: Array
) -> Explanation:
    """Y (n, q) has the rows' targets. A category or a date is shuffled as one column, before it is encoded."""
    classes = rows.targets[0].categories
    metric = METRICS["log_loss" if model.has_probabilities else "accuracy" if classes else "rmse"]
    sign = 1 if metric.higher_is_better else -1
    sample = np.random.RandomState(0).permutation(len(Y))[:_SHUFFLED_ROWS]
    X, Y, estimator = rows.X[sample], Y[sample], _Outputs(model, len(classes))

    def goodness(outputs: Array) -> float:
        predictions = outputs.argmax(axis=1)[:, None] if model.has_probabilities else outputs
        return sign * (metric.value(Predicted(Y, predictions, np.ones(Y.shape[1]), outputs)) or 0.0)

    shuffler, orders = shuffler_of(X), _orders(len(X))
    unshuffled = goodness(shuffler.outputs)
    losses = unshuffled - np.array(
        [list(map(goodness, shuffler.shuffled(place, orders))) for place in range(X.shape[1])]
    )
    order = np.argsort(-losses.mean(axis=1), kind="stable")
    importances = pd.DataFrame(
        {
            "column": [str(rows.inputs[place].schema.label) for place in order],
            "importance": losses.mean(axis=1)[order],
            "sd": losses.std(axis=1)[order],
        }
    )
    effects = []
    for place in order[:_TOP_COLUMNS].tolist():
        if len(grid := _grid(rows.inputs[place])) > 1:
            found = partial_dependence(estimator, X[:_EFFECT_ROWS], [place], custom_values={place: grid})
            effects.append(Effect(rows.inputs[place].schema, grid, found["average"]))
    outputs = list(classes) or [str(target.schema.label) for target in rows.targets]
    return Explanation(method, metric, sign * unshuffled, len(Y), importances, effects, outputs)


def _orders(n_rows: int) -> Indices:
    """The shuffles of scikit-learn's `permutation_importance` with the seed 0. Each column gets the same."""
    rng = np.random.RandomState(np.random.RandomState(0).randint(2**31, dtype=np.int64))
    step, orders = np.arange(n_rows), [np.arange(n_rows)]
    for _ in range(_SHUFFLES):
        rng.shuffle(step)
        orders.append(orders[-1][step])
    return np.array(orders[1:])


def _grid(column: Column) -> Array:
    """The commonest categories; or the numbers that occur, if they are few; or else even steps."""
    known = column.values[~np.isnan(column.values)]
    values, counts = np.unique(known, return_counts=True)
    if column.categories:
        return values[np.argsort(-counts, kind="stable")[:_TOP_CATEGORIES]]
    if len(values) <= _GRID_POINTS:
        return values
    low, high = np.percentile(known, [_TAIL_PERCENT, 100 - _TAIL_PERCENT])
    if column.schema.kind == "date" and high - low > 7 * _GRID_POINTS:
        # In whole weeks, lest the weekly cycle show as noise on the longer ones.
        return np.floor(low) + 7 * np.round(np.linspace(0, (high - low) / 7, _GRID_POINTS))
    return np.linspace(low, high, _GRID_POINTS)
