"""One method against another: split by split in each case, and then across the data sets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from elmbench.analysis.significance import ALPHA, PairedTest, contrasts, corrected_t_test, holm, log_ratios, wilcoxon
from elmbench.analysis.summary import by_repeat, distinct_cases, geometric_mean
from elmbench.data.case import Case
from elmbench.results.metrics import Metric
from elmbench.results.stored import StoredRun

BETTER, TIE, WORSE = "better", "tie", "worse"
NO_TEST, TOO_FEW = "no test", "too few data sets"


@dataclass(frozen=True)
class Pairing:
    """One method against its control in one case.

    `test` is on the splits' contrasts, and `of_means` is the contrast of the two means. `splits_won` counts the splits
    on which the method did better.
    """

    case: Case
    metric: Metric
    method: str
    control: str
    n_pairs: int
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
    values, times = by_repeat(run.scores, metric.name), by_repeat(run.scores, "fit_seconds")
    cases, pairings = run.cases, []
    for method, control in pairs:
        for case in cases:
            ours, theirs = (case, method), (case, control)
            if ours not in values or theirs not in values:
                continue
            if (repeats := values[ours].index.intersection(values[theirs].index)).empty:
                continue
            scores, others = values[ours][repeats], values[theirs][repeats]
            by_split = contrasts(scores, others, metric.by_difference)
            overlap = run.manifest.datasets[case.dataset].test_over_train
            test = corrected_t_test(by_split, overlap)
            pairing = Pairing(
                case=case,
                metric=metric,
                method=method,
                control=control,
                n_pairs=len(repeats),
                splits_won=int(np.sum(by_split > 0 if metric.higher_is_better else by_split < 0)),
                test=test,
                verdict=NO_TEST if overlap is None else _verdict(test.p_value, test.mean, metric),
                of_means=float(contrasts(scores.mean(), others.mean(), metric.by_difference)),
                time_ratio=float(np.exp(log_ratios(times[ours][repeats].mean(), times[theirs][repeats].mean()))),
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
