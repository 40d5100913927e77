"""Dealing rows to folds: by class, by group, and in time.

These are our own, so that no library's upgrade moves a split.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import RandomState

from elmbench.solvers.arrays import Fold, Indices, Mask

#: Blocks of time are few and long, so that most rows are far from a neighbour in another block.
_MOST_BLOCKS, _FEWEST_BLOCKS = 10, 3
#: Where there are enough rows, a block is this many gaps long.
_GAPS_IN_BLOCK = 8


def deal_rows(strata: Indices, n_folds: int, rng: RandomState) -> Indices:
    """Each row's fold (n,). The folds' sizes, and their numbers of each of the `strata` (n,), differ by at most one."""
    order = rng.permutation(len(strata))
    order = order[np.argsort(strata[order], kind="stable")]
    fold_of = np.empty_like(order)
    fold_of[order] = np.arange(len(order)) % n_folds
    return fold_of


def deal_groups(groups: Indices, strata: Indices, shares: Sequence[float], rng: RandomState) -> Indices:
    """Each row's part (n,), with no group in two parts and no part empty.

    The groups come in random order, and each joins the part that is furthest from its share of that group's strata.
    """
    places = np.unique(groups, return_inverse=True)[1]
    counts = np.zeros((places.max() + 1, strata.max() + 1))
    np.add.at(counts, (places, strata), 1)
    fractions = counts / np.maximum(counts.sum(axis=0), 1)
    filled, part_of = np.zeros((len(shares), counts.shape[1])), np.empty(len(counts), dtype=np.intp)
    for turn, group in enumerate(rng.permutation(len(counts))):
        own = fractions[group]
        crowding = np.sum((filled + own / 2) * own, axis=1) / shares
        part_of[group] = turn if turn < len(shares) else crowding.argmin()
        filled[part_of[group]] += own
    return part_of[places]


def time_blocks(times: Indices, gap: int) -> tuple[Indices, Mask]:
    """Each row's block of consecutive times (n,), and which rows are over `gap` steps after the block before."""
    n_blocks = _MOST_BLOCKS
    if gap:
        n_blocks = int(np.clip(len(np.unique(times)) // (_GAPS_IN_BLOCK * gap), _FEWEST_BLOCKS, _MOST_BLOCKS))
    blocks = np.searchsorted(np.sort(times), times) * n_blocks // len(times)
    ends = np.full(n_blocks + 1, times.min() - gap - 1)
    np.maximum.at(ends, blocks + 1, times)
    return blocks, times > np.maximum.accumulate(ends)[blocks] + gap


def rolling_origins(times: Indices, n_windows: int, n_first: int) -> list[Fold]:
    """Consecutive windows of the rows after about the earliest `n_first`, each with all earlier rows to train on.

    Rows of one time stay together. There are fewer windows if too few times are left.
    """
    order = np.argsort(times, kind="stable")
    starts = np.flatnonzero(np.diff(times[order])) + 1
    if not len(starts):
        return []
    later = starts[np.abs(starts - n_first).argmin() :]
    origins = [int(part[0]) for part in np.array_split(later, min(n_windows, len(later)))]
    return [
        (order[:origin], order[origin:end]) for origin, end in zip(origins, [*origins[1:], len(order)], strict=True)
    ]
