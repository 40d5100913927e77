"""`predict --plot`: a model's forecasts after the history that they were made from."""

from pathlib import Path

import numpy as np
import pandas as pd

from elmbench.errors import InputError
from elmbench.notices import log
from elmbench.problems.series.future import Future
from elmbench.report.figures import draw_forecasts
from elmbench.report.figures.forecast import Panel
from elmbench.results.forecasts import SHOWN_STEPS
from elmbench.results.manifest import Axes

#: Of more series, the first so many are drawn.
_MOST_SERIES = 6
#: The history is so many times as long as the longest horizon, within the second number of steps and `SHOWN_STEPS`.
_HORIZONS_OF_HISTORY, _FEWEST_STEPS = 5, 40


def picture_format(path: Path) -> str:
    if (kind := path.suffix.lower().removeprefix(".")) not in ("png", "pdf"):
        raise InputError(f"a figure's name ends in .png or .pdf, and {path.name} does not")
    return kind


def forecast_picture(table: pd.DataFrame, future: Future, method: str, level: float | None, kind: str) -> bytes:
    """`table` has the forecasts of this `future`."""
    series, settings = future.dataset, future.dataset.settings
    axes = Axes(time=settings.time_name, target=series.target_name, has_dates=settings.clock.unit != "number")
    rows = np.full((len(series.y), 5), np.nan)
    rows[:, 0], rows[:, 1] = series.moments, series.y
    width = 1 if level is None else 3
    rows[future.targets[future.wanted], 2 : 2 + width] = table.iloc[:, -width:]
    n_steps = min(max(_HORIZONS_OF_HISTORY * max(settings.horizons), _FEWEST_STEPS), SHOWN_STEPS)
    if len(future.origins) > _MOST_SERIES:
        log.warning(
            "the figure shows the first %d of %d series; to draw others, predict from a file of those",
            _MOST_SERIES,
            len(future.origins),
        )
    shown = []
    for origin in future.origins[:_MOST_SERIES]:
        number = series.numbers[origin]
        own = np.flatnonzero((series.numbers == number) & (series.times > series.times[origin] - n_steps))
        title = str(series.labels[number]) if series.labels else ""
        shown.append(Panel(title, rows[own[np.argsort(series.times[own])]], axes))
    return bytes(getattr(draw_forecasts(shown, method, level), kind))
