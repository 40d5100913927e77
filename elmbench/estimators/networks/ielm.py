"""The incremental ELM (I-ELM)."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

from elmbench.estimators.base.calibrated import LeftOutClassifier
from elmbench.estimators.networks.growing import GrowingRegressor
from elmbench.solvers.networks.growth import Growing, Propose
from elmbench.solvers.networks.proposals import random_neuron


@dataclass(eq=False, repr=False)
class IELMRegressor(GrowingRegressor):
    """Incremental ELM: random sigmoid neurons are added one at a time, and no output weight is ever fitted again.

    A neuron with the outputs h gets the weight eᵀh/hᵀh for the residual e so far. The training error falls with each,
    but slowly.

    Parameters
    ----------
    n_neurons : int or "auto", default="auto"
        Number of neurons. "auto" grows up to 200, and keeps the number with the lowest cross-validated error.
    scale : float or "auto", default="auto"
        The weights are uniform on (−scale, scale) and the biases on (0, scale). "auto" chooses among the powers of 2
        from 1/4 to 8.
    max_neurons : int or None, default=1024
        The size up to which "auto" grows. None is 200.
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
    Huang, Chen and Siew (2006).

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import IELMRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = IELMRegressor(random_state=0).fit(X[:200], y[:200])
    >>> model.score(X[200:], y[200:]) > 0.3
    True
    """

    n_neurons: int | str = "auto"
    _: KW_ONLY
    scale: float | str = "auto"
    max_neurons: int | None = 1024
    tune_rows: int | None = 2000
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    #: Without a refit, flat neurons add next to nothing.
    _stages = ({"scale": (1.0, 0.25, 0.5, 2.0, 4.0, 8.0)},)
    _kind = Growing

    def _proposal(self, **settings: Any) -> Propose:
        return partial(random_neuron, scale=settings["scale"])


@dataclass(eq=False, repr=False)
class IELMClassifier(LeftOutClassifier):
    """The incremental ELM for classes.

    `IELMRegressor` is fitted to the classes' indicators. A logistic regression on its cross-validated outputs then
    gives the probabilities.

    Parameters
    ----------
    n_neurons : int or "auto", default="auto"
        Number of neurons. "auto" grows up to 200, and keeps the number with the lowest cross-validated error.
    scale : float or "auto", default="auto"
        The weights are uniform on (−scale, scale) and the biases on (0, scale). "auto" chooses among the powers of 2
        from 1/4 to 8.
    max_neurons : int or None, default=1024
        The size up to which "auto" grows. None is 200.
    tune_rows : int or None, default=2000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    {shared: standardize, clip of inputs, class_weight, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the neurons and of the rows that tune them. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : IELMRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    n_neurons_ : int
        Its number of neurons.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Huang, Chen and Siew (2006).

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import IELMClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = IELMClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    """

    n_neurons: int | str = "auto"
    _: KW_ONLY
    scale: float | str = "auto"
    max_neurons: int | None = 1024
    tune_rows: int | None = 2000
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = IELMRegressor
