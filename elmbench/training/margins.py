"""Intervals for any method, from its errors on rows that it did not train on."""

from dataclasses import dataclass

import numpy as np

from elmbench.solvers.arrays import Array
from elmbench.solvers.bounds import Bounds

#: So many of the errors are kept, which moves a level by at most 1 in this many, and upwards.
_KEPT_ERRORS = 250
#: Levels this close are equal.
_LEVEL_ROUNDING = 1e-12


@dataclass(frozen=True)
class Margins:
    """Absolute `errors` (m, q) in rising order, and the share (m,) of new rows' errors that each bounds.

    As in conformal prediction, the k-th smallest of n errors bounds k / (n + 1) of the new ones.
    """

    errors: Array
    levels: Array
    #: The range of the encoded training rows, outside which the intervals widen.
    trained: Bounds | None = None

    @classmethod
    def fit(cls, errors: Array, trained: Bounds | None = None) -> "Margins":
        n = len(errors)
        ranks = np.unique(np.linspace(1, n, _KEPT_ERRORS).round().astype(np.intp))
        return cls(np.sort(np.abs(errors), axis=0)[ranks - 1], ranks / (n + 1), trained)

    def at(self, level: float) -> Array:
        """Half the interval's width (q,)."""
        enough = self.levels >= level - _LEVEL_ROUNDING
        return self.errors[enough.argmax()] if enough.any() else np.full(self.errors.shape[1], np.inf)
