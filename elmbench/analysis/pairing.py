"""One method against another: split by split in each case, and then across the data sets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from elmbench.analysis.over_time import joined, sequential_test
from elmbench.analysis.pooling import contrasts_by_split
from elmbench.analysis.significance import (
    ALPHA,
    PairedTest,
    by_distinct_split,
    contrasts,
    corrected_t_test,
    holm,
    log_ratios,
    wilcoxon,
)
from elmbench.analysis.summary import distinct_cases, fits_by_repeat, geometric_mean
from elmbench.data.case import Case
from elmbench.results.metrics import Metric
from elmbench.results.stored import StoredRun

BETTER, TIE, WORSE = "better", "tie", "worse"
NO_TEST, TOO_FEW = "no test", "too few data sets"


@dataclass(frozen=True)
class Pairing:
    """One method against its control in one case.

    `test` is on the splits' contrasts, and `of_means` is the contrast of the two means. `splits_won` counts the splits
    on which the method did better. `n_pairs` counts the distinct splits of the `n_fits`.
    """

    case: Case
    metric: Metric
    method: str
    control: str
    n_pairs: int
    n_fits: int
    splits_won: int
    test: PairedTest
    verdict: str
    of_means: float
    time_ratio: float


@dataclass(frozen=True)
class Overall:
    """One method against its control in all cases. `p_value` is Wilcoxon's over data sets, adjusted by Holm.

    `contrast` is the mean over the data sets of the means' contrasts.
    """

    method: str
    control: str
    metric: Metric
    wins: int
    ties: int
    losses: int
    untested: int
    n_datasets: int
    contrast: float
    time_ratio: float
    p_value: float | None
    verdict: str


def pair_up(run: StoredRun, pairs: Iterable[tuple[str, str]], metric: Metric) -> list[Pairing]:
    """Each pair of a method and its control, on the splits where both succeeded."""
    fits, cases, pairings = fits_by_repeat(run.scores, metric.name), run.cases, []
    for method, control in pairs if metric.ranks else ():
        for case in cases:
            if (case, method) not in fits or (case, control) not in fits:
                continue
            ours = fits[case, method].shared_with(fits[case, control])
            theirs = fits[case, control].shared_with(ours)
            if not len(ours.repeats):
                continue
            by_fit, of_means = contrasts_by_split(ours, theirs, metric)
            if np.isnan(of_means):
                continue
            dataset = run.manifest.datasets[case.dataset]
            digests = [
                dataset.splits[repeat] if dataset.test_over_train else repeat for repeat in ours.repeats.tolist()
            ]
            by_split = leads = by_distinct_split(by_fit, digests)
            if ours.are_pooled and not np.isnan([ours.values, theirs.values]).any():  # a fold is won by its own scores
                leads = by_distinct_split(contrasts(ours.values, theirs.values, metric.by_difference), digests)
            test = corrected_t_test(by_split, dataset.test_over_train, dataset.groups)
            has_test = dataset.test_over_train is not None
            if dataset.is_sequential:
                splits = [dataset.splits[repeat] for repeat in ours.repeats.tolist()]
                traces = joined(ours.traces, splits), joined(theirs.traces, splits)
                block = dataset.block * traces[0].n_times / dataset.n_test  # in times, of which rows may share one
                test = sequential_test(*traces, metric, of_means, max(case.horizon, block))
                has_test = test.p_value is not None
            pairing = Pairing(
                case=case,
                metric=metric,
                method=method,
                control=control,
                n_pairs=len(by_split),
                n_fits=len(ours.repeats),
                splits_won=int(np.sum(leads > 0 if metric.higher_is_better else leads < 0)),
                test=test,
                verdict=_verdict(test.p_value, test.mean, metric) if has_test else NO_TEST,
                of_means=of_means,
                time_ratio=_time_ratio(ours.seconds.mean(), theirs.seconds.mean()),
            )
            pairings.append(pairing)
    return pairings


def across_datasets(run: StoredRun, pairings: Sequence[Pairing]) -> list[Overall]:
    """A result for each method, control and metric. Holm's correction is over all of them."""
    groups: dict[tuple[str, str, Metric], list[Pairing]] = {}
    for pairing in pairings:
        groups.setdefault((pairing.method, pairing.control, pairing.metric), []).append(pairing)
    by_dataset = {}
    for key, group in groups.items():
        distinct = distinct_cases(run, (pairing.case for pairing in group))
        groups[key] = [pairing for pairing in group if pairing.case in distinct]
        # The cases of one data set are not independent, so they count as one.
        of_means = pd.Series([pairing.of_means for pairing in groups[key]], list(distinct.values()))
        by_dataset[key] = of_means.groupby(level=0).mean()
    p_values = _adjusted_p_values(list(by_dataset.values()))

    overall = []
    for (key, group), p_value in zip(groups.items(), p_values, strict=True):
        found, verdicts = by_dataset[key], [pairing.verdict for pairing in group]
        # The direction is the test's own: that of the signed ranks, which one wild data set cannot turn.
        direction = float((np.sign(found) * found.abs().rank()).sum())
        result = Overall(
            *key,
            wins=verdicts.count(BETTER),
            ties=verdicts.count(TIE),
            losses=verdicts.count(WORSE),
            untested=verdicts.count(NO_TEST),
            n_datasets=len(found),
            contrast=float(found.mean()),
            time_ratio=geometric_mean([pairing.time_ratio for pairing in group]),
            p_value=p_value,
            verdict=TOO_FEW if p_value is None else _verdict(p_value, direction, key[2]),
        )
        overall.append(result)
    return overall


def _time_ratio(ours: float, theirs: float) -> float:
    """NaN if a method was not timed."""
    return np.nan if np.isnan([ours, theirs]).any() else float(np.exp(log_ratios(ours, theirs)))


def _verdict(p_value: float | None, direction: float, metric: Metric) -> str:
    """A tie means that no difference was detected."""
    if p_value is None or p_value >= ALPHA:
        return TIE
    return BETTER if (direction > 0) == metric.higher_is_better else WORSE


def _adjusted_p_values(samples: list[pd.Series]) -> list[float | None]:
    """None where even a clean sweep could not be significant."""
    raw = {place: p for place, sample in enumerate(samples) if (p := wilcoxon(sample.to_numpy())) is not None}
    adjusted: list[float | None] = [None] * len(samples)
    for place, p in zip(raw, holm(list(raw.values())), strict=True):
        differing = np.count_nonzero(samples[place])
        clean_sweep = len(raw) * 2.0 ** (1 - differing)
        if p < ALPHA or not differing or clean_sweep < ALPHA:
            adjusted[place] = p
    return adjusted
