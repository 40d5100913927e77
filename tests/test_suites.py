"""A tuned plug-in meets each suite's stored rivals in two commands."""

import shutil
import subprocess
from pathlib import Path

import pytest

import elmbench
from elmbench.results.baselines import open_run

EXAMPLE = Path(__file__).parents[1] / "examples" / "ridge-elm.yaml"
DOCUMENT = r"\documentclass{article}\begin{document}\input{out/tables/main}\end{document}"


def compiled_pages():
    if not shutil.which("pdflatex"):
        pytest.skip("needs LaTeX")
    Path("paper.tex").write_text(DOCUMENT)
    log = subprocess.run(["pdflatex", "-halt-on-error", "paper"], capture_output=True, text=True, check=True).stdout
    assert "Overfull" not in log
    assert "too large" not in log
    return int(log.replace("\n", "").partition("paper.pdf (")[2].split()[0])


@pytest.mark.parametrize(
    ("suite", "dataset", "metric", "n_splits"),
    [("uci121", "uci_iris", "accuracy", 4), ("keel-imbalanced", "keel_glass2", "G-mean", 5)],
)
@pytest.mark.slow
def test_a_plug_in_meets_the_stored_rivals(mirror, cli, fitted, suite, dataset, metric, n_splits):
    assert cli("run", str(EXAMPLE), "--like", suite, "--datasets", dataset).returncode == 0
    shown = " ".join(
        cli("compare", "ridge-elm", "--baseline", suite, "--against", "all", "--out", "out").stdout.split()
    )
    assert len(fitted) == n_splits
    stored = open_run(suite, baseline=True)
    assert f"by the test {metric}" in shown
    assert "not tuned alike" not in shown
    assert set(open_run("ridge-elm").scores.n_trials) == {stored.manifest.config.tuning["budget"]}
    table = Path("out/tables/main.md").read_text(encoding="utf-8")
    assert all(title in table for title in stored.titles.values())
    assert compiled_pages() == 1


@pytest.mark.slow
def test_a_table_of_99_sets_breaks_across_pages():
    elmbench.compare("baseline:uci121", methods="adaptive-elm,svm,random-forest", out="out")
    assert compiled_pages() >= 3


@pytest.mark.slow
def test_a_run_that_names_no_metric_is_judged_as_its_baseline_was(mirror, fitted):
    elmbench.run({"name": "mine", "datasets": ["keel_glass2"], "methods": ["elm"]})
    assert "by the test G-mean" in str(elmbench.compare("mine", "keel-imbalanced"))
    assert "by the test Cohen's kappa" in str(elmbench.compare("mine", "keel-imbalanced", metric="kappa"))
