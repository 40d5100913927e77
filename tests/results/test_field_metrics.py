"""The metrics for imbalanced classes, percentage errors, and users' own."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as theirs

import elmbench
from elmbench.errors import InputError
from elmbench.results.metrics import Predicted, score
from elmbench.results.totals import Confusion

COST = """
    def cost(y_true, y_pred):
        return (5 * ((y_true == "sick") & (y_pred == "fine")) + ((y_true == "fine") & (y_pred == "sick"))).mean()

    def sureness(y_true, y_pred, y_proba):
        return y_proba.max(axis=1).mean()

    def broken(y_true, y_pred):
        return y_true[10_000]

    def undirected(y_true, y_pred):
        return 0

    cost.higher_is_better = broken.higher_is_better = False
    sureness.higher_is_better = True
"""


def of_classes(truth, said, k):
    columns = (np.array(values, dtype=float)[:, None] for values in (truth, said))
    return score(Predicted(*columns, np.ones(1), classes=tuple("abcd"[:k])), "classification")


@pytest.mark.parametrize("k", [2, 4])
def test_they_are_scikit_learn_s(k):
    rng = np.random.RandomState(0)
    truth = rng.choice(k, 200, p=np.arange(1, k + 1) / sum(range(k + 1)))
    said = np.where(rng.uniform(size=200) < 0.5, truth, rng.randint(k, size=200))
    found, positives = of_classes(truth, said, k), [1] if k == 2 else range(k)
    expected = {
        "kappa": theirs.cohen_kappa_score(truth, said),
        "mcc": theirs.matthews_corrcoef(truth, said),
        "gmean": np.prod(theirs.recall_score(truth, said, average=None)) ** (1 / k),
        "sensitivity": np.mean([theirs.recall_score(truth == one, said == one) for one in positives]),
        "specificity": np.mean([theirs.recall_score(truth != one, said != one) for one in positives]),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_a_missed_class_scores_0_and_an_absent_one_nothing():
    missed = of_classes([0, 0, 1], [0, 0, 0], 2)
    assert [missed[name] for name in ("gmean", "sensitivity", "specificity", "kappa", "mcc")] == [0, 0, 1, 0, 0]
    absent = of_classes([0, 0], [0, 0], 2)
    assert not {"gmean", "sensitivity", "kappa", "mcc"} & set(absent)
    assert absent["specificity"] == 1


def test_three_classes_stay_three_where_the_last_does_not_occur():
    assert of_classes([0, 0, 1], [0, 1, 1], 3)["sensitivity"] == 0.75
    assert len(Confusion.parse(str(Confusion.of(np.zeros(2), np.ones(2), n_classes=3))).counts) == 3


def test_percentage_errors():
    def of(truth, said):
        return score(Predicted(np.array(truth)[:, None], np.array(said)[:, None], np.ones(1)), "regression")

    assert of([2.0, -4], [3.0, -4])["mape"] == theirs.mean_absolute_percentage_error([2, -4], [3, -4])
    assert of([2e-20, 4e-20], [3e-20, 4e-20])["mape"] == pytest.approx(0.25)
    assert "mape" not in of([np.sin(np.pi), 1], [0.1, 1])
    assert of([0.0, 0, 3], [0.0, 1, 1])["smape"] == pytest.approx((0 + 2 + 1) / 3)


@pytest.fixture
def patients():
    x = np.random.RandomState(0).standard_normal(120)
    pd.DataFrame({"x": x + (np.arange(120) % 6 == 0), "state": np.where(np.arange(120) % 6, "fine", "sick")}).to_csv(
        "p.csv", index=False
    )
    return {"name": "p", "datasets": [{"path": "p.csv", "target": "state", "task": "classification"}]}


def text_of(result):
    assert result.returncode == 0, result.stderr
    return " ".join(result.stdout.split())


def test_an_undefined_metric_is_named(cli):
    pd.DataFrame({"x": range(40), "y": np.arange(40) % 4 / 2}).to_csv("z.csv", index=False)
    flags = ["--target", "y", "--methods", "ridge", "--repeats", "2", "--metric", "mape,smape"]
    shown = text_of(cli("run", "best", "--data", "z.csv", *flags))
    assert "MAPE is undefined in 2 of 2 fits, on z: it needs test targets that are never 0." in shown
    assert "sMAPE" in shown


@pytest.mark.slow
def test_tables_name_the_positive_class_and_folds_are_scored_together(cli, patients):
    config = patients | {"methods": ["ridge", "dummy"], "splits": {"folds": 30}, "metrics": ["gmean", "sensitivity"]}
    scores = elmbench.run(config)
    assert scores.gmean.isna().any()
    shown = text_of(cli("report", "p"))
    assert "Positive is the class 'sick' on p." in shown
    assert "undefined" not in shown
    means = elmbench.compare("p", metric="specificity").means.set_index("method")["mean"]
    assert means["dummy"] == 1


@pytest.mark.slow
def test_an_own_metric_is_stored_ranked_tested_and_tuned_for(cli, write, fitted, patients):
    write("mine.py", COST)
    tuned = {
        "name": "tuned",
        "method": "elm",
        "params": {"n_neurons": 2},
        "tune": {"class_weight": [None, {"sick": 5}]},
    }
    config = patients | {"methods": [tuned, "dummy"], "splits": {"folds": 4}, "tuning": {"metric": "mine.py:cost"}}
    elmbench.run(config)
    scores = elmbench.run(config | {"metrics": ["mine.py:cost", "mine.py:sureness"]}).set_index("method")
    assert scores.cost["dummy"].tolist() == pytest.approx([5 / 6] * 4)
    assert scores.sureness["dummy"].tolist() == pytest.approx([5 / 6] * 4)
    assert '{"class_weight": {"sick": 5}}' in scores.tuned.tolist()
    assert len(fitted) == 16
    elmbench.run(config | {"metrics": "mine.py:cost"}, metric="cost,mine.py:sureness")
    assert len(fitted) == 16
    assert str(Path.cwd()) not in Path("results/runs/p/manifest.json").read_text()

    Path("mine.py").unlink()
    assert "sorted by cost" in text_of(cli("report", "p"))
    found = json.loads(cli("compare", "p", "--metric", "cost", "--format", "json").stdout)
    assert {row["method"]: row["mean"] for row in found["means"]} == pytest.approx(
        dict(scores.cost.groupby(level=0).mean())
    )
    assert found["mean_ranks"] == dict(scores.cost.groupby(level=0).mean().rank())


def test_an_edited_metric_is_computed_again_and_never_mixed_with_the_old(write, fitted, patients):
    config = patients | {"methods": ["dummy"], "metrics": "mine.py:cost", "splits": {"repeats": 1}}
    write("mine.py", COST)
    before = elmbench.run(config, out="a").cost[0]
    elmbench.run(config, out="b")
    write("mine.py", COST.replace("5 *", "10 *"))
    assert elmbench.run(config, out="b").cost[0] == pytest.approx(2 * before)
    with pytest.raises(InputError, match="the code of the metric cost differs"):
        elmbench.compare("b", baseline="a")


def test_a_faulty_metric_is_named(write, fitted, patients):
    write("mine.py", COST)
    config = patients | {"methods": ["dummy"], "splits": {"repeats": 1}}
    for reference, message in {
        "mine.py:broken": "no fit succeeded: .*the metric broken raised IndexError",
        "mine.py:cots": "did you mean 'cost'",
        "mine.py:undirected": "set undirected.higher_is_better",
        "mine.py:accuracy": "rename the function",
        "absent.py:cost": "no file",
    }.items():
        with pytest.raises(InputError, match=message):
            elmbench.run(config | {"metrics": reference})


def test_the_hydrologists_metrics_follow_their_definitions():
    rng = np.random.RandomState(0)
    truth = rng.gamma(2, size=(50, 1))
    said = 0.7 * truth + rng.normal(0.1, 0.3, truth.shape)
    found = score(Predicted(truth, said, np.ones(1)), "regression")
    parts = np.corrcoef(truth.T, said.T)[0, 1], said.std() / truth.std(), said.mean() / truth.mean()
    assert found["kge"] == pytest.approx(1 - np.sqrt(sum((part - 1) ** 2 for part in parts)))
    assert found["nse"] == pytest.approx(1 - np.sum((said - truth) ** 2) / np.sum((truth - truth.mean()) ** 2))
    assert found["nrmse"] == pytest.approx(found["rmse"] / truth.std())
    assert found["bias"] == pytest.approx(said.mean() - truth.mean())
    constant = Predicted(truth, np.full_like(truth, truth.mean()), np.ones(1))
    assert score(constant, "regression")["kge"] == pytest.approx(1 - np.sqrt(2))
    assert not {"kge", "nse", "nrmse"} & score(Predicted(0 * truth, said, np.ones(1)), "regression").keys()
