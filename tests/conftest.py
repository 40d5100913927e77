"""Fixtures import elmbench themselves, so that the process which only deals out the tests need not wait for it."""

import gc
import logging
import os
import shutil
import signal
import subprocess
import sys
import textwrap
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

settings.register_profile(
    "seeded", derandomize=True, max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# With so many libraries loaded, the usual threshold spends much of the tests' time on collecting garbage.
gc.set_threshold(100_000)

MIRROR = Path(os.environ.get("ELMBENCH_MIRROR") or "no-mirror").resolve()
#: The catalogue's files as tables, since many tests read the same large ones.
PARSED = {}


def pytest_collection_finish():
    """What the imports made stays to the end, so no collection of garbage need search it, not even the last."""
    gc.freeze()


def pytest_collection_modifyitems(items):
    """The longest tests go first, lest one process end with them while the other has nothing left."""
    items.sort(key=lambda item: item.path.name not in ("test_tutorial.py", "test_docs.py", "test_faults.py"))


@pytest.fixture(scope="session", autouse=True)
def _offline(tmp_path_factory):
    """No test reaches the network, the user's cache or, unless it asks for `mirror`, the real data."""
    with pytest.MonkeyPatch.context() as patch, threadpool_limits(1):
        patch.setenv("ELMBENCH_OFFLINE", "1")
        patch.setenv("ELMBENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("OMP_NUM_THREADS", "1")
        patch.setenv("COLUMNS", "80")
        patch.delenv("ELMBENCH_MIRROR", raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def _equal_scores_are_parsed_once():
    """Many tests open the same large baselines."""
    from elmbench.results import stored

    parse = cache(stored.parse_scores)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stored, "parse_scores", lambda text, own: parse(text, tuple(own)).copy())
        yield


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ELMBENCH_CACHE", str(tmp_path / "cache"))


@pytest.fixture(autouse=True)
def _figures_only_where_tested(request, monkeypatch):
    if not request.node.get_closest_marker("figures"):
        monkeypatch.setattr("elmbench.report.figures.draw_figures", lambda *_, **__: [])


@pytest.fixture(autouse=True)
def _reports_have_only_the_names_that_are_checked_before_the_fits(monkeypatch):
    from elmbench.report.folder import may_be_in_report
    from elmbench.results.stored import read_manifest
    from elmbench.writing.writer import Writer

    write_folder = Writer.write_folder

    def checked(writer, folder, batches, stamp=""):
        if writer.command == "report" and (folder / "manifest.json").exists():
            metrics = read_manifest(folder).own_metrics
            assert [name for name in batches[0] if not may_be_in_report(name, metrics)] == []
        write_folder(writer, folder, batches, stamp)

    monkeypatch.setattr(Writer, "write_folder", checked)


@pytest.fixture
def no_report(monkeypatch):
    """For tests that call `elmbench.run` often, and read only its scores."""
    monkeypatch.setattr("elmbench.api.running.write_report", lambda *_: [])


@pytest.fixture
def mirror(monkeypatch):
    from elmbench.data.catalogue import entries as catalogue

    if not (MIRROR / "abalone.arff").exists():
        pytest.skip("needs the real data: set ELMBENCH_MIRROR to a folder that holds it")
    monkeypatch.setenv("ELMBENCH_MIRROR", str(MIRROR))
    parse = catalogue._cells

    def parse_once(file, spec):
        catalogue.fetch(file)
        if (key := repr((file, spec))) not in PARSED:
            PARSED[key] = parse(file, spec)
        return PARSED[key].copy()

    monkeypatch.setattr(catalogue, "_cells", parse_once)


@pytest.fixture
def fitted(monkeypatch):
    """Runs fits in this process, which saves starting workers, and lists them."""
    from elmbench.experiment import runner
    from elmbench.experiment.fit import carry_out

    fits = []

    def run_here(planned, *options):
        for fit in planned:
            fits.append(fit)
            yield fit, carry_out(fit)

    monkeypatch.setattr(runner, "run_locally", run_here)
    return fits


@pytest.fixture
def write():
    def write_file(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return name

    return write_file


@pytest.fixture
def command():
    """Runs elmbench in a process of its own."""
    return lambda *words: subprocess.run(
        [sys.executable, "-m", "elmbench", *words], capture_output=True, text=True, timeout=240, check=False
    )


@pytest.fixture
def in_octave():
    """Runs commands and gives what they print. Without Octave, the test is skipped from there on."""

    def run(commands):
        if not shutil.which("octave-cli"):
            pytest.skip("needs Octave")
        words = ["octave-cli", "--norc", "--eval", commands]
        return subprocess.run(words, check=True, capture_output=True).stdout.decode()

    return run


@pytest.fixture
def cli(cli_with_workers, fitted):
    """Runs elmbench in this process, its fits too."""
    return cli_with_workers


@pytest.fixture
def cli_with_workers(monkeypatch, capfd):
    """Runs elmbench in this process, and its fits in real workers."""
    from elmbench.cli import main

    def call(*words):
        monkeypatch.setattr(sys, "argv", ["elmbench", *words])
        with pytest.raises(SystemExit) as ended:
            main()
        return subprocess.CompletedProcess(words, ended.value.code, *capfd.readouterr())

    handler, logger = signal.getsignal(signal.SIGTERM), logging.getLogger("elmbench")
    handlers = logger.handlers
    yield call
    signal.signal(signal.SIGTERM, handler)
    logger.handlers, logger.propagate = handlers, True


@pytest.fixture
def problem():
    """A smooth noisy regression problem."""

    def make(n=200, d=4, seed=0, noise=0.1):
        rng = np.random.RandomState(seed)
        X = rng.standard_normal((n, d))
        return X, np.sin(X[:, 0]) + 0.5 * X[:, -1] ** 2 + X[:, d // 2] + noise * rng.standard_normal(n)

    return make
