"""The Regularized ELM of Deng, Zheng and Chen."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from elmbench.estimators.base.calibrated import LeftOutClassifier
from elmbench.estimators.base.estimator import check_choice
from elmbench.estimators.elm.mixed import MixedLayerRegressor
from elmbench.solvers.arrays import Array
from elmbench.solvers.elm.draw import KERNELS
from elmbench.solvers.linear.ridge import RidgePath, robust_weights
from elmbench.solvers.networks.readout import left_out_of
from elmbench.solvers.samples.rows import Rows


@dataclass(eq=False, repr=False)
class RegularizedELMRegressor(MixedLayerRegressor):
    """Regularized ELM: ridge regression on a random layer, with row weights that resist outliers.

    It minimises Σ(dᵢeᵢ)² + λ‖w‖² for the residuals eᵢ on OP-ELM's hidden layer, with λ by leave-one-out error. This is
    Deng et al.'s model as given in Miche et al., Eq. 17, whose λ is our 1/λ.

    Parameters
    ----------
    n_neurons : int, default=100
        Number of neurons to draw, m. With n training rows at most n − 2 are drawn.
    weighted : bool, default=True
        Whether to fit again with weights dᵢ from the first fit's residuals: 1 up to 2.5 robust standard deviations from
        their median, falling linearly to 1e-4 at 3. Otherwise every dᵢ is 1.
    kernels : sequence of {"linear", "sigmoid", "gaussian"}, default=("linear", "sigmoid", "gaussian")
        The kinds of neuron: the inputs themselves, tanh of a random projection, and Gaussians centred on training rows.
    init : {"paper", "scaled"}, default="paper"
        How the neurons are drawn. "paper" follows the OP-ELM authors' toolbox; "scaled" has gentler sigmoids and
        narrower Gaussians.
    {shared: standardize, clip, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the hidden layer. Pass an int for the same fit every time.

    Attributes
    ----------
    layer_ : HiddenLayer
        All m neurons that were drawn.
    n_neurons_ : int
        Their number, m.
    lambda_ : float
        The ridge penalty.
    row_weights_ : ndarray of shape (n_samples,)
        The dᵢ, which act on top of `sample_weight`.
    output_weights_ : ndarray of shape (m, 1)
        w, from `hidden_output` to the standardised target.
    output_bias_ : ndarray of shape (1,)
        The intercept, for the standardised target.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Y. Miche et al., "TROP-ELM", Neurocomputing 74 (2011), 2413–2421, section 4.

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import RegularizedELMRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> y[0] += 100  # an outlier
    >>> model = RegularizedELMRegressor(random_state=0).fit(X[:200], y[:200])
    >>> round(model.score(X[200:], y[200:]), 1)
    0.9
    >>> float(model.row_weights_[0])
    0.0001
    """

    n_neurons: int = 100
    _: KW_ONLY
    weighted: bool = True
    kernels: Sequence[str] = KERNELS
    init: str = "paper"
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = self._keeps_left_out  # the row weights are defined for one target
        return tags

    def check_params(self) -> None:
        super().check_params()
        check_choice("weighted", self.weighted, (True, False))

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        design = self._draw(rows, rng)
        self.n_neurons_ = len(self.layer_)
        self._keep(design, np.arange(self.n_neurons_))
        H = self._hidden(rows.X)
        self._solve(H, rows, np.ones(len(H)))
        if self.weighted:
            residuals = rows.Y - H @ self.output_weights_ - self.output_bias_
            self._solve(H, rows, robust_weights(residuals[:, 0], rows.weights))

    def _solve(self, H: Array, rows: Rows, trust: Array) -> None:
        path = RidgePath(H, rows.Y, trust**2 * rows.each_weight, rows.groups)
        self.lambda_, residuals = path.best()
        self.row_weights_ = rows.spread(trust)
        self.output_weights_, self.output_bias_ = path.solve(self.lambda_)
        if self._keeps_left_out:
            self._left_out = left_out_of(residuals, rows)


@dataclass(eq=False, repr=False)
class RegularizedELMClassifier(LeftOutClassifier):
    """The regularized ELM for classes: ridge regression on a random layer, with the penalty by leave-one-out error.

    `RegularizedELMRegressor` is fitted to the classes' indicators, without its row weights, which would take a rare
    class for outliers. A logistic regression on its leave-one-out outputs then gives the probabilities.

    Parameters
    ----------
    n_neurons : int, default=100
        Number of neurons to draw, m. With n training rows at most n − 2 are drawn.
    kernels : sequence of {"linear", "sigmoid", "gaussian"}, default=("linear", "sigmoid", "gaussian")
        The kinds of neuron: the inputs themselves, tanh of a random projection, and Gaussians centred on training rows.
    init : {"paper", "scaled"}, default="scaled"
        How the neurons are drawn. "paper" follows the OP-ELM authors' toolbox; "scaled" has gentler sigmoids and
        narrower Gaussians.
    {shared: standardize, clip of inputs, class_weight, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the hidden layer. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : RegularizedELMRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    n_neurons_ : int
        Size of the hidden layer.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Deng, Zheng and Chen (2009), for the regressor.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import RegularizedELMClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = RegularizedELMClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    """

    n_neurons: int = 100
    _: KW_ONLY
    kernels: Sequence[str] = KERNELS
    init: str = "scaled"
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = RegularizedELMRegressor

    def _twin_params(self) -> dict[str, Any]:
        return super()._twin_params() | {"weighted": False}
