"""Our MSE against the printed one, cell by cell."""

from elmbench.analysis.papers.published import about, on_papers_data, printed
from elmbench.analysis.papers.spread import cell_spreads
from elmbench.analysis.summary import geometric_mean, summarise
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
    figure = new_figure(-(-len(methods) // columns) * (0.16 * len(cases) + 0.75) + 0.3)
    for axes, method in zip(panels(figure, len(methods), columns, sharey=True), methods, strict=True):
        ratios = []
        for place, case in enumerate(cases):
            if not (cell := cells.get((case, method))) or not (theirs := cell.credible):
                continue
            spread, colour = spreads.get((case, method)), palette(method)["color"]
            if spread:
                axes.plot([spread.low / theirs.value, spread.high / theirs.value], [place] * 2, color=colour)
            ratios.append((spread.median if spread else means[case, method]["mean"]) / theirs.value)
            axes.plot(
                ratios[-1], place, "o", color=colour, markersize=4, markerfacecolor="white" if cell.misprint else None
            )
        axes.axvline(1, color="black", linewidth=0.8, zorder=1)
        axes.set(xscale="log", ylim=(len(cases) - 0.5, -0.5))
        axes.set_title(f"{palette.title(method)}\noverall {geometric_mean(ratios):.2f}", fontsize=8)
        low, high = axes.get_xlim()
        axes.set_xlim(min(low, 1 / _LEAST_SPAN), max(high, _LEAST_SPAN))
        axes.set_yticks(range(len(cases)), [run.case_title(case, kinds=False) for case in cases])
        axes.tick_params(labelsize=8)
        axes.grid(axis="y")
        plain_ticks(axes.xaxis, 4)
    figure.supxlabel("Our mean test MSE over the printed one", fontsize=9)
    caption = "Our mean test MSE over the printed one; overall is the geometric mean of the points."
    if spreads:
        caption += " A line spans the experiments of ten splits each, and its point is their median."
    if any(cell.misprint for cell in cells.values()):
        caption += " A hollow point rests on a mended misprint; other misprints are left out."
    return [Drawing("against-printed", caption, figure)]
