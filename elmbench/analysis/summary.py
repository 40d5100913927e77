"""Statistics over the splits of a run."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from elmbench.analysis.pooling import Fits, are_pooled, pooled_alike, values_by_split
from elmbench.data.case import Case
from elmbench.errors import listed
from elmbench.results.metrics import METRICS
from elmbench.results.scores import CASE, COLUMNS
from elmbench.results.stored import StoredRun
from elmbench.results.tally import tally_kind

Summary = dict[tuple[Case, str], dict[str, float]]


def has_score(scores: pd.DataFrame, column: str) -> pd.Series:
    """Which fits count towards `column`. A fold that is too small for a metric of tallies still does, in its round."""
    names = scores["metric"] if column == "score" else pd.Series(column, scores.index)
    in_round = pd.Series(False, scores.index)
    for name in names[scores["round"].notna()].unique():
        if name in METRICS and METRICS[name].of_tally:
            in_round |= (names == name) & scores["round"].notna() & (scores[tally_kind(METRICS[name].task)[0]] != "")
    counts = (scores.status == "ok") & (scores[column].notna() | in_round)
    if scores["round"].notna().any():  # a few folds, such as the only one with two classes, cannot stand for the rest
        done = scores[scores.status == "ok"]
        share = counts[done.index].groupby([done[key] for key in (*CASE, "method", "round")]).transform("mean")
        counts &= ~(share < 0.5).reindex(scores.index, fill_value=False)
    return counts


def _groups(scores: pd.DataFrame, column: str) -> Any:
    return scores[scores.status == "ok"].dropna(subset=column).set_index("repeat").groupby([*CASE, "method"])[column]


def summarise(scores: pd.DataFrame, column: str) -> Summary:
    """For each case and method: mean, std (the sample's), median, min, max and count over the fits that are ok.

    A metric's mean and std score the folds of a round together.
    """
    table = _groups(scores, column).agg(["mean", "std", "median", "min", "max", "count"])
    summary = {(Case(*key[:-1]), key[-1]): row for key, row in table.to_dict("index").items()}
    is_metric = column in METRICS or column not in COLUMNS
    if not is_metric or not are_pooled(scores).any():
        return summary
    counted = fits_by_repeat(pooled_alike(scores), column)
    summary = {key: row for key, row in summary.items() if key in counted}
    names = dict(zip(scores.dataset, scores["metric"], strict=True)) if column == "score" else {}
    for key, fits in counted.items():
        values = pd.Series(values_by_split(fits, METRICS.get(names.get(key[0].dataset, column))))
        if not values.hasnans:
            pooled = {"mean": values.mean(), "std": values.std(), "count": len(values)}
            summary[key] = summary.get(key, dict.fromkeys(table.columns, np.nan)) | pooled
    return summary


def fits_by_repeat(scores: pd.DataFrame, column: str) -> dict[tuple[Case, str], Fits]:
    """For each case and method, the fits that count towards `column`."""
    fits = scores[has_score(scores, column)].sort_values("repeat", kind="stable")
    fields = (
        fits.repeat,
        fits[column],
        fits.fit_seconds,
        fits["round"].where(are_pooled(fits)),
        fits.sums + fits.confusion,
        fits.trace,
    )
    arrays = [field.to_numpy() for field in fields]
    return {
        (Case(*key[:-1]), key[-1]): Fits._make(array[rows] for array in arrays)
        for key, rows in fits.groupby([*CASE, "method"]).indices.items()
    }


def by_repeat(scores: pd.DataFrame, column: str) -> dict[tuple[Case, str], pd.Series]:
    """For each case and method, the values of the fits that are ok, indexed by repeat."""
    return {(Case(*key[:-1]), key[-1]): values for key, values in _groups(scores, column)}


def on_shared_splits(scores: pd.DataFrame, column: str) -> pd.DataFrame:
    """The successful fits on those splits of each case where every method that has the case succeeded.

    Means over different splits cannot be compared.
    """
    done = scores[has_score(scores, column)]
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
