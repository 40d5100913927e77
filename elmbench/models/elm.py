"""The plain extreme learning machine."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if

from elmbench.models.base import LeaveOneOutRegressor, check_choice, check_count
from elmbench.solvers.arrays import Array, row_blocks
from elmbench.solvers.design import Design
from elmbench.solvers.draw import INITS, draw_plain
from elmbench.solvers.layer import ACTIVATIONS, HiddenLayer, Neurons
from elmbench.solvers.least_squares import LeastSquares
from elmbench.solvers.ridge import Readout, gram_root
from elmbench.solvers.sizing import MAX_NEURONS, fit_best_size


class ELMRegressor(LeaveOneOutRegressor):
    """Extreme learning machine: a random hidden layer and least-squares output weights.

    With H the neurons' outputs on the training rows, the weights β and intercepts b minimise ‖Y − Hβ − b‖², and β has
    the least norm among the minimisers (Miche et al., Eq. 1 to 3). Nothing is pruned or penalised, so it overfits when
    the rows hardly outnumber the neurons.

    Parameters
    ----------
    n_neurons : int or "auto", default=100
        Size of the hidden layer. "auto" draws 200 neurons, or n − 2 if that is fewer, and keeps the first k, for the k
        of lowest leave-one-out error.
    activation : {"sigmoid", "tanh", "threshold", "sine", "rbf", "linear"}, default="sigmoid"
        The neurons' activation. "sigmoid" is the logistic function, and "rbf" a Gaussian centred on a training row.
    init : {"paper", "scaled"}, default="paper"
        "paper" draws weights uniformly on (−1, 1) and biases on (0, 1); "scaled" draws them from N(0, 1/d) and N(0, 1)
        for d inputs. For "rbf" neurons it sets the widths, as in `OPELMRegressor`.
    standardize : bool, default=True
        Whether to standardise the inputs by the training rows' means and standard deviations.
    random_state : int, RandomState instance or None, default=None
        Seed of the hidden layer. Pass an int for the same fit every time.

    Attributes
    ----------
    layer_ : HiddenLayer
        The hidden layer.
    n_neurons_ : int
        Its size.
    output_weights_ : ndarray of shape (n_neurons_, n_targets)
        β, for the standardised targets.
    output_bias_ : ndarray of shape (n_targets,)
        The intercepts, for the standardised targets.
    n_samples_seen_ : int
        Number of training rows.
    n_features_in_ : int
        Number of inputs seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names. Set only if X had column names that are all strings.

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

    def __init__(
        self,
        n_neurons: int | str = 100,
        *,
        activation: str = "sigmoid",
        init: str = "paper",
        standardize: bool = True,
        random_state: Any = None,
    ) -> None:
        self.n_neurons = n_neurons
        self.activation = activation
        self.init = init
        self.standardize = standardize
        self.random_state = random_state

    def check_params(self) -> None:
        super().check_params()
        check_count("n_neurons", self.n_neurons, others=("auto", None))
        check_choice("activation", self.activation, ACTIVATIONS)
        check_choice("init", self.init, INITS)

    def _learns_in_batches(self) -> bool:
        return not isinstance(self.n_neurons, str | None) and not get_tags(self).input_tags.allow_nan

    @available_if(_learns_in_batches)
    def partial_fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Take in more rows. The result is that of one `fit` to all rows so far, on the same hidden layer.

        The first batch fixes that layer, and with it the standardisation: let it be typical, or scale the
        inputs yourself and set `standardize=False`. It is not available with `n_neurons="auto"`.
        """
        if not hasattr(self, "_problem"):
            return self.fit(X, y)
        self._add(self.layer_, *self._read_training(X, y, reset=False))
        return self

    def _fit(self, X: Array, Y: Array, rng: np.random.RandomState) -> None:
        self.layer_ = self._draw(X, rng)
        self._fit_output(self.layer_, X, Y)

    def _draw(self, X: Array, rng: np.random.RandomState) -> HiddenLayer:
        size = min(MAX_NEURONS, max(1, len(X) - 2)) if isinstance(self.n_neurons, str | None) else self.n_neurons
        return draw_plain(X, self.input_scaler_, size, self.activation, self.init, rng)

    def _fit_output(self, neurons: Neurons, X: Array, Y: Array) -> None:
        if isinstance(self.n_neurons, str | None) and len(X) > 1:
            self.__dict__.pop("_problem", None)
            design = Design(neurons, X, Y)
            self.output_weights_, self.output_bias_, penalty = fit_best_size(design)
            kept = np.arange(len(self.output_weights_))
            self.layer_ = self.layer_.subset(kept)
            root = gram_root(design.gram[kept][:, kept], penalty) / np.where(design.gain[kept], design.gain[kept], 1.0)
            self._spread: tuple[Array, Array] = design.mean[kept], root
        else:
            self._problem, self.n_samples_seen_ = LeastSquares(len(neurons), Y.shape[1]), 0
            self._add(neurons, X, Y)
        self.n_neurons_, self.n_samples_seen_ = len(self.layer_), len(X)

    def _add(self, neurons: Neurons, X: Array, Y: Array) -> None:
        for rows in row_blocks(len(X)):
            self._problem.add(neurons.outputs(X[rows]), Y[rows])
        self.n_samples_seen_ += len(X)
        self.output_weights_, self.output_bias_ = self._problem.solve()
        self._spread = self._problem.spread()

    def _outputs(self, X: Array) -> Array:
        """H (n, n_neurons_)."""
        return self.layer_.outputs(X).T

    def _predict(self, X: Array) -> Array:
        return self._outputs(X) @ self.output_weights_ + self.output_bias_

    def _readout(self, X: Array) -> Readout:
        mean, root = self._spread
        return Readout(self._outputs(X) - mean, root, self.output_weights_, self.n_samples_seen_)
