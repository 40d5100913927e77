"""The TROP-ELM paper's Fig. 1 and Fig. 4, from stored fits."""

import numpy as np
import pandas as pd

from elmbench.data.case import Case
from elmbench.files import shipped
from elmbench.report.figures.style import Drawing, Palette, new_figure, plain_ticks
from elmbench.results.stored import StoredRun

_ELMS = {"elm": "ELM", "op-elm": "OP-ELM", "trop-elm": "TROP-ELM"}


def irrelevant_input(run: StoredRun, palette: Palette) -> list[Drawing]:
    """The same in every run: `make illustration` stores these six fits."""
    if run.manifest.config.paper != "trop-elm-2011" and not (
        "sines" in run.manifest.datasets and set(_ELMS) <= set(run.manifest.methods)
    ):
        return []
    points = pd.read_csv(shipped("results", "illustrations", "irrelevant-input.csv"))
    is_test = points.notna().all(axis=1)
    train, test = points[~is_test], points[is_test]
    figure = new_figure(4.2)
    for row, d in zip(figure.subplots(2, 3, sharex=True, sharey=True), (1, 2), strict=True):
        for axes, (name, title) in zip(row, _ELMS.items(), strict=True):
            predictions = test[f"{name} {d}"]
            axes.plot(train.x, train.y, "+", color="#222222", markersize=3, markeredgewidth=0.4)
            axes.plot(test.x, predictions.clip(-2.4, 2.4), linestyle="none", markersize=3, **palette(name))
            axes.set(title=f"{title}: MSE {np.mean((predictions - test.y) ** 2):.3f}", ylim=(-2.5, 2.5))
        row[0].set_ylabel("One input" if d == 1 else "With an irrelevant input")
    figure.supxlabel("The relevant input", fontsize=9)
    caption = (
        "The paper's Fig. 1, with OP-ELM and TROP-ELM added: a sum of sines, without and with an irrelevant input. "
        "Crosses are the 200 training rows; coloured marks predict 100 test rows. Those beyond ±2.4 are drawn there. "
        "The noise alone has an MSE of 0.04. These fits have the seed 0, whatever the run's."
    )
    return [Drawing("irrelevant-input", caption, figure)]


def loo_against_neurons(run: StoredRun, palette: Palette) -> list[Drawing]:
    """From the curves in the manifest, so it needs no data."""
    if not (paths := run.manifest.loo_paths):
        return []
    dataset = (
        "auto_price" if "auto_price" in paths else min(paths, key=lambda name: run.manifest.datasets[name].n_train)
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
        f"The paper's Fig. 4: leave-one-out error against size on the first split of {run.case_title(Case(dataset))}. "
        "A mark shows the lowest. With the fast solver, TROP-ELM's curve is at the penalty that it chose."
    )
    return [Drawing("loo-path", caption, figure)]
