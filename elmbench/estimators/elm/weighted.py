"""The weighted ELM and weighted kernel ELM, for imbalanced classes."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from elmbench.estimators.base.calibrated import CalibratedClassifier, LeftOutClassifier
from elmbench.estimators.base.classifier import with_classes_weighted
from elmbench.estimators.base.estimator import check_choice
from elmbench.estimators.elm.kernel import KernelELMRegressor
from elmbench.estimators.elm.plain import ELMRegressor
from elmbench.solvers.samples.rows import Rows

#: Each weighting's further factor for the classes above the mean size.
_LARGE_CLASS_FACTORS = {"balanced": 1.0, "golden": 0.618}


class _Weighted(CalibratedClassifier):
    """The classes' weights enter the least-squares fit itself, where `class_weight` moves only the logistic model."""

    weighting: str

    def check_params(self) -> None:
        super().check_params()
        check_choice("weighting", self.weighting, _LARGE_CLASS_FACTORS)

    def _twin_params(self) -> dict[str, Any]:
        return {key: value for key, value in super()._twin_params().items() if key != "weighting"}

    def _read_training(self, *arguments: Any, **keywords: Any) -> Rows:
        rows = super()._read_training(*arguments, **keywords)
        sizes = self._class_sizes(rows)
        factors = np.where(sizes > sizes[sizes > 0].mean(), _LARGE_CLASS_FACTORS[self.weighting], 1.0)
        return with_classes_weighted(rows, factors / np.where(sizes > 0, sizes, 1))


@dataclass(eq=False, repr=False)
class WeightedELMClassifier(_Weighted):
    """Weighted ELM: a ridge ELM in which each class has the same total weight, however few its rows.

    The output weights are (HᵀUH + αI)⁻¹HᵀUT, for the hidden outputs H, the classes' indicators T and the diagonal
    matrix U of the rows' weights. These are scaled to the mean 1. A logistic regression on the leave-one-out outputs,
    with the same weights, gives the probabilities: those that would hold if the classes were equally frequent.

    Parameters
    ----------
    n_neurons : int, default=200
        Size of the hidden layer.
    weighting : {"balanced", "golden"}, default="balanced"
        "balanced" weighs a row by 1 / (the size of its class). "golden" also multiplies the weights of the classes that
        are larger than the mean by 0.618, which favours the rare ones further.
    alpha : float or "auto", default="auto"
        The ridge penalty α, which is 1/C. "auto" chooses it by the weighted leave-one-out error.
    activation : {"sigmoid", "tanh", "threshold", "sine", "rbf", "linear"}, default="sigmoid"
        The neurons' activation. "sigmoid" is the logistic function, and "rbf" a Gaussian centred on a training row.
    init : {"paper", "scaled"}, default="scaled"
        "paper" draws weights uniformly on (−1, 1) and biases on (0, 1); "scaled" draws them from N(0, 1/d) and N(0, 1)
        for d inputs. For "rbf" neurons it sets the widths, as in `OPELMRegressor`.
    {shared: standardize, clip of inputs, copies, n_jobs}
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
    Zong, Huang and Chen (2013).

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from sklearn.metrics import recall_score
    >>> from elmbench import WeightedELMClassifier
    >>> X, y = make_classification(600, n_features=5, weights=[0.9], random_state=0)
    >>> model = WeightedELMClassifier(random_state=0).fit(X[:300], y[:300])
    >>> bool(recall_score(y[300:], model.predict(X[300:])) > 0.7)
    True
    """

    n_neurons: int = 200
    _: KW_ONLY
    weighting: str = "balanced"
    alpha: float | str = "auto"
    activation: str = "sigmoid"
    init: str = "scaled"
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = ELMRegressor


@dataclass(eq=False, repr=False)
class WeightedKernelELMClassifier(_Weighted, LeftOutClassifier):
    """Weighted kernel ELM: kernel ridge regression in which each class has the same total weight.

    The dual weights are (K + λU⁻¹)⁻¹T, with the RBF kernel K, and with U and T as in `WeightedELMClassifier`. The
    probabilities are also made as there.

    Parameters
    ----------
    weighting : {"balanced", "golden"}, default="balanced"
        "balanced" weighs a row by 1 / (the size of its class). "golden" also multiplies the weights of the classes that
        are larger than the mean by 0.618, which favours the rare ones further.
    gamma : float or None, default=None
        The kernel's γ. None chooses it from 2⁻⁷ to 2³, over the number of inputs.
    alpha : float or None, default=None
        The ridge penalty λ, which is 1/C. None chooses it from 1e-6 to 100.
    tune_rows : int or None, default=1000
        The search sees at most this many training rows, or all if None.
    max_rows : int or None, default=None
        The final fit sees at most this many training rows, or all if None.
    {shared: standardize, clip of inputs, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the rows that are drawn. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : KernelELMRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Zong, Huang and Chen (2013).

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from sklearn.metrics import recall_score
    >>> from elmbench import WeightedKernelELMClassifier
    >>> X, y = make_classification(600, n_features=5, weights=[0.9], random_state=0)
    >>> model = WeightedKernelELMClassifier(random_state=0).fit(X[:300], y[:300])
    >>> bool(recall_score(y[300:], model.predict(X[300:])) > 0.7)
    True
    """

    _: KW_ONLY
    weighting: str = "balanced"
    gamma: float | None = None
    alpha: float | None = None
    tune_rows: int | None = 1000
    max_rows: int | None = None
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = KernelELMRegressor
