"""Run folders, baselines and the folder of splits that the releases stored."""

import json
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

import elmbench
from elmbench.results.stored import read_run

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
RUNS = [(path.parent.name, path.stem) for path in sorted(HERE.glob("v*/*.yaml"))]
BASELINES = [("v1", "saved", "mixed"), ("v2", "saved", "mixed"), ("v3", "saved", "mixed")]
BASELINES += [("v3", f"saved-{name}", name) for name in ("series", "stream", "tuned")]
#: The methods whose results a later release corrected, with no setting that restores them. None stands for all.
CORRECTED = {("v1", "mixed"): ["op-elm"], ("v2", "files"): None, ("v3", "tuned"): ["elm"]}
CORRECTED["v3", "series"] = ["ridge"]  # it learns its horizons together
CORRECTED |= {(version, "holes"): ["multi-elm"] for version in ("v2", "v3")}


@pytest.fixture(autouse=True)
def _users_folder(monkeypatch, version):
    shutil.copytree(HERE / version, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("pickles", "models"))
    shutil.copytree("baselines", "results/baselines")
    monkeypatch.setattr(sys, "path", list(sys.path))


def assert_keeps(table, released):
    """Every released column is there with the same values, up to rounding; there may be more."""
    before = pd.read_csv(released).rename(columns={"Error over the best": "Factor behind the best"})
    now = pd.read_csv(table)[before.columns]
    # A column may hold both numbers and text.
    numbers, numbers_before = (it.apply(pd.to_numeric, errors="coerce") for it in (now, before))
    pd.testing.assert_frame_equal(numbers, numbers_before)
    pd.testing.assert_frame_equal(now.mask(numbers.notna()), before.mask(numbers_before.notna()))


def stored_files(folder):
    return {name: Path(folder, name).read_bytes() for name in ("scores.csv", "manifest.json")}


@pytest.mark.parametrize(("version", "stored", "name"), [*((v, f"runs/{name}", name) for v, name in RUNS), *BASELINES])
def test_a_report_has_the_same_tables_and_leaves_the_run_alone(cli, version, stored, name):
    assert cli("report", stored, "--out", "report").returncode == 0
    for table in (HERE / version / "runs" / name / "tables").glob("*.csv"):
        # Version 1 ranked classifiers by the log loss, though it showed their accuracy.
        if (version, name, table.name) != ("v1", "mixed", "overview.csv"):
            assert_keeps(Path("report/tables", table.name), table)
    assert stored_files(f"runs/{name}") == stored_files(HERE / version / "runs" / name)


@pytest.mark.parametrize(("version", "name"), RUNS)
def test_a_comparison_gives_the_same_answers(cli, version, name):
    baseline, control = f"runs/{name}", next(iter(read_run(Path("runs", name)).manifest.methods))
    if (version, name) == ("v1", "mixed"):
        baseline, control = "saved", "small"
    result = cli("compare", f"runs/{name}", "--baseline", baseline, "--against", control, "--format", "json")
    now, released = json.loads(result.stdout), json.loads(Path(f"{name}-comparison.json").read_text())
    assert set(released) <= set(now)
    for key in ("comparisons", "overall"):
        # Version 1 also tested a method against itself.
        for row in (row for row in released[key] if version != "v1" or row["method"] != control):
            assert any({field: found[field] for field in row} == pytest.approx(row) for found in now[key]), row


@pytest.mark.parametrize(("version", "name"), RUNS)
def test_a_run_is_fitted_again_to_the_same_scores_and_the_old_ones_are_kept(cli, fitted, as_released, version, name):
    as_released(f"{name}.yaml")
    folder, released = Path("runs", name), read_run(HERE / version / "runs" / name)
    scores = elmbench.run(f"{name}.yaml", out=folder)
    assert {fit.recipe.name for fit in fitted} == set(scores.method)
    kept = folder / f"format-{version[1:]}"
    assert stored_files(kept) == stored_files(released.folder)
    facts = {
        "digest",
        "splits",
        "corruptions",
        "problem",
        "scheme",
        "protocol",
        "test_over_train",
        "is_pooled",
        "extends",
    }
    before, now = (
        [it.model_dump(include=facts) for it in run.manifest.datasets.values()] for run in (released, read_run(folder))
    )
    assert now == before
    if (corrected := CORRECTED.get((version, name), [])) is not None:
        alike = ~scores.method.isin(corrected)
        for metric in ("mse", "accuracy"):
            expected = released.scores[metric][alike].tolist()
            assert scores[metric][alike].tolist() == pytest.approx(expected, rel=1e-3, nan_ok=True)
    assert cli("compare", str(folder), "--baseline", str(kept), "--format", "json").returncode == 0


@pytest.mark.parametrize("version", ["v1", "v2", "v3"])
def test_a_baseline_is_listed_and_can_be_saved_again(cli, version):
    assert "saved" in cli("baseline", "list").stdout
    assert cli("baseline", "save", "saved", "again").returncode == 0
    assert_keeps("results/baselines/again/scores.csv", "baselines/saved/scores.csv")


@pytest.mark.parametrize("version", ["v1"])
def test_the_migration_recovers_what_ran_for_each_task(cli):
    ran = read_run(Path("runs/mixed")).manifest.methods["trop-elm"].tasks
    assert (ran["regression"].estimator, ran["regression"].params["init"]) == ("elmbench:TROPELMRegressor", "paper")
    assert ran["classification"].estimator == "elmbench:TROPELMClassifier"
    assert ran["classification"].params == {"n_neurons": 20}
    assert cli("audit", "runs/holes").returncode == 0


@pytest.mark.parametrize("version", ["v2"])
def test_a_report_says_that_folds_without_totals_are_averaged(cli):
    assert "means over the folds" in " ".join(cli("report", "runs/files", "--out", "old").stdout.split())


@pytest.mark.parametrize("version", ["v3"])
class TestVersion3:
    def test_a_baseline_keeps_the_samples_that_it_was_saved_with(self):
        assert read_run(Path("baselines/saved-tuned")).manifest.profile.samples.keys() == {"ridge", "elm"}
        assert read_run(Path("baselines/saved-series")).manifest.forecasts["sales"].keys() == {1, 2}

    def test_a_manifest_names_estimators_that_can_be_imported(self):
        methods = read_run(Path("runs/series")).manifest.methods
        assert methods["persistence"].tasks["regression"].estimator.startswith("elmbench.estimators.")

    def test_a_folder_of_splits_is_scored_as_it_was_and_into_the_same_run(self, cli):
        assert cli("score", "splits", "--name", "outside", "--out", "runs/outside").returncode == 0
        now, released = (read_run(folder / "runs/outside").scores for folder in (Path(), HERE / "v3"))
        assert now.mse.tolist() == pytest.approx(released.mse.tolist(), rel=1e-12)

    @pytest.mark.parametrize("name", ["files", "tuned"])
    def test_like_gives_a_released_runs_data_and_splits(self, fitted, name):
        elmbench.run({"methods": ["dummy"]}, like=f"runs/{name}", out="new")
        before, now = (read_run(Path(folder)).manifest.datasets.values() for folder in (f"runs/{name}", "new"))
        assert [(it.digest, it.splits) for it in now] == [(it.digest, it.splits) for it in before]
