"""Which files a run's report can have, so that its folder is checked before any fit."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from elmbench.data.task import REGRESSION
from elmbench.files import Place
from elmbench.results.metrics import METRICS, own_metric, short_name
from elmbench.writing.writer import Writer

#: The names that a run's tables and figures can have, but for the metrics' tables. A test holds the reports to them.
_TABLES = (
    "audit-.+|overview(-.+)?|columns|competitions|confusion|datasets|masks|mse-paper|mse-robust|neurons|noise|"
    "published-forecasts|ranking|target|time|predict-time|update-time|tuned|tuning"
)
_FIGURES = (
    "noise-.+|sweep-.+|accuracy-time|against-printed|critical-difference|forecasts|horizons|irrelevant-input|loo-path|"
    "missing-rate|missing-rate-mean|over-time|per-split|predicted-true"
)


def report_writer(overwrite: bool = False, inputs: Sequence[Place] = ()) -> Writer:
    """`run`, `score` and `report` write the same report, so each recognises that of the others."""
    return Writer("report", overwrite, inputs)


def check_report_folder(folder: Path, writer: Writer, metrics: Collection[str]) -> None:
    """Before there are scores: refuse any file in the folder that their report might have to replace."""
    present = [path.relative_to(folder).as_posix() for path in folder.glob("[tf]*/*")]
    in_the_way = [name for name in present if may_be_in_report(name, metrics)]
    writer.check_within(folder, ["report.html", "tables/time.md", "figures/per-split.png", *in_the_way])


def may_be_in_report(name: str, metrics: Collection[str] = ()) -> bool:
    """For a path from the report's folder. `metrics` has the config's, among which may be the user's own."""
    own = [own_metric(short_name(metric), REGRESSION, False) for metric in metrics]
    tables = "|".join([_TABLES, *(re.escape(metric.slug) for metric in (*METRICS.values(), *own))])
    return bool(re.fullmatch(rf"report\.html|tables/({tables})\.(md|csv|tex)|figures/({_FIGURES})\.(png|pdf)", name))
