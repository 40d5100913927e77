"""A model file: one line of JSON, the header, and then a compressed pickle."""

import hashlib
import json
import os
import pickle
import re
import zlib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, Literal

import cloudpickle
from pydantic import BaseModel

from elmbench.consent import LOCAL_CODE, require
from elmbench.data.tables.schema import Schema
from elmbench.data.task import Task
from elmbench.errors import InputError, listed
from elmbench.files import Place
from elmbench.fitted.unpickling import NotAllowedError, load_restricted, names_not_allowed
from elmbench.methods.plugins import Plugin
from elmbench.migrations.files import first_model_checksum
from elmbench.notices import log
from elmbench.writing.atomic import is_stream, write_atomically
from elmbench.writing.writer import Writer

#: A change to the header or to what the pickle holds needs a new number, and a step in `load` from the one before.
MODEL_FORMAT_VERSION = 2
_OPENING = b'{"format":"elmbench model"'
#: A quotation mark within a user's text is escaped, so only the header's own key matches.
_CHECKSUM = re.compile(rb'(?<=,"sha256":")[0-9a-f]*')


class Header(BaseModel):
    """`rows` counts the training rows, and `digest` is that of their targets. `packages` made the model."""

    format: Literal["elmbench model"] = "elmbench model"
    format_version: int = MODEL_FORMAT_VERSION
    method: str
    task: Task
    rows: int
    digest: str
    packages: dict[str, str | None]
    #: What the file has of the training data. Format version 1 did not say.
    holds: list[str] = []
    #: Of the whole file with this value left empty.
    sha256: str = ""
    table: Schema


def model_writer(overwrite: bool = False, inputs: Collection[Place] = ()) -> Writer:
    return Writer("fit", overwrite, list(inputs), is_model_file)


def check_local_code(plugin: Plugin | None, accept: Collection[str]) -> None:
    """A module that a plug-in imports may hold anything, such as a password."""
    if plugin and (others := plugin.imported_files):
        cause = f"the model file would hold the whole text of {listed(others, len(others))}, which the plug-in imports"
        require(LOCAL_CODE, accept, cause, "Move what the plug-in needs into its own file")


def save(
    path: Path, writer: Writer, header: Header, model: object, holds: Collection[str], plugin: Plugin | None
) -> None:
    """A plug-in's source files go into the file, so that it needs nothing beside it."""
    try:
        pickled = cloudpickle.dumps(model)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise InputError(f"{header.method} cannot be saved, since it cannot be pickled: {error}") from error
    source = asdict(plugin) | {"root": ""} if plugin and plugin.sources else None
    body = zlib.compress(pickle.dumps((source, pickled)))
    changes = {
        "format_version": MODEL_FORMAT_VERSION,
        "holds": sorted(holds),
        "sha256": "",
        "table": header.table.with_rounded_ranges(),
    }
    line = Header.model_validate(dict(header) | changes).model_dump_json().encode()
    sealed = _CHECKSUM.sub(_checksum(line, body).encode(), line, count=1)
    # Whoever may read such a file already was given that right knowingly.
    private = bool(holds) and not _says_it_holds_data(path)
    writer.write({path: sealed + b"\n" + body}, private)
    _tell(path, header, holds, private, needs_trust=bool(source or names_not_allowed(pickled)))


def _tell(path: Path, header: Header, holds: Collection[str], private: bool, needs_trust: bool) -> None:
    if holds:
        access = "; only you can read the file" if private and os.name == "posix" and not is_stream(path) else ""
        log.info("%s holds %s, which %s needs to predict%s", path, " and ".join(sorted(holds)), header.method, access)
    else:
        log.info("%s holds no training rows or targets", path)
    if needs_trust:
        log.info("opening it runs code that is not elmbench's, and so needs --trust")


def load(path: Path, trust: bool) -> tuple[Header, Any, Plugin | None]:
    """The second is a `Model`, or for a series a `Forecaster`. Without `trust`, no code from the file is run."""
    header, source, pickled = _read(path)
    if source and not trust:
        raise _untrusted(path, [f"the plug-in's file {name}" for name in source["sources"]], pickled)
    try:
        plugin = _restored(source) if source else None
        return header, pickle.loads(pickled) if trust else load_restricted(pickled), plugin
    except NotAllowedError as error:
        raise _untrusted(path, [str(error)], pickled) from None
    except ImportError as error:
        raise InputError(f"{path} holds a model of {header.method}, which needs a package: {error}") from error
    except Exception as error:  # a library's own objects may fail in any way under another version of it
        made_with = ", ".join(f"{package} {version}" for package, version in header.packages.items())
        raise InputError(f"{path} cannot be opened: {error!r}. It was made with {made_with}") from error


def _untrusted(path: Path, code: list[str], pickled: bytes) -> InputError:
    names = [re.sub(r"^_plugin_\w+\.", "its ", name) for name in dict.fromkeys([*code, *names_not_allowed(pickled)])]
    shown = ", ".join(name if name.isprintable() else ascii(name) for name in names)
    return InputError(
        f"opening {path} would run code that elmbench does not know: {shown}. "
        "If you trust the file's maker, add --trust (in Python, trust=True)"
    )


def is_model_file(path: Path) -> bool:
    """Whole or cut short."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(_OPENING)) == _OPENING
    return False


def _says_it_holds_data(path: Path) -> bool:
    if os.path.isfile(path) and is_model_file(path):
        with suppress(OSError, ValueError), path.open("rb") as file:
            return bool(json.loads(file.readline()).get("holds"))
    return False


def _checksum(line: bytes, body: bytes) -> str:
    return hashlib.sha256(_CHECKSUM.sub(b"", line, count=1) + b"\n" + body).hexdigest()


def _read(path: Path) -> tuple[Header, dict[str, Any] | None, bytes]:
    """The header, any plug-in's fields, and the model's pickle, once they are known to be whole."""
    try:
        line, _, body = path.read_bytes().partition(b"\n")
    except OSError as error:
        raise InputError(f"cannot read the model {path}: {error.strerror}") from error
    if not _OPENING.startswith(line[: len(_OPENING)]):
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
    if content.get("sha256") != (first_model_checksum(body) if version == 1 else _checksum(line, body)):
        raise damaged
    try:
        source, pickled = load_restricted(zlib.decompress(body))
        return Header.model_validate(content), source and asdict(Plugin(**source)), bytes(pickled)
    except NotAllowedError as error:  # elmbench puts only plain values here
        raise InputError(f"{path} is forged: it would run {str(error)!a}, and is refused even with --trust") from None
    except Exception as error:  # unpickling may raise anything
        raise damaged from error


def _restored(source: dict[str, Any]) -> Plugin:
    """Imports it, so that the pickle finds its classes."""
    root = Path(mkdtemp(dir=_sources_folder().name))
    write_atomically({root / name: content for name, content in source["sources"].items()})
    plugin = replace(Plugin(**source), root=str(root))
    plugin.load()
    return plugin


@cache
def _sources_folder() -> TemporaryDirectory[str]:
    """It lasts as long as the process, since a plug-in may import inside its functions."""
    return TemporaryDirectory(prefix="elmbench-")
