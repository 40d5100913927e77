"""The ELMs' classifier twins. Each has `classes_`, `n_neurons_` and the fitted `regressor_`.

The paper does no classification, so the pruned classifiers are free to default to the better layer, "scaled".
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.metaestimators import available_if

from elmbench.models.calibrated import CalibratedClassifier
from elmbench.models.elm import ELMRegressor
from elmbench.models.multi import MultiELMRegressor
from elmbench.models.pruned import OPELMRegressor, TROPELMRegressor
from elmbench.solvers.draw import KERNELS


class ELMClassifier(CalibratedClassifier):
    """`ELMRegressor` as a classifier. It takes that one's parameters, and `class_weight`."""

    twin = ELMRegressor

    def __init__(
        self,
        n_neurons: int | str = 100,
        *,
        activation: str = "sigmoid",
        init: str = "paper",
        standardize: bool = True,
        class_weight: Any = None,
        random_state: Any = None,
    ) -> None:
        self.n_neurons = n_neurons
        self.activation = activation
        self.init = init
        self.standardize = standardize
        self.class_weight = class_weight
        self.random_state = random_state

    @available_if(lambda self: hasattr(self._regressor(), "partial_fit"))
    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Take in more rows, as `ELMRegressor.partial_fit` does. The first call must list all `classes`."""
        if not hasattr(self, "regressor_"):
            if classes is None:
                raise ValueError("classes must be passed on the first call to partial_fit.")
            self._start(*self._read_training(X, y, classes))
            return self
        if classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise ValueError(f"classes is not the same as on the first call to partial_fit: {self.classes_}.")
        inputs, codes = self._read_training(X, y, reset=False)
        self.regressor_.partial_fit(inputs, self._indicators(codes))
        self._remember(inputs, codes)
        return self


class OPELMClassifier(CalibratedClassifier):
    """`OPELMRegressor` as a classifier. It takes that one's parameters, and `class_weight`."""

    twin = OPELMRegressor

    def __init__(
        self,
        n_neurons: int = 100,
        *,
        kernels: Sequence[str] = KERNELS,
        init: str = "scaled",
        solver: str = "fast",
        standardize: bool = True,
        class_weight: Any = None,
        random_state: Any = None,
    ) -> None:
        self.n_neurons = n_neurons
        self.kernels = kernels
        self.init = init
        self.solver = solver
        self.standardize = standardize
        self.class_weight = class_weight
        self.random_state = random_state


class TROPELMClassifier(CalibratedClassifier):
    """`TROPELMRegressor` as a classifier. It takes that one's parameters, and `class_weight`."""

    twin = TROPELMRegressor

    def __init__(
        self,
        n_neurons: int = 100,
        *,
        kernels: Sequence[str] = KERNELS,
        init: str = "scaled",
        solver: str = "fast",
        criterion: str = "press",
        standardize: bool = True,
        class_weight: Any = None,
        random_state: Any = None,
    ) -> None:
        self.n_neurons = n_neurons
        self.kernels = kernels
        self.init = init
        self.solver = solver
        self.criterion = criterion
        self.standardize = standardize
        self.class_weight = class_weight
        self.random_state = random_state


class MultiELMClassifier(CalibratedClassifier):
    """`MultiELMRegressor` as a classifier, so X may hold NaN. It takes that one's parameters, and `class_weight`."""

    twin = MultiELMRegressor

    def __init__(
        self,
        n_neurons: int | str = 100,
        *,
        n_secondary: int | str = "auto",
        form: str = "residual",
        learn_from: str = "auto",
        activation: str = "sigmoid",
        init: str = "paper",
        n_jobs: int | None = None,
        standardize: bool = True,
        class_weight: Any = None,
        random_state: Any = None,
    ) -> None:
        self.n_neurons = n_neurons
        self.n_secondary = n_secondary
        self.form = form
        self.learn_from = learn_from
        self.activation = activation
        self.init = init
        self.n_jobs = n_jobs
        self.standardize = standardize
        self.class_weight = class_weight
        self.random_state = random_state
