"""The multilayer perceptron, a rival."""

import warnings
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import product
from typing import Any

import numpy as np
from sklearn import neural_network
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import LabelBinarizer

from elmbench.estimators.base.estimator import Estimator, Regressor, check_count, check_positive
from elmbench.estimators.base.search import TunedClassifier, raced, tuning_folds
from elmbench.solvers.arrays import SEED_LIMIT, Array, Indices
from elmbench.solvers.rivals.perceptron import Objective, Perceptron, log_probabilities, train
from elmbench.solvers.samples.rows import Rows

_SIZES, _DECAYS = (4, 10, 25), (0.03, 0.3, 3.0, 30.0)
#: The likeliest size and decay go first, so that the others can be dropped early.
_FIRST = (10, 0.3)
#: A setting is dropped when it trails by so many standard errors. It takes many, since an unlucky start spoils a
#: whole fold.
_SURENESS = 3.0
#: A fit during the search gets the final fit's iterations divided by this.
_SEARCH_SHORTENING = 3


@dataclass(eq=False, repr=False)
class _Search(Estimator):
    """One tanh hidden layer trained by L-BFGS. Cross-validation chooses its size and weight decay."""

    _: KW_ONLY
    n_neurons: int | None = None
    alpha: float | None = None
    tune_rows: int | None = 1000
    folds: int = 4
    restarts: int = 3
    max_iter: int = 600
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    random_state: Any = None

    def check_params(self) -> None:
        super().check_params()
        check_count("tune_rows", self.tune_rows, 2, others=(None,))
        check_count("folds", self.folds, 2)
        check_count("n_neurons", self.n_neurons, others=(None,))
        check_positive("alpha", self.alpha)
        check_count("restarts", self.restarts)
        check_count("max_iter", self.max_iter, _SEARCH_SHORTENING)

    def _search(
        self, Z: Array, y: Any, weights: Array | None, rng: np.random.RandomState, groups: Indices | None, kind: type
    ) -> Any:
        """The tuned network, as one of scikit-learn's `kind`."""
        classes = kind is neural_network.MLPClassifier
        rows, folds = tuning_folds(len(Z), self.tune_rows, self.folds, rng, y if classes else None, groups)
        each_weight = np.ones(len(Z)) if weights is None else weights
        if classes:
            Y, places = LabelBinarizer().fit_transform(y).astype(np.float64), np.unique(y, return_inverse=True)[1]
        else:
            Y = y[:, None]

        settings = list(
            product([self.n_neurons] if self.n_neurons else _SIZES, [self.alpha] if self.alpha else _DECAYS)
        )
        # Drawn beforehand, so that no fit's start depends on which others were dropped.
        seeds = {setting: [rng.randint(SEED_LIMIT) for _ in folds] for setting in settings}

        def objective(setting: tuple[int, float], subset: Any) -> Objective:
            return Objective(Z[subset], Y[subset], each_weight[subset], *setting, classes)

        def losses_by_fold(setting: tuple[int, float]) -> Iterator[Array]:
            for (kept, left_out), seed in zip(folds, seeds[setting], strict=True):
                held, iterations = rows[left_out], self.max_iter // _SEARCH_SHORTENING
                outputs = train(objective(setting, rows[kept]), iterations, seed).outputs(Z[held])
                if classes:
                    yield -log_probabilities(outputs)[np.arange(len(held)), places[held]]
                else:
                    yield (outputs[:, 0] - y[held]) ** 2

        best = self.n_neurons or _FIRST[0], self.alpha or _FIRST[1]
        if len(settings) > 1:
            best = min(dict.fromkeys([best, *settings]), key=raced(losses_by_fold, each_weight[rows], folds, _SURENESS))
        self.best_params_ = {"size": best[0], "decay": best[1]}
        whole = objective(best, slice(None))
        chosen = min(
            (train(whole, self.max_iter, rng.randint(SEED_LIMIT)) for _ in range(self.restarts)), key=lambda it: it.loss
        )
        self.n_iter_ = chosen.n_iter
        network = kind(hidden_layer_sizes=best[:1], activation="tanh", solver="lbfgs", alpha=best[1], random_state=0)
        return _handed_over(chosen, network, Z, y)


def _handed_over(trained: Perceptron, network: Any, Z: Array, y: Any) -> Any:
    """scikit-learn's network with these weights. One step of its own fit sets up the rest."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        network.set_params(max_iter=1).fit(Z, y)
    layers = trained.hidden, trained.output
    network.coefs_, network.intercepts_ = [layer[:-1] for layer in layers], [layer[-1] for layer in layers]
    network.loss_, network.n_iter_ = trained.loss, trained.n_iter
    return network


class MLPRegressor(_Search, Regressor):
    """Perceptron with one tanh hidden layer, trained by L-BFGS and tuned by cross-validation.

    It minimises the squared error plus a weight decay. The search tries 4, 10 and 25 neurons, each with the decays
    0.03, 0.3, 3 and 30.

    Parameters
    ----------
    n_neurons : int or None, default=None
        Size of the hidden layer. None searches for it.
    alpha : float or None, default=None
        The weight decay. None searches for it.
    tune_rows : int or None, default=1000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    folds : int, default=4
        Number of cross-validation folds, at least 2.
    restarts : int, default=3
        Final fits from different starting weights. The one of lowest penalised training loss is kept.
    max_iter : int, default=600
        L-BFGS iterations of a final fit, at least 3. A fit during the search gets a third of them.
    {shared: standardize, clip, copies}
    random_state : int, RandomState instance or None, default=None
        Seed of the tuning rows, the folds and the starting weights. Pass an int for the same fit every time.

    Attributes
    ----------
    best_params_ : dict
        "size" and "decay".
    n_iter_ : int
        L-BFGS iterations of the kept fit.
    model_ : sklearn.neural_network.MLPRegressor
        The kept fit, to the standardised target.
    {shared: n_features_in_, feature_names_in_}

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import MLPRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = MLPRegressor(folds=2, max_iter=90, random_state=0).fit(X[:200], y[:200])
    >>> model.score(X[200:], y[200:]) > 0.7
    True
    >>> sorted(model.best_params_)
    ['decay', 'size']
    """

    _min_rows = 2

    def _fit(self, rows: Rows, rng: np.random.RandomState) -> None:
        Z, y = self.input_scaler_.transform(rows.X), rows.Y[:, 0]
        self.model_ = self._search(Z, y, rows.weights, rng, rows.groups, neural_network.MLPRegressor)

    def _predict(self, X: Array) -> Array:
        return self.model_.predict(self.input_scaler_.transform(X))[:, None]


@dataclass(eq=False, repr=False)
class MLPClassifier(_Search, TunedClassifier):
    """Perceptron classifier with one tanh hidden layer, trained by L-BFGS and tuned by cross-validation.

    It minimises the log loss plus a weight decay. The search tries 4, 10 and 25 neurons, each with the decays 0.03,
    0.3, 3 and 30.

    Parameters
    ----------
    n_neurons : int or None, default=None
        Size of the hidden layer. None searches for it.
    alpha : float or None, default=None
        The weight decay. None searches for it.
    tune_rows : int or None, default=1000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    folds : int, default=4
        Number of cross-validation folds, at least 2.
    restarts : int, default=3
        Final fits from different starting weights. The one of lowest penalised training loss is kept.
    max_iter : int, default=600
        L-BFGS iterations of a final fit, at least 3. A fit during the search gets a third of them.
    {shared: standardize, clip of inputs, copies}
    random_state : int, RandomState instance or None, default=None
        Seed of the tuning rows, the folds and the starting weights. Pass an int for the same fit every time.
    class_weight : dict, "balanced" or None, default=None
        A weight for each label, 1 where none is given; "balanced" is inversely proportional to the classes'
        frequencies. It multiplies the rows' weights.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    best_params_ : dict
        "size" and "decay".
    n_iter_ : int
        L-BFGS iterations of the kept fit.
    model_ : sklearn.neural_network.MLPClassifier
        The kept fit, to the labels' places in `classes_`.
    {shared: n_features_in_, feature_names_in_}

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import MLPClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = MLPClassifier(folds=2, max_iter=90, random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    >>> model.predict_proba(X[1::2]).shape
    (75, 3)
    """

    _: KW_ONLY
    class_weight: Any = None

    def _fit(
        self, Z: Array, codes: Indices, weights: Array | None, rng: np.random.RandomState, groups: Indices | None
    ) -> Any:
        return self._search(Z, codes, weights, rng, groups, neural_network.MLPClassifier)
