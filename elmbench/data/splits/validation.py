"""How a method validates itself among its training rows.

`gap` is the number of earlier steps with which a row's target shares some of its time, as in a forecast several
steps ahead. So many steps are left out between the rows that train and those that validate.
"""

import numpy as np
from sklearn.model_selection import KFold

from elmbench.data.dataset import Dataset
from elmbench.data.splits.dealing import deal_groups, deal_rows, rolling_origins, time_blocks
from elmbench.data.task import CLASSIFICATION
from elmbench.solvers.arrays import Fold, Indices
from elmbench.solvers.samples.groups import held_out_in_turn

FOLDS = 5


def with_groups(dataset: Dataset, rows: Indices, gap: int = 0) -> tuple[Indices, Indices | None]:
    """Those of these rows to train on, and what validation must keep together: groups, or else blocks of time."""
    if dataset.groups.size:
        return rows, dataset.groups[rows]
    if not dataset.times.size:
        return rows, None
    blocks, kept = time_blocks(dataset.times[rows], gap)
    return rows[kept], blocks[kept]


def inner_folds(dataset: Dataset, rows: Indices, seed: int, gap: int = 0) -> list[Fold]:
    """Folds of places among the training `rows`, which respect the data set's groups, times, duplicates and classes."""
    rng, strata = np.random.RandomState(seed), dataset.strata[rows]
    if dataset.groups.size:
        if (count := min(FOLDS, len(np.unique(dataset.groups[rows])))) < 2:
            raise ValueError("cross-validation needs two groups among the training rows")
        return held_out_in_turn(deal_groups(dataset.groups[rows], strata, [1 / count] * count, rng))
    if dataset.times.size:
        times = dataset.times[rows]
        if not (windows := rolling_origins(times, FOLDS, len(rows) // 2)):
            raise ValueError("cross-validation needs two different times among the training rows")
        return [(train[times[train] < times[held].min() - gap], held) for train, held in windows]
    if dataset.task == CLASSIFICATION or dataset.originals.size:
        distinct, places = dataset.distinct(rows)
        return held_out_in_turn(deal_rows(dataset.strata[distinct], FOLDS, rng)[places])
    return list(KFold(min(FOLDS, len(rows)), shuffle=True, random_state=seed).split(rows))
