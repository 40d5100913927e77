"""The figures draw the scores' own numbers."""

import json
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import elmbench
from elmbench.analysis.measure import choose_measures
from elmbench.report.figures.curves import against_noise
from elmbench.report.figures.style import Palette
from elmbench.report.figures.sweeps import sweeps
from elmbench.report.tables.tuned import tuned_table
from elmbench.results.stored import read_run


@pytest.fixture
def run(fitted):
    def make(*methods, **config):
        elmbench.run({"datasets": ["sines"], "methods": list(methods), **config}, repeats=3, out="run")
        return read_run(Path("run"))

    return make


def drawn(draw, run, *metrics):
    return draw(run, choose_measures(run, metrics)[0], Palette(run))


def test_a_sweep_is_drawn_in_the_order_of_its_values(run):
    stored = run({"method": "elm", "sweep": {"n_neurons": [20, 2, 5]}}, "ridge")
    [drawing] = drawn(sweeps, stored, "rmse")
    means = stored.scores.groupby("method")[["rmse", "fit_seconds"]].mean()
    for axes, column in zip(drawing.figure.axes, means, strict=True):
        expected = [[n, means[column][f"elm[n_neurons={n}]"]] for n in (2, 5, 20)]
        assert axes.lines[0].get_xydata() == pytest.approx(np.array(expected))


def test_two_parameters_make_a_heat_map(run):
    stored = run({"method": "elm", "sweep": {"n_neurons": [20, 2, 5], "activation": ["tanh", "sine"]}})
    [drawing] = drawn(sweeps, stored)
    means = stored.scores.groupby("method").mse.mean()
    expected = [[means[f"elm[n_neurons={n}][activation={a}]"] for a in ("tanh", "sine")] for n in (20, 2, 5)]
    assert np.asarray(drawing.figure.axes[0].images[0].get_array()) == pytest.approx(np.array(expected))


def test_each_kind_of_noise_has_a_curve_from_the_clean_score(run):
    stored = run("ridge", noise={"kind": ["gaussian", "outliers"], "levels": [0, 0.2, 0.1]})
    drawings = drawn(against_noise, stored, "r2")
    assert [drawing.name for drawing in drawings] == ["noise-gaussian", "noise-outliers"]
    means = stored.scores.query("noise_kind != 'gaussian'").groupby("noise_level").r2.mean()
    assert drawings[1].figure.axes[0].lines[0].get_xydata() == pytest.approx(np.column_stack([[0, 10, 20], means]))


def test_the_table_of_tuning_counts_the_choices(run):
    stored = run({"method": "elm", "tune": {"n_neurons": [1, 8, 9, 10]}}, "ridge")
    counts = Counter(json.loads(text)["n_neurons"] for text in stored.scores.tuned if text)
    [row] = tuned_table(stored).rows
    assert set(row[-1].text.split(", ")) == {f"{value} ({n})" for value, n in counts.items()}
    assert Path("run/tables/tuned.tex").exists()


def test_no_two_methods_look_alike():
    names = ["trop-elm", "multi-elm", "elm", *map(str, range(1000))]
    palette = Palette(SimpleNamespace(titles=dict.fromkeys(names, "")))
    assert len({tuple(palette(name).values()) for name in names}) == len(names)
