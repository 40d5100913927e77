"""Series that have not yet shown a whole season. Their errors are larger, so they get intervals of their own."""

from dataclasses import replace

import numpy as np

from elmbench.problems.series.training import FEWEST_WINDOWS
from elmbench.problems.series.windows import Lagged, Windows
from elmbench.solvers.arrays import Indices, Mask

#: With fewer values, a series gets no interval at all.
FEWEST_VALUES = 3
_PIECES = 300


def are_short(windows: Windows, origins: Indices) -> Mask:
    """Which of several series have at most a season of values at these origins (b,)."""
    return (windows.ages[origins] < windows.settings.season) & (windows.scaling.scale is None)


def cut_short(table: Lagged) -> Lagged | None:
    """Some of a table's rows, as if each one's series had begun at most a season before its origin.

    None for a single series, or if the season is too short for that.
    """
    windows, rng = table.windows, np.random.RandomState(0)
    source, season = windows.source, windows.settings.season
    if windows.scaling.scale is not None or season < FEWEST_VALUES:
        return None
    origins = rng.permutation(table.origins)[:_PIECES]
    ages = np.minimum(rng.randint(FEWEST_VALUES - 1, season, len(origins)), windows.ages[origins])
    last = max(table.horizons)
    pieces = [windows.rows[origin - age : origin + last + 1] for origin, age in zip(origins, ages, strict=True)]
    numbers, rows = np.repeat(np.arange(len(pieces)), list(map(len, pieces))), np.concatenate(pieces)
    numbers, rows = numbers[rows >= 0], rows[rows >= 0]
    columns = {name: getattr(source, name)[rows] for name in ("X", "y", "times", "moments", "offsets")}
    cut = Windows(replace(source, groups=numbers, labels=(), **columns), windows.scaling)
    places = cut.starts + windows.steps[origins] - cut.steps[cut.starts]
    places = places[~cut.scales(places)[1]]  # a piece that is constant so far has no scale for its errors
    return cut.table(table.horizons, places) if len(places) >= FEWEST_WINDOWS else None
