"""The scores of a fit's test predictions. A new one is a function and an entry in `METRICS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.solvers.arrays import Array
from elmbench.solvers.losses import log_losses


@dataclass(frozen=True)
class Predicted:
    """What a fit says of n test rows. `truth` and `predictions` are (n, q): in the targets' units, or classes' places.

    `training_sd` (q,) is the targets' deviation in training, before any noise. `probabilities` (n, k) has a column
    for each class of the data set, if the classifier gives any.
    """

    truth: Array
    predictions: Array
    training_sd: Array
    probabilities: Array | None = None


@dataclass(frozen=True)
class Metric:
    """`name` is its column in scores.csv. `compute` gives None without what the metric `needs`.

    Two methods are compared by the ratio of their scores, or `by_difference` if a score can be negative.
    """

    name: str
    title: str
    task: Task
    compute: Callable[[Predicted], float | None]
    higher_is_better: bool = False
    by_difference: bool = False
    needs: str = ""

    @property
    def slug(self) -> str:
        """For files' names."""
        return self.name.replace("_", "-")


def _squared_errors(predicted: Predicted) -> Array:
    """The MSE (q,) of each output. Every regression metric is the plain mean over the outputs."""
    with np.errstate(over="raise"):
        return np.mean((predicted.predictions - predicted.truth) ** 2, axis=0)


def _mse(predicted: Predicted) -> float:
    return float(_squared_errors(predicted).mean())


def _rmse(predicted: Predicted) -> float:
    return float(np.sqrt(_squared_errors(predicted)).mean())


def _mse_standardized(predicted: Predicted) -> float:
    return float(np.mean(_squared_errors(predicted) / predicted.training_sd**2))


def _mae(predicted: Predicted) -> float:
    return float(np.abs(predicted.predictions - predicted.truth).mean())


def _r2(predicted: Predicted) -> float | None:
    variance = predicted.truth.var(axis=0)
    return float(np.mean(1 - _squared_errors(predicted) / variance)) if variance.all() else None


def _accuracy(predicted: Predicted) -> float:
    return float(np.mean(predicted.predictions == predicted.truth))


def _balanced_accuracy(predicted: Predicted) -> float:
    """The mean recall of the classes that the test rows have."""
    truth, predictions = predicted.truth[:, 0], predicted.predictions[:, 0]
    return float(np.mean([np.mean(predictions[truth == label] == label) for label in np.unique(truth)]))


def _f1_macro(predicted: Predicted) -> float:
    from sklearn.metrics import f1_score  # here, since reading a stored run should not wait for scikit-learn

    return float(f1_score(predicted.truth[:, 0], predicted.predictions[:, 0], average="macro", zero_division=0))


def _auc(predicted: Predicted) -> float | None:
    """Each class that the test rows have against the rest, averaged. Of two classes, the second is enough."""
    from sklearn.metrics import roc_auc_score

    truth, labels = predicted.truth[:, 0], np.unique(predicted.truth).astype(int)
    if predicted.probabilities is None or len(labels) < 2:
        return None
    if predicted.probabilities.shape[1] == 2:
        labels = labels[1:]
    return float(np.mean([roc_auc_score(truth == label, predicted.probabilities[:, label]) for label in labels]))


def _log_loss(predicted: Predicted) -> float | None:
    if predicted.probabilities is None:
        return None
    classes = np.arange(predicted.probabilities.shape[1])
    return float(np.mean(log_losses(predicted.probabilities, classes, predicted.truth[:, 0])))


METRICS = {
    metric.name: metric
    for metric in (
        Metric("mse", "MSE", REGRESSION, _mse),
        Metric("rmse", "RMSE", REGRESSION, _rmse),
        Metric("mae", "MAE", REGRESSION, _mae),
        Metric("r2", "R²", REGRESSION, _r2, higher_is_better=True, by_difference=True, needs="test targets that vary"),
        Metric("mse_standardized", "MSE of the standardised target", REGRESSION, _mse_standardized),
        Metric("accuracy", "accuracy", CLASSIFICATION, _accuracy, higher_is_better=True),
        Metric("balanced_accuracy", "balanced accuracy", CLASSIFICATION, _balanced_accuracy, higher_is_better=True),
        Metric("f1_macro", "macro F1", CLASSIFICATION, _f1_macro, higher_is_better=True),
        Metric("auc", "AUC", CLASSIFICATION, _auc, higher_is_better=True, needs="a classifier with predict_proba"),
        Metric("log_loss", "log loss", CLASSIFICATION, _log_loss, needs="a classifier with predict_proba"),
    )
}


def score(predicted: Predicted, task: Task) -> dict[str, float]:
    """Every metric of the task that is defined here."""
    values = {name: metric.compute(predicted) for name, metric in METRICS.items() if metric.task == task}
    return {name: value for name, value in values.items() if value is not None}


def metric_names(values: Sequence[str]) -> list[str]:
    """From the values of `--metric`, each of which may list several with commas."""
    return [name.strip() for value in values for name in value.split(",")]
