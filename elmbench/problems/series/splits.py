"""Which values of a series are tested, and from which origins."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from elmbench.consent import UNEQUAL_ENDS, require
from elmbench.data.digest import digest_values
from elmbench.data.series.series import Series
from elmbench.data.splits.schemes import Request, Scheme, in_time, no_test, one_round
from elmbench.data.splits.split import Split
from elmbench.errors import InputError
from elmbench.notices import log
from elmbench.problems.series.scaling import Scaling
from elmbench.problems.series.training import training_origins
from elmbench.problems.series.windows import Windows
from elmbench.solvers.arrays import Indices


@dataclass(frozen=True, eq=False, kw_only=True)
class SeriesSplit(Split):
    """Rows of a `Lagged` table. `first_tested` (g,) has each series' first step in the test period."""

    first_tested: Indices
    has_one_origin: bool

    def last_known(self, horizon: int) -> Indices:
        """Each series' last step (g,) that may train: no later than the first origin that is tested."""
        return self.first_tested - (1 if self.has_one_origin else horizon)


def windows_for(first: Split, has_one_origin: bool) -> Windows:
    """Scaled by what is known at the earliest origin of the `first` split."""
    series = cast(Series, first.dataset)
    reach = 1 if has_one_origin else max(series.settings.horizons)
    known = series.times <= _first_tested(first, has_one_origin)[series.numbers] - reach
    return Windows(series, Scaling.fit(series, known if known.any() else series.times == series.times.min()))


def at_horizon(splits: list[Split], windows: Windows, horizon: int) -> list[Split]:
    """For rolling origins: one table, in which each split tests the rows that forecast its test values."""
    origins = windows.origins[~np.isnan(windows.values[windows.origins + horizon])]
    if not windows.settings.is_scaled:
        origins = origins[windows.ages[origins] + 1 >= windows.settings.lags]
    table = windows.table([horizon], origins)
    table = replace(table, places=windows.source.places[table.targets[:, 0]])
    found: list[Split] = []
    for split in splits:
        first_tested = _first_tested(split, has_one_origin=False)
        train = np.flatnonzero(np.isin(origins, training_origins(windows, (horizon,), first_tested - horizon)))
        if not len(test := np.flatnonzero(np.isin(table.targets[:, 0], split.test))):
            raise InputError(f"a test window of {table.name} has only gaps to forecast from; lower --repeats")
        found.append(SeriesSplit(table, train, test, split.digest, first_tested=first_tested, has_one_origin=False))
    return found


def from_last_origins(splits: list[Split], windows: Windows) -> list[Split]:
    """Each series has one test row, with a target for every horizon."""
    horizons, first_tested = windows.settings.horizons, _first_tested(splits[0], has_one_origin=True)
    train = training_origins(windows, horizons, first_tested - 1)
    test = np.sort(
        windows.origins[windows.steps[windows.origins] == first_tested[windows.numbers[windows.origins]] - 1]
    )
    if not len(test):
        raise InputError(f"no series of {windows.source.name} has a value just before its last {max(horizons)} steps")
    if left_out := len(windows.starts) - len(test):
        log.warning(
            "%d series of %s have no value just before their last %d steps, and are not tested",
            left_out,
            windows.source.name,
            max(horizons),
        )
    table, rows = windows.table(horizons, np.append(train, test)), np.arange(len(train) + len(test))
    origin = digest_values(splits[0].digest, horizons)
    split = SeriesSplit(
        table, rows[: len(train)], rows[len(train) :], origin, first_tested=first_tested, has_one_origin=True
    )
    return [split] * len(splits)


def check_ends(series: Series, accept: Collection[str]) -> None:
    """For `origins: last`. Series with dates share a calendar, and often their ups and downs."""
    if series.settings.clock.unit != "number" and np.ptp(_last_steps(series)):
        cause = (
            f"the series of {series.name} end at different times, so with `origins: last` the longer ones would train "
            "on dates that the shorter ones are tested on"
        )
        require(UNEQUAL_ENDS, accept, cause, "Cut them to one end, or leave `origins` out")


def _first_tested(split: Split, has_one_origin: bool) -> Indices:
    series = cast(Series, split.dataset)
    if has_one_origin:
        return _last_steps(series) - max(series.settings.horizons) + 1
    return np.full(series.numbers.max() + 1, series.times[split.test].min())


def _last_steps(series: Series) -> Indices:
    last = np.zeros(series.numbers.max() + 1, dtype=np.intp)
    np.maximum.at(last, series.numbers, series.times)
    return last


def _rolling(request: Request) -> list[Split]:
    splits, dataset = in_time(request), request.dataset
    if dataset.groups.size:
        tested = dataset.groups[np.concatenate([split.test for split in splits])]
        if (untested := ~np.isin(dataset.groups, tested)).any():
            log.warning(
                "%d series of %s end before the test period and only train, such as that of data row %d",
                len(np.unique(dataset.groups[untested])),
                request.name,
                dataset.places[untested].min() + 1,
            )
    return splits


def _last_fifth(request: Request) -> list[Split]:
    """The same split for each seed, as Gao et al. (2022) test."""
    order = np.argsort(request.dataset.times)
    train, test = np.split(order, [len(order) - len(order) // 5])
    return [Split(request.dataset, train, test)] * request.repeats


def _last_origin(request: Request) -> list[Split]:
    """The same split for each seed: the last steps of each series, as the forecasting competitions test."""
    series = cast(Series, request.dataset)
    is_tested = series.times > _last_steps(series)[series.numbers] - max(series.settings.horizons)
    return [Split(series, np.flatnonzero(~is_tested), np.flatnonzero(is_tested))] * request.repeats


ROLLING = Scheme(
    "series", "forecasts from rolling origins", _rolling, no_test, extends=False, round_of=one_round, is_sequential=True
)
LAST_FIFTH = Scheme("last-fifth", "forecasts of the last fifth", _last_fifth, no_test, is_sequential=True)
LAST_ORIGIN = Scheme(
    "last-origin", "one forecast of each series' last steps", _last_origin, no_test, is_sequential=True
)
