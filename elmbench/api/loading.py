"""`elmbench.load_dataset`: a catalogued data set as arrays."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from elmbench.data import catalogue
from elmbench.data.task import CLASSIFICATION
from elmbench.errors import InputError
from elmbench.solvers.arrays import Array


def load_dataset(name: str) -> tuple[Array, NDArray[Any]]:
    """A data set that `elmbench datasets list` names, downloaded first if need be.

    Parameters
    ----------
    name : str
        Such as "abalone" or "iris".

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
    if dataset.task == CLASSIFICATION:
        return dataset.X, np.asarray(pd.to_numeric(list(dataset.classes)))[dataset.y.astype(int)]
    return dataset.X, dataset.y
