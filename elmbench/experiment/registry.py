"""The built-in methods. A new one is an estimator and a line here."""

from dataclasses import dataclass
from importlib.util import find_spec

from elmbench.errors import missing_extra


@dataclass(frozen=True)
class Method:
    """`estimator` is "module:Class". Raise `version` whenever its results change, so stored fits run again.

    `cost` is a rough number of seconds for a thousand rows; long fits are started first. `extra` names the
    optional dependency, and `preload` a module whose import is not to be timed.
    """

    estimator: str
    title: str
    about: str
    version: int = 1
    cost: float = 0.01
    extra: str | None = None
    preload: str | None = None

    @property
    def packages(self) -> tuple[str, ...]:
        """Packages beyond NumPy, SciPy and scikit-learn on which the results depend."""
        return EXTRAS[self.extra] if self.extra else ()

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


EXTRAS = {"gp": ("torch", "gpytorch")}

METHODS = {
    "elm": Method("elmbench:ELMRegressor", "ELM", "random hidden layer, least squares"),
    "op-elm": Method("elmbench:OPELMRegressor", "OP-ELM", "neurons ranked by MRSR, pruned by leave-one-out"),
    "trop-elm": Method("elmbench:TROPELMRegressor", "TROP-ELM", "OP-ELM with a ridge penalty"),
    "multi-elm": Method("elmbench:MultiELMRegressor", "Multi-ELM", "ELM for rows with missing inputs", cost=0.5),
    "svm": Method("elmbench:SVMRegressor", "SVM", "RBF support vector machine, cross-validated", cost=3),
    "mlp": Method("elmbench:MLPRegressor", "MLP", "one tanh layer, L-BFGS, cross-validated", cost=3),
    "gp": Method(
        "elmbench:GPRegressor", "GP", "exact Gaussian process", cost=5, extra="gp", preload="elmbench.models.gp_torch"
    ),
    "ridge": Method("elmbench:RidgeRegressor", "Ridge", "linear, penalty by leave-one-out"),
    "hist-gb": Method(
        "sklearn.ensemble:HistGradientBoostingRegressor", "Boosting", "histogram gradient boosting; takes NaN", cost=0.2
    ),
}
