"""What is read correctly, but is probably a mistake that would spoil the scores."""

from collections.abc import Iterator

import numpy as np

from elmbench.data.tables.kinds import Column
from elmbench.data.tables.settings import RawTable
from elmbench.errors import InputError, listed
from elmbench.solvers.arrays import Array, Indices, thinned

#: Inputs are compared with the target on up to this many rows, and on no fewer than the second number.
_COMPARED_ROWS, _MIN_ROWS = 1000, 15
#: An input gives the target away from this rank correlation on.
_SAME_ORDER = 0.9995
#: Up to so many targets stand out if they lie this many times further from the median than all the others.
_MOST_OUTLIERS, _OUTLIER_GAP = 5, 10
#: A test file may have classes that training lacks in up to this share of its rows, or in so many.
_RARE_SHARE, _RARE_ROWS = 0.1, 2


def suspects(table: RawTable, inputs: list[Column], targets: list[Column]) -> Iterator[str]:
    if len(table.cells) < _MIN_ROWS:
        return
    for target in targets:
        if names := [repr(column.schema.label) for column in inputs if _gives_away(column, target)]:
            yield (
                f"{listed(names)} gives the target {target.schema.label!r} away. If it is the target in another form, "
                "or is known only afterwards, leave it out with `drop` (--drop)"
            )
        if not target.categories and len(rows := _outliers(target.values)):
            places = listed([f"{target.values[row]:g} in {table.unit} {table.cells.index[row]}" for row in rows])
            yield f"the target {target.schema.label!r} is {places}, far from all others; a slip there ruins the fits"


def _gives_away(column: Column, target: Column) -> bool:
    """Numbers in the same order, or one value for each class."""
    x, y = (thinned(it.values, _COMPARED_ROWS) for it in (column, target))
    known = ~np.isnan(x)
    if known.sum() < max(_MIN_ROWS, len(x) / 2) or np.ptp(x[known]) == 0 or np.ptp(y[known]) == 0:
        return False
    if column.categories or target.categories:
        pairs = len(np.unique(x[known] + 1j * y[known]))
        return pairs == len(np.unique(x[known])) == len(np.unique(y[known])) <= known.sum() / 2
    return bool(abs(np.corrcoef(_ranks(x[known]), _ranks(y[known]))[0, 1]) > _SAME_ORDER)


def _ranks(values: Array) -> Indices:
    """Twice the mean rank of equal values."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (2 * np.cumsum(counts) - counts)[places]


def _outliers(values: Array) -> Indices:
    distances = np.abs(values - np.median(values))
    farthest = np.argpartition(-distances, range(_MOST_OUTLIERS + 1))[: _MOST_OUTLIERS + 1]
    gaps = (distances[farthest[:-1]] > _OUTLIER_GAP * distances[farthest[1:]]) & (distances[farthest[1:]] > 0)
    return farthest[: np.flatnonzero(gaps).max(initial=-1) + 1]


def check_classes(train: Column, test: Column, source: str) -> Iterator[str]:
    """A few rows of a new class are only pointed out. Any more suggest that the labels are written differently."""
    n_known, found = len(train.categories), np.unique(test.values).astype(int)
    if not n_known or found.max() < n_known:
        return
    both = (
        f"has the classes {listed([repr(test.categories[place]) for place in found])}, and the training file has "
        f"{listed(list(map(repr, train.categories)))}"
    )
    n_new = np.sum(test.values >= n_known)
    if n_new > max(_RARE_ROWS, _RARE_SHARE * len(test.values)) or np.sum(found < n_known) < 2:
        raise InputError(f"{source} {both}; write them alike, or remove the rows of a class that training lacks")
    yield f"{source} {both}. No method can get the {n_new} row(s) of a new class right"
