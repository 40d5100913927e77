"""A sweep's scores and times: curves against one parameter, or heat maps of two."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize

from elmbench.analysis.measure import Measure
from elmbench.analysis.standings import Standings, standings
from elmbench.analysis.summary import summarise
from elmbench.data.digest import to_text
from elmbench.errors import counted
from elmbench.files import file_name
from elmbench.report.figures.style import Drawing, Palette, new_figure, plain_ticks, scale_for, shortened
from elmbench.report.table import format_number
from elmbench.results.manifest import SweepRecord
from elmbench.results.stored import StoredRun

_TIME = "Seconds for one fit"
#: An axis whose largest value is this many times its smallest is logarithmic.
_LOG_SPAN = 8
_MOST_TICKS, _MOST_NUMBERED_CELLS = 10, 64


def sweeps(run: StoredRun, measure: Measure, palette: Palette) -> list[Drawing]:
    drawings = []
    for name, (title, settings) in families(run).items():
        own = replace(run, scores=run.scores[run.scores.method.isin(settings.index)])
        if found := standings(own, measure):
            sweep = _Sweep(own, found, settings.loc[list(found.gaps)], title)
            drawn = sweep.curves() if settings.shape[1] == 1 else sweep.maps()
            drawings.append(Drawing(f"sweep-{file_name(name)}", *drawn))
    return drawings


class Family(NamedTuple):
    """The methods of one `sweep`. `settings` has a row for each, and a column for each parameter that varies."""

    title: str
    settings: pd.DataFrame


def families(run: StoredRun) -> dict[str, Family]:
    members: dict[str, dict[str, SweepRecord]] = {}
    for name, method in run.manifest.methods.items():
        if method.sweep and name in run.titles:
            members.setdefault(method.sweep.name, {})[name] = method.sweep
    found = {}
    for name, sweep in members.items():
        settings = pd.DataFrame([it.values for it in sweep.values()], list(sweep), dtype=object)
        if (varies := settings.map(to_text).nunique() > 1).any():
            found[name] = Family(next(iter(sweep.values())).title, settings.loc[:, varies])
    return found


def places_of(values: pd.Series) -> tuple[pd.Series, bool]:
    """Along an axis, in rising order; and whether the values are numbers, or else only counted."""
    if all(type(value) in (int, float) and np.isfinite(value) for value in values):
        return values.astype(float).sort_values(), True
    return pd.Series(pd.factorize(values.map(to_text))[0], values.index).sort_values(), False


def label_axis(axes: Axes, values: pd.Series, most: int = _MOST_TICKS) -> None:
    x, is_numeric = places_of(values)
    axes.set_xscale("log" if is_numeric and 0 < _LOG_SPAN * x.min() <= x.max() else "linear")
    shown = x.drop_duplicates().iloc[:: -(-x.nunique() // most)]
    axes.set_xticks(shown, _labels(values[shown.index]), rotation=0 if is_numeric else 30)
    axes.set_xticks([], minor=True)
    axes.grid()


def as_grid(values: pd.Series, settings: pd.DataFrame) -> pd.DataFrame:
    """A row for each value of the first parameter. The others share the columns."""
    texts = settings.map(to_text)
    rows, columns = texts.iloc[:, 0], texts.iloc[:, 1:].agg(", ".join, axis=1)
    return values.groupby([rows, columns]).first().unstack().reindex(index=rows.unique(), columns=columns.unique())


class _Sweep:
    """`settings` has a row a method and a column a parameter that varies."""

    def __init__(self, run: StoredRun, found: Standings, settings: pd.DataFrame, title: str) -> None:
        self.found, self.settings, self.title = found, settings, title
        measure, means = found.measure, summarise(found.measure.scores(run), "score")
        cases = {case for case, _ in means}
        self.is_relative = len(cases) > 1
        if self.is_relative:
            self.scores, self.label = found.shortfalls, f"Test {measure.title}: {found.shortfall_title.lower()}"
            self.higher_is_better = False
            self.basis = f"averaged over {counted(len(found.gaps), 'case')}, each set against its best setting"
        else:
            [case] = cases
            self.scores = pd.Series({method: means[case, method]["mean"] for method in settings.index})
            self.label, self.basis = f"Mean test {measure.title}", f"on {run.case_title(case)}"
            self.higher_is_better = measure.of(run.task(case)).higher_is_better

    def curves(self) -> tuple[str, Any]:
        [parameter], found = self.settings.columns, self.found
        values = self.settings[parameter]
        x, is_numeric = places_of(values)
        figure = new_figure(2.7)
        left, right = figure.subplots(1, 2)
        if self.is_relative:
            single = found.gaps if found.measure.by_difference else np.exp(found.gaps)
            left.plot(x, single[x.index].T, color="#cccccc", linewidth=0.7)
            right.plot(x, found.seconds[x.index].T, color="#cccccc", linewidth=0.7)
        line = "-" if is_numeric else "none"
        for axes, y, label in ((left, self.scores, self.label), (right, found.times, _TIME)):
            axes.plot(x, y[x.index], color="#0072B2", marker="o", markersize=4, linestyle=line)
            axes.set(xlabel=shortened(parameter), ylabel=label)
            label_axis(axes, values)
        left.set_yscale(scale_for(found.measure, self.scores))
        right.set_yscale("log")
        plain_ticks(left.yaxis)
        plain_ticks(right.yaxis)
        figure.suptitle(shortened(self.title, 70), fontsize=9)
        caption = f"{self.title} against {parameter}, {self.basis}."
        return caption + (" Grey lines are the single cases." if self.is_relative else ""), figure

    def maps(self) -> tuple[str, Any]:
        first, *others = self.settings.columns
        figure = new_figure(min(1.5 + 0.35 * self.settings[first].map(to_text).nunique(), 8))
        for axes, values, label, higher_is_better in zip(
            figure.subplots(1, 2),
            (self.scores, self.found.times),
            (self.label, _TIME),
            (self.higher_is_better, False),
            strict=True,
        ):
            heat_map(axes, as_grid(values, self.settings), higher_is_better)
            axes.set(title=label, xlabel=shortened(", ".join(others)), ylabel=shortened(first))
        figure.suptitle(shortened(self.title, 70), fontsize=9)
        return f"{self.title} against {', '.join(self.settings.columns)}, {self.basis}. Lighter is better.", figure


def _labels(values: Any) -> list[str]:
    return [shortened(to_text(value), 14) for value in values]


def heat_map(axes: Axes, table: pd.DataFrame, higher_is_better: bool) -> None:
    values = table.to_numpy(float)
    norm = LogNorm() if np.nanmin(values) > 0 and not higher_is_better else Normalize()
    image = axes.imshow(values, cmap="viridis" if higher_is_better else "viridis_r", norm=norm, aspect="auto")
    axes.set_xticks(range(table.shape[1]), _labels(table.columns), rotation=30 if table.shape[1] > 5 else 0)
    axes.set_yticks(range(table.shape[0]), _labels(table.index))
    axes.tick_params(labelsize=8, length=0)
    axes.spines[:].set_visible(False)
    if values.size > _MOST_NUMBERED_CELLS or values.shape[1] > 8:
        plain_ticks(axes.figure.colorbar(image).ax.yaxis)
        return
    for (row, column), value in np.ndenumerate(values):
        is_light = np.isnan(value) or (norm(value) > 0.5) == higher_is_better
        colour = "black" if is_light else "white"
        axes.text(column, row, format_number(value), ha="center", va="center", fontsize=7, color=colour)
