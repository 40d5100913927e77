"""The broad learning system (BLS)."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState

from elmbench.estimators.base.calibrated import LeftOutClassifier
from elmbench.estimators.networks.base import NetworkRegressor
from elmbench.solvers.networks.broad import broad_layer, enhancement_nodes, feature_nodes
from elmbench.solvers.networks.readout import LeftOut, Network, fit_ridge
from elmbench.solvers.samples.rows import Rows


@dataclass(eq=False, repr=False)
class BLSRegressor(NetworkRegressor):
    """Broad learning system: ridge regression on groups of linear feature nodes, and on tanh nodes that enhance them.

    A group's weights are those of a lasso that rebuilds the inputs from a random projection of them, and its nodes are
    scaled to [0, 1]. The enhancement nodes are the tanh of an orthonormal random map of all feature nodes, scaled so
    that its largest value in training is s. Leave-one-out error chooses s and the number of enhancement nodes, then the
    groups, each with its best α.

    Parameters
    ----------
    n_groups : int or "auto", default="auto"
        Groups of feature nodes. "auto" chooses from 1 to 21.
    group_size : int or "auto", default="auto"
        Nodes in a group. "auto" chooses from 5 to 50.
    n_enhancement : int or "auto", default="auto"
        Number of enhancement nodes. "auto" chooses from 5 to 405.
    scale : float or "auto", default="auto"
        s, which is 0.8 in the source. "auto" chooses from 0.8 to 25.
    alpha : float or "auto", default="auto"
        The ridge penalty on the output weights, which is 1/C. "auto" chooses from 1e-9 to 1e4 by leave-one-out error.
    max_neurons : int or None, default=1024
        The most enhancement nodes that "auto" tries. None is 405; beyond that, it doubles their number.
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
        The enhancement nodes, and the linear ones that stand for the feature nodes: at most one an input.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Chen and Liu (2018).

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import BLSRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = BLSRegressor(random_state=0).fit(X[:200], y[:200])
    >>> model.score(X[200:], y[200:]) > 0.7
    True
    """

    _: KW_ONLY
    n_groups: int | str = "auto"
    group_size: int | str = "auto"
    n_enhancement: int | str = "auto"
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
        {"scale": (0.8, 2.5, 8.0, 25.0), "n_enhancement": (105, 5, 25, 55, 205, 405)},
        {"n_groups": (11, 1, 5, 21), "group_size": (20, 5, 50)},
    )
    _size_setting = "n_enhancement"
    _penalty_grid = np.logspace(-9, 4, 27)

    def _train(self, rows: Rows, rng: RandomState, **settings: Any) -> tuple[Network, LeftOut]:
        features = feature_nodes(rows.X, settings["n_groups"], settings["group_size"], rng)
        enhancements = enhancement_nodes(rows.X, features, settings["n_enhancement"], settings["scale"], rng)
        return fit_ridge(broad_layer(features, enhancements), rows, self._penalties)


@dataclass(eq=False, repr=False)
class BLSClassifier(LeftOutClassifier):
    """The broad learning system for classes.

    `BLSRegressor` is fitted to the classes' indicators. A logistic regression on its leave-one-out outputs then gives
    the probabilities.

    Parameters
    ----------
    n_groups : int or "auto", default="auto"
        Groups of feature nodes. "auto" chooses from 1 to 21.
    group_size : int or "auto", default="auto"
        Nodes in a group. "auto" chooses from 5 to 50.
    n_enhancement : int or "auto", default="auto"
        Number of enhancement nodes. "auto" chooses from 5 to 405.
    scale : float or "auto", default="auto"
        s, which is 0.8 in the source. "auto" chooses from 0.8 to 25.
    alpha : float or "auto", default="auto"
        The ridge penalty on the output weights, which is 1/C. "auto" chooses from 1e-9 to 1e4 by leave-one-out error.
    max_neurons : int or None, default=1024
        The most enhancement nodes that "auto" tries. None is 405; beyond that, it doubles their number.
    tune_rows : int or None, default=2000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    {shared: standardize, clip of inputs, class_weight, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the neurons and of the rows that tune them. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : BLSRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    n_neurons_ : int
        Its number of neurons.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Chen and Liu (2018).

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import BLSClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = BLSClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    """

    _: KW_ONLY
    n_groups: int | str = "auto"
    group_size: int | str = "auto"
    n_enhancement: int | str = "auto"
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

    twin = BLSRegressor
