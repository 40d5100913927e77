"""Run folders and baselines that format version 2 stored."""

import json
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

import elmbench
from elmbench.results.stored import read_run

V2 = Path(__file__).parent / "v2"
RUNS = ["mixed", "holes", "files", "noisy"]
#: The fits of "files" have groups, times or a new category, so their scores are corrected.
SAME_SCORES = ["mixed", "holes", "noisy"]


@pytest.fixture(autouse=True)
def _users_folder(monkeypatch, as_released):
    """A copy of the fixtures, under the package versions that made them, since those are part of a fit's key."""
    shutil.copytree(V2, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("pickles"))
    shutil.copytree("baselines", "results/baselines")
    for name in RUNS:
        as_released(f"{name}.yaml")
    packages = json.loads((V2 / "runs/mixed/manifest.json").read_text())["packages"]
    monkeypatch.setattr("elmbench.methods.recipe.versions", lambda names: {name: packages[name] for name in names})
    monkeypatch.setattr(sys, "path", list(sys.path))


#: Its default now chooses a penalty on complete rows too, so it is fitted again.
REFITTED = "multi-elm"


def assert_keeps(table, released, but=None):
    """Every released column is there with the same values; there may be more."""
    now, before = pd.read_csv(table), pd.read_csv(released)
    kept = before.method != but if but else slice(None)
    pd.testing.assert_frame_equal(now[before.columns][kept], before[kept])


@pytest.mark.parametrize("name", RUNS)
def test_a_report_has_the_same_tables_and_leaves_the_run_alone(cli, name):
    assert cli("report", f"runs/{name}", "--out", "report").returncode == 0
    for table in (V2 / "runs" / name / "tables").glob("*.csv"):
        assert_keeps(Path("report/tables", table.name), table)
    for file in ("scores.csv", "manifest.json"):
        assert Path("runs", name, file).read_bytes() == (V2 / "runs" / name / file).read_bytes()


@pytest.mark.parametrize("name", RUNS)
def test_a_comparison_gives_the_same_answers(cli, name):
    control = next(iter(read_run(V2 / "runs" / name).manifest.methods))
    result = cli("compare", f"runs/{name}", "--baseline", f"runs/{name}", "--against", control, "--format", "json")
    now, released = json.loads(result.stdout), json.loads((V2 / f"{name}-comparison.json").read_text())
    assert set(released) <= set(now)
    for key in ("comparisons", "overall"):
        for row in released[key]:
            assert any({field: found[field] for field in row} == pytest.approx(row) for found in now[key]), row


@pytest.mark.parametrize("name", ["mixed", "holes"])
def test_a_run_resumes_without_fitting_and_keeps_its_predictions(fitted, name):
    elmbench.run(f"{name}.yaml", out=f"runs/{name}", save_predictions=True)
    assert {fit.recipe.name for fit in fitted} <= {REFITTED}
    assert_keeps(f"runs/{name}/scores.csv", V2 / "runs" / name / "scores.csv", but=REFITTED)
    for table in (V2 / "runs" / name / "predictions").iterdir():
        if REFITTED not in table.name:
            assert_keeps(Path("runs", name, "predictions", table.name), table)


@pytest.mark.parametrize("name", SAME_SCORES)
def test_a_new_run_has_the_released_keys_and_scores(fitted, name):
    scores, released = elmbench.run(f"{name}.yaml", out="new"), pd.read_csv(V2 / "runs" / name / "scores.csv")
    keys = {path.stem for path in (V2 / "runs" / name / "fits").glob("*.json")}
    assert [fit.key in keys for fit in fitted] == [fit.recipe.name != REFITTED for fit in fitted]
    scores, released = (it[it.method != REFITTED] for it in (scores, released))
    for metric in ("mse", "accuracy"):
        assert scores[metric].tolist() == pytest.approx(released[metric].tolist(), rel=1e-3, nan_ok=True)


@pytest.mark.parametrize("name", ["files", "noisy"])
def test_corrected_fits_and_folds_run_again_on_the_same_data_and_splits(cli, fitted, name):
    assert "means over the folds" in " ".join(cli("report", f"runs/{name}", "--out", "old").stdout.split())
    scores = elmbench.run(f"{name}.yaml", out=f"runs/{name}")
    assert len(fitted) == len(scores)
    before, now = (read_run(folder / "runs" / name).manifest.datasets for folder in (V2, Path()))
    assert [(it.digest, it.splits) for it in now.values()] == [(it.digest, it.splits) for it in before.values()]
    assert cli("compare", f"runs/{name}", "--baseline", str(V2 / "runs" / name), "--format", "json").returncode == 0
    assert "means over the folds" not in " ".join(cli("report", f"runs/{name}").stdout.split())


def test_a_baseline_is_listed_and_can_be_saved_again(cli):
    assert "saved" in cli("baseline", "list").stdout
    assert cli("baseline", "save", "saved", "again").returncode == 0
    assert_keeps("results/baselines/again/scores.csv", V2 / "baselines/saved/scores.csv")
