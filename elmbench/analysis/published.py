"""The papers' tables as printed, and which of their cells cannot be right."""

import csv
from dataclasses import dataclass
from functools import cache

from elmbench.analysis.summary import Case, geometric_mean, summarise
from elmbench.experiment.stored import StoredRun
from elmbench.files import shipped


@dataclass(frozen=True)
class Printed:
    """One cell: its text in the paper, and why it cannot be right, if it cannot."""

    text: str
    misprint: str | None = None

    @property
    def value(self) -> float:
        return float(self.text)


def _rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(shipped("results", "published", name).read_text(encoding="utf-8").splitlines()))


@cache
def printed(paper: str, quantity: str) -> dict[tuple[Case, str], Printed]:
    """The paper's `mse`, `mse_std`, `seconds` or `n_neurons`, by case and method."""
    misprints = {
        (row["dataset"], row["method"]): row["reason"]
        for row in _rows("misprints.csv")
        if (row["paper"], row["quantity"]) == (paper, quantity)
    }
    return {
        (Case(row["dataset"]), row["method"]): Printed(row[quantity], misprints.get((row["dataset"], row["method"])))
        for row in _rows(f"{paper}.csv")
        if row[quantity]
    }


def ratios_to_printed(run: StoredRun, paper: str) -> dict[str, dict[Case, float]]:
    """For each method, its mean MSE over the printed one in each case. Misprinted cells are left out."""
    ours = summarise(run.scores, "mse")
    ratios: dict[str, dict[Case, float]] = {}
    for (case, method), cell in printed(paper, "mse").items():
        if (case, method) in ours and not cell.misprint:
            ratios.setdefault(method, {})[case] = ours[case, method]["mean"] / cell.value
    return ratios


def overall_ratios(run: StoredRun, paper: str) -> dict[str, float]:
    """The geometric mean of each method's `ratios_to_printed`."""
    return {method: geometric_mean(list(ratios.values())) for method, ratios in ratios_to_printed(run, paper).items()}
