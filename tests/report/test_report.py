import re
import runpy
from pathlib import Path

import pandas as pd
import pytest

import elmbench
from elmbench.files import shipped
from elmbench.report.figures.overall import cliques, pareto_front

pytestmark = pytest.mark.figures


@pytest.mark.slow
def test_the_stored_baseline_gives_a_whole_report_with_no_data(cli):
    assert cli("report", "trop").returncode == 0
    folder = Path("results/reports/trop")
    names = {"against-printed", "accuracy-time", "critical-difference", "per-split", "irrelevant-input", "loo-path"}
    assert {path.name for path in (folder / "figures").iterdir()} == {
        f"{name}.{kind}" for name in names for kind in ("png", "pdf")
    }
    html = (folder / "report.html").read_text()
    assert all(text in html for text in ("Table 2.", "first split of Auto Price", "as good as OP-ELM", "numpy"))
    assert html.index("not reproduced") < html.index("<img") < html.index("Table 1.")
    assert all(link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="([^"]*)', html))
    assert not Path("cache").exists()


@pytest.mark.slow
def test_names_stay_text_in_both_reports(cli):
    methods = [{"name": name, "method": "elm", "imputer": "mean"} for name in ("<script>", r"$\x$", "_a", "../x")]
    config = {"name": "<b>", "datasets": ["sines"], "missing": {"rates": [0, 0.1]}, "methods": methods}
    elmbench.run(config, repeats=2, out="a")
    assert cli("compare", "a", "--baseline", "a", "--against", "../x").returncode == 0
    reports = list(Path().rglob("report.html"))
    assert len(reports) == 2
    for path in reports:
        assert path.is_relative_to("a")
        assert "&lt;script&gt;" in path.read_text()
        assert not re.search("<script|<b>", path.read_text())
        assert (path.parent / "figures/missing-rate.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_stale_files_go_and_the_users_stay(fitted, write):
    elmbench.run({"datasets": ["sines"], "methods": ["op-elm"]}, repeats=1, out="a")
    write("a/figures/mine.png", "kept")
    elmbench.run({"datasets": ["sines"], "methods": ["ridge"]}, repeats=1, out="a")
    assert sorted(path.name for path in Path("a/figures").glob("*.png")) == [
        "mine.png",
        "per-split.png",
        "predicted-true.png",
    ]
    assert not Path("a/tables/neurons.md").exists()


def test_the_front_and_the_bars():
    assert pareto_front({"a": (1, 5), "b": (2, 6), "c": (3, 1), "d": (3, 2)}) == ["a", "c"]
    assert cliques(pd.Series([1.0, 1.5, 2.2, 4.0]), 1.0) == [(1.0, 1.5), (1.5, 2.2)]


@pytest.mark.slow
def test_a_run_without_a_success_still_reports(cli, monkeypatch):
    for ending, status in ((ZeroDivisionError, 1), (KeyboardInterrupt, 130)):

        def fail(*_, ending=ending):
            raise ending

        monkeypatch.setattr(elmbench.ELMRegressor, "fit", fail)
        assert cli("run", "quick", "--methods", "elm", "--out", str(status)).returncode == status
        assert [cli(command, str(status)).returncode for command in ("report", "audit")] == [0, 0]
        assert cli("compare", str(status), "--baseline", "trop", "--fail-if-worse").returncode == 1


def test_the_stored_illustration_is_what_the_code_gives():
    fitted = runpy.run_path(str(shipped("benchmarks", "illustration.py")))["irrelevant_input"]()
    stored = pd.read_csv(shipped("results", "illustrations", "irrelevant-input.csv"))
    errors = [table.drop(columns=["x", "y"]).sub(table.y, axis=0).pow(2).mean() for table in (fitted, stored)]
    pd.testing.assert_series_equal(*errors, rtol=0.02)
