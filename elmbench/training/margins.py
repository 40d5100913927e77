"""Intervals for any method, from its errors on rows that it did not train on."""

from dataclasses import dataclass

import numpy as np

from elmbench.solvers.arrays import Array
from elmbench.solvers.intervals.conformal import conformal_levels, conformal_quantile
from elmbench.solvers.samples.bounds import Bounds

#: So many of the errors are kept, which moves a level by at most 1 in this many, and upwards.
_KEPT_ERRORS = 250


@dataclass(frozen=True)
class Margins:
    """Absolute `errors` (m, q) in rising order, and the share (m,) of new rows' errors that each bounds."""

    errors: Array
    levels: Array
    #: The range of the encoded training rows, outside which the intervals widen.
    trained: Bounds | None = None

    @classmethod
    def fit(cls, errors: Array, trained: Bounds | None = None) -> "Margins":
        kept = np.unique(np.linspace(1, len(errors), _KEPT_ERRORS).round().astype(np.intp)) - 1
        return cls(np.sort(np.abs(errors), axis=0)[kept], conformal_levels(np.ones((len(errors), 1)))[kept, 0], trained)

    def at(self, level: float) -> Array:
        """Half the interval's width (q,)."""
        return conformal_quantile(self.errors, self.levels, level)
