"""The enhanced error-minimised ELM (EEM-ELM)."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

from elmbench.models.base import check_count
from elmbench.models.calibrated import LeftOutClassifier
from elmbench.models.networks.growing import GrowingRegressor
from elmbench.solvers.networks.growth import Propose
from elmbench.solvers.networks.proposals import best_candidate


@dataclass(eq=False, repr=False)
class EEMELMRegressor(GrowingRegressor):
    """Enhanced EM-ELM: each new neuron is the best of several random candidates.

    The best one leaves the lowest ‖Y − HW − b‖² once all output weights are updated. That choice sees the targets, so
    leave-one-out error would be optimistic, and cross-validation takes its place.

    Parameters
    ----------
    n_neurons : int or "auto", default="auto"
        Number of neurons. "auto" grows up to 200, and keeps the number with the lowest cross-validated error.
    n_candidates : int, default=20
        Candidates for each neuron.
    scale : float or "auto", default="auto"
        The weights are uniform on (−scale, scale) and the biases on (0, scale). "auto" chooses among the powers of 2
        from 1/16 to 2.
    tune_rows : int or None, default=2000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    standardize : bool, default=True
        Whether to standardise the inputs by the training rows' means and standard deviations.
    clip : "auto" or bool, default="auto"
        The guard against far rows. "auto" holds new inputs and the predictions near their range in training, True
        holds them within it, and False lets the model extrapolate.
    copies : {"merge", "keep"}, default="merge"
        "merge" turns accidental copies of a row into one weighted row, so that validation leaves them out together.
    n_jobs : int or None, default=None
        Number of threads: None is one, and -1 is all processors. It changes no result.
    random_state : int, RandomState instance or None, default=None
        Seed of the neurons and of the rows that tune them. Pass an int for the same fit every time.

    Attributes
    ----------
    best_params_ : dict
        The settings that the search chose, or that were given.
    network_ : Network
        The hidden layer and its output weights, for the scaled inputs and the standardised targets.
    n_neurons_ : int
        Its number of neurons.
    n_features_in_ : int
        Number of inputs seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names. Set only if X had column names that are all strings.

    References
    ----------
    Lan, Soh and Huang (2009).

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from elmbench import EEMELMRegressor
    >>> X, y = make_friedman1(300, n_features=6, noise=0.5, random_state=0)
    >>> model = EEMELMRegressor(random_state=0).fit(X[:200], y[:200])
    >>> model.score(X[200:], y[200:]) > 0.6
    True
    """

    n_neurons: int | str = "auto"
    _: KW_ONLY
    n_candidates: int = 20
    scale: float | str = "auto"
    tune_rows: int | None = 2000
    standardize: bool = True
    clip: bool | str = "auto"
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    def check_params(self) -> None:
        super().check_params()
        check_count("n_candidates", self.n_candidates)

    def _proposal(self, **settings: Any) -> Propose:
        return partial(best_candidate, scale=settings["scale"], count=self.n_candidates)


@dataclass(eq=False, repr=False)
class EEMELMClassifier(LeftOutClassifier):
    """The enhanced error-minimised ELM for classes.

    `EEMELMRegressor` is fitted to the classes' indicators. A logistic regression on its cross-validated outputs then
    gives the probabilities.

    Parameters
    ----------
    n_neurons : int or "auto", default="auto"
        Number of neurons. "auto" grows up to 200, and keeps the number with the lowest cross-validated error.
    n_candidates : int, default=20
        Candidates for each neuron.
    scale : float or "auto", default="auto"
        The weights are uniform on (−scale, scale) and the biases on (0, scale). "auto" chooses among the powers of 2
        from 1/16 to 2.
    tune_rows : int or None, default=2000
        The search sees at most this many training rows, or all if None. The final fit sees all.
    standardize : bool, default=True
        Whether to standardise the inputs by the training rows' means and standard deviations.
    clip : "auto" or bool, default="auto"
        The guard against far rows. "auto" holds new inputs near their range in training, True holds them within it,
        and False lets the model extrapolate.
    class_weight : dict, "balanced" or None, default=None
        A weight for each label, 1 where none is given; "balanced" is inversely proportional to the classes'
        frequencies. It acts on the logistic model, as a change in those frequencies would.
    copies : {"merge", "keep"}, default="merge"
        "merge" turns accidental copies of a row into one weighted row, so that validation leaves them out together.
    n_jobs : int or None, default=None
        Number of threads: None is one, and -1 is all processors. It changes no result.
    random_state : int, RandomState instance or None, default=None
        Seed of the neurons and of the rows that tune them. Pass an int for the same fit every time.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. The columns of `predict_proba` follow them.
    regressor_ : EEMELMRegressor
        The fit to the classes' indicators: one output for two classes, else one for each.
    n_neurons_ : int
        Its number of neurons.
    n_features_in_ : int
        Number of inputs seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names. Set only if X had column names that are all strings.

    References
    ----------
    Lan, Soh and Huang (2009).

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from elmbench import EEMELMClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> model = EEMELMClassifier(random_state=0).fit(X[::2], y[::2])
    >>> model.predict(X[[1, 51, 105]]).tolist()
    [0, 1, 2]
    """

    n_neurons: int | str = "auto"
    _: KW_ONLY
    n_candidates: int = 20
    scale: float | str = "auto"
    tune_rows: int | None = 2000
    standardize: bool = True
    clip: bool | str = "auto"
    class_weight: Any = None
    copies: str = "merge"
    n_jobs: int | None = None
    random_state: Any = None

    twin = EEMELMRegressor
