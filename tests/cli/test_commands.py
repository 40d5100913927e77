import subprocess
import sys
from pathlib import Path

import pytest

import elmbench


def test_help_imports_nothing_heavy():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "elmbench", "--help"], capture_output=True, text=True
    )
    modules = {line.rsplit("|", 1)[-1].strip() for line in result.stderr.splitlines()}
    assert "Usage" in result.stdout
    assert "typer" in modules
    assert not modules & {"torch", "sklearn", "pandas", "numpy"}


@pytest.mark.slow
def test_quick_writes_every_table(command):
    result = command("run", "quick", "--repeats", "1", "--datasets", "sines", "--jobs", "1")
    assert result.returncode == 0, result.stderr
    assert "Test scores on Sines" in result.stdout
    assert "fits" not in result.stdout
    for name in ("datasets", "mse", "time", "neurons", "mse-robust"):
        assert {path.suffix for path in Path("results/runs/quick/tables").glob(f"{name}.*")} == {".md", ".csv", ".tex"}


def test_several_data_sets_get_the_papers_four_tables(cli):
    assert all(f"Table {number}." in cli("run", "quick", "--methods", "elm").stdout for number in (1, 2, 3, 4))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run nowhere.yaml", "no file nowhere.yaml"),
        ("run quick --datasets diabetis", "did you mean 'diabetes'"),
        ("run quick --methods elm,trop", "did you mean 'trop-elm'"),
        ("run quick --jobs 0", "--jobs must be"),
        ("run quick --timeout -1", "--timeout must be"),
        ("run quick --out file/run", "cannot write file/run"),
        ("run trop", "`elmbench run quick` needs no download"),
        ("datasets show abalon", "did you mean 'abalone'"),
    ],
)
def test_bad_input_gets_one_message_and_no_fit(cli, fitted, write, words, message):
    write("file", "not a folder")
    result = cli(*words.split())
    assert (result.returncode, result.stdout, result.stderr.count("error:")) == (2, "", 1)
    assert message in result.stderr
    assert not fitted
    assert not Path("results").exists()


def test_a_failed_fit_gives_status_1(cli, monkeypatch):
    monkeypatch.setattr(elmbench.ELMRegressor, "fit", lambda *_: 1 / 0)
    result = cli("run", "quick", "--methods", "elm,op-elm")
    assert result.returncode == 1
    assert "failed: 9 fit(s) of elm" in result.stderr
    assert "OP-ELM" in result.stdout


def test_a_dry_run_writes_nothing(cli):
    assert "9 fits, 9 to run" in cli("run", "quick", "--dry-run", "--methods", "elm").stdout
    assert not Path("results").exists()


def test_listings(cli):
    assert "trop-elm" in cli("methods").stdout
    assert "breast_cancer" in cli("datasets", "list").stdout
    assert "Quinlan" in cli("datasets", "show", "servo").stdout


def test_fetch_fills_the_cache(mirror, cli):
    assert cli("datasets", "fetch", "servo").returncode == 0
    assert Path("cache/servo.arff").exists()


def test_a_finished_run_is_shown_again_without_fitting(cli, write, fitted):
    first = cli("run", write("c.yaml", "datasets: [sines]\nsplits: {repeats: 2}\nmethods: [elm, trop-elm]"))
    Path("results/runs/c/report.html").unlink()
    again = cli("run", "c.yaml")
    assert (again.stdout, len(fitted)) == (first.stdout, 4)
    assert again.stderr.splitlines() == ["c: 0 fits to run, 4 already stored", first.stderr.splitlines()[-1]]
    assert Path("results/runs/c/report.html").exists()
