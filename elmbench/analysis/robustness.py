"""What noise costs each method."""

import numpy as np

from elmbench.analysis.measure import Measure
from elmbench.analysis.significance import contrasts
from elmbench.analysis.summary import by_repeat
from elmbench.data.case import Case
from elmbench.data.corruptions import NOISE, Dose
from elmbench.results.stored import StoredRun


def noise_costs(run: StoredRun, measure: Measure, least_splits: int = 1) -> dict[tuple[Case, str], float]:
    """For each noisy case and method, the mean over the splits of its score's contrast with that without the noise."""
    values = by_repeat(measure.scores(run), "score")
    costs = {}
    for (case, method), noisy in values.items():
        clean = values.get((case.along(NOISE, Dose()), method))
        if not case.noise_level or clean is None:
            continue
        if len(repeats := noisy.index.intersection(clean.index)) >= least_splits:
            costs[case, method] = float(np.mean(contrasts(noisy[repeats], clean[repeats], measure.by_difference)))
    return costs
