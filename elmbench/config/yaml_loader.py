"""Strict YAML that remembers its lines.

Scalars follow YAML 1.2. PyYAML alone reads `1e-3` as text, `010` as 8, `no` as False and `10:30` as 630,
lets a repeated key win silently, and expands aliases without bound. ruamel.yaml mends most of that, but turns the
name `2024_01` into a number and the class label `1.10` into `1.1`, and would need the same bounds around it.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from elmbench.errors import InputError
from elmbench.files import decode_text

MAX_BYTES = 256 * 1024
MAX_VALUES = 100_000
MAX_DEPTH = 30

Location = tuple[str | int, ...]

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?[0-9]{1,100}")
_FLOAT = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


class _Composer(yaml.BaseLoader):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        return "untagged"

    def fetch_flow_collection_start(self, token: Any) -> None:
        # The scanner's work grows with the square of the depth, so stop it before the tree is built.
        if self.flow_level > MAX_DEPTH:
            raise RecursionError
        super().fetch_flow_collection_start(token)


@dataclass
class Source:
    """Where a config came from, for messages: its file's name and the line of each key and list item."""

    name: str = "config"
    folder: Path = field(default_factory=Path)
    #: The files that it was read from: its own, and those of a run whose protocol it took.
    files: list[Path] = field(default_factory=list, kw_only=True)
    lines: dict[Location, int] = field(default_factory=dict)

    def error(self, location: Location, message: str) -> InputError:
        """An error at `location`, or at the nearest place above it that the file has."""
        while location and location not in self.lines:
            location = location[:-1]
        return self.error_at(self.lines.get(location), message)

    def error_at(self, line: int | None, message: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {message}" if line else f"{self.name}: {message}")


def load_yaml(path: Path) -> tuple[Any, Source]:
    source = Source(str(path), path.parent, files=[path])
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise source.error_at(None, f"cannot be read: {error.strerror}") from error
    if len(content) > MAX_BYTES:
        raise source.error_at(None, f"a config may have at most {MAX_BYTES // 1024} KiB")
    text = decode_text(content, source.name, "Save it as UTF-8.")[0].replace("\xa0", " ")  # as pasted from a web page
    return _parse(text, source), source


def parse_value(text: str, name: str) -> Any:
    """What a flag's value would be in a config. `name` is for messages."""
    return _parse(text, Source(name)) if text.strip() else text


def _parse(text: str, source: Source) -> Any:
    try:
        # PyYAML takes a tab before a line's end or a comment for indentation.
        root = yaml.compose(re.sub(r"(?m)(?<![ \t])[ \t]+(?=$|#)", " ", text), Loader=_Composer)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        problem = " ".join(filter(None, [error.context, error.problem]))
        hint = " (indent with spaces, not tabs)" if r"'\t'" in problem else ""
        raise source.error_at(mark.line + 1 if mark else None, f"not valid YAML: {problem}{hint}") from error
    except yaml.reader.ReaderError as error:
        raise source.error_at(text.count("\n", 0, error.position) + 1, "not a text file") from error
    except RecursionError as error:
        raise source.error_at(None, f"values may be nested at most {MAX_DEPTH} deep") from error
    except (ValueError, OverflowError) as error:  # an escape that is no character
        raise source.error_at(None, f"not valid YAML: {error}") from error
    if root is None:
        raise source.error_at(None, "the file is empty")
    source.lines[()] = root.start_mark.line + 1
    return _Builder(source).build(root, ())


class _Builder:
    def __init__(self, source: Source) -> None:
        self.source, self.count = source, 0

    def build(self, node: yaml.Node, location: Location, depth: int = 0) -> Any:
        self.count += 1
        if self.count > MAX_VALUES or depth > MAX_DEPTH:
            raise self._error(
                node, f"with aliases expanded, at most {MAX_VALUES:,} values, {MAX_DEPTH} deep, are allowed"
            )
        if node.tag != "untagged":
            raise self._error(node, "YAML tags (!name) are not supported")
        if isinstance(node, yaml.ScalarNode):
            return node.value if node.style else _plain_scalar(node.value)
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, location, depth)
        for index, item in enumerate(node.value):
            self.source.lines[(*location, index)] = item.start_mark.line + 1
        return [self.build(item, (*location, index), depth + 1) for index, item in enumerate(node.value)]

    def _mapping(self, node: yaml.MappingNode, location: Location, depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(key, "a key must be a plain name")
            if key.value in own:
                raise self._error(key, f"the key {key.value!r} is given twice")
            if key.value != "<<":
                self.source.lines[(*location, key.value)] = key.start_mark.line + 1
                own[key.value] = self.build(value, (*location, key.value), depth + 1)
                continue
            for other in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                if not isinstance(other, yaml.MappingNode):
                    raise self._error(key, "<< merges mappings only")
                merged = self.build(other, location, depth + 1) | merged
        return merged | own

    def _error(self, node: yaml.Node, message: str) -> InputError:
        return self.source.error_at(node.start_mark.line + 1, message)


def _plain_scalar(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    if text.lower().lstrip("+-") in (".inf", ".nan"):
        return float(text.replace(".", ""))
    return float(text) if _FLOAT.fullmatch(text) else text
