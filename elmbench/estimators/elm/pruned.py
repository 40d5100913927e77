"""OP-ELM and TROP-ELM: rank the neurons by MRSR, then keep as many as leave-one-out error favours."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np

from elmbench.estimators.base.estimator import LeaveOneOutRegressor, check_choice
from elmbench.estimators.elm.mixed import MixedLayerRegressor
from elmbench.solvers.arrays import Array, Indices
from elmbench.solvers.elm.draw import KERNELS
from elmbench.solvers.linear.design import Design
from elmbench.solvers.linear.ridge import gram_root
from elmbench.solvers.press import fast, reference
from elmbench.solvers.press.grouped import select_by_groups
from elmbench.solvers.press.ranking import Ranking, mrsr
from elmbench.solvers.press.selection import Selection
from elmbench.solvers.samples.rows import Rows


@dataclass(eq=False, repr=False)
class OPELMRegressor(MixedLayerRegressor, LeaveOneOutRegressor):
    """Optimally pruned ELM: rank the neurons, and keep as many as leave-one-out error favours.

    Multiresponse sparse regression ranks a layer of linear, tanh and Gaussian neurons; for one output that is least
    angle regression. The model is the least-squares fit on the first k, for the k of lowest PRESS, the exact
    leave-one-out MSE (Miche et al., Eq. 18).

    Parameters
    ----------
    n_neurons : int, default=100
        Number of neurons to draw, m. With n training rows at most n − 2 are drawn.
    kernels : sequence of {"linear", "sigmoid", "gaussian"}, default=("linear", "sigmoid", "gaussian")
        The kinds of neuron: the inputs themselves, tanh of a random projection, and Gaussians centred on training rows.
    init : {"paper", "scaled"}, default="paper"
        How the neurons are drawn. "paper" follows the OP-ELM authors' toolbox; "scaled" has gentler sigmoids and
        narrower Gaussians.
    solver : {"fast", "reference"}, default="fast"
        "fast" scores all sizes from one Cholesky factor. "reference" is the paper's algorithm to the letter, one size
        at a time.
    {shared: standardize, clip, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the hidden layer. Pass an int for the same fit every time.

    Attributes
    ----------
    layer_ : HiddenLayer
        All m neurons that were drawn.
    ranking_ : ndarray of shape (m,)
        Their indices, best first.
    n_neurons_ : int
        How many of them are kept.
    lambda_ : float
        0, since there is no ridge penalty. With groups it is 1e-8, which only outweighs rounding.
    loo_path_ : ndarray of shape (m,)
        The leave-one-out MSE with 1, ..., m neurons, in the target's units.
    loo_mse_ : float
        That of the kept model. It is optimistic as an estimate, since the ranking saw every row.
    output_weights_ : ndarray of shape (n_neurons_, n_targets)
        From `hidden_output` to the standardised targets.
    n_samples_seen_ : int
        Number of training rows.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Y. Miche et al., "TROP-ELM", Neurocomputing 74 (2011), 2413–2421, sections 2.2 and 4.1.1.

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import OPELMRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = OPELMRegressor(random_state=0).fit(X[:200], y[:200])
    >>> round(model.score(X[200:], y[200:]), 1)
    0.9
    >>> model.n_neurons_ < len(model.ranking_)
    True
    """

    n_neurons: int = 100
    _: KW_ONLY
    kernels: Sequence[str] = KERNELS
    init: str = "paper"
    solver: str = "fast"
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    _streams = True

    def check_params(self) -> None:
        super().check_params()
        check_choice("solver", self.solver, ("fast", "reference"))

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        design = self._draw(rows, rng)
        ranking = mrsr(design.gram, design.moments)
        if ranking.rank and rows.groups is not None:
            chosen = self._select_by_groups(design, ranking, rows.groups)
        elif ranking.rank:
            chosen = self._select(design, ranking)
        else:  # every neuron is constant, which leaves the mean
            press = np.mean((design.Y / design.mean_slack()[:, None]) ** 2, axis=0)
            chosen = Selection(0.0, np.zeros((1, len(press))), np.tile(press, (len(self.layer_), 1)))

        self.ranking_, self.lambda_, self.output_weights_ = ranking.order, chosen.penalty, chosen.weights
        self.n_neurons_ = len(chosen.weights)
        self.loo_path_ = np.mean(chosen.loo_path * self.target_scaler_.scale**2, axis=1)
        self.loo_mse_ = float(self.loo_path_[self.n_neurons_ - 1])
        kept = ranking.order[: self.n_neurons_]
        self._keep(design, kept)
        self._gram, self._total_weight, self.n_samples_seen_ = design.gram[kept][:, kept], design.n, rows.n_given

    def _select(self, design: Design, ranking: Ranking) -> Selection:
        if self.solver == "fast":
            return fast.select_unpenalised(design, ranking)
        return reference.select_unpenalised(design.matrix(ranking.order), design.Y, design.mean_slack(), ranking.rank)

    def _select_by_groups(self, design: Design, ranking: Ranking, groups: Indices) -> Selection:
        chosen = select_by_groups(design, ranking.order[: ranking.rank], groups, penalised=False)
        # Neurons past the rank are dependent and change nothing.
        return chosen._replace(loo_path=chosen.loo_path[np.minimum(np.arange(len(ranking.order)), ranking.rank - 1)])

    def _for_prediction(self) -> Self:
        """The pruned neurons lose their weights, since a Gaussian's are a training row."""
        trimmed, weights = super()._for_prediction(), self.layer_.weights.copy()
        weights[self.ranking_[self.n_neurons_ :]] = 0.0
        trimmed.layer_ = replace(self.layer_, weights=weights)
        return trimmed

    def _readout(self, X: Array) -> tuple[Array, Array, Array]:
        return self._hidden(X), gram_root(self._gram, self.lambda_), self.output_weights_


@dataclass(eq=False, repr=False)
class TROPELMRegressor(OPELMRegressor):
    """Tikhonov-regularised OP-ELM: rank the neurons, then choose their number and a ridge penalty together.

    With H the standardised outputs of the first k ranked neurons, the weights W minimise ‖Y − HW‖² + λ‖W‖². The size k
    and λ, between 1e-8 and 1e4, minimise the leave-one-out MSE (Miche et al., Eq. 19). The same arguments and seed draw
    the same neurons as in `OPELMRegressor`.

    Parameters
    ----------
    n_neurons : int, default=100
        Number of neurons to draw, m. With n training rows at most n − 2 are drawn.
    kernels : sequence of {"linear", "sigmoid", "gaussian"}, default=("linear", "sigmoid", "gaussian")
        The kinds of neuron: the inputs themselves, tanh of a random projection, and Gaussians centred on training rows.
    init : {"paper", "scaled"}, default="paper"
        How the neurons are drawn. "paper" follows the OP-ELM authors' toolbox; "scaled" has gentler sigmoids and
        narrower Gaussians.
    solver : {"fast", "reference"}, default="fast"
        "fast" scores all sizes from one Cholesky factor. "reference" is the paper's algorithm to the letter, one size
        at a time.
    criterion : {"press", "gcv"}, default="press"
        What the size and λ minimise: the leave-one-out MSE, or generalised cross-validation.
    {shared: standardize, clip, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the hidden layer. Pass an int for the same fit every time.

    Attributes
    ----------
    layer_ : HiddenLayer
        All m neurons that were drawn.
    ranking_ : ndarray of shape (m,)
        Their indices, best first.
    n_neurons_ : int
        How many of them are kept.
    lambda_ : float
        The ridge penalty on the weights of `hidden_output`.
    loo_path_ : ndarray of shape (m,)
        The leave-one-out MSE with 1, ..., m neurons, in the target's units. The fast solver's is at `lambda_`; the
        reference solver gives each size its own λ.
    loo_mse_ : float
        That of the kept model. It is optimistic as an estimate, since the ranking saw every row.
    output_weights_ : ndarray of shape (n_neurons_, n_targets)
        From `hidden_output` to the standardised targets.
    n_samples_seen_ : int
        Number of training rows.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Y. Miche et al., "TROP-ELM", Neurocomputing 74 (2011), 2413–2421, section 4.1.2.

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import TROPELMRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = TROPELMRegressor(random_state=0).fit(X[:200], y[:200])
    >>> round(model.score(X[200:], y[200:]), 1)
    0.9
    >>> model.hidden_output(X).shape == (300, model.n_neurons_)
    True
    """

    _: KW_ONLY
    criterion: str = "press"

    def check_params(self) -> None:
        super().check_params()
        check_choice("criterion", self.criterion, ("press", "gcv"))

    def _select(self, design: Design, ranking: Ranking) -> Selection:
        if self.solver == "fast":
            return fast.select_penalised(design, ranking, self.criterion)
        return reference.select_penalised(design.matrix(ranking.order), design.Y, design.mean_slack(), self.criterion)

    def _select_by_groups(self, design: Design, ranking: Ranking, groups: Indices) -> Selection:
        return select_by_groups(design, ranking.order, groups, penalised=True)
