"""The online sequential ELM for classes, whose probabilities are calibrated along the stream."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from elmbench.estimators.base.classifier import Classifier, codes_of
from elmbench.estimators.base.estimator import check_share
from elmbench.estimators.base.inputs import is_as_fitted, read_inputs
from elmbench.estimators.elm.online import OSELMRegressor
from elmbench.solvers.arrays import TINY, Array
from elmbench.solvers.samples.rows import Rows

#: The factors that may turn a classifier's outputs into the logarithms of probabilities.
_SHARPNESS = 2.0 ** np.arange(-1, 5.1, 0.25)
#: Until rows tell otherwise, the factor is near this one. With it, probability and output have one slope at ½.
_FIRST_SHARPNESS = 2.0
#: Leave-one-out outputs of fewer rows mislead.
_ROWS_FOR_SHARPNESS = 10
#: What each factor's loss begins with.
_FIRST_LOSSES = np.log(_SHARPNESS / _FIRST_SHARPNESS) ** 2


@dataclass(eq=False, repr=False)
class OSELMClassifier(Classifier):
    """Online sequential extreme learning machine (OS-ELM) for classes, with a forgetting factor.

    `OSELMRegressor` is fitted to the classes' indicators, and the largest output wins. The probabilities are the
    softmax of the outputs times one factor: that of the lowest log loss on the rows so far, each as it was predicted
    before it was learnt.

    Parameters
    ----------
    n_neurons : int, default=100
        Size of the hidden layer.
    alpha : float, default=0.01
        The ridge penalty α on the output weights. It does not fade.
    forgetting : float, default=1.0
        Each row multiplies the weights of all earlier rows by this factor f. 0.999 remembers about 1,000 rows.
    activation : {"sigmoid", "tanh", "threshold", "sine", "rbf", "linear"}, default="sigmoid"
        The neurons' activation, as in `ELMRegressor`.
    init : {"paper", "scaled"}, default="scaled"
        How the neurons are drawn, as in `ELMRegressor`.
    standardize : bool, default=True
        Whether to standardise the inputs by the rows so far.
    clip : "auto" or bool, default="auto"
        The guard against far rows. "auto" holds new inputs near their range so far, True holds them within it,
        and False lets the model extrapolate.
    class_weight : dict, "balanced" or None, default=None
        A weight for each label, 1 where none is given; "balanced" is inversely proportional to the classes'
        frequencies so far. It multiplies the probabilities, as a change in those frequencies would.
    copies : {"merge", "keep"}, default="merge"
        "merge" turns accidental copies of a row in one batch into one weighted row.
    {shared: n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the hidden layer. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : OSELMRegressor
        The fit to the classes' indicators.
    n_neurons_ : int
        Size of the hidden layer.
    n_features_in_ : int
        Number of inputs.
    {shared: feature_names_in_}

    References
    ----------
    N.-Y. Liang, G.-B. Huang, P. Saratchandran and N. Sundararajan, IEEE Transactions on Neural Networks 17 (2006).

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import OSELMClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = OSELMClassifier(random_state=0)
    >>> for row in range(0, 150, 2):
    ...     _ = model.partial_fit(X[[row]], y[[row]], classes=[0, 1, 2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    """

    n_neurons: int = 100
    _: KW_ONLY
    alpha: float = 0.01
    forgetting: float = 1.0
    activation: str = "sigmoid"
    init: str = "scaled"
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    def check_params(self) -> None:
        super().check_params()
        self._regressor().check_params()

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        """Start afresh, from raw inputs X (n, d) and labels y (n,) in their order.

        `sample_weight` (n,) multiplies each row's loss. Rows that share a label in `groups` (n,) are left out together
        when the probabilities are calibrated.
        """
        return self._start(self._read_training(X, y, sample_weight, groups=groups))

    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Take in more rows. Unless `fit` came before, the first call must list all `classes`."""
        is_first = not hasattr(self, "regressor_")
        self._check_classes(classes, is_first)
        if is_first:
            return self._start(self._read_training(X, y, sample_weight, classes))
        check_share("forgetting", self.forgetting)  # the one argument that acts on later rows
        if sample_weight is None and self._learn_usual(X, y):
            return self
        rows = self._read_more(X, y, sample_weight)
        factor = self.forgetting**rows.n_given
        self._counts: Array = factor * self._counts + self._class_sizes(rows)
        self._losses: Array = factor * self._losses + _losses(self.regressor_._predictions(rows.X), rows)
        self.regressor_._fade(factor)
        self.regressor_._learn(rows._replace(Y=self._indicators(rows)))
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """Probabilities (n, k), in the order of `classes_`."""
        inputs = read_inputs(self, X)
        outputs = self.regressor_._predictions(inputs)
        sharpness = _SHARPNESS[(self._losses + _FIRST_LOSSES).argmin()]
        odds = np.exp(sharpness * _bounded(outputs))  # at most e³², so nothing overflows
        if self.class_weight:
            weights = np.maximum(self._class_weights(self._counts), TINY)
            odds *= weights / weights.max()
        return odds / odds.sum(axis=1, keepdims=True)

    def _learn_usual(self, X: ArrayLike, y: ArrayLike) -> bool:
        """What `partial_fit` does, for one row of a known class that sets off no guard. Returns whether it was one."""
        if not (is_as_fitted(X, self) and len(X) == 1 and (labels := np.asarray(y)).shape == (1,)):
            return False
        indicators, regressor = (labels == self.classes_).astype(np.float64), self.regressor_
        code, weights, bias = indicators.argmax(), regressor.output_weights_, regressor.output_bias_
        if not indicators[code] or (hidden := regressor._learn_usual(X, indicators, self.forgetting)) is None:
            return False
        bounded = _bounded(regressor.target_scaler_.inverse(hidden.dot(weights) + bias))
        self._counts = self.forgetting * self._counts + indicators
        self._losses = self.forgetting * self._losses + _log_losses(bounded - bounded[code])
        return True

    def _start(self, rows: Rows) -> Self:
        arguments = rows.X, self._indicators(rows), rows.each_weight * rows.unit, rows.groups
        self.regressor_ = self._regressor().fit(*arguments)
        self.n_neurons_ = self.regressor_.n_neurons_
        self._counts = self._class_sizes(rows)
        self._losses = np.zeros(len(_SHARPNESS))
        if len(rows.Y) >= _ROWS_FOR_SHARPNESS:
            self._losses = _losses(self.regressor_.loo_predict(*arguments), rows)
        return self

    def _regressor(self) -> OSELMRegressor:
        """Its rows have been merged here, and their weights have faded."""
        shared = ("n_neurons", "alpha", "activation", "init", "standardize", "clip", "n_jobs", "random_state")
        regressor = OSELMRegressor(copies="keep", **{name: getattr(self, name) for name in shared})
        regressor._clips_targets = False
        return regressor

    def _read_more(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> Rows:
        """Known labels need none of scikit-learn's checks, which take longer than learning a row."""
        inputs, matches = read_inputs(self, X), np.reshape(y, (-1, 1)) == self.classes_
        if len(matches) != len(inputs) or not matches.any(axis=1).all():
            return self._read_training(X, y, sample_weight, reset=False)  # it names the fault
        return self._rows(inputs, matches.argmax(axis=1, keepdims=True).astype(np.float64), sample_weight)

    def _indicators(self, rows: Rows) -> Array:
        return (np.arange(len(self.classes_)) == rows.Y).astype(np.float64)


def _bounded(outputs: Array) -> Array:
    """Centred between an indicator's 0 and 1. A far extrapolation is no stronger evidence."""
    return np.tanh(outputs - 0.5)


def _losses(outputs: Array, rows: Rows) -> Array:
    """For each factor, the summed log loss of the outputs (n, k)."""
    bounded = _bounded(outputs)
    leads = bounded - bounded[np.arange(len(bounded)), codes_of(rows), None]
    return _log_losses(leads) @ (rows.each_weight * rows.unit)


def _log_losses(leads: Array) -> Array:
    """For each factor, the log loss (factors, ...) where the classes lead the true one by `leads` (..., k)."""
    return np.log(np.add.reduce(np.exp(np.multiply.outer(_SHARPNESS, leads)), -1))
