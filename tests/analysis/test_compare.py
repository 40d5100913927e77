import json
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import elmbench
from elmbench.analysis.compare import compare
from elmbench.errors import InputError
from elmbench.files import shipped
from elmbench.results.baselines import open_run

CONFIG = {"datasets": ["sines", "friedman1"], "splits": {"repeats": 5}, "methods": ["trop-elm"]}
MEAN = {"name": "mean", "estimator": "sklearn.dummy:DummyRegressor"}
MASKED = {"missing": {"rates": [0.1]}, "methods": [{"method": "trop-elm", "imputer": "mean"}]}


def verdicts(cli, *words):
    comparisons = json.loads(cli("compare", *words, "--format", "json").stdout)["comparisons"]
    return {(row["method"], row["dataset"]): row["verdict"] for row in comparisons}


def test_a_run_against_itself_is_all_ties(cli):
    result = cli("compare", "trop", "--baseline", "trop", "--format", "json", "--fail-if-worse")
    rows = json.loads(result.stdout)["comparisons"]
    assert (result.returncode, len(rows)) == (0, 77)
    assert {(r["ratio"], r["p_value"], r["verdict"], r["n_pairs"], r["metric"]) for r in rows} == {
        (1, 1, "tie", 10, "mse")
    }
    assert all(
        row["control"] == row["method"] and (row["missing_mechanism"], row["missing_rate"]) == ("none", 0)
        for row in rows
    )


def test_plain_elm_is_worse_on_auto_price_and_the_gp_better_overall(cli):
    assert verdicts(cli, "trop", "--baseline", "trop", "--against", "trop-elm")["elm", "auto_price"] == "worse"
    [gp] = [
        overall
        for overall in compare(open_run("trop"), [open_run("trop")], ["trop-elm"]).overall
        if overall.method == "gp"
    ]
    assert (gp.verdict, gp.wins + gp.ties + gp.losses) == ("better", 11)


@pytest.mark.slow
def test_a_mean_predictor_is_worse_on_stocks(mirror, cli):
    elmbench.run({"datasets": ["stocks"], "methods": [MEAN]}, out="a")
    assert verdicts(cli, "a", "--baseline", "trop") == {("mean", "stocks"): "worse"}


def test_the_example_variant_fits_no_baseline_method(mirror, cli, fitted, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert cli("run", str(shipped("examples", "em-elm.yaml")), "--datasets", "servo,stocks").returncode == 0
    result = cli("compare", "em-elm", "--baseline", "trop")
    assert "em-elm against TROP-ELM" in result.stdout
    assert "can never reach" in " ".join(result.stdout.split())
    assert {fit.recipe.name for fit in fitted} == {"em-elm"}


def test_a_subset_is_compared_on_the_overlap(fitted):
    elmbench.run(CONFIG, out="base")
    elmbench.run(CONFIG | {"datasets": ["sines", "diabetes"]}, repeats=3, out="a")
    run = open_run("a")
    run.manifest.machines = {"x": {**next(iter(run.manifest.machines.values())), "cpu": "Z80"}}
    comparison = compare(run, [open_run("base")])
    assert [(pairing.case.dataset, pairing.n_pairs) for pairing in comparison.pairings] == [("sines", 3)]
    assert "different machines" in comparison.warnings[0]
    assert "Z80" in comparison.warnings[0]
    assert "3 of the run's 6 fits" in comparison.warnings[1]


def test_refusals_name_the_difference(fitted):
    elmbench.run(CONFIG | MASKED, out="base", repeats=1)
    elmbench.run(CONFIG | MASKED, out="a", repeats=1, seed=4)
    with pytest.raises(InputError, match="splits of sines differ; seed is 4 in the run and 0 in the baseline"):
        compare(open_run("a"), [open_run("base")])
    changed = open_run("base")
    changed.manifest.datasets["sines"].corruptions["mcar 0.1"][0].digest = "other"
    with pytest.raises(InputError, match=r"draws of mcar 0\.1 of sines differ"):
        compare(changed, [open_run("base")])
    changed.manifest.datasets["sines"].digest = "other"
    with pytest.raises(InputError, match="data of sines differ"):
        compare(changed, [open_run("base")])
    with pytest.raises(InputError, match=r"scheme is .*authors.* in the run and .*random"):
        compare(open_run("trop-authors"), [open_run("trop")])


@pytest.mark.slow
def test_the_gate(cli, monkeypatch):
    elmbench.run(CONFIG, out="base")
    elmbench.run(CONFIG | {"methods": [MEAN]}, out="worse")
    elmbench.run(CONFIG | MASKED, out="apart", repeats=1)
    monkeypatch.setattr(elmbench.ELMRegressor, "fit", lambda *_: 1 / 0)
    elmbench.run(CONFIG | {"methods": ["trop-elm", "elm"]}, out="failed")
    for run, ungated, reason in (
        ("worse", 0, "is worse"),
        ("failed", 0, "failed or timed out"),
        ("apart", 2, "nothing to compare"),
    ):
        assert cli("compare", run, "--baseline", "base", "--format", "markdown").returncode == ungated
        gated = cli("compare", run, "--baseline", "base", "--format", "latex", "--fail-if-worse")
        assert (gated.returncode, reason in gated.stderr) == (1, True)


def test_an_unfinished_run_trips_the_gate():
    run = open_run("trop")
    run.manifest.n_planned += 5
    assert compare(run, [open_run("trop")]).regressions() == ["the run trop is unfinished: 5 of its fits never ended"]


def test_holm_can_put_significance_out_of_reach():
    run = replace(open_run("trop"), folder=Path("mine"))
    six = run.scores[run.scores.dataset.isin(list(run.manifest.datasets)[:6])]
    run = replace(run, scores=six.assign(mse=six.mse * 100))
    assert {overall.verdict for overall in compare(run, [open_run("trop")]).overall} == {"too few data sets"}


def as_json(cli, *words):
    return json.loads(cli("compare", *words, "--format", "json").stdout)


def test_methods_with_one_title_are_both_ranked_and_told_apart(cli):
    methods = [{"name": name, "title": "Same", "method": name} for name in ("elm", "trop-elm")]
    elmbench.run(CONFIG | {"methods": methods}, repeats=2, out="a")
    assert set(as_json(cli, "a", "--baseline", "a")["mean_ranks"]) == {"elm", "trop-elm"}
    assert "Same (trop-elm)" in Path("a/tables/mse.md").read_text()


def test_a_run_against_itself_has_each_method_once(cli):
    result = as_json(cli, "trop", "--baseline", "trop", "--against", "elm")
    assert sorted(result["mean_ranks"]) == sorted(open_run("trop").manifest.methods)
    assert sum(result["mean_ranks"].values()) == pytest.approx(sum(range(1, 8)))
    assert "elm" not in {row["method"] for row in result["comparisons"] + result["overall"]}


@pytest.mark.slow
def test_one_table_under_eight_names_counts_once(cli, problem):
    X, y = problem(60)
    pd.DataFrame(X).add_prefix("x").assign(y=y).to_csv("t.csv", index=False)
    datasets = [{"name": f"copy{i}", "path": "t.csv", "target": "y"} for i in range(8)]
    elmbench.run({"datasets": datasets, "methods": ["trop-elm", MEAN]}, repeats=2, out="a")
    result = as_json(cli, "a", "--baseline", "a", "--against", "trop-elm")
    [overall] = result["overall"]
    assert (overall["n_datasets"], overall["verdict"]) == (1, "too few data sets")
    assert overall["wins"] + overall["ties"] + overall["losses"] == 1
    assert "copy7 hold the same table" in result["warnings"][0]
    assert "over 1 data set " in Path("a/tables/overview.md").read_text()


@pytest.mark.slow
def test_a_run_that_repeats_a_baseline_is_said_to_agree(cli):
    elmbench.run(CONFIG, out="again", jobs=1)
    assert cli("baseline", "save", "again", "first").returncode == 0
    said = " ".join(cli("compare", "again", "--baseline", "first").stdout.split())
    assert "the same scores as TROP-ELM (baseline), up to rounding, in all 10 splits" in said
