"""One method against another: split by split in each case, and then across the data sets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from elmbench.analysis.over_time import joined, sequential_test
from elmbench.analysis.pooling import Fits, contrasts_by_split
from elmbench.analysis.significance import (
    ALPHA,
    PairedTest,
    by_distinct_split,
    contrasts,
    corrected_t_tests,
    holm,
    log_ratios,
    wilcoxon,
)
from elmbench.analysis.summary import distinct_cases, fits_by_repeat, geometric_mean
from elmbench.data.case import Case
from elmbench.results.metrics import Metric
from elmbench.results.stored import StoredRun
from elmbench.solvers.arrays import Array

BETTER, TIE, WORSE = "better", "tie", "worse"
NO_TEST, TOO_FEW = "no test", "too few data sets"

_ROUNDING = 1e-7

#: A method and its control.
Pair = tuple[str, str]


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

    @property
    def agrees(self) -> bool:
        """Whether the two methods' scores differ only by rounding."""
        return all(abs(it or 0) < _ROUNDING for it in (self.of_means, self.test.low, self.test.high))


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


class _Batch(NamedTuple):
    """Pairs that are tested at once, with their methods' fits on the same splits."""

    pairs: list[Pair]
    fits: dict[str, Fits]


def pair_up(run: StoredRun, pairs: Iterable[Pair], metric: Metric) -> list[Pairing]:
    """Each pair of a method and its control, on the splits where both succeeded."""
    if not metric.ranks:
        return []
    by_case: dict[Case, dict[str, Fits]] = {}
    for (case, method), fits in fits_by_repeat(run.scores, metric.name).items():
        by_case.setdefault(case, {})[method] = fits
    by_pair: dict[Pair, list[Pairing]] = {pair: [] for pair in pairs}
    for case in run.cases:
        for batch in _batches(by_case.get(case, {}), by_pair):
            for pairing in _pairings(run, case, batch, metric):
                by_pair[pairing.method, pairing.control].append(pairing)
    return [pairing for found in by_pair.values() for pairing in found]


def _batches(fits: dict[str, Fits], pairs: Iterable[Pair]) -> list[_Batch]:
    """The pairs of one case, by the splits that they share and by whether those are scored together."""
    layouts = {method: (it.repeats.tobytes(), it.are_pooled) for method, it in fits.items()}
    batches: dict[tuple[bytes, bool], _Batch] = {}
    for method, control in pairs:
        if method not in fits or control not in fits:
            continue
        ours, theirs, layout = fits[method], fits[control], layouts[method]
        if layout != layouts[control]:
            ours, theirs = ours.shared_with(theirs), theirs.shared_with(ours)
            layout = ours.repeats.tobytes(), ours.are_pooled and theirs.are_pooled
        if len(ours.repeats):
            batch = batches.setdefault(layout, _Batch([], {}))
            batch.pairs.append((method, control))
            batch.fits.update({method: ours, control: theirs})
    return list(batches.values())


def _pairings(run: StoredRun, case: Case, batch: _Batch, metric: Metric) -> Iterator[Pairing]:
    dataset, fits = run.manifest.datasets[case.dataset], list(batch.fits.values())
    place_of = {method: place for place, method in enumerate(batch.fits)}
    places = np.array([(place_of[method], place_of[control]) for method, control in batch.pairs])
    repeats = fits[0].repeats.tolist()
    splits = [dataset.splits[repeat] for repeat in repeats]
    digests = splits if dataset.test_over_train else repeats

    by_fit, of_means = contrasts_by_split(fits, places, metric)
    by_split = by_distinct_split(by_fit, digests)
    tests = corrected_t_tests(by_split, dataset.test_over_train, dataset.groups)
    ours, theirs = np.array([it.values for it in fits])[places.T]
    # A fold is won by its own scores, if all folds have them.
    lack_scores = np.isnan(ours + theirs).any(axis=1, keepdims=True)
    leads = np.where(lack_scores, by_split, by_distinct_split(contrasts(ours, theirs, metric.by_difference), digests))
    splits_won = np.sum(leads > 0 if metric.higher_is_better else leads < 0, axis=1).tolist()
    time_ratios = _time_ratios(*np.mean([it.seconds for it in fits], axis=1)[places.T]).tolist()
    traces = {method: joined(it.traces, splits) for method, it in batch.fits.items() if dataset.is_sequential}

    for i in np.flatnonzero(~np.isnan(of_means)).tolist():
        (method, control), test, contrast = batch.pairs[i], tests[i], float(of_means[i])
        has_test = dataset.test_over_train is not None
        if dataset.is_sequential:
            block = dataset.block * traces[method].n_times / dataset.n_test  # in times, of which rows may share one
            test = sequential_test(traces[method], traces[control], metric, contrast, max(case.horizon, block))
            has_test = test.p_value is not None
        yield Pairing(
            case=case,
            metric=metric,
            method=method,
            control=control,
            n_pairs=by_split.shape[1],
            n_fits=len(repeats),
            splits_won=splits_won[i],
            test=test,
            verdict=_verdict(test.p_value, test.mean, metric) if has_test else NO_TEST,
            of_means=contrast,
            time_ratio=time_ratios[i],
        )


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
        of_means = np.array([pairing.of_means for pairing in groups[key]])
        by_dataset[key] = by_distinct_split(of_means, list(distinct.values()))
    p_values = _adjusted_p_values(list(by_dataset.values()))

    overall = []
    for (key, group), p_value in zip(groups.items(), p_values, strict=True):
        found, verdicts = by_dataset[key], [pairing.verdict for pairing in group]
        # The direction is the test's own: that of the signed ranks, which one wild data set cannot turn.
        direction = float((np.sign(found) * rankdata(np.abs(found))).sum())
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


def _time_ratios(ours: Array, theirs: Array) -> Array:
    """NaN where a method was not timed."""
    return np.where(np.isnan(ours + theirs), np.nan, np.exp(log_ratios(ours, theirs)))


def _verdict(p_value: float | None, direction: float, metric: Metric) -> str:
    """A tie means that no difference was detected."""
    if p_value is None or p_value >= ALPHA:
        return TIE
    return BETTER if (direction > 0) == metric.higher_is_better else WORSE


def _adjusted_p_values(samples: list[Array]) -> list[float | None]:
    """None where even a clean sweep could not be significant."""
    raw = {place: p for place, sample in enumerate(samples) if (p := wilcoxon(sample)) is not None}
    adjusted: list[float | None] = [None] * len(samples)
    for place, p in zip(raw, holm(list(raw.values())), strict=True):
        differing = np.count_nonzero(samples[place])
        clean_sweep = len(raw) * 2.0 ** (1 - differing)
        if p < ALPHA or not differing or clean_sweep < ALPHA:
            adjusted[place] = p
    return adjusted
