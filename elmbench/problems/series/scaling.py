"""How the windows of a series are scaled. It is decided from the training values, and kept with a model."""

from dataclasses import dataclass, replace

import numpy as np

from elmbench.data.series.series import Series
from elmbench.solvers.arrays import LARGEST_LOG, Array, Mask

#: With several series, a change counts in full up to about this many times its series' scale, and then by its
#: logarithm. So no wild series rules the fit, and a least-squares forecast comes near the median.
_SQUASHED_FROM = 2.0
#: sinh of this is 10¹⁷, which no forecast needs, and no score overflows with.
_LARGEST_SQUASHED = 40.0
#: From this many series on, a model can learn what their drift, volatility and level mean.
_SERIES_FOR_SUMMARIES = 20
#: A history whose changes are so many times larger or smaller than in training is scaled by its own.
_OTHER_SIZE = 3.0


@dataclass(frozen=True)
class Scaling:
    """A single series has one `scale`. With several, it is None, and each window has its series' scale so far.

    With `log_target`, the `offset` is added first, and a 0 that remains counts as `least`.
    """

    scale: float | None = 1.0
    has_summaries: bool = False
    offset: float = 0.0
    least: float = 1.0
    squashes: bool = False
    #: Whether forecasts of a series that was never negative stay so.
    has_floor: bool = False

    @classmethod
    def fit(cls, series: Series, known: Mask) -> "Scaling":
        """From the `known` rows."""
        y, found = series.y[known], cls()
        if series.log_target:
            smallest = float(y[y > 0].min()) if (y > 0).any() else 1.0
            found = cls(offset=smallest if y.min() == 0 else 0.0, least=smallest / 2)
        if not series.settings.is_scaled:
            return found
        if (n_series := len(np.unique(series.numbers[known]))) > 1:
            return replace(
                found, scale=None, squashes=True, has_summaries=n_series >= _SERIES_FOR_SUMMARIES, has_floor=True
            )
        return replace(found, scale=found._mean_change(series, known), has_floor=True)

    def for_history(self, series: Series) -> "Scaling":
        """For forecasts from another history than the training series."""
        if self.scale is None or not series.settings.is_scaled:
            return self
        if len(series.labels) > 1:
            return replace(self, scale=None)
        own = self._mean_change(series, ~np.isnan(series.y))
        is_alike = not own or self.scale / _OTHER_SIZE <= own <= self.scale * _OTHER_SIZE
        return self if is_alike else replace(self, scale=own)

    def values(self, series: Series, y: Array) -> Array:
        """Targets as methods see them, before each window's own scale."""
        return np.log(np.where(y + self.offset <= 0, self.least, y + self.offset)) if series.log_target else y

    def targets(self, series: Series, values: Array) -> Array:
        return np.exp(np.minimum(values, LARGEST_LOG)) - self.offset if series.log_target else values

    def _mean_change(self, series: Series, known: Mask) -> float:
        values = self.values(series, series.y[known][np.argsort(series.times[known])])
        return float(np.abs(np.diff(values)).mean()) if len(values) > 1 else 0.0


def squashed(scaled: Array) -> Array:
    return _SQUASHED_FROM * np.arcsinh(scaled / _SQUASHED_FROM)


def unsquashed(outputs: Array) -> Array:
    return _SQUASHED_FROM * np.sinh(np.clip(outputs / _SQUASHED_FROM, -_LARGEST_SQUASHED, _LARGEST_SQUASHED))
