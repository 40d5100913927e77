"""The ELM with a constructive selection of neurons (CS-ELM)."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState

from elmbench.estimators.base.calibrated import LeftOutClassifier
from elmbench.estimators.base.estimator import check_count
from elmbench.estimators.networks.base import NetworkRegressor
from elmbench.estimators.networks.growing import SCALES
from elmbench.solvers.networks.mallows import kept_by_cp
from elmbench.solvers.networks.readout import LeftOut, Network, fit_ridge, layer_of, uniform_neurons
from elmbench.solvers.press.selection import LAMBDA_MIN
from elmbench.solvers.samples.rows import Rows

#: Just enough to keep nearly dependent neurons from breaking the solution.
_NO_PENALTY = np.array([LAMBDA_MIN])


@dataclass(eq=False, repr=False)
class CSELMRegressor(NetworkRegressor):
    """CS-ELM: a pool of random sigmoid neurons is ranked by MRSR, and Mallows' Cp says how many to keep.

    Cp is SSE/σ² − n + 2(k + 1) for the least-squares fit on the first k neurons, with σ² from the fit on the whole
    pool. The leave-one-out error of the kept neurons chooses the scale.

    Parameters
    ----------
    n_neurons : int, default=200
        Size of the pool. It is held to half of the training rows, so that σ² can be estimated.
    scale : float or "auto", default="auto"
        The weights are uniform on (−scale, scale) and the biases on (0, scale). "auto" chooses among the powers of 2
        from 1/16 to 2.
    tune_rows : int or None, default=2000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    {shared: standardize, clip, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the neurons and of the rows that tune them. Pass an int for the same fit every time.

    Attributes
    ----------
    best_params_ : dict
        The settings that the search chose, or that were given.
    network_ : Network
        The hidden layer and its output weights, for the scaled inputs and the standardised targets.
    n_neurons_ : int
        Its number of neurons.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Lan, Soh and Huang (2010).

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import CSELMRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = CSELMRegressor(random_state=0).fit(X[:200], y[:200])
    >>> model.score(X[200:], y[200:]) > 0.6
    True
    """

    n_neurons: int = 200
    _: KW_ONLY
    scale: float | str = "auto"
    tune_rows: int | None = 2000
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    _stages = ({"scale": SCALES},)

    def check_params(self) -> None:
        super().check_params()
        check_count("n_neurons", self.n_neurons)

    def _train(self, rows: Rows, rng: RandomState, **settings: Any) -> tuple[Network, LeftOut]:
        pool = uniform_neurons(min(self.n_neurons, len(rows.Y) // 2), rows.X.shape[1], settings["scale"], rng)
        return fit_ridge(kept_by_cp(layer_of(pool, "sigmoid"), rows), rows, _NO_PENALTY)


@dataclass(eq=False, repr=False)
class CSELMClassifier(LeftOutClassifier):
    """CS-ELM for classes.

    `CSELMRegressor` is fitted to the classes' indicators. A logistic regression on its leave-one-out outputs then gives
    the probabilities.

    Parameters
    ----------
    n_neurons : int, default=200
        Size of the pool. It is held to half of the training rows, so that σ² can be estimated.
    scale : float or "auto", default="auto"
        The weights are uniform on (−scale, scale) and the biases on (0, scale). "auto" chooses among the powers of 2
        from 1/16 to 2.
    tune_rows : int or None, default=2000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    {shared: standardize, clip of inputs, class_weight, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the neurons and of the rows that tune them. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : CSELMRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    n_neurons_ : int
        Its number of neurons.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Lan, Soh and Huang (2010).

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import CSELMClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = CSELMClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    """

    n_neurons: int = 200
    _: KW_ONLY
    scale: float | str = "auto"
    tune_rows: int | None = 2000
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = CSELMRegressor
