"""Files by SHA-256: from the cache, else `ELMBENCH_MIRROR`, else the catalogue's URLs."""

import hashlib
import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from urllib.parse import quote, urlsplit

import pooch
import requests
from filelock import FileLock

from elmbench.errors import InputError
from elmbench.files import write_atomically

#: Seconds to connect, and of silence once connected.
TIMEOUT = (3.0, 15.0)
ATTEMPTS = 2

log = logging.getLogger("elmbench")


@dataclass(frozen=True)
class RemoteFile:
    """`path` is the file's place in the cache and in a mirror."""

    path: str
    sha256: str
    urls: tuple[str, ...]

    def verified(self, content: bytes) -> bytes | None:
        """The content if its digest is right. One public mirror holds the same text with CRLF line ends."""
        for candidate in (content, content.replace(b"\r", b"")):
            if hashlib.sha256(candidate).hexdigest() == self.sha256:
                return candidate
        return None


def cache_folder() -> Path:
    return Path(os.environ.get("ELMBENCH_CACHE") or pooch.os_cache("elmbench")).expanduser()


def fetch(file: RemoteFile) -> bytes:
    """The file's verified bytes. Only verified bytes enter the cache."""
    path = cache_folder() / file.path
    try:
        if content := _cached(file, path):
            return content
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(cache_folder() / ".lock"):  # another process may be fetching the same file
            if content := _cached(file, path):
                return content
            if path.exists():
                log.warning("%s in the cache is corrupt; fetching it again", file.path)
            content = _from_any_source(file)
            write_atomically(path, content)
            return content
    except OSError as error:
        raise InputError(
            f"cannot use the data cache {cache_folder()}: {error.strerror}. Set ELMBENCH_CACHE to a writable folder."
        ) from error


def _cached(file: RemoteFile, path: Path) -> bytes | None:
    return file.verified(path.read_bytes()) if path.is_file() else None


def _offline() -> bool:
    return os.environ.get("ELMBENCH_OFFLINE", "").strip().lower() not in ("", "0", "false", "no")


def _sources(file: RemoteFile) -> Iterator[str | Path]:
    if mirror := os.environ.get("ELMBENCH_MIRROR"):
        is_url = mirror.startswith(("http://", "https://"))
        yield f"{mirror.rstrip('/')}/{quote(file.path)}" if is_url else Path(mirror).expanduser() / file.path
    if not _offline():
        yield from file.urls


def _from_any_source(file: RemoteFile) -> bytes:
    failures = []
    for source in _sources(file):
        try:
            if content := file.verified(source.read_bytes() if isinstance(source, Path) else _download(source)):
                return content
            failures.append(f"{source}: wrong SHA-256")
        except OSError as error:  # which the errors of requests derive from
            failures.append(f"{source}: {_reason(error)}")
    if _offline():
        failures.append("ELMBENCH_OFFLINE forbids downloading")
    raise InputError(
        f"cannot get the data file {file.path}:\n"
        + "".join(f"  {failure}\n" for failure in failures)
        + "Set ELMBENCH_MIRROR to a folder or URL that holds it, or put it in the cache, "
        f"{cache_folder()}. It is published at {', '.join(file.urls[:1])}. "
        "`elmbench run quick` needs no download."
    )


def _download(url: str) -> bytes:
    log.info("downloading %s from %s", url.rsplit("/", 1)[-1], urlsplit(url).hostname)
    attempts = ATTEMPTS
    while True:
        received = BytesIO()
        try:
            pooch.HTTPDownloader(timeout=TIMEOUT, chunk_size=65_536)(url, received, None)
            return received.getvalue()
        except requests.RequestException as error:
            attempts -= 1
            # Only a server that answered may do better next time; without a network, fail at once.
            cut_short = isinstance(error, requests.exceptions.ChunkedEncodingError)
            if not attempts or not (cut_short or (error.response is not None and error.response.status_code >= 500)):
                raise


def _reason(error: OSError) -> str:
    if isinstance(error, requests.HTTPError):
        return f"HTTP {error.response.status_code}"
    if isinstance(error, requests.Timeout):
        return "timed out"
    if isinstance(error, requests.RequestException):
        return "the connection failed"
    return str(error.strerror)
