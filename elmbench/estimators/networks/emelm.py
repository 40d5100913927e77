"""The error-minimised ELM (EM-ELM)."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

from numpy.random import RandomState

from elmbench.estimators.base.calibrated import LeftOutClassifier
from elmbench.estimators.networks.growing import GrowingRegressor
from elmbench.solvers.networks.growth import Propose, leave_one_out
from elmbench.solvers.networks.proposals import random_neuron
from elmbench.solvers.networks.readout import LeftOut
from elmbench.solvers.samples.rows import Rows


@dataclass(eq=False, repr=False)
class EMELMRegressor(GrowingRegressor):
    """Error-minimised ELM: random sigmoid neurons are added one at a time, and all output weights are updated.

    At each size the weights minimise ‖Y − HW − b‖², as those of a batch ELM on the same neurons do.

    Parameters
    ----------
    n_neurons : int or "auto", default="auto"
        Number of neurons. "auto" grows up to 200, and keeps the number with the lowest leave-one-out error.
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
    Feng, Huang, Lin and Gay (2009).

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import EMELMRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = EMELMRegressor(random_state=0).fit(X[:200], y[:200])
    >>> model.score(X[200:], y[200:]) > 0.6
    True
    """

    n_neurons: int | str = "auto"
    _: KW_ONLY
    scale: float | str = "auto"
    tune_rows: int | None = 2000
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    def _proposal(self, **settings: Any) -> Propose:
        return partial(random_neuron, scale=settings["scale"])

    def _size(self, rows: Rows, rng: RandomState, propose: Propose) -> tuple[int, LeftOut]:
        return leave_one_out(propose, rows, self._sizes, rng)


@dataclass(eq=False, repr=False)
class EMELMClassifier(LeftOutClassifier):
    """The error-minimised ELM for classes.

    `EMELMRegressor` is fitted to the classes' indicators. A logistic regression on its leave-one-out outputs then gives
    the probabilities.

    Parameters
    ----------
    n_neurons : int or "auto", default="auto"
        Number of neurons. "auto" grows up to 200, and keeps the number with the lowest leave-one-out error.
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
    regressor_ : EMELMRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    n_neurons_ : int
        Its number of neurons.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Feng, Huang, Lin and Gay (2009).

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import EMELMClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = EMELMClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    """

    n_neurons: int | str = "auto"
    _: KW_ONLY
    scale: float | str = "auto"
    tune_rows: int | None = 2000
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = EMELMRegressor
