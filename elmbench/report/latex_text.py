"""Any text as LaTeX that prints it, with pdflatex's default fonts and no package.

pylatexenc knows more characters, but writes commands that those fonts lack, and leaves `|` and `[` as they are.
"""

import re
import unicodedata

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
    "ℓ": r"$\ell$",
    "−": "$-$",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
}
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
#: Grave, acute, circumflex, tilde, diaeresis, ring, caron and cedilla.
_ACCENTS = set("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327")
_OTHER_LETTERS = "ßæÆøØłŁ°²³µ"
_END_OF_LATIN = 0x180


def latex_text(text: str) -> str:
    """What the fonts lack is written as its code point, so that the table still compiles."""
    return re.sub(r"-(?=-)", "-{}", "".join(map(_character, text)))


def _character(char: str) -> str:
    if char in _COMMANDS:
        return _COMMANDS[char]
    if char in _GREEK:
        name = unicodedata.name(char).split()[-1].replace("LAMDA", "LAMBDA")
        return f"$\\{name.capitalize() if char.isupper() else name.lower()}$"
    base, *accents = list(unicodedata.normalize("NFD", char))
    is_latin = base.isascii() and len(accents) <= 1 and set(accents) <= _ACCENTS and ord(char) < _END_OF_LATIN
    return char if is_latin or char in _OTHER_LETTERS else f"{{[}}U+{ord(char):04X}{{]}}"
