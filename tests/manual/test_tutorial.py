"""The guide's commands, on few splits, lead to compiled papers."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from pages import DOCS

from elmbench.report import figures

pytestmark = [pytest.mark.slow, pytest.mark.figures]


def has_booktabs():
    return shutil.which("kpsewhich") and subprocess.run(["kpsewhich", "booktabs.sty"], capture_output=True).stdout


def render_only(names, monkeypatch):
    """Every figure is still built, but rendering takes seconds, so the others get no content."""
    render = figures._save

    def save(drawing):
        return render(drawing) if drawing.name in names else figures.Picture(drawing.name, drawing.caption, b"", b"")

    monkeypatch.setattr(figures, "_save", save)


def follow_to_its_files(page, follow, monkeypatch):
    files = [Path(file) for file in re.findall(r"`(\S+/\S+\.(?:tex|pdf))`", page.read_text(encoding="utf-8"))]
    render_only({file.stem for file in files}, monkeypatch)
    follow(page)
    assert files
    assert all(file.stat().st_size for file in files)


def compiled(name):
    command = ["pdflatex", "-halt-on-error", name]
    log = subprocess.run(command, capture_output=True, text=True, errors="replace", stdin=subprocess.DEVNULL).stdout
    assert f"Output written on {name}.pdf" in log, log
    assert "Overfull" not in log
    assert "too large" not in log
    return log


def test_five_commands_lead_to_a_pdf_in_one_column_and_in_two(follow, monkeypatch):
    if not has_booktabs():
        pytest.skip("compiling needs pdflatex and booktabs")
    follow_to_its_files(DOCS / "guide" / "paper.md", follow, monkeypatch)
    header, *rows = [
        line for line in Path("main/tables/main.md").read_text(encoding="utf-8").splitlines() if "|" in line
    ]
    assert (header.count("|") - 2, sum("±" in row for row in rows)) == (12, 11)
    assert "undefined" not in compiled("paper")
    Path("one.tex").write_text(Path("paper.tex").read_text().replace("[twocolumn]", ""))
    compiled("one")


def test_a_matlab_function_reaches_a_compiled_table_and_a_figure(follow, in_octave, monkeypatch):
    in_octave("1;")
    follow_to_its_files(DOCS / "guide" / "matlab.md", follow, monkeypatch)
    assert re.search(
        r"(?s)Ridge ELM.*TROP-ELM.*Training \| [\d. ±]+ \| – ", Path("main/tables/main.md").read_text("utf-8")
    )
    if not shutil.which("pdflatex"):
        pytest.skip("compiling needs pdflatex")
    tables = "".join(rf"\input{{{path}}}" for path in ("main/tables/main", "results/runs/tuned/tables/tuned"))
    Path("paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}")
    compiled("paper")
