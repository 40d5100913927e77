"""The tables that only series and streams have."""

from elmbench.analysis.papers.forecasts import CITATION, REFERENCE, beside_published
from elmbench.analysis.summary import geometric_mean
from elmbench.report.table import Cell, Table, count
from elmbench.report.tables.grid import Grid
from elmbench.results.stored import StoredRun


def series_tables(run: StoredRun) -> list[Table]:
    return [table for table in (_updates(run), _published(run)) if table.rows]


def _updates(run: StoredRun) -> Table:
    blocks = sorted({dataset.block for dataset in run.manifest.datasets.values()} - {0})
    fits = run.scores[run.scores.update_seconds.notna()]
    if fits.empty:
        return Table("update-time", "", [], [])
    title = f"Mean seconds to learn one block of {' or '.join(map(str, blocks))} row(s)"
    return Grid(run.restricted_to(fits)).table("update-time", title, "update_seconds", {"": "mean"})


def _published(run: StoredRun) -> Table:
    ours, theirs = beside_published(run)
    ratios = {run.titles[method]: column for method, column in ours.items()}
    ratios |= {f"{method} (published)": column for method, column in theirs.items()}
    rows = [
        [Cell(label), Cell(f"{geometric_mean(column):.3f}", geometric_mean(column)), count(int((column < 1).sum()))]
        for label, column in sorted(ratios.items(), key=lambda pair: geometric_mean(pair[1]))
        if len(column)
    ]
    notes = [
        f"Geometric means over {len(ours)} series. Published: recomputed from the forecasts that {CITATION} stored, "
        "over ten seeds. Their networks had the last 48 values as they are, and no calendar."
    ]
    header = ["Method", f"RMSE ÷ the published {REFERENCE}'s", "Series where it is lower"]
    return Table("published-forecasts", "One step ahead, beside the published errors", header, rows, notes)
