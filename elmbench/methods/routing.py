"""Handing groups to any estimator that takes them."""

import inspect
import warnings
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.model_selection import GroupKFold
from sklearn.utils.metadata_routing import get_routing_for_object

from elmbench.solvers.arrays import Array, Indices

#: scikit-learn's default.
_STACK_FOLDS = 5
_STACKS = ("StackingRegressor", "StackingClassifier")


def takes_groups(estimator: Any) -> bool:
    """By a `groups` argument of `fit`, or as a pipeline or a search does whose parts ask for them."""
    return _names_groups(estimator) or _stack_in(estimator) is not None or _routes_groups(estimator)


def fit_with_groups(estimator: Any, X: Array, y: Any, groups: Indices | None) -> None:
    if groups is not None and _names_groups(estimator):
        estimator.fit(X, y, groups=groups)
    elif groups is not None and (stack := _stack_in(estimator)) is not None:
        _fit_stack(estimator, stack, X, y, groups)
    elif groups is not None and _routes_groups(estimator):
        with config_context(enable_metadata_routing=True):
            estimator.fit(X, y, groups=groups)
    else:
        estimator.fit(X, y)


def _stack_in(estimator: Any) -> Any:
    """It, or its pipeline's last step, if that is a stacking estimator or a search over one; else None."""
    last = estimator.steps[-1][1] if hasattr(estimator, "steps") else estimator
    if not hasattr(last, "cv") or not hasattr(last, "get_params"):
        return None
    has_stack = any(type(part).__name__ in _STACKS for part in (last, *last.get_params().values()))
    return last if has_stack and (last.cv is None or isinstance(last.cv, int) or hasattr(last.cv, "split")) else None


def _fit_stack(estimator: Any, stack: Any, X: Array, y: Any, groups: Indices) -> None:
    """Its folds keep the groups whole. Routed, the groups would reach its final estimator too, which fails on them."""
    given = stack.cv
    splitter = given if hasattr(given, "split") else GroupKFold(min(given or _STACK_FOLDS, len(np.unique(groups))))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The groups parameter is ignored")
        stack.cv = list(splitter.split(X, y, groups))
    try:
        estimator.fit(X, y)
    finally:
        stack.cv = given


def _names_groups(estimator: Any) -> bool:
    return "groups" in _arguments(estimator)


def _routes_groups(estimator: Any) -> bool:
    if not any(argument.kind is argument.VAR_KEYWORD for argument in _arguments(estimator).values()):
        return False
    try:
        return bool(get_routing_for_object(estimator).consumes("fit", ["groups"]))
    except (NotImplementedError, RecursionError):  # as AdaBoost says of routing, and as RidgeCV's default scorer does
        return False


def _arguments(estimator: Any) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(estimator.fit).parameters)
    except ValueError:  # a compiled method may not tell
        return {}
