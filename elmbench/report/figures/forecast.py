"""Forecasts and their intervals after the history, for a run's report and for `predict`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from elmbench.data.series.clock import as_dates
from elmbench.report.figures.style import new_figure, panels, shortened
from elmbench.results.manifest import Axes
from elmbench.solvers.arrays import Array

_FORECAST, _TRUTH = "#D55E00", "#555555"
#: Up to so many forecasts each get a dot, and their intervals a bar.
_FEW = 12


class Panel(NamedTuple):
    """`rows` (n, 5) have the time, the true value, the forecast and its two bounds, or NaN."""

    title: str
    rows: Array
    axes: Axes


def forecast_figure(shown: Sequence[Panel], method: str, level: float | None) -> Figure:
    figure = new_figure(1.9 * len(shown) + 0.6)
    handles: dict[str, Any] = {}
    for axes, (title, rows, labels) in zip(panels(figure, len(shown), 1), shown, strict=True):
        times = as_dates(rows[:, 0]).to_numpy() if labels.has_dates else rows[:, 0]
        known, forecast = ~np.isnan(rows[:, 1]), ~np.isnan(rows[:, 2])
        when, (_, _, middle, lower, upper) = times[forecast], rows[forecast].T
        are_few = forecast.sum() <= _FEW
        [handles["True value"]] = axes.plot(times[known], rows[known, 1], color=_TRUTH, linewidth=1.4)
        line = axes.plot(when, middle, color=_FORECAST, linewidth=1, marker="o" if are_few else None, markersize=3)
        handles[f"Forecast of {method}"] = line[0]
        if level and not np.isnan(lower).all():
            band = axes.fill_between(when, lower, upper, color=_FORECAST, alpha=0.2, linewidth=0)
            handles[f"{100 * level:g}% interval"] = band
            if are_few:
                axes.vlines(when, lower, upper, color=_FORECAST, alpha=0.4, linewidth=1)
        if labels.has_dates:
            axes.xaxis.set_major_locator(locator := AutoDateLocator())
            axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
        time = labels.time or ("" if labels.has_dates else "Step")
        axes.set(title=shortened(title, 60), xlabel=shortened(time, 60), ylabel=shortened(labels.target, 24))
        axes.grid()
    figure.legend(list(handles.values()), list(handles), loc="outside lower center", ncols=3)
    return figure
