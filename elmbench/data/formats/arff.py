"""A reader for Weka's ARFF files, dense or sparse, and for KEEL's dialect of them.

SciPy's reads neither sparse rows nor KEEL, fails on rows split by spaces, and drops surplus cells silently.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from elmbench.errors import InputError, unknown

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
#: A value, a mark, or a comment. A percent sign that ends a value is a part of it.
_TOKEN = re.compile(rf"{_QUOTED}|[^\s,%{{}}]+(?:%(?=,|$))?|[,{{}}]|%.*")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_NUMERIC = ("numeric", "real", "integer")
_RANGE = re.compile(r"^\w+\s*\[.*,.*\]")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}
_MISSING = ("?", "<null>")


class Attribute(NamedTuple):
    """A nominal one has `values`, and one that is not numeric either holds any text. KEEL gives a number's range."""

    name: str
    is_numeric: bool
    values: tuple[str, ...] | None
    has_range: bool


@dataclass
class Arff:
    """`lines` are the rows of data, each after its line's number. Only KEEL lists `inputs` and `outputs`."""

    source: str
    attributes: list[Attribute] = field(default_factory=list)
    inputs: list[int] = field(default_factory=list)
    outputs: list[int] = field(default_factory=list)
    lines: list[tuple[int, str]] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    @property
    def is_keel(self) -> bool:
        return bool(self.inputs or self.outputs or any(attribute.has_range for attribute in self.attributes))

    def rows(self) -> Iterator[list[str | None]]:
        """Each row's cells, with None for a missing value. What a sparse row omits is 0, or a nominal's first value."""
        omitted: list[str | None] = [(attribute.values or ("0",))[0] for attribute in self.attributes]
        for number, line in self.lines:
            tokens, place = _tokens(line), f"{self.source}, line {number}"
            if "{" in tokens[1:]:
                raise InputError(f"{place}: the row has a weight in braces, which a run cannot use; remove the weights")
            cells = _sparse(tokens, omitted, place) if tokens[0] == "{" else _dense(tokens)
            if len(cells) != len(omitted):
                raise InputError(f"{place}: {len(cells)} values, but the header declares {len(omitted)} attributes")
            yield cells


def parse_arff(text: str, source: str) -> Arff:
    arff = Arff(source)
    stripped = enumerate(map(str.strip, text.split("\n")), 1)
    lines = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    for number, line in lines:
        keyword = line.split()[0].lower()
        if declared := _ATTRIBUTE.match(line):
            arff.attributes.append(_attribute(*declared.groups()))
        elif keyword in ("@input", "@inputs", "@output", "@outputs"):
            listed = arff.inputs if keyword.startswith("@in") else arff.outputs
            for name in _listed(line[len(keyword) :]):
                if name not in arff.names:
                    raise InputError(f"{source}, line {number}: {unknown('attribute', name, arff.names)}")
                listed.append(arff.names.index(name))
        elif keyword.startswith("@data"):
            arff.lines = list(lines)
    if not arff.attributes or not arff.lines:
        raise InputError(f"{source} is not an ARFF file: it needs @attribute lines, then @data and rows")
    return arff


def _attribute(name: str, kind: str) -> Attribute:
    values = tuple(_listed(kind)) if kind.startswith("{") else None
    return Attribute(_unquoted(name), kind.lower().startswith(_NUMERIC), values, bool(_RANGE.search(kind)))


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if not token.startswith("%")]


def _listed(text: str) -> list[str]:
    return [_unquoted(token) for token in _tokens(text) if token not in (",", "{", "}")]


def _dense(tokens: list[str]) -> list[str | None]:
    """Cells are split by commas or white space. Between two commas is a missing value."""
    pairs = zip([",", *tokens], tokens, strict=False)
    return [None if token == "," else _cell(token) for previous, token in pairs if token != "," or previous == ","]


def _sparse(tokens: list[str], omitted: list[str | None], place: str) -> list[str | None]:
    cells, entries = list(omitted), [token for token in tokens[1:-1] if token != ","]
    if tokens[-1] != "}" or len(entries) % 2:
        raise InputError(f"{place}: a sparse row is written as {{index value, index value}}")
    for index, value in zip(entries[::2], entries[1::2], strict=True):
        if not re.fullmatch(r"[0-9]{1,9}", index) or int(index) >= len(cells):
            raise InputError(f"{place}: {index:.20} is not an index from 0 to {len(cells) - 1}")
        cells[int(index)] = _cell(value)
    return cells


def _cell(token: str) -> str | None:
    return None if token in _MISSING else _unquoted(token)


def _unquoted(token: str) -> str:
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])
    return token
