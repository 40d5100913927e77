import shutil
import subprocess
from pathlib import Path

import pytest

from elmbench.files import shipped
from elmbench.report.formats.latex import to_latex
from elmbench.report.table import WORSE, Cell, Table, mean_and_sd, number
from elmbench.report.tables.audit import claim_tables
from elmbench.report.tables.run import run_tables
from elmbench.results.stored import read_run

NAMES = ["<script>", "a_b%&", "a|b", "[red]x", r"\input{x}$^~#", "'λ*", "ν≤ℓ é 中--", "1e-4", "W" * 120, "文" * 30]


def scores(*cells, **more):
    header = ["Data set", *(f"M{i}" for i in range(len(cells)))]
    return Table("main", "Scores", header, [[Cell("1e-4"), *cells]], **more)


@pytest.mark.parametrize(
    ("mean", "sd", "text"),
    [
        (4.541, 0.213, "4.54 ± 0.21"),
        (1.712e-4, 4.1e-6, "(1.71 ± 0.04)e-4"),
        (34.9, 142.7, "35 ± 143"),
        (0.954, 0.0003, "0.9540 ± 0.0003"),
        (0.001, 0.05, "0.0010 ± 0.0500"),
        (0, 0, "0.00 ± 0.00"),
        (2.5, float("nan"), "2.50"),
    ],
)
def test_a_deviation_has_its_means_decimals(mean, sd, text):
    assert mean_and_sd(mean, sd).text == text


def test_numbers_are_set_as_journals_do_and_names_are_not():
    code = to_latex(scores(number(-2.7e-8), mean_and_sd(9.2e6, 2.8e6, WORSE)), label_prefix="my run-")
    assert r"1e-4 & $-$2.70${\times}10^{-8}$ & (9.20\,$\pm$\,2.80)${\times}10^{6}$\,$\downarrow$ \\" in code
    assert r"\label{tab:my-run-main}" in code
    assert r"\toprule" not in code


def test_a_row_states_its_power_of_ten_once():
    cells = [mean_and_sd(2.7e-8, 1e-9), mean_and_sd(3.1e-7, 1e-8), mean_and_sd(2.9e-8, 2e-9)]
    code = to_latex(scores(*cells, rows_share_units=True), booktabs=True)
    assert r"1e-4 ($\times10^{-8}$) & 2.70\,$\pm$\,0.10 & 31.0\,$\pm$\,1.0 & 2.90\,$\pm$\,0.20 \\" in code
    assert r"\toprule" in code


def test_only_a_wide_table_spans_both_columns():
    assert [r"{table*}" in to_latex(scores(*[number(1.5)] * n)) for n in (3, 20)] == [False, True]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("options", ["", "twocolumn"])
@pytest.mark.slow
def test_tables_compile_and_fit_the_page(options):
    runs = [read_run(shipped("results", "baselines", name)) for name in ("trop", "multi", "robustness")]
    tables = [table for run in runs for table in run_tables(run)] + [*claim_tables(runs[0], "trop-elm-2011")]
    rows = [[Cell(name), *[mean_and_sd(1e9, 1e8)] * len(NAMES)] for name in NAMES]
    tables.append(Table("names", " ".join(NAMES[:8]), ["Name", *NAMES], rows, NAMES[:8]))
    body = "\\clearpage\n".join(to_latex(table, label_prefix=str(i)) for i, table in enumerate(tables))
    Path("all.tex").write_text(
        rf"\documentclass[{options}]{{article}}\begin{{document}}{body}\end{{document}}", "utf-8"
    )
    command = ["pdflatex", "-halt-on-error", "all.tex"]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", stdin=subprocess.DEVNULL)
    assert result.returncode == 0, result.stdout
    assert "Overfull" not in result.stdout
    assert "too large" not in result.stdout
