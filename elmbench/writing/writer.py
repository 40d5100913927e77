"""The rules for what a command may replace."""

import errno
import os
import stat
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile

from elmbench.errors import InputError
from elmbench.files import Place
from elmbench.writing.atomic import Content, cannot_write, is_stream, real_path, write_atomically
from elmbench.writing.receipts import Receipts, digest_of

_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
#: The most bytes in a file's name on the common file systems.
_LONGEST_NAME = 255


@dataclass(frozen=True)
class Writer:
    """Writes the files of one `command`. It replaces that command's own earlier output, and with `overwrite` any file.

    It never replaces one of the command's `inputs`, nor a read-only file. Earlier output is recognised by the
    folder's `Receipts`, unless the files speak for themselves and `is_own` can tell.
    """

    command: str
    overwrite: bool = False
    inputs: Sequence[Place] = ()
    is_own: Callable[[Path], bool] | None = None

    def check_place(self, path: Path) -> None:
        """Refuse a path that not even `overwrite` allows."""
        self._check_file(path)
        if not is_stream(path):
            check_folder(real_path(path).parent, path)

    def check(self, path: Path, content: Content | None = None) -> None:
        """Refuse what `write` would. Call it before work that takes long."""
        self.check_place(path)
        target = real_path(path)
        self._check_owner(path, Receipts(target.parent, self.command), target.name, content)

    def write(self, files: Mapping[Path, Content], private: bool = False) -> None:
        """All of them or none. With `private`, only their owner can read them."""
        for path, content in files.items():
            self.check(path, content)
        for path, content in files.items():
            if not self.is_own and not is_stream(path):
                target = real_path(path)
                Receipts(target.parent, self.command).add({target.name: digest_of(content)})
        write_atomically(files, private)

    def check_within(self, folder: Path, names: Iterable[str]) -> None:
        """Refuse what `write_folder` would, for files of these names."""
        self._check_batch(folder, Receipts(folder, self.command), dict.fromkeys(names))

    def write_folder(self, folder: Path, batches: Iterable[Mapping[str, Content]], stamp: str = "") -> None:
        """Write files by their paths from `folder`, and remove the command's earlier ones that are not among them.

        Each batch is written whole or not at all. `is_current` recognises the `stamp`.
        """
        receipts = Receipts(folder, self.command)
        written: dict[str, str] = {}
        for files in batches:
            self._check_batch(folder, receipts, files)
            digests = {name: digest_of(content) for name, content in files.items()}
            receipts.add(digests)  # first, so that an interruption leaves no file unrecognised
            write_atomically({folder / name: content for name, content in files.items()})
            written |= digests
        if receipts.digests.keys() - written.keys():
            self._remove_outdated(folder, receipts, written)
        if written or receipts.digests:
            receipts.replace(written, stamp)

    def is_current(self, folder: Path, stamp: str) -> bool:
        receipts = Receipts(folder, self.command)
        is_settled = all(len(digests) == 1 and (folder / name).exists() for name, digests in receipts.digests.items())
        return receipts.stamps == {stamp} and is_settled

    def _check_batch(self, folder: Path, receipts: Receipts, files: Mapping[str, Content | None]) -> None:
        for parent, name in {real_path(folder / name).parent: name for name in files}.items():
            if not is_stream(folder / name):
                check_folder(parent, folder / name)
        for name, content in files.items():
            self._check_file(folder / name)
            self._check_owner(folder / name, receipts, name, content)

    def _remove_outdated(self, folder: Path, receipts: Receipts, written: Mapping[str, str]) -> None:
        """One that the user has changed or protected stays."""
        for path in folder.glob("*/*"):
            name = path.relative_to(folder).as_posix()
            if name in receipts.digests and name not in written and path.is_file():
                with suppress(InputError, OSError):
                    self._check_file(path)
                    if receipts.vouch_for(name, digest_of(path.read_bytes())):
                        path.unlink()

    def _check_file(self, path: Path) -> None:
        try:
            status = path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            raise cannot_write(path, error) from error
        if stat.S_ISDIR(status.st_mode):
            raise InputError(f"cannot write the file {path}: that is a folder")
        if stat.S_ISREG(status.st_mode) and (status.st_dev, status.st_ino) in self._input_files:
            raise InputError(f"cannot replace {path}, which this command reads; choose another path")
        if is_stream(path):
            return
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"cannot write {path}: it is neither a file nor a pipe")
        # root may write to any file, so the mode is asked too.
        if not status.st_mode & _WRITE_BITS or not os.access(path, os.W_OK):
            raise InputError(f"cannot replace {path}, which is read-only; choose another path")

    def _check_owner(self, path: Path, receipts: Receipts, name: str, content: Content | None) -> None:
        """Nothing is lost with an empty file, or with one that has the new `content` already."""
        if self.overwrite or is_stream(path) or not os.path.exists(path) or not os.path.getsize(path):
            return
        if self.is_own and self.is_own(path):
            return
        with suppress(OSError):
            found = digest_of(path.read_bytes())
            if receipts.vouch_for(name, found) or (content is not None and found == digest_of(content)):
                return
        if name in receipts.digests:
            cause = "it was changed after elmbench wrote it"
        else:
            cause = f"it is not recognised as earlier output of `elmbench {self.command}`"
        raise InputError(f"{path} is left as it is, since {cause}; choose another path, or replace it with --overwrite")

    @cached_property
    def _input_files(self) -> set[tuple[int, int]]:
        """By device and inode, which no link or spelling of a path hides."""
        found = [os.stat(path) for path in self.inputs if os.path.exists(path)]
        return {(status.st_dev, status.st_ino) for status in found}


def check_folder(folder: Path, path: Path) -> None:
    """Prove that `path` can be made in this folder, which need not exist yet. Nothing is left behind."""
    try:
        if any(len(os.fsencode(part)) > _LONGEST_NAME for part in path.parts):
            raise OSError(errno.ENAMETOOLONG, os.strerror(errno.ENAMETOOLONG))
        nearest = next(parent for parent in (folder, *folder.parents) if os.path.lexists(parent))
        TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise cannot_write(path, error) from error
