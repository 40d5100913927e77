"""Folds that are scored together, splits that repeat, and methods without probabilities."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.svm import LinearSVC

import elmbench
from elmbench.analysis.pooling import Round
from elmbench.results.metrics import METRICS
from elmbench.results.stored import read_run
from elmbench.results.totals import Confusion, Sums

RNG = np.random.RandomState(0)
TABLE = pd.DataFrame({"a": RNG.randn(60), "when": range(60)}).eval("y = 1e6 + a") + [0, 0, 1] * RNG.randn(60, 1) * 0.4
RARE = pd.DataFrame({"a": RNG.randn(60) + 2 * (np.arange(60) < 6), "y": ["faulty"] * 6 + ["sound"] * 54})


def run(data, methods=("ridge", "dummy"), **settings):
    config = {"methods": list(methods), "infer_task": True}
    return elmbench.run(config, data=data, target="y", out="run", save_predictions=True, **settings)


def shown(names):
    return elmbench.compare("run", metric=list(names)).means.set_index(["method", "metric"])["mean"]


def saved(method, splits="*"):
    return pd.concat(map(pd.read_csv, Path("run/predictions").glob(f"*--{method}--{splits}.csv")))


@pytest.mark.parametrize("settings", [{"folds": 7}, {"folds": 60}, {"time": "when"}], ids=str)
@pytest.mark.slow
def test_small_folds_get_the_score_of_all_their_rows(fitted, settings):
    run(TABLE, **settings)
    rows = saved("ridge")
    functions = {
        "r2": metrics.r2_score,
        "rmse": metrics.root_mean_squared_error,
        "mae": metrics.mean_absolute_error,
        "mse": metrics.mean_squared_error,
    }
    expected = {name: function(rows.target, rows.prediction) for name, function in functions.items()}
    assert shown(functions)["ridge"].to_dict() == pytest.approx(expected, rel=1e-7)
    assert float(pd.read_csv("run/tables/ranking.csv")["R²"][0]) == pytest.approx(expected["r2"])


def test_a_class_that_folds_lack_counts_in_each_repeat(fitted):
    run(RARE, folds=10, repeats=2, methods=["dummy", {"method": "ridge", "params": {"class_weight": "balanced"}}])
    repeats, found = [saved("ridge", "?"), saved("ridge", "1?")], shown(["balanced_accuracy", "f1_macro"])
    assert found["dummy", "balanced_accuracy"] == 0.5
    expected = np.mean([metrics.f1_score(rows.target, rows.prediction, average="macro") for rows in repeats])
    assert found["ridge", "f1_macro"] == pytest.approx(expected)


def test_for_a_mean_over_equal_folds_the_pseudo_values_are_the_folds_scores():
    folds = [Sums.of(RNG.randn(5, 2), RNG.randn(5, 2)) for _ in range(6)]
    mse = METRICS["mse"].compute
    np.testing.assert_allclose(Round.of(folds, mse).pseudo_values, list(map(mse, folds)))


def test_one_fold_does_not_give_a_rounds_auc(cli):
    run(RARE.assign(site=np.arange(60) // 4), groups="site", folds=15)
    assert "AUC" not in pd.read_csv("run/tables/ranking.csv")


@pytest.mark.slow
def test_folds_too_small_for_a_metric_still_count_their_wins(fitted):
    run(TABLE, folds=60)
    assert elmbench.compare("run", metric="r2").comparisons.splits_won[0] > 40


@pytest.mark.slow
def test_fits_without_tallies_are_compared_by_the_means_of_both(cli):
    run(TABLE, folds=20)
    cli("baseline", "save", "run", "old")
    path = "results/baselines/old/scores.csv"
    pd.read_csv(path).drop(columns=["round", "sums"]).to_csv(path, index=False)
    run(TABLE, methods=[{"name": "mine", "method": "ridge"}], folds=20)
    means = elmbench.compare("run", "old", against="ridge", metric="r2").means.set_index("method")["mean"]
    assert means["mine"] == pytest.approx(means["ridge"])


def test_tallies_survive_as_text():
    sums, confusion = Sums.of(RNG.randn(5, 2), RNG.randn(5, 2)), Confusion.of(np.array([0, 2, 2]), np.array([0, 0, 0]))
    assert str(Sums.parse(str(sums))) == str(sums)
    assert Confusion.parse(str(confusion)).counts.tolist() == [[1, 0, 0], [0, 0, 0], [2, 0, 0]]


def test_a_metric_of_counts_is_computed_for_a_run_that_lacks_it(fitted):
    scores = run(RARE, repeats=2)
    pd.read_csv("run/scores.csv").drop(columns="f1_macro").to_csv("run/scores.csv", index=False)
    assert read_run(Path("run")).scores.f1_macro.tolist() == scores.f1_macro.tolist()


def test_a_split_that_is_drawn_again_counts_once(fitted):
    scores = run(TABLE.assign(when=TABLE.when // 20), groups="when")
    mse = scores.pivot(index="repeat", columns="method", values="mse").round(9).drop_duplicates()
    logs, [found] = np.log(mse.ridge / mse.dummy), elmbench.compare("run").comparisons.to_dict("records")
    assert found["n_pairs"] == len(mse) == 3
    assert found["p_value"] == pytest.approx(
        2 * stats.t.sf(abs(logs.mean()) / np.sqrt((1 / 3 + 1 / 2) * logs.var()), 2)
    )


def test_splits_without_a_class_are_pointed_out(fitted):
    run(RARE.assign(site=np.arange(60) // 3), groups="site", repeats=2)
    assert "test no row of a class" not in str(elmbench.compare("run"))
    run(RARE.assign(site=np.arange(60) // 10), groups="site", methods=["dummy", {"name": "b", "method": "dummy"}])
    assert "test no row of a class" in str(elmbench.compare("run"))


def test_best_ranks_rare_classes_by_log_loss_with_the_auc_beside_it(fitted):
    elmbench.run("best", data=RARE, target="y", methods="dummy,ridge", repeats=3, out="run")
    table = pd.read_csv("run/tables/ranking.csv")
    assert (list(table)[:4], table.Method[0]) == (["Method", "Log loss", "Log loss sd", "AUC"], "Ridge")


@pytest.mark.slow
def test_a_classifier_without_probabilities_has_an_auc_and_an_empty_log_loss(cli, fitted):
    run(RARE, repeats=2)
    cli("baseline", "save", "run", "rivals")
    scores = run(RARE, methods=[LinearSVC()], repeats=2)
    test = RARE.iloc[fitted[-1].trial.split.test]
    assert scores.auc[1] == pytest.approx(metrics.roc_auc_score(test.y == "faulty", test.a))
    result = cli("compare", "run", "--baseline", "rivals", "--against", "ridge", "--metric", "log_loss,accuracy")
    assert result.returncode == 0, result.stderr
    assert "n/a" in result.stdout


def test_noise_costs_each_task_in_a_row_of_its_own(fitted):
    config = {"datasets": ["sines", "iris"], "noise": {"kind": "irrelevant", "levels": [0, 20]}, "methods": ["elm"]}
    elmbench.run(config, repeats=2, out="run")
    costs = pd.read_csv("run/tables/noise.csv", index_col=0).ELM
    assert costs["2000% irrelevant inputs (MSE)"] > 1 > costs["2000% irrelevant inputs (accuracy)"]
