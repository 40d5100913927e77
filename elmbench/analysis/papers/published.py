"""The papers' tables as printed, and which of their cells cannot be right."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from itertools import product
from typing import Any, get_args

from elmbench.analysis.summary import geometric_mean, summarise
from elmbench.config.fields import Paper
from elmbench.config.yaml_loader import load_yaml
from elmbench.data.case import Case
from elmbench.files import shipped
from elmbench.results.stored import StoredRun

PAPERS: tuple[str, ...] = get_args(Paper)


@dataclass(frozen=True)
class Printed:
    """One cell: its text in the paper; if it cannot be right, why, and what was probably meant."""

    text: str
    misprint: str | None = None
    mended: str | None = None

    @property
    def credible(self) -> "Printed | None":
        """Itself, or for a misprint its mended value if there is one."""
        if not self.misprint:
            return self
        return Printed(self.mended) if self.mended else None

    @property
    def value(self) -> float:
        return float(self.text)

    @property
    def last_digit(self) -> float:
        """The unit to which it was rounded."""
        return 10.0 ** int(Decimal(self.text).as_tuple().exponent)


@cache
def about(paper: str) -> dict[str, Any]:
    """The paper's citation, metric, misprints and claims."""
    return dict(load_yaml(shipped("results", "published", f"{paper}.yaml"))[0])


@cache
def printed(paper: str, quantity: str) -> dict[tuple[Case, str], Printed]:
    """The paper's cells of one quantity, by case and method. A cell that is of no method has the method ""."""
    facts, cells = about(paper), {}
    for row in csv.DictReader(shipped("results", "published", f"{paper}.csv").read_text(encoding="utf-8").splitlines()):
        rate = float(row.get("missing_rate", 0))
        for method, text in _cells(row, quantity, facts.get("columns", {})):
            place = (row["dataset"], rate, method, quantity)
            cell = Printed(text)
            for m in facts["misprints"]:
                if (m["dataset"], m.get("rate", 0), m.get("method", ""), m["quantity"]) == place:
                    cell = Printed(text, m["reason"], m.get("mended"))
            datasets = facts.get("datasets", {}).get(row["dataset"], [row["dataset"]])
            for dataset, reading in product(datasets, facts.get("methods", {}).get(method, [method])):
                cells[Case(dataset, "mcar" if rate else "none", rate), reading] = cell
    return cells


def _cells(row: dict[str, str], quantity: str, columns: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if row.get(quantity):
        yield row.get("method", ""), row[quantity]
    for column, meaning in columns.items():
        if meaning["quantity"] == quantity:
            yield from ((method, row[column]) for method in meaning["methods"])


def on_papers_data(run: StoredRun) -> StoredRun:
    """Without users' files, which may bear the name of one of the papers' data sets."""
    own = [name for name, dataset in run.manifest.datasets.items() if dataset.own]
    return replace(run, scores=run.scores[~run.scores.dataset.isin(own)])


def paper_cases(paper: str) -> list[Case]:
    return list(dict.fromkeys(case for case, _ in printed(paper, "mse")))


def ratios_to_printed(run: StoredRun, paper: str) -> dict[str, dict[Case, float]]:
    """For each method, its mean MSE over the printed one in each case. Misprinted cells are left out."""
    ours = summarise(on_papers_data(run).scores, about(paper)["metric"])
    ratios: dict[str, dict[Case, float]] = {}
    for (case, method), cell in printed(paper, "mse").items():
        if (case, method) in ours and not cell.misprint:
            ratios.setdefault(method, {})[case] = ours[case, method]["mean"] / cell.value
    return ratios


def overall_ratios(run: StoredRun, paper: str) -> dict[str, float]:
    """The geometric mean of each method's `ratios_to_printed`."""
    return {method: geometric_mean(list(ratios.values())) for method, ratios in ratios_to_printed(run, paper).items()}
