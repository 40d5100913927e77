"""Our MSE against the printed one, cell by cell."""

from typing import Any

from matplotlib.lines import Line2D

from elmbench.analysis.papers.published import about, on_papers_data, printed
from elmbench.analysis.papers.spread import cell_spreads
from elmbench.analysis.summary import summarise
from elmbench.report.figures.style import Drawing, Palette, new_figure, panels, plain_ticks
from elmbench.results.stored import StoredRun

_COLUMNS = 4
#: Every panel shows at least this factor to either side, so that a close match looks close.
_LEAST_SPAN = 2.2


def against_printed(run: StoredRun, palette: Palette) -> list[Drawing]:
    if not (paper := run.manifest.config.paper):
        return []
    metric = about(paper)["metric"]
    means, spreads = summarise(on_papers_data(run).scores, metric), cell_spreads(run, paper, metric)
    cells = {key: cell for key, cell in printed(paper, "mse").items() if key in means and cell.credible}
    methods = [method for method in run.titles if any(method == other for _, other in cells)]
    cases = [case for case in run.cases if any(case == other for other, _ in cells)]
    if not cells:
        return []

    columns = min(len(methods), _COLUMNS if len(methods) > 6 else 3)
    figure = new_figure(-(-len(methods) // columns) * (0.16 * len(cases) + 0.65) + 0.8)
    for axes, method in zip(panels(figure, len(methods), columns, sharey=True), methods, strict=True):
        for place, case in enumerate(cases):
            if not (cell := cells.get((case, method))) or not (theirs := cell.credible):
                continue
            spread, colour = spreads.get((case, method)), palette(method)["color"]
            if spread:
                axes.plot([spread.low / theirs.value, spread.high / theirs.value], [place] * 2, color=colour)
            ratio = (spread.median if spread else means[case, method]["mean"]) / theirs.value
            axes.plot(ratio, place, "o", color=colour, markersize=4, markerfacecolor="white" if cell.misprint else None)
        axes.axvline(1, color="black", linewidth=0.8, zorder=1)
        axes.set(xscale="log", ylim=(len(cases) - 0.5, -0.5))
        axes.set_title(palette.title(method), fontsize=8)
        low, high = axes.get_xlim()
        axes.set_xlim(min(low, 1 / _LEAST_SPAN), max(high, _LEAST_SPAN))
        axes.set_yticks(range(len(cases)), [run.case_title(case, kinds=False) for case in cases])
        axes.tick_params(labelsize=8)
        axes.grid(axis="y")
        plain_ticks(axes.xaxis, 4)
    key = {"The paper's figure": Line2D([], [], color="black", marker="|", markersize=10, linestyle="")}
    point: dict[str, Any] = {"color": "#555555", "marker": "o", "markersize": 4, "linestyle": ""}
    key["Ours (with a line: the median)" if spreads else "Ours"] = Line2D([], [], **point)
    if spreads:
        key["Range of our repeats of the experiment"] = Line2D([], [], color="#555555")
    if any(cell.misprint for cell in cells.values()):
        key["Against a corrected misprint"] = Line2D([], [], markerfacecolor="white", **point)
    figure.legend(key.values(), key, loc="outside upper center", ncols=2)
    figure.supxlabel("Our mean test MSE ÷ the paper's (below 1, ours is lower)", fontsize=9)
    caption = "Our mean test MSE divided by the paper's. Misprints that cannot be corrected are left out."
    return [Drawing("against-printed", caption, figure)]
