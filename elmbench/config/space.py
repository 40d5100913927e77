"""What `tune` may say of a parameter: a list of values, or a range such as {log: [0.001, 10]}."""

from dataclasses import dataclass
from math import isfinite
from typing import Any

import numpy as np

from elmbench.errors import unknown

#: Even on a logarithmic scale, whole numbers, whole numbers on a logarithmic scale, and even.
RANGES = ("log", "int", "log_int", "range")
#: A value is at the edge of a range if it lies within this share of its width from an end.
_EDGE = 0.1


@dataclass(frozen=True)
class Range:
    """Both ends belong to it."""

    kind: str
    low: Any
    high: Any

    @property
    def is_whole(self) -> bool:
        return self.kind in ("int", "log_int")

    @property
    def is_log(self) -> bool:
        return self.kind in ("log", "log_int")

    def values(self, count: int) -> list[Any]:
        """Evenly spaced, from end to end. A single one is the middle. Whole numbers may not give as many."""
        shares = np.linspace(0, 1, count) if count > 1 else np.array([0.5])
        return list(dict.fromkeys(map(self.at, shares.tolist())))

    def at(self, share: float) -> Any:
        """The value at this share of the way. Each whole number has an equal part of it."""
        if self.kind == "int":
            return min(self.low + int(share * (self.high - self.low + 1)), self.high)
        if self.kind == "log_int":
            return min(int(self.low * ((self.high + 1) / self.low) ** share), self.high)
        value = (
            self.low ** (1 - share) * self.high**share
            if self.kind == "log"
            else self.low + share * (self.high - self.low)
        )
        return float(min(max(value, self.low), self.high))

    def share_of(self, value: float) -> float:
        low, middle, high = np.log([self.low, value, self.high]) if self.is_log else (self.low, value, self.high)
        return float((middle - low) / (high - low))


Dimension = list[Any] | Range


def dimension(given: Any) -> Dimension:
    """Raises `ValueError` for anything else."""
    if isinstance(given, list) and given:
        return given
    if not isinstance(given, dict) or len(given) != 1:
        raise ValueError("give a list of at least one value, or one range such as {log: [0.001, 10]}")
    [(kind, ends)] = given.items()
    if kind not in RANGES:
        raise ValueError(unknown("kind of range", kind, RANGES))
    is_whole = kind.endswith("int")
    allowed = (int,) if is_whole else (int, float)
    if not isinstance(ends, list) or len(ends) != 2 or not all(type(end) in allowed and isfinite(end) for end in ends):
        raise ValueError(f"{kind} takes two {'whole ' * is_whole}numbers, the lowest and the highest, not {ends!r:.60}")
    if ends[0] >= ends[1]:
        raise ValueError(f"the lowest value comes first, and must be below the highest: {ends}")
    if kind.startswith("log") and ends[0] <= 0:
        raise ValueError(f"a log range must start above 0, not at {ends[0]}; give the values, not their exponents")
    return Range(kind, *ends)


def edge_of(searched: Dimension, value: Any) -> str | None:
    """ "lower" or "upper", if a better value may lie beyond. A list has edges if it holds three numbers or more."""
    if isinstance(searched, Range):
        share = searched.share_of(value)
        return "lower" if share <= _EDGE else "upper" if share >= 1 - _EDGE else None
    numbers = [item for item in searched if type(item) in (int, float)]
    if len(numbers) < 3 or type(value) not in (int, float):
        return None
    return {min(numbers): "lower", max(numbers): "upper"}.get(value)
