"""The online sequential ELM, which learns a stream row by row in bounded memory."""

from copy import deepcopy
from dataclasses import KW_ONLY, dataclass, field
from operator import attrgetter, is_
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from elmbench.errors import ParameterError
from elmbench.estimators.base.estimator import check_count
from elmbench.estimators.base.inputs import is_as_fitted
from elmbench.estimators.elm.plain import ELMRegressor
from elmbench.solvers.arrays import Array
from elmbench.solvers.elm.usual import UsualRows
from elmbench.solvers.linear.least_squares import LeastSquares
from elmbench.solvers.linear.recursive import RecursiveRidge
from elmbench.solvers.samples.bounds import Bounds
from elmbench.solvers.samples.rows import Rows
from elmbench.solvers.threads import OneBlasThread

#: Rows are learnt one by one, in quadratic time, if a batch has at most one for so many neurons.
_NEURONS_PER_ROW = 20


@dataclass(eq=False, repr=False)
class OSELMRegressor(ELMRegressor):
    """Online sequential extreme learning machine (OS-ELM), with a forgetting factor.

    After n rows, the weights β and intercepts b minimise Σᵢ fⁿ⁻ⁱ‖yᵢ − hᵢβ − b‖² + α‖β‖², where hᵢ holds the neurons'
    outputs for row i. It may begin with a single row, and that need not be typical: when the inputs leave their
    scale, it standardises them anew and starts again from a weighted sample of 2,000 to 2,500 rows. The model holds
    that sample.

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
        The guard against far rows. "auto" holds new inputs and the predictions near their range so far, True
        holds them within it, and False lets the model extrapolate.
    copies : {"merge", "keep"}, default="merge"
        "merge" turns accidental copies of a row in one batch into one weighted row.
    {shared: n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the hidden layer. Pass an int for the same fit every time.

    Attributes
    ----------
    layer_ : HiddenLayer
        The hidden layer, with the present standardisation.
    n_samples_seen_ : int
        Number of rows so far.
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
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import OSELMRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = OSELMRegressor(random_state=0)
    >>> for row in range(200):
    ...     _ = model.partial_fit(X[[row]], y[[row]])
    >>> model.score(X[200:], y[200:]) > 0.75
    True
    """

    _: KW_ONLY
    alpha: float | str = 0.01
    init: str = "scaled"

    _restarts_from_sample = True
    #: While rows come one by one, the first stands for `_problem`, and the second has rows that the guards have yet to
    #: see. A pickle holds neither.
    _recursion: RecursiveRidge | None = field(default=None, init=False)
    _usual: UsualRows | None = field(default=None, init=False)
    #: The arguments as `partial_fit` last checked them.
    _checked: tuple[Any, ...] | None = field(default=None, init=False)

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        state.pop("_checked", None)
        if state.pop("_recursion", None):
            state["_problem"] = self._whole_problem()
        if usual := state.pop("_usual", None):
            state["_guard"], state["_watch"] = deepcopy((self._guard, self._watch))
            usual.show_to(state["_guard"], state["_watch"])
        return state

    def check_params(self) -> None:
        super().check_params()
        check_count("n_neurons", self.n_neurons)
        if self.alpha in ("auto", None):
            raise ParameterError("alpha", "alpha must be a number, since a stream has no rows to choose it by")

    def _doubts_scale(self, first: Rows, more_to_come: bool) -> bool:
        return True

    def partial_fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Take in more rows: raw inputs X (n, d) and targets y (n,) or (n, q), with `sample_weight` (n,).

        A single row takes time quadratic in the neurons. It is quickest as arrays of doubles, without a weight.
        """
        is_checked = self._checked and all(map(is_, _arguments(self), self._checked))
        if is_checked and sample_weight is None and is_as_fitted(X, self) and len(X) == 1:
            targets = np.asarray(y)
            shapes = [(1,), (1, 1)] if len(self.output_bias_) == 1 else [(1, len(self.output_bias_))]
            is_plain = targets.shape in shapes and targets.dtype.kind in "fiu" and targets.itemsize <= 8
            if is_plain and self._learn_usual(X, targets.ravel(), self.forgetting) is not None:
                return self
        super().partial_fit(X, y, sample_weight)
        self._checked = _arguments(self)
        return self

    def _learn_usual(self, X: Array, targets: Array, forgetting: float) -> Array | None:
        """`_fade` and `_learn` for a row X (1, d) with `targets` (q,), if it sets off no guard.

        Returns the neurons' outputs (m,), or None if it has learnt nothing.
        """
        if self._recursion is None:
            return None
        if self._usual is None:
            self._usual = UsualRows(self._usual_bounds(), X.shape[1], self._watch, forgetting)
        if forgetting != self._usual.forgetting or not self._usual.accepts(np.concatenate((X[0], targets))):
            return None
        with OneBlasThread():
            outputs = self.layer_.row_outputs(X[0])
            self._recursion.fade(forgetting)
            row = np.concatenate((outputs, self.target_scaler_.transform(targets)))
            self._recursion.add(row, 1 / self._weight_unit)
            self._solve_recursion(self._recursion)
        self.n_samples_seen_ += 1
        return outputs

    def _usual_bounds(self) -> Bounds:
        """Of the inputs and then the targets. A row within them is finite, widens no range and revives no input."""
        d, scaler = len(self.input_scaler_.mean), self.input_scaler_
        high = np.full(d + len(self.output_bias_), np.finfo(np.float64).max)
        low = -high
        ignored = Bounds(np.where(scaler.used, -np.inf, scaler.mean), np.where(scaler.used, np.inf, scaler.mean))
        for columns, bounds in (
            (slice(None), self._guard and self._guard.bounds),
            (slice(d), ignored),
            (slice(d), self._input_bounds),
            (slice(d, None), self._target_bounds),
        ):
            if bounds:
                low[columns] = np.maximum(low[columns], bounds.low)
                high[columns] = np.minimum(high[columns], bounds.high)
        return Bounds(low, high)

    def _start(self, rows: Rows, more_to_come: bool = False) -> Self:
        self._usual = self._checked = None
        return super()._start(rows, more_to_come)

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        self._recursion = None
        super()._fit(rows, rng)

    def _fade(self, factor: float) -> None:
        """It precedes each `_learn`, so the guards catch up here."""
        if self._usual:
            self._usual.show_to(self._guard, self._watch)
            self._usual = None
        super()._fade(factor)

    def _fade_problem(self, factor: float) -> None:
        with OneBlasThread():
            (self._recursion or self._problem).fade(factor)

    def _update_output(self, rows: Rows, n_seen: int) -> None:
        penalty = float(self.alpha) / self._weight_unit
        are_few = penalty > 0 and len(rows.Y) <= max(1, self.n_neurons_ // _NEURONS_PER_ROW)
        if self._recursion and not (are_few and self._recursion.penalty == penalty):
            self._problem, self._recursion = self._recursion.problem(), None
        if not are_few:
            super()._update_output(rows, n_seen)
            return
        self._recursion = self._recursion or RecursiveRidge(self._problem, penalty)
        for row, weight in zip(np.hstack([self._outputs(rows.X[:]), rows.Y]), rows.each_weight.tolist(), strict=True):
            self._recursion.add(row, weight)
        self._solve_recursion(self._recursion)
        self.alpha_ = float(self.alpha)

    def _solve_recursion(self, recursion: RecursiveRidge) -> None:
        self.output_weights_, self.output_bias_ = recursion.solve()
        self._total_weight = recursion.total_weight

    def _whole_problem(self) -> LeastSquares:
        with OneBlasThread():
            return self._recursion.problem() if self._recursion else self._problem

    def _predictions(self, X: Array) -> Array:
        if len(X) > 1:
            return super()._predictions(X)
        outputs = self.layer_.row_outputs(self._held(X[:][0]))
        return self.target_scaler_.inverse(outputs.dot(self.output_weights_) + self.output_bias_)[None]


_arguments = attrgetter(*OSELMRegressor._get_param_names())
