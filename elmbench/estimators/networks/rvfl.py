"""The random vector functional link network (RVFL)."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState

from elmbench.estimators.base.calibrated import LeftOutClassifier
from elmbench.estimators.networks.base import NetworkRegressor
from elmbench.solvers.networks.readout import LeftOut, Network, fit_ridge, layer_of, uniform_neurons
from elmbench.solvers.samples.rows import Rows


@dataclass(eq=False, repr=False)
class RVFLRegressor(NetworkRegressor):
    """Random vector functional link network: ridge regression on the inputs and on random neurons, side by side.

    It minimises ‖Y − [X, H]W − b‖² + α‖W‖². The weights of H are uniform on (−s, s) and its biases on (0, s).
    Leave-one-out error chooses the activation and s together, then the size, each with its best α.

    Parameters
    ----------
    n_neurons : int or "auto", default="auto"
        Number of random neurons. "auto" chooses from 3 to 203, in steps of 20.
    activation : {"auto", "sigmoid", "tanh", "relu", "sine", "bell"}, default="auto"
        The neurons' activation; "bell" is exp(−z²).
    scale : float or "auto", default="auto"
        s. "auto" chooses among the powers of 2 from 1/32 to 8.
    alpha : float or "auto", default="auto"
        The ridge penalty on the output weights, which is 1/C. "auto" chooses from 1e-5 to 1e5 by leave-one-out error.
    max_neurons : int or None, default=1024
        The largest size that "auto" tries. None is 203; beyond that, it doubles the size.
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
        Its number of neurons, with the direct links.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Pao, Park and Sobajic (1994). The settings follow Zhang and Suganthan (2016).

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import RVFLRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = RVFLRegressor(random_state=0).fit(X[:200], y[:200])
    >>> model.score(X[200:], y[200:]) > 0.7
    True
    """

    n_neurons: int | str = "auto"
    _: KW_ONLY
    activation: str = "auto"
    scale: float | str = "auto"
    alpha: float | str = "auto"
    max_neurons: int | None = 1024
    tune_rows: int | None = 2000
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    _stages = (
        {"activation": ("sigmoid", "tanh", "relu", "sine", "bell"), "scale": [2.0**power for power in range(-5, 4)]},
        {"n_neurons": range(203, 2, -20)},
    )
    _penalty_grid = np.logspace(-5, 5, 21)

    def _train(self, rows: Rows, rng: RandomState, **settings: Any) -> tuple[Network, LeftOut]:
        d = rows.X.shape[1]
        neurons, direct_links = uniform_neurons(settings["n_neurons"], d, settings["scale"], rng), np.eye(d, d + 1)
        return fit_ridge(layer_of(neurons, settings["activation"], direct_links), rows, self._penalties)


@dataclass(eq=False, repr=False)
class RVFLClassifier(LeftOutClassifier):
    """The RVFL network for classes.

    `RVFLRegressor` is fitted to the classes' indicators. A logistic regression on its leave-one-out outputs then gives
    the probabilities.

    Parameters
    ----------
    n_neurons : int or "auto", default="auto"
        Number of random neurons. "auto" chooses from 3 to 203, in steps of 20.
    activation : {"auto", "sigmoid", "tanh", "relu", "sine", "bell"}, default="auto"
        The neurons' activation; "bell" is exp(−z²).
    scale : float or "auto", default="auto"
        s. "auto" chooses among the powers of 2 from 1/32 to 8.
    alpha : float or "auto", default="auto"
        The ridge penalty on the output weights, which is 1/C. "auto" chooses from 1e-5 to 1e5 by leave-one-out error.
    max_neurons : int or None, default=1024
        The largest size that "auto" tries. None is 203; beyond that, it doubles the size.
    tune_rows : int or None, default=2000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    {shared: standardize, clip of inputs, class_weight, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the neurons and of the rows that tune them. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : RVFLRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    n_neurons_ : int
        Its number of neurons.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Pao, Park and Sobajic (1994). The settings follow Zhang and Suganthan (2016).

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import RVFLClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = RVFLClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    """

    n_neurons: int | str = "auto"
    _: KW_ONLY
    activation: str = "auto"
    scale: float | str = "auto"
    alpha: float | str = "auto"
    max_neurons: int | None = 1024
    tune_rows: int | None = 2000
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = RVFLRegressor
