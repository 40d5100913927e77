"""How a model's predictions follow each of its most important columns."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from elmbench.data.task import CLASSIFICATION
from elmbench.report.figures.style import Drawing, look, new_figure, panels, plain_ticks, shortened

if TYPE_CHECKING:
    from elmbench.analysis.importance import Effect, Explanation

#: Of more classes or targets, those that move most are drawn.
_MOST_LINES = 6


def effects(found: "Explanation") -> list[Drawing]:
    if not found.effects:
        return []
    are_classes = found.metric.task == CLASSIFICATION
    moves = sum(np.ptp(effect.means, axis=1) for effect in found.effects)
    shown = [1] if are_classes and len(found.outputs) == 2 else sorted(np.argsort(-moves)[:_MOST_LINES].tolist())
    names = [shortened(found.outputs[output]) for output in shown]
    quantity = "probability" if are_classes else "prediction"
    label = f"Mean {quantity} of {names[0]}" if len(shown) == 1 else f"Mean {quantity}"

    columns = min(len(found.effects), 3)
    figure = new_figure(2.7 * -(-len(found.effects) // columns) + 0.2)
    grid = panels(figure, len(found.effects), columns, sharey=True)
    for axes, effect in zip(grid, found.effects, strict=True):
        _draw(axes, effect, shown)
    plain_ticks(grid[0].yaxis)
    figure.supylabel(label, fontsize=9)
    if len(shown) > 1:
        figure.legend(grid[0].lines, names, loc="outside lower center", ncols=3)
    caption = (
        f"Partial dependence: the mean {quantity} when one column is set to the same value in every row. "
        "The most important column is first. Of many categories, the commonest are shown."
    )
    return [Drawing("effects", caption, figure)]


def _draw(axes: Axes, effect: "Effect", outputs: list[int]) -> None:
    column, means = effect.column, effect.means[outputs]
    axes.set_title(shortened(str(column.label), 26))
    axes.grid()
    if column.categories:
        order = np.argsort(means[0])
        for place, line in enumerate(means):
            axes.plot(line[order], linestyle="none", markersize=5, **look(place))
        labels = [shortened(column.categories[int(code)], 14) for code in effect.grid[order]]
        axes.set_xticks(range(len(order)), labels, rotation=90 if len(order) * max(map(len, labels)) > 24 else 0)
        axes.set_xlim(-0.5, len(order) - 0.5)
        return
    values = pd.to_datetime(effect.grid, unit="D") if column.kind == "date" else effect.grid
    for place, line in enumerate(means):
        axes.plot(values, line, markersize=2.5, **look(place))
    if column.kind == "date":
        axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=2, maxticks=5))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    else:
        plain_ticks(axes.xaxis, 5)
