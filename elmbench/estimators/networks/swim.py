"""SWIM: sampling where it matters."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState

from elmbench.estimators.base.calibrated import LeftOutClassifier
from elmbench.estimators.networks.base import NetworkRegressor
from elmbench.solvers.networks.pairs import ENDS, pair_neurons, sample_pairs
from elmbench.solvers.networks.readout import LeftOut, Network, fit_ridge, layer_of
from elmbench.solvers.samples.rows import Rows


@dataclass(eq=False, repr=False)
class SWIMRegressor(NetworkRegressor):
    """SWIM: ridge regression on neurons that are sampled from pairs of training rows.

    A pair (a, b) is drawn in proportion to the difference of its targets over its distance. Its neuron has the weights
    k(b − a)/‖b − a‖², and the bias at which tanh gives −½ at a and ½ at b, or ReLU gives 0 and 1. Leave-one-out error
    chooses the activation, then the size, each with its best α. It is a little optimistic, since the pairs were drawn
    with all targets.

    Parameters
    ----------
    n_neurons : int or "auto", default="auto"
        Number of neurons. "auto" chooses among 64, 128, 256, 512 and 1,024.
    activation : {"auto", "tanh", "relu"}, default="auto"
        The neurons' activation.
    alpha : float or "auto", default="auto"
        The ridge penalty on the output weights, which is 1/C. "auto" chooses from 1e-8 to 1e4 by leave-one-out error.
    max_neurons : int or None, default=2048
        The largest size that "auto" tries. None is 1,024; beyond that, it doubles the size.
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
    Bolager, Burak, Datar, Sun and Dietrich (2023).

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import SWIMRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = SWIMRegressor(random_state=0).fit(X[:200], y[:200])
    >>> model.score(X[200:], y[200:]) > 0.7
    True
    """

    n_neurons: int | str = "auto"
    _: KW_ONLY
    activation: str = "auto"
    alpha: float | str = "auto"
    max_neurons: int | None = 2048
    tune_rows: int | None = 2000
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    _stages = ({"activation": tuple(ENDS)}, {"n_neurons": (512, 64, 128, 256, 1024)})
    _penalty_grid = np.logspace(-8, 4, 25)

    _predicts_from = ("differences between training rows",)

    def _train(self, rows: Rows, rng: RandomState, **settings: Any) -> tuple[Network, LeftOut]:
        first, second = sample_pairs(rows, settings["n_neurons"], rng)
        neurons = pair_neurons(rows.X[first], rows.X[second], settings["activation"])
        return fit_ridge(layer_of(neurons, settings["activation"]), rows, self._penalties)


@dataclass(eq=False, repr=False)
class SWIMClassifier(LeftOutClassifier):
    """SWIM for classes.

    `SWIMRegressor` is fitted to the classes' indicators. A logistic regression on its leave-one-out outputs then gives
    the probabilities.

    Parameters
    ----------
    n_neurons : int or "auto", default="auto"
        Number of neurons. "auto" chooses among 64, 128, 256, 512 and 1,024.
    activation : {"auto", "tanh", "relu"}, default="auto"
        The neurons' activation.
    alpha : float or "auto", default="auto"
        The ridge penalty on the output weights, which is 1/C. "auto" chooses from 1e-8 to 1e4 by leave-one-out error.
    max_neurons : int or None, default=2048
        The largest size that "auto" tries. None is 1,024; beyond that, it doubles the size.
    tune_rows : int or None, default=2000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    {shared: standardize, clip of inputs, class_weight, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the neurons and of the rows that tune them. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : SWIMRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    n_neurons_ : int
        Its number of neurons.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Bolager, Burak, Datar, Sun and Dietrich (2023).

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import SWIMClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = SWIMClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    """

    n_neurons: int | str = "auto"
    _: KW_ONLY
    activation: str = "auto"
    alpha: float | str = "auto"
    max_neurons: int | None = 2048
    tune_rows: int | None = 2000
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = SWIMRegressor
