"""The inputs as estimators get them, prepared from the training rows alone."""

import numpy as np

from elmbench.solvers.arrays import Array
from elmbench.solvers.scaling import Scaler


def encode(train: Array, test: Array, categorical: tuple[int, ...]) -> tuple[Array, Array]:
    """One-hot encode the `categorical` columns in place of their codes, then standardise every column.

    A category that training lacks is all zeros, and a missing one is missing in each of its columns. A column that
    is constant in training, exactly or up to rounding, becomes 0 in the test rows too.
    """
    if categorical:
        train, test = (one_hot(rows, categorical, train) for rows in (train, test))
    scaler = Scaler.of_inputs(train)
    return scaler.transform(train), scaler.transform(test)


def one_hot(X: Array, categorical: tuple[int, ...], seen: Array) -> Array:
    """X with a column for each code that a `categorical` column has in the rows `seen`."""
    blocks = [X[:, [column]] for column in range(X.shape[1])]
    for column in categorical:
        codes = np.unique(seen[~np.isnan(seen[:, column]), column])
        blocks[column] = np.where(np.isnan(blocks[column]), np.nan, blocks[column] == (codes if len(codes) else -1))
    return np.hstack(blocks)
