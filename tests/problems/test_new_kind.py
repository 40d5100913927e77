"""A fourth kind of problem, defined only here: extrapolation. The rows with the largest first input are tested."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from elmbench.data.splits.schemes import Scheme, no_test
from elmbench.data.splits.split import Split
from elmbench.problems import kinds
from elmbench.problems.base import Problem, Walk
from elmbench.results.stored import read_run

N_TESTED = 20


def _outermost(request):
    order = np.argsort(request.dataset.X[:, 0])
    return [Split(request.dataset, order[:-N_TESTED], order[-N_TESTED:])] * request.repeats


class Extrapolation(Problem):
    name = "extrapolation"
    naive_rivals = ("dummy",)
    metrics = ("mae",)

    def claims(self, entry):
        return entry.name.startswith("beyond")

    def scheme(self, protocol, entry, load):
        return Scheme("outermost", "the rows beyond the first {n_train}", _outermost, no_test)

    def prepare(self, splits, cases):
        """Methods get the first input alone."""
        dataset = replace(splits[0].dataset, X=splits[0].dataset.X[:, :1])
        return {case: [replace(split, dataset=dataset) for split in splits] for case in cases}

    def walk(self, model, dataset, split):
        """A known offset, so that the scores show which walk was taken."""
        answers = model.answer(dataset, split.test)
        return Walk(answers._replace(predictions=answers.predictions + 1), {})


def test_it_goes_through_a_run_to_a_report_that_needs_no_knowledge_of_it(cli, write, monkeypatch):
    x = np.random.RandomState(0).uniform(0, 10, 100)
    pd.DataFrame({"x": x, "other": np.cos(x), "y": 3 * x}).to_csv("beyond.csv", index=False)
    write("c.yaml", "splits: {repeats: 2}\nmethods: [{name: ridge, params: {clip: false}}]")
    with monkeypatch.context() as patch:
        patch.setattr(kinds, "PROBLEMS", [Extrapolation(), *kinds.PROBLEMS])
        assert (
            cli("run", "c.yaml", "--data", "beyond.csv", "--target", "y", "--accept", "leak", "--out", "r").returncode
            == 0
        )

    run = read_run(Path("r"))
    inner, outer = np.split(np.sort(3 * x), [-N_TESTED])
    expected = {"dummy": outer.mean() - inner.mean() - 1, "ridge": 1}
    assert run.scores.groupby("method").mae.mean().to_dict() == pytest.approx(expected, abs=0.01)
    assert (run.manifest.datasets["beyond"].problem, run.manifest.datasets["beyond"].inputs) == ("extrapolation", 1)
    assert "MAE" in cli("report", "r", "--out", "again").stdout
    assert "the rows beyond the first 80" in Path("again/report.html").read_text(encoding="utf-8")
