"""Which files of predictions were scored as another method's, and have not been written since."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from elmbench.errors import InputError
from elmbench.writing.atomic import write_atomically

_FILE = ".elmbench-scored"


class ScoredFiles:
    """The record in a folder of predictions. Two methods may predict alike, so a file's time tells, not its content."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / _FILE
        self._methods: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):
            self._methods = dict(json.loads(self._path.read_bytes()))

    def method_of(self, file: Path) -> str | None:
        return self._methods.get(_stamp(file))

    def record(self, files: Iterable[Path], method: str) -> None:
        present = set(map(_stamp, self._path.parent.iterdir()))
        methods = {stamp: name for stamp, name in self._methods.items() if stamp in present}
        with suppress(InputError):  # a read-only folder holds no later predictions either
            write_atomically({self._path: json.dumps(methods | dict.fromkeys(map(_stamp, files), method))})


def _stamp(file: Path) -> str:
    with suppress(OSError):
        status = file.stat()
        return f"{file.name} {status.st_size} {status.st_mtime_ns}"
    return file.name
