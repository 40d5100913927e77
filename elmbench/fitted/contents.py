"""What a model keeps of its training data, and the model without what it does not need to predict."""

from copy import copy
from typing import Any

from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.multioutput import MultiOutputRegressor

from elmbench.estimators.base.estimator import ROWS, TARGETS, Estimator
from elmbench.estimators.rivals.imputer import KNNImputer
from elmbench.training.model import Model

UNKNOWN = "whatever its estimator keeps of the training data"
CATEGORY_MEANS = "the mean target of each category"

#: What the built-in methods keep that are no `Estimator`. A forest's leaf may have a single row.
_KEPT_BY_OTHERS = {
    "sklearn.ensemble._forest": {TARGETS},
    "sklearn.ensemble._hist_gradient_boosting.gradient_boosting": set(),
}


def training_data_in(model: Model) -> set[str]:
    """In words for the user. Sums over all rows, such as means and weights, do not count."""
    kept = _kept_by(model.estimator)
    if isinstance(model.imputer, KNNImputer):
        kept.add(ROWS)
    if model.encoder.target_encoded:
        kept.add(CATEGORY_MEANS)
    return kept


def for_prediction(model: Model) -> Model:
    """A copy that predicts the same."""
    trimmed = copy(model)
    trimmed.estimator = _for_prediction(model.estimator)
    return trimmed


def _kept_by(estimator: Any) -> set[str]:
    module = type(estimator).__module__
    if type(estimator) is MultiOutputRegressor:
        return set().union(*map(_kept_by, estimator.estimators_))
    if _is_ours(estimator):
        return estimator._training_data()
    if type(estimator) in (DummyClassifier, DummyRegressor):
        return {TARGETS} if estimator.strategy in ("median", "quantile") else set()
    if module == "elmbench.estimators.rivals.forecasters":
        return {TARGETS} if hasattr(estimator, "last_") else set()
    return set(_KEPT_BY_OTHERS.get(module, {UNKNOWN}))


def _for_prediction(estimator: Any) -> Any:
    if type(estimator) is MultiOutputRegressor:
        trimmed = copy(estimator)
        trimmed.estimators_ = list(map(_for_prediction, estimator.estimators_))
        return trimmed
    return estimator._for_prediction() if _is_ours(estimator) else estimator


def _is_ours(estimator: Any) -> bool:
    """Not so a user's subclass, which may keep more, or predict from anything."""
    return isinstance(estimator, Estimator) and type(estimator).__module__.startswith("elmbench.")
