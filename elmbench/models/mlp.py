"""The multilayer perceptron, a rival."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn import neural_network
from sklearn.exceptions import ConvergenceWarning

from elmbench.models.base import Regressor, check_choice, check_count
from elmbench.models.search import TunedClassifier, tuning_folds
from elmbench.solvers.arrays import SEED_LIMIT, Array, Indices
from elmbench.solvers.losses import log_losses

_SIZES = (4, 10, 25)
_DECAYS = (0.03, 0.3, 3.0, 30.0)
#: L-BFGS stops at a gradient of this size.
_TOLERANCE = 1e-6
#: A fit during the search gets the final fit's iterations divided by this.
_SEARCH_SHORTENING = 3


class _Search:
    """One tanh hidden layer trained by L-BFGS. Cross-validation chooses its size and weight decay."""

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
        check_choice("standardize", self.standardize, (True, False))
        check_count("tune_rows", self.tune_rows, 2, others=(None,))
        check_count("folds", self.folds, 2)
        check_count("restarts", self.restarts)
        check_count("max_iter", self.max_iter, _SEARCH_SHORTENING)

    def _search(
        self, Z: Array, y: Any, rng: np.random.RandomState, kind: type, loss: Callable[[Any, Array, Any], Array]
    ) -> Any:
        rows, folds = tuning_folds(
            len(Z), self.tune_rows, self.folds, rng, y if kind is neural_network.MLPClassifier else None
        )

        def train(setting: tuple[int, float], subset: Any, iterations: int) -> Any:
            network = kind(
                hidden_layer_sizes=setting[:1],
                alpha=setting[1],
                activation="tanh",
                solver="lbfgs",
                max_iter=iterations,
                tol=_TOLERANCE,
                random_state=rng.randint(SEED_LIMIT),
            )
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ConvergenceWarning)  # the iteration limit is deliberate
                return network.fit(Z[subset], y[subset])

        def validation_error(setting: tuple[int, float]) -> float:
            return sum(
                float(
                    np.sum(
                        loss(
                            train(setting, rows[subset], self.max_iter // _SEARCH_SHORTENING),
                            Z[rows[held]],
                            y[rows[held]],
                        )
                    )
                )
                for subset, held in folds
            )

        best = min(((size, decay) for size in _SIZES for decay in _DECAYS), key=validation_error)
        self.best_params_ = {"size": best[0], "decay": best[1]}
        networks = (train(best, slice(None), self.max_iter) for _ in range(self.restarts))
        chosen = min(networks, key=lambda network: network.loss_)
        self.n_iter_ = chosen.n_iter_
        return chosen


class MLPRegressor(_Search, Regressor):
    """A perceptron with one hidden layer. `best_params_` holds the size and decay that cross-validation chose."""

    _min_rows = 2

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        Z = self.input_scaler_.transform(X)
        self.model_ = self._search(
            Z, Y[:, 0], rng, neural_network.MLPRegressor, lambda net, rows, y: (net.predict(rows) - y) ** 2
        )

    def _predict(self, X: Array) -> Array:
        return self.model_.predict(self.input_scaler_.transform(X))[:, None]


class MLPClassifier(_Search, TunedClassifier):
    """`MLPRegressor`'s network and search, with a softmax output and the log loss."""

    def _fit(self, Z: Array, codes: Indices, rng: np.random.RandomState) -> Any:
        return self._search(Z, codes, rng, neural_network.MLPClassifier, _log_losses)


def _log_losses(network: Any, Z: Array, codes: Indices) -> Array:
    return log_losses(network.predict_proba(Z), network.classes_, codes)
