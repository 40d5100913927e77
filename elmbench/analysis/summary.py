"""Statistics over the splits of a run."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from elmbench.data.case import Case
from elmbench.data.task import CLASSIFICATION, REGRESSION
from elmbench.results.scores import CASE
from elmbench.results.stored import StoredRun

Summary = dict[tuple[Case, str], dict[str, float]]


def _groups(scores: pd.DataFrame, column: str) -> Any:
    """The column "error" is each task's own loss: the MSE, or the log loss."""
    done = scores[scores.status == "ok"].assign(error=lambda rows: rows.mse.fillna(rows.log_loss))
    return done.dropna(subset=column).set_index("repeat").groupby([*CASE, "method"])[column]


def error_name(run: StoredRun) -> str:
    tasks = {run.task(case) for case in run.cases}
    return " or ".join(name for task, name in ((REGRESSION, "MSE"), (CLASSIFICATION, "log loss")) if task in tasks)


def summarise(scores: pd.DataFrame, column: str) -> Summary:
    """For each case and method: mean, std (the sample's), median, min, max and count over the fits that are ok."""
    table = _groups(scores, column).agg(["mean", "std", "median", "min", "max", "count"])
    return {(Case(*key[:-1]), key[-1]): row for key, row in table.to_dict("index").items()}


def by_repeat(scores: pd.DataFrame, column: str) -> dict[tuple[Case, str], pd.Series]:
    """For each case and method, the values of the fits that are ok, indexed by repeat."""
    return {(Case(*key[:-1]), key[-1]): values for key, values in _groups(scores, column)}


def geometric_mean(values: ArrayLike) -> float:
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(np.exp(np.mean(np.log(values))))


def measured_methods(run: StoredRun, values: Iterable[tuple[Case, str]]) -> list[str]:
    """The methods that have an entry in a result of `summarise` or `by_repeat`, in the run's order."""
    measured = {method for _, method in values}
    return [method for method in run.manifest.methods if method in measured]


def originals(run: StoredRun) -> dict[str, str]:
    """For each data set, the first that holds the same table. Copies under other names are no further evidence."""
    first: dict[str, str] = {}
    return {name: first.setdefault(dataset.digest, name) for name, dataset in run.manifest.datasets.items()}


def distinct_cases(run: StoredRun, cases: Iterable[Case]) -> dict[Case, str]:
    """These cases without any that repeats an earlier one under another name, each with its data set's original."""
    original = originals(run)
    first: dict[Case, Case] = {}
    for case in cases:
        first.setdefault(case._replace(dataset=original[case.dataset]), case)
    return {case: renamed.dataset for renamed, case in first.items()}


def relative_to_best(run: StoredRun, summary: Summary, methods: list[str]) -> pd.DataFrame:
    """Each method's mean over the lowest: a column a method, and a row for each case that all of them have."""
    found = dict.fromkeys(case for case, _ in summary)
    shared = distinct_cases(run, (case for case in found if all((case, m) in summary for m in methods)))
    means = pd.DataFrame([[summary[case, m]["mean"] for m in methods] for case in shared], columns=methods, dtype=float)
    means = means.set_axis(list(shared.values())).clip(lower=1e-300)
    return means.div(means.min(axis=1), axis=0)


def mean_ranks(relative: pd.DataFrame) -> pd.Series:
    """From `relative_to_best`. The cases of one data set are not independent, so they count as one."""
    return np.log(relative).groupby(level=0).mean().round(9).rank(axis=1).mean()


def shared_times(run: StoredRun, methods: list[str]) -> dict[str, float]:
    """Each method's geometric mean of its mean fit time, over the cases that all of them have."""
    times = summarise(run.scores, "fit_seconds")
    shared = [case for case in run.cases if all((case, method) in times for method in methods)]
    return {method: geometric_mean([max(times[case, method]["mean"], 1e-7) for case in shared]) for method in methods}


def bounds(run: StoredRun) -> set[str]:
    """The methods that are spared the mask. They show what is lost to it, and are no rivals."""
    return {name for name, method in run.manifest.methods.items() if method.is_bound}


def standings(run: StoredRun) -> pd.DataFrame:
    """`relative_to_best` of the test error for the methods that have any; empty unless there are two."""
    errors = summarise(run.scores, "error")
    methods = [method for method in measured_methods(run, errors) if method not in bounds(run)]
    return relative_to_best(run, errors, methods) if len(methods) > 1 else pd.DataFrame()
