"""A comparison's methods among the 179 published classifiers."""

from collections.abc import Mapping, Sequence

from elmbench.analysis.papers.classifiers import CITATION, Placing
from elmbench.errors import counted
from elmbench.report.table import Cell, Table, count

#: Of the published classifiers, a table shows so many leaders, and the two ELMs.
_LEADERS, _ELMS = 5, ("elm_kernel_matlab", "elm_matlab")


def published_table(placings: Sequence[Placing], titles: Mapping[str, str]) -> Table:
    """It has no rows unless the methods ran on the paper's splits."""
    header = ["Method", "Place", "Mean rank", "Mean accuracy"]
    if not placings:
        return Table("published", "", header, [])
    ranked = sorted(placings, key=lambda placing: placing.mean_rank)
    published = [placing for placing in ranked if placing.published]
    rows = [
        [
            Cell(f"{it.method} (published)" if it.published else titles[it.method]),
            count(it.place),
            Cell(f"{it.mean_rank:.1f}", it.mean_rank),
            Cell(f"{it.accuracy:.2%}", it.accuracy),
        ]
        for it in ranked
        if not it.published or it in published[:_LEADERS] or it.method in _ELMS
    ]
    notes = [
        f"Published: figures of {CITATION}, not run here. They were tuned on rows that include the test rows, so they "
        "are a little optimistic.",
        f"Each other method is ranked alone with the {len(published)} published ones, so places may repeat. "
        f"The published ranks are those beside {titles[placings[0].method]}.",
    ]
    title = f"Among {len(published)} published classifiers, on {counted(placings[0].n_datasets, 'data set')}"
    return Table("published", title, header, rows, notes)


def published_findings(placings: Sequence[Placing], titles: Mapping[str, str]) -> list[str]:
    """About the first method."""
    if not placings:
        return []
    first, others = placings[0], sum(placing.published for placing in placings)
    return [
        f"Beside the published accuracies of {others} classifiers, {titles[first.method]} takes place {first.place} "
        f"of {others + 1} on {counted(first.n_datasets, 'data set')}."
    ]
