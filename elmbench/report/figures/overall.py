"""Figures that sum a run up in one point a method."""

import pandas as pd

from elmbench.analysis import significance
from elmbench.analysis.measure import Measure
from elmbench.analysis.standings import standings
from elmbench.errors import counted
from elmbench.report.figures.labels import label_points
from elmbench.report.figures.style import COLUMN_WIDTH, Drawing, Palette, new_figure, plain_ticks
from elmbench.report.notes.protocol import machine_notes
from elmbench.results.stored import StoredRun


def pareto_front(points: dict[str, tuple[float, float]]) -> list[str]:
    """The points, from left to right, that no other beats in both coordinates."""
    front: list[str] = []
    for name in sorted(points, key=points.__getitem__):
        if not front or points[name][1] < points[front[-1]][1]:
            front.append(name)
    return front


def accuracy_against_time(run: StoredRun, measure: Measure, palette: Palette) -> list[Drawing]:
    if not (found := standings(run, measure)):
        return []
    # Over many data sets, ranks keep the good methods apart and no single set can rule them.
    by_rank = found.goes_by_median
    heights = found.mean_ranks if by_rank else found.shortfalls
    times = found.times.dropna()
    points = {method: (times[method], height) for method, height in heights.items() if method in times}
    if not points:  # no method was timed
        return []
    figure = new_figure(max(3.6, 0.2 * len(points) + 0.5))
    axes = figure.subplots()
    axes.step(
        *zip(*(points[method] for method in pareto_front(points)), strict=True),
        "--",
        where="post",
        color="#777777",
        linewidth=1,
    )
    for method, point in points.items():
        axes.plot(*point, markersize=8, markeredgecolor="white", markeredgewidth=0.5, **palette(method))
    quantity = "mean rank" if by_rank else found.shortfall_title.lower()
    axes.set(xscale="log", xlabel="Seconds for one fit", ylabel=f"Test {measure.title}: {quantity}")
    axes.set_yscale("linear" if by_rank or measure.by_difference else "log")
    axes.grid()
    axes.margins(x=0.12, y=0.08)
    plain_ticks(axes.xaxis, 8)
    plain_ticks(axes.yaxis, 7)
    label_points(axes, list(points.values()), [palette.title(method) for method in points])
    caption = (
        f"The {quantity} in the test {measure.title}, against time, over {counted(len(found.gaps), 'case')}. "
        "The best methods are at the bottom, and the fastest at the left. The dashed line is the Pareto front."
    )
    return [Drawing("accuracy-time", " ".join([caption, *machine_notes(run)]), figure)]


def cliques(ranks: pd.Series, difference: float) -> list[tuple[float, float]]:
    """The longest runs of sorted ranks that lie within `difference` of each other."""
    runs: list[tuple[float, float]] = []
    for first in ranks:
        last = ranks[ranks - first < difference].max()
        if (ranks.between(first, last)).sum() > 1 and (not runs or last > runs[-1][1]):
            runs.append((first, last))
    return runs


def critical_difference(run: StoredRun, measure: Measure, palette: Palette) -> list[Drawing]:
    found = standings(run, measure)
    if not found or (n := found.n_datasets) < 2:
        return []
    ranks = found.mean_ranks
    k = len(ranks)
    difference, p = significance.critical_difference(k, n), found.friedman_p
    bars = cliques(ranks, difference)

    figure = new_figure(0.19 * k + 0.12 * len(bars) + 0.9, COLUMN_WIDTH)
    axes = figure.subplots()
    top = 0.5 * len(bars) + 0.8
    for place, (method, rank) in enumerate(ranks.items()):
        colour = palette(method)["color"]
        axes.plot([rank, rank, 0.8], [0, top + place, top + place], color=colour, linewidth=1)
        axes.plot(rank, top + place, **palette(method))
    for place, bar in enumerate(bars):
        axes.plot(bar, [0.5 * (place + 1)] * 2, color="black", linewidth=3, solid_capstyle="round")
    axes.set_yticks(
        [top + place for place in range(k)], [f"{palette.title(m)} ({rank:.2f})" for m, rank in ranks.items()]
    )
    axes.set(xlim=(0.8, k + 0.2), ylim=(top + k - 0.4, 0), xticks=range(1, k + 1, 1 + k // 13))
    axes.set_xlabel(f"Mean rank (CD {difference:.2f})")
    axes.xaxis.set_label_position("top")
    axes.tick_params(top=True, labeltop=True, bottom=False, labelbottom=False, left=False)
    for side, spine in axes.spines.items():
        spine.set_visible(side == "top")
    caption = (
        f"Mean ranks by the test {measure.title} over {n} data sets. A bar joins methods within Nemenyi's critical "
        "difference (CD), which that test does not tell apart. "
        f"Friedman's test: p = {p:.2g}."
    )
    return [Drawing("critical-difference", caption, figure)]
