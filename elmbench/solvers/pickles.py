"""Attributes that were renamed after a release. Each owner's `__setstate__` passes its state through `upgraded`."""

from typing import Any

#: For each class, the name in a released pickle and the name now.
_RENAMED = {
    "Shape": {"boxy": "manhattan"},
    "AdaptiveELMRegressor": {"_misses": "_loo_errors"},
    "MultiELMRegressor": {"_helper": "_missing_model"},
}


def upgraded(owner: type, state: dict[str, Any]) -> dict[str, Any]:
    """A pickled `state` of the class `owner`, under today's names."""
    names = _RENAMED[owner.__name__]
    return {names.get(name, name): value for name, value in state.items()}
