"""What has changed in pickled classes since a release. A `__setstate__` passes its state through `upgraded`."""

from dataclasses import fields, is_dataclass
from typing import Any

#: For each class, the name in a released pickle and the name now.
_RENAMED = {
    "Shape": {"boxy": "manhattan"},
    "AdaptiveELMRegressor": {"_misses": "_loo_errors"},
    "MultiELMRegressor": {"_helper": "_missing_model"},
}
#: How an estimator behaved before it had an argument, where that is not the argument's default now.
_BEFORE = {"clip": False, "max_neurons": None, "normalize": "before", "tune_layers": 1, "decide": "probability"}
_WITHOUT_PENALTY = ("ELMRegressor", "ELMClassifier", "MultiELMRegressor", "MultiELMClassifier")


def upgraded(owner: type, state: dict[str, Any]) -> dict[str, Any]:
    """A pickled `state` of the class `owner`, under today's names, and with the arguments that came later."""
    names = {old: new for base in owner.__mro__ for old, new in _RENAMED.get(base.__name__, {}).items()}
    state = {names.get(name, name): value for name, value in state.items()}
    if not is_dataclass(owner) or not owner.__module__.startswith("elmbench."):
        return state
    before = _BEFORE | ({"alpha": 0.0} if owner.__name__ in _WITHOUT_PENALTY else {})
    return {it.name: before[it.name] for it in fields(owner) if it.name in before} | state
