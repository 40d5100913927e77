"""The targets as estimators get them, and the way back."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from elmbench.solvers.arrays import LARGEST_LOG, Array
from elmbench.solvers.samples.scaling import Scaler


@dataclass(eq=False)
class Numbers:
    """Standardises the targets, or unless `centred` only scales them.

    With `log`, that is done to ln y, and no prediction is negative. If a training target is 0, the smallest positive
    one is added first, which for counts gives ln(1 + y).
    """

    log: bool = False
    centred: bool = True
    offset: float = field(default=0.0, init=False)
    scaler: Scaler = field(init=False, repr=False)

    def fit(self, y: Array) -> None:
        if self.log and y.min() < 0:
            raise ValueError(f"log_target cannot take the logarithm of the target {y.min():g}")
        if self.log and y.min() == 0:
            self.offset = float(y[y > 0].min()) if y.any() else 1.0
        self.scaler = Scaler.fit(self._logged(y))
        if not self.centred:
            self.scaler = Scaler(np.zeros_like(self.scaler.mean), self.scaler.scale)

    @property
    def n_outputs(self) -> int:
        return len(self.scaler.mean)

    def transform(self, y: Array) -> Array:
        """In the shape of y: (n,) or (n, q)."""
        return self.scaler.transform(self._logged(y)).reshape(y.shape)

    def inverse(self, outputs: Array) -> Array:
        """From an estimator's outputs (n, q) to the targets' units."""
        Y = self.scaler.inverse(outputs)
        return np.maximum(np.exp(np.minimum(Y, LARGEST_LOG)) - self.offset, 0) if self.log else Y

    def columns(self, transformed: NDArray[Any]) -> Array:
        """What target encoding averages (n, q)."""
        return transformed.reshape(len(transformed), -1)

    def _logged(self, y: Array) -> Array:
        Y = y.reshape(len(y), -1)
        return np.log(Y + self.offset) if self.log else Y


@dataclass(eq=False)
class Classes:
    """Targets that are places in a list of `n_classes`. The methods are those of `Numbers`."""

    n_classes: int
    n_outputs = 1

    def fit(self, y: Array) -> None:
        """There is nothing to learn."""

    def transform(self, y: Array) -> NDArray[np.int64]:
        return y.astype(np.int64)

    def inverse(self, outputs: Array) -> Array:
        if not np.isin(outputs, np.arange(self.n_classes)).all():
            raise ValueError("predict returned values that are not classes")
        return outputs

    def columns(self, transformed: NDArray[Any]) -> Array:
        """Each class's indicator. Of two classes, the second says it all."""
        first = 1 if self.n_classes == 2 else 0
        return (transformed[:, None] == np.arange(first, self.n_classes)).astype(np.float64)
