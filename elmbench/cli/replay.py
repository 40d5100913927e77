"""Showing a finished run again without planning it, which would mostly be spent importing scikit-learn.

A run leaves a note of what it showed. The note holds while the command, the config, the installed packages and every
file in the run's folder are as they were. Users' files and plug-ins are not watched, so their runs leave none.
"""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from elmbench.errors import InputError
from elmbench.files import shipped
from elmbench.report.table import Cell, Table
from elmbench.writing.atomic import write_atomically

_NOTE = ".shown"


def remember(folder: Path, command: dict[str, Any], notices: Sequence[str], items: Sequence[object]) -> None:
    shown = [asdict(replace(item, for_print=None)) if isinstance(item, Table) else str(item) for item in items]
    with suppress(InputError, OSError):
        note = {"stamp": _stamp(folder, command), "notices": notices, "shown": shown}
        write_atomically({folder / _NOTE: json.dumps(note, default=float)})


def recall(out: Path | None, command: dict[str, Any]) -> tuple[list[str], list[str | Table]] | None:
    """The notices and the output of this very command, if nothing has changed since."""
    for path in [out / _NOTE] if out else Path("results", "runs").glob(f"*/{_NOTE}"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            note = json.loads(path.read_bytes())
            if note["stamp"] == _stamp(path.parent, command):
                return note["notices"], [item if isinstance(item, str) else _table(item) for item in note["shown"]]
    return None


def _table(fields: dict[str, Any]) -> Table:
    return replace(Table(**fields), rows=[[Cell(**cell) for cell in row] for row in fields["rows"]])


def _stamp(folder: Path, command: dict[str, Any]) -> str:
    config = Path(command["config"])
    watched = [
        folder,
        Path(__file__).parents[1],
        shipped("configs"),
        shipped("datasets"),
        shipped("results", "published"),
    ]
    # An installed package has a folder whose name holds its version.
    packages = [sorted(path.name for path in Path(entry).glob("*.dist-info")) for entry in sys.path]
    state = [str(folder), command, config.read_bytes() if config.is_file() else None, packages]
    return sha256(repr([state, [list(_files(root)) for root in watched]]).encode()).hexdigest()


def _files(root: Path) -> Iterator[tuple[str, int, int, int]]:
    """Each file's path, size and times of change."""
    for parent, folders, names in os.walk(root):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(set(names) - {_NOTE}):
            status = os.stat(path := os.path.join(parent, name))
            yield path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
