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

from elmbench.experiment.options import Options
from elmbench.experiment.runner import Runner

ROOT = Path(__file__).parents[1]
REFRESH = runpy.run_path(str(ROOT / "docs" / "refresh.py"))


@pytest.fixture(params=REFRESH["PAGES"], ids=lambda page: page.name)
def page(request):
    return request.param


def test_tables_are_current_and_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    assert REFRESH["refreshed"](text) == text, "run make docs"
    for link in re.findall(r"\]\((?!http|#)([^)#]+)", text):
        assert (page.parent / link).exists()


def test_examples_run(page, request, cli, problem, monkeypatch):
    """Commands that fit take one split and one method. Blocks marked `text` need a cluster or a shell."""
    blocks = re.findall(r"```(python|yaml|sh)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    if any(
        re.search("trop|multi|em-elm|abalone|leaderboard|penalties|fetch", code)
        for kind, code in blocks
        if kind != "python"
    ):
        request.getfixturevalue("mirror")
    monkeypatch.setattr(sys, "path", list(sys.path))
    shutil.copytree(ROOT / "examples", "examples")
    X, y = problem(60)
    pd.DataFrame({"id": range(60), "speed": X[:, 0], "grade": list("ab") * 30, "output": y}).to_csv(
        "plant.csv", index=False
    )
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
            assert cli(*words).returncode == 0, line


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
        "import sys; sys.path.insert(0, 'site'); import elmbench, elmbench.experiment.baselines as b;"
        "print(b.open_run('trop').folder, elmbench.run('quick', methods='elm', datasets='sines', jobs=1).status[0])"
    )
    folder, status = subprocess.run(
        [sys.executable, "-c", script], check=True, capture_output=True, text=True
    ).stdout.split()
    assert Path(folder).is_relative_to(tmp_path.resolve() / "site")
    assert status == "ok"
