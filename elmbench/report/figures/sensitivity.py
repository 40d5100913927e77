"""A score against swept parameters, with a panel for each case and one for their mean."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from elmbench.analysis.measure import Measure
from elmbench.analysis.summary import on_shared_splits, summarise
from elmbench.data.digest import to_text
from elmbench.files import file_name
from elmbench.report.figures.style import (
    Drawing,
    Palette,
    legend,
    look,
    new_figure,
    panels,
    plain_ticks,
    scale_for,
    shortened,
)
from elmbench.report.figures.sweeps import Family, as_grid, families, heat_map, label_axis, places_of
from elmbench.results.stored import StoredRun

#: More panels go on in a further figure.
_MOST_PANELS = 12
#: Of the methods without a sweep, so many of the best are drawn as level lines.
_MOST_LEVELS = 3


class _Panel(NamedTuple):
    """`scores` has each method's mean, or NaN."""

    title: str
    scores: pd.Series
    higher_is_better: bool


def sensitivity(run: StoredRun, measure: Measure, palette: Palette) -> list[Drawing]:
    """Where it would show no more than a single sweep's own figure, there is none."""
    if not (swept := families(run)) or not (shown := _panels(run, measure)):
        return []
    drawings, unswept = [], [name for name in run.titles if not run.manifest.methods[name].sweep]
    levels = shown[-1].scores[unswept].dropna().sort_values(ascending=not shown[-1].higher_is_better)
    titles = {name: run.titles[name] for name in levels.index[:_MOST_LEVELS]}
    for parameter, lines in _axes(swept).items():
        if len(lines) > 1 or (lines[0][0].settings.shape[1] == 1 and (len(shown) > 1 or titles)):
            for suffix, page in _pages(shown):
                drawings.append(_curves(f"sweep-by-{file_name(parameter)}{suffix}", page, lines, titles, measure))
    for name, family in swept.items():
        if family.settings.shape[1] > 1 and len(shown) > 1:
            drawings += [
                _maps(f"sweep-{file_name(name)}-maps{it}", page, family, measure) for it, page in _pages(shown)
            ]
    return drawings


def _panels(run: StoredRun, measure: Measure) -> list[_Panel]:
    """The mean comes last. Scores in different units are first set against each case's best."""
    summary = summarise(on_shared_splits(measure.scores(run), "score"), "score")
    cases = [case for case in run.cases if any((case, method) in summary for method in run.titles)]
    means = pd.DataFrame(
        [{method: summary.get((case, method), {}).get("mean", np.nan) for method in run.titles} for case in cases]
    )
    higher = np.array([measure.of(run.task(case)).higher_is_better for case in cases])
    found = [_Panel(run.case_title(case), means.iloc[place], higher[place]) for place, case in enumerate(cases)]
    if len(cases) < 2:
        return found
    if len(measure.metrics) == 1 and not measure.metrics[0].in_target_units:
        return [*found, _Panel("Mean", means.mean(skipna=False), higher[0])]
    best = np.where(higher, means.max(axis=1), means.min(axis=1))
    if measure.by_difference or not (means.fillna(1) > 0).all(axis=None):
        return [*found, _Panel("Mean gap to the best", means.sub(best, axis=0).abs().mean(skipna=False), False)]
    factors = np.exp(np.log(means.div(best, axis=0)).abs().mean(skipna=False))
    return [*found, _Panel("Mean factor behind the best", factors, False)]


def _pages(shown: list[_Panel]) -> Iterator[tuple[str, list[_Panel]]]:
    for number, start in enumerate(range(0, len(shown), _MOST_PANELS), 1):
        yield f"-{number}" if start else "", shown[start : start + _MOST_PANELS]


def _axes(swept: dict[str, Family]) -> dict[str, list[tuple[Family, str]]]:
    """The sweeps' parameters that share an axis: those of one name, or other methods' with the same values."""
    found: dict[str, list[tuple[Family, str]]] = {}
    for family in swept.values():
        for parameter, values in family.settings.items():
            alike = (
                name
                for name, [(first, key), *_] in found.items()
                if name not in family.settings and set(first.settings[key].map(to_text)) == set(values.map(to_text))
            )
            found.setdefault(parameter if parameter in found else next(alike, parameter), []).append(
                (family, parameter)
            )
    return found


def _curves(
    name: str, page: list[_Panel], lines: list[tuple[Family, str]], levels: dict[str, str], measure: Measure
) -> Drawing:
    columns = min(len(page), 2 if len(page) == 4 else 3)
    figure = new_figure(0.9 + 1.75 * -(-len(page) // columns) + 0.6 * (columns == 1), 4.0 if columns == 1 else 7.0)
    values = pd.concat([family.settings[parameter] for family, parameter in lines])
    x, is_numeric = places_of(values)
    for axes, panel in zip(panels(figure, len(page), columns), page, strict=True):
        for number, (family, _) in enumerate(lines):
            members = family.settings.index
            y = panel.scores[members].groupby(x[members]).mean()
            axes.plot(
                y.index, y, markersize=3.5, linewidth=1.2, linestyle="-" if is_numeric else "none", **look(number)
            )
        for number, method in enumerate(levels, len(lines)):
            axes.axhline(panel.scores[method], color=look(number)["color"], linestyle="--", linewidth=1)
        label_axis(axes, values, most=5)
        _label_scores(axes, panel, measure, panel.scores[[*values.index, *levels]].dropna())
    parameters = " or ".join(dict.fromkeys(parameter for _, parameter in lines))
    entries = [(family.title, look(number)) for number, (family, _) in enumerate(lines)]
    entries += [
        (title, {"color": look(it)["color"], "linestyle": "--"}) for it, title in enumerate(levels.values(), len(lines))
    ]
    legend(figure, entries, shortened(parameters))
    figure.supylabel(f"Test {measure.title}", fontsize=9)
    caption = f"Mean test {measure.title} against {parameters}."
    if any(family.settings.shape[1] > 1 for family, _ in lines):
        caption += " A method with further swept parameters is averaged over them."
    return Drawing(name, caption + " Dashed lines are the best methods without a sweep." * bool(levels), figure)


def _label_scores(axes: Axes, panel: _Panel, measure: Measure, drawn: pd.Series) -> None:
    axes.set(title=shortened(panel.title, 28), yscale=scale_for(measure, drawn) if len(drawn) else "linear")
    plain_ticks(axes.yaxis, 5)


def _maps(name: str, page: list[_Panel], family: Family, measure: Measure) -> Drawing:
    first, *others = family.settings.columns
    grids = [as_grid(panel.scores[family.settings.index], family.settings) for panel in page]
    columns = min(len(page), 3 if grids[0].shape[1] <= 4 and len(page) != 4 else 2)
    figure = new_figure(0.7 + -(-len(page) // columns) * min(0.6 + 0.2 * len(grids[0]), 2.4))
    for axes, panel, grid in zip(panels(figure, len(page), columns), page, grids, strict=True):
        axes.set_title(shortened(panel.title, 28))
        if grid.notna().any(axis=None):
            heat_map(axes, grid, panel.higher_is_better)
    figure.supxlabel(shortened(", ".join(others)), fontsize=9)
    figure.supylabel(shortened(first), fontsize=9)
    figure.suptitle(shortened(f"Test {measure.title} of {family.title}", 70), fontsize=9)
    caption = f"Mean test {measure.title} of {family.title} against {', '.join(family.settings.columns)}."
    return Drawing(name, f"{caption} Lighter is better, and each panel has its own colours.", figure)
