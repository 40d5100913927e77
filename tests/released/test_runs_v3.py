"""Run folders, baselines and the folder of splits that format version 3 stored."""

import json
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

import elmbench
from elmbench.results.stored import read_run

V3 = Path(__file__).parent / "v3"
RUNS = ["mixed", "holes", "files", "noisy", "series", "stream", "tuned"]
BASELINES = {"saved": "mixed", "saved-series": "series", "saved-stream": "stream", "saved-tuned": "tuned"}


@pytest.fixture(autouse=True)
def _users_folder(monkeypatch, as_released):
    """A copy of the fixtures, under the package versions that made them, since those are part of a fit's key."""
    shutil.copytree(V3, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("pickles", "models"))
    shutil.copytree("baselines", "results/baselines")
    for name in RUNS:
        as_released(f"{name}.yaml")
    packages = json.loads((V3 / "runs/mixed/manifest.json").read_text())["packages"]
    monkeypatch.setattr("elmbench.methods.recipe.versions", lambda names: {name: packages[name] for name in names})
    monkeypatch.setattr(sys, "path", list(sys.path))


#: By run: the method whose default penalty has changed, and which no setting gives its released key.
REFITTED = {"holes": "multi-elm", "tuned": "elm"}


def assert_keeps(table, released, but=None):
    """Every released column is there with the same values; there may be more."""
    now, before = pd.read_csv(table), pd.read_csv(released)
    kept = before.method != but if but else slice(None)
    pd.testing.assert_frame_equal(now[before.columns][kept], before[kept])


@pytest.mark.parametrize(("stored", "name"), [*((f"runs/{name}", name) for name in RUNS), *BASELINES.items()])
def test_a_report_has_the_same_tables(cli, stored, name):
    assert cli("report", stored, "--out", "report").returncode == 0
    for table in (V3 / "runs" / name / "tables").glob("*.csv"):
        assert_keeps(Path("report/tables", table.name), table)


@pytest.mark.parametrize("name", RUNS)
def test_a_comparison_gives_the_same_answers(cli, name):
    control = next(iter(read_run(V3 / "runs" / name).manifest.methods))
    result = cli("compare", f"runs/{name}", "--baseline", f"runs/{name}", "--against", control, "--format", "json")
    now, released = json.loads(result.stdout), json.loads((V3 / f"{name}-comparison.json").read_text())
    assert set(released) <= set(now)
    for key in ("comparisons", "overall"):
        for row in released[key]:
            assert any({field: found[field] for field in row} == pytest.approx(row) for found in now[key]), row


@pytest.mark.parametrize("name", RUNS)
def test_a_run_resumes_without_fitting_and_keeps_its_predictions(fitted, name):
    elmbench.run(f"{name}.yaml", out=f"runs/{name}", save_predictions=True)
    assert {fit.recipe.name for fit in fitted} <= {REFITTED.get(name)}
    assert_keeps(f"runs/{name}/scores.csv", V3 / "runs" / name / "scores.csv", but=REFITTED.get(name))
    for table in (V3 / "runs" / name / "predictions").iterdir():
        if f"--{REFITTED.get(name)}--" not in table.name:
            assert_keeps(Path("runs", name, "predictions", table.name), table)


def test_a_baseline_keeps_the_samples_that_it_was_saved_with():
    assert read_run(V3 / "baselines/saved-tuned").manifest.profile.samples.keys() == {"ridge", "elm"}
    assert read_run(V3 / "baselines/saved-series").manifest.forecasts["sales"].keys() == {1, 2}


def test_a_folder_of_splits_is_scored_as_it_was_and_into_the_same_run(cli):
    assert cli("score", "splits", "--name", "outside", "--out", "runs/outside").returncode == 0
    now, released = (read_run(folder / "runs/outside").scores for folder in (Path(), V3))
    assert now.mse.tolist() == pytest.approx(released.mse.tolist(), rel=1e-12)


@pytest.mark.parametrize("name", ["files", "tuned"])
def test_like_gives_a_released_runs_data_and_splits(fitted, name):
    elmbench.run({"methods": ["dummy"]}, like=f"runs/{name}", out="new")
    before, now = (read_run(folder).manifest.datasets.values() for folder in (V3 / "runs" / name, Path("new")))
    assert [(it.digest, it.splits) for it in now] == [(it.digest, it.splits) for it in before]
