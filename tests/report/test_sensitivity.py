from pathlib import Path

import pytest

import elmbench
from elmbench.analysis.measure import default_measure
from elmbench.report.figures.sensitivity import sensitivity
from elmbench.report.figures.style import Palette
from elmbench.results.stored import read_run

SIZES = {"n_neurons": [2, 8, 30]}


def drawn(*methods):
    scores = elmbench.run({"datasets": ["iris", "wine"], "methods": list(methods)}, repeats=1, out="run")
    run = read_run(Path("run"))
    figures = {it.name: it.figure for it in sensitivity(run, default_measure(run), Palette(run))}
    return scores.pivot(index="method", columns="dataset", values="accuracy"), figures


def test_methods_are_overlaid_for_each_data_set_and_their_mean(fitted, no_report):
    scores, figures = drawn({"name": "elm", "sweep": SIZES}, {"name": "trop-elm", "sweep": SIZES}, "ridge")
    [figure] = figures.values()
    assert [axes.get_title() for axes in figure.axes] == ["Iris", "Wine", "Mean"]
    for axes, expected in zip(figure.axes, (scores.iris, scores.wine, scores.mean(axis=1)), strict=True):
        *curves, level = axes.lines
        for line, name in zip(curves, ("elm", "trop-elm"), strict=True):
            assert list(line.get_ydata()) == pytest.approx([expected[f"{name}[n_neurons={n}]"] for n in (2, 8, 30)])
        assert level.get_ydata()[0] == pytest.approx(expected.ridge)


def test_two_parameters_give_a_heat_map_for_each(fitted, no_report):
    scores, figures = drawn({"name": "elm", "sweep": SIZES | {"alpha": [1, 100]}})
    _, wine, mean = (axes.images[0].get_array() for axes in figures["sweep-elm-maps"].axes)
    assert wine[1, 0] == pytest.approx(scores.wine["elm[n_neurons=8][alpha=1]"])
    assert mean[0, 1] == pytest.approx(scores.loc["elm[n_neurons=2][alpha=100]"].mean())
