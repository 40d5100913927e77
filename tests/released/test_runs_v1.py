"""Run folders and baselines that format version 1 stored."""

import json
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

import elmbench
from elmbench.results.manifest import FORMAT_VERSION
from elmbench.results.stored import read_run

V1 = Path(__file__).parent / "v1"
RUNS = ["mixed", "holes"]


@pytest.fixture(autouse=True)
def _users_folder(monkeypatch, as_released):
    """A copy of the fixtures, under the package versions that made them, since those are part of a fit's key."""
    shutil.copytree(V1, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("pickles"))
    shutil.copytree("baselines", "results/baselines")
    for name in RUNS:
        as_released(f"{name}.yaml")
    packages = json.loads((V1 / "runs/mixed/manifest.json").read_text())["packages"]
    monkeypatch.setattr("elmbench.methods.recipe.versions", lambda names: {name: packages[name] for name in names})
    monkeypatch.setattr(sys, "path", list(sys.path))


#: By data set and method. Version 1 tuned a classifier on folds that ignored the classes, and had no penalty in
#: Multi-ELM, so these fits are made again.
REFITTED = [("iris", "op-elm"), ("sines", "multi-elm")]


def is_refitted(fit):
    return (fit.dataset, fit.recipe.name) in REFITTED


def without_refitted(scores):
    return scores[~scores.set_index(["dataset", "method"]).index.isin(REFITTED)]


def assert_keeps(table, released, rows=lambda table: table):
    """Every released column is there with the same values; there may be more."""
    now, before = rows(pd.read_csv(table)), rows(pd.read_csv(released))
    pd.testing.assert_frame_equal(now[before.columns], before)


def stored_files(folder):
    return {name: Path(folder, name).read_bytes() for name in ("scores.csv", "manifest.json")}


@pytest.mark.parametrize("name", RUNS)
def test_a_report_has_the_same_figures_and_leaves_the_run_alone(cli, name):
    assert cli("report", f"runs/{name}", "--out", "report").returncode == 0
    for table in (V1 / "runs" / name / "tables").glob("*.csv"):
        # That version ranked classifiers by the log loss, though it showed their accuracy.
        if (name, table.name) != ("mixed", "overview.csv"):
            assert_keeps(Path("report/tables", table.name), table)
    assert cli("audit", f"runs/{name}").returncode == 0
    assert stored_files(f"runs/{name}") == stored_files(V1 / "runs" / name)


@pytest.mark.parametrize(
    ("name", "baseline", "control"), [("mixed", "saved", "small"), ("holes", "runs/holes", "multi-elm")]
)
def test_a_comparison_gives_the_same_answers(cli, name, baseline, control):
    result = cli("compare", f"runs/{name}", "--baseline", baseline, "--against", control, "--format", "json")
    now, released = json.loads(result.stdout), json.loads((V1 / f"{name}-comparison.json").read_text())
    assert set(released) <= set(now)
    for key in ("comparisons", "overall"):
        # That version also tested a method against itself.
        for row in (row for row in released[key] if row["method"] != control):
            assert any({field: found[field] for field in row} == pytest.approx(row) for found in now[key]), row


@pytest.mark.parametrize("name", RUNS)
def test_a_run_resumes_without_fitting_and_keeps_its_predictions(fitted, name):
    elmbench.run(f"{name}.yaml", out=f"runs/{name}", save_predictions=True)
    assert all(map(is_refitted, fitted))
    assert_keeps(f"runs/{name}/scores.csv", V1 / "runs" / name / "scores.csv", without_refitted)
    for table in (V1 / "runs" / name / "predictions").iterdir():
        parts = table.name.split("--")
        if (parts[0], parts[-2]) not in REFITTED:
            assert_keeps(Path("runs", name, "predictions", table.name), table)


def test_only_new_repeats_are_fitted(fitted):
    assert len(elmbench.run("mixed.yaml", out="runs/mixed", repeats=3)) == 18
    assert {fit.trial.repeat for fit in fitted if not is_refitted(fit)} == {2}


@pytest.mark.parametrize("name", RUNS)
def test_a_new_run_has_the_released_keys_and_scores(cli, fitted, name):
    scores = elmbench.run(f"{name}.yaml", out="new")
    released = {path.stem for path in (V1 / "runs" / name / "fits").glob("*.json")}
    assert [fit.key in released for fit in fitted] == [not is_refitted(fit) for fit in fitted]
    assert len(fitted) == len(released)
    before = without_refitted(pd.read_csv(V1 / "runs" / name / "scores.csv"))
    assert without_refitted(scores).mse.tolist() == pytest.approx(before.mse.tolist(), rel=1e-3, nan_ok=True)
    assert cli("compare", "new", "--baseline", f"runs/{name}", "--format", "json").returncode == 0


def test_a_baseline_is_listed_and_can_be_saved_again(cli):
    assert "saved" in cli("baseline", "list").stdout
    assert cli("baseline", "save", "saved", "again").returncode == 0
    assert_keeps("results/baselines/again/scores.csv", V1 / "baselines/saved/scores.csv")


def test_the_migration_recovers_what_ran_for_each_task():
    ran = read_run(V1 / "runs/mixed").manifest.methods["trop-elm"].tasks
    assert (ran["regression"].estimator, ran["regression"].params["init"]) == ("elmbench:TROPELMRegressor", "paper")
    assert (ran["classification"].estimator, ran["classification"].params) == (
        "elmbench:TROPELMClassifier",
        {"n_neurons": 20},
    )


def test_a_migrated_manifest_equals_that_of_the_resumed_run(fitted):
    elmbench.run("holes.yaml", out="runs/holes")
    migrated, written = (read_run(folder).manifest for folder in (V1 / "runs/holes", Path("runs/holes")))
    assert json.loads(Path("runs/holes/manifest.json").read_text())["format_version"] == FORMAT_VERSION
    assert (migrated.datasets, list(migrated.methods)) == (written.datasets, list(written.methods))
    for name, method in migrated.methods.items():
        before, now = method.tasks["regression"], written.methods[name].tasks["regression"]
        assert (method.title, method.setup) == (written.methods[name].title, written.methods[name].setup)
        assert (before.estimator, now.version) == (now.estimator, 2 if name == "multi-elm" else before.version)
        assert before.params.items() <= now.params.items()  # there are more arguments now


def test_multi_elm_without_a_penalty_has_its_released_scores(fitted):
    config = yaml.safe_load(Path("holes.yaml").read_text())
    config["methods"][0]["params"]["alpha"] = 0
    scores, released = elmbench.run(config, out="new"), pd.read_csv(V1 / "runs/holes/scores.csv")
    assert scores.mse.tolist() == pytest.approx(released.mse.tolist(), rel=1e-3)
