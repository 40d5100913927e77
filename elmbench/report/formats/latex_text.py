"""Any text as LaTeX that prints it, with pdflatex's default fonts and no package.

pylatexenc knows more characters, but writes commands that those fonts lack, and leaves `|` and `[` as they are.
"""

import re
import unicodedata
from functools import cache

_COMMANDS = {char: rf"\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "∞": r"$\infty$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "²": "$^2$",
    "ℓ": r"$\ell$",
    "−": "$-$",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
}
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
#: Grave, acute, circumflex, tilde, diaeresis, ring, caron and cedilla.
_ACCENTS = set("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327")
_OTHER_LETTERS = "ßæÆøØłŁ°³µ"
_END_OF_LATIN = 0x180
#: In points of Computer Modern at 8 pt, rounded up: the widest of each group of characters.
_WIDTHS = {
    " ": 2.84,
    ".,:;!'il[]|": 2.4,
    "-fjI": 3.1,
    "()rst": 3.4,
    "0123456789↑↓acegoz/": 4.26,
    "mw%&@": 7.1,
    "MW—∞": 8.8,
}
_LOWER_CASE_WIDTH, _OTHER_WIDTH = 4.75, 6.7


def latex_text(text: str) -> str:
    """What the fonts lack is written as its code point, so that the table still compiles."""
    return re.sub(r"-(?=-)", "-{}", "".join(map(_character, text)))


def latex_figures(text: str) -> str:
    """Our own numbers, with minus signs, and powers of ten as journals print them."""
    code = re.sub(r"(?<![\w)])-(?=\d)", "$-$", latex_text(text))
    code = re.sub(r"(?<=[\d)])e\+?(-?)0*(\d+)", r"${\\times}10^{\1\2}$", code)
    return re.sub(r" (?=\$\\(pm|uparrow|downarrow))", r"\\,", code).replace(r"$\pm$ ", r"$\pm$\,")


def printed_width(text: str) -> float:
    """An estimate from above, in points, for type of 8 pt."""
    return sum(map(_character_width, text.replace(" ± ", " ±")))


@cache
def _character_width(char: str) -> float:
    if _character(char).startswith("{[}U+"):
        return printed_width(f"[U+{ord(char):04X}]")
    known = (width for group, width in _WIDTHS.items() if char in group)
    return next(known, _LOWER_CASE_WIDTH if char.isascii() and char.islower() else _OTHER_WIDTH)


def _character(char: str) -> str:
    if char in _COMMANDS:
        return _COMMANDS[char]
    if char in _GREEK:
        name = unicodedata.name(char).split()[-1].replace("LAMDA", "LAMBDA")
        return f"$\\{name.capitalize() if char.isupper() else name.lower()}$"
    base, *accents = list(unicodedata.normalize("NFD", char))
    is_latin = base.isascii() and len(accents) <= 1 and set(accents) <= _ACCENTS and ord(char) < _END_OF_LATIN
    return char if is_latin or char in _OTHER_LETTERS else f"{{[}}U+{ord(char):04X}{{]}}"
