import csv
from dataclasses import replace
from io import StringIO
from pathlib import Path

import pytest
from rich.console import Console

import elmbench
from elmbench.files import shipped
from elmbench.report.formats.text import print_table, to_csv, to_markdown
from elmbench.report.table import format_number
from elmbench.report.tables.run import run_tables
from elmbench.results.stored import read_run

NAMES = ["<script>", "a_b%&", "a|b", "[red]x", "=1+1", "../x", r"\input{x}$^~#", "NA", "007", "'λ*", "ν≤ℓ é 中--"]


@pytest.fixture
def run(fitted):
    methods = [{"name": name, "method": "elm", "params": {"n_neurons": i + 1}} for i, name in enumerate(NAMES)]
    elmbench.run({"name": "../x", "datasets": ["sines"], "methods": methods}, repeats=3)
    [folder] = Path("results/runs").iterdir()
    return read_run(folder)


def table(run, name):
    return next(table for table in run_tables(run) if table.name == name)


def on_terminal(table):
    console = Console(file=StringIO(), width=80)
    print_table(table, console)
    return console.file.getvalue()


def test_cells_are_the_statistics_of_the_scores(run):
    mse = run.scores.groupby("method").mse
    means = mse.mean()[NAMES]
    for name, statistics in {"mse": (means, mse.std(ddof=1)), "mse-robust": (mse.median(), mse.max())}.items():
        expected = [statistic[method] for method in NAMES for statistic in statistics]
        assert [row[2].value for row in table(run, name).rows] == pytest.approx(expected)
    assert [row[0].text for row in table(run, "mse").rows if row[2].best] == [means.idxmin()]


def test_a_cell_says_when_it_rests_on_fewer_splits(run):
    run.scores.loc[(run.scores.method == "NA") & (run.scores.repeat == 0), "status"] = "failed"
    run.scores.loc[run.scores.method == "007", "status"] = "timeout"
    cells = {row[0].text: row[2].text for row in table(run, "mse").rows}
    assert cells["NA"].endswith("(n=2)")
    assert "remarks,,NA: n=2" in to_csv(table(run, "mse"))
    assert cells["007"] == "timeout"


def test_times_from_another_kind_of_machine_are_pointed_out(run):
    moved = run.scores.assign(machine=run.scores.machine.mask(run.scores.method == "007", "another"))
    notes = [
        {note for table in run_tables(stored) for note in table.notes} for stored in (run, replace(run, scores=moved))
    ]
    assert notes[1] - notes[0] == {"Timed on another kind of machine, in all or some fits: 007."}


def test_names_stay_text(run):
    assert sorted(set(run.scores.method)) == sorted(NAMES)
    mse = table(run, "mse")
    assert all(name in on_terminal(mse) for name in NAMES)
    markdown = to_markdown(mse)
    assert all(text in markdown for text in ("&lt;script&gt;", r"a\|b", r"\[red\]x", r"a\_b%&amp;"))
    for text in (to_csv(mse), (run.folder / "scores.csv").read_text()):
        cells = [cell for row in csv.reader(StringIO(text)) for cell in row]
        assert "'=1+1" in cells
        assert not any(cell.startswith("=") for cell in cells)


def test_the_papers_tables_are_whole_at_80_columns():
    for shown in run_tables(read_run(shipped("results", "baselines", "trop"))):
        text = on_terminal(shown)
        assert max(map(len, text.splitlines())) <= 80
        assert all(cell.text in text for row in shown.rows for cell in row)


@pytest.mark.parametrize(
    ("value", "text"), [(4.567, "4.57"), (999.7, "1.00e3"), (2.7e-8, "2.70e-8"), (0.09996, "0.100"), (0, "0")]
)
def test_numbers(value, text):
    assert format_number(value) == text
