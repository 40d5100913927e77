"""Scores against the level of a corruption: the share of missing cells, or of noise."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from elmbench.analysis.measure import Measure
from elmbench.analysis.significance import as_shown, contrasts
from elmbench.analysis.summary import measured_methods, summarise
from elmbench.data.case import Case
from elmbench.data.corruptions.kinds import CORRUPTIONS, MISSING, NOISE, Axis, CorruptionLevel, kinds_along
from elmbench.report.figures.style import (
    MAX_PANELS,
    Drawing,
    Palette,
    new_figure,
    panels,
    plain_ticks,
    scale_for,
    shortened,
)
from elmbench.results.metrics import METRICS
from elmbench.results.stored import StoredRun

#: One panel: for each method, its mean score at each level.
Curves = dict[str, dict[float, float]]


def against_missing_rate(run: StoredRun, measure: Measure, palette: Palette) -> list[Drawing]:
    """In place of the MSE it shows that of the standardised target, as Chi et al. do."""
    measure = Measure(tuple(METRICS["mse_standardized"] if m.name == "mse" else m for m in measure.metrics))
    by_kind = {kind: _curves(run, measure, MISSING, kind) for kind in kinds_along(MISSING)}
    found = {
        f"{shortened(run.case_title(case), 20)}, {CORRUPTIONS[kind].title}": by_kind[kind][case]
        for case in dict.fromkeys(case for curves in by_kind.values() for case in curves)
        for kind in by_kind
        if case in by_kind[kind]
    }
    if not found:
        return []
    mechanisms = sum(map(bool, by_kind.values()))
    figure = _figure(list(found.items()), mechanisms if mechanisms > 1 else 3, measure, palette)
    caption = f"Test {measure.title} against the share of input cells that are missing."
    drawings = [Drawing("missing-rate", caption + _cut_note(len(found)), figure)]
    means = {
        CORRUPTIONS[kind].title: overall
        for kind, curves in by_kind.items()
        if len(curves) > 1 and (overall := _overall(run, measure, curves))
    }
    if means:
        relation = "minus" if measure.by_difference else "÷"
        figure = _figure(list(means.items()), len(means), measure, palette, "Share of missing inputs")
        figure.supylabel(f"Test score {relation} the best at the lowest rate", fontsize=9)
        caption += f" Each data set's score {relation} its best at the lowest rate, averaged over the data sets."
        drawings.insert(0, Drawing("missing-rate-mean", caption, figure))
    return drawings


def against_noise(run: StoredRun, measure: Measure, palette: Palette) -> list[Drawing]:
    drawings = []
    for kind in kinds_along(NOISE):
        if not (found := _curves(run, measure, NOISE, kind)):
            continue
        corruption = CORRUPTIONS[kind]
        shown = [(shortened(run.case_title(case), 24), curves) for case, curves in found.items()]
        caption = f"Test {measure.title} against the level of {corruption.title}: {corruption.level_title.lower()}."
        if len(found) > 1 and (overall := _overall(run, measure, found)):
            relation = "minus" if measure.by_difference else "÷"
            shown.insert(0, ("Relative mean of all", overall))
            caption += f" The first panel averages the others, each {relation} its best score at the lowest level."
        figure = _figure(shown, 4 if len(shown) > 9 else 3, measure, palette, corruption.level_title)
        drawings.append(Drawing(f"noise-{kind}", caption + _cut_note(len(shown)), figure))
    return drawings


def _curves(run: StoredRun, measure: Measure, axis: Axis, kind: str) -> dict[Case, Curves]:
    """For each case without a corruption along `axis`, the curves that start from it, if they have two levels."""
    if not any(case.corruption_level(axis).kind == kind for case in run.cases):
        return {}
    means = summarise(measure.scores(run), "score")
    methods = measured_methods(run, means)
    found: dict[Case, Curves] = {}
    for case in run.cases:
        if (corruption := case.corruption_level(axis)).kind != kind and corruption != CorruptionLevel():
            continue
        for method in (method for method in methods if (case, method) in means):
            curve = found.setdefault(case.along(axis, CorruptionLevel()), {}).setdefault(method, {})
            curve[corruption.level] = means[case, method]["mean"]
    return {case: curves for case, curves in found.items() if any(len(curve) > 1 for curve in curves.values())}


def _overall(run: StoredRun, measure: Measure, found: Mapping[Case, Curves]) -> Curves:
    """The mean of the points that every case has, each set against its case's best score at the lowest level."""
    relative: dict[tuple[str, float], list[float]] = {}
    for case, curves in found.items():
        starts = [curve[min(curve)] for curve in curves.values()]
        best = max(starts) if measure.of(run.task(case)).higher_is_better else min(starts)
        for method, curve in curves.items():
            for level, gap in zip(curve, contrasts(list(curve.values()), best, measure.by_difference), strict=True):
                relative.setdefault((method, level), []).append(gap)
    overall: Curves = {}
    for (method, level), gaps in relative.items():
        if len(gaps) == len(found):
            overall.setdefault(method, {})[level] = as_shown(float(np.mean(gaps)), measure.by_difference)
    # Errors and accuracies have no common mean.
    return overall if len({measure.of(run.task(case)) for case in found}) == 1 else {}


def _cut_note(n_panels: int) -> str:
    return f" Only the first {MAX_PANELS} of {n_panels} panels are shown." if n_panels > MAX_PANELS else ""


def _figure(
    shown: Sequence[tuple[str, Curves]], columns: int, measure: Measure, palette: Palette, level_title: str = ""
) -> Figure:
    shown = shown[:MAX_PANELS]
    methods = list(dict.fromkeys(method for _, curves in shown for method in curves))
    columns = min(columns, len(shown))
    figure = new_figure(
        -(-len(shown) // columns) * (1.6 if len(shown) > columns > 2 else 2.6) + 0.6 + 0.07 * len(methods)
    )
    grid = panels(figure, len(shown), columns)
    for axes, (title, curves) in zip(grid, shown, strict=True):
        _draw(axes, curves, measure, palette)
        axes.set_title(title, fontsize=9 if columns < 4 else 8)
    figure.supylabel(f"Mean test {measure.title}", fontsize=9)
    palette.legend(figure, methods, title=level_title)
    return figure


def _draw(axes: Axes, curves: Curves, measure: Measure, palette: Palette) -> None:
    for method, curve in reversed(curves.items()):  # the first method ends up on top
        axes.plot(
            [100 * level for level in curve], list(curve.values()), markersize=3.5, linewidth=1, **palette(method)
        )
    axes.set_yscale(scale_for(measure, [score for curve in curves.values() for score in curve.values()]))
    axes.xaxis.set_major_formatter("{x:g}%")
    axes.tick_params(labelsize=8)
    axes.grid()
    plain_ticks(axes.yaxis, 5)
