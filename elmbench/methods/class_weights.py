"""A user names classes by their labels, and an estimator meets their places. So class weights are translated."""

from collections.abc import Callable
from typing import Any

from elmbench.data.formats.cells import value_of

Weights = dict[Any, Any]
#: The parameters of scikit-learn's searches that hold other parameters' values.
_GRIDS = ("param_grid", "param_distributions")


def place_of(label: str, classes: tuple[str, ...]) -> int | None:
    """Of the class that is written so, or else of the only one that is the same number: a config's 1 may be 1.0."""
    places = [place for place, other in enumerate(classes) if other == label]
    places = places or [place for place, other in enumerate(classes) if value_of(other) == value_of(label)]
    return places[0] if len(places) == 1 else None


def by_place(params: dict[str, Any], classes: tuple[str, ...]) -> dict[str, Any]:
    def translated(weights: Weights) -> Weights:
        return {place_of(str(label), classes): weight for label, weight in weights.items()}

    return {key: _replaced(key, value, translated) for key, value in params.items()} if classes else params


def weighted_labels(params: dict[str, Any]) -> list[Any]:
    """Those that any class weights among these parameters name."""
    found: list[Any] = []
    for key, value in params.items():
        _replaced(key, value, found.extend)
    return found


def means_places(labels: list[Any], classes: tuple[str, ...]) -> bool:
    """Whether these are no class's label, but numbers from 0."""
    return all(place_of(str(label), classes) is None and label in range(len(classes)) for label in labels)


def _replaced(key: str, value: Any, change: Callable[[Weights], Any]) -> Any:
    """A parameter's value with each of its class weights changed: those of a pipeline's step or a search's grid too."""
    name = key.rpartition("__")[2]
    if name not in ("class_weight", "class_weights", *_GRIDS) or not isinstance(value, dict | list | tuple):
        return value
    if not isinstance(value, dict):
        return [_replaced(key, item, change) for item in value]
    return {inner: _replaced(inner, item, change) for inner, item in value.items()} if name in _GRIDS else change(value)
