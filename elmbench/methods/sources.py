"""The user's own source files that a plug-in rests on, found by reading its import statements.

The standard library's modulefinder does the like, but fails on a folder without `__init__.py`, and does not see
editable installs.
"""

import ast
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path


def own_sources(root: Path, path: Path) -> list[tuple[str, bytes]]:
    """The file `path` under `root`, and each module of the user's that it may import, by their paths for import."""
    found: dict[tuple[Path, Path], bytes] = {}
    packages = (module_file(root, parent.parts) for parent in path.relative_to(root).parents[:-1])
    queue = [(root, file) for file in (path, *packages) if file]
    while queue:
        home, file = queue.pop()
        if (home, file) in found:
            continue
        found[home, file] = file.read_bytes()
        for parts in _imports(found[home, file], file.relative_to(home)):
            if parts[0] != "elmbench" and (place := _locate(parts, home)):
                queue.append(place)
    return [(file.relative_to(home).as_posix(), content) for (home, file), content in found.items()]


def imported_modules(sources: Iterable[tuple[str, bytes]]) -> set[str]:
    """The top-level names that these sources import, but for their own."""
    sources = list(sources)
    own = {Path(name).parts[0].removesuffix(".py") for name, _ in sources}
    return {parts[0] for name, content in sources for parts in _imports(content, Path(name))} - own


def module_file(root: Path, parts: Sequence[str]) -> Path | None:
    candidates = (root.joinpath(*parts, "__init__.py"), root.joinpath(*parts[:-1], f"{parts[-1]}.py"))
    return next((path for path in candidates if path.is_file()), None)


def is_library(file: str | None) -> bool:
    """Whether a module's file is Python's own or an installed package's, which nobody edits."""
    if not file:
        return True
    installed = {"site-packages", "dist-packages"} & set(Path(file).parts)
    return bool(installed) or Path(file).is_relative_to(sysconfig.get_path("stdlib"))


def _locate(parts: list[str], beside: Path) -> tuple[Path, Path] | None:
    """The folder from which this module is imported, and its file, if it is the user's own to edit."""
    for home in (beside, *_editable_roots(parts[0])):
        if file := module_file(home, parts):
            return home, file
    return None


def _editable_roots(name: str) -> list[Path]:
    """The folders on the import path that hold this top-level module or package, unless it is a library."""
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):
        return []
    if spec is None:
        return []
    places = list(spec.submodule_search_locations or ())
    if not places and spec.has_location:
        places = [str(spec.origin)]
    return [Path(place).resolve().parent for place in places if not is_library(place)]


def _imports(content: bytes, path: Path) -> Iterator[list[str]]:
    """Every module that this source may import, with its parent packages; imports inside functions too."""
    for node in ast.walk(ast.parse(content, path.as_posix())):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        prefix: list[str] = []
        if isinstance(node, ast.ImportFrom):
            if node.level:
                prefix += path.parts[: -node.level]
            if node.module:
                prefix += node.module.split(".")
        for alias in node.names:
            parts = [*prefix, *alias.name.split(".")]
            yield from (parts[:length] for length in range(1, len(parts) + 1))
