"""Users' own metrics, which a config names as "file.py:function". Loading one runs its code."""

import inspect
from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from elmbench.config.schema import Protocol
from elmbench.config.yaml_loader import Location, Source
from elmbench.data.columns.labels import typed_labels
from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.errors import InputError
from elmbench.methods.plugins import Plugin, find_plugin, running
from elmbench.results.metrics import Metric, Predicted, own_metric, short_name
from elmbench.results.scores import COLUMNS

#: Besides the columns of scores.csv, the analysis adds these.
_TAKEN = ("metric", "score")


@dataclass(frozen=True)
class OwnMetric:
    """The function takes `y_true` and `y_pred`, in the target's units or as labels, and `y_proba` if it names it."""

    name: str
    task: Task
    higher_is_better: bool
    plugin: Plugin

    @property
    def key(self) -> str:
        """Under which a fit stores its value, so that an edited function is computed again."""
        return f"{self.name} {self.plugin.digest}"

    @property
    def metric(self) -> Metric:
        return own_metric(self.name, self.task, self.higher_is_better, self.value)

    def value(self, predicted: Predicted) -> float | None:
        """None if it is not finite, or needs probabilities that the method does not give."""
        function, more = self.plugin.load(), {}
        if "y_proba" in inspect.signature(function).parameters:
            if predicted.probabilities is None:
                return None
            more["y_proba"] = predicted.probabilities.copy()
        y_true, y_pred = (_as_given(values, predicted.classes) for values in (predicted.truth, predicted.predictions))
        try:
            with running(self.plugin):
                found = function(y_true, y_pred, **more)
        except Exception as error:  # it may raise anything, and must not be taken for the method
            raise RuntimeError(f"the metric {self.name} raised {type(error).__name__}: {error}") from error
        if not isinstance(found, Real | None):
            raise TypeError(f"the metric {self.name} must return one number, not {found!r:.60}")
        return float(found) if found is not None and isfinite(found) else None


def _as_given(values: Any, classes: tuple[str, ...]) -> Any:
    """A copy of (n, q), which is (n,) for one target."""
    flat = values[:, 0] if values.shape[1] == 1 else values
    return typed_labels(classes)[flat.astype(np.intp)] if classes else flat.copy()


def resolve_metrics(config: Protocol, source: Source) -> list[OwnMetric]:
    """Those that the config's `metrics` name."""
    found: dict[str, OwnMetric] = {}
    for key in ("metrics", "metrics_if_imbalanced"):
        for reference in (name for name in getattr(config, key) or () if ":" in name):
            metric = find_metric(reference, config.tasks, source, (key,))
            if found.setdefault(metric.name, metric) != metric:
                raise source.error((key,), f"two metrics are called {metric.name}; rename one function")
    return list(found.values())


def find_metric(reference: str, tasks: list[Task], source: Source, location: Location) -> OwnMetric:
    name = short_name(reference)
    try:
        if name in (*COLUMNS, *_TAKEN):
            raise InputError("elmbench has a column of that name; rename the function")
        plugin = find_plugin(reference, source.folder, "function")
        function = plugin.load()
        if not callable(function):
            raise InputError("it is no function")
        task = getattr(function, "task", None) or (min(tasks) if len(tasks) == 1 else None)
        if task not in (REGRESSION, CLASSIFICATION):
            raise InputError(f'say what it measures: set {name}.task = "{REGRESSION}" or "{CLASSIFICATION}"')
        if task not in tasks:
            raise InputError(f"it is a metric of {task}, and there is no such data set")
        if not isinstance(higher := getattr(function, "higher_is_better", None), bool):
            raise InputError(f"say which way it ranks: after the function, set {name}.higher_is_better = True or False")
    except InputError as error:
        raise source.error(location, f"the metric {name}: {error}") from error
    return OwnMetric(name, task, higher, plugin)
