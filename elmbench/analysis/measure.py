"""Which metric a table, a ranking or a test is about."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from elmbench.analysis.summary import has_score
from elmbench.data.case import Case
from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.errors import InputError, unknown
from elmbench.results.metrics import METRICS, Metric, short_name, trained_metric
from elmbench.results.stored import StoredRun


@dataclass(frozen=True)
class Measure:
    """At most one metric for each task, so that a run of both tasks has one ranking."""

    metrics: tuple[Metric, ...]

    @property
    def name(self) -> str:
        return "-".join(metric.slug for metric in self.metrics)

    @property
    def title(self) -> str:
        return " or ".join(metric.title for metric in self.metrics)

    @property
    def by_difference(self) -> bool:
        return any(metric.by_difference for metric in self.metrics)

    def of(self, task: Task) -> Metric:
        return next(metric for metric in self.metrics if metric.task == task)

    def cases(self, run: StoredRun) -> list[Case]:
        """Those of the run's cases that it measures."""
        return [case for case in run.cases if any(metric.task == run.task(case) for metric in self.metrics)]

    def scores(self, run: StoredRun) -> pd.DataFrame:
        """The run's scores with two further columns: the name of each fit's `metric`, and its `score` in that."""
        by_task = {metric.task: metric.name for metric in self.metrics}
        names = run.scores.dataset.map({name: by_task.get(it.task, "") for name, it in run.manifest.datasets.items()})
        return run.scores.assign(metric=names, score=run.scores[list(by_task.values())].max(axis=1))


def default_measure(run: StoredRun) -> Measure:
    """The MSE, and for classes the accuracy; balanced, if any data set's classes are imbalanced."""
    balanced = METRICS["balanced_accuracy"]
    for_classes = balanced if imbalanced(run) and _is_recorded(run, balanced) else METRICS["accuracy"]
    defaults = {REGRESSION: METRICS["mse"], CLASSIFICATION: for_classes}
    tasks = {dataset.task for dataset in run.manifest.datasets.values()}
    return Measure(tuple(metric for task, metric in defaults.items() if task in (tasks or {REGRESSION})))


def imbalanced(run: StoredRun) -> list[str]:
    """The titles of the data sets on which accuracy flatters a model that ignores a rare class."""
    return [dataset.title for dataset in run.manifest.datasets.values() if dataset.is_imbalanced]


def choose_measures(run: StoredRun, names: Sequence[str] = ()) -> list[Measure]:
    """One for each metric named, or else for those that the run was asked for, or else the default."""
    tasks = {dataset.task for dataset in run.manifest.datasets.values()}
    asked = [metric.name for metric in run.asked_metrics if metric.task in tasks and _is_recorded(run, metric)]
    known = run.metrics
    for name in names:
        if (base := trained_metric(name)) in known and not run.training_column(base):
            raise InputError(f"{run.folder_name} has not recorded {name}: run it again with that among its `metrics`")
    chosen = dict.fromkeys(it if it in known else trained_metric(it) or short_name(it) for it in names or asked)
    for name in chosen:
        if name not in known:
            raise InputError(unknown("metric", name, known))
        require_recorded(run, known[name])
    ranking, others = ([Measure((known[name],)) for name in chosen if known[name].ranks == it] for it in (True, False))
    return [*(ranking or [default_measure(run)]), *others]


def require_recorded(run: StoredRun, metric: Metric) -> None:
    if not any(dataset.task == metric.task for dataset in run.manifest.datasets.values()):
        raise InputError(f"{metric.name} is a metric of {metric.task}, and {run.folder_name} has no such data set")
    if not _is_recorded(run, metric):
        cause = "an earlier elmbench made these fits, so run them again with --force"
        if metric.needs:
            cause = f"it needs {metric.needs}; or else {cause}"
        raise InputError(f"{run.folder_name} has not recorded {metric.name}: {cause}")


def _is_recorded(run: StoredRun, metric: Metric) -> bool:
    """By every successful fit of its task; by any, if it is not always defined."""
    datasets = [name for name, dataset in run.manifest.datasets.items() if dataset.task == metric.task]
    recorded = has_score(run.scores[(run.scores.status == "ok") & run.scores.dataset.isin(datasets)], metric.name)
    return bool(not recorded.size or (recorded.any() if metric.needs else recorded.all()))
