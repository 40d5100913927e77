"""Fast extreme learning machines, and a benchmark that reproduces their papers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Imported on first use, so that `elmbench --help` does not wait for scikit-learn.
_EXPORTS = {
    "AdaptiveELMClassifier": "models.adaptive",
    "AdaptiveELMRegressor": "models.adaptive",
    "ELMRegressor": "models.elm",
    "GPRegressor": "models.gp",
    "InputError": "errors",
    "MLPRegressor": "models.mlp",
    "MultiELMRegressor": "models.multi",
    "OPELMRegressor": "models.pruned",
    "RidgeRegressor": "models.ridge",
    "SVMRegressor": "models.svm",
    "TROPELMRegressor": "models.pruned",
    "ELMClassifier": "models.classifiers",
    "OPELMClassifier": "models.classifiers",
    "TROPELMClassifier": "models.classifiers",
    "MultiELMClassifier": "models.classifiers",
    "SVMClassifier": "models.svm",
    "MLPClassifier": "models.mlp",
    "PenalizedELMRegressor": "models.penalized",
    "RegularizedELMRegressor": "models.regularized",
    "KernelELMRegressor": "models.kernel",
    "run": "api",
}
__all__ = list(_EXPORTS)

if TYPE_CHECKING:
    from elmbench.api import run as run
    from elmbench.errors import InputError as InputError
    from elmbench.models.adaptive import AdaptiveELMClassifier as AdaptiveELMClassifier
    from elmbench.models.adaptive import AdaptiveELMRegressor as AdaptiveELMRegressor
    from elmbench.models.classifiers import ELMClassifier as ELMClassifier
    from elmbench.models.classifiers import MultiELMClassifier as MultiELMClassifier
    from elmbench.models.classifiers import OPELMClassifier as OPELMClassifier
    from elmbench.models.classifiers import TROPELMClassifier as TROPELMClassifier
    from elmbench.models.elm import ELMRegressor as ELMRegressor
    from elmbench.models.gp import GPRegressor as GPRegressor
    from elmbench.models.kernel import KernelELMRegressor as KernelELMRegressor
    from elmbench.models.mlp import MLPClassifier as MLPClassifier
    from elmbench.models.mlp import MLPRegressor as MLPRegressor
    from elmbench.models.multi import MultiELMRegressor as MultiELMRegressor
    from elmbench.models.penalized import PenalizedELMRegressor as PenalizedELMRegressor
    from elmbench.models.pruned import OPELMRegressor as OPELMRegressor
    from elmbench.models.pruned import TROPELMRegressor as TROPELMRegressor
    from elmbench.models.regularized import RegularizedELMRegressor as RegularizedELMRegressor
    from elmbench.models.ridge import RidgeRegressor as RidgeRegressor
    from elmbench.models.svm import SVMClassifier as SVMClassifier
    from elmbench.models.svm import SVMRegressor as SVMRegressor


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'elmbench' has no attribute {name!r}")
    return getattr(import_module(f"elmbench.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *_EXPORTS])
