"""Statistics over the splits of a run."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from elmbench.data.case import Case
from elmbench.errors import listed
from elmbench.results.scores import CASE
from elmbench.results.stored import StoredRun

Summary = dict[tuple[Case, str], dict[str, float]]


def _groups(scores: pd.DataFrame, column: str) -> Any:
    return scores[scores.status == "ok"].dropna(subset=column).set_index("repeat").groupby([*CASE, "method"])[column]


def summarise(scores: pd.DataFrame, column: str) -> Summary:
    """For each case and method: mean, std (the sample's), median, min, max and count over the fits that are ok."""
    table = _groups(scores, column).agg(["mean", "std", "median", "min", "max", "count"])
    return {(Case(*key[:-1]), key[-1]): row for key, row in table.to_dict("index").items()}


def by_repeat(scores: pd.DataFrame, column: str) -> dict[tuple[Case, str], pd.Series]:
    """For each case and method, the values of the fits that are ok, indexed by repeat."""
    return {(Case(*key[:-1]), key[-1]): values for key, values in _groups(scores, column)}


def on_shared_splits(scores: pd.DataFrame, column: str) -> pd.DataFrame:
    """The successful fits on those splits of each case where every method that has the case succeeded.

    Means over different splits cannot be compared.
    """
    done = scores[(scores.status == "ok") & scores[column].notna()]
    in_case = done.groupby(CASE).method.transform("nunique")
    return done[done.groupby([*CASE, "repeat"]).method.transform("size") == in_case]


def geometric_mean(values: ArrayLike) -> float:
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(np.exp(np.mean(np.log(values))))


def measured_methods(run: StoredRun, values: Iterable[tuple[Case, str]]) -> list[str]:
    """The methods that have an entry in a result of `summarise` or `by_repeat`, in the run's order."""
    measured = {method for _, method in values}
    return [method for method in run.manifest.methods if method in measured]


def bounds(run: StoredRun) -> set[str]:
    """The methods that are spared the mask. They show what is lost to it, and are no rivals."""
    return {name for name, method in run.manifest.methods.items() if method.is_bound}


def originals(run: StoredRun) -> dict[str, str]:
    """For each data set, the first that holds the same table. Copies under other names are no further evidence."""
    first: dict[str, str] = {}
    return {name: first.setdefault(dataset.digest, name) for name, dataset in run.manifest.datasets.items()}


def distinct_cases(run: StoredRun, cases: Iterable[Case]) -> dict[Case, str]:
    """These cases without any that repeats an earlier one under another name, each with its data set's original.

    One table under two split schemes gives two cases of one data set.
    """
    original = originals(run)
    first: dict[tuple[Case, str], Case] = {}
    for case in cases:
        first.setdefault(
            (case._replace(dataset=original[case.dataset]), run.manifest.datasets[case.dataset].protocol), case
        )
    return {case: original[case.dataset] for case in first.values()}


def same_table_notices(run: StoredRun) -> list[str]:
    copies: dict[str, list[str]] = {}
    for name, original in originals(run).items():
        copies.setdefault(original, []).append(name)
    repeated = [names for names in copies.values() if len(names) > 1]
    return [f"{listed(names)} hold the same table, so they count once across the data sets" for names in repeated]
