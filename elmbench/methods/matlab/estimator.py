"""A Matlab function in the shape of an estimator. `fit` only keeps the rows, and `predict` makes the call."""

from numbers import Real
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from elmbench.errors import ParameterError
from elmbench.methods.matlab.answers import Returned, as_matrix, checked_answers
from elmbench.methods.matlab.process import MatlabError, running
from elmbench.solvers.arrays import Array, Indices

if TYPE_CHECKING:
    from elmbench.methods.matlab.plugin import MatlabPlugin


class MatlabMethod:
    """`n_classes` is the data set's, or 0 for regression. The model that holds the estimator sets it."""

    n_classes = 0

    def __init__(self, plugin: "MatlabPlugin", /, random_state: int | None = None, **params: Any) -> None:
        self.plugin, self.random_state, self.params = plugin, random_state, params

    def check_params(self) -> None:
        """Matlab itself would pass over a field that is never read."""
        file = self.plugin.module
        for name, value in self.params.items():
            if not self.plugin.takes_split:
                raise ParameterError(name, f"{file} needs a fourth input, `split`, to get split.params.{name}")
            if name not in self.plugin.words:
                raise ParameterError(name, f"{file} never names {name!r}; it should read split.params.{name}")
            _for_matlab(value)

    def fit(self, X: Array, y: Array, groups: Indices | None = None) -> Self:
        self._y = y
        self._last: tuple[Array, Returned] | None = None
        split = {"X_train": X, "y_train": y.reshape(len(y), -1), "seed": self.random_state or 0}
        if self.n_classes:
            split |= {"y_train": y[:, None] + 1, "n_classes": self.n_classes}
        if groups is not None:
            split["groups_train"] = groups[:, None] + 1
        self._split = {name: np.asarray(value, dtype=np.float64) for name, value in split.items()}
        return self

    def predict(self, X: Array) -> Array:
        return self.returned(X).predictions

    def returned(self, X: Array) -> Returned:
        """The last answer is kept, so that the labels and the scores of the same rows take one call."""
        if self._last is None or not np.array_equal(self._last[0], X, equal_nan=True):
            self._last = X, self._call(X)
        return self._last[1]

    def _call(self, X: Array) -> Returned:
        plugin = self.plugin
        for path, content in zip(plugin.paths, plugin.sources.values(), strict=True):
            if path.read_bytes() != content:  # its scores would be stored as the earlier version's
                raise MatlabError(f"{path.name} has changed since the run began; run it again")
        split = self._split | {"X_test": X, "params": _for_matlab(self.params)}
        variables = running().call(plugin.root, plugin.attribute, plugin.digest, split)
        found = {name: as_matrix(name, value) for name, value in variables.items() if not name.startswith("__")}
        return checked_answers(found, len(X), self._y, self.n_classes)


def _for_matlab(value: Any) -> Any:
    """Every number is a double, since Matlab's arithmetic with an integer rounds."""
    if isinstance(value, str | bool):
        return value
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, dict):
        return {str(key): _for_matlab(item) for key, item in value.items()}
    if value is None:
        return np.empty((0, 0))
    if not isinstance(value, list | tuple | np.ndarray):
        raise TypeError(f"a {type(value).__name__} cannot be passed to Matlab")
    if all(isinstance(item, Real) for item in value):
        return np.array(value, dtype=np.float64)
    return np.fromiter(map(_for_matlab, value), dtype=object)
