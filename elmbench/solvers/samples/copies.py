"""Which rows are accidental copies of others.

A copy that stays in the fit while its twin is left out makes leave-one-out error reward interpolation. So copies
become one row with their summed weight. But in discrete data equal rows recur by nature, and so will new rows: merging
those would leave nothing to validate a pattern with. The copies of an oversampled class are never natural.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from elmbench.solvers.arrays import TINY, Array, Indices, Mask, cell_blocks

#: A row recurs by nature if independent columns would give at least this many of it. Chosen by trial.
_EXPECTED_BY_CHANCE = 0.5
#: A table is a list of few patterns if the mean row recurs this often, and once for every so many distinct rows.
_MIN_REPEATS, _PATTERNS_PER_REPEAT = 4, 4
#: A class is judged from this many distinct rows on, among at most the second number of classes.
_ROWS_TO_JUDGE, _MOST_CLASSES = 10, 100
#: An oversampled class has at least this share of the rows of the class with the most distinct ones.
_OVERSAMPLED_SHARE = 0.25
#: Its rows coincide this many times as often as that class's, and are this many times less often alone.
_MORE_COINCIDENT, _LESS_ALONE = 2, 1.5
#: An input is a measurement if this share of the distinct rows have a value of their own.
_OWN_VALUES = 0.9
#: Odd, and 2⁶⁴ over the golden ratio: its multiples spread a value's bits over the whole word.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def originals(X: Array, Y: Array) -> Indices | None:
    """For inputs X (n, d) and targets Y (n, q): the first row of which each is a copy, or else itself.

    None if there are no copies.
    """
    if not _has_ties(Y[:, 0]) or not _has_ties(hashes := row_hashes(X, Y)):
        return None
    _, first, group, counts = np.unique(hashes, return_index=True, return_inverse=True, return_counts=True)
    accidental = are_oversampled(X[first], Y[first, 0], counts)
    if len(Y) / len(first) < max(_MIN_REPEATS, len(first) / _PATTERNS_PER_REPEAT) or _are_measured(X[first]):
        accidental |= ~_recur_by_chance(X[first], Y[first], counts)
    accidental &= counts > 1
    if not accidental.any():
        return None
    return np.where(accidental[group], first[group], np.arange(len(Y)))


def _are_measured(distinct: Array) -> bool:
    """Whether these rows (u, d) nearly all differ in each of two inputs, which the patterns of a design do not."""
    n_own = sum(len(np.unique(column)) >= _OWN_VALUES * len(distinct) for column in distinct.T)
    return len(distinct) > _ROWS_TO_JUDGE and n_own >= 2


def are_oversampled(X: Array, y: Array, counts: Indices) -> Mask:
    """For the distinct rows X (u, d) with classes y (u,), which occur `counts` times: whose class has been copied.

    Either all its counts share a factor, or its rows coincide far more than those of the best covered class do.
    """
    classes, places, sizes = np.unique(y, return_inverse=True, return_counts=True)
    copied = np.zeros(len(classes), dtype=bool)
    if len(classes) > _MOST_CLASSES:
        return copied[places]
    usual = places == sizes.argmax()
    for place in np.flatnonzero(sizes >= _ROWS_TO_JUDGE):
        own = places == place
        copied[place] = np.gcd.reduce(counts[own]) > 1 or (
            counts[own].sum() >= _OVERSAMPLED_SHARE * counts[usual].sum()
            and _LESS_ALONE * np.mean(counts[own] == 1) < np.mean(counts[usual] == 1)
            and times_chance(X[own], counts[own]) > _MORE_COINCIDENT * max(times_chance(X[usual], counts[usual]), 1)
        )
    return copied[places]


def times_chance(distinct: Array, counts: Array | Indices) -> float:
    """How many times as often two rows are equal as independent inputs would make them.

    The distinct rows (u, d), of which there are two or more, occur `counts` times.
    """
    n, u = counts.sum(), len(distinct)
    observed, expected = counts @ (counts - 1) / (n * (n - 1)), 1.0
    for column in _categories(distinct):
        ties = np.unique(column, return_counts=True)[1]
        expected *= float(ties @ (ties - 1)) / (u * (u - 1))
    return float(observed / max(expected, TINY))


def _categories(X: Array) -> Iterator[Array]:
    """The columns, with each run of one-hot columns as one, since those are not independent."""
    codes = np.zeros(len(X))
    for place, column in enumerate(X.T, 1):
        is_set = column > column.min()
        if np.isnan(column).any() or (column[is_set] != column.max()).any():
            yield column
            continue
        if codes[is_set].any():
            yield codes
            codes = np.zeros(len(X))
        codes[is_set] = place
    yield codes


def _has_ties(values: NDArray[np.generic]) -> bool:
    ordered = np.sort(values)
    return bool((ordered[1:] == ordered[:-1]).any())


def row_hashes(*tables: Array) -> NDArray[np.uint64]:
    """64 bits for each row of these tables side by side, which fitted models store: they must never change.

    Among ten million different rows, two agree with odds of about 1 in 400,000.
    """
    n, width = len(tables[0]), sum(table.shape[1] for table in tables)
    multipliers = np.cumprod(np.full(width, _MIXER))
    hashes = np.empty(n, dtype=np.uint64)
    for rows in cell_blocks(n, width):
        values = np.hstack([table[rows] for table in tables], dtype=np.float64)
        values += 0.0  # makes 0 of −0
        values[np.isnan(values)] = np.nan  # which has many patterns of bits
        bits = values.view(np.uint64)
        bits ^= bits >> np.uint64(32)
        bits *= _MIXER
        bits ^= bits >> np.uint64(29)
        hashes[rows] = bits @ multipliers
    return hashes


def _recur_by_chance(X: Array, Y: Array, counts: Indices) -> Mask:
    """For the distinct rows, which occur `counts` times: whether independent columns would be likely to give them."""
    n = counts.sum()
    expected = np.full(len(counts), float(n))
    for index, column in enumerate([*X.T, *Y.T]):
        values, places = np.unique(column, return_inverse=True)
        frequency = np.bincount(places, counts)[places]
        if index < X.shape[1] and len(values) > 2:
            frequency = frequency - counts  # a value that no other row has is a measurement, however often copied
        expected *= frequency / n
        if expected.max() < _EXPECTED_BY_CHANCE:
            break
    return expected >= _EXPECTED_BY_CHANCE
