"""Figures of the test errors themselves."""

from elmbench.analysis.measure import Measure
from elmbench.analysis.summary import by_repeat, measured_methods, summarise
from elmbench.data.case import Case
from elmbench.data.corruptions import MISSING, Dose
from elmbench.report.figures.style import Drawing, Palette, new_figure, panels, plain_ticks, shortened
from elmbench.results.stored import StoredRun

MAX_PANELS = 24


def per_split(run: StoredRun, measure: Measure, palette: Palette) -> Drawing | None:
    errors = by_repeat(measure.scores(run), "score")
    methods = measured_methods(run, errors)
    shown = [case for case in run.cases if any((case, method) in errors for method in methods)]
    if not shown:
        return None
    caption = "Test error of each split. A black line marks the median."
    if len(shown) > MAX_PANELS:
        last = {case.dataset: case for case in sorted(shown, key=lambda case: case.missing_mechanism == "mcar")}
        shown = [case for case in shown if case in last.values()][:MAX_PANELS]
        caption += f" Only one case of each of {len(shown)} data sets is shown."
    columns = min(len(shown), 3 if max(len(palette.title(method)) for method in methods) < 23 else 2)
    figure = new_figure(-(-len(shown) // columns) * (0.17 * len(methods) + 0.6) + 0.3)
    for axes, case in zip(panels(figure, len(shown), columns, sharey=True), shown, strict=True):
        values = {place: errors[case, method] for place, method in enumerate(methods) if (case, method) in errors}
        for place, scores in values.items():
            axes.plot(
                scores, [place] * len(scores), linestyle="none", markersize=3.5, alpha=0.7, **palette(methods[place])
            )
            axes.plot(scores.median(), place, "k|", markersize=9)
        axes.set(title=shortened(run.case_title(case), 26), ylim=(len(methods) - 0.5, -0.5))
        axes.set_xscale("log" if all(scores.min() > 0 for scores in values.values()) else "linear")
        axes.set_yticks(range(len(methods)), [palette.title(method) for method in methods])
        axes.tick_params(labelsize=8)
        axes.grid(axis="x")
        plain_ticks(axes.xaxis, 3)
    figure.supxlabel(f"Test {measure.title}", fontsize=9)
    return Drawing("per-split", caption, figure)


def against_missing_rate(run: StoredRun, measure: Measure, palette: Palette) -> Drawing | None:
    errors = summarise(run.scores, "log_loss") | summarise(run.scores, "mse_standardized")
    found = [case for case in run.cases if any((case, method) in errors for method in run.manifest.methods)]
    lines: dict[tuple[str, str], list[Case]] = {}
    for case in found:
        if case.missing_rate:
            complete = case.along(MISSING, Dose())
            lines.setdefault((case.dataset, case.missing_mechanism), [complete] if complete in found else []).append(
                case
            )
    lines = dict([(key, line) for key, line in lines.items() if len(line) > 1][:MAX_PANELS])
    if not lines:
        return None
    methods = measured_methods(run, errors)
    mechanisms = len({mechanism for _, mechanism in lines})
    columns = mechanisms if mechanisms > 1 else min(len(lines), 3)
    figure = new_figure(-(-len(lines) // columns) * (1.6 if columns == 3 else 2.6) + 0.6 + 0.07 * len(methods))
    for axes, ((dataset, mechanism), line) in zip(panels(figure, len(lines), columns), lines.items(), strict=True):
        for method in reversed(methods):  # the first method ends up on top
            if points := [
                (100 * case.missing_rate, errors[case, method]["mean"]) for case in line if (case, method) in errors
            ]:
                axes.plot(*zip(*points, strict=True), markersize=3.5, linewidth=1, **palette(method))
        axes.set(title=f"{shortened(run.case_title(Case(dataset)), 20)}, {mechanism.upper()}", yscale="log")
        axes.xaxis.set_major_formatter("{x:g}%")
        axes.tick_params(labelsize=8)
        axes.grid()
        plain_ticks(axes.yaxis, 5)
    figure.supylabel(f"Mean test {measure.title.replace('MSE', 'MSE of the standardised target')}", fontsize=9)
    palette.legend(figure, methods)
    return Drawing("missing-rate", "Test error against the share of input cells that are missing.", figure)
