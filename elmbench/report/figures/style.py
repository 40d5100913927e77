"""The look that the figures share: one colour and marker a method, and plain-text labels."""

from collections.abc import Iterable
from colorsys import hsv_to_rgb
from itertools import chain, count
from typing import Any, Literal, NamedTuple

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from elmbench.analysis.measure import Measure
from elmbench.results.stored import StoredRun

#: In inches. A figure of the second width is legible in one column of two.
WIDTH, COLUMN_WIDTH = 7.0, 4.0
MAX_PANELS = 24
#: Of a PNG. A figure is laid out at the same, so that each text is measured once for both.
DPI = 150
SETTINGS = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.titley": 1.0,  # or else each drawing searches for the title's place
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e6e6e6",
    "axes.axisbelow": True,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "text.parse_math": False,  # a name with dollar signs is not a formula
    "text.usetex": False,
}

# Okabe and Ito's colours, then some of Paul Tol's: both are made for colour-blind readers.
_LOOKS = [
    *(("#D55E00", "o"), ("#0072B2", "s"), ("#999999", "v"), ("#009E73", "D"), ("#E69F00", "^"), ("#CC79A7", "P")),
    *(("#000000", "*"), ("#56B4E9", "X"), ("#332288", "h"), ("#882255", "<"), ("#999933", ">"), ("#44AA99", "p")),
]
#: Its multiples, as hues, stay apart.
_GOLDEN_RATIO = (1 + 5**0.5) / 2
#: Methods that seldom meet share a look.
_FIXED = {
    **{"trop-elm": 0, "op-elm": 1, "elm": 2, "gp": 3, "svm": 4, "mlp": 5, "hist-gb": 8, "adaptive-elm": 9},
    **{"elm-no-intercept": 7},
    **{"multi-elm": 0, "knn-refit": 1, "unmasked": 2, "iterative-refit": 3, "mean-refit": 4, "mean-indicators": 5},
}


class Drawing(NamedTuple):
    name: str
    caption: str
    figure: Figure


class Palette:
    """Known methods look the same in every run; the others take the looks that are left, in order."""

    def __init__(self, run: StoredRun) -> None:
        self._titles = run.titles
        places: dict[str, int] = {}
        for name in self._titles:
            if name in _FIXED and _FIXED[name] not in places.values():
                places[name] = _FIXED[name]
        spare = [place for place in (*range(6, len(_LOOKS)), *range(6)) if place not in places.values()]
        others = [name for name in self._titles if name not in places]
        self._places = _FIXED | places | dict(zip(others, chain(spare, count(len(_LOOKS))), strict=False))

    def __call__(self, method: str) -> dict[str, Any]:
        return look(self._places[method])

    def title(self, method: str) -> str:
        return shortened(self._titles[method])

    def legend(self, figure: Figure, methods: Iterable[str], title: str = "") -> None:
        legend(figure, [(self._titles[method], {"linestyle": "none", **self(method)}) for method in methods], title)


def legend(figure: Figure, entries: list[tuple[str, dict[str, Any]]], title: str = "") -> None:
    """Of labels and their lines' styles. Below the panels, its `title` serves as the label of their horizontal axes."""
    handles, labels = [Line2D([], [], **style) for _, style in entries], [shortened(label) for label, _ in entries]
    room = round(90 * figure.get_figwidth() / WIDTH)
    columns = max(1, min(len(labels), room // (max(map(len, labels)) + 8)))
    figure.legend(handles, labels, loc="outside lower center", ncols=columns, title=title or None)


def look(number: int) -> dict[str, Any]:
    """Once the looks are used up, their colours meet other markers; after that, new colours are made."""
    turn, place = divmod(number, len(_LOOKS))
    colour = _LOOKS[place][0] if turn < len(_LOOKS) else hsv_to_rgb(number * _GOLDEN_RATIO % 1, 0.8, 0.75)
    return {"color": colour, "marker": _LOOKS[(place + turn) % len(_LOOKS)][1]}


def shortened(text: str, length: int = 34) -> str:
    return text if len(text) <= length else f"{text[: length // 2 - 1]}…{text[-length // 2 :]}"


def new_figure(height: float, width: float = WIDTH) -> Figure:
    return Figure(figsize=(width, height), dpi=DPI, layout="constrained")


def scale_for(measure: Measure, scores: Iterable[float]) -> Literal["log", "linear"]:
    """Errors differ by factors; accuracies and the like do not."""
    are_errors = not any(metric.higher_is_better for metric in measure.metrics)
    return "log" if are_errors and min(scores) > 0 else "linear"


def panels(figure: Figure, n: int, columns: int, **sharing: Any) -> list[Axes]:
    grid = figure.subplots(-(-n // columns), columns, squeeze=False, **sharing).ravel().tolist()
    for spare in grid[n:]:
        spare.remove()
    return grid[:n]


def plain_ticks(axis: Axis, most: int = 6) -> None:
    """Round ticks as plain numbers, also on a logarithmic axis of any span. Call it once the data is drawn."""
    low, high = sorted(axis.get_view_interval())
    if axis.get_scale() == "log" and high > 4 * low:
        subs = (1, 2, 5) if high < 10 ** (most / 3) * low else (1, 3) if high < 10 ** (most / 2) * low else (1,)
        axis.set_major_locator(LogLocator(subs=subs, numticks=most if len(subs) == 1 else 99))
    else:
        axis.set_major_locator(MaxNLocator(most - 1))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(
        FuncFormatter(lambda value, _: f"{value:.4g}".replace("e+0", "e").replace("e-0", "e-").replace("e+", "e"))
    )
