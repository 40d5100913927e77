"""The multilayer perceptron baseline."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import KFold
from sklearn.neural_network import MLPRegressor as Network

from elmbench.models.base import Regressor, check_count, tuning_rows
from elmbench.solvers.arrays import Array

_SIZES = (4, 10, 25)
_DECAYS = (0.03, 0.3, 3.0, 30.0)


class MLPRegressor(Regressor):
    """One tanh hidden layer trained by L-BFGS. Cross-validation chooses its size and weight decay.

    Parameters
    ----------
    tune_rows : the search sees at most this many training rows (None: all); the final fit sees all.
    folds : of the cross-validation.
    restarts : final fits from different starting weights; the one of lowest penalised training loss is kept.
    max_iter : L-BFGS iterations of a final fit. A fit during the search gets a third of them.
    standardize : whether to standardise the inputs by the training rows.
    random_state : seed of the tuning rows, folds and starting weights.

    Attributes
    ----------
    best_params_ : the chosen size and decay.
    """

    _min_rows = 2

    def __init__(
        self,
        *,
        tune_rows: int | None = 1000,
        folds: int = 4,
        restarts: int = 3,
        max_iter: int = 600,
        standardize: bool = True,
        random_state: Any = None,
    ) -> None:
        self.tune_rows = tune_rows
        self.folds = folds
        self.restarts = restarts
        self.max_iter = max_iter
        self.standardize = standardize
        self.random_state = random_state

    def check_params(self) -> None:
        super().check_params()
        check_count("tune_rows", self.tune_rows, 2, others=(None,))
        check_count("folds", self.folds, 2)
        check_count("restarts", self.restarts)
        check_count("max_iter", self.max_iter, 3)

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        Z, y = self.input_scaler_.transform(X), Y[:, 0]
        rows = tuning_rows(len(Z), self.tune_rows, rng)
        folds = [(rows[a], rows[b]) for a, b in KFold(min(self.folds, len(rows))).split(rows)]

        def train(setting: tuple[int, float], subset: Any, iterations: int) -> Network:
            network = Network(
                hidden_layer_sizes=setting[:1],
                alpha=setting[1],
                activation="tanh",
                solver="lbfgs",
                max_iter=iterations,
                tol=1e-6,
                random_state=rng.randint(2**31 - 1),
            )
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ConvergenceWarning)  # the iteration limit is deliberate
                return network.fit(Z[subset], y[subset])

        def validation_error(setting: tuple[int, float]) -> float:
            return sum(
                float(np.sum((train(setting, subset, self.max_iter // 3).predict(Z[held]) - y[held]) ** 2))
                for subset, held in folds
            )

        best = min(((size, decay) for size in _SIZES for decay in _DECAYS), key=validation_error)
        self.best_params_ = {"size": best[0], "decay": best[1]}
        networks = (train(best, slice(None), self.max_iter) for _ in range(self.restarts))
        self.model_ = min(networks, key=lambda network: network.loss_)
        self.n_iter_ = self.model_.n_iter_

    def _predict(self, X: Array) -> Array:
        return self.model_.predict(self.input_scaler_.transform(X))[:, None]
