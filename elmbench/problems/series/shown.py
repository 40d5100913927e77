"""What a fit keeps of its forecasts for the report's figure."""

import numpy as np

from elmbench.data.series.series import Series
from elmbench.results.forecasts import SHOWN_STEPS, forecasts_text
from elmbench.results.metrics import Predicted
from elmbench.solvers.arrays import Indices


def shown_forecasts(source: Series, tested: Indices, predicted: Predicted) -> str:
    """Of one series, the first of those that end last: its last values, and the forecasts of the `tested` rows."""
    numbers, number = source.numbers[tested], source.numbers[source.times == source.times.max()].min()
    if number not in numbers:
        return ""
    columns = np.full((len(source.y), 5), np.nan)
    columns[:, 0], columns[:, 1], columns[tested, 2] = source.moments, source.y, predicted.predictions[:, 0]
    if predicted.quantiles is not None:
        columns[tested, 3:] = predicted.quantiles[:, [0, -1]]
    rows = np.flatnonzero((source.numbers == number) & (source.times <= source.times[tested[numbers == number]].max()))
    return forecasts_text(columns[rows[np.argsort(source.times[rows])][-SHOWN_STEPS:]])
