"""The scores of a fit's test predictions. A new one is a function and an entry in `METRICS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.results import agreement
from elmbench.results.totals import Confusion, Sums
from elmbench.solvers.arrays import Array
from elmbench.solvers.losses import log_losses

#: A deviation below this share of the mean is rounding, and so is a target below this share of the largest.
_ROUNDING = 1e-15
#: The quantiles of a forecast that are scored. The first and the last bound its interval.
QUANTILES = tuple(tenths / 10 for tenths in range(1, 10))
LEVEL = 0.8
#: Before a metric's name, it asks for the score on the training rows.
TRAINING = "train_"


@dataclass(frozen=True)
class Predicted:
    """What a fit says of n test rows. `truth` and `predictions` are (n, q): in the targets' units, or classes' places.

    `training_sd` (q,) is the targets' deviation in training, before any noise. `probabilities` (n, k) has a column
    for each class of the data set, if the classifier gives any. `scores` (n, k) rank the rows for each class where it
    gives none. `classes` are the data set's labels. For a series, `naive_errors` (n, 1) is the mean absolute change
    from one step to the next in training, and `seasonal_errors` that over a season. `quantiles` (n, 9) are a forecast's
    at the `QUANTILES`.
    """

    truth: Array
    predictions: Array
    training_sd: Array
    probabilities: Array | None = None
    scores: Array | None = None
    classes: tuple[str, ...] = ()
    naive_errors: Array | None = None
    #: Of two classes, the place of the positive one.
    positive: int = 1
    seasonal_errors: Array | None = None
    quantiles: Array | None = None

    def totals(self, task: Task) -> Sums | Confusion:
        if task == CLASSIFICATION:
            return Confusion(
                Confusion.of(self.truth, self.predictions, n_classes=len(self.classes)).counts, self.positive
            )
        return Sums.of(self.truth, self.predictions)


@dataclass(frozen=True)
class Metric:
    """`name` is its column in scores.csv. `compute` gives None without what the metric `needs`.

    It takes a `Predicted`, or with `from_totals` just its totals. Such a metric is exact for folds that are scored
    together, and can be computed from a stored run that lacks its column. Any other is the mean over the test rows.

    Two methods are compared by the ratio of their scores, or `by_difference` if a score can be 0 or less.
    A report of one data set shows every metric but those `on_request`.
    """

    name: str
    title: str
    task: Task
    compute: Callable[[Any], float | None]
    higher_is_better: bool = False
    by_difference: bool = False
    needs: str = ""
    from_totals: bool = False
    on_request: bool = False
    #: Then it cannot be averaged over data sets.
    in_target_units: bool = False
    #: Then a fit also finds its intervals, which takes further fits.
    needs_quantiles: bool = False
    #: The best score, if that is neither the highest nor the lowest. Such a metric ranks no methods.
    ideal: float | None = None

    @property
    def ranks(self) -> bool:
        return self.ideal is None

    @property
    def on_demand(self) -> bool:
        """Whether it is computed only if the config names it."""
        return self.needs_quantiles

    def value(self, predicted: Predicted) -> float | None:
        return self.compute(predicted.totals(self.task) if self.from_totals else predicted)

    @property
    def heading(self) -> str:
        """The title with a capital, unless it is spelt like sMAPE."""
        return self.title if self.title[1:2].isupper() else self.title[0].upper() + self.title[1:]

    @property
    def slug(self) -> str:
        """For files' names."""
        return self.name.replace("_", "-")


def _mse(sums: Sums) -> float:
    """Mean squared error (MSE)."""
    return float(np.mean(sums.squared / sums.n))


def _rmse(sums: Sums) -> float:
    """Root mean squared error (RMSE). Each split has its own root, so the mean is not the root of the mean MSE."""
    return float(np.sqrt(sums.squared / sums.n).mean())


def _mae(sums: Sums) -> float:
    """Mean absolute error."""
    return float(np.mean(sums.absolute / sums.n))


def _r2(sums: Sums) -> float | None:
    """R², which hydrologists call the Nash–Sutcliffe efficiency."""
    varies = np.sqrt(sums.spread / sums.n) > _ROUNDING * np.abs(sums.mean)
    return float(np.mean(1 - (sums.squared / sums.n) / (sums.spread / sums.n))) if varies.all() else None


def _nrmse(sums: Sums) -> float | None:
    """The RMSE divided by the test targets' standard deviation."""
    return None if _r2(sums) is None else float(np.sqrt(sums.squared / sums.spread).mean())


def _bias(predicted: Predicted) -> float:
    """The mean of the predictions less the targets."""
    return float(np.mean(predicted.predictions - predicted.truth))


def _kge(predicted: Predicted) -> float | None:
    """The Kling–Gupta efficiency of Gupta et al. (2009).

    It joins the correlation, which is 0 for a constant prediction, with the ratios of the standard deviations and of
    the means. 1 is perfect.
    """
    truth, said = predicted.truth, predicted.predictions
    mean, sd = truth.mean(axis=0), truth.std(axis=0)
    if (sd <= _ROUNDING * np.abs(mean)).any() or (np.abs(mean) <= _ROUNDING * sd).any():
        return None
    covariance, said_sd = np.mean((truth - mean) * (said - said.mean(axis=0)), axis=0), said.std(axis=0)
    correlation = covariance / (sd * np.where(np.ptp(said, axis=0) > 0, said_sd, np.inf))
    parts = np.array([correlation, said_sd / sd, said.mean(axis=0) / mean])
    return float(np.mean(1 - np.linalg.norm(parts - 1, axis=0)))


def _mse_standardized(predicted: Predicted) -> float:
    """The MSE divided by the variance of the training targets, before any noise."""
    sums = Sums.of(predicted.truth, predicted.predictions)
    return float(np.mean(sums.squared / sums.n / predicted.training_sd**2))


def _mape(predicted: Predicted) -> float | None:
    """Mean absolute percentage error, as a fraction: 0.05 is 5%. It is undefined if a test target is 0."""
    sizes = np.abs(predicted.truth)
    # scikit-learn's divides by 10⁻¹⁶ there, and so gives a huge number.
    if (sizes <= _ROUNDING * sizes.max(axis=0)).any():
        return None
    return float(np.mean(np.abs(predicted.predictions - predicted.truth) / sizes))


def _smape(predicted: Predicted) -> float:
    """The mean of 2|y − ŷ| / (|y| + |ŷ|), from 0 to 2, for the target y and the prediction ŷ.

    A 0 that is predicted as 0 is no error.
    """
    errors, sizes = (
        np.abs(predicted.predictions - predicted.truth),
        np.abs(predicted.truth) + np.abs(predicted.predictions),
    )
    return float(np.mean(2 * errors / np.where(sizes > 0, sizes, 1)))


def _mase(predicted: Predicted) -> float | None:
    """Hyndman and Koehler's mean absolute scaled error (MASE).

    Each absolute error is divided by its series' mean absolute change in one step during training.
    """
    return _scaled_error(predicted, predicted.naive_errors)


def _seasonal_mase(predicted: Predicted) -> float | None:
    """The MASE with the change over one season, as the forecasting competitions have it."""
    return _scaled_error(predicted, predicted.seasonal_errors)


def _scaled_error(predicted: Predicted, scales: Array | None) -> float | None:
    """A series that was constant in training has no scale, and does not count."""
    if scales is None or not (counted := scales[:, 0] > 0).any():
        return None
    return float(np.mean(np.abs(predicted.predictions - predicted.truth)[counted] / scales[counted]))


def _weighted_quantile_loss(truth: Array, quantiles: Array) -> float | None:
    """Weighted quantile loss: twice the mean pinball loss at the quantiles 0.1 to 0.9, over the mean absolute value."""
    errors, shares = truth - quantiles, np.array(QUANTILES)
    return (
        float(2 * np.maximum(shares * errors, (shares - 1) * errors).mean() / np.abs(truth).mean())
        if truth.any()
        else None
    )


def _coverage(truth: Array, quantiles: Array) -> float:
    """The share of the values within the 80% intervals."""
    slack = 1e-9 * np.abs(truth[:, 0])  # a constant series is forecast up to rounding
    return float(np.mean((quantiles[:, 0] - slack <= truth[:, 0]) & (truth[:, 0] <= quantiles[:, -1] + slack)))


def _interval_score(truth: Array, quantiles: Array) -> float:
    """Winkler's score: the 80% interval's width, plus ten times the distance of a value outside it."""
    lower, upper, y = quantiles[:, 0], quantiles[:, -1], truth[:, 0]
    return float(np.mean(upper - lower + 2 / (1 - LEVEL) * (np.maximum(lower - y, 0) + np.maximum(y - upper, 0))))


def _auc(predicted: Predicted) -> float | None:
    """Area under the receiver operating characteristic curve (AUC) of each class against the rest, averaged.

    It needs `predict_proba` or `decision_function`.
    """
    from sklearn.metrics import roc_auc_score  # here, since reading a stored run should not wait for scikit-learn

    truth, labels = predicted.truth[:, 0], np.unique(predicted.truth).astype(int)
    scores = predicted.scores if predicted.probabilities is None else predicted.probabilities
    if scores is None or len(labels) < 2:
        return None
    if scores.shape[1] == 2:
        labels = labels[1:]
    return float(np.mean([roc_auc_score(truth == label, scores[:, label]) for label in labels]))


def _log_loss(predicted: Predicted) -> float | None:
    """The mean negative logarithm of the true class's probability. It needs `predict_proba`."""
    if predicted.probabilities is None:
        return None
    classes = np.arange(predicted.probabilities.shape[1])
    return float(np.mean(log_losses(predicted.probabilities, classes, predicted.truth[:, 0])))


def _of_counts(name: str, title: str, compute: Callable[[Confusion], float | None], needs: str) -> Metric:
    """A score for imbalanced classes. It is 0 for a classifier that misses the rare class, so it has no ratios."""
    flags = dict.fromkeys(["higher_is_better", "by_difference", "from_totals", "on_request"], True)
    return Metric(name, title, CLASSIFICATION, compute, needs=needs, **flags)


def _of_quantiles(name: str, title: str, compute: Callable[[Array, Array], float | None], **more: Any) -> Metric:
    needs = "a series with enough values for intervals, in a run whose config lists it"
    return Metric(
        name,
        title,
        REGRESSION,
        partial(_with_quantiles, compute),
        needs=needs,
        on_request=True,
        needs_quantiles=True,
        **more,
    )


def _with_quantiles(compute: Callable[[Array, Array], float | None], predicted: Predicted) -> float | None:
    return None if predicted.quantiles is None else compute(predicted.truth, predicted.quantiles)


_OF_A_SERIES = "a series whose training values vary"
_VARYING, _NEW_FIT = "test targets that vary", "a fit by elmbench 0.4.0 or later"
_EFFICIENCY: dict[str, Any] = {"higher_is_better": True, "by_difference": True, "on_request": True}

METRICS = {
    metric.name: metric
    for metric in (
        Metric("mse", "MSE", REGRESSION, _mse, from_totals=True, in_target_units=True),
        Metric("rmse", "RMSE", REGRESSION, _rmse, from_totals=True, in_target_units=True),
        Metric("mae", "MAE", REGRESSION, _mae, from_totals=True, in_target_units=True),
        Metric(
            "r2",
            "R²",
            REGRESSION,
            _r2,
            higher_is_better=True,
            by_difference=True,
            needs=_VARYING,
            from_totals=True,
        ),
        Metric("mse_standardized", "MSE of the standardised target", REGRESSION, _mse_standardized, on_request=True),
        Metric("accuracy", "accuracy", CLASSIFICATION, agreement.accuracy, higher_is_better=True, from_totals=True),
        Metric(
            "balanced_accuracy",
            "balanced accuracy",
            CLASSIFICATION,
            agreement.balanced_accuracy,
            higher_is_better=True,
            from_totals=True,
        ),
        Metric("f1_macro", "macro F1", CLASSIFICATION, agreement.f1_macro, higher_is_better=True, from_totals=True),
        Metric(
            "auc",
            "AUC",
            CLASSIFICATION,
            _auc,
            higher_is_better=True,
            needs="predict_proba or decision_function, and two classes among the test rows",
        ),
        Metric("log_loss", "log loss", CLASSIFICATION, _log_loss, needs="a classifier with predict_proba"),
        Metric("mape", "MAPE", REGRESSION, _mape, needs="test targets that are never 0", on_request=True),
        Metric("smape", "sMAPE", REGRESSION, _smape, on_request=True),
        _of_counts("gmean", "G-mean", agreement.gmean, "two classes among the test rows"),
        _of_counts("sensitivity", "sensitivity", agreement.sensitivity, "a positive test row"),
        _of_counts("specificity", "specificity", agreement.specificity, "a negative test row"),
        _of_counts("kappa", "Cohen's kappa", agreement.kappa, "two classes among the test rows"),
        _of_counts("mcc", "MCC", agreement.mcc, "two classes among the test rows"),
        Metric("mase", "MASE", REGRESSION, _mase, needs=_OF_A_SERIES),
        Metric("seasonal_mase", "seasonal MASE", REGRESSION, _seasonal_mase, needs=_OF_A_SERIES, on_request=True),
        _of_quantiles("wql", "WQL", _weighted_quantile_loss),
        _of_quantiles("coverage", "coverage of the 80% intervals", _coverage, by_difference=True, ideal=LEVEL),
        _of_quantiles("interval_score", "interval score", _interval_score, in_target_units=True),
        Metric("nrmse", "NRMSE", REGRESSION, _nrmse, needs=_VARYING, from_totals=True, on_request=True),
        Metric("nse", "NSE", REGRESSION, _r2, needs=_VARYING, from_totals=True, **_EFFICIENCY),
        Metric(
            "kge", "KGE", REGRESSION, _kge, needs=f"{_VARYING} about a mean that is not 0, in {_NEW_FIT}", **_EFFICIENCY
        ),
        Metric(
            "bias",
            "bias",
            REGRESSION,
            _bias,
            by_difference=True,
            needs=_NEW_FIT,
            on_request=True,
            in_target_units=True,
            ideal=0.0,
        ),
    )
}


def score(predicted: Predicted, task: Task) -> dict[str, float]:
    """Every metric of the task that is defined here."""
    totals = predicted.totals(task)
    values = {
        name: metric.compute(totals if metric.from_totals else predicted)
        for name, metric in METRICS.items()
        if metric.task == task
    }
    return {name: value for name, value in values.items() if value is not None}


def own_metric(
    name: str, task: Task, higher_is_better: bool, compute: Callable[[Predicted], float | None] = lambda _: None
) -> Metric:
    """A user's function. A stored run has its values, and does not load it."""
    needs = "a finite value from its function, in a run whose config lists it"
    return Metric(
        name, name, task, compute, higher_is_better, by_difference=True, needs=needs, in_target_units=task == REGRESSION
    )


def short_name(reference: str) -> str:
    """A user's metric "file.py:function" goes by the function's name."""
    return reference.rpartition(":")[2]


def trained_metric(name: str) -> str:
    """Such as "mse" for "train_mse". Empty for any other name."""
    return name.removeprefix(TRAINING) if name.startswith(TRAINING) and ":" not in name else ""


def metric_names(values: Sequence[str]) -> list[str]:
    """From the values of `--metric`, each of which may list several with commas."""
    return [name.strip() for value in values for name in value.split(",")]
