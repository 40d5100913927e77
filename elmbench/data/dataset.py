"""A data set in memory."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from elmbench.data.digest import digest_arrays
from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.solvers.arrays import Array


@dataclass(frozen=True, eq=False)
class Dataset:
    """Inputs X (n, d), with NaN for a missing value, and targets y (n,) or (n, q). `title` heads table columns.

    For classification y holds places in `classes`. The `categorical` columns of X hold codes, to be one-hot
    encoded. `own` marks a user's file.
    """

    name: str
    title: str
    X: Array
    y: Array
    classes: tuple[str, ...] = ()
    categorical: tuple[int, ...] = ()
    own: bool = False

    @property
    def task(self) -> Task:
        return CLASSIFICATION if self.classes else REGRESSION

    @property
    def n_outputs(self) -> int:
        return 1 if self.y.ndim == 1 else self.y.shape[1]

    @property
    def identity(self) -> str:
        """What seeds its splits, masks and models. A file's name is no part of it, so renaming one changes no score."""
        return "file" if self.own else self.name

    @cached_property
    def digest(self) -> str:
        """Of the parsed values, since mirrors of one data set differ in their bytes."""
        if self.task == REGRESSION and not self.categorical:
            return digest_arrays(self.X, self.y)
        return digest_arrays(self.X, self.y, np.array([len(self.classes), *self.categorical]))

    def as_classes(self) -> "Dataset":
        """Each value of the target as a class."""
        values, places = np.unique(self.y, return_inverse=True)
        return replace(self, y=places.astype(np.float64), classes=tuple(f"{value:.15g}" for value in values))
