"""scores.csv: one row a fit."""

import math
from collections.abc import Iterable
from io import StringIO

import pandas as pd

from elmbench.experiment.manifest import machine_id
from elmbench.experiment.outcome import STATUSES, Outcome
from elmbench.experiment.plan import Fit
from elmbench.files import csv_text, from_csv_text

#: A case is one column of a table; with the method and the repeat it names a fit.
CASE = ["dataset", "missing_mechanism", "missing_rate"]
MECHANISMS = ["none", "mcar", "mar", "mnar"]
KEY = [*CASE, "method", "repeat"]
_REQUIRED = [*KEY, "status", "mse", "fit_seconds", "predict_seconds", "n_neurons"]
COLUMNS = [
    *_REQUIRED,
    "mse_standardized",
    "mae",
    "r2",
    "accuracy",
    "log_loss",
    "n_secondary",
    "tuned",
    "machine",
    "message",
]
_TEXT = ["dataset", "missing_mechanism", "method", "status", "tuned", "machine", "message"]
_TYPES = dict.fromkeys(COLUMNS, "float64") | dict.fromkeys(_TEXT, "str") | {"repeat": "int64"}


def build_scores(results: Iterable[tuple[Fit, Outcome]]) -> pd.DataFrame:
    rows = [
        {
            "dataset": fit.dataset,
            "missing_mechanism": fit.trial.mechanism,
            "missing_rate": fit.trial.rate,
            "method": fit.recipe.name,
            "repeat": fit.trial.repeat,
            "status": outcome.status,
            "machine": machine_id(outcome),
            "message": outcome.message,
            **outcome.values,
        }
        for fit, outcome in results
    ]
    scores = pd.DataFrame([{"tuned": "", **row} for row in rows], columns=COLUMNS).astype(_TYPES)
    seconds = ["fit_seconds", "predict_seconds"]
    scores[seconds] = scores[seconds].round(7)
    return scores.sort_values(KEY, ignore_index=True)


def format_scores(scores: pd.DataFrame) -> str:
    safe = scores.assign(**{column: scores[column].map(csv_text) for column in _TEXT})
    return safe.to_csv(index=False, lineterminator="\n")


def parse_scores(text: str) -> pd.DataFrame:
    """The inverse of `format_scores`. Raises `ValueError`, naming the fault, for a damaged file."""
    cells = pd.read_csv(StringIO(text), dtype=str, keep_default_na=False)
    if absent := [column for column in _REQUIRED if column not in cells]:
        raise ValueError(f"it has no column {absent[0]!r}")
    cells = cells.reindex(columns=COLUMNS).fillna("")
    scores = pd.DataFrame({column: _parse_column(cells[column]) for column in COLUMNS}).astype(_TYPES)
    done = scores.status == "ok"
    needed = scores[["fit_seconds", "predict_seconds"]].assign(score=scores.mse.fillna(scores.accuracy))
    faults = {
        "has an unknown status": ~scores.status.isin(STATUSES),
        "has an unknown missing_mechanism": ~scores.missing_mechanism.isin(MECHANISMS),
        "repeats an earlier fit": scores.duplicated(KEY),
        "is ok but lacks a score or a time": done & ~(needed.ge(0) & needed.lt(math.inf)).all(axis=1),
    }
    for fault, rows in faults.items():
        if rows.any():
            raise ValueError(f"line {rows.idxmax() + 2} {fault}")
    return scores


def _parse_column(cells: pd.Series) -> list[object]:
    if cells.name in _TEXT:
        return [from_csv_text(cell) for cell in cells]
    values: list[object] = []
    for line, cell in enumerate(cells, 2):
        try:
            values.append(int(cell) if cells.name == "repeat" else float(cell or "nan"))
        except ValueError:
            raise ValueError(f"line {line} has {cell!r} for {cells.name}") from None
    return values
