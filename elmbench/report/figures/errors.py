"""The test scores split by split."""

import numpy as np

from elmbench.analysis.measure import Measure
from elmbench.analysis.summary import by_repeat, measured_methods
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
from elmbench.results.stored import StoredRun


def per_split(run: StoredRun, measure: Measure, palette: Palette) -> list[Drawing]:
    errors = by_repeat(measure.scores(run), "score")
    methods = measured_methods(run, errors)
    shown = [case for case in run.cases if any((case, method) in errors for method in methods)]
    if not shown:
        return []
    caption = f"Test {measure.title} of each split. A black line marks the median."
    if len(shown) > MAX_PANELS:
        last = {case.dataset: case for case in sorted(shown, key=lambda case: case.missing_mechanism == "mcar")}
        shown = [case for case in shown if case in last.values()][:MAX_PANELS]
        caption += f" Only one case of each of {len(shown)} data sets is shown."
    columns = min(len(shown), 3 if max(len(palette.title(method)) for method in methods) < 23 else 2)
    figure = new_figure(-(-len(shown) // columns) * (0.17 * len(methods) + 0.6) + 0.3)
    places = range(len(methods))
    for number, (axes, case) in enumerate(zip(panels(figure, len(shown), columns), shown, strict=True)):
        values = {place: errors[case, it].to_numpy() for place, it in enumerate(methods) if (case, it) in errors}
        axes.set_xscale(scale_for(measure, [scores.min() for scores in values.values()]))
        # Lines lead from the names to the panels on the right, which need no ticks then. Ticks are slow to draw.
        axes.hlines(places, 0, 1, "#f0f0f0", linewidth=0.6, transform=axes.get_yaxis_transform(), zorder=0)
        named = [] if number % columns else methods
        axes.set_yticks(range(len(named)), [palette.title(method) for method in named])
        for place, scores in values.items():
            axes.plot(
                scores, [place] * len(scores), linestyle="none", markersize=3.5, alpha=0.7, **palette(methods[place])
            )
        axes.plot([np.median(scores) for scores in values.values()], list(values), "k|", markersize=9)
        axes.set(title=shortened(run.case_title(case), 26), ylim=(len(methods) - 0.5, -0.5))
        axes.tick_params(labelsize=8)
        axes.grid(axis="x")
        plain_ticks(axes.xaxis, 3)
    figure.supxlabel(f"Test {measure.title}", fontsize=9)
    return [Drawing("per-split", caption, figure)]
