"""Labels that say yes or no, and which of two classes is the positive one."""

import re
from collections.abc import Sequence

from elmbench.errors import InputError, unknown

#: The negative label, then the positive one.
_PAIRS = (
    ("0", "1"),
    ("-1", "1"),
    ("-", "+"),
    ("false", "true"),
    ("f", "t"),
    ("no", "yes"),
    ("n", "y"),
    ("negative", "positive"),
    ("neg", "pos"),
    ("absent", "present"),
)
_DENIAL = re.compile(r"(no|non|not)[ _-]?")


def _plain(label: str) -> str:
    """Without its case, and with a whole number in one spelling."""
    return re.sub(r"^\+?(-?\d+)(?:[.,]0*)?$", r"\1", label.strip().casefold())


def conventional_positive(labels: Sequence[str]) -> int | None:
    """Its place, if these are a pair such as no/yes, tested_negative/tested_positive or spam/not spam."""
    if len(labels) != 2:
        return None
    for place in (1, 0):
        no, yes = _plain(labels[1 - place]), _plain(labels[place])
        last_words = re.split("[ _]", no)[-1], re.split("[ _]", yes)[-1]
        is_denied = no.endswith(yes) and _DENIAL.fullmatch(no.removesuffix(yes))
        if (no, yes) in _PAIRS or last_words == ("negative", "positive") or is_denied:
            return place
    return None


def truth_of(label: str) -> bool | None:
    """What a label such as TRUE, no or 1 says. None for any other."""
    return next((_plain(label) == pair[1] for pair in _PAIRS if _plain(label) in pair), None)


def positive_place(name: str, classes: Sequence[str], counts: Sequence[int], given: str | None) -> int:
    """Of the class that the user has `given`; else of the conventional one; else of the rarer."""
    if given is not None and len(classes) != 2:
        raise InputError(f"`positive` names one of two classes, and {name} has {len(classes) or 'none'}")
    if given is not None:
        for same in (str, _plain):
            if len(places := [place for place, label in enumerate(classes) if same(label) == same(given)]) == 1:
                return places[0]
        raise InputError("`positive`: " + unknown(f"class of {name}", given, classes))
    if (place := conventional_positive(classes)) is not None:
        return place
    return 0 if len(counts) == 2 and counts[0] < counts[1] else 1
