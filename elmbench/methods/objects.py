"""Estimators that are handed over as objects, as from a notebook."""

import hashlib
import inspect
import pickle
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
from sklearn.base import clone

from elmbench.data.digest import describe, digest_values
from elmbench.errors import InputError
from elmbench.methods.libraries import library_versions
from elmbench.methods.plugins import own_versions
from elmbench.methods.sources import is_library, own_sources


@dataclass(frozen=True)
class Template:
    """Makes fresh copies of an estimator, as its class would. The seed goes to every `random_state` that is None."""

    estimator: Any

    def settings(self) -> dict[str, Any]:
        """The estimator's parameters, and those of its parts."""
        estimator = self.estimator
        return dict(estimator.get_params() if hasattr(estimator, "get_params") else getattr(estimator, "__dict__", {}))

    def __call__(self, random_state: int | None = None, **params: Any) -> Any:
        copy = clone(self.estimator, safe=False)
        if not hasattr(copy, "get_params"):
            if unknown := [key for key in params if not hasattr(copy, key)]:
                raise ValueError(f"{type(copy).__name__} has no parameter {unknown[0]!r}")
            vars(copy).update(params)
            if getattr(copy, "random_state", 0) is None:
                copy.random_state = random_state
            return copy
        settings = copy.set_params(**params).get_params()
        unseeded = [key for key, value in settings.items() if key.split("__")[-1] == "random_state" and value is None]
        return copy.set_params(**dict.fromkeys(unseeded, random_state))


@dataclass(frozen=True)
class ObjectPlugin:
    """A class or a `Template`. `digest` changes with its parameters, its code, and the user's code that it names."""

    factory: Any
    digest: str

    def load(self) -> Any:
        return self.factory

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker cannot import what a notebook defines, so it travels by value.
        return _restore, (cloudpickle.dumps(self.factory), self.digest)


def _restore(pickled: bytes, digest: str) -> ObjectPlugin:
    return ObjectPlugin(pickle.loads(pickled), digest)


def object_plugin(estimator: Any) -> ObjectPlugin:
    factory = estimator if isinstance(estimator, type) else Template(estimator)
    try:
        cloudpickle.dumps(factory)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(f"it cannot be sent to a worker process: {error}") from error
    return ObjectPlugin(factory, digest_values(_content(estimator, set()), own_versions()))


def _content(value: Any, seen: set[int]) -> object:
    """What decides how `value` behaves, as JSON-like values. Pickles will not do, as they differ between processes."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, list | tuple):
        return [_content(item, seen) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(digest_values(_content(item, set(seen))) for item in value)
    if isinstance(value, Mapping):
        return [[repr(key), _content(item, seen)] for key, item in value.items()]
    if isinstance(value, CodeType):
        return [value.co_code.hex(), value.co_names, _content(value.co_consts, seen)]
    if isinstance(value, staticmethod | classmethod | property):
        return _content(value.fget if isinstance(value, property) else value.__func__, seen)
    if isinstance(value, type | FunctionType | ModuleType):
        return _definition(value, seen)
    if hasattr(value, "get_params"):
        return [_content(type(value), seen), _content(value.get_params(deep=False), seen)]
    if _is_users(type(value)) and hasattr(value, "__dict__") and id(value) not in seen:
        return [_content(type(value), seen), _content(vars(value), seen | {id(value)})]
    return describe(value)


def _definition(value: type | FunctionType | ModuleType, seen: set[int]) -> object:
    name = getattr(value, "__qualname__", value.__name__)
    if id(value) in seen or not _is_users(value):
        module = getattr(value, "__module__", None)
        return [module, name, *([] if _is_users(value) else library_versions([module or name]))]
    seen.add(id(value))
    if isinstance(value, ModuleType):
        return _module_sources(value)
    if isinstance(value, type):
        # Python and its libraries keep bookkeeping in a class, under names that start with two underscores or "_abc".
        members = {
            key: member
            for key, member in vars(value).items()
            if isinstance(member, FunctionType) or not key.startswith(("__", "_abc"))
        }
        return [name, _content(value.__bases__, seen), _content(members, seen)]
    named = {key: value.__globals__[key] for key in sorted(_names(value.__code__)) if key in value.__globals__}
    enclosed = inspect.getclosurevars(value).nonlocals
    return _content([value.__code__, value.__defaults__, value.__kwdefaults__, named, enclosed], seen)


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _module_sources(module: ModuleType) -> object:
    path = Path(getattr(module, "__file__", None) or "")
    if path.suffix != ".py" or not path.is_file():
        return module.__name__
    depth = module.__name__.count(".") + 1 if path.stem == "__init__" else module.__name__.count(".")
    return sorted(hashlib.sha256(content).hexdigest() for _, content in own_sources(path.parents[depth], path))


def _is_users(value: type | FunctionType | ModuleType) -> bool:
    name = value.__name__ if isinstance(value, ModuleType) else value.__module__ or "__main__"
    if name == "__main__" or name not in sys.modules:
        return True
    return name.partition(".")[0] != "elmbench" and not is_library(getattr(sys.modules[name], "__file__", None))
