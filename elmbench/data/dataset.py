"""A data set in memory."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from elmbench.data.digest import digest_arrays
from elmbench.data.tables.schema import Schema
from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.solvers.arrays import Array, Fold, Indices


@dataclass(frozen=True, eq=False)
class Dataset:
    """Inputs X (n, d), with NaN for a missing value, and targets y (n,) or (n, q). `title` heads table columns.

    For classification y holds places in `classes`. The `categorical` columns of X hold codes, and some of them are to
    be `target_encoded`; the `dates` hold days since 1970. A user's file has a `schema`, and may give each row (n,) one
    of the `groups`, or a place among the `times`; else those are empty.
    """

    name: str
    title: str
    X: Array
    y: Array
    classes: tuple[str, ...] = ()
    categorical: tuple[int, ...] = ()
    target_encoded: tuple[int, ...] = ()
    dates: tuple[int, ...] = ()
    log_target: bool = False
    schema: Schema | None = None
    groups: Indices = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    times: Indices = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    #: If a user's file has duplicates: for each row (n,), the first of those that stay on its side of a split.
    originals: Indices = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    #: Of two classes, the place of the one whose recall is the sensitivity.
    positive: int = 1
    #: For a user's file, each row's place (n,) from 0 in that or in the test file.
    places: Indices = field(default_factory=lambda: np.empty(0, dtype=np.intp))

    @classmethod
    def of(cls, table: "Dataset", **more: Any) -> Self:
        """The table as one of a subclass, with that class's further fields."""
        return cls(**{it.name: getattr(table, it.name) for it in fields(Dataset)} | more)

    @property
    def own(self) -> bool:
        """Whether it is a user's file."""
        return self.schema is not None

    @property
    def task(self) -> Task:
        return CLASSIFICATION if self.classes else REGRESSION

    @property
    def n_outputs(self) -> int:
        return 1 if self.y.ndim == 1 else self.y.shape[1]

    @property
    def class_counts(self) -> list[int]:
        return np.bincount(self.strata).tolist() if self.classes else []

    @property
    def strata(self) -> Indices:
        """What splits keep in proportion (n,): the classes, or else nothing."""
        return self.y.astype(np.intp) if self.task == CLASSIFICATION else np.zeros(len(self.y), dtype=np.intp)

    def distinct(self, rows: Indices) -> tuple[Indices, Indices]:
        """These rows without their duplicates, and for each of `rows` its place among those."""
        if not self.originals.size:
            return rows, np.arange(len(rows))
        return np.unique(self.originals[rows], return_inverse=True)

    @cached_property
    def row_hashes(self) -> NDArray[np.uint64]:
        """Shape (n,); equal for rows with the same inputs and targets."""
        return np.asarray(pd.util.hash_pandas_object(pd.DataFrame(np.column_stack([self.X, self.y])), index=False))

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


@dataclass(frozen=True, eq=False, kw_only=True)
class Presplit(Dataset):
    """A data set that came with its `splits` into training and test rows: a test file, or published folds."""

    splits: tuple[Fold, ...]


def given_splits(dataset: Dataset) -> tuple[Fold, ...]:
    return dataset.splits if isinstance(dataset, Presplit) else ()
