"""The rows under a comparison's main table."""

import pytest
from scipy.stats import friedmanchisquare

import elmbench
from elmbench.analysis.compare import compare
from elmbench.report.tables.main import MainTable
from elmbench.results.baselines import open_run

METHODS = ["trop-elm", "op-elm", "gp"]


def footer(metric):
    comparison = compare(open_run("baseline:trop"), methods=METHODS, metrics=[metric])
    table = MainTable(comparison, comparison.measures[0]).scores("main")
    return {row[0].text: row[1:] for row in table.rows[-table.footer :]}, " ".join(table.notes)


def test_means_wins_by_means_and_friedman_s_test():
    means = elmbench.compare("baseline:trop", methods=METHODS, metric="r2").means.pivot(
        index="dataset", columns="method", values="mean"
    )[METHODS]
    rows, notes = footer("r2")
    assert [cell.value for cell in rows["Mean"]] == pytest.approx(means.mean().tolist())
    wins = [(means["trop-elm"] > means[rival]).sum() for rival in METHODS[1:]]
    assert [cell.text for cell in rows["W/T/L by means"]] == ["", *(f"{won}/0/{11 - won}" for won in wins)]
    assert f"p = {friedmanchisquare(*means.T.to_numpy()).pvalue:.2g}." in notes


def test_errors_in_different_units_are_not_averaged():
    rows, _ = footer("mse")
    assert list(rows) == ["W/T/L", "W/T/L by means", "Mean rank"]
    means = open_run("baseline:trop").scores.pivot_table("mse", "dataset", "method")
    won = (means["trop-elm"] < means["gp"]).sum()
    assert rows["W/T/L by means"][2].text == f"{won}/0/{11 - won}"
