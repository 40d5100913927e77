"""Several baselines, the main table, and the metrics that it may show."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import elmbench
from elmbench.analysis.compare import compare
from elmbench.analysis.significance import holm
from elmbench.files import shipped
from elmbench.report.table import BETTER, WORSE
from elmbench.report.tables.main import MainTable
from elmbench.results.baselines import open_run
from elmbench.results.manifest import DatasetRecord
from elmbench.results.stored import StoredRun, read_run
from elmbench.writing.writer import Writer

SMALL = {"datasets": ["sines", "friedman1"], "splits": {"repeats": 4}}


def stored_scores(name):
    return pd.read_csv(shipped("results", "baselines", name, "scores.csv"))


@pytest.fixture
def mine():
    """A run whose variant has the scores of the stored elastic net."""
    stored = open_run("penalties")
    scores = stored.scores.query("method == 'elastic-net'").assign(method="mine")
    method = stored.manifest.methods["elastic-net"].model_copy(update={"title": "Mine"})
    changes = {"methods": {"mine": method}, "n_scores": len(scores), "n_planned": len(scores)}
    StoredRun(Path("results/runs/mine"), scores, stored.manifest.model_copy(update=changes)).write(Writer("run"))
    return stored_scores("penalties").query("method == 'elastic-net'").assign(method="mine")


def test_the_main_table_equals_one_worked_out_from_the_csv_files(mine):
    rivals = ["catboost", "svm", "mlp", "elm-no-intercept"]
    fits = pd.concat([mine, stored_scores("trop"), stored_scores("leaderboard").query("method == 'catboost'")])
    rmse = np.sqrt(fits.pivot(index=["dataset", "repeat"], columns="method", values="mse")[["mine", *rivals]].dropna())
    comparison = compare(
        open_run("mine"), [open_run("trop"), open_run("leaderboard")], [], [",".join(rivals)], ["rmse"]
    )
    table = MainTable(comparison, comparison.measures[0]).scores("main")
    assert table.header == ["Data set", "Splits", "Mine", "CatBoost", "SVM", "MLP", "ELM, no intercept (inferred)"]

    marks = []
    for name, (_, splits, *cells) in zip(open_run("trop").manifest.datasets, table.rows[:-3], strict=True):
        values, sizes = rmse.loc[name], open_run("trop").manifest.datasets[name]
        assert splits.value == len(values) == (5 if sizes.n_train > 1000 else 10)
        assert [cell.value for cell in cells] == pytest.approx(values.mean().tolist())
        assert [cell.spread for cell in cells] == pytest.approx(values.std().tolist())
        assert [cell.best for cell in cells] == (values.mean() == values.mean().min()).tolist()
        logs = np.log(values[rivals].div(values.mine, axis=0))
        t = logs.mean() / np.sqrt(logs.var() * (1 / len(logs) + sizes.n_test / sizes.n_train))
        significant = 2 * stats.t.sf(t.abs(), len(logs) - 1) < 0.05
        marks.append(np.where(significant, np.where(t < 0, BETTER, WORSE), "").tolist())
        assert [cell.mark for cell in cells[1:]] == marks[-1]
    all_totals = [
        "/".join(str(column.count(mark)) for mark in (WORSE, "", BETTER)) for column in zip(*marks, strict=True)
    ]
    means = rmse.groupby("dataset").mean()
    assert [cell.text for cell in table.rows[-3][3:]] == all_totals
    wins = [sum(means.mine < means[rival]) for rival in rivals]
    assert [cell.text for cell in table.rows[-2][3:]] == [f"{won}/0/{len(means) - won}" for won in wins]
    assert [cell.value for cell in table.rows[-1][2:]] == pytest.approx(means.rank(axis=1).mean().tolist())
    p_values = holm([stats.wilcoxon(np.log(means.mine / means[rival])).pvalue for rival in rivals])
    assert [overall.p_value for overall in comparison.overall] == pytest.approx(p_values)


@pytest.mark.slow
def test_baselines_add_up_and_a_method_in_two_appears_once(cli, mine):
    for words in (["--baseline", "trop,penalties"], ["--baseline", "trop", "--baseline", "penalties"]):
        result = json.loads(cli("compare", "mine", *words, "--against", "all", "--format", "json").stdout)
        names = {*stored_scores("trop").method, *stored_scores("penalties").method}
        assert sorted(row["control"] for row in result["overall"]) == sorted(names)
        assert sorted(row["method"] for row in result["means"] if row["dataset"] == "cpu") == sorted({"mine", *names})


@pytest.mark.slow
def test_different_methods_under_one_name_are_told_apart(fitted):
    for name, size in (("a", 5), ("b", 20), ("mine", 10)):
        elmbench.run(SMALL | {"name": name, "methods": [{"method": "elm", "params": {"n_neurons": size}}]})
    result = elmbench.compare("mine", ["a", "b"], against="all")
    assert set(result.mean_ranks.index) == {"elm", "elm (a)", "elm (b)"}
    assert result.means.query("dataset == 'sines'")["mean"].nunique() == 3
    assert elmbench.compare("mine", "a,b", against="elm (b)").overall.control.tolist() == ["elm (b)"]


def test_a_rival_that_the_run_repeats_is_no_variant(fitted):
    elmbench.run(SMALL | {"name": "base", "methods": ["elm", "op-elm"]})
    elmbench.run(SMALL | {"name": "mine", "methods": ["op-elm", "ridge"]})
    result = elmbench.compare("mine", "base", against="all")
    assert result.overall[["method", "control"]].values.tolist() == [["ridge", "elm"], ["ridge", "op-elm"]]
    assert len(result.mean_ranks) == 3


@pytest.mark.parametrize(
    ("flags", "pairs"),
    [
        ({"methods": "gp,elm,svm"}, "gp:elm gp:svm"),
        ({"methods": "elm"}, "svm:elm"),
        ({"methods": "gp,elm,svm", "against": "all"}, "gp:elm gp:svm elm:svm"),
        ({"methods": "gp,elm", "against": "svm"}, "gp:svm elm:svm"),
        ({}, "svm:mlp svm:gp svm:elm svm:elm-no-intercept svm:op-elm svm:trop-elm"),
    ],
)
def test_without_a_baseline_a_runs_methods_meet_each_other(flags, pairs):
    overall = elmbench.compare("trop", **flags).overall
    assert (overall.method + ":" + overall.control).tolist() == pairs.split()


def test_r2_is_compared_by_differences():
    row = elmbench.compare("trop", methods="elm,gp", metric="r2").comparisons.set_index("dataset").loc["cpu"]
    r2 = stored_scores("trop").query("dataset == 'cpu'").pivot(index="repeat", columns="method", values="r2")
    gaps = r2.elm - r2.gp
    t = gaps.mean() / np.sqrt(gaps.var() * (1 / 10 + 70 / 139))
    assert r2.elm.min() < 0
    assert (row.ratio, row.splits_won) == (None, (gaps > 0).sum())
    assert [row.difference, row.p_value] == pytest.approx([gaps.mean(), 2 * stats.t.sf(abs(t), 9)])


@pytest.mark.slow
def test_the_splits_won_show_what_a_wild_split_hides(mirror, cli):
    elmbench.run({"name": "flat", "datasets": ["boston"], "methods": [{"estimator": "sklearn.dummy:DummyRegressor"}]})
    [row] = elmbench.compare("flat", "trop").comparisons.itertuples()
    assert (row.verdict, row.splits_won) == ("tie", 1)
    for words in ([], ["--against", "all"]):
        assert "1/10" in cli("compare", "flat", "--baseline", "trop", *words).stdout


def test_a_scheme_without_a_test_says_so(cli, mine, monkeypatch):
    monkeypatch.setattr(DatasetRecord, "test_over_train", property(lambda _: None), raising=False)
    result = elmbench.compare("mine", "trop", against="gp")
    assert set(result.comparisons.verdict) == {"no test"}
    assert result.comparisons.p_value.isna().all()
    assert result.overall.loc[0, ["wins", "ties", "losses", "untested"]].tolist() == [0, 0, 0, 11]
    output = cli("compare", "mine", "--baseline", "trop", "--format", "markdown").stdout
    assert "allow no significance test" in output
    assert BETTER not in output


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"metric": "rsme"}, "unknown metric 'rsme'; did you mean 'rmse'"),
        ({"metric": "auc"}, "auc is a metric of classification, and mine has no such data set"),
        ({"methods": "svn"}, "did you mean 'svm'"),
        ({"against": "gp,nope"}, "unknown method 'nope'"),
        ({"baseline": "trop,"}, "is empty"),
        ({"baseline": 3}, "baseline must be a name"),
        ({"baseline": None}, "only one method"),
        ({"baseline": "multi"}, "name a control with --against: all"),
        ({"baseline": "multi", "against": "all"}, "nothing to compare"),
    ],
)
def test_bad_input_names_its_cause(mine, flags, message):
    with pytest.raises(elmbench.InputError, match=message):
        elmbench.compare("mine", **({"baseline": "trop"} | flags))


def test_a_metric_that_an_old_run_lacks_names_the_run_and_the_remedy(cli):
    shutil.copytree(Path(__file__).parents[1] / "released/v1/runs/mixed", "old")
    elmbench.run({"datasets": ["iris"], "methods": ["trop-elm"]}, repeats=2, out="new")
    for words in ("report old", "compare new --baseline old"):
        result = cli(*words.split(), "--metric", "f1_macro")
        assert (result.returncode, result.stderr.count("error:")) == (2, 1)
        assert "old has not recorded f1_macro" in result.stderr
        assert "--force" in result.stderr
    assert read_run(Path("old")).scores.rmse.pow(2).tolist() == pytest.approx(
        pd.read_csv("old/scores.csv").mse, nan_ok=True
    )


def test_from_python_the_tables_are_written_on_request(mine):
    result = elmbench.compare("mine", baseline=shipped("results", "baselines", "trop"), against="all")
    assert not Path("results/runs/mine/against-trop-all").exists()
    result.write("out", booktabs=True)
    assert r"\toprule" in Path("out/tables/main.tex").read_text()
    assert str(result).startswith("Mine takes place")
    assert any("worse than gp" in reason for reason in result.regressions)


def test_the_docstrings_example():
    import doctest

    [example] = doctest.DocTestFinder().find(elmbench.compare)
    assert doctest.DocTestRunner().run(example) == (0, 3)
