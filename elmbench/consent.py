"""Checks that stop a command until the user answers, and `accept`, by which the user lets one pass."""

from collections.abc import Collection, Sequence

from elmbench.errors import InputError, unknown

LOCAL_CODE, TRAINING_ROWS, SCORED_BEFORE = "local-code", "training-rows", "scored-before"
UNEQUAL_ENDS = "unequal-ends"
#: Of a user's table; `data.tables.checks` has them.
TABLE_CHECKS = (
    "short-header",
    "na-label",
    "row-counter",
    "task",
    "missing-code",
    "wild-target",
    "leak",
    "date-order",
    "groups",
    "duplicates",
)
CHECKS = (*TABLE_CHECKS, LOCAL_CODE, TRAINING_ROWS, SCORED_BEFORE, UNEQUAL_ENDS)

Accept = str | Sequence[str] | None


def accepted(given: Accept) -> frozenset[str]:
    """The names in a flag's values or a function's argument. Each may list several with commas."""
    texts = given if isinstance(given, list | tuple | set | frozenset) else [] if given is None else [given]
    names = [name.strip() for text in texts for name in str(text).split(",")]
    if others := [name for name in names if name not in CHECKS]:
        raise InputError(unknown("check to accept", others[0], CHECKS))
    return frozenset(names)


def require(check: str, accept: Collection[str], cause: str, remedy: str) -> None:
    """Stop unless the user has accepted this check. `remedy` is the answer that does without."""
    if check not in accept:
        raise InputError(question(check, cause, remedy))


def question(check: str, cause: str, remedy: str) -> str:
    return f"{cause}. {remedy}, or allow it with --accept {check}"
