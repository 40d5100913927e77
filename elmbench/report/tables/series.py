"""The tables that only series and streams have."""

import numpy as np

from elmbench.analysis.papers import competitions
from elmbench.analysis.papers.competitions import Entrant, entrants
from elmbench.analysis.papers.forecasts import CITATION, REFERENCE, beside_published
from elmbench.analysis.summary import geometric_mean
from elmbench.errors import counted
from elmbench.report.table import Cell, Table, count
from elmbench.report.tables.grid import Grid
from elmbench.results.stored import StoredRun

#: Of the published forecasters, a table shows so many leaders, and those without pretraining.
_LEADERS, _CLASSICS = 5, ("auto_theta", "auto_ets", "auto_arima", competitions.NAIVE)


def series_tables(run: StoredRun) -> list[Table]:
    return [table for table in (_updates(run), _published(run), competitions_table(run)) if table.rows]


def competitions_table(run: StoredRun) -> Table:
    if not (found := entrants(run)):
        return Table("competitions", "", [], [])
    theirs = [it for it in found if it.published]
    shown = [
        it
        for it in found
        if not it.published or any(it is best for best in theirs[:_LEADERS]) or it.method in _CLASSICS
    ]
    names = found[0].ratios.index
    columns: dict[str, tuple[str, str | tuple[str, ...]]] = {"MASE": ("seasonal_mase", "")}
    if 0 < names.str.startswith("m3").sum() < len(names):
        columns |= {"MASE, M3": ("seasonal_mase", "m3"), "MASE, others": ("seasonal_mase", ("m1", "tourism"))}
    columns["WQL"] = ("wql", "")
    rows = []
    for it in shown:
        label = (
            f"{it.method} (published{', trained on these' * it.has_seen_them})"
            if it.published
            else run.titles[it.method]
        )
        means = [it.mean(*column) for column in columns.values()]
        rows.append(
            [Cell(label), count(_place(it, theirs)), *(Cell() if np.isnan(m) else Cell(f"{m:.3f}", m) for m in means)]
        )
    notes = [
        f"Geometric means over {counted(len(names), 'data set')} of the seasonal MASE and the weighted quantile loss "
        "(WQL), each divided by that of the published seasonal naive forecast.",
        f"Published: {len(theirs)} models in the benchmark library fev by {competitions.CITATION}, not run here; the "
        "best and the classical ones are shown. Each other method is placed alone among them, by the MASE.",
        "The published models see one series at a time. A method that learns from all series also sees the others' "
        "training values, some of which are later in the calendar.",
    ]
    return Table("competitions", "Beside the published models", ["Method", "Place", *columns], rows, notes)


def competition_findings(run: StoredRun, method: str) -> list[str]:
    found = entrants(run)
    theirs = [it for it in found if it.published]
    return [
        f"Beside {len(theirs)} published models, {run.titles[method]} takes place {_place(it, theirs)} by the seasonal "
        f"MASE on {counted(len(it.ratios), 'data set')}."
        for it in found
        if it.method == method and not it.published
    ]


def _place(entrant: Entrant, published: list[Entrant]) -> int:
    """Rounded as the published scores are, so that the same forecast ties."""
    return 1 + sum(round(it.mean("seasonal_mase"), 4) < round(entrant.mean("seasonal_mase"), 4) for it in published)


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
