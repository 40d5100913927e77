"""A series as a table: a row for each origin, whose inputs are what was known there.

The origin is the last step whose value is known, and a target lies a horizon after it. A method sees the last values
and the targets without their season, less the value at the origin, and divided by the series' scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from elmbench.data.columns.kinds import SeriesSchema
from elmbench.data.dataset import Dataset
from elmbench.data.series.series import Series
from elmbench.errors import InputError
from elmbench.problems.series.history import History, factors_of, filled_forward, mean_changes, without_spikes
from elmbench.problems.series.scaling import Scaling, squashed, unsquashed
from elmbench.solvers.arrays import TINY, Array, Indices, Mask

#: 1.6 GB in double precision.
_MOST_CELLS = 2 * 10**8
#: A series counts as constant while its changes are below this share of its level.
_CONSTANT = 1e-9
#: The scale is at least this share of the change in one step, since a season may repeat exactly; and a half while
#: only the second number of seasonal changes are known.
_LEAST_SCALE, _FEW_CHANGES = 0.05, 2
#: Above this share of reversals, a series tends to take a jump back.
_REVERTING = 0.57
#: No forecast or bound of a positive series is below this share of its lowest value.
_FLOOR = 0.1


class Windows:
    """All series one after another, with a place for every step: also for gaps, and for the horizons past the end.

    For each place, `rows` has the row of the `source` or −1, `numbers` its series, and `steps` its time.
    `cleaned` has its `values` without their spikes.
    """

    def __init__(self, source: Series, scaling: Scaling) -> None:
        self.source, self.scaling, self.settings = source, scaling, source.settings
        spans = pd.Series(source.times).groupby(source.numbers)
        first, last = spans.min().to_numpy(), spans.max().to_numpy()
        lengths = last - first + 1 + max(self.settings.horizons)
        self.starts: Indices = np.cumsum(lengths) - lengths
        self.numbers: Indices = np.repeat(np.arange(len(lengths)), lengths)
        self.ages: Indices = np.arange(lengths.sum()) - self.starts[self.numbers]
        self.steps: Indices = first[self.numbers] + self.ages
        self.rows: Indices = np.full(lengths.sum(), -1)
        self.rows[(self.starts - first)[source.numbers] + source.times] = np.arange(len(source.y))
        self.values = self.cleaned = scaling.values(source, _at(source.y, self.rows))
        if self.settings.is_scaled:
            self.cleaned = without_spikes(self.values, self.starts, self.settings.season)
        self.history = History.of(self.cleaned, self.starts, self.settings.season, not source.log_target)

    @cached_property
    def origins(self) -> Indices:
        """The places that have a value, in the order of their times."""
        places = np.flatnonzero(~np.isnan(self.values))
        return places[np.lexsort([self.numbers[places], self.steps[places]])]

    @cached_property
    def last_steps(self) -> Indices:
        """Each series' last step with a value (g,)."""
        last = np.full(len(self.starts), -1)
        np.maximum.at(last, self.numbers[self.origins], self.steps[self.origins])
        return last

    @cached_property
    def lowest(self) -> Array:
        """At each place with a value, the series' lowest so far, in the target's units."""
        return np.asarray(pd.Series(_at(self.source.y, self.rows)).groupby(self.numbers).cummin())

    @cached_property
    def naive_errors(self) -> Array:
        """Shape (2, places): the mean absolute change so far over one step and one season, in the target's units."""
        return mean_changes(_at(self.source.y, self.rows), self.starts, self.settings.season)

    def floors(self, origins: Indices) -> Array:
        """The lowest forecast or bound (b, 1), in the target's units."""
        lowest = self.lowest[origins, None]
        return np.where(self.scaling.has_floor & (lowest >= 0), _FLOOR * lowest, -np.inf)

    def last_values(self, origins: Indices) -> Array:
        """A jump at the origin is taken for a spike only if the series tends to take its changes back."""
        return np.where(self.history.reversals[origins] > _REVERTING, self.cleaned[origins], self.values[origins])

    def scales(self, origins: Indices) -> tuple[Array, Mask]:
        """Shape (b, 1); and which of the series have been constant so far (b,)."""
        history, scales = self.history, np.full(len(origins), self.scaling.scale or 0.0)
        if self.scaling.scale is None:
            change, seasonal = history.change[origins], history.seasonal_change[origins]
            share = 1 / (1 + np.maximum(self.ages[origins] + 1 - self.settings.season, 0) ** 2 / _FEW_CHANGES**2)
            scales = np.nan_to_num(np.fmax(seasonal, np.maximum(share, _LEAST_SCALE) * change))
        least = _CONSTANT * np.abs(self.values[origins]) + np.sqrt(TINY) if self.settings.is_scaled else 0.0
        return np.maximum(scales, least)[:, None], scales <= least

    def table(self, horizons: Sequence[int], origins: Indices) -> "Lagged":
        """With a target for each of the `horizons`. One that lies in a gap repeats the value before it."""
        source, lags = self.source, self.settings.lags
        if len(origins) * (lags * (1 + source.X.shape[1]) + len(horizons)) > _MOST_CELLS:
            raise InputError(f"{lags} lags make {source.name} too large a table; lower them, or `drop` some columns")
        back, ahead = np.arange(1 - lags, 1), np.array(horizons)
        window = np.where(self.ages[origins, None] + back >= 0, origins[:, None] + back, -1)
        way = self._way(origins, ahead)
        added, factors = self._season(origins, back)
        values = np.column_stack([_at(self.cleaned, window[:, :-1]), self.last_values(origins)])
        past = self._completed((values - added) / factors)
        if not self.settings.is_scaled:
            own = np.diff(past) if self.settings.differences and lags > 1 else past
        elif self.settings.differences and lags > 1:
            own = way.scaled(past[:, :-1] - way.base)
        else:
            own = way.scaled(past - self._centres(origins))
        targets = self.rows[origins[:, None] + ahead]
        blocks = [(None, own), *self._other_inputs(origins, window, targets)]
        if self.scaling.has_summaries:
            blocks.append((None, squashed(self._summaries(origins, way))))
        columns = [column for column, block in blocks for _ in block.T]
        dated = targets if len(horizons) == 1 else self.rows[origins, None]
        calendar = [_at(source.moments, dated)] if self.settings.calendar else []

        def places_of(wanted: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(place for place, column in enumerate(columns) if column in wanted)

        # An input that is known ahead may be what explains a spike.
        later = (self.values if self.settings.known_ahead else self.cleaned)[origins[:, None] + ahead]
        Y = np.nan_to_num(filled_forward(way.there(later)))
        return Lagged(
            source.name,
            source.title,
            np.hstack([*(block for _, block in blocks), *calendar]),
            Y[:, 0] if len(horizons) == 1 else Y,
            categorical=places_of(source.categorical),
            target_encoded=places_of(source.target_encoded),
            dates=places_of(source.dates) + ((len(columns),) if calendar else ()),
            schema=source.schema,
            times=self.steps[origins] + max(horizons),
            windows=self,
            horizons=tuple(horizons),
            origins=origins,
            targets=targets,
            way=way,
        )

    def _way(self, origins: Indices, ahead: Indices) -> "Way":
        added, factors = self._season(origins, np.append(0, ahead))
        last = (self.last_values(origins)[:, None] - added[:, :1]) / factors[:, :1]
        base = last if self.settings.differences else self._centres(origins)
        return Way(base, self.scales(origins)[0], added[:, 1:], factors[:, 1:], self.scaling.squashes)

    def _centres(self, origins: Indices) -> Array:
        """What is subtracted from the values themselves (b, 1): with several series, each one's mean so far."""
        return self.history.mean[origins, None] if self.scaling.scale is None else np.zeros((len(origins), 1))

    def _season(self, origins: Indices, steps: Indices) -> tuple[Array, Array]:
        """What the season adds and multiplies (b, k), so many `steps` (k,) from each origin, as it is known there."""
        season, history, shape = self.settings.season, self.history, (len(origins), len(steps))
        if season == 1 or not self.settings.is_scaled:
            return np.zeros(shape), np.ones(shape)
        back = -(steps + season // 2) % season
        places = np.where(self.ages[origins, None] >= back, origins[:, None] - back, -1)
        multiplies = (history.lowest[origins, None] > 0) & (not self.source.log_target)
        profile = np.where(multiplies, _at(history.profile, places), _at(history.added_profile, places))
        usual = history.trust[origins, None] * np.nan_to_num(profile)
        return np.where(multiplies, 0, usual), np.where(multiplies, factors_of(usual), 1)

    def _completed(self, window: Array) -> Array:
        """A gap repeats the value before it, and the steps before a series' start repeat its first."""
        if not self.settings.is_scaled or not (has_gap := np.isnan(window).any(axis=1)).any():
            return window
        completed = window.copy()
        completed[has_gap] = filled_forward(filled_forward(window[has_gap])[:, ::-1])[:, ::-1]
        return completed

    def _other_inputs(self, origins: Indices, window: Indices, targets: Indices) -> list[tuple[int | None, Array]]:
        """Each column's past, and its values at the `targets`' rows if it is known ahead."""
        source = self.source
        blocks: list[tuple[int | None, Any]] = []
        for column, cells in enumerate(source.X.T):
            is_known_ahead = column in self.settings.known_ahead
            # Each lag of a category or a date would become many inputs, so only its last is taken.
            takes_last = is_known_ahead or column in source.categorical or column in source.dates
            past, sizes = pd.Series(_at(cells, self.rows)), np.ones(len(origins))
            if self.settings.is_scaled:
                past = past.groupby(self.numbers).ffill()  # an input that arrives late keeps its last value
            if self.scaling.squashes and column not in (*source.categorical, *source.dates):
                sums, counts = (it.groupby(self.numbers).cumsum() for it in (past.abs(), past.notna()))
                is_amount = not is_known_ahead or past.groupby(self.numbers).cummin() > 0  # and no flag of 0 or 1
                sizes = np.where(is_amount & (sums > 0), sums / counts, 1)[origins]
            lagged = _at(past.to_numpy(), window[:, -1:] if takes_last else window)
            blocks.append((column, self._completed(lagged) / sizes[:, None]))
            if is_known_ahead:
                blocks.append((column, _at(cells, targets) / sizes[:, None]))
        return blocks

    def _summaries(self, origins: Indices, way: "Way") -> Array:
        """The series' drift, volatility, level and smoothness so far (b, 5), none of which depends on its units."""
        history, scales = self.history, way.scale[:, 0]
        volatilities = (
            np.nan_to_num(it[origins] / scales, nan=1) for it in (history.recent_volatility, history.volatility)
        )
        columns = [
            np.nan_to_num(history.drift[origins] / scales),
            *(np.log(volatility + _LEAST_SCALE) for volatility in volatilities),
            np.log1p(np.abs(way.base[:, 0]) / scales),
            np.nan_to_num(history.autocorrelation[origins]),
        ]
        return np.column_stack(columns)


@dataclass(frozen=True)
class Way:
    """Between b windows' later values and a method's outputs (b, h). The `base` and the `scale` are (b, 1)."""

    base: Array
    scale: Array
    added: Array
    factors: Array
    squashes: bool

    def scaled(self, changes: Array) -> Array:
        return squashed(changes / self.scale) if self.squashes else changes / self.scale

    def there(self, values: Array) -> Array:
        return self.scaled((values - self.added) / self.factors - self.base)

    def adjusted(self, outputs: Array) -> Array:
        """The values without their season."""
        return (unsquashed(outputs) if self.squashes else outputs) * self.scale + self.base

    def back(self, outputs: Array) -> Array:
        return self.adjusted(outputs) * self.factors + self.added

    def of(self, rows: Indices) -> "Way":
        return Way(self.base[rows], self.scale[rows], self.added[rows], self.factors[rows], self.squashes)


@dataclass(frozen=True, eq=False, kw_only=True)
class Lagged(Dataset):
    """Such a table. Its n rows have their `origins` among the `windows`' places.

    `targets` (n, h) has the source's rows that are forecast, or −1 in a gap. The `times` are those of the last.
    """

    windows: Windows
    horizons: tuple[int, ...]
    origins: Indices
    targets: Indices
    way: Way

    @cached_property
    def digest(self) -> str:
        """The source's, since the horizon is part of the case."""
        return self.windows.source.digest

    def truth(self, rows: Indices) -> Array:
        """Shape (b, h), in the target's units, with NaN in a gap."""
        return _at(self.windows.source.y, self.targets[rows])

    def levels(self, outputs: Array, rows: Indices) -> Array:
        """From a method's outputs (b, h) for these rows to the target's units."""
        levels = self.windows.scaling.targets(self.windows.source, self.way.of(rows).back(outputs))
        return np.maximum(levels, self.windows.floors(self.origins[rows]))


def n_own_inputs(series: SeriesSchema) -> int:
    """The first so many columns of such a table come from the target, the oldest first."""
    return max(1, series.lags - series.differences)


def _at(cells: Array, places: Indices) -> Array:
    """With NaN for the place −1."""
    return np.append(cells, np.nan)[places]
