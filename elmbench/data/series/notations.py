"""Times that look like numbers but follow the calendar: week numbers, dates in digits, and decimal years."""

import re

import numpy as np
import pandas as pd

from elmbench.solvers.arrays import Array

_YEAR, _MONTH, _WEEK = r"(?:19|20)\d\d", r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[1-4]\d|5[0-3])"
#: The first whose pattern all times have is taken, so 202301 to 202312 are months.
_FORMATS = {
    "%Y%m%d": rf"{_YEAR}{_MONTH}(?:0[1-9]|[12]\d|3[01])",
    "%Y%m": _YEAR + _MONTH,
    "%G%V": _YEAR + _WEEK,
    "%G-W%V": rf"{_YEAR}-W\d\d?",
    "%GW%V": rf"{_YEAR}W\d\d?",
}
_YEARS, _PARTS_OF_YEAR = (1000, 2500), (2, 4, 12, 52)
#: A decimal year may miss its step by this share of one, as when it has two decimals.
_ROUNDING = 0.15


def calendar_format(words: pd.Series) -> str | None:
    """The format that all these times have, if it is one of those that pandas would not find."""
    fitting = (form for form, pattern in _FORMATS.items() if re.fullmatch(pattern, words.iloc[0]))
    return next((form for form in fitting if words.str.fullmatch(_FORMATS[form]).all()), None)


def has_weeks(form: str | None) -> bool:
    return bool(form and "%V" in form and "%u" not in form)


def parts_of_year(numbers: Array) -> int:
    """Into how many steps these decimal years divide a year. 0 if they are none."""
    distinct = np.unique(numbers)
    if len(distinct) < 2 or not _YEARS[0] <= distinct[0] <= distinct[-1] <= _YEARS[1]:
        return 0
    for count in _PARTS_OF_YEAR:
        steps = (distinct - distinct[0]) * count
        if np.abs(steps - steps.round()).max() < _ROUNDING and np.median(np.diff(steps.round())) == 1:
            return count
    return 0


def on_even_steps(years: Array, per_year: int) -> Array:
    """Decimal years without their rounding. They may stand for the start of a step, or for its middle."""
    phase = np.angle(np.mean(np.exp(2j * np.pi * years * per_year))) / (2 * np.pi)
    phase = round(2 * phase) / 2
    return ((years * per_year - phase).round() + phase) / per_year
