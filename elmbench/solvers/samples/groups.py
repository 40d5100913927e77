"""Rows that belong together, such as repeated measurements. Validation must leave them out together."""

import numpy as np

from elmbench.solvers.arrays import Array, Fold, Indices, Mask

#: Where groups cannot be left out one by one, they are dealt to this many folds.
GROUP_FOLDS = 5
#: In standard errors of a correlation.
_SURE = 3


def numbered(groups: Indices) -> Indices:
    """The groups (n,) numbered from 0 in the order of their first rows, so that their names change nothing."""
    _, first, places = np.unique(groups, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[places]


def groups_at(groups: Indices | None, rows: Indices | slice) -> Indices | None:
    """These rows' groups. None where that says nothing: if no two of them share a group, or all do."""
    if groups is None:
        return None
    picked = numbered(groups[rows])
    return picked if 1 < picked.max(initial=0) + 1 < len(picked) else None


def fold_of_groups(groups: Indices, count: int = GROUP_FOLDS, targets: Array | Mask | None = None) -> Indices:
    """Each row's fold (n,), for `numbered` groups. They are dealt in turn, by their mean `targets` (n, q) or size.

    So every fold gets its part of each class, or of the large groups.
    """
    sizes = np.bincount(groups)
    keys = [-sizes] if targets is None else [np.bincount(groups, column) / sizes for column in targets.T]
    return (np.argsort(np.lexsort(keys)) % count)[groups]


def information_shares(groups: Indices, Y: Array, total: Array | None = None) -> Array:
    """How much each row (n,) tells beside the others of its `numbered` group: 1/(1 + (s − 1)ρ) in a group of s rows.

    ρ is the intraclass correlation of Y (n, q), whose variance (q,) is `total` if that is given. Forty measurements of
    one specimen then count as about one, and forty unrelated rows as forty.
    """
    sizes, n = np.bincount(groups), len(groups)
    means = np.column_stack([np.bincount(groups, column) / sizes for column in Y.T])
    within = np.sum((Y - means[groups]) ** 2, axis=0) / (n - len(sizes))
    total = Y.var(axis=0, ddof=1) if total is None else total
    unshared = np.divide(within, total, out=np.ones_like(total), where=total > 0)
    return 1 / (1 + (sizes[groups] - 1) * np.clip(1 - unshared.mean(), 0, 1))


def size_tells_of_targets(groups: Indices, Y: Array) -> bool:
    """Whether large groups have other targets (n, q) than small ones, beyond chance."""
    sizes = np.bincount(groups)
    columns = np.column_stack([np.log(sizes), *(np.bincount(groups, column) / sizes for column in Y.T)])
    columns -= columns.mean(axis=0)
    lengths = np.linalg.norm(columns, axis=0)
    return bool(np.any(np.abs(columns[:, 0] @ columns[:, 1:]) * np.sqrt(len(sizes)) > _SURE * lengths[0] * lengths[1:]))


def held_out_in_turn(fold_of: Indices) -> list[Fold]:
    """From each row's fold (n,)."""
    return [(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in np.unique(fold_of)]
