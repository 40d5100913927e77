"""What one cell's text means."""

import re
import unicodedata

MISSING = {"", "?", "na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>"}
#: These can be categories, so they mean "missing" only among numbers.
MISSING_NUMBER = MISSING | {"none", "-", "--", "–", "—", "."}

#: These bound the time that a pattern spends on a long text. A double has at most 309 digits before the mark.
_MAX_NUMBER_LENGTH, _MAX_DATE_LENGTH = 400, 60

_FORMATTED_NUMBER = re.compile(
    r"(?P<open>\()?(?P<sign>[-+]?)[$€£¥]?\s?(?P<late>-?)(?P<body>[\d.,][\d.,'’\s]*?(?:[eE][-+]?\d+)?)\s?(?P<unit>[%$€£¥]?)(?(open)\))",
    re.ASCII,
)
_BODIES = {
    mark: re.compile(
        rf"(?:\d+|[1-9]\d{{0,2}}(?:[{other}'’ ]\d{{3}})+)(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?|[{mark}]\d+(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_TYPESET = str.maketrans({"−": "-", "–": "-", "\xa0": " ", "\u202f": " ", "\u2009": " "})
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d{{1,2}}\1\d{{1,4}}(?:[ t,].*)?|\d{{4}}-\d\d|\d\d?:\d\d.*|"
    rf"\d\d?[-. ]+{_MONTH}[-., ]+\d{{2,4}}.*|(?:\w+, )?{_MONTH}\.? \d\d?,? \d{{4}}.*",
    re.IGNORECASE,
)


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark with which it is a number: "1,5" has one, "1,500" two that differ.

    Thousands marks, a currency sign, a percent sign and an accountant's brackets are understood.
    """
    if cell.endswith("-"):  # as some accounting systems write it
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


def is_missing(cell: str, words: set[str] = MISSING_NUMBER) -> bool:
    return cell.strip().casefold() in words


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell[:_MAX_DATE_LENGTH]))


def plain_name(name: str) -> str:
    """A column's name without its case, padding and choice of space or underscore."""
    return " ".join(unicodedata.normalize("NFKC", name).replace("_", " ").split()).casefold()
