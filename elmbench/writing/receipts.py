"""The list of the files that a command wrote into a folder, by which it recognises them later.

It is the hidden file `.elmbench-COMMAND`. Each line is a JSON pair: a file's name and the digest of its content.
"""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from elmbench.writing.atomic import Content, as_bytes, cannot_write, write_atomically

#: No file has this name. Its line holds the `stamp`.
_STAMP = ""
#: In place of the digests that releases up to 0.3.0 did not record.
_ANY = "any"
#: Their lists, by command. The first line is a stamp, which only a run's report had; the others are names.
_EARLIER_LISTS = {"report": ".report", "compare": ".report", "explain": ".explanation", "run": ".predictions"}


def digest_of(content: Content) -> str:
    """Whatever its line ends, which git changes on Windows."""
    return sha256(as_bytes(content).replace(b"\r\n", b"\n")).hexdigest()[:32]


class Receipts:
    """`digests` has, for each name, those of all contents that the command has written under it."""

    def __init__(self, folder: Path, command: str) -> None:
        self._path = folder / f".elmbench-{command}"
        self._earlier_list: Path | None = None
        self.digests: dict[str, set[str]] = {}
        if command in _EARLIER_LISTS:
            self._read_earlier_list(folder / _EARLIER_LISTS[command], has_stamp=command == "report")
        for line in _lines(self._path):
            with suppress(ValueError, TypeError):  # a damaged line vouches for nothing
                name, digest = json.loads(line)
                self.digests.setdefault(str(name), set()).add(digest)
        #: They stand for what the folder's files were made from.
        self.stamps = self.digests.pop(_STAMP, set())

    def _read_earlier_list(self, path: Path, has_stamp: bool) -> None:
        stamp, *names = _lines(path) or [""]
        if names and bool(stamp) == has_stamp:
            self._earlier_list = path
            self.digests = {name: {_ANY} for name in names}

    def vouch_for(self, name: str, digest: str) -> bool:
        return bool({digest, _ANY} & self.digests.get(name, set()))

    def add(self, digests: Mapping[str, str]) -> None:
        """Lines are appended, since several processes may write their predictions into one folder."""
        new = {name: digest for name, digest in digests.items() if digest not in self.digests.get(name, ())}
        if not new:
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("ab", buffering=0) as file:
                file.write(_text(new).encode())
        except OSError as error:
            raise cannot_write(self._path, error) from error

    def replace(self, digests: Mapping[str, str], stamp: str) -> None:
        write_atomically({self._path: _text({_STAMP: stamp, **digests})})
        if self._earlier_list:
            self._earlier_list.unlink(missing_ok=True)


def _lines(path: Path) -> list[str]:
    with suppress(OSError):
        if os.path.isfile(path):
            return path.read_text(encoding="utf-8", errors="ignore").splitlines()
    return []


def _text(digests: Mapping[str, str]) -> str:
    return "".join(json.dumps(pair) + "\n" for pair in digests.items())
