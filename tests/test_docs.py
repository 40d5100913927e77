"""The docs' examples run, their links lead somewhere, and their tables are the stored baselines'."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from elmbench.config.options import Options
from elmbench.experiment.runner import Runner

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
NEEDS_DOWNLOAD = re.compile(r"run (trop|multi|leaderboard|penalties)\b|em-elm|abalone|fetch")
#: These pages repeat a run that another page makes in full.
REPEATING = ("README.md", "predicting.md")
REFRESH = runpy.run_path(str(ROOT / "docs" / "refresh.py"))


@pytest.fixture(params=REFRESH["PAGES"], ids=lambda page: page.name)
def page(request):
    return request.param


def test_tables_are_current_and_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    assert REFRESH["refreshed"](text) == text, "run make docs"
    assert not re.findall(r"<!-- measured:(\S+) -->\n<!-- /measured", text), "run the benchmark with --docs"
    for link in re.findall(r"\]\((?!http|#)([^)#]+)", text):
        assert (page.parent / link).exists()


def test_examples_run(page, request, cli, monkeypatch):
    """Commands that fit take one split. Blocks marked `text` need a cluster or a shell."""
    if page.name == "tutorial.md":
        pytest.skip("test_tutorial.py runs it")
    blocks = re.findall(r"```(python|yaml|sh)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    if any(NEEDS_DOWNLOAD.search(code) for kind, code in blocks if kind != "python"):
        request.getfixturevalue("mirror")
    monkeypatch.setattr(sys, "path", list(sys.path))
    shutil.copytree(ROOT / "examples", "examples")
    namespace = {}
    for kind, code in blocks:
        if kind == "python":
            exec(code, namespace)
        elif kind == "yaml":
            Path("example.yaml").write_text(code)
            assert Runner("example.yaml", Options(repeats=1)).selected
        for line in re.findall(r"(?m)^elmbench (.*)", code) if kind == "sh" else ():
            words = shlex.split(line, comments=True)
            if words[0] == "run":
                words += ["--repeats", "1"] if "em-elm" in line or "--data " in line else ["--dry-run"]
            if words[0] == "run" and page.name in REPEATING:
                words += ["--datasets", "servo,boston"] if "em-elm" in line else ["--methods", "trop-elm,ridge"]
            assert cli(*words).returncode == 0, line


def test_the_own_data_examples_need_no_download():
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs" / "own-data.md").read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    assert not any(map(NEEDS_DOWNLOAD.search, blocks))


def test_a_metric_a_split_scheme_and_a_corruption_are_one_entry_each(write, command):
    """Adds the entries that CONTRIBUTING.md shows to a copy of the package, and runs a config that uses all three."""
    for folder in ("elmbench", "configs", "datasets", "results/published"):
        shutil.copytree(ROOT / folder, folder)
    text = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
    for path, function, table, entry in re.findall(r"```text\n# (\S+)\n(.*?)# in (\w+)\n(.*?)```", text, re.DOTALL):
        opening = re.compile(rf"^{table} = {{\n(?:.*\n.*for \w+ in \(\n)?", re.MULTILINE)
        source = Path(path).read_text(encoding="utf-8")
        start, end = opening.search(source).span()
        Path(path).write_text(source[:start] + function + source[start:end] + entry + source[end:], encoding="utf-8")
    config = "datasets: [sines]\nsplits: {source: bootstrap, repeats: 2}\nmissing: {mechanism: first-input, rates: 0.2}"
    write("c.yaml", f"{config}\nmethods: [hist-gb]")
    result = command("run", "c.yaml", "--jobs", "1")
    assert result.returncode == 0, result.stderr
    assert "Sines 20% first input" in result.stdout
    scores = pd.read_csv("results/runs/c/scores.csv")
    assert (scores.max_error > scores.mae).tolist() == [True, True]
    assert '"n_train": 300' in Path("results/runs/c/manifest.json").read_text()


def test_the_wheel_runs_in_an_empty_folder(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall("site")
        assert not [name for name in wheel.namelist() if name.endswith((".arff", ".npy"))]
    script = (
        "import sys; sys.path.insert(0, 'site'); import elmbench, elmbench.results.baselines as b;"
        "print(b.open_run('trop').folder, elmbench.run('quick', methods='elm', datasets='sines', jobs=1).status[0])"
    )
    folder, status = subprocess.run(
        [sys.executable, "-c", script], check=True, capture_output=True, text=True
    ).stdout.split()
    assert Path(folder).is_relative_to(tmp_path.resolve() / "site")
    assert status == "ok"
    subprocess.run([sys.executable, "-m", "elmbench", "examples"], cwd="site", check=True, capture_output=True)
    assert Path("site/examples/sales.csv").read_bytes() == (ROOT / "examples" / "sales.csv").read_bytes()
