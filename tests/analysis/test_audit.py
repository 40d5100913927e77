import re
from dataclasses import replace

import numpy as np
import pytest

from elmbench.analysis.papers.claims import claims_of
from elmbench.analysis.papers.evidence import in_own_tables
from elmbench.analysis.papers.gaps import gaps
from elmbench.analysis.papers.published import about, printed
from elmbench.analysis.papers.spread import cell_spreads
from elmbench.analysis.papers.verdicts import NOT_REPRODUCED, PARTLY, REPRODUCED, UNDECIDED, judge, judge_paper
from elmbench.data.case import Case
from elmbench.results.baselines import open_run

PAPER = "trop-elm-2011"


def claim(words, paper=PAPER):
    return next(claim for claim in claims_of(paper) if words in claim.says)


def judged(run, words, paper=PAPER):
    return judge(run, paper, claim(words, paper))


def verdict(run, words, paper=PAPER):
    return judged(run, words, paper).verdict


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
        ("always at least", "mse", "op-elm", 1.09, 1.11),
        ("as good as the GP", "mse", "gp", 1.09, 1.11),
        ("ten times", "fit_seconds", "op-elm", 9.9, 10.1),
        ("slower than ELM", "fit_seconds", "elm", 1.01, 0.99),
        ("faster than the SVM", "fit_seconds", "svm", 1 / 101, 1 / 99),
        ("faster than the MLP", "fit_seconds", "mlp", 1 / 101, 1 / 99),
        ("faster than the GP", "fit_seconds", "gp", 1 / 101, 1 / 99),
    ],
)
def test_verdicts_follow_the_scores(words, column, like, good, bad):
    assert [verdict(scaled(column, "trop-elm", like, factor), words) for factor in (good, bad)] == [
        REPRODUCED,
        NOT_REPRODUCED,
    ]


def test_the_multi_elm_claims_follow_the_scores():
    runs = [scaled("mse", "multi-elm", "knn-refit", factor, "multi") for factor in (0.99, 1.01)]
    assert [verdict(run, "KNN imputation (ELM refitted)", "multi-elm-2021") for run in runs] == [
        REPRODUCED,
        NOT_REPRODUCED,
    ]


def test_beating_takes_a_test():
    run = scaled("mse", "multi-elm", "knn-refit", 0.9998, "multi")
    ours = run.scores.method == "multi-elm"
    run.scores.loc[ours, "mse"] *= np.where(run.scores.repeat[ours] % 2, 1.02, 1 / 1.02)
    run.scores.loc[ours & (run.scores.dataset == "abalone_shell"), "mse"] /= 2
    found = [
        it
        for it in judge_paper(run, "multi-elm-2021")
        if it.claim.says == claim("KNN imputation (ELM refitted)", "multi-elm-2021").says
    ]
    assert {it.claim.reading: str(it) for it in found} == {
        "Abalone as shell weight": "partly (2 of 3)",
        "Abalone as age": NOT_REPRODUCED,
    }


def test_stability_follows_the_leave_one_out_curves():
    run, found = open_run("trop"), []
    for last in (4.9, 5.1):
        run.manifest.loo_paths["auto_price"] = {"op-elm": "50 2 20 3", "trop-elm": f"90 1 2 {last}"}
        found.append(verdict(run, "Fig. 4"))
    assert found == [REPRODUCED, NOT_REPRODUCED]


@pytest.mark.parametrize("paper", [PAPER, "multi-elm-2021"])
def test_every_claim_is_judged_by_the_baseline_that_it_names(paper):
    runs = {name: open_run(f"baseline:{name}") for name in about(paper)["configs"]}
    for it in claims_of(paper):
        assert judge(runs[it.config or next(iter(runs))], paper, it).verdict != UNDECIDED, it.says


def test_the_stored_experiments_stand_in_only_for_their_own_beginning():
    run, long = open_run("trop"), open_run("trop-spread")
    means = long.scores.groupby(["method", "dataset", long.scores.repeat // 10]).mse.mean()
    ratios = (means["trop-elm"] / means["op-elm"]).groupby(level="repeat").mean()
    evidence = f"ratio {ratios.median():.2f} ({ratios.min():.2f} to {ratios.max():.2f})"
    assert judged(run, "27%").evidence == judged(long, "27%").evidence == evidence
    servo = means["trop-elm", "servo"]
    assert cell_spreads(run, PAPER, "mse")[Case("servo"), "trop-elm"] == pytest.approx(
        [servo.median(), servo.min(), servo.max()]
    )
    other = open_run("trop-authors")
    assert "(" not in judged(other, "27%").evidence
    assert (cell_spreads(other, PAPER, "mse"), verdict(other, "OP-ELM has the errors")) == ({}, UNDECIDED)


def test_a_mean_that_only_some_experiments_reach_holds_partly():
    run = scaled("mse", "trop-elm", "op-elm", 1.0, "trop-spread")
    run.scores.loc[(run.scores.method == "trop-elm") & (run.scores.repeat < 30), "mse"] *= 0.7
    assert str(judged(run, "27%")) == "partly (3 of 10)"


def test_a_printed_row_is_judged_by_the_range_and_its_rounding():
    def with_offsets(n_sets, factor):
        run = open_run("trop-spread")
        for place, (case, cell) in enumerate(
            (case, cell) for (case, name), cell in printed(PAPER, "mse").items() if name == "op-elm"
        ):
            value = cell.credible.value + 0.4 * cell.credible.last_digit
            run.scores.loc[(run.scores.dataset == case.dataset) & (run.scores.method == "op-elm"), "mse"] = value * (
                factor if place < n_sets else 1
            )
        return verdict(run, "OP-ELM has the errors")

    assert [with_offsets(n_sets, 1.1) for n_sets in (2, 3, 11)] == [REPRODUCED, PARTLY, NOT_REPRODUCED]


def test_claims_are_checked_against_the_papers_own_tables():
    found = [in_own_tables(PAPER, claim(words)) for words in ("27%", "faster than the GP", "as good as the GP", "GCV")]
    assert found == ["ratio 0.74 as printed, 0.88 without the misprints", "4 of 11", "4 of 6", ""]
    assert in_own_tables("multi-elm-2021", claim("beats KNN", "multi-elm-2021")) == "3 of 3"


def test_a_part_of_the_run_decides_nothing():
    run = open_run("trop")
    assert verdict(replace(run, scores=run.scores.query("dataset == 'servo'")), "always at least") == UNDECIDED
    assert {judgement.verdict for judgement in judge_paper(open_run("trop"), "multi-elm-2021")} == {UNDECIDED}


def test_gaps_and_misprints():
    run = open_run("trop")
    found = gaps(run, PAPER)
    assert {quantity: len(cells) for quantity, cells in found.items()} == {
        "mse": 77,
        "mse_std": 77,
        "seconds": 77,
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


@pytest.mark.slow
def test_the_verdicts_come_first(cli):
    lines = cli("audit", "baseline:trop").stdout.splitlines()
    places = [place for place, line in enumerate(lines) if re.search("reproduced|partly|cannot be judged", line)]
    assert len(places) >= 13
    rules = next(place for place, line in enumerate(lines) if "how each claim is judged" in line)
    assert places[-1] < rules < 150
    assert "code is not available" in " ".join(lines[:rules])
    assert "For 4 more claims, run: elmbench audit baseline:penalties" in " ".join(lines[:rules])


def test_only_the_papers_experiment_is_judged_as_such():
    run = scaled("mse", "trop-elm", "op-elm", 0.7)
    late = run.scores.repeat >= 3
    run.scores.loc[late & (run.scores.method == "trop-elm"), "mse"] *= 100
    run.scores.loc[late & (run.scores.method == "op-elm"), "status"] = "timeout"
    run.manifest.config.methods[-1].params = {"n_neurons": 5}
    first = judged(run, "27%")
    assert first.verdict == REPRODUCED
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
    assert found == [REPRODUCED, NOT_REPRODUCED]
    assert verdict(open_run("trop"), words) == UNDECIDED
