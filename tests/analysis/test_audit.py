from dataclasses import replace

import numpy as np
import pytest

from elmbench.analysis.claims import FAILS, HOLDS, UNDECIDED, judge_paper
from elmbench.analysis.gaps import gaps
from elmbench.results.baselines import open_run

PAPER = "trop-elm-2011"


def verdict(run, words, paper=PAPER):
    return next(judgement.verdict for judgement in judge_paper(run, paper) if words in judgement.claim.says)


def scaled(column, method, like, factor, name="trop"):
    run = open_run(name)
    scores = run.scores
    scores.loc[scores.method == method, column] = scores[scores.method == like][column].to_numpy() * factor
    return run


@pytest.mark.parametrize(
    ("words", "column", "like", "good", "bad"),
    [
        ("27%", "mse", "op-elm", 0.72, 0.74),
        ("52%", "mse", "op-elm", 0.47, 0.49),
        ("never worse", "mse", "op-elm", 1.0, 1.1),
        ("as good as the GP", "mse", "gp", 0.99, 1.1),
        ("ten times", "fit_seconds", "op-elm", 9.9, 10.1),
        ("orders of magnitude", "fit_seconds", "gp", 1 / 101, 1 / 99),
    ],
)
def test_verdicts_follow_the_scores(words, column, like, good, bad):
    assert [verdict(scaled(column, "trop-elm", like, factor), words) for factor in (good, bad)] == [HOLDS, FAILS]


def test_the_multi_elm_claims_follow_the_scores():
    runs = [scaled("mse", "multi-elm", "knn-refit", factor, "multi") for factor in (0.99, 1.01)]
    assert [verdict(run, "KNN imputation (ELM refitted)", "multi-elm-2021") for run in runs] == [HOLDS, FAILS]


def test_a_part_of_the_run_can_refute_but_not_confirm():
    for factor, expected in ((0.5, UNDECIDED), (2, FAILS)):
        run = scaled("mse", "trop-elm", "op-elm", factor)
        run = replace(run, scores=run.scores.query("dataset == 'servo'"))
        assert (verdict(run, "never worse"), verdict(run, "27%")) == (expected, UNDECIDED)
    assert {judgement.verdict for judgement in judge_paper(open_run("trop"), "multi-elm-2021")} == {UNDECIDED}


def test_gaps_and_misprints():
    run = open_run("trop")
    found = gaps(run, PAPER)
    assert {quantity: len(cells) for quantity, cells in found.items()} == {
        "mse": 66,
        "mse_std": 66,
        "seconds": 66,
        "n_neurons": 22,
    }
    assert [sum(bool(gap.theirs.misprint) for gap in found[quantity]) for quantity in ("mse", "mse_std")] == [6, 2]
    [gap] = [gap for gap in found["mse"] if (gap.case.dataset, gap.method) == ("boston", "gp")]
    mse = run.scores.query("dataset == 'boston' and method == 'gp'").mse
    assert gap.errors == pytest.approx((mse.mean() - 11) / np.sqrt(mse.var() / 10 + 3.5**2 / 10 + 1 / 12))


def test_the_command(cli):
    result = cli("audit", "multi")
    assert "cannot make 1818" in " ".join(result.stdout.split())
    assert max(map(len, result.stdout.splitlines())) <= 80


def test_only_the_papers_experiment_is_judged_as_such():
    run = scaled("mse", "trop-elm", "op-elm", 0.7)
    late = run.scores.repeat >= 3
    run.scores.loc[late & (run.scores.method == "trop-elm"), "mse"] *= 100
    run.scores.loc[late & (run.scores.method == "op-elm"), "status"] = "timeout"
    run.manifest.config.methods[-1].params = {"n_neurons": 5}
    first = judge_paper(run, PAPER)[0]
    assert first.verdict == HOLDS
    assert first.evidence.endswith("as few as 3 splits; trop-elm is not set up as in the shipped config")
    run.manifest.methods["trop-elm"].tasks["regression"].estimator = "mine.py:X"
    assert verdict(run, "27%") == UNDECIDED


@pytest.mark.parametrize(
    ("words", "method", "like", "kind"),
    [("Pruning resists", "op-elm", "elm", "irrelevant"), ("resists outliers", "regularized-elm", "elm", "outliers")],
)
def test_robustness_is_judged_by_what_the_noise_costs_and_not_by_the_level_of_the_error(words, method, like, kind):
    found = []
    for level, growth in ((5, 0.99), (0.2, 1.01)):
        run = scaled("mse", method, like, level, "robustness")
        run.scores.loc[(run.scores.method == method) & (run.scores.noise_kind == kind), "mse"] *= growth
        found.append(verdict(run, words))
    assert found == [HOLDS, FAILS]
    assert verdict(open_run("trop"), words) == UNDECIDED
