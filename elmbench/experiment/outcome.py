"""What became of one fit."""

from dataclasses import dataclass, field
from typing import Any

from elmbench.solvers.arrays import Array


@dataclass(frozen=True)
class Outcome:
    """`values` holds the fit's columns of scores.csv; `message` says why a fit that is not ok has none."""

    status: str
    values: dict[str, Any] = field(default_factory=dict)
    message: str = ""
    machine: dict[str, Any] = field(default_factory=dict)


def failure_message(error: BaseException) -> str:
    """One line for scores.csv."""
    return " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")[:500]


#: An outcome and the test predictions (n, q), which a classifier's probabilities follow as further columns.
Result = tuple[Outcome, Array | None]
