"""What is known of each series at each of its steps: its season, scale and volatility so far.

Every figure at a step depends on the values up to that step alone, and on no other series.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter

from elmbench.solvers.arrays import Array, Indices

#: In the seasonal profile, each earlier season counts this much less.
_SEASON_DECAY = 0.85
#: Until at most half a season of evidence outweighs it, this share of the profile is trusted.
_FIRST_TRUST = 0.5
#: The recent volatility remembers about a season and this many steps more.
_RECENT_STEPS = 6
#: A spike is so many usual changes away. It takes the second number of steps to know those, and spikes are that rare.
_SPIKE, _STEPS_BEFORE_SPIKES, _SPIKES_SHARE = 8.0, 20, 0.01


@dataclass(frozen=True)
class History:
    """Arrays of one shape, with an entry for each step. They are NaN where nothing is known yet.

    `profile` has the usual deviation from the trend at the place in the season of the step half a season before: as
    a share if the series has always been positive, and else in `added_profile`. `trust` is the part of it that has come
    true so far. `change` and `seasonal_change` are the mean absolute changes over one step and one season, and `drift`
    is the mean change over a season. The other changes are of the series without its season.
    """

    lowest: Array
    mean: Array
    recent_mean: Array
    profile: Array
    added_profile: Array
    trust: Array
    change: Array
    seasonal_change: Array
    drift: Array
    volatility: Array
    recent_volatility: Array
    autocorrelation: Array
    #: The share of the changes that went the other way than the one before: 1/2 on a random walk, and 2/3 in noise.
    reversals: Array
    #: The mean absolute change over a season, at this step's place in the season alone.
    change_at_place: Array

    @classmethod
    def of(cls, values: Array, starts: Indices, season: int, may_multiply: bool) -> "History":
        """For series that lie one after another in `values` (n,), from their `starts` (g,), with NaN in their gaps."""
        found = _by_series(values, starts, lambda Y: list(vars(cls._of_rows(Y, season, may_multiply)).values()))
        return cls(*found)

    @classmethod
    def _of_rows(cls, Y: Array, season: int, may_multiply: bool) -> "History":
        """Y (g, t) has a row for each series."""
        lowest = np.fmin.accumulate(Y, axis=1)
        multiplies, delay = (lowest > 0) & may_multiply, season // 2
        trend = _centred_mean(filled_forward(Y), season)
        profile, trust = _profile(np.where(multiplies, _shifted(Y, delay) / trend - 1, np.nan), season)
        added_profile, added_trust = _profile(_shifted(Y, delay) - trend, season)
        trust = np.where(multiplies, trust, added_trust) * (season > 1)
        usual = trust * np.nan_to_num(_shifted(np.where(multiplies, profile, added_profile), season - delay))
        adjusted = np.where(multiplies, Y / factors_of(usual), Y - usual)
        changes, yearly = adjusted - _shifted(adjusted, 1), Y - _shifted(Y, season)
        recent = 1 - 1 / (season + _RECENT_STEPS)
        return cls(
            lowest=lowest,
            mean=_mean_so_far(adjusted),
            recent_mean=_mean_so_far(adjusted, recent),
            profile=profile,
            added_profile=added_profile,
            trust=trust,
            change=_mean_so_far(np.abs(Y - _shifted(Y, 1))),
            seasonal_change=_mean_so_far(np.abs(yearly)),
            drift=_mean_so_far(yearly),
            volatility=_mean_so_far(np.abs(changes)),
            recent_volatility=_mean_so_far(np.abs(changes), recent),
            autocorrelation=_mean_so_far(changes * _shifted(changes, 1)) / _mean_so_far(changes**2),
            reversals=_mean_so_far((1 - np.sign(changes * _shifted(changes, 1))) / 2),
            change_at_place=_mean_so_far(np.abs(yearly), every=season),
        )


def mean_changes(values: Array, starts: Indices, season: int) -> Array:
    """For series laid out as in `History.of`: the mean absolute changes so far (2, n), over a step and a season."""
    return _by_series(values, starts, lambda Y: [_mean_so_far(np.abs(Y - _shifted(Y, it))) for it in (1, season)])


def without_spikes(values: Array, starts: Indices, season: int) -> Array:
    """Each rare value that is far from the last two is replaced by the last; or by that a season before.

    The latter is for a series whose season says more than its last value. Of a lasting jump, only the first value goes.
    """

    def cleaned(Y: Array) -> list[Array]:
        last, second, yearly, two_years, before = (
            _shifted(filled_forward(Y), it) for it in (1, 2, season, 2 * season, season + 1)
        )
        change, seasonal = (_shifted(_mean_so_far(np.abs(Y - it)), 1) for it in (last, yearly))
        is_seasonal, usual = seasonal < change, np.fmin(change, np.fmax(seasonal, change / _SPIKE))
        expected = np.where(is_seasonal, [yearly, two_years, yearly + last - before], [last, second, yearly])
        is_wild = (np.fmin.reduce(np.abs(Y - expected)) > _SPIKE * usual) & (usual > 0)
        is_wild[:, : max(_STEPS_BEFORE_SPIKES, 2 * season)] = False
        is_rare = np.cumsum(is_wild, axis=1) <= 2 + _SPIKES_SHARE * np.arange(Y.shape[1])
        return [np.where(is_wild & is_rare, expected[0], Y)]

    return np.asarray(_by_series(values, starts, cleaned)[0])


def _by_series(values: Array, starts: Indices, compute: Callable[[Array], list[Array]]) -> Array:
    """The k results (k, n) of a function of a matrix with a row for each series, padded with NaN at its end."""
    lengths, flat = np.diff(starts, append=len(values)), np.empty(0)
    # Series of like length share a matrix, so that a long one does not pad all the others.
    sizes = np.frexp(lengths)[1]
    for size in np.unique(sizes):
        first, length = starts[sizes == size, None], lengths[sizes == size, None]
        steps = np.arange(length.max())
        inside, places = steps < length, np.minimum(first + steps, len(values) - 1)
        with np.errstate(invalid="ignore", divide="ignore"):
            found = compute(np.where(inside, values[places], np.nan))
        flat = flat if flat.size else np.empty((len(found), len(values)))
        flat[:, places[inside]] = [array[inside] for array in found]
    return flat


def factors_of(shares: Array) -> Array:
    """Seasonal factors, kept away from 0 so that values can be divided by them."""
    return np.maximum(1 + shares, 0.05)


def filled_forward(Y: Array) -> Array:
    """Along each row, a missing value repeats the last one before it."""
    places = np.where(np.isnan(Y), 0, np.arange(Y.shape[1]))
    return np.take_along_axis(Y, np.maximum.accumulate(places, axis=1), axis=1)


def _profile(deviations: Array, season: int) -> tuple[Array, Array]:
    """Their mean at each place in the season; and its trust: the slope of the deviations on their earlier mean."""
    profile = _mean_so_far(deviations, _SEASON_DECAY, season)
    expected = _shifted(profile, season)
    n = np.cumsum(~np.isnan(deviations * expected), axis=1)
    cross, square = _mean_so_far(deviations * expected), _mean_so_far(expected**2 + 0 * deviations)
    # The first guess counts less where the profile has left little unexplained.
    unexplained = np.nan_to_num(_mean_so_far((deviations - expected) ** 2) / square, nan=1)
    weight = season / 2 * np.clip(np.minimum(unexplained, 1) * 4, 0.01, 1)
    slope = np.clip(np.nan_to_num(cross / square), -2, 2)
    return profile, np.clip((slope * n + _FIRST_TRUST * weight) / (n + weight), 0, 1)


def _centred_mean(Y: Array, season: int) -> Array:
    """The moving average over one season that ends at each step. With an even season, its two ends count half."""
    sums = np.cumsum(np.nan_to_num(Y - Y[:, :1]), axis=1)
    means = Y[:, :1] + (sums - _shifted(np.pad(sums, ((0, 0), (1, 0))), season - 1)[:, :-1]) / season
    return means if season % 2 else (means + _shifted(means, 1)) / 2


def _mean_so_far(Y: Array, decay: float = 1.0, every: int = 1) -> Array:
    """Of each entry and `every` earlier one of its row, which count less by `decay` each. NaN does not count."""
    width = Y.shape[1]
    cycles = np.pad(Y, ((0, 0), (0, -width % every)), constant_values=np.nan).reshape(len(Y), -1, every)
    sums, counts = (
        lfilter([1], [1, -decay], terms, axis=1) for terms in (np.nan_to_num(cycles), 1.0 * ~np.isnan(cycles))
    )
    return np.asarray(sums / counts).reshape(len(Y), -1)[:, :width]


def _shifted(Y: Array, steps: int) -> Array:
    """Each entry from so many steps before."""
    return np.pad(Y, ((0, 0), (steps, 0)), constant_values=np.nan)[:, : Y.shape[1]]
