"""The ensemble deep RVFL (edRVFL), and the deep RVFL."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState

from elmbench.estimators.base.calibrated import LeftOutClassifier
from elmbench.estimators.base.estimator import check_choice, check_count
from elmbench.estimators.networks.base import AUTO, NetworkRegressor
from elmbench.solvers.networks.deep import Stack, draw_layers, fit_stack
from elmbench.solvers.networks.readout import LeftOut
from elmbench.solvers.samples.rows import Rows

_DEPTHS = (2, 10)
#: The deep RVFL holds all layers' outputs at once. This many keep 20,000 rows within 2 GB.
_MAX_JOINT_NEURONS = 2048


@dataclass(eq=False, repr=False)
class EnsembleDeepRVFLRegressor(NetworkRegressor):
    """Ensemble deep RVFL: the mean of the ridge fits on each of a stack of random layers.

    Each later layer sees the inputs beside the layer before. The weights are uniform on (−s, s) and the biases on
    (0, s), and a neuron's output is standardised over the training rows. With `normalize="before"`, its weighted sum is
    standardised instead, and multiplied by s before a bias from (0, 1) is added. Each layer has a ridge fit of its
    own, on the inputs and its outputs. Leave-one-out error chooses the activation, s and the size on the first
    `tune_layers` layers, and then the depth.

    Parameters
    ----------
    n_neurons : int or "auto", default="auto"
        Neurons in each layer. "auto" chooses among 256, 512 and 1,024.
    n_layers : int or "auto", default="auto"
        "auto" chooses from 2 to 10. Without `ensemble` it stops at 2,048 neurons in all.
    ensemble : bool, default=True
        False gives the deep RVFL, which has one ridge fit on the inputs and all layers.
    activation : {"auto", "selu", "relu", "sigmoid"}, default="auto"
        The neurons' activation.
    scale : float or "auto", default="auto"
        s, which is 1 in the source. "auto" chooses among the powers of 2 from 1/4 to 2.
    alpha : float or "auto", default="auto"
        The ridge penalty on the output weights, which is 1/C. "auto" chooses from 2⁻¹² to 2¹⁴, for each layer, by
        leave-one-out error.
    normalize : {"before", "after", "auto"}, default="after"
        Whether a layer is standardised before its activation, or after it as in the authors' code. "auto" tries both.
    tune_layers : int, default=3
        The depth on which the other settings are chosen, by default that of the authors' code.
    tune_rows : int or None, default=2000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    {shared: standardize, clip, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the neurons and of the rows that tune them. Pass an int for the same fit every time.

    Attributes
    ----------
    best_params_ : dict
        The settings that the search chose, or that were given.
    network_ : Stack
        The layers and their ridge fits, for the scaled inputs and the standardised targets.
    n_neurons_ : int
        The neurons of all layers.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Shi, Katuwal, Suganthan and Tanveer (2021).

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import EnsembleDeepRVFLRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = EnsembleDeepRVFLRegressor(random_state=0).fit(X[:200], y[:200])
    >>> model.score(X[200:], y[200:]) > 0.7
    True
    """

    n_neurons: int | str = "auto"
    _: KW_ONLY
    n_layers: int | str = "auto"
    ensemble: bool = True
    activation: str = "auto"
    scale: float | str = "auto"
    alpha: float | str = "auto"
    normalize: str = "after"
    tune_layers: int = 3
    tune_rows: int | None = 2000
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    _stages = (
        {"normalize": ("before", "after"), "activation": ("selu", "relu", "sigmoid"), "scale": (1.0, 0.25, 0.5, 2.0)},
        {"n_neurons": (256, 512, 1024)},
    )
    _penalty_grid = 2.0 ** np.arange(-12, 15)

    def check_params(self) -> None:
        super().check_params()
        check_count("n_layers", self.n_layers, others=(AUTO,))
        check_count("tune_layers", self.tune_layers)
        check_choice("ensemble", self.ensemble, (True, False))

    def _validate(self, rows: Rows, rng: RandomState, **settings: Any) -> LeftOut:
        return self._stack(rows, rng, range(self.tune_layers, self.tune_layers + 1), **settings)[1]

    def _train(self, rows: Rows, rng: RandomState, **settings: Any) -> tuple[Stack, LeftOut]:
        if self.n_layers != AUTO:
            fewest = most = int(self.n_layers)
        else:
            fewest, most = _DEPTHS
            if not self.ensemble:
                most = max(fewest, min(most, _MAX_JOINT_NEURONS // settings["n_neurons"]))
        return self._stack(rows, rng, range(fewest, most + 1), **settings)

    def _stack(
        self, rows: Rows, rng: RandomState, depths: range, n_neurons: int, activation: str, scale: float, normalize: str
    ) -> tuple[Stack, LeftOut]:
        layers = draw_layers(rows, n_neurons, activation, scale, rng, after=normalize == "after")
        return fit_stack(layers, rows, depths, self.ensemble, self._penalties)


@dataclass(eq=False, repr=False)
class EnsembleDeepRVFLClassifier(LeftOutClassifier):
    """The ensemble deep RVFL for classes.

    `EnsembleDeepRVFLRegressor` is fitted to the classes' indicators. A logistic regression on its leave-one-out outputs
    then gives the probabilities.

    Parameters
    ----------
    n_neurons : int or "auto", default="auto"
        Neurons in each layer. "auto" chooses among 256, 512 and 1,024.
    n_layers : int or "auto", default="auto"
        "auto" chooses from 2 to 10. Without `ensemble` it stops at 2,048 neurons in all.
    ensemble : bool, default=True
        False gives the deep RVFL, which has one ridge fit on the inputs and all layers.
    activation : {"auto", "selu", "relu", "sigmoid"}, default="auto"
        The neurons' activation.
    scale : float or "auto", default="auto"
        s, which is 1 in the source. "auto" chooses among the powers of 2 from 1/4 to 2.
    alpha : float or "auto", default="auto"
        The ridge penalty on the output weights, which is 1/C. "auto" chooses from 2⁻¹² to 2¹⁴, for each layer, by
        leave-one-out error.
    normalize : {"before", "after", "auto"}, default="after"
        Whether a layer is standardised before its activation, or after it as in the authors' code. "auto" tries both.
    tune_layers : int, default=3
        The depth on which the other settings are chosen, by default that of the authors' code.
    tune_rows : int or None, default=2000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    {shared: standardize, clip of inputs, class_weight, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the neurons and of the rows that tune them. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : EnsembleDeepRVFLRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    n_neurons_ : int
        Its number of neurons.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Shi, Katuwal, Suganthan and Tanveer (2021).

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import EnsembleDeepRVFLClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = EnsembleDeepRVFLClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    """

    n_neurons: int | str = "auto"
    _: KW_ONLY
    n_layers: int | str = "auto"
    ensemble: bool = True
    activation: str = "auto"
    scale: float | str = "auto"
    alpha: float | str = "auto"
    normalize: str = "after"
    tune_layers: int = 3
    tune_rows: int | None = 2000
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = EnsembleDeepRVFLRegressor
