import hashlib
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from elmbench.data import download
from elmbench.data.download import RemoteFile, cache_folder, fetch
from elmbench.errors import InputError

CONTENT = b"1,2,3\n" * 1000
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    """The first part of the path says how to behave."""

    def do_GET(self):
        kind = self.path.split("/")[1]
        self.server.requests.append(kind)
        if kind in ("502", "404") or (kind == "flaky" and self.server.requests.count(kind) == 1):
            self.send_error(404 if kind == "404" else 502)
            return
        time.sleep({"stall": 0.6, "slow": 0.3}.get(kind, 0))
        if kind == "stall":
            return
        body = {"html": b"<html>Sign in</html>", "crlf": CONTENT.replace(b"\n", b"\r\n")}.get(kind, CONTENT)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if kind == "half" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("ELMBENCH_OFFLINE")  # every URL below is on loopback
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "TIMEOUT", (2, 0.4))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        server.file = lambda *kinds: RemoteFile("x.csv", SHA256, tuple(f"{server.url}/{kind}/x.csv" for kind in kinds))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(("kind", "requests"), [("good", 1), ("crlf", 1), ("flaky", 2)])
def test_a_file_is_downloaded_once(server, kind, requests):
    assert fetch(server.file(kind)) == fetch(server.file(kind)) == CONTENT
    assert len(server.requests) == requests


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        ("502", "HTTP 502"),
        ("404", "HTTP 404"),
        ("stall", "timed out"),
        ("html", "wrong SHA-256"),
        ("half", "connection failed"),
    ],
)
def test_a_bad_server_gives_way_to_the_next(server, kind, reason):
    with pytest.raises(InputError, match=rf"(?s){reason}.*ELMBENCH_MIRROR.*quick"):
        fetch(server.file(kind))
    assert 1 <= len(server.requests) <= download.ATTEMPTS
    assert not list(cache_folder().glob("*x.csv*"))
    assert fetch(server.file(kind, "good")) == CONTENT


def test_the_mirror_comes_first_and_offline_forbids_the_rest(server, monkeypatch, tmp_path):
    monkeypatch.setenv("ELMBENCH_OFFLINE", "1")
    with pytest.raises(InputError, match="ELMBENCH_OFFLINE"):
        fetch(server.file("good"))
    monkeypatch.setenv("ELMBENCH_MIRROR", f"{server.url}/mirror/")
    assert fetch(server.file("good")) == CONTENT
    monkeypatch.delenv("ELMBENCH_OFFLINE")
    (cache_folder() / "x.csv").rename(tmp_path / "x.csv")
    monkeypatch.setenv("ELMBENCH_MIRROR", str(tmp_path))
    assert fetch(server.file("good")) == CONTENT
    assert server.requests == ["mirror"]


def test_a_corrupt_cache_is_named_and_mended(server, caplog):
    fetch(server.file("good"))
    (cache_folder() / "x.csv").write_bytes(CONTENT[:10])
    assert fetch(server.file("good")) == (cache_folder() / "x.csv").read_bytes() == CONTENT
    assert "x.csv in the cache is corrupt" in caplog.text


def test_two_processes_share_an_empty_cache(server):
    code = f"from elmbench.data.download import *; assert len(fetch({server.file('slow')!r})) == {len(CONTENT)}"
    processes = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(2)]
    assert [process.wait(60) for process in processes] == [0, 0]
    assert server.requests == ["slow"]


def test_an_unusable_cache(server):
    cache_folder().write_text("a file")
    with pytest.raises(InputError, match="ELMBENCH_CACHE"):
        fetch(server.file("good"))
