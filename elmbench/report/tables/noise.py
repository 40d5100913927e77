"""What each kind and level of noise costs each method, over all data sets."""

import numpy as np

from elmbench.analysis.measure import Measure
from elmbench.analysis.robustness import noise_costs
from elmbench.analysis.significance import as_shown
from elmbench.analysis.summary import measured_methods
from elmbench.data.case import Case
from elmbench.data.corruptions.kinds import NOISE, CorruptionLevel
from elmbench.data.task import Task
from elmbench.report.table import Cell, Table, number
from elmbench.results.stored import StoredRun


def noise_table(run: StoredRun, measure: Measure) -> Table:
    """It has no rows unless the run has noisy cases, and the level 0 to hold them against."""
    costs = noise_costs(run, measure)
    methods = measured_methods(run, costs)
    cases: dict[tuple[CorruptionLevel, Task], list[Case]] = {}
    for case in sorted(run.cases, key=lambda case: case.order[::-1]):
        if methods and all((case, method) in costs for method in methods):
            cases.setdefault((case.corruption_level(NOISE), run.task(case)), []).append(case)
    rows = []
    for (corruption, task), members in cases.items():
        means = [float(np.mean([costs[case, method] for case in members])) for method in methods]
        # An error rises with noise and an accuracy falls, so they cannot share a mean.
        metric = f" ({measure.of(task).title})" if [other for other, _ in cases].count(corruption) > 1 else ""
        label = Cell(f"{100 * corruption.level:g}% {corruption.definition.title}{metric}")
        rows.append([label, *(number(as_shown(mean, measure.by_difference)) for mean in means)])
    relation, average = ("minus", "Mean") if measure.by_difference else ("divided by", "Geometric mean")
    title = f"Test {measure.title} with noise, {relation} that without"
    header = ["Noise", *(run.titles[method] for method in methods)]
    return Table("noise", title, header, rows, [f"{average} over the splits and data sets."])
