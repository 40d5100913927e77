"""The manual's examples run, its links lead somewhere, and its tables are those of the code and the baselines."""

import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from pages import GUIDE, PAGES, ROOT, examples
from refresh import refreshed

pytestmark = pytest.mark.slow

#: test_tutorial.py follows these, and looks at what they make.
TUTORIALS = ("paper.md", "matlab.md")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_tables_and_outputs_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert refreshed(text) == text, "run make docs"
    assert not re.findall(r"<!-- measured:(\S+) -->\n<!-- /measured", text), "run the benchmark with --docs"
    assert "```text\n```" not in text, "run make outputs"


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page.name not in TUTORIALS and examples(page.read_text(encoding="utf-8"))],
    ids=name_of,
)
def test_examples_run(page, follow):
    follow(page)


def test_the_site_builds_with_every_page_in_its_menu_and_every_link_leading_somewhere():
    """Sphinx warns of a missing file, picture or heading, and of a page that no menu lists."""
    command = [sys.executable, "-m", "sphinx", "-q", "-W", "-c", ROOT / "tools" / "manual", ROOT, "site"]
    built = subprocess.run(command, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    assert "horizon" in Path("site/searchindex.js").read_text(encoding="utf-8")
    assert "TROPELMRegressor" in Path("site/docs/reference/python.html").read_text(encoding="utf-8")


def test_every_page_that_the_code_names_exists():
    files = [file for folder in ("elmbench", "configs") for file in (ROOT / folder).rglob("*")]
    texts = [file.read_text(encoding="utf-8") for file in files if file.suffix in (".py", ".yaml")]
    named = set(re.findall(r"docs/\S+\.md", "".join(texts)))
    assert named
    assert named <= set(map(name_of, PAGES))


def test_the_guide_is_short():
    assert sum(len(page.read_text(encoding="utf-8").splitlines()) for page in GUIDE) < 900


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
