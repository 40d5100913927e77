"""The forecasts that a run keeps for its figure: rows of time, true value, forecast, lower and upper bound."""

from collections.abc import Iterable

import numpy as np

from elmbench.solvers.arrays import Array

SHOWN_STEPS = 150


def forecasts_text(rows: Array) -> str:
    """From an array (n, 5), in which NaN stands for no forecast or no bound."""
    return " ".join(f"{time:.13g}>" + ">".join(f"{it:.7g}" for it in values) for time, *values in rows.tolist())


def parse_forecasts(text: str) -> Array:
    return np.array(text.replace(">", " ").split(), dtype=np.float64).reshape(-1, 5)


def joined_forecasts(windows: Iterable[str]) -> str:
    """Of consecutive test windows. A later one repeats the earlier values as its history, without their forecasts."""
    rows: dict[float, Array] = {}
    for row in parse_forecasts(" ".join(windows)):
        if row[0] not in rows or not np.isnan(row[2]):
            rows[row[0]] = row
    return forecasts_text(np.array([rows[time] for time in sorted(rows)[-SHOWN_STEPS:]]))
