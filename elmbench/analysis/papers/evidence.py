"""The numbers on which a claim rests: from a run's scores, and from the paper's own tables."""

from typing import NamedTuple

import numpy as np

from elmbench.analysis.papers.claims import Claim
from elmbench.analysis.papers.published import Printed, printed
from elmbench.analysis.papers.spread import MIN_EXPERIMENTS, Spread, by_experiment
from elmbench.analysis.significance import ALPHA, as_shown, corrected_t_test, log_ratios
from elmbench.analysis.summary import by_repeat
from elmbench.data.case import Case
from elmbench.data.corruptions.kinds import NOISE, CorruptionLevel
from elmbench.results.stored import StoredRun

#: A test on fewer splits would fail for want of power.
MIN_TESTED_SPLITS = 5
#: A column of the scores and its statistic, as a quantity of the paper's tables.
_QUANTITIES = {("mse", "std"): "mse_std", ("fit_seconds", "mean"): "seconds", ("mse_standardized", "mean"): "mse"}


class Observed(NamedTuple):
    """In one case: the claim's number in each experiment, and whether the case supports the claim."""

    values: list[float]
    met: bool


def observe(run: StoredRun, paper: str, claim: Claim) -> dict[Case, Observed]:
    """For those of the claim's cases that the run has enough of. Its methods must have the same splits."""
    if claim.measure == "rise":
        found = _by_curves(run, claim)
    else:
        found = _by_splits(run, claim) if claim.is_tested or claim.measure == "equal" else _by_ratios(run, paper, claim)
    return {case: found[case] for case in claim.cases(paper) if case in found}


def _cells(paper: str, claim: Claim) -> dict[tuple[Case, str], Printed]:
    return printed(paper, _QUANTITIES.get((claim.column, claim.statistic), claim.column))


def _by_curves(run: StoredRun, claim: Claim) -> dict[Case, Observed]:
    """A run keeps the leave-one-out errors of all sizes for its first split."""
    found = {}
    for dataset, paths in run.manifest.loo_paths.items():
        if Case(dataset) in run.cases and set(claim.methods) <= set(paths):
            curves = [np.array(paths[method].split(), dtype=float) for method in claim.methods]
            mine, theirs = (curve[curve.argmin() :].max() / curve.min() for curve in curves)
            found[Case(dataset)] = Observed([mine / theirs], claim.allows(mine / theirs))
    return found


def _by_ratios(run: StoredRun, paper: str, claim: Claim) -> dict[Case, Observed]:
    ours, found = by_experiment(run.scores, claim.column, claim.statistic), {}
    for case in (case for case, method in ours if method == claim.method):
        values, cell = ours[case, claim.method], _cells(paper, claim).get((case, claim.method))
        cell = cell and cell.credible
        theirs = [cell.value] if cell and not claim.against else ours.get((case, claim.against))
        if not theirs or 0 in theirs or (claim.measure == "within" and len(values) < MIN_EXPERIMENTS):
            continue
        ratios = list(np.divide(values, theirs))
        if claim.measure == "within" and cell:
            found[case] = Observed(ratios, Spread.of(values).holds(cell))
        else:
            found[case] = Observed(ratios, claim.allows(float(np.median(ratios))))
    return found


def _by_splits(run: StoredRun, claim: Claim) -> dict[Case, Observed]:
    values, found = by_repeat(run.scores, claim.column), {}
    for case in run.cases:
        keys = [(case, method) for method in claim.methods]
        if claim.measure == "growth":
            keys += [(case.along(NOISE, CorruptionLevel()), method) for method in claim.methods]
        if not all(key in values for key in keys):
            continue
        repeats = sorted(set.intersection(*(set(values[key].index) for key in keys)))
        mine, theirs, *clean = (values[key][repeats].to_numpy() for key in keys)
        if claim.measure == "equal" and len(repeats) > 1:
            share = float(np.mean(mine == theirs))
            found[case] = Observed([share], claim.allows(share))
        elif claim.is_tested and len(repeats) >= MIN_TESTED_SPLITS:
            by_split = log_ratios(mine, theirs) - (log_ratios(*clean) if clean else 0)
            test = corrected_t_test(by_split, run.manifest.datasets[case.dataset].test_over_train)
            is_better = test.p_value is not None and test.p_value < ALPHA and test.mean < 0
            found[case] = Observed([as_shown(test.mean, by_difference=False)], is_better)
    return found


def in_own_tables(paper: str, claim: Claim) -> str:
    """What the printed tables say of a claim that compares two methods; empty if they say nothing.

    The tables allow no test, so any gain counts.
    """
    as_printed, credible = (_printed_ratios(paper, claim, mend) for mend in (False, True))
    if not as_printed or claim.measure == "rise":
        return ""
    if claim.over == "mean":
        before, after = (f"{np.mean(ratios):.2f}" for ratios in (as_printed, credible))
        return f"ratio {before}" + ("" if before == after else f" as printed, {after} without the misprints")
    if claim.is_tested:
        return f"{sum(ratio < 1 for ratio in credible)} of {len(credible)}"
    return f"{sum(map(claim.allows, credible))} of {len(credible)}"


def _printed_ratios(paper: str, claim: Claim, mend: bool) -> list[float]:
    """With `mend`, a misprint is mended where we can guess it, and else left out."""
    cells, ratios = _cells(paper, claim), []
    for case in claim.cases(paper):
        pair = [cells.get((case, method)) for method in (claim.method, claim.against)]
        mine, theirs = (cell and cell.credible for cell in pair) if mend else pair
        if mine and theirs:
            ratios.append(mine.value / theirs.value)
    return ratios
