"""A model file: one line of JSON, the header, and then a compressed pickle.

Reading the header runs no code. Unpickling does, so only files that one trusts may be loaded.
"""

import hashlib
import json
import pickle
import zlib
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, Literal

import cloudpickle
from pydantic import BaseModel, ValidationError

from elmbench.data.tables.schema import Schema
from elmbench.data.task import Task
from elmbench.errors import InputError
from elmbench.files import write_atomically, write_together
from elmbench.methods.plugins import Plugin

#: A change to the header or to what the pickle holds needs a new number, and a step in `load` from the one before.
MODEL_FORMAT_VERSION = 1
_OPENING = b'{"format":"elmbench model"'


class Header(BaseModel):
    """`rows` counts the training rows, and `digest` is that of their targets. `packages` made the model."""

    format: Literal["elmbench model"] = "elmbench model"
    format_version: int = MODEL_FORMAT_VERSION
    method: str
    task: Task
    rows: int
    digest: str
    packages: dict[str, str | None]
    #: Of the bytes after the header.
    sha256: str = ""
    table: Schema


def save(path: Path, header: Header, model: object, plugin: Plugin | None) -> None:
    """A plug-in's source files go into the file, so that it needs nothing beside it."""
    try:
        pickled = cloudpickle.dumps(model)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise InputError(f"{header.method} cannot be saved, since it cannot be pickled: {error}") from error
    source = asdict(plugin) | {"root": ""} if plugin and plugin.sources else None
    body = zlib.compress(pickle.dumps((source, pickled)))
    sealed = header.model_copy(update={"sha256": hashlib.sha256(body).hexdigest()})
    write_atomically(path, sealed.model_dump_json().encode() + b"\n" + body)


def load(path: Path) -> tuple[Header, Any, Plugin | None]:
    """The second is a `Model`, or for a series its `Horizons`."""
    header, body = _read(path)
    source, pickled = pickle.loads(zlib.decompress(body))
    try:
        plugin = _restored(source) if source else None
        return header, pickle.loads(pickled), plugin
    except ImportError as error:
        raise InputError(f"{path} holds a model of {header.method}, which needs a package: {error}") from error
    except Exception as error:  # a library's own objects may fail in any way under another version of it
        made_with = ", ".join(f"{package} {version}" for package, version in header.packages.items())
        raise InputError(f"{path} cannot be opened: {error!r}. It was made with {made_with}") from error


def is_model_file(path: Path) -> bool:
    """Whole, or cut short anywhere."""
    with suppress(OSError), path.open("rb") as file:
        return _OPENING.startswith(file.read(len(_OPENING)))
    return False


def _read(path: Path) -> tuple[Header, bytes]:
    """The header, and the bytes after it, once they are known to be whole."""
    try:
        line, _, body = path.read_bytes().partition(b"\n")
    except OSError as error:
        raise InputError(f"cannot read the model {path}: {error.strerror}") from error
    if not is_model_file(path):
        raise InputError(f"{path} is no model file; `elmbench fit` writes one")
    damaged = InputError(f"{path} is cut short or damaged; copy it again, or fit the model again")
    try:
        content = json.loads(line)
        version = int(content["format_version"])
    except (ValueError, KeyError, TypeError) as error:
        raise damaged from error
    if version > MODEL_FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this elmbench reads up to {MODEL_FORMAT_VERSION}: upgrade it"
        )
    try:
        header = Header.model_validate(content)
    except ValidationError as error:
        raise damaged from error
    if hashlib.sha256(body).hexdigest() != header.sha256:
        raise damaged
    return header, body


def _restored(source: dict[str, Any]) -> Plugin:
    """Imports it, so that the pickle finds its classes."""
    root = Path(mkdtemp(dir=_sources_folder().name))
    write_together({root / name: content for name, content in source["sources"].items()})
    plugin = replace(Plugin(**source), root=str(root))
    plugin.load()
    return plugin


@cache
def _sources_folder() -> TemporaryDirectory[str]:
    """It lasts as long as the process, since a plug-in may import inside its functions."""
    return TemporaryDirectory(prefix="elmbench-")
