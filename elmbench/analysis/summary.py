"""Statistics over the splits of a run."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from elmbench.experiment.manifest import mask_name
from elmbench.experiment.scores import CASE, MECHANISMS
from elmbench.experiment.stored import StoredRun


class Case(NamedTuple):
    """A data set under one kind and rate of missing values."""

    dataset: str
    mechanism: str = "none"
    rate: float = 0.0

    def title(self, run: StoredRun, mechanism: bool = True) -> str:
        name = str(run.manifest["datasets"].get(self.dataset, {}).get("title", self.dataset))
        return f"{name} {100 * self.rate:g}%{f' {self.mechanism.upper()}' * mechanism}" if self.rate else name

    def task(self, run: StoredRun) -> str:
        return str(run.manifest["datasets"][self.dataset]["task"])

    def masks(self, run: StoredRun) -> dict[str, dict[str, Any]]:
        """The digest and counts of each repeat's mask."""
        return dict(run.manifest["datasets"][self.dataset]["masks"].get(mask_name(self.mechanism, self.rate), {}))


Summary = dict[tuple[Case, str], dict[str, float]]


def cases(run: StoredRun) -> list[Case]:
    """The run's cases, with the data sets in the config's order."""
    order = list(run.manifest["datasets"])
    found = map(Case._make, run.scores[CASE].drop_duplicates().itertuples(index=False))
    return sorted(found, key=lambda case: (order.index(case.dataset), MECHANISMS.index(case.mechanism), case.rate))


def _groups(scores: pd.DataFrame, column: str) -> Any:
    """The column "error" is each task's own loss: the MSE, or the log loss."""
    done = scores[scores.status == "ok"].assign(error=lambda rows: rows.mse.fillna(rows.log_loss))
    return done.dropna(subset=column).set_index("repeat").groupby([*CASE, "method"])[column]


def error_name(run: StoredRun) -> str:
    tasks = {case.task(run) for case in cases(run)}
    return " or ".join(name for task, name in (("regression", "MSE"), ("classification", "log loss")) if task in tasks)


def summarise(scores: pd.DataFrame, column: str) -> Summary:
    """For each case and method: mean, std (the sample's), median, min, max and count over the fits that are ok."""
    table = _groups(scores, column).agg(["mean", "std", "median", "min", "max", "count"])
    return {(Case(*key[:3]), key[3]): row for key, row in table.to_dict("index").items()}


def by_repeat(scores: pd.DataFrame, column: str) -> dict[tuple[Case, str], pd.Series]:
    """For each case and method, the values of the fits that are ok, indexed by repeat."""
    return {(Case(*key[:3]), key[3]): values for key, values in _groups(scores, column)}


def geometric_mean(values: ArrayLike) -> float:
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(np.exp(np.mean(np.log(values))))


def measured_methods(run: StoredRun, values: Iterable[tuple[Case, str]]) -> list[str]:
    """The methods that have an entry in a result of `summarise` or `by_repeat`, in the run's order."""
    measured = {method for _, method in values}
    return [method for method in run.manifest["methods"] if method in measured]


def relative_to_best(summary: Summary, methods: list[str]) -> pd.DataFrame:
    """Each method's mean over the lowest: a column a method, and a row for each case that all of them have."""
    shared = [case for case in dict.fromkeys(case for case, _ in summary) if all((case, m) in summary for m in methods)]
    means = pd.DataFrame([[summary[case, m]["mean"] for m in methods] for case in shared], columns=methods, dtype=float)
    means = means.set_axis([case.dataset for case in shared]).clip(lower=1e-300)
    return means.div(means.min(axis=1), axis=0)


def mean_ranks(relative: pd.DataFrame) -> pd.Series:
    """From `relative_to_best`. The cases of one data set are not independent, so they count as one."""
    return np.log(relative).groupby(level=0).mean().round(9).rank(axis=1).mean()


def shared_times(run: StoredRun, methods: list[str]) -> dict[str, float]:
    """Each method's geometric mean of its mean fit time, over the cases that all of them have."""
    times = summarise(run.scores, "fit_seconds")
    shared = [case for case in cases(run) if all((case, method) in times for method in methods)]
    return {method: geometric_mean([max(times[case, method]["mean"], 1e-7) for case in shared]) for method in methods}


def bounds(run: StoredRun) -> set[str]:
    """The methods that are spared the mask. They show what is lost to it, and are no rivals."""
    return {name for name, method in run.manifest["methods"].items() if method["setup"].get("unmasked")}


def standings(run: StoredRun) -> pd.DataFrame:
    """`relative_to_best` of the test error for the methods that have any; empty unless there are two."""
    errors = summarise(run.scores, "error")
    methods = [method for method in measured_methods(run, errors) if method not in bounds(run)]
    return relative_to_best(errors, methods) if len(methods) > 1 else pd.DataFrame()
