"""One or several series in memory."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from elmbench.data.columns.kinds import SeriesSchema
from elmbench.data.dataset import Dataset
from elmbench.data.digest import digest_arrays, digest_values
from elmbench.solvers.arrays import Array, Indices


@dataclass(frozen=True, eq=False, kw_only=True)
class Series(Dataset):
    """A row for each value. The `times` count steps, `moments` (n,) are the dates, and each group is one series."""

    settings: SeriesSchema
    moments: Array

    @property
    def values(self) -> Array:
        """The targets (n,) as methods see them."""
        return np.log(self.y) if self.log_target else self.y

    @property
    def numbers(self) -> Indices:
        """Each row's series (n,)."""
        return self.groups if self.groups.size else np.zeros(len(self.y), dtype=np.intp)

    @cached_property
    def digest(self) -> str:
        settings = self.settings.model_dump(exclude={"time", "groups", "horizons"})
        arrays = digest_arrays(self.X, self.y, self.groups, self.moments, self.times)
        return digest_values(arrays, settings, self.categorical, self.dates, self.log_target)
