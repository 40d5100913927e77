"""What noise costs each method."""

from dataclasses import replace

import numpy as np

from elmbench.analysis.measure import Measure
from elmbench.analysis.pooling import contrasts_by_split
from elmbench.analysis.summary import fits_by_repeat
from elmbench.data.case import Case
from elmbench.data.corruptions.kinds import NOISE, CorruptionLevel
from elmbench.results.stored import StoredRun


def noise_costs(run: StoredRun, measure: Measure, least_splits: int = 1) -> dict[tuple[Case, str], float]:
    """For each noisy case and method, the mean over the splits of its score's contrast with that without the noise."""
    if not any(case.noise_level for case in run.cases):
        return {}
    fits, costs = fits_by_repeat(measure.scores(run), "score"), {}
    for (case, method), noisy in fits.items():
        clean = fits.get((case.along(NOISE, CorruptionLevel()), method))
        if not case.noise_level or clean is None:
            continue
        if len((shared := noisy.shared_with(clean)).repeats) >= least_splits:
            metric = replace(measure.of(run.task(case)), by_difference=measure.by_difference)
            by_split, _ = contrasts_by_split([shared, clean.shared_with(shared)], np.array([[0, 1]]), metric)
            costs[case, method] = float(by_split.mean())
    return costs
