"""A file's bytes, unpacked within limits. The content tells the format, whatever the file is called."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from elmbench.errors import InputError

MAX_BYTES = 2 * 2**30
#: Beyond this size a file may unpack to at most this many times its own. Real tables stay below 50.
FREE_BYTES, MAX_RATIO = 128 * 2**20, 200

_STREAMS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}


def read_bytes(path: Path) -> tuple[bytes, bool]:
    """The content, out of gzip, bzip2, xz or a zip of one file, and whether that is what the disk holds.

    A workbook, which is a zip too, stays packed.
    """
    try:
        if not path.is_file():
            raise InputError(f"there is no file {path}")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 2**30} GiB")
        content = on_disk = path.read_bytes()
    except (OSError, ValueError) as error:
        raise error if isinstance(error, InputError) else InputError(f"cannot read {path}: {error}") from None
    limit = min(MAX_BYTES, max(FREE_BYTES, MAX_RATIO * len(content)))
    try:
        for magic, opener in _STREAMS.items():
            if content.startswith(magic) and (magic != b"BZh" or content[4:10] == b"1AY&SY"):
                content = _within(opener(BytesIO(content)), limit, path)
                break
        content = _unzipped(content, limit, path) if is_zip(content) else content
        return content, content is on_disk
    except InputError:
        raise
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} cannot be unpacked: {error}") from error


def is_zip(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def _unzipped(content: bytes, limit: int, path: Path, nested: bool = False) -> bytes:
    with zipfile.ZipFile(BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limit:
            raise _too_large(path, limit)
        if nested or "[Content_Types].xml" in archive.namelist():
            return content
        names = [
            n
            for n in archive.namelist()
            if not n.endswith("/") and not n.startswith("__MACOSX") and not Path(n).name.startswith(".")
        ]
        if len(names) != 1:
            raise InputError(f"{path} holds {len(names)} files; unpack the table, or save it as CSV or xlsx")
        inner = _within(archive.open(names[0]), limit, path)
    return _unzipped(inner, limit, path, nested=True) if is_zip(inner) else inner


def _within(stream: IO[bytes], limit: int, path: Path) -> bytes:
    chunks, size = [], 0
    with stream:
        while chunk := stream.read(2**22):
            if (size := size + len(chunk)) > limit:
                raise _too_large(path, limit)
            chunks.append(chunk)
    return b"".join(chunks)


def _too_large(path: Path, limit: int) -> InputError:
    return InputError(
        f"{path} unpacks to more than {limit // 2**20} MiB; the limit is {MAX_BYTES // 2**30} GiB, "
        f"and {MAX_RATIO} times the packed size beyond {FREE_BYTES // 2**20} MiB"
    )
