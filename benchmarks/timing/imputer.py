"""The KNN imputer's time and memory against scikit-learn's."""

import tracemalloc
from functools import partial

import numpy as np
from common import race
from sklearn import impute

from elmbench.estimators.rivals.imputer import KNNImputer

IMPUTERS = {"ours": KNNImputer(), "scikit-learn": impute.KNNImputer(keep_empty_features=True)}


def incomplete(n, d, binary=False):
    """A quarter is missing. Binary columns tie nearly every choice of donors."""
    rng = np.random.RandomState(0)
    X = rng.standard_normal((n, d))
    if binary:
        X = np.sign(X)
    X[rng.uniform(size=X.shape) < 0.25] = np.nan
    return X


def peak_megabytes(model, X):
    tracemalloc.start()
    model.fit_transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def imputer():
    tables = {
        "300 × 8": incomplete(300, 8),
        "1,000 × 100": incomplete(1000, 100),
        "4,000 × 8, binary": incomplete(4000, 8, binary=True),
        "20,000 × 8": incomplete(20_000, 8),
    }
    for size, X in tables.items():
        seconds = race({name: partial(model.fit_transform, X) for name, model in IMPUTERS.items()}, patience=2)
        ours, theirs = (peak_megabytes(model, X) for model in IMPUTERS.values())
        yield size, seconds["ours"], seconds["ours"] / seconds["scikit-learn"], ours, ours / theirs
