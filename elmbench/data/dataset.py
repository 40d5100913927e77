"""A data set in memory."""

from dataclasses import dataclass
from functools import cached_property

from elmbench.data.digest import digest_arrays
from elmbench.solvers.arrays import Array


@dataclass(frozen=True, eq=False)
class Dataset:
    """Inputs X (n, d), with NaN for a missing value, and the target y (n,). `title` heads table columns."""

    name: str
    title: str
    X: Array
    y: Array

    @cached_property
    def digest(self) -> str:
        """Of the parsed values, since mirrors of one data set differ in their bytes."""
        return digest_arrays(self.X, self.y)
