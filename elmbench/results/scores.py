"""scores.csv: one row a fit."""

import math
from collections.abc import Collection, Iterable, Mapping
from io import StringIO
from operator import itemgetter
from typing import Any

import pandas as pd

from elmbench.data.case import Case
from elmbench.data.corruptions.kinds import AXES, NONE, kinds_along
from elmbench.data.task import CLASSIFICATION, REGRESSION
from elmbench.files import csv_text
from elmbench.migrations.runs import with_later_columns
from elmbench.results.manifest import OWN_MACHINE
from elmbench.results.metrics import METRICS
from elmbench.results.totals import totals_kind
from elmbench.results.trace import Trace

STATUSES = ("ok", "failed", "timeout", "skipped")

#: With the method and the repeat, a case names a fit.
CASE = list(Case._fields)
KEY = [*CASE, "method", "repeat"]
SECONDS = ["fit_seconds", "predict_seconds"]

_REQUIRED = [*KEY, "status", "mse", *SECONDS, "n_neurons"]
#: Of a tuned method: the settings that it tried, those of them that failed, and its time before the final fit.
SEARCH = ["n_trials", "n_failed_trials", "tune_seconds"]
_TOTALS = ["confusion", "sums"]
_OF_THE_MODEL = [*SECONDS, "update_seconds", "n_neurons", "n_secondary", "tuned", *SEARCH]
COLUMNS = [*KEY, "status", *METRICS, *_OF_THE_MODEL, "machine", "message", "round", *_TOTALS, "trace"]

_TEXT = [
    "dataset",
    *(axis.kind_column for axis in AXES),
    "method",
    "status",
    "tuned",
    "machine",
    "message",
    *_TOTALS,
    "trace",
]
_WHOLE = ["repeat", "horizon"]
_TYPES = dict.fromkeys(COLUMNS, "float64") | dict.fromkeys(_TEXT, "str") | dict.fromkeys(_WHOLE, "int64")


def scores_from(rows: Iterable[Mapping[str, Any]], own: Collection[str] = ()) -> pd.DataFrame:
    """The table of these fits, sorted, with last columns for the run's `own` scores. An absent number is NaN."""
    absent = {"horizon": 0, **dict.fromkeys(["tuned", "trace", *_TOTALS], "")}
    fits = sorted(({**absent, **row} for row in rows), key=itemgetter(*KEY))
    scores = _typed({column: [fit.get(column) for fit in fits] for column in (*COLUMNS, *own)})
    return scores.assign(**{column: scores[column].round(7) for column in (*SECONDS, "tune_seconds", "update_seconds")})


def _typed(columns: Mapping[str, list[Any]]) -> pd.DataFrame:
    return pd.DataFrame(
        {name: pd.Series(values, dtype=_TYPES.get(name, "float64")) for name, values in columns.items()}
    )


def case_column(scores: pd.DataFrame) -> pd.Series:
    """Each row's `Case`."""
    return pd.Series(
        list(map(Case._make, zip(*(scores[key].tolist() for key in CASE), strict=True))), scores.index, dtype=object
    )


def failures(scores: pd.DataFrame) -> list[str]:
    """A line for each method whose fits failed or timed out."""
    failed = scores[scores.status.isin(["failed", "timeout"])]
    return [
        f"{status}: {len(fits)} fit(s) of {method}, the first on {fits.dataset.iloc[0]}: {fits.message.iloc[0]}"
        for (method, status), fits in failed.groupby(["method", "status"])
    ]


def format_scores(scores: pd.DataFrame) -> str:
    safe = scores.assign(**{column: scores[column].map(_escaped) for column in _TEXT})
    return safe.to_csv(index=False, lineterminator="\n")


def _escaped(text: str) -> str:
    """Reading takes one apostrophe off, so text that begins with its own gets another."""
    return f"'{text}" if text.startswith("'") else csv_text(text)


def parse_scores(text: str, own: Collection[str] = ()) -> pd.DataFrame:
    """The inverse of `format_scores`. Raises `ValueError`, naming the fault, for a damaged file."""
    if text and "," not in text.partition("\n")[0]:
        raise ValueError("its columns are not separated by commas, as when a spreadsheet has saved it again")
    cells = with_later_columns(pd.read_csv(StringIO(text), dtype=object, keep_default_na=False))
    if absent := [column for column in (*_REQUIRED, *own) if column not in cells]:
        raise ValueError(f"it has no column {absent[0]!r}")
    later = [metric for name, metric in METRICS.items() if metric.from_totals and name not in cells]
    cells = cells.fillna("").reindex(columns=[*COLUMNS, *own], fill_value="")
    scores = _typed({column: _parse_column(cells[column]) for column in cells})
    all_totals = {task: _parse_each(scores, *totals_kind(task)) for task in (REGRESSION, CLASSIFICATION)}
    _parse_each(scores, "trace", Trace)
    for metric in later:  # it came after this run was stored
        values = {place: metric.compute(totals) for place, totals in all_totals[metric.task].items()}
        scores[metric.name] = pd.Series(values, dtype="float64")
    seconds = scores[SECONDS].fillna(0).where(scores.machine == OWN_MACHINE, scores[SECONDS], axis=0)
    needed = seconds.assign(score=scores.mse.fillna(scores.accuracy))
    faults = {
        "has an unknown status": ~scores.status.isin(STATUSES),
        "repeats an earlier fit": scores.duplicated(KEY),
        "is ok but lacks a score or a time": scores.status.eq("ok") & ~(needed.ge(0) & needed.lt(math.inf)).all(axis=1),
    }
    for axis in AXES:
        faults[f"has an unknown {axis.kind_column}"] = ~scores[axis.kind_column].isin([NONE, *kinds_along(axis)])
    for fault, rows in faults.items():
        if rows.any():
            raise ValueError(f"line {rows.idxmax() + 2} {fault}")
    return scores


def _parse_each(scores: pd.DataFrame, column: str, kind: Any) -> dict[int, Any]:
    """The totals or traces in a column, by the place of each fit that has one."""
    parsed = {}
    for place, text in scores[column][scores[column] != ""].items():
        try:
            parsed[place] = kind.parse(text)
        except (ValueError, IndexError):
            raise ValueError(f"line {place + 2} has {text!r:.40} for {column}") from None
    return parsed


def _parse_column(cells: pd.Series) -> list[object]:
    if cells.name in _TEXT:
        return [cell.removeprefix("'") for cell in cells.tolist()]
    values: list[object] = []
    is_whole = cells.name in _WHOLE
    for line, cell in enumerate(cells.tolist(), 2):
        try:
            values.append(int(cell) if is_whole else float(cell or "nan"))
        except ValueError:
            raise ValueError(f"line {line} has {cell!r} for {cells.name}") from None
    return values
