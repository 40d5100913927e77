"""The metrics of a confusion matrix. Each gives None where it is undefined.

They are scikit-learn's, where it has them. Its functions take rows, but stored runs and pooled folds have only counts.
"""

import numpy as np

from elmbench.results.totals import Confusion
from elmbench.solvers.arrays import Array, Indices


def accuracy(confusion: Confusion) -> float:
    """The share of the test rows whose class is predicted rightly."""
    return float(confusion.counts.trace() / confusion.n)


def balanced_accuracy(confusion: Confusion) -> float:
    """The mean recall of the classes that the test rows have."""
    return float(np.mean(_recalls(confusion)))


def f1_macro(confusion: Confusion) -> float:
    """The mean F1 score of the classes that the test rows have or that were predicted."""
    hits, both = confusion.counts.diagonal(), confusion.counts.sum(axis=0) + confusion.counts.sum(axis=1)
    return float(np.mean(2 * hits[both > 0] / both[both > 0]))


def gmean(confusion: Confusion) -> float | None:
    """The geometric mean of the recalls. For two classes, that is √(sensitivity × specificity)."""
    recalls = _recalls(confusion)
    return float(np.prod(recalls ** (1 / len(recalls)))) if len(recalls) > 1 else None


def sensitivity(confusion: Confusion) -> float | None:
    """The recall of the positive class. With more than two classes, the mean with each as the positive one."""
    return _mean_share(confusion.counts.diagonal(), confusion.counts.sum(axis=1), confusion.positive)


def specificity(confusion: Confusion) -> float | None:
    """The recall of the negative class. With more than two classes, the mean with each as the positive one."""
    negatives = confusion.n - confusion.counts.sum(axis=1)
    false_alarms = confusion.counts.sum(axis=0) - confusion.counts.diagonal()
    return _mean_share(negatives - false_alarms, negatives, confusion.positive)


def kappa(confusion: Confusion) -> float | None:
    """Cohen's kappa: the accuracy beyond that of chance, as a share of the most that is possible."""
    true, said = _shares(confusion)
    by_chance = true @ said
    return float((accuracy(confusion) - by_chance) / (1 - by_chance)) if np.count_nonzero(true) > 1 else None


def mcc(confusion: Confusion) -> float | None:
    """Matthews' correlation coefficient, which is 0 for a classifier that always says the same."""
    true, said = _shares(confusion)
    if np.count_nonzero(true) < 2:
        return None
    if np.count_nonzero(said) < 2:
        return 0.0
    return float((accuracy(confusion) - true @ said) / np.sqrt((1 - true @ true) * (1 - said @ said)))


def _recalls(confusion: Confusion) -> Array:
    hits, rows = confusion.counts.diagonal(), confusion.counts.sum(axis=1)
    return hits[rows > 0] / rows[rows > 0]


def _shares(confusion: Confusion) -> tuple[Array, Array]:
    """Each class's share of the true labels, and of the predicted ones."""
    return confusion.counts.sum(axis=1) / confusion.n, confusion.counts.sum(axis=0) / confusion.n


def _mean_share(right: Indices, rows: Indices, positive: int) -> float | None:
    """With each class in turn as the positive one, from counts (k,). Of two classes, only `positive` is."""
    if len(rows) == 2:
        right, rows = right[[positive]], rows[[positive]]
    return float(np.mean(right[rows > 0] / rows[rows > 0])) if rows.any() else None
