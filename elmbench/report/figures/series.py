"""The figures of series and streams: forecasts, errors by horizon, and errors over time."""

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from elmbench.analysis.measure import Measure
from elmbench.analysis.over_time import joined
from elmbench.analysis.standings import leader
from elmbench.analysis.summary import geometric_mean, measured_methods, summarise
from elmbench.data.case import Case
from elmbench.data.task import CLASSIFICATION
from elmbench.report.figures.forecast import Panel, forecast_figure
from elmbench.report.figures.style import Drawing, Palette, new_figure, panels, plain_ticks, scale_for, shortened
from elmbench.results.forecasts import parse_forecasts
from elmbench.results.metrics import LEVEL
from elmbench.results.stored import StoredRun

#: With more data sets, one panel shows their mean; and more streams are left out.
_MOST_PANELS = 4
#: Of a trace's fifty parts, so many make the recent error.
_RECENT_PARTS = 2


def forecasts(run: StoredRun, measure: Measure, palette: Palette) -> list[Drawing]:
    method = leader(run, measure)
    shown = [
        Panel(
            run.case_title(Case(name, horizon=horizon)),
            parse_forecasts(by_method[method]),
            run.manifest.datasets[name].axes,
        )
        for name, by_horizon in run.manifest.forecasts.items()
        for horizon, by_method in by_horizon.items()
        if method in by_method and name in run.manifest.datasets
    ]
    if method is None or not shown:
        return []
    caption = (
        f"The last forecasts of {run.titles[method]}, each at the time that it is for. Of several series, the first."
    )
    return [Drawing("forecasts", caption, forecast_figure(shown, palette.title(method), LEVEL))]


def against_horizon(run: StoredRun, measure: Measure, palette: Palette) -> list[Drawing]:
    means = summarise(measure.scores(run), "score")
    methods, found = measured_methods(run, means), {}
    for name, dataset in run.manifest.datasets.items():
        cases = [case for case in run.cases if case.dataset == name and all((case, it) in means for it in methods)]
        if methods and len(cases) > 1 and cases[0].horizon:
            scores = np.array([[means[case, method]["mean"] for method in methods] for case in cases])
            found[name] = dataset.title, [case.horizon for case in cases], scores
    if not (shown := list(found.values())):
        return []
    if len(shown) > _MOST_PANELS:
        alike = np.array([scores for _, horizons, scores in shown if horizons == shown[0][1]])
        average = np.mean if measure.by_difference else geometric_mean
        title = f"{'Mean' if measure.by_difference else 'Geometric mean'} of {len(alike)} series"
        shown = [(title, shown[0][1], np.apply_along_axis(average, 0, alike))]
    figure = new_figure(2.6 * -(-len(shown) // 2) + 1.2)
    for axes, (title, horizons, scores) in zip(panels(figure, len(shown), min(2, len(shown))), shown, strict=True):
        for method, curve in zip(methods, scores.T, strict=True):
            axes.plot(horizons, curve, markersize=4, linewidth=1, **palette(method))
        axes.set(title=shortened(title), xlabel="Steps ahead", yscale=scale_for(measure, scores.ravel()))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid()
        plain_ticks(axes.yaxis)
    figure.supylabel(f"Test {measure.title}", fontsize=9)
    palette.legend(figure, methods)
    return [Drawing("horizons", f"Test {measure.title} against the horizon.", figure)]


def over_time(run: StoredRun, measure: Measure, palette: Palette) -> list[Drawing]:
    fits = run.scores[(run.scores.trace != "") & (run.scores.missing_rate == 0) & (run.scores.noise_level == 0)]
    streams = {name: it for name, it in run.manifest.datasets.items() if it.block and name in set(fits.dataset)}
    if not (shown := list(streams.items())[:_MOST_PANELS]):
        return []
    figure = new_figure(2.2 * len(shown) + 0.9)
    for axes, (name, dataset) in zip(panels(figure, len(shown), 1), shown, strict=True):
        for method, own in fits[fits.dataset == name].groupby("method"):
            losses = joined(own.trace, own.repeat.map(dataset.splits)).losses[:, 0]
            rows = dataset.n_train + dataset.n_test * np.arange(1, len(losses) + 1) / len(losses)
            recent = pd.Series(losses).rolling(_RECENT_PARTS, min_periods=1).mean()
            axes.plot(rows, recent, markersize=4, markevery=7, linewidth=1, **palette(method))
        label = "Recent share of mistakes" if dataset.task == CLASSIFICATION else "Recent MSE"
        axes.set(title=shortened(dataset.title), ylabel=label)
        axes.grid()
    axes.set_xlabel("Rows of the stream")
    palette.legend(figure, [method for method in run.titles if method in set(fits.method)])
    return [
        Drawing(
            "over-time", "The mean error over the last twenty-fifth of each stream, so that a change shows.", figure
        )
    ]
