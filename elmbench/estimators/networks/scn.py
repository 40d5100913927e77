"""The stochastic configuration network (SCN)."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.random import RandomState

from elmbench.estimators.base.calibrated import LeftOutClassifier
from elmbench.estimators.base.estimator import EXTREMES, check_count
from elmbench.estimators.networks.growing import GrowingRegressor
from elmbench.solvers.networks.growth import Propose
from elmbench.solvers.networks.proposals import configured_neuron
from elmbench.solvers.samples.bounds import Bounds
from elmbench.solvers.samples.rows import Rows
from elmbench.solvers.samples.scaling import Scaler


@dataclass(eq=False, repr=False)
class SCNRegressor(GrowingRegressor):
    """Stochastic configuration network (SC-III): each new neuron must explain a share of every residual.

    A candidate sigmoid h passes if (eᵀh)²/hᵀh > (1 − r)·eᵀe for each output's residual e. If none passes, r
    rises from 0.9 to 0.999999, and then the scale of the weights from 0.5 to 250. The best one is added, and all output
    weights are fitted again by least squares.

    Parameters
    ----------
    n_neurons : int or "auto", default="auto"
        Number of neurons. "auto" grows up to 250, and keeps the number with the lowest cross-validated error.
    n_candidates : int, default=100
        Candidates at each scale.
    standardize : bool, default=True
        Whether to scale each input so that it runs from 0 to 1 on the training rows.
    {shared: clip, copies, n_jobs}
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
    Wang and Li (2017).

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import SCNRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = SCNRegressor(random_state=0).fit(X[:200], y[:200])
    >>> model.score(X[200:], y[200:]) > 0.6
    True
    """

    n_neurons: int | str = "auto"
    _: KW_ONLY
    n_candidates: int = 100
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    _stages = ()
    _usual_max_neurons = 250

    def check_params(self) -> None:
        super().check_params()
        check_count("n_candidates", self.n_candidates)

    def _proposal(self, **settings: Any) -> Propose:
        return partial(configured_neuron, count=self.n_candidates)

    def _fit(self, rows: Rows, rng: RandomState) -> None:
        if self.standardize:  # the scales of the weights are meant for inputs from 0 to 1
            low, high = Bounds.fit(rows.X)
            self.input_scaler_ = Scaler(low, np.where(self.input_scaler_.used, high - low, np.inf))
        super()._fit(rows, rng)

    def _training_data(self) -> set[str]:
        return super()._training_data() | ({EXTREMES} if self.standardize else set())


@dataclass(eq=False, repr=False)
class SCNClassifier(LeftOutClassifier):
    """The stochastic configuration network for classes.

    `SCNRegressor` is fitted to the classes' indicators. A logistic regression on its cross-validated outputs then gives
    the probabilities.

    Parameters
    ----------
    n_neurons : int or "auto", default="auto"
        Number of neurons. "auto" grows up to 250, and keeps the number with the lowest cross-validated error.
    n_candidates : int, default=100
        Candidates at each scale.
    standardize : bool, default=True
        Whether to scale each input so that it runs from 0 to 1 on the training rows.
    {shared: clip of inputs, class_weight, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the neurons and of the rows that tune them. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : SCNRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    n_neurons_ : int
        Its number of neurons.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Wang and Li (2017).

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import SCNClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = SCNClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    """

    n_neurons: int | str = "auto"
    _: KW_ONLY
    n_candidates: int = 100
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = SCNRegressor
