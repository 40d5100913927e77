"""Ranks, and the sentences that a report opens with."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeClassifier

import elmbench
from elmbench.analysis.measure import Measure, choose_measures, default_measure
from elmbench.analysis.standings import Standings, standings
from elmbench.report.notes.findings import run_findings
from elmbench.report.tables.run import run_tables
from elmbench.results.baselines import open_run
from elmbench.results.metrics import METRICS


def with_scaled_copy(factor):
    """OP-ELM's scores, and as TROP-ELM's the same times `factor`."""
    run = open_run("trop")
    first = run.scores.query("method == 'op-elm'")
    scores = pd.concat([first, first.assign(method="trop-elm", mse=first.mse * factor)], ignore_index=True)
    return replace(run, scores=scores, manifest=run.manifest.model_copy(update={"n_planned": len(scores)}))


@pytest.mark.parametrize(("factor", "ranks"), [(1 + 9e-9, [1.5, 1.5]), (1 + 2e-8, [1, 2])])
def test_ranks_tests_and_best_marks_share_one_rule_for_equal_scores(factor, ranks):
    run = with_scaled_copy(factor)
    equal = ranks[0] == ranks[1]
    assert standings(run, default_measure(run)).mean_ranks.tolist() == ranks
    [mse] = [table for table in run_tables(run) if table.name == "mse"]
    assert any(cell.best for row in mse.rows for cell in row) != equal
    assert ("significantly better" in str(run_findings(run, default_measure(run)))) != equal


def test_ranks_follow_the_metric_shown():
    run = open_run("trop")
    for measure in choose_measures(run, ["mae", "r2", "rmse"]):
        [metric] = measure.metrics
        means = run.scores.pivot_table(metric.name, "dataset", "method")
        expected = means.rank(axis=1, ascending=not metric.higher_is_better).mean()
        assert standings(run, measure).mean_ranks.to_dict() == pytest.approx(expected.to_dict())


def test_a_failed_split_leaves_the_ranking_for_every_method():
    run = with_scaled_copy(0.9)
    hardest = run.scores.groupby(["dataset", "method"]).mse.transform("max") == run.scores.mse
    scores = run.scores.assign(status=np.where(hardest & (run.scores.method == "op-elm"), "failed", "ok"))
    found = standings(replace(run, scores=scores), default_measure(run))
    assert found.shortfalls.to_dict() == pytest.approx({"trop-elm": 1, "op-elm": 1 / 0.9})


@pytest.mark.slow
def test_a_classifier_without_probabilities_is_ranked(fitted):
    methods = [
        {"name": "svc", "estimator": "sklearn.svm:SVC"},
        {"name": "guess", "estimator": "sklearn.dummy:DummyClassifier"},
    ]
    elmbench.run({"datasets": ["iris"], "methods": methods}, repeats=2, out="a")
    assert elmbench.compare("a").mean_ranks.to_dict() == {"svc": 1, "guess": 2}
    assert "| svc | 1.00 |" in Path("a/tables/overview.md").read_text()


@pytest.mark.slow
def test_a_model_that_never_predicts_the_rare_class_does_not_lead(cli):
    rng = np.random.RandomState(0)
    fault = np.arange(400) < 20
    pd.DataFrame({"x": rng.standard_normal(400) + 2 * fault, "y": np.where(fault, "fault", "fine")}).to_csv(
        "t.csv", index=False
    )
    config = {
        "datasets": [{"path": "t.csv", "target": "y", "task": "classification"}],
        "methods": [
            {"name": "never", "estimator": "sklearn.dummy:DummyClassifier"},
            {
                "name": "weighted",
                "estimator": "sklearn.linear_model:LogisticRegression",
                "params": {"class_weight": "balanced"},
            },
        ],
    }
    means = elmbench.run(config, repeats=3, out="a").groupby("method").accuracy.mean()
    assert means.idxmax() == "never"
    output = " ".join(cli("report", "a").stdout.split())
    assert output.startswith("weighted leads the 2 methods by the test balanced accuracy")
    assert "Method Balanced accuracy Accuracy" in output
    assert "imbalanced" in Path("a/tables/accuracy.md").read_text()
    assert "balanced_accuracy" in set(elmbench.compare("a").means.metric)


def test_the_findings_say_who_leads_by_how_much_how_surely_and_at_what_cost():
    run = with_scaled_copy(0.8)
    run.scores.loc[run.scores.method == "trop-elm", "fit_seconds"] *= 3
    text = str(run_findings(run, default_measure(run)))
    assert text.startswith("TROP-ELM leads the 2 methods by the test MSE, with a mean rank of 1.00 over 11 data sets.")
    for part in (
        "0.800 times that of the next, OP-ELM",
        "significantly better than OP-ELM",
        "3.0 times",
        "No fit failed",
    ):
        assert part in text
    servo = replace(run, scores=run.scores.query("dataset == 'servo'"))
    assert "wins 10 of 10 splits, and is significantly better" in str(run_findings(servo, default_measure(run)))


def test_the_findings_come_first_and_name_failures(cli, monkeypatch):
    monkeypatch.setattr(elmbench.ELMRegressor, "fit", lambda *_: 1 / 0)
    output = cli("run", "quick", "--methods", "elm,op-elm,trop-elm").stdout
    opening = " ".join(output.partition("\n\n")[0].split())
    assert "the 2 methods" in opening
    assert opening.endswith("9 fits of ELM failed.")
    html = Path("results/runs/quick/report.html").read_text()
    assert html.index("9 fits of ELM failed.") < html.index("<table")


def test_over_many_data_sets_no_single_one_rules_the_distance_from_the_best():
    def shortfall(n):
        gaps = pd.DataFrame({"a": 0.0, "b": np.log([1000] + [1.1] * (n - 1))})
        return Standings(Measure((METRICS["mse"],)), gaps, gaps, gaps).shortfalls["b"]

    assert shortfall(15) == pytest.approx(1.1)
    assert shortfall(2) == pytest.approx(1100**0.5)


def test_a_variant_that_lacks_the_first_metric_is_summed_up_by_the_next(fitted):
    elmbench.run({"name": "c", "datasets": ["iris"], "methods": [RidgeClassifier(), "elm"]}, repeats=2)
    summary = str(elmbench.compare("c", against="elm", metric="log_loss,accuracy"))
    assert "cannot be ranked by the log loss, for which each method needs a classifier with predict_proba" in summary
    assert "by the test accuracy" in summary
