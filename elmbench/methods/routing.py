"""Handing groups to any estimator that takes them."""

import inspect
from typing import Any

from sklearn import config_context
from sklearn.utils.metadata_routing import get_routing_for_object

from elmbench.solvers.arrays import Array, Indices


def takes_groups(estimator: Any) -> bool:
    """By a `groups` argument of `fit`, or as a pipeline or a search does whose parts ask for them."""
    return _names_groups(estimator) or _routes_groups(estimator)


def fit_with_groups(estimator: Any, X: Array, y: Any, groups: Indices | None) -> None:
    if groups is not None and _names_groups(estimator):
        estimator.fit(X, y, groups=groups)
    elif groups is not None and _routes_groups(estimator):
        with config_context(enable_metadata_routing=True):
            estimator.fit(X, y, groups=groups)
    else:
        estimator.fit(X, y)


def _names_groups(estimator: Any) -> bool:
    return "groups" in _arguments(estimator)


def _routes_groups(estimator: Any) -> bool:
    if not any(argument.kind is argument.VAR_KEYWORD for argument in _arguments(estimator).values()):
        return False
    try:
        return bool(get_routing_for_object(estimator).consumes("fit", ["groups"]))
    except NotImplementedError:  # as AdaBoost says of routing
        return False


def _arguments(estimator: Any) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(estimator.fit).parameters)
    except ValueError:  # a compiled method may not tell
        return {}
