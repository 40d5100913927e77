"""A file's bytes, unpacked within limits."""

import bz2
import gzip
import lzma
import mmap
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import IO, Any

import numpy as np

from elmbench.errors import InputError

Content = bytes | mmap.mmap

MAX_BYTES = 2 * 2**30
#: A cell becomes a double.
_CELL_BYTES = 8
#: Beyond this size a file may unpack to at most this many times its own. Real tables stay below 50.
FREE_BYTES, MAX_RATIO = 128 * 2**20, 200
#: A larger file of plain text is mapped, not copied.
LARGE_BYTES = 8 * 2**20
#: The start of a file, in which its first lines and its header are looked for.
HEAD_BYTES = 4 * 2**20
_CHUNK_BYTES = 4 * 2**20

_STREAMS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}


def map_large_text(path: Path) -> mmap.mmap | None:
    """The file without a copy, if it is large and holds only lines of ASCII, so nothing to unpack or decode."""
    with suppress(OSError, ValueError):  # `read_bytes` says what is wrong
        if LARGE_BYTES < path.stat().st_size <= MAX_BYTES:
            with path.open("rb") as file:
                content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            # As signed numbers, both NUL and the bytes beyond ASCII are below 1.
            if np.frombuffer(content, np.int8).min() > 0 and b"\n" in content[:HEAD_BYTES]:
                return content
    return None


def read_bytes(path: Path) -> bytes:
    """The content, out of gzip, bzip2, xz or a zip of one file. Workbooks and .npz files stay packed."""
    try:
        if not path.is_file():
            raise InputError(f"there is no file {path}")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 2**30} GiB")
        content = path.read_bytes()
    except (OSError, ValueError) as error:
        raise error if isinstance(error, InputError) else InputError(f"cannot read {path}: {error}") from None
    limit = _limit(len(content))
    try:
        for magic, opener in _STREAMS.items():
            # A text can begin with "BZh" too, so bzip2 must also show the mark of its first block.
            if content.startswith(magic) and (magic != b"BZh" or content[4:10] == b"1AY&SY"):
                content = _within(opener(BytesIO(content)), limit, path)
                break
        return _unzipped(content, limit, path) if is_zip(content) else content
    except InputError:
        raise
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} cannot be unpacked: {error}") from error


def is_zip(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def is_npz(content: bytes) -> bool:
    """For content from `read_bytes`, which has opened any zip once."""
    return is_zip(content) and all(name.endswith(".npy") for name in zipfile.ZipFile(BytesIO(content)).namelist())


def check_cells(source: str, cells: int) -> None:
    if cells > MAX_BYTES // _CELL_BYTES:
        raise InputError(f"{source} has more than the limit of {MAX_BYTES // _CELL_BYTES:,} cells")


def check_sparse_cells(source: str, cells: int, n_bytes: int) -> None:
    """Writing out the zeros of a sparse file of `n_bytes` is unpacking, and has the same limit."""
    if cells > (limit := _limit(n_bytes) // _CELL_BYTES):
        raise InputError(f"{source} has {cells:,} cells with its zeros; the limit for a file of its size is {limit:,}")


def _limit(packed_bytes: int) -> int:
    return min(MAX_BYTES, max(FREE_BYTES, MAX_RATIO * packed_bytes))


def _unzipped(content: bytes, limit: int, path: Path, nested: bool = False) -> bytes:
    with zipfile.ZipFile(BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limit:
            raise _too_large(path, limit)
        if nested or "[Content_Types].xml" in archive.namelist() or is_npz(content):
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
        while chunk := stream.read(_CHUNK_BYTES):
            if (size := size + len(chunk)) > limit:
                raise _too_large(path, limit)
            chunks.append(chunk)
    return b"".join(chunks)


def _too_large(path: Path, limit: int) -> InputError:
    return InputError(
        f"{path} unpacks to more than {limit // 2**20} MiB; the limit is {MAX_BYTES // 2**30} GiB, "
        f"and {MAX_RATIO} times the packed size beyond {FREE_BYTES // 2**20} MiB"
    )
