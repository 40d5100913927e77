"""The classifier twins of ELM, OP-ELM, TROP-ELM and Multi-ELM."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.metaestimators import available_if

from elmbench.estimators.base.calibrated import CalibratedClassifier
from elmbench.estimators.elm.multi import MultiELMRegressor
from elmbench.estimators.elm.plain import ELMRegressor
from elmbench.estimators.elm.pruned import OPELMRegressor, TROPELMRegressor
from elmbench.solvers.elm.draw import KERNELS

#: A class that has been seen keeps this much weight, however long ago that was.
_FAINTEST = 1e-12


@dataclass(eq=False, repr=False)
class ELMClassifier(CalibratedClassifier):
    """Extreme learning machine for classes: a random hidden layer and least-squares output weights.

    `ELMRegressor` is fitted to the classes' indicators. A logistic regression on its leave-one-out outputs then gives
    the probabilities, so no rows are held out.

    Parameters
    ----------
    n_neurons : int or "auto", default=100
        Size of the hidden layer. "auto" draws 200 neurons, or n − 2 if that is fewer, and keeps the first k, for the k
        of lowest leave-one-out error.
    alpha : float, "auto" or None, default=None
        The ridge penalty α on the output weights, as in scikit-learn's `Ridge`; 0 is Huang's solution. "auto" chooses a
        positive one by leave-one-out error, and None also tries 0. With `n_neurons="auto"`, None is 0, and a penalty
        keeps all the neurons drawn.
    activation : {"sigmoid", "tanh", "threshold", "sine", "rbf", "linear"}, default="sigmoid"
        The neurons' activation. "sigmoid" is the logistic function, and "rbf" a Gaussian centred on a training row.
    init : {"paper", "scaled"}, default="paper"
        "paper" draws weights uniformly on (−1, 1) and biases on (0, 1); "scaled" draws them from N(0, 1/d) and N(0, 1)
        for d inputs. For "rbf" neurons it sets the widths, as in `OPELMRegressor`.
    forgetting : float, default=1.0
        Each row multiplies the weights of all earlier rows by this factor, in `fit` and `partial_fit` alike. 0.999
        remembers about 1,000 rows. The penalty does not fade.
    {shared: standardize, clip of inputs, class_weight, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the hidden layer. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : ELMRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    n_neurons_ : int
        Size of the hidden layer.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Y. Miche et al., "TROP-ELM", Neurocomputing 74 (2011), 2413–2421, section 2.1, for the regressor.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import ELMClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = ELMClassifier(10, random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    >>> model.predict_proba(X[1::2]).shape
    (75, 3)
    """

    n_neurons: int | str = 100
    _: KW_ONLY
    alpha: float | str | None = None
    activation: str = "sigmoid"
    init: str = "paper"
    forgetting: float = 1.0
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = ELMRegressor

    @available_if(lambda self: hasattr(self._regressor(), "partial_fit"))
    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Take in more rows, as `ELMRegressor.partial_fit` does. The first call must list all `classes`."""
        is_first = not hasattr(self, "regressor_")
        self._check_classes(classes, is_first)
        if is_first:
            rows = self._read_training(X, y, sample_weight, classes)
            self._start(self._regressor().partial_fit(*self._twin_arguments(rows)), rows)
            return self
        rows = self._read_training(X, y, sample_weight, reset=False)
        self._fade(self.forgetting**rows.n_given)
        self.regressor_.partial_fit(*self._twin_arguments(rows))
        self._remember(rows)
        return self

    def _twin_params(self) -> dict[str, Any]:
        """The rows reach the twin merged and sorted, with weights that have faded here."""
        return super()._twin_params() | {"forgetting": 1.0}

    def _fade(self, factor: float) -> None:
        if factor < 1:
            self.regressor_._fade(factor)
            self._counts = np.where(self._counts > 0, np.maximum(factor * self._counts, _FAINTEST), 0.0)
            self._sample_weights = np.maximum(factor * self._weights_of_sample(), _FAINTEST)


@dataclass(eq=False, repr=False)
class OPELMClassifier(CalibratedClassifier):
    """Optimally pruned ELM for classes: rank the neurons, and keep as many as leave-one-out error favours.

    `OPELMRegressor` is fitted to the classes' indicators. A logistic regression on its leave-one-out outputs then gives
    the probabilities, so no rows are held out. The paper does no classification, so the default layer is the better
    one, "scaled".

    Parameters
    ----------
    n_neurons : int, default=100
        Number of neurons to draw, m. With n training rows at most n − 2 are drawn.
    kernels : sequence of {"linear", "sigmoid", "gaussian"}, default=("linear", "sigmoid", "gaussian")
        The kinds of neuron: the inputs themselves, tanh of a random projection, and Gaussians centred on training rows.
    init : {"paper", "scaled"}, default="scaled"
        How the neurons are drawn. "paper" follows the OP-ELM authors' toolbox; "scaled" has gentler sigmoids and
        narrower Gaussians.
    solver : {"fast", "reference"}, default="fast"
        "fast" scores all sizes from one Cholesky factor. "reference" is the paper's algorithm to the letter, one size
        at a time.
    {shared: standardize, clip of inputs, class_weight, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the hidden layer. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : OPELMRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    n_neurons_ : int
        Number of neurons kept.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Y. Miche et al., "TROP-ELM", Neurocomputing 74 (2011), 2413–2421, section 2.2, for the regressor.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import OPELMClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = OPELMClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    >>> model.predict_proba(X[1::2]).shape
    (75, 3)
    """

    n_neurons: int = 100
    _: KW_ONLY
    kernels: Sequence[str] = KERNELS
    init: str = "scaled"
    solver: str = "fast"
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = OPELMRegressor


@dataclass(eq=False, repr=False)
class TROPELMClassifier(CalibratedClassifier):
    """Tikhonov-regularised OP-ELM for classes: ranked neurons, pruned and penalised by leave-one-out error.

    `TROPELMRegressor` is fitted to the classes' indicators. A logistic regression on its leave-one-out outputs then
    gives the probabilities, so no rows are held out. The paper does no classification, so the default layer is the
    better one, "scaled".

    Parameters
    ----------
    n_neurons : int, default=100
        Number of neurons to draw, m. With n training rows at most n − 2 are drawn.
    kernels : sequence of {"linear", "sigmoid", "gaussian"}, default=("linear", "sigmoid", "gaussian")
        The kinds of neuron: the inputs themselves, tanh of a random projection, and Gaussians centred on training rows.
    init : {"paper", "scaled"}, default="scaled"
        How the neurons are drawn. "paper" follows the OP-ELM authors' toolbox; "scaled" has gentler sigmoids and
        narrower Gaussians.
    solver : {"fast", "reference"}, default="fast"
        "fast" scores all sizes from one Cholesky factor. "reference" is the paper's algorithm to the letter, one size
        at a time.
    criterion : {"press", "gcv"}, default="press"
        What the size and λ minimise: the leave-one-out MSE, or generalised cross-validation.
    {shared: standardize, clip of inputs, class_weight, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the hidden layer. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : TROPELMRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    n_neurons_ : int
        Number of neurons kept.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Y. Miche et al., "TROP-ELM", Neurocomputing 74 (2011), 2413–2421, section 4.1.2, for the regressor.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import TROPELMClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = TROPELMClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    >>> model.predict_proba(X[1::2]).shape
    (75, 3)
    """

    n_neurons: int = 100
    _: KW_ONLY
    kernels: Sequence[str] = KERNELS
    init: str = "scaled"
    solver: str = "fast"
    criterion: str = "press"
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = TROPELMRegressor


@dataclass(eq=False, repr=False)
class MultiELMClassifier(CalibratedClassifier):
    """Multi-ELM for classes: an ELM whose inputs may hold NaN, without imputation.

    `MultiELMRegressor` is fitted to the classes' indicators. A logistic regression on its leave-one-out outputs then
    gives the probabilities, so no rows are held out.

    Parameters
    ----------
    n_neurons : int or "auto", default=100
        Size of the primary hidden layer. "auto" draws 200 neurons, or n − 2 if that is fewer, and keeps the first k,
        for the k of lowest leave-one-out error.
    alpha : float, "auto" or None, default=None
        The ridge penalty on the output weights, as in `ELMRegressor`. The paper has 0. Otherwise, each input's being
        missing also gets an output weight, and with missing values `n_neurons="auto"` keeps all the neurons drawn.
    n_secondary : int or "auto", default="auto"
        Neurons of each secondary ELM. "auto" chooses among 25, 50, 100, 200 and 400 by leave-one-out error.
    form : {"residual", "paper"}, default="residual"
        "residual" defines Hᵐ as H − Hᶜ. "paper" is Chi et al., Eq. 2, as printed, which holds only for a linear
        activation; it rules out `activation="rbf"` and `learn_from="all"`.
    pairs_per_neuron : int or None, default=None
        The printed form trains on every pair of a complete row and a primary neuron. A number thins them to about so
        many for each secondary neuron, which saves time.
    learn_from : {"auto", "complete", "all"}, default="auto"
        "complete" trains a secondary ELM on the complete rows for each pattern of missing values. "all" fits one normal
        model of the inputs to all rows.
        "auto" takes "complete" if a tenth of the rows, and 10 for each input, are complete and
        span the range of the others; the printed form needs only 10 complete rows.
    activation : {"sigmoid", "tanh", "threshold", "sine", "rbf", "linear"}, default="sigmoid"
        The neurons' activation. "sigmoid" is the logistic function, and "rbf" a Gaussian centred on a training row.
    init : {"paper", "scaled"}, default="paper"
        "paper" draws weights uniformly on (−1, 1) and biases on (0, 1); "scaled" draws them from N(0, 1/d) and N(0, 1)
        for d inputs. For "rbf" neurons it sets the widths, as in `OPELMRegressor`.
    {shared: standardize, clip of inputs, class_weight, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the primary and secondary layers, and of the sampled rows and patterns. Pass an int for the same fit
        every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : MultiELMRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    n_neurons_ : int
        Size of the primary hidden layer.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    B. Chi, A. Lendasse, E. Ratner and R. Hu, "A Multi-ELM Model for Incomplete Data", ESANN 2021, section 2.2, for the
    regressor.

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import MultiELMClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> X[::5, 0] = np.nan
    >>> model = MultiELMClassifier(10, random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    >>> model.predict_proba(X[1::2]).shape
    (75, 3)
    """

    n_neurons: int | str = 100
    _: KW_ONLY
    alpha: float | str | None = None
    n_secondary: int | str = "auto"
    form: str = "residual"
    pairs_per_neuron: int | None = None
    learn_from: str = "auto"
    activation: str = "sigmoid"
    init: str = "paper"
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = MultiELMRegressor
