"""Sentences on how far a run's scores can be taken at face value."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from elmbench.analysis.pooling import are_pooled
from elmbench.analysis.summary import has_score
from elmbench.data.catalogue.entries import catalogue
from elmbench.data.input_scaling import IN_WORDS, STANDARD
from elmbench.errors import listed
from elmbench.report.notes.departures import departure_notes
from elmbench.report.tables.tuned import tuning_warnings
from elmbench.results.metrics import Metric
from elmbench.results.stored import StoredRun
from elmbench.results.totals import Confusion


def _pooling(run: StoredRun) -> list[str]:
    if not are_pooled(run.scores).any():
        return []
    return ["The folds of a repeat, or the windows in time, are scored together; the deviation is between them."]


def score_notes(run: StoredRun, metrics: Sequence[Metric]) -> list[str]:
    """What a table of these metrics must say. `run` has only the data sets that it shows."""
    titles = " ".join(metric.title for metric in metrics)
    of_metrics = [*_undefined(run, metrics), *positive_notes(run, titles)]
    of_metrics += [f"The {metric.title} should be near {metric.ideal:g}." for metric in metrics if not metric.ranks]
    return [*_pooling(run), *of_metrics, *departure_notes(run), *_scaling(run)]


def _scaling(run: StoredRun) -> list[str]:
    titles: dict[str, list[str]] = {}
    for dataset in run.manifest.datasets.values():
        titles.setdefault(dataset.scaling, []).append(dataset.title)
    notes = [
        f"The inputs{f' of {listed(names)}' if len(titles) > 1 else ''} are {IN_WORDS[scaling]}."
        for scaling, names in titles.items()
        if scaling != STANDARD
    ]
    again = [
        title
        for name, title in run.titles.items()
        if any(ran.params.get("standardize") for ran in run.manifest.methods[name].tasks.values())
    ]
    return [*notes, f"Standardised again within the method: {listed(again)}."] if notes and again else notes


def caveats(run: StoredRun) -> list[str]:
    return [
        *_undefined(run, run.asked_metrics),
        *_duplicates(run),
        *_unpooled(run),
        *_absent_classes(run),
        *_related_sets(run),
        *_in_time(run),
        *tuning_warnings(run),
    ]


def _undefined(run: StoredRun, metrics: Sequence[Metric]) -> list[str]:
    notes, datasets = [], run.manifest.datasets
    for metric in (metric for metric in metrics if metric.needs):
        of_task = [name for name, dataset in datasets.items() if dataset.task == metric.task]
        fits = run.scores[(run.scores.status == "ok") & run.scores.dataset.isin(of_task)]
        lacking = fits[~has_score(fits, metric.name)]
        if lacking.empty:
            continue
        where = listed([datasets[name].title for name in lacking.dataset.unique()])
        are_old = (lacking.sums + lacking.confusion == "").any()
        notes.append(
            f"{metric.heading} is undefined in {len(lacking)} of {len(fits)} fits, on {where}: it needs {metric.needs}"
            + (", and an earlier elmbench may not have stored it." if are_old else ".")
        )
    return notes


def positive_notes(run: StoredRun, text: str) -> list[str]:
    """Which class is positive, if this text of a table names a metric that depends on it."""
    if "sensitivity" not in text.lower() and "specificity" not in text.lower():
        return []
    titles: dict[str, list[str]] = {}
    for dataset in run.manifest.datasets.values():
        if dataset.positive_class:
            titles.setdefault(f"the class {dataset.positive_class!r}", []).append(dataset.title)
        elif len(dataset.class_counts) > 2:
            titles.setdefault("each class in turn, averaged,", []).append(dataset.title)
    return [f"Positive is {which} on {listed(names)}." for which, names in titles.items()]


def _related_sets(run: StoredRun) -> list[str]:
    entries = [catalogue().get(name) for name, dataset in run.manifest.datasets.items() if not dataset.own]
    counts = Counter(entry.suite.caveat for entry in entries if entry and entry.suite)
    return [caveat for caveat, count in counts.items() if count > 1]


def _in_time(run: StoredRun) -> list[str]:
    notes, datasets = [], run.manifest.datasets.values()
    if run.fitted_once and not all(dataset.block for dataset in datasets):  # else their titles say so
        titles = listed([run.titles[method] for method in run.fitted_once])
        notes.append(f"Fitted once, to the start of each stream, for want of partial_fit: {titles}.")
    if any(dataset.is_sequential for dataset in datasets) and not any(
        it.is_naive for it in run.manifest.methods.values()
    ):
        notes.append("On series and streams the last value is often hard to beat; the method `persistence` shows it.")
    return notes


def _duplicates(run: StoredRun) -> list[str]:
    shares = [f"{d.title} ({d.test_copies:.0%})" for d in run.manifest.datasets.values() if d.has_leaking_copies]
    if not shares:
        return []
    return [f"Many test rows have a duplicate in training, which flatters a method that memorises: {listed(shares)}."]


def _unpooled(run: StoredRun) -> list[str]:
    fits = run.scores[(run.scores.status == "ok") & ~are_pooled(run.scores)]
    datasets = [run.manifest.datasets[name] for name in fits.dataset.unique()]
    if not (titles := [dataset.title for dataset in datasets if dataset.is_pooled]):
        return []
    return [
        f"An earlier elmbench stored the fits of {listed(titles)}, so their scores are means over the folds, which "
        "misleads if those are small. Run it again to score the folds together."
    ]


def _absent_classes(run: StoredRun) -> list[str]:
    """Folds that are scored together have every class."""
    fits = run.scores[(run.scores.confusion != "") & run.scores["round"].isna()].drop_duplicates(["dataset", "repeat"])
    titles = {
        run.manifest.datasets[name].title: None
        for name, text in zip(fits.dataset, fits.confusion, strict=True)
        if np.count_nonzero(Confusion.parse(text).counts.sum(axis=1)) < len(run.manifest.datasets[name].class_counts)
    }
    if not titles:
        return []
    return [
        f"Some splits of {listed(list(titles))} test no row of a class, which their balanced accuracy and macro F1 "
        "then leave out; cross-validation (--folds) tests every row."
    ]
