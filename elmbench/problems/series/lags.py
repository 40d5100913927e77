"""A series as a table: a row for each forecast, whose inputs are what was known at its origin.

The origin is the last step whose value is known, and the target lies `horizon` steps after it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from elmbench.data.columns.kinds import SeriesSchema
from elmbench.data.dataset import Dataset
from elmbench.data.series.series import Series
from elmbench.data.splits.split import Split
from elmbench.errors import InputError
from elmbench.solvers.arrays import LARGEST_LOG, Array, Indices

#: Training needs this many steps, and the second number of times the horizon, so that it can validate across gaps.
_FEWEST_STEPS, _FEWEST_HORIZONS = 10, 4
#: 1.6 GB in double precision.
_MOST_CELLS = 2 * 10**8


@dataclass(frozen=True, eq=False, kw_only=True)
class Lagged(Dataset):
    """Such a table of the series `source`. For each of its n rows, `targets` has the source's row that is forecast.

    Its y is the series' value less what is `subtracted` (n,): the value at the origin, or without differences 0.
    """

    source: Series
    horizon: int
    targets: Indices
    subtracted: Array

    @cached_property
    def digest(self) -> str:
        """The source's, since the horizon is part of the case."""
        return self.source.digest

    def series_of(self, rows: Indices) -> Indices:
        return self.source.numbers[self.targets[rows]]

    @property
    def shown_series(self) -> int:
        """For the figures: the first of those that end last."""
        return int(self.source.numbers[self.source.times == self.source.times.max()].min())

    def truth(self, rows: Indices) -> Array:
        """Shape (b, 1), in the target's units."""
        return self.source.y[self.targets[rows], None]

    def levels(self, outputs: Array, rows: Indices) -> Array:
        """From a method's outputs (b, 1) for these rows to the target's units."""
        sums = outputs + self.subtracted[rows, None]
        return np.exp(np.minimum(sums, LARGEST_LOG)) if self.source.log_target else sums

    def history(self, number: int) -> tuple[int, Array]:
        """The first step of one series, and its `values` from there on, with NaN in any gap."""
        rows = np.flatnonzero(self.source.numbers == number)
        steps = self.source.times[rows]
        history = np.full(np.ptp(steps) + 1, np.nan)
        history[steps - steps.min()] = self.source.values[rows]
        return int(steps.min()), history

    def naive_errors(self, rows: Indices, last_step: int) -> Array:
        """For each row (b, 1), its series' mean absolute change in one step up to `last_step`. NaN if it has none."""
        return self._mean_changes(self.source.y, last_step)[self.series_of(rows), None]

    def spreads(self, rows: Indices) -> Array:
        """Shape (b, 1): what makes the errors of several series alike in size."""
        if not self.source.groups.size:
            return np.ones((len(rows), 1))
        changes = self._mean_changes(self.source.values, self.source.times.max())[self.series_of(rows), None]
        return np.where(changes > 0, changes, 1.0)

    def _mean_changes(self, of: Array, last_step: int) -> Array:
        changes = np.abs(of - _at(of, self._rows_before))
        counted = ~np.isnan(changes) & (self.source.times <= last_step)
        numbers = self.source.numbers
        sums, counts = (np.bincount(numbers, np.where(counted, terms, 0.0)) for terms in (changes, 1.0))
        return sums / np.where(counts > 0, counts, np.nan)

    @cached_property
    def _rows_before(self) -> Indices:
        return _earlier(self.source, np.arange(len(self.source.y)), np.array([1]))[:, 0]


def with_lags(source: Series, horizon: int, targets: Indices | None = None) -> Lagged:
    """The table that forecasts these rows of a series; by default all that can be, in the order of their times."""
    series, own = source.settings, source.values
    targets = _forecastable(source, series, horizon) if targets is None else targets
    if len(targets) * series.lags * (1 + source.X.shape[1]) > _MOST_CELLS:
        raise InputError(f"{series.lags} lags make {source.name} too large a table; lower them, or `drop` some columns")
    window = _earlier(source, targets, horizon + np.arange(series.lags)[::-1])
    past = _at(own, window)
    blocks: list[tuple[int | None, Array]] = [(None, np.diff(past) if series.differences and series.lags > 1 else past)]
    for column, cells in enumerate(source.X.T):
        # Each lag of a category or a date would become many inputs, so only its last is taken.
        is_coded = column in source.categorical or column in source.dates
        blocks.append((column, _at(cells, window[:, -1:] if is_coded or column in series.known_ahead else window)))
        if column in series.known_ahead:
            blocks.append((column, cells[targets, None]))
    columns = [column for column, block in blocks for _ in block.T]
    calendar = [source.moments[targets, None]] if series.calendar else []

    def places_of(wanted: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(place for place, column in enumerate(columns) if column in wanted)

    subtracted = past[:, -1] if series.differences else np.zeros(len(targets))
    return Lagged(
        source.name,
        source.title,
        np.hstack([*(block for _, block in blocks), *calendar]),
        own[targets] - subtracted,
        categorical=places_of(source.categorical),
        target_encoded=places_of(source.target_encoded),
        dates=places_of(source.dates) + ((len(columns),) if calendar else ()),
        schema=source.schema,
        times=source.times[targets],
        places=source.places[targets],
        source=source,
        horizon=horizon,
        targets=targets,
        subtracted=subtracted,
    )


def n_own_inputs(series: SeriesSchema) -> int:
    """The first so many columns of such a table come from the target, the oldest first."""
    return max(1, series.lags - series.differences)


def at_horizon(split: Split, table: Lagged) -> Split:
    """A series' split as rows of a table `with_lags`. No training target lies after the first origin that is tested."""
    first_origin = split.dataset.times[split.test].min() - table.horizon
    train = np.flatnonzero(table.times <= first_origin)
    check_length(table, train)
    test = np.flatnonzero(np.isin(table.targets, split.test))
    if not len(test):
        raise InputError(f"a test window of {table.name} has only gaps to forecast from; lower the repeats (--repeats)")
    return Split(table, train, test, origin=split.digest)


def check_length(table: Lagged, train: Indices) -> None:
    horizon, lags = table.horizon, table.source.settings.lags
    found, needed = len(np.unique(table.times[train])), max(_FEWEST_STEPS, _FEWEST_HORIZONS * horizon)
    if found < needed:
        raise InputError(
            f"{table.name} is too short for {lags} lags and the horizon {horizon}: that leaves {found} steps to train "
            f"on, and {needed} are needed. Lower `lags` or `horizons`"
        )


def _forecastable(source: Series, series: SeriesSchema, horizon: int) -> Indices:
    """The rows whose origin has a value, and whose lags do not reach back before the start of their series."""
    numbers = source.numbers
    starts = np.full(numbers.max() + 1, source.times.max())
    np.minimum.at(starts, numbers, source.times)
    rows = np.lexsort([numbers, source.times])
    rows = rows[source.times[rows] - horizon - (series.lags - 1) >= starts[numbers[rows]]]
    rows = rows[_earlier(source, rows, np.array([horizon]))[:, 0] >= 0]
    if len(rows) and (short := np.setdiff1d(numbers, numbers[rows])).size:
        row = source.places[np.argmax(numbers == short[0])]
        raise InputError(
            f"{len(short)} series of {source.name} are too short for {series.lags} lags and the horizon {horizon}, "
            f"such as that of data row {row + 1}. Remove them, or lower `lags` or `horizons`"
        )
    return rows


def _earlier(source: Series, rows: Indices, steps_back: Indices) -> Indices:
    """For each of the `rows` (b,), the rows (b, k) of its series so many steps earlier; −1 where there is none."""
    keys = source.numbers * (source.times.max() + steps_back.max() + 1) + source.times
    order, wanted = np.argsort(keys), keys[rows, None] - steps_back
    found = order[np.searchsorted(keys[order], wanted)]
    return np.where(keys[found] == wanted, found, -1)


def _at(cells: Array, rows: Indices) -> Array:
    """With NaN for the row −1."""
    return np.append(cells, np.nan)[rows]
