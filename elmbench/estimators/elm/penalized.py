"""ELMs with the penalties that Miche et al. (2011) describe in section 3 and set aside as too slow."""

import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import lasso_path
from sklearn.model_selection import KFold

from elmbench.errors import ParameterError
from elmbench.estimators.base.estimator import check_choice, check_count, check_positive
from elmbench.estimators.elm.mixed import MixedLayerRegressor
from elmbench.solvers.arrays import Array, Fold, Indices
from elmbench.solvers.elm.draw import KERNELS
from elmbench.solvers.rivals.proximal import admm_path, berhu_prox, cap_prox, soft_threshold
from elmbench.solvers.samples.groups import fold_of_groups, held_out_in_turn
from elmbench.solvers.samples.rows import Rows
from elmbench.solvers.threads import in_order

#: Each penalty's second parameter, and the values that cross-validation tries for it.
SECOND: dict[str, tuple[str, tuple[float, ...]]] = {
    "elastic-net": ("l2", (1e-8, 1e-6, 1e-4, 1e-2, 1.0)),
    "cap": ("gamma", (1.0, 2.0, np.inf)),
    "berhu": ("threshold", (0.01, 0.1, 1.0, 10.0)),
}
PENALTIES = ("lasso", "ridge", *SECOND)

_ALPHAS = np.logspace(0.5, -7, 26)
#: Below this α the nearly collinear neurons enter, and coordinate descent all but stops converging.
_DESCENT_ABOVE = 1e-3
#: Comparing values of α takes less precision than the final fit.
_SEARCH_ITERATIONS, _FINAL_ITERATIONS = 400, 10_000
_RIDGE_ALPHAS = np.logspace(2, -10, 37)
#: A sweep of coordinate descent is cheap, so it gets this many for each of ADMM's iterations.
_SWEEPS_PER_ITERATION = 5
#: Keeps the root of a singular Gram matrix invertible.
_MIN_EIGENVALUE = 1e-14


@dataclass(eq=False, repr=False)
class PenalizedELMRegressor(MixedLayerRegressor):
    """ELM with a lasso, ridge or hybrid penalty, chosen by cross-validation.

    It minimises ‖y − Hw‖²/(2n) + α·P(w), where H holds the standardised outputs of OP-ELM's hidden layer on n rows, and
    y is the standardised target.

    Parameters
    ----------
    n_neurons : int, default=100
        Number of neurons to draw, m. With n training rows at most n − 2 are drawn.
    penalty : {"lasso", "ridge", "elastic-net", "cap", "berhu"}, default="lasso"
        P is Σ|w| for "lasso" and ½Σw² for "ridge". "elastic-net" adds ½·l2·Σw² to the lasso's objective and multiplies
        the result by 1 + l2. "cap" sums the groups' `gamma`-norms. "berhu" is |w| up to `threshold` and quadratic
        beyond. In that order they are Miche et al., Eq. 8, 9, 11, 13 and 16.
    alpha : float or None, default=None
        The penalty's strength α, positive. None leaves it to cross-validation.
    l2 : float or None, default=None
        The quadratic term's strength for "elastic-net", positive. None leaves it to cross-validation.
    gamma : {1, 2, inf} or None, default=None
        The norm within a group for "cap". None leaves it to cross-validation.
    threshold : float or None, default=None
        Where "berhu" turns quadratic, positive. None leaves it to cross-validation.
    neuron_groups : sequence of length n_neurons or None, default=None
        A label for each neuron, for "cap". None groups the neurons by kind.
    folds : int, default=5
        Number of cross-validation folds, at least 2.
    kernels : sequence of {"linear", "sigmoid", "gaussian"}, default=("linear", "sigmoid", "gaussian")
        The kinds of neuron: the inputs themselves, tanh of a random projection, and Gaussians centred on training rows.
    init : {"paper", "scaled"}, default="paper"
        How the neurons are drawn. "paper" follows the OP-ELM authors' toolbox; "scaled" has gentler sigmoids and
        narrower Gaussians.
    {shared: standardize, clip, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the hidden layer and the folds. Pass an int for the same fit every time.

    Attributes
    ----------
    layer_ : HiddenLayer
        All m neurons that were drawn.
    best_params_ : dict
        "alpha", and the penalty's second parameter if it has one.
    output_weights_ : ndarray of shape (m, 1)
        w, on `hidden_output`.
    n_neurons_ : int
        How many of the weights are not zero.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    Y. Miche et al., "TROP-ELM", Neurocomputing 74 (2011), 2413–2421, section 3.

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import PenalizedELMRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = PenalizedELMRegressor(alpha=0.01, random_state=0).fit(X[:200], y[:200])
    >>> round(model.score(X[200:], y[200:]), 1)
    0.8
    >>> model.n_neurons_ < 50
    True
    """

    n_neurons: int = 100
    _: KW_ONLY
    penalty: str = "lasso"
    alpha: float | None = None
    l2: float | None = None
    gamma: float | None = None
    threshold: float | None = None
    neuron_groups: Sequence[Any] | None = None
    folds: int = 5
    kernels: Sequence[str] = KERNELS
    init: str = "paper"
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    def check_params(self) -> None:
        super().check_params()
        check_choice("penalty", self.penalty, PENALTIES)
        check_choice("gamma", self.gamma, (None, 1, 2, np.inf))
        check_count("folds", self.folds, 2)
        for name in ("alpha", "l2", "threshold"):
            check_positive(name, getattr(self, name))
        if self.neuron_groups is not None and np.shape(self.neuron_groups) != (self.n_neurons,):
            raise ParameterError(
                "neuron_groups", f"neuron_groups must list a label for each of the {self.n_neurons} neurons"
            )

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        design = self._draw(rows, rng)
        self._keep(design, np.arange(len(self.layer_)))
        alphas, seconds = self._alphas(), self._seconds()
        which, index = 0, 0
        if len(alphas) > 1 or len(seconds) > 1:
            errors = self._validation_errors(rows, alphas, seconds, rng)
            which, index = map(int, np.unravel_index(errors.argmin(), errors.shape))

        gram, moments = design.gram / design.n, design.moments[:, 0] / design.n
        self.output_weights_ = self._path(gram, moments, alphas[[index]], seconds[which], _FINAL_ITERATIONS)
        self.best_params_ = {"alpha": float(alphas[index])}
        if self.penalty in SECOND:
            self.best_params_[SECOND[self.penalty][0]] = seconds[which]
        self.n_neurons_ = int(np.count_nonzero(self.output_weights_))

    def _alphas(self) -> Array:
        """The values of α to try, falling."""
        if self.alpha is not None:
            return np.array([self.alpha])
        return _RIDGE_ALPHAS if self.penalty == "ridge" else _ALPHAS

    def _seconds(self) -> tuple[float, ...]:
        """The values of the penalty's second parameter to try; just 0 if it has none."""
        if self.penalty not in SECOND:
            return (0.0,)
        name, grid = SECOND[self.penalty]
        given = getattr(self, name)
        return grid if given is None else (float(given),)

    def _validation_errors(
        self, rows: Rows, alphas: Array, seconds: tuple[float, ...], rng: np.random.RandomState
    ) -> Array:
        """The cross-validated squared error (len(seconds), len(alphas))."""
        H, y, weights = self._hidden(rows.X), rows.Y[:, 0], rows.each_weight

        def fold_errors(fold: Fold) -> Array:
            train, held = fold
            share = weights[train] / weights[train].sum()
            h_mean, y_mean, root = share @ H[train], share @ y[train], np.sqrt(share)
            centred = (H[train] - h_mean) * root[:, None]
            gram, moments = centred.T @ centred, centred.T @ (y[train] * root)
            paths = (self._path(gram, moments, alphas, second, _SEARCH_ITERATIONS) for second in seconds)
            return np.array(
                [weights[held] @ ((H[held] - h_mean) @ path + y_mean - y[held, None]) ** 2 for path in paths]
            )

        if rows.groups is None:
            folds = list(KFold(min(self.folds, len(H)), shuffle=True, random_state=rng).split(H))
        else:
            folds = held_out_in_turn(fold_of_groups(rows.groups, self.folds))
        with warnings.catch_warnings():  # each thread restores the filters that it met, in any order
            warnings.simplefilter("ignore", ConvergenceWarning)
            return np.sum(list(in_order(fold_errors, folds)), axis=0)

    def _path(self, gram: Array, moments: Array, alphas: Array, second: float, iterations: int) -> Array:
        """Weights (m, a) from HᵀH/n and Hᵀy/n."""
        if self.penalty == "ridge":
            values, vectors = np.linalg.eigh(gram)
            return vectors @ ((vectors.T @ moments)[:, None] / (np.maximum(values, 0.0)[:, None] + alphas))
        if self.penalty == "berhu":
            return admm_path(gram, moments, alphas, partial(berhu_prox, second), iterations)
        if self.penalty == "cap":
            return admm_path(gram, moments, alphas, partial(cap_prox, self._groups(), second), iterations)
        return (1 + second) * _lasso(gram + second * np.eye(len(gram)), moments, alphas, iterations)

    def _groups(self) -> list[Indices]:
        labels = np.asarray(self.layer_.activations if self.neuron_groups is None else self.neuron_groups)[
            : len(self.layer_)
        ]
        return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def _lasso(gram: Array, moments: Array, alphas: Array, iterations: int) -> Array:
    """For falling `alphas`. scikit-learn's solver gets m rows with the same Gram matrix and moments as the n."""
    large = alphas >= _DESCENT_ABOVE
    paths = [admm_path(gram, moments, alphas[~large], soft_threshold, iterations)]
    if large.any():
        values, vectors = np.linalg.eigh(gram)
        roots = np.sqrt(np.maximum(values, _MIN_EIGENVALUE) * len(gram))
        rows, targets = roots[:, None] * vectors.T, len(gram) * (vectors.T @ moments) / roots
        sweeps = _SWEEPS_PER_ITERATION * iterations
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # the iteration limit is deliberate
            descent = lasso_path(
                rows, targets, alphas=alphas[large], precompute=True, tol=iterations**-2, max_iter=sweeps
            )
        paths.insert(0, descent[1])
    return np.hstack(paths)
