"""The TROP-ELM paper's Fig. 1 and Fig. 4, from real fits."""

from pkgutil import resolve_name

import numpy as np

from elmbench.analysis.summary import Case
from elmbench.data.builtin import sines
from elmbench.experiment.registry import METHODS
from elmbench.experiment.stored import StoredRun
from elmbench.report.figures.style import Drawing, Palette, new_figure, plain_ticks

_ELMS = ("elm", "op-elm", "trop-elm")


def irrelevant_input(run: StoredRun, palette: Palette) -> Drawing | None:
    """Fitted afresh: the data is generated, and the six fits take milliseconds."""
    if run.manifest["config"].get("paper") != "trop-elm-2011" and not (
        "sines" in run.manifest["datasets"] and set(_ELMS) <= set(run.manifest["methods"])
    ):
        return None
    X, y = sines()
    train, test = slice(200), slice(200, None)
    figure = new_figure(4.2)
    for row, d in zip(figure.subplots(2, 3, sharex=True, sharey=True), (1, 2), strict=True):
        for axes, name in zip(row, _ELMS, strict=True):
            model = resolve_name(METHODS[name].estimator)(random_state=run.manifest["config"]["seed"] % 2**32)
            predictions = model.fit(X[train, :d], y[train]).predict(X[test, :d])
            axes.plot(X[train, 0], y[train], "+", color="#222222", markersize=3, markeredgewidth=0.4)
            axes.plot(X[test, 0], np.clip(predictions, -2.4, 2.4), linestyle="none", markersize=3, **palette(name))
            axes.set(title=f"{METHODS[name].title}: MSE {np.mean((predictions - y[test]) ** 2):.3f}", ylim=(-2.5, 2.5))
        row[0].set_ylabel("One input" if d == 1 else "With an irrelevant input")
    figure.supxlabel("The relevant input", fontsize=9)
    caption = (
        "The paper's Fig. 1, with OP-ELM and TROP-ELM added: a sum of sines, without and with an irrelevant input. "
        "Crosses are the 200 training rows; coloured marks predict 100 test rows. Those beyond ±2.4 are drawn there. "
        "The noise alone has an MSE of 0.04."
    )
    return Drawing("irrelevant-input", caption, figure)


def loo_against_neurons(run: StoredRun, palette: Palette) -> Drawing | None:
    """From the curves in the manifest, so it needs no data."""
    if not (paths := run.manifest["loo_paths"]):
        return None
    dataset = (
        "auto_price"
        if "auto_price" in paths
        else min(paths, key=lambda name: run.manifest["datasets"][name]["n_train"])
    )
    figure = new_figure(3.4)
    axes = figure.subplots()
    for method, text in paths[dataset].items():
        path = np.maximum(np.array(text.split(), dtype=float), 1e-300)
        axes.plot(np.arange(1, len(path) + 1), path, markevery=[int(path.argmin())], linewidth=1.3, **palette(method))
    axes.set(xlabel="Neurons, in ranked order", ylabel="Leave-one-out MSE", yscale="log")
    axes.grid()
    plain_ticks(axes.yaxis, 7)
    palette.legend(figure, paths[dataset])
    caption = (
        f"The paper's Fig. 4: leave-one-out error against size on the first split of {Case(dataset).title(run)}. "
        "A mark shows the lowest. With the fast solver, TROP-ELM's curve is at the penalty that it chose."
    )
    return Drawing("loo-path", caption, figure)
