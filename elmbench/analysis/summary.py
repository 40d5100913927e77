"""Statistics over the splits of a run."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from elmbench.analysis.pooling import Fits, are_pooled, pooled_alike, values_by_split
from elmbench.config.choices import choose
from elmbench.data.case import Case
from elmbench.data.catalogue.entries import groups
from elmbench.errors import listed
from elmbench.results.metrics import METRICS
from elmbench.results.scores import CASE, COLUMNS
from elmbench.results.stored import StoredRun
from elmbench.results.totals import totals_kind
from elmbench.solvers.arrays import Mask

Summary = dict[tuple[Case, str], dict[str, float]]

_STATISTICS = ("mean", "std", "median", "min", "max", "count")
#: A deviation below this share of the mean is rounding.
_ROUNDING = 1e-13


def has_score(scores: pd.DataFrame, column: str) -> Mask:
    """Which fits count towards `column`. A fold that is too small for its own score still counts in its round."""
    is_ok = (scores.status == "ok").to_numpy()
    counts = is_ok & scores[column].notna().to_numpy()
    in_round = is_ok & ~np.isnan(scores["round"].to_numpy())
    if counts[in_round].all():
        return counts
    names = scores["metric"].to_numpy() if column == "score" else np.full(len(scores), column)
    for metric in (METRICS[name] for name in set(names[in_round]) if name in METRICS):
        if metric.from_totals:
            counts |= in_round & (names == metric.name) & (scores[totals_kind(metric.task)[0]] != "").to_numpy()
    for rows in _rows_by(scores, [*CASE, "method", "round"], in_round).values():
        if counts[rows].mean() < 0.5:  # a few folds, such as the only one with two classes, cannot stand for the rest
            counts[rows] = False
    return counts


def _rows_by(scores: pd.DataFrame, columns: list[str], chosen: Mask) -> dict[tuple[Any, ...], list[int]]:
    """The places of the `chosen` rows for each key, in the keys' order.

    A report groups hundreds of times, and pandas takes milliseconds to group by so many columns, however few the rows.
    """
    keys = list(zip(*(scores[column].tolist() for column in columns), strict=True))
    found: dict[tuple[Any, ...], list[int]] = {}
    for row in np.flatnonzero(chosen).tolist():
        found.setdefault(keys[row], []).append(row)
    return dict(sorted(found.items()))


def _rows_by_method(scores: pd.DataFrame, chosen: Mask) -> dict[tuple[Case, str], list[int]]:
    return {(Case(*key[:-1]), key[-1]): rows for key, rows in _rows_by(scores, [*CASE, "method"], chosen).items()}


def _rows_with_value(scores: pd.DataFrame, column: str) -> dict[tuple[Case, str], list[int]]:
    return _rows_by_method(scores, (scores.status == "ok").to_numpy() & scores[column].notna().to_numpy())


def _statistics(scores: pd.DataFrame, column: str) -> Summary:
    rows_of = _rows_with_value(scores, column)
    numbers = np.full(len(scores), np.nan)
    for number, rows in enumerate(rows_of.values()):
        numbers[rows] = number
    grouped = scores[column].groupby(numbers)
    by_statistic = [getattr(grouped, name)().tolist() for name in _STATISTICS]
    return {key: dict(zip(_STATISTICS, row, strict=True)) for key, *row in zip(rows_of, *by_statistic, strict=True)}


def summarise(scores: pd.DataFrame, column: str) -> Summary:
    """For each case and method: mean, std (the sample's), median, min, max and count over the fits that are ok.

    A metric's mean and std score the folds of a round together.
    """
    summary = _statistics(scores, column)
    is_metric = column in METRICS or column not in COLUMNS
    if is_metric and are_pooled(scores).any():
        summary = _with_rounds(summary, scores, column)
    for row in summary.values():
        if row["std"] < _ROUNDING * abs(row["mean"]):
            row["std"] = 0.0
    return summary


def _with_rounds(by_fit: Summary, scores: pd.DataFrame, column: str) -> Summary:
    counted = fits_by_repeat(pooled_alike(scores), column)
    summary = {key: row for key, row in by_fit.items() if key in counted}
    names = dict(zip(scores.dataset.tolist(), scores["metric"].tolist(), strict=True)) if column == "score" else {}
    for key, fits in counted.items():
        values = values_by_split(fits, METRICS.get(names.get(key[0].dataset, column)))
        if not np.isnan(mean := values.mean()):
            pooled = {"mean": mean, "std": values.std(ddof=1) if len(values) > 1 else np.nan, "count": len(values)}
            summary[key] = summary.get(key, dict.fromkeys(_STATISTICS, np.nan)) | pooled
    return summary


def fits_by_repeat(scores: pd.DataFrame, column: str) -> dict[tuple[Case, str], Fits]:
    """For each case and method, the fits that count towards `column`."""
    every = Fits(
        scores.repeat.to_numpy(),
        scores[column].to_numpy(),
        scores.fit_seconds.to_numpy(),
        np.where(are_pooled(scores), scores["round"], np.nan),
        (scores.sums + scores.confusion).to_numpy(),
        scores.trace.to_numpy(),
    )
    found = {}
    for key, rows in _rows_by_method(scores, has_score(scores, column)).items():
        in_order = np.array(sorted(rows, key=every.repeats.__getitem__))
        found[key] = Fits._make(field[in_order] for field in every)
    return found


def by_repeat(scores: pd.DataFrame, column: str) -> dict[tuple[Case, str], pd.Series]:
    """For each case and method, the values of the fits that are ok, indexed by repeat."""
    values = scores.set_index("repeat")[column]
    return {key: values.iloc[rows] for key, rows in _rows_with_value(scores, column).items()}


def on_shared_splits(scores: pd.DataFrame, column: str) -> pd.DataFrame:
    """The successful fits on those splits of each case where every method that has the case succeeded.

    Means over different splits cannot be compared.
    """
    done = has_score(scores, column)
    n_methods = Counter(case for case, _ in _rows_by_method(scores, done))
    for (*case, _), rows in _rows_by(scores, [*CASE, "repeat"], done).items():
        done[rows] = len(rows) == n_methods[Case(*case)]
    return scores if done.all() else scores[done]


def on_chosen(run: StoredRun, datasets: Sequence[str]) -> StoredRun:
    """For the values of `--datasets`, each of which may list several data sets or groups with commas."""
    known = list(run.manifest.datasets)
    names = [name for given in datasets for name in choose("data set", given, known, groups(), run.folder_name)]
    return run.on_datasets(names or known)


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
    first: dict[tuple[Any, ...], Case] = {}
    for case in cases:
        name, *levels = case
        first.setdefault((original[name], run.manifest.datasets[name].protocol, *levels), case)
    return {case: original[case.dataset] for case in first.values()}


def same_table_notices(run: StoredRun) -> list[str]:
    copies: dict[str, list[str]] = {}
    for name, original in originals(run).items():
        copies.setdefault(original, []).append(name)
    repeated = [names for names in copies.values() if len(names) > 1]
    return [f"{listed(names)} hold the same table, so they count once across the data sets" for names in repeated]
