"""What has changed in pickled classes since a release. A `__setstate__` passes its state through `upgraded`."""

from dataclasses import fields, is_dataclass
from typing import Any

#: For each class, the name of an attribute in a released pickle and its name now.
_RENAMED = {
    "Shape": {"boxy": "manhattan"},
    "View": {"holes": "imputation"},
    "Ingredients": {"tallies": "duplicates"},
    "AdaptiveELMRegressor": {"_misses": "_loo_errors"},
    "AdaptiveELMClassifier": {"_tallies": "_duplicates"},
    "MultiELMRegressor": {"_helper": "_missing_model"},
    "PenalizedELMRegressor": {"groups": "neuron_groups"},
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
    if owner.__name__ == "Odds" and hasattr(state["steps"], "predict"):  # format version 2 had one set of steps
        state["steps"] = (state["steps"],)
    before = _BEFORE | ({"alpha": 0.0} if owner.__name__ in _WITHOUT_PENALTY else {})
    return {it.name: before[it.name] for it in fields(owner) if it.name in before} | state


class Upgraded:
    """A base for the classes of `solvers` whose attributes have changed."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(upgraded(type(self), state))


def with_later_fields(owner: Any, state: dict[str, Any]) -> dict[str, Any]:
    """For a pydantic model, whose pickle holds only the fields that it had then."""
    defaults = {name: field.default for name, field in owner.model_fields.items() if not field.is_required()}
    return state | {"__dict__": defaults | state["__dict__"]}
