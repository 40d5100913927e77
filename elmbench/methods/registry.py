"""The built-in methods. A new one is an estimator and a line here."""

from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any

from elmbench.data.task import CLASSIFICATION, Task
from elmbench.errors import missing_extra


@dataclass(frozen=True)
class Method:
    """`estimator` and its `classifier` twin are "module:Class". A method for classes alone has its classifier as both.

    Raise `version` whenever the results change, so that stored fits run again. `params` are arguments that go with
    the name, unless a config sets them. `cost` is a rough number of seconds for a thousand rows; long fits are started
    first. `extra` names the optional dependency, and `preload` a module whose import is not to be timed. Without
    `centred_target` the target is only scaled. A method may need a series, or rows in some order. On a series, its
    `forecaster` reads the values themselves in place of the lags.
    """

    estimator: str
    title: str
    about: str
    classifier: str | None = None
    version: int = 1
    params: tuple[tuple[str, Any], ...] = ()
    cost: float = 0.01
    extra: str | None = None
    preload: str | None = None
    centred_target: bool = True
    ignores_inputs: bool = False
    needs: str | None = None
    forecaster: str | None = None

    @property
    def packages(self) -> tuple[str, ...]:
        """Packages beyond NumPy, SciPy and scikit-learn on which the results depend."""
        return EXTRAS[self.extra] if self.extra else ()

    def does(self, task: Task) -> bool:
        return self.classifier is not None if task == CLASSIFICATION else self.estimator != self.classifier

    def for_task(self, task: Task) -> "Method":
        """With the estimator that does this task."""
        return replace(self, estimator=self.classifier) if task == CLASSIFICATION and self.classifier else self

    def unavailable(self) -> str | None:
        """Why the method cannot run in this installation, if it cannot."""
        if self.extra and not all(map(_installed, self.packages)):
            return missing_extra(self.title, self.extra)
        return None


def _installed(package: str) -> bool:
    try:
        return find_spec(package) is not None
    except (ImportError, ValueError):
        return False


EXTRAS = {"gp": ("torch", "gpytorch"), "catboost": ("catboost",), "ets": ("statsmodels",)}


def _ours(name: str, title: str, about: str, twin: bool = True, **more: Any) -> Method:
    return Method(
        f"elmbench:{name}Regressor", title, about, classifier=f"elmbench:{name}Classifier" if twin else None, **more
    )


def _for_classes(name: str, title: str, about: str, cost: float) -> Method:
    classifier = f"elmbench:{name}Classifier"
    return Method(classifier, title, about, classifier, cost=cost)


def _forecaster(name: str, title: str, about: str, **more: Any) -> Method:
    reference = f"elmbench.estimators.rivals.forecasters:{name}"
    method = Method(reference, title, about, ignores_inputs=True, needs="series")
    return replace(method, forecaster=reference, **more)


def _theirs(prefix: str, title: str, about: str, **more: Any) -> Method:
    return Method(f"{prefix}Regressor", title, about, classifier=f"{prefix}Classifier", **more)


METHODS = {
    "elm": _ours("ELM", "ELM", "random hidden layer, least squares"),
    "elm-no-intercept": Method(
        "elmbench.estimators.elm.no_intercept:NoInterceptELMRegressor",
        "ELM, no intercept (inferred)",
        "our inference of the TROP-ELM paper's ELM",
        centred_target=False,
    ),
    "op-elm": _ours("OPELM", "OP-ELM", "neurons ranked by MRSR, pruned by leave-one-out"),
    "trop-elm": _ours("TROPELM", "TROP-ELM", "OP-ELM with a ridge penalty"),
    "multi-elm": _ours("MultiELM", "Multi-ELM", "ELM for rows with missing inputs", version=2, cost=0.5),
    "adaptive-elm": _ours(
        "AdaptiveELM",
        "Adaptive ELM",
        "radial neurons with a learnt distance, and thresholds; our most accurate",
        version=4,
        cost=0.5,
        preload="elmbench.solvers.adaptive.fast",
    ),
    "adaptive-elm-light": _ours(
        "AdaptiveELM",
        "Light adaptive ELM",
        "200 radial neurons with a learnt distance; about as quick as TROP-ELM",
        version=2,
        params=(("effort", "light"),),
    ),
    "penalized-elm": _ours(
        "PenalizedELM", "Penalized ELM", "lasso, ridge, elastic net, CAP or berhu", twin=False, cost=0.5
    ),
    "regularized-elm": _ours("RegularizedELM", "Regularized ELM", "ridge, weighted against outliers"),
    "kernel-elm": _ours("KernelELM", "Kernel ELM", "RBF kernel ridge regression", cost=1),
    "weighted-elm": _for_classes("WeightedELM", "Weighted ELM", "ridge ELM for imbalanced classes", 0.05),
    "weighted-kernel-elm": _for_classes(
        "WeightedKernelELM", "Weighted kernel ELM", "kernel ELM for imbalanced classes", 1
    ),
    "i-elm": _ours("IELM", "I-ELM", "adds random neurons, and never refits", cost=0.2),
    "em-elm": _ours("EMELM", "EM-ELM", "adds random neurons, and refits after each", cost=0.1),
    "eem-elm": _ours("EEMELM", "EEM-ELM", "EM-ELM with the best of several candidates", cost=0.5),
    "cs-elm": _ours("CSELM", "CS-ELM", "neurons ranked by MRSR, kept by Mallows' Cp", cost=0.05),
    "rvfl": _ours("RVFL", "RVFL", "ridge on random neurons and the inputs", cost=0.2),
    "edrvfl": _ours("EnsembleDeepRVFL", "edRVFL", "the mean of the RVFLs on a stack of layers", cost=1),
    "bls": _ours("BLS", "BLS", "broad learning system", cost=0.3),
    "scn": _ours("SCN", "SCN", "stochastic configuration network", cost=1),
    "swim": _ours("SWIM", "SWIM", "neurons sampled from pairs of rows", cost=0.2),
    "os-elm": _ours("OSELM", "OS-ELM", "learns a stream row by row, and can forget", cost=0.05),
    "esn": _ours("ESN", "ESN", "echo state network, for series", twin=False, cost=0.5, needs="series"),
    "persistence": _forecaster(
        "Persistence",
        "Persistence",
        "the last value of a series, or the last target of a stream",
        estimator="elmbench.estimators.rivals.forecasters:PersistenceRegressor",
        classifier="elmbench.estimators.rivals.forecasters:PersistenceClassifier",
        needs="order",
    ),
    "seasonal-naive": _forecaster("SeasonalNaive", "Seasonal naive", "a series' value one season earlier"),
    "ets": _forecaster(
        "ETS",
        "ETS",
        "exponential smoothing, for series",
        version=2,
        cost=0.5,
        extra="ets",
        preload="statsmodels.tsa.exponential_smoothing.ets",
    ),
    "theta": _forecaster(
        "Theta",
        "Theta",
        "smoothing with half the linear trend, for series",
        cost=0.2,
        extra="ets",
        preload="statsmodels.tsa.forecasting.theta",
    ),
    "svm": _ours("SVM", "SVM", "RBF support vector machine, cross-validated", version=2, cost=3),
    "mlp": _ours("MLP", "MLP", "one tanh layer, L-BFGS, cross-validated", version=2, cost=3),
    "gp": _ours(
        "GP",
        "GP",
        "exact Gaussian process",
        twin=False,
        cost=5,
        extra="gp",
        preload="elmbench.estimators.rivals.gp_torch",
    ),
    "ridge": _ours("Ridge", "Ridge", "linear, penalty by leave-one-out"),
    "pls": _theirs("elmbench.estimators.rivals.pls:PLS", "PLS", "partial least squares, cross-validated", cost=0.05),
    "hist-gb": _theirs("sklearn.ensemble:HistGradientBoosting", "Boosting", "histogram gradient boosting", cost=0.2),
    "hist-gb-tuned": _ours(
        "TunedBoosting", "Tuned boosting", "histogram boosting with early stopping and a search", cost=2
    ),
    "extra-trees": _theirs("sklearn.ensemble:ExtraTrees", "Extra trees", "extremely randomised trees", cost=0.3),
    "random-forest": _theirs("sklearn.ensemble:RandomForest", "Random forest", "Breiman's forest", cost=0.5),
    "catboost": Method(
        "elmbench.estimators.rivals.catboost:CatBoostRegressor",
        "CatBoost",
        "gradient boosting, with its defaults",
        classifier="elmbench.estimators.rivals.catboost:CatBoostClassifier",
        cost=2,
        extra="catboost",
        preload="catboost",
    ),
    "dummy": _theirs("sklearn.dummy:Dummy", "Dummy", "the mean, or the class frequencies", ignores_inputs=True),
}


def latest_versions() -> dict[str, int]:
    return {name: method.version for name, method in METHODS.items()}
