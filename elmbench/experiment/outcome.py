"""What became of one fit."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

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


class Result(NamedTuple):
    """The test `predictions` are (n, q), and a classifier's probabilities follow them as further columns.

    `others` are those of the further cases that shared the fit. It is empty if that failed.
    """

    outcome: Outcome
    predictions: Array | None = None
    others: tuple[Any, ...] = ()
