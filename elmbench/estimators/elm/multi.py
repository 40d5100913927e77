"""Multi-ELM: an ELM for rows with missing inputs."""

from dataclasses import KW_ONLY, dataclass, field

import numpy as np

from elmbench.errors import ParameterError
from elmbench.estimators.base.estimator import ROWS, TakesNaN, check_choice, check_count
from elmbench.estimators.elm.plain import ELMRegressor
from elmbench.solvers.arrays import Array
from elmbench.solvers.elm.gaussian import InputModel
from elmbench.solvers.elm.layer import Columns
from elmbench.solvers.elm.multi import FORMS, as_printed, fit_missing_model, hidden_outputs
from elmbench.solvers.samples.rows import Rows


@dataclass(eq=False, repr=False)
class MultiELMRegressor(TakesNaN, ELMRegressor):
    """Multi-ELM: an ELM whose inputs may hold NaN, without imputation.

    The primary hidden layer's outputs for an incomplete row are H = Hᶜ + Hᵐ (Chi et al., Eq. 3): the part that the
    known inputs give, plus a secondary ELM's estimate of the rest. The output weights are by ridge regression. On
    complete data this is `ELMRegressor`, with the same layer from the same seed.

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
    {shared: standardize, clip, copies, n_jobs}
    random_state : int, RandomState instance or None, default=None
        Seed of the primary and secondary layers, and of the sampled rows and patterns. Pass an int for the same fit
        every time.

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
    hole_columns_ : ndarray of shape (k,)
        Indices of the inputs whose being missing counts as evidence.
    hole_weights_ : ndarray of shape (k, n_targets)
        What a missing value in each of them adds to the standardised targets.
    output_bias_ : ndarray of shape (n_targets,)
        The intercepts, for the standardised targets.
    n_samples_seen_ : int
        Number of training rows.
    learn_from_ : {"complete", "all"}
        The rows from which the missing part was learnt.
    n_secondary_ : int
        The secondary ELMs' size; 0 if there are none.
    empty_columns_ : ndarray of shape (n_empty,)
        Indices of the inputs never observed in training. Nothing is known of them, so `predict` ignores them.
    {shared: n_features_in_, feature_names_in_}

    References
    ----------
    B. Chi, A. Lendasse, E. Ratner and R. Hu, "A Multi-ELM Model for Incomplete Data", ESANN 2021, section 2.2.

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import MultiELMRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> X[::10, 2] = np.nan
    >>> model = MultiELMRegressor(20, random_state=0).fit(X[:200], y[:200])
    >>> round(model.score(X[200:], y[200:]), 1)
    0.8
    >>> model.learn_from_
    'complete'
    """

    _: KW_ONLY
    n_secondary: int | str = "auto"
    form: str = "residual"
    pairs_per_neuron: int | None = None
    learn_from: str = "auto"
    forgetting: float = field(default=1.0, init=False)

    # Long blocks, since a pattern that is not kept is learnt again for each block that has it.
    _block_rows = 65_536
    _streams = False
    hole_columns_ = np.zeros(0, dtype=np.intp)

    def check_params(self) -> None:
        super().check_params()
        check_count("n_secondary", self.n_secondary, others=("auto", None))
        check_count("pairs_per_neuron", self.pairs_per_neuron, others=(None,))
        check_choice("form", self.form, FORMS)
        check_choice("learn_from", self.learn_from, ("auto", "complete", "all"))
        if self.form == "paper" and self.learn_from == "all":
            raise ParameterError("form", "form='paper' learns from complete rows, so learn_from cannot be 'all'")
        if self.form == "paper" and self.activation == "rbf":
            raise ParameterError("form", "form='paper' splits a weighted sum, which an 'rbf' neuron does not have")

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        missing = np.isnan(rows.X)
        self.empty_columns_ = np.flatnonzero(missing.all(axis=0))
        incomplete = np.flatnonzero(missing.any(axis=0) & ~missing.all(axis=0))
        keeps_all = incomplete.size and self.alpha is None and isinstance(self.n_neurons, str | None)
        alpha = "auto" if keeps_all else self.alpha
        self.hole_columns_ = incomplete[:0] if alpha == 0 else incomplete

        X = self._without_ignored_columns(rows.X)
        self.layer_ = self._drawn = self._draw(rows, rng)
        self._kept: dict[bytes, Array] = {}
        sizes = None if isinstance(self.n_secondary, str | None) else (int(self.n_secondary),)
        self._missing_model = fit_missing_model(self._drawn, X, self.form, self.learn_from, sizes, rng, rows.groups)
        if isinstance(self._missing_model, InputModel):
            self.learn_from_, self.n_secondary_ = "all", 0
        else:
            self.learn_from_, self.n_secondary_ = "complete", self._missing_model.size
            if self.form == "paper":
                self._missing_model = as_printed(self._missing_model, self.pairs_per_neuron)

        if incomplete.size:
            H = np.hstack([self._hidden(X, keep=True), self._missing_indicators(rows.X)])
            self._fit_output(Columns(H.shape[1]), rows._replace(X=H), alpha)
        else:
            self._fit_output(self._drawn, rows._replace(X=X), alpha)
        self.output_weights_, self.hole_weights_ = np.split(self.output_weights_, [self.n_neurons_])

    def _training_data(self) -> set[str]:
        """A secondary ELM for a new pattern of missing values learns from the complete rows."""
        return super()._training_data() | (set() if isinstance(self._missing_model, InputModel) else {ROWS})

    def _outputs(self, X: Array) -> Array:
        return np.hstack(
            [self._hidden(self._without_ignored_columns(X))[:, : self.n_neurons_], self._missing_indicators(X)]
        )

    @property
    def _all_weights(self) -> Array:
        if not self.hole_columns_.size:
            return self.output_weights_
        return np.vstack([self.output_weights_, self.hole_weights_])

    def _missing_indicators(self, X: Array) -> Array:
        """Direct links beside the layer. As its inputs, the missing values' indicators would blur every neuron."""
        return np.isnan(X[:, self.hole_columns_]).astype(np.float64)

    def _without_ignored_columns(self, X: Array) -> Array:
        ignored = np.union1d(self.empty_columns_, np.flatnonzero(~self.input_scaler_.used))
        if ignored.size:
            X = X.copy()
            X[:, ignored] = 0.0
        return X

    def _hidden(self, X: Array, keep: bool = False) -> Array:
        return hidden_outputs(self._drawn, self._missing_model, X, self.form, self._kept, keep=keep)
