"""The leading method's predictions against the true values, on a single data set."""

from elmbench.analysis.measure import Measure
from elmbench.analysis.standings import leader
from elmbench.report.figures.style import COLUMN_WIDTH, Drawing, Palette, new_figure, plain_ticks, shortened
from elmbench.results.stored import StoredRun
from elmbench.results.totals import sample_pairs


def predicted_against_true(run: StoredRun, measure: Measure, palette: Palette) -> list[Drawing]:
    profile = run.manifest.profile
    if not profile or (method := leader(run, measure)) is None or method not in profile.samples:
        return []
    pairs = sample_pairs(profile.samples[method])
    target = shortened(profile.targets[0]) if profile.targets else "target"
    figure = new_figure(COLUMN_WIDTH - 0.3, COLUMN_WIDTH)
    axes = figure.subplots()
    ends = [pairs.min(), pairs.max()]
    axes.plot(ends, ends, "--", color="#777777", linewidth=1)
    axes.plot(*pairs.T, "o", markersize=3.5, markeredgewidth=0, alpha=0.6, color=palette(method)["color"])
    scale = "log" if profile.log_target and pairs.min() > 0 else "linear"
    axes.set(xscale=scale, yscale=scale, xlabel=f"True {target}", ylabel=f"Predicted {target}")
    axes.grid()
    plain_ticks(axes.xaxis)
    plain_ticks(axes.yaxis)
    caption = (
        f"{run.titles[method]}: predicted against true values, for {len(pairs)} test rows of the first splits. "
        "A perfect prediction lies on the dashed line."
    )
    return [Drawing("predicted-true", caption, figure)]
