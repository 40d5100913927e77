"""Putting bytes into files, so that a crash or a full disk leaves the old file or the whole new one.

Nothing here asks whose file is replaced. That suits elmbench's own stores, such as the data cache.
"""

import os
import secrets
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from elmbench.errors import InputError

Content = str | bytes

#: These name a file that the caller has opened already, as by a shell's `>>`.
_OPEN_FILES = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")
_OWNER_ALONE, _ANYONE = 0o600, 0o666


def write_atomically(files: Mapping[Path, Content], private: bool = False) -> None:
    """No file is replaced until there has been room for all.

    A link is followed, a pipe is written into, and a file keeps its permissions. With `private`, only its owner's.
    """
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            if not is_stream(path):
                target = real_path(path)
                drafts[path] = target.with_name(f".{secrets.token_hex(6)}.tmp")
                _write_draft(drafts[path], target, as_bytes(content), private)
        for path, content in files.items():
            if path in drafts:
                os.replace(drafts[path], real_path(path))
                del drafts[path]
            else:
                with path.open("ab") as stream:
                    stream.write(as_bytes(content))
    except BrokenPipeError:  # its reader has had enough, which ends a command quietly
        raise
    except OSError as error:
        raise cannot_write(path, error) from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _write_draft(draft: Path, target: Path, content: bytes, private: bool) -> None:
    """It has its permissions before it has any content."""
    if not target.parent.is_dir():
        target.parent.mkdir(parents=True, exist_ok=True)
    earlier = target.stat() if target.exists() else None
    mode = stat.S_IMODE(earlier.st_mode) if earlier else _ANYONE
    if private:
        mode &= _OWNER_ALONE
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        if earlier:
            _take_owners(draft, earlier)
            with suppress(PermissionError):  # some file systems have no permissions
                draft.chmod(mode)  # the umask has no say here
        file.write(content)


def _take_owners(draft: Path, earlier: os.stat_result) -> None:
    """As far as this user may: anyone can give a file to a group of theirs, but only root to another user."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, -1, earlier.st_gid)
            os.chown(draft, earlier.st_uid, -1)


def is_stream(path: Path) -> bool:
    """Whether it is a pipe, a terminal or the like, which is written into and never replaced."""
    with suppress(OSError, ValueError):
        mode = path.stat().st_mode
        return stat.S_ISFIFO(mode) or stat.S_ISCHR(mode) or str(path).startswith(_OPEN_FILES)
    return False


def real_path(path: Path) -> Path:
    """Where its links lead, even if no file is there yet."""
    return Path(os.path.realpath(path))


def as_bytes(content: Content) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def cannot_write(path: Path, error: OSError) -> InputError:
    return InputError(f"cannot write {path}: {error.strerror}")
