"""What one cell's text means."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from math import nan
from typing import Any

MISSING = {"", "?", "na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>"}
#: These can be categories, so they mean "missing" only among numbers.
MISSING_NUMBER = MISSING | {"none", "-", "--", "–", "—", "."}
#: Stands for a formula whose value a workbook does not hold. No cell's text has such a line break.
UNCALCULATED = "=\n"

#: These bound the time that a pattern spends on a long text. A double has at most 309 digits before the mark.
_MAX_NUMBER_LENGTH, _MAX_DATE_LENGTH = 400, 60

#: Those of ASCII and Latin-1, the baht, and Unicode's block of currency signs.
_CURRENCIES = "$¢-¥฿\u20a0-\u20cf"
_FORMATTED_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+]?)[{_CURRENCIES}]?\s?(?P<late>-?)(?P<body>[\d.,][\d.,'’\s]*?(?:[eE][-+]?\d+)?)"
    rf"\s?(?P<unit>[%{_CURRENCIES}]?)(?(open)\))",
    re.ASCII,
)
#: As programs write numbers. Three digits after the point are left out, since they may be thousands.
_PLAIN_DECIMAL = re.compile(r"-?\d{1,30}\.(?:\d\d?|\d{4,30})(?:[eE][-+]?\d{1,3})?", re.ASCII)
_UNIT = re.compile(f"[%{_CURRENCIES}]|$")
_BODIES = {
    mark: re.compile(
        rf"(?:\d+|[1-9]\d{{0,2}}(?:[{other}'’ ]\d{{3}})+)(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?|[{mark}]\d+(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_TYPESET = str.maketrans({"−": "-", "–": "-", "\xa0": " ", "\u202f": " ", "\u2009": " "})
#: Of a digit, only whether it is zero bears on how a cell can be read.
_ONE_DIGIT = str.maketrans("23456789", "11111111")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d{{1,2}}\1\d{{1,4}}(?:[ t,].*)?|\d{{4}}-\d\d|\d\d?:\d\d.*|"
    rf"\d\d?[-. ]+{_MONTH}[-., ]+\d{{2,4}}.*|(?:\w+, )?{_MONTH}\.? \d\d?,? \d{{4}}.*",
    re.IGNORECASE,
)


@lru_cache(4096)
def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark with which it is a number: "1,5" has one, "1,500" two that differ.

    Thousands marks, a currency sign, a percent sign and an accountant's brackets are understood.
    """
    if _PLAIN_DECIMAL.fullmatch(cell):
        return {".": float(cell)}
    return _formatted_readings(cell)


def _formatted_readings(cell: str) -> dict[str, float]:
    if cell.endswith("-") and ("." in cell or "," in cell):  # as some accounting systems write an amount
        cell = f"-{cell[:-1]}"
    if len(cell) > _MAX_NUMBER_LENGTH or not (parts := _FORMATTED_NUMBER.fullmatch(cell.strip().translate(_TYPESET))):
        return {}
    factor = -1 if parts["open"] or "-" in (parts["sign"], parts["late"]) else 1
    divisor = 100 if parts["unit"] == "%" else 1
    return {
        mark: factor * float(re.sub(rf"[^-+\deE{mark}]", "", parts["body"]).replace(",", ".")) / divisor
        for mark, pattern in _BODIES.items()
        if pattern.fullmatch(parts["body"])
    }


def is_missing(cell: str) -> bool:
    """Among numbers."""
    return cell.strip().casefold() in MISSING_NUMBER


def may_be_missing(cell: str) -> bool:
    """As programs write a missing value. A word with one capital, such as Na, is a name."""
    return cell.casefold() in MISSING and not (cell.isalpha() and cell.istitle())


def is_number(cell: str) -> bool:
    return bool(readings(cell))


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def is_infinite(cell: str) -> bool:
    return bool(re.fullmatch("[-+]?inf(inity)?", cell, re.IGNORECASE))


def is_whole(cell: str) -> bool:
    return cell.lstrip("+-").isdecimal()


def is_ambiguous(cell: str) -> bool:
    """Whether its value depends on the decimal mark."""
    return len(set(readings(cell).values())) > 1


def value_of(cell: str) -> float:
    """With a decimal point if it can have one. NaN if it is no number."""
    return next(iter(readings(cell).values()), nan)


def unit_of(cell: str) -> str:
    return _UNIT.findall(cell)[0]


def _shapes(cells: Iterable[str]) -> set[str]:
    """A few texts that can be read in the same ways as these cells."""
    return {"1.1" if _PLAIN_DECIMAL.fullmatch(cell) else cell.translate(_ONE_DIGIT) for cell in cells}


def decimal_mark_of(cells: Iterable[str]) -> str | None:
    """The mark that some of these cells must have, if none must have the other."""
    shapes = _shapes(cell for cell in cells if "," in cell or "." in cell)
    marks = {next(iter(found)) for shape in shapes if len(found := readings(shape)) == 1}
    return marks.pop() if len(marks) == 1 else None


def are_plain_numbers(cells: Iterable[str], decimal: str | None, has_schema: bool = False) -> bool:
    """Whether a parser can be left to read them. Without a known mark, `1.200` beside `950` needs a closer look.

    With a schema it always does, since the training table may settle it.
    """
    shapes = _shapes(cells)
    is_unclear = not decimal and any(map(is_ambiguous, shapes)) and (has_schema or any(map(is_whole, shapes)))
    return not is_unclear and not any(is_word(shape) and not is_infinite(shape) for shape in shapes)


def are_codes(cells: Any) -> bool:
    """Whether a Series holds digits as text that numbers would lose: `01`, or `1.1` beside `1.10`."""
    texts = [cell for cell in cells.dropna().unique() if not (isinstance(cell, str) and is_missing(cell))]
    if not all(isinstance(cell, str) and is_number(cell) for cell in texts):
        return False
    return any(re.match(r"0\d", cell) for cell in texts) or len(set(map(value_of, texts))) < len(texts)


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell[:_MAX_DATE_LENGTH]))


def plain_name(name: str) -> str:
    """A column's name without its case, padding and choice of space or underscore."""
    return " ".join(unicodedata.normalize("NFKC", name).replace("_", " ").split()).casefold()
