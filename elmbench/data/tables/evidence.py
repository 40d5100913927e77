"""What a column's values suggest: that it counts the rows, gives the target away, or holds classes or a slip."""

import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np
import pandas as pd

from elmbench.data.columns.kinds import Column
from elmbench.data.formats.cells import plain_name
from elmbench.solvers.arrays import Array, Indices, thinned

#: Fewer rows show nothing.
MIN_ROWS = 15
#: Inputs are compared with the target on up to this many rows, and its order is judged on so many rows and columns.
_COMPARED_ROWS, _ORDER_ROWS, _ORDER_COLUMNS = 1000, 5000, 100
#: An input gives the target away from this rank correlation on.
_SAME_ORDER = 0.9995
#: Up to so many values, in so many rows or this share of them, may be slips. They lie this many times further out.
_MOST_WILD, _WILD_SHARE, _WILD_GAP = 5, 0.02, 5
#: A counter has at least this share of the numbers between its ends, or else starts with so many steps of 1.
_DENSE, _COUNTER_STEPS = 0.8, 10
#: A target follows a counter if that shows by so many standard errors.
_STANDARD_ERRORS = 3
#: Fewer consecutive numbers may be the levels of an experiment, unless they start at 0 or 1.
_LONG_COUNTER = 50
_IDENTIFIER = re.compile(
    r"(.* )?id|idx|index|no\.?|nr\.?|#|(row|case|sample|record|serial|obs)( ?(no\.?|nr\.?|num|number|names?|index|#))?"
)
#: A counter has a number of its own for this share of the distinct rows, which allows for a blank or a slip.
_OWN_NUMBERS = 0.95
_NINES = re.compile(r"-99+(\.9+)?|999+(\.9+)?")
#: A value of the target is judged from this many rows on, and such values must have this share of the rows.
_ROWS_OF_VALUE, _JUDGED_SHARE = 3, 0.8
#: Of a column of categories, so many take part.
_FIRST_CATEGORIES = 10
#: The last of a count's values has at most this share of the rows of its commonest.
_TAIL = 0.2


def words_of(name: str) -> str:
    """Such as "sample id" for SampleID."""
    return plain_name(re.sub(r"(?<=[a-z])(?=I[dD]$)", " ", name))


def names_an_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(words_of(name)))


def counts_rows(column: Column, count_distinct_rows: Callable[[], int]) -> bool:
    """Each row has a whole number of its own, and these run on, in whatever order and perhaps with gaps."""
    values = column.values
    if column.schema.kind != "number" or (values[:_COMPARED_ROWS] % 1 > 0).any():
        return False
    numbers = pd.unique(values[~np.isnan(values)])
    if len(numbers) < MIN_ROWS or (numbers % 1).any():
        return False
    steps = np.diff(numbers)
    runs_on = (steps[:_COUNTER_STEPS] == 1).all() and (steps > 0).all()
    is_dense = len(numbers) >= _DENSE * (np.ptp(numbers) + 1)
    looks_so = (runs_on or is_dense) and (numbers.min() in (0, 1) or len(numbers) >= _LONG_COUNTER)
    return bool(looks_so or names_an_identifier(column.schema.name)) and (
        len(numbers) >= _OWN_NUMBERS * count_distinct_rows()
    )


def follows(target: Column, values: Array) -> bool:
    """Whether, in the order of these `values` (n,), the target has a trend, or similar neighbours, beyond chance."""
    y = target.values[np.argsort(values, kind="stable")]
    if np.ptp(y) == 0:
        return False
    ranks, margin = _ranks(y).astype(np.float64), _STANDARD_ERRORS / np.sqrt(len(y))
    if target.categories:
        shares = np.bincount(y.astype(np.intp)) / len(y)
        apart, by_chance = np.mean(y[1:] != y[:-1]), 1 - shares @ shares
    else:
        apart, by_chance = np.mean(np.diff(ranks) ** 2), 2 * ranks.var()
    return bool(apart < by_chance * (1 - margin) or abs(np.corrcoef(ranks, np.arange(len(y)))[0, 1]) > margin)


def gives_away(column: Column, target: Column) -> bool:
    """Numbers in the same order, or one value for each class."""
    x, y = (thinned(it.values, _COMPARED_ROWS) for it in (column, target))
    known = ~np.isnan(x)
    if known.sum() < max(MIN_ROWS, len(x) / 2) or np.ptp(x[known]) == 0 or np.ptp(y[known]) == 0:
        return False
    if column.categories or target.categories:
        pairs = len(np.unique(x[known] + 1j * y[known]))
        return pairs == len(np.unique(x[known])) == len(np.unique(y[known])) <= known.sum() / 2
    return bool(abs(np.corrcoef(_ranks(x[known]), _ranks(y[known]))[0, 1]) > _SAME_ORDER)


def _ranks(values: Array) -> Indices:
    """Twice the mean rank of equal values."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (2 * np.cumsum(counts) - counts)[places]


def wild_rows(values: Array) -> Indices:
    """The few rows that lie far beyond all others. The longer the others' own tail, the further that must be."""
    if len(values) < MIN_ROWS:
        return np.empty(0, dtype=np.intp)
    distances = np.abs(values - np.median(values))
    farthest = np.unique(distances)[::-1][: _MOST_WILD + 1]
    for wild, next_ in reversed(list(pairwise(farthest))):
        if wild <= _WILD_GAP * next_ or np.sum(distances >= wild) > max(_MOST_WILD, _WILD_SHARE * len(values)):
            continue
        if (usual := np.quantile(distances[distances < wild], 0.9)) and wild / next_ > (next_ / usual) ** 2:
            return np.flatnonzero(distances >= wild)
    return np.empty(0, dtype=np.intp)


def missing_code(values: Array) -> float | None:
    """An end of the range that is all nines, such as −999, and lies further from the rest than their range is wide."""
    for end in (np.fmin.reduce(values), np.fmax.reduce(values)):
        if _NINES.fullmatch(f"{end:.10g}") and len(rest := np.unique(values[np.abs(values - end) > 0])) > 1:
            return float(end) if np.abs(rest - end).min() > np.ptp(rest) else None
    return None


def thins_out(values: Array) -> bool:
    """Whether the frequencies of whole numbers fall from their peak to a thin upper end, as those of a count do."""
    counts = np.unique(values, return_counts=True)[1]
    tail = counts[counts.argmax() :]
    falls = (np.diff(tail) <= 2 * np.sqrt(tail[:-1] + tail[1:])).all()  # but for chance
    return bool(len(tail) > 2 and falls and tail[-1] <= _TAIL * tail[0])


def has_order(target: Array, inputs: list[Column]) -> bool | None:
    """Whether rows with neighbouring values of the target are more alike than others. Codes of classes are not.

    Each value has its rows' mean inputs. The squared distance between those of neighbouring values is divided by that
    between any two: this is 1 for classes, and 6 / (k(k + 1)) for k values along a line. None if the inputs hardly
    differ between the values, or the values have too few rows.
    """
    rows = np.arange(0, len(target), -(-len(target) // _ORDER_ROWS))
    _, places, counts = np.unique(target[rows], return_inverse=True, return_counts=True)
    judged = counts >= _ROWS_OF_VALUE
    if not inputs or (k := judged.sum()) < 3 or counts[judged].sum() < _JUDGED_SHARE * len(rows):
        return None
    Z = np.hstack([_scores(column, rows) for column in inputs[:: -(-len(inputs) // _ORDER_COLUMNS)]])
    means = np.zeros((len(counts), Z.shape[1]))
    np.add.at(means, places, Z / counts[places, None])
    noise = np.sum((Z - means[places]) ** 2) / (len(rows) - len(counts)) / counts[judged]
    means = means[judged]
    any_two = 2 * (means.var(axis=0, ddof=1).sum() - noise.mean())
    if any_two <= 2 * noise.mean():
        return None
    neighbouring = np.mean(np.sum(np.diff(means, axis=0) ** 2, axis=1) - noise[1:] - noise[:-1])
    return bool(neighbouring / any_two < (1 + 6 / (k * (k + 1))) / 2)


def _scores(column: Column, rows: Indices) -> Array:
    """Ranks from 0 to 1, or indicators of the first categories: (b, 1) or (b, c)."""
    values = column.values[rows, None]
    if column.categories:
        return (values == np.arange(min(len(column.categories), _FIRST_CATEGORIES))) / 2
    known = ~np.isnan(values)
    scores = np.full(values.shape, 0.5)
    scores[known] = _ranks(values[known]) / (2 * known.sum() or 1)
    return scores
