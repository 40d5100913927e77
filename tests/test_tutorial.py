"""The tutorial's commands, on few splits, lead to a PDF in one column and in two."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from elmbench.report import figures

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]


def has_booktabs():
    return shutil.which("kpsewhich") and subprocess.run(["kpsewhich", "booktabs.sty"], capture_output=True).stdout


def render_only(names, monkeypatch):
    """Every figure is still built, but rendering takes seconds, so the others get no content."""
    render = figures._save

    def save(drawing):
        return render(drawing) if drawing.name in names else figures.Picture(drawing.name, drawing.caption, b"", b"")

    monkeypatch.setattr(figures, "_save", save)


@pytest.mark.figures
def test_five_commands_lead_to_a_pdf(mirror, cli, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    shutil.copytree(ROOT / "examples" / "tutorial", ".", dirs_exist_ok=True)
    text = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8").partition("## From Matlab")[0]
    commands = [shlex.split(line) for line in re.findall(r"(?m)^elmbench (.*)", text.replace("\\\n", ""))]
    assert len(commands) <= 5
    files = [Path(file) for file in re.findall(r"`(\S+/\S+\.(?:tex|pdf))`", text)]
    render_only({file.stem for file in files}, monkeypatch)
    for words in commands:
        repeats = "2" if words is commands[0] else "1"  # only the main table shows a spread
        result = cli(*words, *(["--repeats", repeats] if words[0] == "run" else []))
        assert result.returncode == 0, result.stderr
    assert all(file.stat().st_size for file in files)
    header, *rows = [
        line for line in Path("main/tables/main.md").read_text(encoding="utf-8").splitlines() if "|" in line
    ]
    assert (header.count("|") - 2, sum("±" in row for row in rows)) == (12, 11)

    if not has_booktabs():
        pytest.skip("compiling needs pdflatex and booktabs")
    Path("one.tex").write_text(Path("paper.tex").read_text().replace("[twocolumn]", ""))
    for name in ("paper", "paper", "one"):
        command = ["pdflatex", "-halt-on-error", name]
        log = subprocess.run(command, capture_output=True, text=True, errors="replace", stdin=subprocess.DEVNULL).stdout
        assert f"Output written on {name}.pdf" in log, log
        assert "Overfull" not in log
        assert "too large" not in log
    assert "undefined" not in Path("paper.log").read_text(errors="replace")


@pytest.mark.figures
def test_a_matlab_function_reaches_a_compiled_table_and_a_figure(mirror, cli, in_octave, monkeypatch):
    shutil.copytree(ROOT / "examples" / "matlab", ".", dirs_exist_ok=True)
    text = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8").partition("## From Matlab")[2]
    files = [Path(file) for file in re.findall(r"`(\S+/\S+\.(?:tex|pdf))`", text)]
    render_only({file.stem for file in files}, monkeypatch)
    for words in map(shlex.split, re.findall(r"(?m)^elmbench (.*)", text)):
        result = cli(*words, *(["--datasets", "uci_iris,uci_wine", "--repeats", "1"] if words[0] == "run" else []))
        assert result.returncode == 0, result.stderr
    assert all(file.stat().st_size for file in files)
    assert re.search(
        r"(?s)Ridge ELM.*TROP-ELM.*Training \| [\d. ±]+ \| – ", Path("main/tables/main.md").read_text("utf-8")
    )
    if not shutil.which("pdflatex"):
        pytest.skip("compiling needs pdflatex")
    tables = "".join(rf"\input{{{path}}}" for path in ("main/tables/main", "results/runs/tuned/tables/tuned"))
    Path("paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}")
    log = subprocess.run(["pdflatex", "-halt-on-error", "paper"], capture_output=True, text=True, input="").stdout
    assert "Output written" in log, log
    assert "Overfull" not in log
