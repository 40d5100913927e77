"""`fit`, the model file, and `explain`."""

import doctest
import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsRegressor

import elmbench
from elmbench.data.dataset import Dataset
from elmbench.data.tables import survey
from elmbench.errors import InputError
from elmbench.training.encoder import Encoder
from elmbench.training.model import Model
from elmbench.training.targets import Numbers

pytestmark = pytest.mark.slow

PLUGIN = """
import numpy as np


class Mine:
    def __init__(self, shift=0):
        self.shift = shift

    def fit(self, X, y):
        self.weights_ = np.linalg.lstsq(X, y)[0]

    def predict(self, X):
        from helper import shifted

        return shifted(X @ self.weights_, self.shift)
"""


@pytest.mark.parametrize(
    ("method", "target"),
    [
        ({"method": "trop-elm"}, "output"),
        ({"method": "elm", "tune": {"n_neurons": [5, 30]}, "imputer": "knn", "indicators": True}, "output"),
        ({"method": "extra-trees", "params": {"n_estimators": 5}}, "output"),
        ({"method": "multi-elm", "params": {"n_neurons": 10}}, ["output", "speed"]),
        ({"method": "op-elm"}, "grade"),
    ],
    ids=str,
)
def test_a_saved_model_predicts_as_the_runner_does(fitted, plant, new_rows, roles, method, target):
    roles |= {"target": target, "seed": 7}
    config = {"methods": [method], "imputer": "mean", "infer_task": True}
    elmbench.run(config, data=plant, test=new_rows, repeats=1, save_predictions=True, out="run", **roles)
    [theirs] = map(pd.read_csv, Path("run/predictions").iterdir())
    elmbench.fit(plant, method=method, **roles).save("m")
    model = elmbench.load_model("m")
    if target == "grade":
        assert model.predict(new_rows).tolist() == theirs.prediction.tolist()
        np.testing.assert_allclose(model.predict_proba(new_rows), theirs.filter(regex="^p_"), atol=1e-12)
    else:
        np.testing.assert_allclose(model.predict(new_rows), theirs.filter(like="prediction").squeeze(), rtol=1e-10)


def test_from_takes_the_method_that_the_report_ranks_first(cli, write):
    """The mean has the lower MSE, and the median the lower MAE."""
    rng = np.random.RandomState(0)
    pd.DataFrame({"x": rng.randn(300), "y": rng.rand(300) < 0.3, "id": [f"r{i}" for i in range(300)]}).astype(
        {"y": int}
    ).to_csv("t.csv", index=False)
    write(
        "c.yaml",
        "datasets: [{path: t.csv, target: y, drop: id}]\nmethods: [{method: dummy, sweep: {strategy: [mean, median]}}]",
    )
    for metric, strategy in (("mse", "mean"), ("mae,mse", "median")):
        assert cli("run", "c.yaml", "--metric", metric).stdout.startswith(f"Dummy[strategy={strategy}] leads")
        assert cli("fit", "--from", "c", "--out", "m").returncode == 0
        model = elmbench.load_model("m")
        assert (model.estimator_.strategy, model.task, model.header.rows) == (strategy, "regression", 300)
    assert "a metric of classification" in cli("run", "c.yaml", "--metric", "auc").stderr


def test_best_reads_its_file_once_and_its_networks_keep_near_the_training_range(fitted, plant, roles, monkeypatch):
    reads, read = [], survey.read_table
    monkeypatch.setattr(survey, "read_table", lambda *arguments: reads.append(1) or read(*arguments))
    elmbench.run("best", data=plant, methods="trop-elm", repeats=1, out="run", **roles)
    assert len(reads) == 1
    predictions = elmbench.fit(plant, from_run="run").predict(plant.assign(speed=1e5 * (plant.speed - 50)))
    margin = 0.6 * np.ptp(plant.output)
    assert plant.output.min() - margin <= predictions.min() < predictions.max() <= plant.output.max() + margin
    assert elmbench.fit(plant, from_run="run", params={"clip": False}).estimator_.clip is False


def test_a_plug_in_travels_in_the_model_file(cli, command, write, plant, new_rows):
    write("study/mine.py", PLUGIN)
    write("study/helper.py", "def shifted(values, shift):\n    return values + shift\n")
    plant.to_csv("study/plant.csv", index=False)
    new_rows.to_csv("new.csv", index=False)
    write(
        "study/c.yaml",
        """
        datasets: [{path: plant.csv, target: output, drop: [id, day]}]
        methods: [dummy, {estimator: "mine.py:Mine", imputer: mean, tune: {shift: [3, 0]}}]
        """,
    )
    cli("run", "study/c.yaml", "--repeats", "2")
    assert "tuning chose shift=0" in cli("fit", "--from", "c", "--out", "m", "--accept", "local-code").stderr
    shutil.rmtree("study")
    result = command("predict", "m", "new.csv", "--interval", "0.8", "--out", "p.csv", "--trust")
    assert result.returncode == 0, result.stderr
    assert pd.read_csv("p.csv").prediction.corr(new_rows.output) > 0.7


def test_each_plug_in_has_its_own_helper_and_prints_nothing_into_the_predictions(cli, write, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    table = write("t.csv", "x,y\n" + "".join(f"{i},{i}\n" for i in range(20)))
    for name, factor in (("a", 1), ("b", 0)):
        write(f"{name}/mine.py", PLUGIN)
        write(f"{name}/helper.py", f"def shifted(values, shift):\n    print('hello')\n    return values * {factor}\n")
        elmbench.fit(table, target="y", method=f"{name}/mine.py:Mine", accept="local-code").save(f"{name}.model")
    for name, first in (("a", 0), ("b", 9.5), ("a", 0)):
        header, row, *_ = cli("predict", f"{name}.model", table, "--trust").stdout.split()
        assert (header, float(row)) == ("prediction", pytest.approx(first))


def test_an_estimator_object_serves_and_leaves_numpys_stream_alone(plant, roles):
    np.random.seed(1)
    model = elmbench.fit(plant, method=KNeighborsRegressor(3), params={"p": 1}, **roles)
    assert (model.estimator_.n_neighbors, model.estimator_.p) == (3, 1)
    assert np.random.rand() == np.random.RandomState(1).rand()


@pytest.mark.parametrize("method", ["ridge", "adaptive-elm"])
def test_intervals_hold_for_new_groups(method):
    rng = np.random.RandomState(0)
    unit = np.arange(1000).repeat(3)
    X = rng.randn(1000, 3)[unit] + 0.001 * rng.randn(3000, 3)
    table = pd.DataFrame(X, columns=list("abc")).assign(unit=unit, y=X[:, 0] + rng.randn(1000)[unit])
    lower, upper = elmbench.fit(table[:450], target="y", groups="unit", method=method).predict_interval(table[450:])
    assert 0.84 < np.mean((lower <= table.y[450:]) & (table.y[450:] <= upper)) < 0.96


def test_a_ridge_models_file_holds_no_rows(plant, roles):
    rng = np.random.RandomState(0)
    table = pd.concat([plant] * 40).assign(output=rng.randn(20_000), speed=rng.randn(20_000))
    elmbench.fit(table, method="ridge", **roles).save("m")
    assert Path("m").stat().st_size < 20_000


def test_the_header_is_json_and_a_cut_or_newer_file_is_refused(plant, roles):
    elmbench.fit(plant, method="ridge", **roles).save("m")
    content = Path("m").read_bytes()
    header = json.loads(content.partition(b"\n")[0])
    assert header["format_version"] == 2
    assert [(it["name"], it["kind"]) for it in header["table"]["inputs"]][:2] == [
        ("day", "date"),
        ("supplier", "category"),
    ]
    faults = {content[:size]: "cut short" for size in (0, 5, 100, content.index(b"\n") + 1, len(content) - 1)}
    faults[content[:-9] + b"123456789"] = "damaged"
    faults[content.replace(b'"format_version":2', b'"format_version":3,"new":0')] = "version 3.*upgrade"
    faults[b"a,b\n1,2\n"] = "no model file"
    for damaged, message in faults.items():
        Path("m").write_bytes(damaged)
        with pytest.raises(InputError, match=message):
            elmbench.load_model("m")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fit --out m", "name the file"),
        ("fit t.csv --target output --out t.csv", "which this command reads"),
        ("fit t.csv --target output --out notes.txt", "notes.txt is left as it is"),
        ("fit t.csv --target output --out m --method rigde", "did you mean 'ridge'"),
        ("fit t.csv --target output --out m --method elm --param neurons=3", "did you mean 'n_neurons'"),
        ("fit t.csv --target grade --out m --method penalized-elm", "cannot do classification"),
        ("fit --from baseline:trop --out m", "ran on no file of yours"),
    ],
)
def test_bad_input_gets_one_message_and_no_model(cli, write, plant, words, message):
    plant[["grade", "speed", "output"]].to_csv("t.csv", index=False)
    write("notes.txt", "mine")
    result = cli(*words.split())
    assert (result.returncode, result.stderr.count("error:")) == (2, 1)
    assert message in result.stderr
    assert not Path("m").exists()
    assert Path("notes.txt").read_text() == "mine"


def test_update_gives_the_fit_of_all_rows(problem):
    X, y = problem()

    def model():
        return Model(
            elmbench.ELMRegressor(10, alpha=0, standardize=False, random_state=0),
            Encoder.of(Dataset("", "", X, y)),
            Numbers(),
        )

    updated, whole = model().fit(X[:100], y[:100]).update(X[100:], y[100:]), model()
    whole.encode_training(X[:100], y[:100])
    whole.fit_encoded(whole.encoder.transform(X), whole.target.transform(y))
    np.testing.assert_allclose(updated.predict(X), whole.predict(X), atol=1e-6)


@pytest.mark.parametrize(("target", "top"), [("output", "speed"), ("grade", "speed")])
def test_explain_ranks_the_users_own_columns(cli, plant, new_rows, roles, target, top):
    elmbench.fit(plant, method="rvfl", **roles | {"target": target}).save("m")
    new_rows.to_csv("new.csv", index=False)
    result = cli("explain", "m", "new.csv", "--out", "why")
    assert f"relies most on {top!r}" in " ".join(result.stdout.split())
    assert set(pd.read_csv("why/tables/importance.csv").Column) == set(plant) - {"id", target}
    assert Path("why/figures/effects.png").read_bytes().startswith(b"\x89PNG")
    assert "training rows" not in result.stderr
    plant.to_csv("old.csv", index=False)
    assert "these are the training rows" in cli("explain", "m", "old.csv").stderr
    new_rows.drop(columns=target).to_csv("new.csv", index=False)
    assert f"lacks the column {target!r}" in cli("explain", "m", "new.csv").stderr


def test_importance_and_effect_of_a_known_function():
    from elmbench.api.predicting import explanation

    table = pd.DataFrame(np.random.RandomState(0).randn(2000, 2), columns=["a", "b"]).eval("y = 3 * b")
    found = explanation(elmbench.fit(table[:100], target="y", method="ridge", accept="leak"), table[100:], {})
    assert found.importances.column.tolist() == ["b", "a"]
    assert found.importances.importance.tolist() == pytest.approx([3 * np.sqrt(2), 0], abs=0.15)
    np.testing.assert_allclose(found.effects[0].means[0], 3 * found.effects[0].grid, atol=1e-3)


@pytest.mark.parametrize("name", ["fit", "predict", "explain", "TableModel"])
def test_the_docstrings_example_runs(name):
    example = doctest.DocTestParser().get_doctest(getattr(elmbench, name).__doc__, {}, name, None, 0)
    assert doctest.DocTestRunner().run(example) == (0, len(example.examples))


def test_one_hot_keeps_a_column_for_each_name_and_changes_the_fits_key(fitted, plant, roles):
    for more in ({}, {"one_hot": "supplier"}):
        elmbench.run({"methods": ["ridge"]}, data=plant, imputer="mean", repeats=1, out="run", **roles, **more)
    assert [fit.trial.split.dataset.target_encoded for fit in fitted] == [(1,), ()]
