"""Users' estimators: "file.py:Class", "package.module:Class", or an entry point. Loading one runs its code."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass, field
from functools import cache, reduce
from importlib import import_module, invalidate_caches, metadata
from inspect import isclass, isfunction
from pathlib import Path
from types import ModuleType
from typing import Any

from elmbench.data.digest import digest_values
from elmbench.errors import InputError, unknown
from elmbench.methods.libraries import library_versions
from elmbench.methods.registry import METHODS, latest_versions
from elmbench.methods.sources import imported_modules, is_library, module_file, own_sources
from elmbench.notices import log
from elmbench.solvers.openmp import openmp_threads

ENTRY_POINTS = "elmbench.methods"

_loaded: dict[tuple[str, str], ModuleType] = {}


@cache
def entry_points() -> dict[str, str]:
    """Installed packages' methods, as name: "module:Class". A built-in method's name cannot be taken over."""
    points = {point.name: point.value for point in metadata.entry_points(group=ENTRY_POINTS)}
    for name in points.keys() & METHODS.keys():
        log.warning(
            "%s is built in; to run the installed method of that name, write `estimator: %s`", name, points[name]
        )
    return {name: reference for name, reference in points.items() if name not in METHODS}


@dataclass(frozen=True)
class Plugin:
    """`module` is a dotted name or the path of a file, under `root`.

    `sources` holds it and the local modules that it imports, by their paths from `root`; it is empty for
    an installed package. `digest` changes when any of them does, or the version of a library behind them.
    """

    module: str
    attribute: str
    root: str
    digest: str
    sources: dict[str, bytes] = field(compare=False, repr=False)

    @property
    def paths(self) -> list[Path]:
        return [Path(self.root, name) for name in self.sources]

    @property
    def imported_files(self) -> list[str]:
        """The `sources` beside its own file, but for empty ones."""
        return [
            name for name, text in self.sources.items() if text.strip() and self.module not in (name, _dotted(name))
        ]

    def load(self) -> Any:
        key = (f"{self.root}/{self.module}", self.digest)
        if key not in _loaded:
            with _importing_from(self.root):
                _loaded[key] = self._import()
        return reduce(getattr, self.attribute.split("."), _loaded[key])

    def _import(self) -> ModuleType:
        for name in self.sources:  # an earlier version, or another plug-in's module of the same name
            dotted = _dotted(name)
            if dotted != "__main__" and not _is_installed(sys.modules.get(dotted)):
                sys.modules.pop(dotted, None)
                # A package without __init__.py is not among the sources, and would still hand out the old module.
                package, _, attribute = dotted.rpartition(".")
                if package in sys.modules:
                    vars(sys.modules[package]).pop(attribute, None)
        if not self.module.endswith(".py"):
            return import_module(self.module)
        module = sys.modules[f"_plugin_{self.digest}"] = ModuleType(f"_plugin_{self.digest}")
        module.__file__ = str(Path(self.root, self.module))
        exec(compile(self.sources[self.module], self.module, "exec", dont_inherit=True), module.__dict__)
        return module


@contextmanager
def running(plugin: object) -> Iterator[None]:
    """What an estimator prints goes to standard error, and what a plug-in imports comes from its own folder.

    Two models in one process may each have a module of the same name. Without a plug-in, OpenMP has one thread, as
    it has in a run.
    """
    root, sources = (plugin.root, plugin.sources) if isinstance(plugin, Plugin) else ("", {})
    for name in map(_dotted, sources):
        module = sys.modules.get(name)
        if (
            module
            and name != "__main__"
            and not _is_installed(module)
            and not str(module.__file__).startswith(root + os.sep)
        ):
            del sys.modules[name]
    with (
        _importing_from(root) if isinstance(plugin, Plugin) else redirect_stdout(sys.stderr),
        nullcontext() if plugin else openmp_threads(1),
    ):
        yield


def _dotted(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def find_plugin(reference: str, folder: Path, kind: str = "class") -> Plugin:
    """Locate and import a class or a function. Files and modules are looked for in `folder`, modules then here too."""
    module, _, attribute = reference.rpartition(":")
    if not module or not attribute:
        subject, example, more = ("an estimator", "Class", ' or "file.m"') if kind == "class" else ("it", kind, "")
        raise InputError(f'{subject} is "file.py:{example}" or "package.module:{example}"{more}, not {reference!r}')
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
            is_one = isclass if kind == "class" else isfunction
            others = [name for name, value in vars(error.obj).items() if is_one(value)]
            raise InputError(f"in {module}, " + unknown(kind, attribute, others)) from error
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
        if parts[0] != "elmbench" and (path := module_file(root, parts)):
            return _local(module, attribute, root, path)
    with _importing_from(""):
        imported = import_module(module)
    path = Path(imported.__file__ or "").resolve()
    if parts[0] != "elmbench" and not _is_installed(imported):  # an editable install, or on PYTHONPATH
        depth = len(parts) if path.stem == "__init__" else len(parts) - 1
        return _local(module, attribute, path.parents[depth], path)
    # A package installed again may keep its version, but not the list of its files' digests.
    records = [
        metadata.distribution(name).read_text("RECORD") or ""
        for name in metadata.packages_distributions().get(parts[0], ())
    ]
    listed = sorted(
        line for record in records for line in record.splitlines() if line.startswith(parts[0]) and "sha256" in line
    )
    content = hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None
    builds_on_ours = parts[0] != "sklearn"
    digest = digest_values(listed, content, own_versions(builds_on_ours), *library_versions([module]))
    return Plugin(module, attribute, "", digest, {})


def _local(module: str, attribute: str, root: Path, path: Path) -> Plugin:
    sources = own_sources(root, path)
    digests = sorted((name, hashlib.sha256(content).hexdigest()) for name, content in sources)
    builds_on_ours = any(b"elmbench" in content for _, content in sources)
    digest = digest_values(digests, own_versions(builds_on_ours), *library_versions(imported_modules(sources)))
    return Plugin(module, attribute, str(root), digest, dict(sources))


def own_versions(builds_on_ours: bool = True) -> object:
    """For a plug-in that may build on our estimators, a change in theirs is a change in its results."""
    return latest_versions() if builds_on_ours else {}


def _is_installed(module: ModuleType | None) -> bool:
    return module is not None and is_library(getattr(module, "__file__", None))


@contextmanager
def _importing_from(root: str) -> Iterator[None]:
    """`root` stays at the end of the path afterwards, for imports inside functions."""
    invalidate_caches()
    # Bytecode is trusted by its source's size and second, so a quick edit could go unnoticed.
    writes_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    if root:
        sys.path.insert(0, root)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.dont_write_bytecode = writes_bytecode
        if root:
            sys.path[:] = [*(entry for entry in sys.path if entry != root), root]
