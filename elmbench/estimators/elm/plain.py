"""The plain extreme learning machine."""

from dataclasses import KW_ONLY, dataclass, field, replace
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if

from elmbench.errors import ParameterError
from elmbench.estimators.base.estimator import ROWS, LeaveOneOutRegressor, check_choice, check_count
from elmbench.solvers.arrays import Array, Indices, row_blocks
from elmbench.solvers.elm.draw import INITS, draw_plain
from elmbench.solvers.elm.layer import ELM_ACTIVATIONS, HiddenLayer, Neurons
from elmbench.solvers.elm.online import ScaleWatch, SpikeGuard
from elmbench.solvers.linear.design import Design
from elmbench.solvers.linear.least_squares import LeastSquares
from elmbench.solvers.linear.ridge import gram_root
from elmbench.solvers.press.sizing import MAX_NEURONS, best_penalty, fit_best_size, penalty_by_gcv
from elmbench.solvers.samples.bounds import Bounds
from elmbench.solvers.samples.rows import Rows, training_rows, weights_at
from elmbench.solvers.threads import in_order, threads

#: A first batch of fewer rows tells too little of the inputs' scale.
_ROWS_FOR_SCALE = 30
#: `partial_fit` chooses the penalty again whenever the rows have grown by this factor.
_GROWTH_FOR_PENALTY = 1.1


@dataclass(eq=False, repr=False)
class ELMRegressor(LeaveOneOutRegressor):
    """Extreme learning machine: a random hidden layer and least-squares output weights.

    With H the neurons' outputs on the training rows, the weights β and intercepts b minimise ‖Y − Hβ − b‖², and β has
    the least norm among the minimisers (Miche et al., Eq. 1 to 3). That overfits when the rows hardly outnumber the
    neurons, so by default leave-one-out error decides whether to add a penalty α‖β‖², and how large.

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
    {shared: standardize, clip, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the hidden layer. Pass an int for the same fit every time.

    Attributes
    ----------
    layer_ : HiddenLayer
        The hidden layer.
    n_neurons_ : int
        Its size.
    alpha_ : float
        The ridge penalty that was used.
    output_weights_ : ndarray of shape (n_neurons_, n_targets)
        β, for the standardised targets.
    output_bias_ : ndarray of shape (n_targets,)
        The intercepts, for the standardised targets.
    n_samples_seen_ : int
        Number of training rows.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Y. Miche et al., "TROP-ELM", Neurocomputing 74 (2011), 2413–2421, section 2.1.

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import ELMRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = ELMRegressor(50, random_state=0).fit(X[:200], y[:200])
    >>> round(model.score(X[200:], y[200:]), 1)
    0.8
    >>> model.output_weights_.shape
    (50, 1)
    """

    n_neurons: int | str = 100
    _: KW_ONLY
    alpha: float | str | None = None
    activation: str = "sigmoid"
    init: str = "paper"
    forgetting: float = 1.0
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    layer_: HiddenLayer = field(init=False)
    alpha_ = 0.0
    _streams = True
    #: How many rows there were when the penalty was last chosen.
    _rows_at_choice = 0
    #: `LeastSquares.spread`, where there is no such problem to ask.
    _spread: tuple[Array, Array] | None = field(default=None, init=False)
    #: While this is there, the standardisation may still change.
    _watch: ScaleWatch | None = field(default=None, init=False)
    _guard: SpikeGuard | None = field(default=None, init=False)
    #: Whether it may even when some rows are no longer at hand.
    _restarts_from_sample = False

    def check_params(self) -> None:
        super().check_params()
        check_count("n_neurons", self.n_neurons, others=("auto", None))
        check_choice("activation", self.activation, ELM_ACTIVATIONS)
        check_choice("init", self.init, INITS)
        is_number = (
            isinstance(self.alpha, Real) and not isinstance(self.alpha, bool) and 0 <= float(self.alpha) < np.inf
        )
        if not is_number and not (self.alpha is None or (isinstance(self.alpha, str) and self.alpha == "auto")):
            raise ParameterError("alpha", f"alpha must be a number of at least 0, 'auto' or None, not {self.alpha!r}")

    def _learns_in_batches(self) -> bool:
        chooses = isinstance(self.n_neurons, str | None) or self.alpha == "auto"
        return not chooses and not get_tags(self).input_tags.allow_nan

    @available_if(_learns_in_batches)
    def partial_fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Take in more rows. The result is that of one `fit` to all rows so far, on the same hidden layer.

        The first batch fixes that layer, and with it the standardisation, so let it be typical. If it has fewer than
        30 rows, the first 2,500 rows take its place. `OSELMRegressor` needs no typical beginning. It is not available
        where `n_neurons` or `alpha` is "auto".

        Earlier rows cannot be left out any more, so with `alpha=None` generalised cross-validation chooses the
        penalty, each time that the rows have grown by a tenth. It may differ from the one that `fit` would choose.
        """
        if not hasattr(self, "_problem"):
            return self._start(self._read_training(X, y, sample_weight), more_to_come=True)
        rows = self._read_training(X, y, sample_weight, reset=False)
        self._fade(self.forgetting**rows.n_given)
        self._learn(rows)
        return self

    def _start(self, rows: Rows, more_to_come: bool = False) -> Self:
        self._guard = SpikeGuard(rows) if self.standardize and (more_to_come or self._restarts_from_sample) else None
        rows = self._guard.passed(rows) if self._guard else rows
        self._watch = ScaleWatch(rows) if self.standardize and self._doubts_scale(rows, more_to_come) else None
        return super()._start(rows, more_to_come)

    def _doubts_scale(self, first: Rows, more_to_come: bool) -> bool:
        return more_to_come and first.n_given < _ROWS_FOR_SCALE

    def _fade(self, factor: float) -> None:
        """Multiply the weights of the rows so far."""
        if factor < 1:
            self._fade_problem(factor)
            if self._watch:
                self._watch.fade(factor)

    def _fade_problem(self, factor: float) -> None:
        self._problem.fade(factor)

    def _learn(self, rows: Rows) -> None:
        n_seen = self.n_samples_seen_ + rows.n_given
        rows = self._guard.passed(rows) if self._guard else rows
        if self._watch:
            self._watch.add(rows)
            if not (self._watch.is_whole or self._restarts_from_sample):
                self._watch = None
        if self._watch and self._watch.is_outdated():
            super()._start(training_rows(*self._watch.restart(), merge_copies=False), more_to_come=True)
        else:
            self._update(rows, n_seen)
        self.n_samples_seen_ = n_seen

    def _update(self, rows: Rows, n_seen: int) -> None:
        if not self.input_scaler_.used.all():
            self.input_scaler_ = self.input_scaler_.revived(*Bounds.fit(rows.X))
            self.layer_ = replace(self.layer_, scaler=self.input_scaler_)
        if self._input_bounds:
            self._widen_bounds(rows)
        weights = rows.each_weight * rows.unit / self._weight_unit
        with threads(self.n_jobs):
            self._update_output(Rows(rows.X, self.target_scaler_.transform(rows.Y), weights), n_seen)

    def _update_output(self, rows: Rows, n_seen: int) -> None:
        """From rows with standardised targets, and weights in the fit's unit."""
        self._add(self.layer_, rows)
        self._solve(self._updated_penalty(n_seen) if self.alpha is None else float(self.alpha))

    def _updated_penalty(self, n_seen: int) -> float:
        if n_seen < _GROWTH_FOR_PENALTY * self._rows_at_choice:
            return self.alpha_
        self._rows_at_choice = n_seen
        remembered = np.inf if self.forgetting == 1 else (1 + self.forgetting) / (1 - self.forgetting)
        return penalty_by_gcv(self._problem, min(n_seen, remembered)) * self._weight_unit

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        self.layer_ = self._draw(rows, rng)
        self._fit_output(self.layer_, rows, self.alpha)

    def _draw(self, rows: Rows, rng: np.random.RandomState) -> HiddenLayer:
        size = min(MAX_NEURONS, max(1, len(rows.Y) - 2)) if isinstance(self.n_neurons, str | None) else self.n_neurons
        return draw_plain(rows, self.input_scaler_, size, self.activation, self.init, rng)

    def _fit_output(self, neurons: Neurons, rows: Rows, alpha: float | str | None) -> None:
        if isinstance(self.n_neurons, str | None) and not alpha and len(rows.Y) > 1:
            self._fit_size(Design(neurons, rows.X, rows.Y, rows.weights), rows.groups)
        else:
            self._problem = LeastSquares(len(neurons), rows.Y.shape[1])
            self._add(neurons, rows)
            if alpha is None or alpha == "auto":
                alpha = best_penalty(self._problem, neurons, rows, tries_none=alpha is None) * self._weight_unit
                self._rows_at_choice = rows.n_given
            self._solve(float(alpha))
        self.n_neurons_, self.n_samples_seen_ = len(self.layer_), rows.n_given

    def _fit_size(self, design: Design, groups: Indices | None) -> None:
        self.__dict__.pop("_problem", None)
        self.output_weights_, self.output_bias_, penalty = fit_best_size(design, groups)
        kept = np.arange(len(self.output_weights_))
        self.layer_, self.alpha_, self._total_weight = self.layer_.subset(kept), 0.0, design.n
        root = gram_root(design.gram[kept][:, kept], penalty) / np.where(design.gain[kept], design.gain[kept], 1.0)
        self._spread = design.mean[kept], root

    def _add(self, neurons: Neurons, rows: Rows) -> None:
        blocks = list(row_blocks(len(rows.Y)))
        for block, outputs in zip(blocks, in_order(lambda block: neurons.outputs(rows.X[block]), blocks), strict=True):
            self._problem.add(outputs, rows.Y[block], weights_at(rows.weights, block))

    def _solve(self, alpha: float) -> None:
        penalty = alpha / self._weight_unit
        self.output_weights_, self.output_bias_ = self._problem.solve(penalty)
        self.alpha_ = alpha
        self._spread = None
        self._total_weight = self._problem.total_weight

    def _training_data(self) -> set[str]:
        return super()._training_data() | ({ROWS} if self.layer_.has_centres else set())

    def _for_prediction(self) -> Self:
        trimmed = super()._for_prediction()
        trimmed._watch = trimmed._guard = None
        return trimmed

    def _outputs(self, X: Array) -> Array:
        """H (n, k), which `_all_weights` multiply."""
        return self.layer_.outputs(X).T

    @property
    def _all_weights(self) -> Array:
        return self.output_weights_

    def _predict(self, X: Array) -> Array:
        return self._outputs(X) @ self._all_weights + self.output_bias_

    def _readout(self, X: Array) -> tuple[Array, Array, Array]:
        mean, root = self._spread or self._whole_problem().spread(self.alpha_ / self._weight_unit)
        return self._outputs(X) - mean, root, self._all_weights

    def _whole_problem(self) -> LeastSquares:
        return self._problem
