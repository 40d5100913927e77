"""A reader for Weka's ARFF files. SciPy's fails on rows split by spaces, and drops surplus cells silently."""

import re

from elmbench.errors import InputError

_CELL = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,]+""")
_CELL_OR_COMMA = re.compile(_CELL.pattern + "|,")


def parse_arff(text: str, source: str) -> tuple[list[str], list[list[str]]]:
    """The attribute names and each row's cells. Cells are split by commas or white space; `?` is missing."""
    names: list[str] = []
    rows: list[list[str]] = []
    in_data = False
    for number, raw in enumerate(text.splitlines(), 1):
        line = raw.strip()
        if not line or line.startswith("%"):
            continue
        if in_data:
            rows.append(_cells(line, len(names), f"{source}, line {number}"))
        elif line.lower().startswith("@attribute") and (name := _CELL.search(line, len("@attribute"))):
            names.append(_unquote(name.group()))
        elif line.lower().startswith("@data"):
            in_data = True
    if not names or not rows:
        raise InputError(f"{source} is not an ARFF file: it needs @attribute lines, then @data and rows")
    return names, rows


def _cells(line: str, width: int, place: str) -> list[str]:
    if line.startswith("{"):
        raise InputError(f"{place}: sparse ARFF rows are not supported; save the file in the dense form")
    cells, previous = [], ","
    for token in _CELL_OR_COMMA.findall(line):
        if token.startswith("%"):
            break
        if token != ",":
            cells.append(_unquote(token))
        elif previous == ",":
            cells.append("?")
        previous = token
    if len(cells) != width:
        raise InputError(f"{place}: {len(cells)} values, but the header declares {width} attributes")
    return cells


def _unquote(token: str) -> str:
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", token[1:-1])
    return token
