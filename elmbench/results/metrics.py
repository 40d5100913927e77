"""The scores of a fit's test predictions. A new one is a function and an entry in `METRICS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.results.tally import Confusion, Sums, tally_kind
from elmbench.solvers.arrays import Array
from elmbench.solvers.losses import log_losses

#: A deviation below this share of the mean is rounding.
_ROUNDING = 1e-15


@dataclass(frozen=True)
class Predicted:
    """What a fit says of n test rows. `truth` and `predictions` are (n, q): in the targets' units, or classes' places.

    `training_sd` (q,) is the targets' deviation in training, before any noise. `probabilities` (n, k) has a column
    for each class of the data set, if the classifier gives any. `scores` (n, k) rank the rows for each class where it
    gives none.
    """

    truth: Array
    predictions: Array
    training_sd: Array
    probabilities: Array | None = None
    scores: Array | None = None

    def tally(self, task: Task) -> Sums | Confusion:
        return tally_kind(task)[1].of(self.truth, self.predictions)


@dataclass(frozen=True)
class Metric:
    """`name` is its column in scores.csv. `compute` gives None without what the metric `needs`.

    It takes a `Predicted`, or with `of_tally` that one's tally. Such a metric is exact for folds that are scored
    together, and can be computed from a stored run that lacks its column. Any other is the mean over the test rows.

    Two methods are compared by the ratio of their scores, or `by_difference` if a score can be negative.
    """

    name: str
    title: str
    task: Task
    compute: Callable[[Any], float | None]
    higher_is_better: bool = False
    by_difference: bool = False
    needs: str = ""
    of_tally: bool = False

    def value(self, predicted: Predicted) -> float | None:
        return self.compute(predicted.tally(self.task) if self.of_tally else predicted)

    @property
    def slug(self) -> str:
        """For files' names."""
        return self.name.replace("_", "-")


def _mse(sums: Sums) -> float:
    """Every regression metric is the plain mean over the outputs."""
    return float(np.mean(sums.squared / sums.n))


def _rmse(sums: Sums) -> float:
    return float(np.sqrt(sums.squared / sums.n).mean())


def _mae(sums: Sums) -> float:
    return float(np.mean(sums.absolute / sums.n))


def _r2(sums: Sums) -> float | None:
    varies = np.sqrt(sums.spread / sums.n) > _ROUNDING * np.abs(sums.mean)
    return float(np.mean(1 - (sums.squared / sums.n) / (sums.spread / sums.n))) if varies.all() else None


def _mse_standardized(predicted: Predicted) -> float:
    sums = Sums.of(predicted.truth, predicted.predictions)
    return float(np.mean(sums.squared / sums.n / predicted.training_sd**2))


def _accuracy(confusion: Confusion) -> float:
    return float(confusion.counts.trace() / confusion.n)


def _balanced_accuracy(confusion: Confusion) -> float:
    """The mean recall of the classes that the test rows have."""
    hits, rows = confusion.counts.diagonal(), confusion.counts.sum(axis=1)
    return float(np.mean(hits[rows > 0] / rows[rows > 0]))


def _f1_macro(confusion: Confusion) -> float:
    """Over the classes that the test rows have or that were predicted."""
    hits, both = confusion.counts.diagonal(), confusion.counts.sum(axis=0) + confusion.counts.sum(axis=1)
    return float(np.mean(2 * hits[both > 0] / both[both > 0]))


def _auc(predicted: Predicted) -> float | None:
    """Each class that the test rows have against the rest, averaged. Of two classes, the second is enough."""
    from sklearn.metrics import roc_auc_score  # here, since reading a stored run should not wait for scikit-learn

    truth, labels = predicted.truth[:, 0], np.unique(predicted.truth).astype(int)
    scores = predicted.scores if predicted.probabilities is None else predicted.probabilities
    if scores is None or len(labels) < 2:
        return None
    if scores.shape[1] == 2:
        labels = labels[1:]
    return float(np.mean([roc_auc_score(truth == label, scores[:, label]) for label in labels]))


def _log_loss(predicted: Predicted) -> float | None:
    if predicted.probabilities is None:
        return None
    classes = np.arange(predicted.probabilities.shape[1])
    return float(np.mean(log_losses(predicted.probabilities, classes, predicted.truth[:, 0])))


METRICS = {
    metric.name: metric
    for metric in (
        Metric("mse", "MSE", REGRESSION, _mse, of_tally=True),
        Metric("rmse", "RMSE", REGRESSION, _rmse, of_tally=True),
        Metric("mae", "MAE", REGRESSION, _mae, of_tally=True),
        Metric(
            "r2",
            "R²",
            REGRESSION,
            _r2,
            higher_is_better=True,
            by_difference=True,
            needs="test targets that vary",
            of_tally=True,
        ),
        Metric("mse_standardized", "MSE of the standardised target", REGRESSION, _mse_standardized),
        Metric("accuracy", "accuracy", CLASSIFICATION, _accuracy, higher_is_better=True, of_tally=True),
        Metric(
            "balanced_accuracy",
            "balanced accuracy",
            CLASSIFICATION,
            _balanced_accuracy,
            higher_is_better=True,
            of_tally=True,
        ),
        Metric("f1_macro", "macro F1", CLASSIFICATION, _f1_macro, higher_is_better=True, of_tally=True),
        Metric(
            "auc",
            "AUC",
            CLASSIFICATION,
            _auc,
            higher_is_better=True,
            needs="predict_proba or decision_function, and two classes among the test rows",
        ),
        Metric("log_loss", "log loss", CLASSIFICATION, _log_loss, needs="a classifier with predict_proba"),
    )
}


def score(predicted: Predicted, task: Task) -> dict[str, float]:
    """Every metric of the task that is defined here."""
    values = {name: metric.value(predicted) for name, metric in METRICS.items() if metric.task == task}
    return {name: value for name, value in values.items() if value is not None}


def metric_names(values: Sequence[str]) -> list[str]:
    """From the values of `--metric`, each of which may list several with commas."""
    return [name.strip() for value in values for name in value.split(",")]
