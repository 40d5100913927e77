"""For learning from a stream: weights that fade with age, spikes, and the inputs' scale as it changes."""

from typing import NamedTuple

import numpy as np

from elmbench.solvers.arrays import TINY, Array
from elmbench.solvers.samples.bounds import Bounds
from elmbench.solvers.samples.constant import DOUBLE_ROUNDING
from elmbench.solvers.samples.rows import Rows

#: The sample is cut back to the first number of rows when it has passed the second.
SAMPLE_ROWS, _MOST_ROWS = 2000, 2500
#: A scale is outdated once an input's mean square about the old mean has grown, or its variance shrunk, this much.
_GROWN, _SHRUNK = 4.0, 16.0
#: A value is a spike if it lies so many ranges outside the range of the second number of earlier rows, or more.
_SPIKE_RANGES, _ROWS_FOR_RANGE = 5.0, 30
#: So many such values in a row are no spike, but a change.
_LASTING = 10


def faded(weights: Array | None, n_rows: int, forgetting: float) -> Array | None:
    """The rows' weights (n,), each times `forgetting` to the power of the number of later rows."""
    if forgetting == 1 or n_rows == 1:
        return weights
    factors = float(forgetting) ** np.arange(n_rows - 1, -1, -1)
    return factors if weights is None else weights * factors


class SpikeGuard:
    """Holds a lone wild input or target to the range of the others, since it would rule their scale and the fit."""

    def __init__(self, rows: Rows) -> None:
        values = np.hstack([rows.X[:], rows.Y])
        self._low, self._high = values.min(axis=0), values.max(axis=0)
        if len(values) > _ROWS_FOR_RANGE:  # these rows may have spikes themselves
            ends = [count := len(values) // _ROWS_FOR_RANGE, -1 - count]
            low, high = np.partition(values, ends, axis=0)[ends]
            is_usual = np.abs(values - (low + high) / 2) <= (_SPIKE_RANGES + 0.5) * (high - low)
            inside = np.where(is_usual | (low == high), values, low)
            self._low, self._high = inside.min(axis=0), inside.max(axis=0)
        self._n_rows = len(values) if len(values) > _ROWS_FOR_RANGE else 0
        self._streaks = np.zeros(values.shape[1], dtype=np.intp)

    @property
    def bounds(self) -> Bounds:
        """The range so far of the inputs and then the targets."""
        return Bounds(self._low, self._high)

    def passed(self, rows: Rows) -> Rows:
        """The next rows, as they are to be learnt."""
        values = np.hstack([rows.X[:], rows.Y])
        reach = _SPIKE_RANGES * (self._high - self._low)
        is_wild = (np.maximum(values - self._high, self._low - values) > reach) & (reach > 0)
        # Each row's count of wild values in a row up to it.
        places = np.arange(1, len(values) + 1)[:, None]
        streaks = places - np.maximum.accumulate(np.where(is_wild, -self._streaks, places), axis=0)
        is_change, self._streaks = streaks.max(axis=0) >= _LASTING, streaks[-1]
        if self._n_rows >= _ROWS_FOR_RANGE and (are_spikes := is_wild & ~is_change).any():
            values = np.where(are_spikes, np.clip(values, self._low, self._high), values)
            X, Y = np.hsplit(values, [rows.X.shape[1]])
            rows = rows._replace(X=X, Y=Y)
        self._low, self._high = np.minimum(self._low, values.min(axis=0)), np.maximum(self._high, values.max(axis=0))
        self._n_rows += len(values)
        return rows


class Leeway(NamedTuple):
    """What further rows may do before a `ScaleWatch` can be outdated, or must thin its sample. Arrays are (d,).

    They may number `n_rows`, and leave the `total_weight` so far at least `least_share` of all. Each uses up `slack`
    by as much as its squared deviation from `origin` exceeds `largest_square`.
    """

    n_rows: int
    total_weight: float
    least_share: float
    origin: Array
    largest_square: Array
    slack: Array


class ScaleWatch:
    """Follows the inputs' means and variances, and keeps a bounded sample of the rows to start a fit afresh from.

    The sample is drawn by priority (Duffield, Lund and Thorup, 2007). A row of weight w gets the priority w/u, with u
    uniform on (0, 1), and stays while that exceeds a threshold τ. With the weights max(w, τ), any sum over the sample
    estimates that over all rows without bias.
    """

    def __init__(self, rows: Rows) -> None:
        self._rng = np.random.RandomState(0)
        self._X, self._Y = np.empty((0, rows.X.shape[1])), rows.Y[:0]
        self._weights, self._priorities = np.empty(0), np.empty(0)
        self._threshold = self._total = 0.0
        #: Whether the sample still holds every row.
        self.is_whole = True
        self._mean, self._variance = np.zeros((2, rows.X.shape[1]))
        self.add(rows)
        self._settle()

    def fade(self, factor: float) -> None:
        self._weights *= factor
        self._priorities *= factor
        self._threshold *= factor
        self._total *= factor

    def add(self, rows: Rows) -> None:
        X, weights = rows.X[:], rows.each_weight * rows.unit
        self._total += weights.sum()
        shares, deviations = weights / self._total, X - self._mean
        shift = shares @ deviations
        self._mean = self._mean + shift
        self._variance = max(1 - shares.sum(), 0) * (self._variance + shift**2) + shares @ (deviations - shift) ** 2

        priorities = weights / (1 - self._rng.random_sample(len(weights)))
        if not (new := priorities > self._threshold).any():
            return
        self._X = np.concatenate([self._X, X[new]])
        self._Y = np.concatenate([self._Y, rows.Y[new]])
        self._weights = np.concatenate([self._weights, weights[new]])
        self._priorities = np.concatenate([self._priorities, priorities[new]])
        if len(self._Y) > _MOST_ROWS:
            self._thin()

    def is_outdated(self) -> bool:
        """Whether the inputs have left the scale of the last start. While nothing is lost by it, twice the rows do."""
        if self.is_whole and len(self._Y) >= 2 * self._settled_rows:
            return True
        square, largest_square, least_variance = self._square_and_limits()
        return bool(((square > largest_square) | (self._variance < least_variance)).any())

    def leeway(self) -> Leeway:
        """A variance cannot shrink by more than the share of the rows so far does."""
        most_rows = min(_MOST_ROWS, 2 * self._settled_rows - 1) if self.is_whole else _MOST_ROWS
        square, largest_square, least_variance = self._square_and_limits()
        least_share = np.max(np.maximum(least_variance, 0) / np.maximum(self._variance, TINY), initial=1 / _SHRUNK)
        slack = self._total * (largest_square - square)
        return Leeway(most_rows - len(self._Y), self._total, least_share, self._settled_mean, largest_square, slack)

    def restart(self) -> tuple[Array, Array, Array]:
        """The sample's inputs, targets and weights. From now on the present scale is the one to keep to."""
        self._settle()
        return self._X, self._Y, np.maximum(self._weights, self._threshold)

    def _square_and_limits(self) -> tuple[Array, Array, Array]:
        """The mean squares about the settled means, how large they may be, and how small the variances: (d,) each."""
        rounding = (DOUBLE_ROUNDING * self._mean) ** 2
        square = self._variance + (self._mean - self._settled_mean) ** 2
        return square, _GROWN * self._settled_variance + rounding, (self._settled_variance - rounding) / _SHRUNK

    def _settle(self) -> None:
        self._settled_mean = self._mean
        self._settled_variance = self._variance
        self._settled_rows = len(self._Y)

    def _thin(self) -> None:
        order = np.argsort(-self._priorities, kind="stable")
        self._threshold = max(self._threshold, float(self._priorities[order[SAMPLE_ROWS]]))
        self.is_whole = False
        kept = np.sort(order[:SAMPLE_ROWS])
        self._X = self._X[kept]
        self._Y = self._Y[kept]
        self._weights = self._weights[kept]
        self._priorities = self._priorities[kept]
