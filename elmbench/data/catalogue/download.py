"""Files by SHA-256: from the cache, else `ELMBENCH_MIRROR`, else the catalogue's URLs."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, urlsplit

import requests
from filelock import FileLock
from platformdirs import user_cache_dir
from requests.adapters import HTTPAdapter
from urllib3.exceptions import InvalidHeader, ReadTimeoutError
from urllib3.util import Retry

from elmbench.errors import InputError
from elmbench.notices import log
from elmbench.writing.atomic import write_atomically

#: Seconds to connect, and of silence once connected.
TIMEOUT = (3.0, 15.0)
#: Further requests for one URL, after a busy server or a dropped connection.
RETRIES = 3
#: Without a Retry-After, the retries wait 0, 2 and 4 times this many seconds.
BACKOFF = 0.5
#: The longest Retry-After that is waited for, in seconds.
MAX_WAIT = 20
_BUSY = (429, 500, 502, 503, 504)
#: These are asked last for the rest of the process, or until they deliver: the authors' splits are 440 files.
_failing_hosts: set[str | None] = set()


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
    return Path(os.environ.get("ELMBENCH_CACHE") or user_cache_dir("elmbench")).expanduser()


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
            write_atomically({path: content})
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
    unreachable = set()
    sources = list(_sources(file))
    while sources:
        source = min(sources, key=lambda source: _host(source) in _failing_hosts)  # the first of the best
        sources.remove(source)
        if _host(source) in unreachable:
            continue
        try:
            if content := file.verified(source.read_bytes() if isinstance(source, Path) else _download(source)):
                _failing_hosts.discard(_host(source))
                return content
            failures.append(f"{source}: wrong SHA-256")
        except OSError as error:  # which the errors of requests derive from
            failures.append(f"{source}: {_reason(error)}")
            if isinstance(error, requests.ConnectionError | requests.Timeout):
                unreachable.add(_host(source))
            if _is_the_hosts_fault(error):
                _failing_hosts.add(_host(source))
    if _offline():
        failures.append("ELMBENCH_OFFLINE forbids downloading")
    raise InputError(
        f"cannot get the data file {file.path}:\n"
        + "".join(f"  {failure}\n" for failure in failures)
        + "Set ELMBENCH_MIRROR to a folder or URL that holds it, or put it in the cache, "
        f"{cache_folder()}. It is published at {', '.join(file.urls[:1])}. "
        "`elmbench run quick` needs no download."
    )


def _host(source: str | Path) -> str | None:
    return None if isinstance(source, Path) else urlsplit(source).netloc


def _is_the_hosts_fault(error: OSError) -> bool:
    """A 404, say, tells nothing about the host's other files."""
    if isinstance(error, requests.HTTPError):
        return error.response.status_code in _BUSY
    return isinstance(error, requests.RequestException)


class _BoundedRetry(Retry):
    """Gives up where another host is the better bet: after silence, or when asked to wait for long."""

    def parse_retry_after(self, retry_after: str) -> float:
        try:
            return super().parse_retry_after(retry_after)
        except (InvalidHeader, ValueError):
            return 0.0

    def increment(self, *arguments: Any, **details: Any) -> Self:
        error, response = details.get("error"), details.get("response")
        if isinstance(error, ReadTimeoutError):
            raise error
        if response is not None and (self.get_retry_after(response) or 0) > MAX_WAIT:
            return Retry.increment(self.new(total=0), *arguments, **details)
        return super().increment(*arguments, **details)


def _download(url: str) -> bytes:
    log.info("downloading %s from %s", url.rsplit("/", 1)[-1], urlsplit(url).hostname)
    # A connection that cannot be made is not tried again, so that without a network this fails at once.
    retry: Retry = _BoundedRetry(
        total=RETRIES, connect=0, other=0, status_forcelist=_BUSY, backoff_factor=BACKOFF, raise_on_status=False
    )
    while True:
        with requests.Session() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, HTTPAdapter(max_retries=retry))
            response = session.get(url, timeout=TIMEOUT, stream=True)
            response.raise_for_status()
            try:
                return bytes(response.content)
            except requests.exceptions.ChunkedEncodingError:
                # Retry's own work ends with the headers, so a body that is cut short is charged to it here.
                retry = response.raw.retries
                if not retry.total:
                    raise
                retry = retry.increment("GET", url)
                retry.sleep()


def _reason(error: OSError) -> str:
    if isinstance(error, requests.HTTPError):
        return f"HTTP {error.response.status_code}"
    if isinstance(error, requests.Timeout):
        return "timed out"
    if isinstance(error, requests.RequestException):
        return "the connection failed"
    return str(error.strerror)
