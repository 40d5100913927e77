"""Single rows of a stream that can set off none of its guards, which therefore see them later, many at once."""

import numpy as np

from elmbench.solvers.arrays import Array
from elmbench.solvers.elm.online import ScaleWatch, SpikeGuard, faded
from elmbench.solvers.samples.bounds import Bounds
from elmbench.solvers.samples.rows import training_rows

#: At most so many rows wait.
_MOST_ROWS = 256


class UsualRows:
    """Collects rows of weight 1 that lie within `bounds` (d + q,) and cannot make the `watch` outdated."""

    def __init__(self, bounds: Bounds, n_inputs: int, watch: ScaleWatch | None, forgetting: float) -> None:
        self.forgetting = forgetting
        self._bounds, self._n_inputs = bounds, n_inputs
        self._leeway = watch.leeway() if watch else None
        self._room = min(self._leeway.n_rows, _MOST_ROWS) if self._leeway else _MOST_ROWS
        self._rows: list[Array] = []
        if self._leeway:
            self._slack = self._leeway.slack
            self._old_weight, self._new_weight = self._leeway.total_weight, 0.0

    def accepts(self, row: Array) -> bool:
        """Whether it keeps this row of inputs and then targets (d + q,). NaN lies within no bounds."""
        low, high = self._bounds
        if len(self._rows) >= self._room or np.count_nonzero((low <= row) & (row <= high)) < len(row):
            return False
        if leeway := self._leeway:
            old, new = self.forgetting * self._old_weight, self.forgetting * self._new_weight + 1
            deviation = row[: self._n_inputs] - leeway.origin
            slack = self.forgetting * self._slack + (leeway.largest_square - deviation * deviation)
            if old < leeway.least_share * (old + new) or slack[slack.argmin()] < 0:
                return False
            self._slack, self._old_weight, self._new_weight = slack, old, new
        self._rows.append(row)
        return True

    def show_to(self, guard: SpikeGuard | None, watch: ScaleWatch | None) -> None:
        """Leave the two as if they had seen the rows one by one."""
        if not self._rows or guard is None:
            return
        X, Y = np.hsplit(np.array(self._rows), [self._n_inputs])
        rows = guard.passed(training_rows(X, Y, faded(None, len(Y), self.forgetting), merge_copies=False))
        if watch:
            watch.fade(self.forgetting ** len(Y))
            watch.add(rows)
