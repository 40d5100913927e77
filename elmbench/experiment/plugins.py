"""Users' estimators: "file.py:Class", "package.module:Class", or an entry point. Loading one runs its code."""

import ast
import hashlib
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from functools import cache, reduce
from importlib import import_module, invalidate_caches, metadata
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from elmbench import __version__
from elmbench.data.digest import digest_values
from elmbench.errors import InputError, unknown
from elmbench.experiment.registry import METHODS

ENTRY_POINTS = "elmbench.methods"

_loaded: dict[tuple[str, str], ModuleType] = {}


@cache
def entry_points() -> dict[str, str]:
    """Installed packages' methods, as name: "module:Class". A built-in name cannot be taken over."""
    return {point.name: point.value for point in metadata.entry_points(group=ENTRY_POINTS) if point.name not in METHODS}


@dataclass(frozen=True)
class Plugin:
    """`module` is a dotted name or the path of a file, under `root`.

    `sources` holds it and the local modules that it imports, by their paths from `root`; it is empty for
    an installed package. `digest` changes when any of them, or such a package's version, does.
    """

    module: str
    attribute: str
    root: str
    digest: str
    sources: dict[str, bytes] = field(compare=False, repr=False)

    def load(self) -> Any:
        key = (f"{self.root}/{self.module}", self.digest)
        if key not in _loaded:
            with _importing_from(self.root):
                _loaded[key] = self._import()
        return reduce(getattr, self.attribute.split("."), _loaded[key])

    def _import(self) -> ModuleType:
        for name in self.sources:  # an earlier version, or another plug-in's module of the same name
            dotted = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            if dotted != "__main__" and not _is_installed(sys.modules.get(dotted)):
                sys.modules.pop(dotted, None)
        if not self.module.endswith(".py"):
            return import_module(self.module)
        module = sys.modules[f"_plugin_{self.digest}"] = ModuleType(f"_plugin_{self.digest}")
        module.__file__ = str(Path(self.root, self.module))
        exec(compile(self.sources[self.module], self.module, "exec", dont_inherit=True), module.__dict__)
        return module


def find_plugin(reference: str, folder: Path) -> Plugin:
    """Locate and import `reference`. Files and modules are looked for in `folder`, modules then here too."""
    module, _, attribute = reference.rpartition(":")
    if not module or not attribute:
        raise InputError(f'an estimator is "file.py:Class" or "package.module:Class", not {reference!r}')
    try:
        plugin = (
            _from_file(folder / module, attribute)
            if module.endswith(".py")
            else _from_module(module, attribute, folder)
        )
        try:
            plugin.load()
        except AttributeError as error:
            if error.name != attribute:
                raise
            classes = [name for name, value in vars(error.obj).items() if isinstance(value, type)]
            raise InputError(f"in {module}, " + unknown("class", attribute, classes)) from error
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot import {module}: {type(error).__name__}: {error}") from error
    return plugin


def _from_file(path: Path, attribute: str) -> Plugin:
    if not path.is_file():
        raise InputError(f"there is no file {path}; the path is relative to the config")
    path = path.resolve()
    return _local(path.name, attribute, path.parent, path)


def _from_module(module: str, attribute: str, folder: Path) -> Plugin:
    parts = module.split(".")
    for root in (folder.resolve(), Path.cwd()):
        if parts[0] != "elmbench" and (path := _module_file(root, parts)):
            return _local(module, attribute, root, path)
    with _importing_from(""):
        imported = import_module(module)
    path = Path(imported.__file__ or "").resolve()
    if parts[0] != "elmbench" and not _is_installed(imported):  # an editable install, or on PYTHONPATH
        return _local(module, attribute, path.parents[len(parts) - (path.stem != "__init__")], path)
    # A package installed again may keep its version, but not the list of its files' digests.
    records = [
        metadata.distribution(name).read_text("RECORD") or ""
        for name in metadata.packages_distributions().get(parts[0], ())
    ]
    listed = sorted(
        line for record in records for line in record.splitlines() if line.startswith(parts[0]) and "sha256" in line
    )
    content = hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None
    return Plugin(module, attribute, "", digest_values(listed, content, _own_versions()), {})


def _local(module: str, attribute: str, root: Path, path: Path) -> Plugin:
    found: dict[tuple[Path, Path], bytes] = {}
    parents = filter(None, (_module_file(root, parent.parts) for parent in path.relative_to(root).parents[:-1]))
    queue = [(root, file) for file in (path, *parents)]
    while queue:
        if (place := queue.pop()) not in found:
            found[place] = place[1].read_bytes()
            for parts in _imports(found[place], place[1].relative_to(place[0])):
                homes = (place[0], _editable_root(parts[0])) if parts[0] != "elmbench" else ()
                queue += [(home, file) for home in homes if home and (file := _module_file(home, parts))][:1]
    named = [(home, file.relative_to(home).as_posix(), content) for (home, file), content in found.items()]
    digests = sorted((name, hashlib.sha256(content).hexdigest()) for _, name, content in named)
    sources = {name: content for _, name, content in named}
    return Plugin(module, attribute, str(root), digest_values(digests, _own_versions()), sources)


def _editable_root(name: str) -> Path | None:
    """The folder that holds this top-level module, if it is importable and the user's own to edit."""
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):
        return None
    if not spec or not spec.has_location or _is_library(spec.origin):
        return None
    return Path(str(spec.origin)).resolve().parents[spec.submodule_search_locations is not None]


def _own_versions() -> object:
    """A plug-in may build on our estimators, so a change in theirs is a change in its results."""
    return __version__, {name: method.version for name, method in METHODS.items() if method.version > 1}


def _imports(content: bytes, path: Path) -> Iterator[list[str]]:
    """Every module that this source may import, with its parent packages; imports inside functions too."""
    for node in ast.walk(ast.parse(content, path.as_posix())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix: list[str] = []
            if isinstance(node, ast.ImportFrom):
                prefix = [
                    *(path.parts[: -node.level] if node.level else ()),
                    *filter(None, (node.module or "").split(".")),
                ]
            for alias in node.names:
                parts = [*prefix, *alias.name.split(".")]
                yield from (parts[:length] for length in range(1, len(parts) + 1))


def _module_file(root: Path, parts: list[str] | tuple[str, ...]) -> Path | None:
    candidates = (root.joinpath(*parts, "__init__.py"), root.joinpath(*parts[:-1], f"{parts[-1]}.py"))
    return next((path for path in candidates if path.is_file()), None)


def _is_installed(module: ModuleType | None) -> bool:
    return module is not None and _is_library(getattr(module, "__file__", None))


def _is_library(file: str | None) -> bool:
    return not file or "-packages" in file or Path(file).is_relative_to(sysconfig.get_path("stdlib"))


@contextmanager
def _importing_from(root: str) -> Iterator[None]:
    """`root` stays at the end of the path afterwards, for imports inside functions."""
    invalidate_caches()
    # Bytecode is trusted by its source's size and second, so a quick edit could go unnoticed.
    writes_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path[:0] = [root] * bool(root)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.dont_write_bytecode = writes_bytecode
        if root:
            sys.path[:] = [*(entry for entry in sys.path if entry != root), root]
