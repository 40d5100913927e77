"""Each printed cell beside ours, and how far apart they are."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt

import pandas as pd

from elmbench.analysis.papers.published import Printed, about, on_papers_data, printed
from elmbench.analysis.papers.spread import PAPER_SPLITS
from elmbench.analysis.summary import Summary, summarise
from elmbench.data.case import Case
from elmbench.data.corruptions.kinds import MISSING
from elmbench.results.stored import StoredRun


@dataclass(frozen=True)
class Gap:
    """`errors` is ours less theirs, in standard errors of that difference, where that means something."""

    case: Case
    method: str
    theirs: Printed
    ours: float
    splits: int
    errors: float | None


def gaps(run: StoredRun, paper: str) -> dict[str, list[Gap]]:
    """By the paper's quantities, for the cells that the run has."""
    run = on_papers_data(run)
    mse = summarise(run.scores, about(paper)["metric"])
    ours = {
        "mse": mse,
        "mse_std": mse,
        "seconds": summarise(run.scores, "fit_seconds"),
        "n_neurons": summarise(run.scores, "n_neurons"),
        **mask_counts(run),
    }
    return {quantity: found for quantity, summary in ours.items() if (found := list(_gaps(paper, quantity, summary)))}


def mask_counts(run: StoredRun) -> dict[str, Summary]:
    """Incomplete rows, complete rows and missing cells of the masks really drawn, over the whole table."""
    counts: dict[str, Summary] = {"incomplete_rows": {}, "complete_rows": {}, "missing_entries": {}}
    for case in run.cases:
        dataset = run.manifest.datasets[case.dataset]
        if masks := dataset.corruptions.get(case.corruption_level(MISSING).name):
            drawn = pd.DataFrame([mask.counts for mask in masks.values()])
            complete = dataset.rows - drawn.incomplete_rows
            for summary, values in zip(
                counts.values(), (drawn.incomplete_rows, complete, drawn.missing_cells), strict=True
            ):
                summary[case, ""] = {"mean": values.mean(), "std": values.std(), "count": len(values)}
    return counts


def _gaps(paper: str, quantity: str, summary: Summary) -> Iterator[Gap]:
    for (case, method), cell in printed(paper, quantity).items():
        if row := summary.get((case, method)):
            value = row["std" if quantity == "mse_std" else "mean"]
            # Times come from another machine, so only their ratio says anything.
            error = (
                _standard_error(paper, quantity, (case, method), row)
                if quantity != "seconds" and row["count"] > 1
                else None
            )
            yield Gap(
                case,
                method,
                cell,
                value,
                int(row["count"]),
                (value - cell.value) / sqrt(error**2 + cell.last_digit**2 / 12) if error is not None else None,
            )


def _standard_error(paper: str, quantity: str, key: tuple[Case, str], ours: dict[str, float]) -> float:
    """Of the difference. Given the data, splits are independent draws, so no correction for overlap applies.

    Where the paper prints no credible deviation, ours stands in; where it prints none at all, it had one split.
    """
    deviation = printed(paper, "mse_std").get(key) if quantity in ("mse", "mse_std") else None
    theirs = deviation.value if deviation and not deviation.misprint else ours["std"]
    splits = PAPER_SPLITS if printed(paper, "mse_std") else 1
    if quantity == "mse_std":
        return sqrt(ours["std"] ** 2 / (2 * ours["count"] - 2) + theirs**2 / (2 * splits - 2))
    return sqrt(ours["std"] ** 2 / ours["count"] + theirs**2 / splits)
