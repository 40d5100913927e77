import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

import elmbench
from elmbench.data.catalogue.entries import load_dataset
from elmbench.data.splits.split import draw_split
from elmbench.errors import InputError
from elmbench.results.stored import read_run


@pytest.fixture
def frame(problem):
    X, y = problem(90, 3)
    return pd.DataFrame(
        {"a": X[:, 0], "b": X[:, 2], "soil": np.where(X[:, 1] > 0, "=clay", "sand"), "y": y, "z": 50 * X[:, 0]}
    )


@pytest.mark.parametrize("name", ["iris", "wine", "digits"])
def test_classes_are_stratified(name):
    data = load_dataset(name)
    split, classes = draw_split(data, 0, 0, 2 / 3), data.y.astype(int)
    assert sorted([*split.train, *split.test]) == list(range(len(classes)))
    assert np.abs(np.bincount(classes[split.train]) - np.bincount(classes) * 2 / 3).max() <= 1


def test_the_twin_is_scored_by_accuracy_and_log_loss(fitted):
    [row] = elmbench.run({"datasets": ["wine"], "methods": ["trop-elm"]}, repeats=1).itertuples()
    split = fitted[0].trial.split
    X, y = split.dataset.X, split.dataset.y
    model = elmbench.TROPELMClassifier(random_state=fitted[0].trial.seed).fit(X[split.train], y[split.train])
    assert row.accuracy == model.score(X[split.test], y[split.test])
    assert row.log_loss == pytest.approx(log_loss(y[split.test], model.predict_proba(X[split.test])), rel=1e-4)
    assert np.isnan(row.mse)


@pytest.mark.figures
@pytest.mark.slow
def test_compare_knows_that_accuracy_is_better_when_higher(cli):
    guess = {"name": "guess", "estimator": "sklearn.dummy:DummyClassifier"}
    elmbench.run({"datasets": ["iris"], "methods": ["trop-elm", guess]}, repeats=4, out="a")
    rows = json.loads(cli("compare", "a", "--baseline", "a", "--against", "trop-elm", "--format", "json").stdout)[
        "comparisons"
    ]
    assert {(row["metric"], row["ratio"] < 1, row["verdict"]) for row in rows if row["method"] == "guess"} == {
        ("accuracy", True, "worse"),
        ("log_loss", False, "worse"),
    }
    assert "Test accuracy" in Path("a/tables/accuracy.md").read_text()


def test_a_method_must_suit_the_task(fitted):
    with pytest.raises(InputError, match="penalized-elm: it cannot do classification, which is the task of iris"):
        elmbench.run({"datasets": ["sines", "iris"], "methods": ["elm", "penalized-elm"]})
    assert not fitted


def test_any_config_runs_on_a_file_whatever_its_name_and_dialect(cli, frame):
    frame.to_csv("clean.csv", index=False)
    frame.rename(columns=str.upper).to_csv("other.txt", index=False, sep=";", decimal=",", encoding="utf-16")
    for name in ("clean.csv", "other.txt"):
        result = cli("run", "trop-authors", "--data", name, "--target", "y", "--drop", "z", "--methods", "trop-elm")
        assert "90 rows, 3 inputs, 1 text column(s), 0 missing cell(s)" in result.stderr
    clean, other = (read_run(Path(f"results/runs/trop-authors-{name}")).scores for name in ("clean", "other"))
    assert clean.mse.tolist() == other.mse.tolist()
    assert "90 rows, 5 columns" in cli("datasets", "show", "other.txt").stdout
    assert (
        "with 2 classes"
        in cli(
            "datasets", "show", "clean.csv", "--target", "soil", "--task", "classification", "--read", "header=1"
        ).stdout
    )


def test_a_configs_file_with_several_targets_or_classes(fitted, frame, write):
    config = write(
        "study/c.yaml",
        """
        datasets:
          - {name: two, path: plant.csv, target: [y, z], accept: [leak]}
          - {path: plant.csv, target: 2, task: classification}
        methods: [trop-elm, {method: hist-gb, params: {max_iter: 5}}]
        """,
    )
    frame.to_csv("study/plant.csv", index=False)
    scores = elmbench.run(config, repeats=1, save_predictions=True).set_index(["dataset", "method"])
    assert set(scores.status) == {"ok"}
    saved = pd.read_csv("results/runs/c/predictions/two--trop-elm--0.csv")
    assert scores.mse["two", "trop-elm"] == pytest.approx(
        np.mean((saved.iloc[:, 1:3].values - saved.iloc[:, 3:].values) ** 2)
    )
    assert set(pd.read_csv("results/runs/c/predictions/plant--trop-elm--0.csv").target) == {"'=clay", "sand"}


def test_a_configs_class_weights_go_by_label(fitted, frame):
    frame.assign(soil=1 + (frame.soil == "sand")).to_csv("t.csv", index=False)

    def config(weights):
        return {
            "datasets": [{"path": "t.csv", "target": "soil", "task": "classification"}],
            "methods": [{"method": "op-elm", "params": {"class_weight": weights}}],
        }

    elmbench.run(config({"1": 1e6}), repeats=1, out="a", save_predictions=True)
    assert set(pd.read_csv("a/predictions/t--op-elm--0.csv").prediction) == {1}
    with pytest.raises(InputError, match="unknown class of t '7'"):
        elmbench.run(config({"7": 2}))


def test_tuned_class_weights_go_by_label_too(fitted, write):
    config = "datasets: [iris]\nmethods:\n  - {method: op-elm, tune: {class_weight: [%s]}}"
    assert elmbench.run(write("c.yaml", config % "{1: 1e6}, null"), repeats=1).tuned[0] == '{"class_weight": null}'
    forced = elmbench.run(write("c.yaml", config % "{1: 1e9}"), repeats=1)
    assert (json.loads(forced.tuned[0]), forced.accuracy[0]) == (
        {"class_weight": {"1": 1e9}},
        pytest.approx(1 / 3, 0.1),
    )
    with pytest.raises(InputError, match="unknown class of iris '7'"):
        elmbench.run(write("c.yaml", config % "null, {7: 2}"))


def test_the_manifest_says_what_ran_for_each_task(fitted):
    elmbench.run({"datasets": ["sines", "iris"], "methods": ["trop-elm"]}, repeats=1, out="a")
    ran = read_run(Path("a")).manifest.methods["trop-elm"].tasks
    assert {task: (it.estimator, it.params["init"]) for task, it in ran.items()} == {
        "regression": ("elmbench:TROPELMRegressor", "paper"),
        "classification": ("elmbench:TROPELMClassifier", "scaled"),
    }


def test_flags_adapt_a_config_to_a_file(cli, frame, write):
    frame.assign(a=frame.a.where(frame.a < 1)).to_csv("t.csv", index=False)
    words = [
        "run",
        write("c.yaml", "datasets: [sines]\nmethods: [penalized-elm, elm]"),
        "--data",
        "t.csv",
        "--target",
        "soil",
        "--task",
        "classification",
    ]
    assert "--imputer" in cli(*words).stderr
    result = cli(*words, "--imputer", "mean")
    assert (result.returncode, "do no classification: penalized-elm" in result.stderr) == (0, True)


def test_a_file_that_is_away_returns_to_the_tables_and_is_never_the_papers(fitted, frame, caplog):
    config = {
        "name": "c",
        "datasets": ["sines", {"name": "stocks", "path": "t.csv", "target": "y"}],
        "methods": ["trop-elm"],
    }
    frame.to_csv("t.csv", index=False)
    elmbench.run(config, repeats=2)
    Path("t.csv").rename("away.csv")
    elmbench.run(config, repeats=2, datasets="sines")
    assert "stocks leaves the tables" in caplog.text
    Path("away.csv").rename("t.csv")
    elmbench.run(config, repeats=2, datasets="sines")
    assert len(read_run(Path("results/runs/c")).scores) == 4
    assert "TROP-ELM paper" not in Path("results/runs/c/report.html").read_text()
