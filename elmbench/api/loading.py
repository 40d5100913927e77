"""`elmbench.load_dataset`: a catalogued data set as arrays."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from elmbench.data.catalogue import entries as catalogue
from elmbench.data.task import CLASSIFICATION
from elmbench.errors import InputError
from elmbench.solvers.arrays import Array
from elmbench.training.coders import OneHot
from elmbench.training.encoder import with_blocks


def load_dataset(name: str, *, one_hot: bool = False) -> tuple[Array, NDArray[Any]]:
    """A data set that `elmbench datasets list` names, downloaded first if need be.

    Parameters
    ----------
    name : str
        Such as "abalone" or "iris".
    one_hot : bool, default=False
        Whether a categorical input becomes a column for each category, as in a run. Otherwise it is one column that
        numbers the categories from 0.

    Returns
    -------
    X : ndarray of shape (n_samples, n_features)
        The inputs in their own units, with NaN where a value is missing.
    y : ndarray of shape (n_samples,)
        The targets, or the classes' labels.

    Raises
    ------
    InputError
        If the name is unknown, or the download fails.

    Examples
    --------
    >>> import elmbench
    >>> X, y = elmbench.load_dataset("iris")
    >>> X.shape, sorted(set(y.tolist()))
    ((150, 4), [0, 1, 2])
    """
    if not isinstance(name, str):
        raise InputError(f"a data set's name is text, not {name!r:.60}")
    dataset = catalogue.load_dataset(name)
    codes = {column: dataset.X[:, column] for column in dataset.categorical if one_hot}
    X = with_blocks(dataset.X, {column: OneHot.fit(values)(values) for column, values in codes.items()})
    if dataset.task != CLASSIFICATION:
        return X, dataset.y
    labels = np.array(dataset.classes)
    with suppress(ValueError):  # labels that are words stay words
        labels = np.asarray(pd.to_numeric(labels))
    return X, labels[dataset.y.astype(int)]
