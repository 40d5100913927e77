"""Real processes that hang, crash, or are killed."""

import errno
import signal
import subprocess
import sys
import time
from pathlib import Path
from queue import SimpleQueue

import pandas as pd
import psutil
import pytest

import elmbench
from elmbench.errors import InputError
from elmbench.results.stored import read_run
from elmbench.writing import atomic

pytestmark = pytest.mark.slow

FAULTY = """
    import ctypes, os, re, subprocess, sys, time
    import numpy as np
    from threadpoolctl import threadpool_info

    class Faulty:
        def __init__(self, fault="", seconds=0, random_state=None):
            self.fault, self.seconds, self.seed = fault, seconds, random_state

        def fit(self, X, y):
            time.sleep(self.seconds)
            self.n_neurons_ = max(pool["num_threads"] for pool in threadpool_info())
            if self.fault == "hang":
                subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
                open("hanging", "w").close()
                re.match("(a*)*b", "a" * 99)
            while self.fault == "flood":
                print("x" * 9999)
            if self.fault == "segfault":
                ctypes.string_at(0)
            if self.fault == "exit":
                os._exit(7)
            if self.fault == "memory":
                np.ones(2**55)

        def predict(self, X):
            return np.full(len(X) + (self.fault == "shape"), np.nan if self.fault == "nan" else self.seed % 97 / 97)
"""
#: The command, without the seconds that it spends on figures.
ELMBENCH = [
    sys.executable,
    "-c",
    "import sys, types, elmbench.cli;"
    "sys.modules['elmbench.report.figures'] = types.SimpleNamespace(draw_figures=lambda *_: []); elmbench.cli.main()",
]


@pytest.fixture
def study(write):
    write("faulty.py", FAULTY)
    return lambda method: write(
        "c.yaml", f"datasets: [sines]\nmethods:\n  - elm\n  - {{name: f, estimator: 'faulty.py:Faulty', {method}}}"
    )


def wait_for(condition, seconds=45):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def records(folder="results/runs/c"):
    return {path.name: path.read_bytes() for path in Path(folder, "fits").glob("*.json")}


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_each_fault_costs_one_fit(study, cli_with_workers):
    reasons = {"segfault": "SIGSEGV", "exit": "exit code 7", "memory": "MemoryError", "nan": "NaN", "shape": "shape"}
    result = cli_with_workers(
        "run", study(f"sweep: {{fault: [{', '.join(reasons)}]}}"), "--repeats", "1", "--jobs", "1"
    )
    scores = read_run(Path("results/runs/c")).scores.set_index("method")
    assert (result.returncode, scores.status["elm"]) == (1, "ok")
    for fault, reason in reasons.items():
        assert scores.status[f"f[fault={fault}]"] == "failed"
        assert reason in scores.message[f"f[fault={fault}]"]


@pytest.fixture
def waits(monkeypatch):
    """The time-out of each of the run's waits for a fit."""
    timeouts = []

    class Watched(SimpleQueue):
        def get(self, block=True, timeout=None):
            timeouts.append(timeout)
            return super().get(block, timeout)

    monkeypatch.setattr("elmbench.experiment.workers.local.SimpleQueue", Watched)
    return timeouts


def test_fits_that_never_end_are_stopped_one_after_the_other(study, cli_with_workers, waits):
    config = study("sweep: {fault: [hang, flood]}")
    result = cli_with_workers("run", config, "--methods", "f", "--repeats", "1", "--timeout", "1", "--jobs", "1")
    scores = read_run(Path("results/runs/c")).scores
    assert (result.returncode, scores.status.tolist()) == (1, ["timeout", "timeout"])
    assert set(scores.message) == {"stopped after 1 seconds"}
    assert len(result.stderr) < 40_000
    assert "xxx" not in result.stdout
    assert len(waits) > 2
    assert max(waits) < 0.5, "on Windows, Ctrl-C gets through only when a wait ends"


def test_a_killed_run_cannot_pass_the_gate_on_its_old_scores(study, cli):
    elmbench.run(study("params: {}"), repeats=2)
    cli("baseline", "save", "c", "before")
    gate = ["compare", "c", "--baseline", "before", "--format", "json", "--fail-if-worse"]
    assert cli(*gate).returncode == 0
    run = subprocess.Popen([*ELMBENCH, "run", study("params: {fault: hang}"), "--repeats", "2", "--jobs", "1"])
    wait_for(Path("hanging").exists)
    run.kill()
    run.wait()
    result = cli(*gate)
    assert (result.returncode, "unfinished: 2 of its fits" in result.stderr) == (1, True)
    assert "unfinished" in cli("report", "c").stderr
    assert "unfinished" in Path("results/runs/c/report.html").read_text()


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_the_finished_fits_and_no_process(study, sent):
    run = subprocess.Popen(
        [*ELMBENCH, "run", study("params: {fault: hang}"), "--repeats", "1", "--jobs", "2"],
        stderr=subprocess.PIPE,
        text=True,
    )
    wait_for(lambda: Path("hanging").exists() and records())
    family = psutil.Process(run.pid).children(recursive=True)
    run.send_signal(sent)
    assert "Traceback" not in run.communicate(timeout=30)[1]
    wait_for(lambda: all(map(gone, family)), 20)
    assert len(records()) == 1
    stored = read_run(Path("results/runs/c"))
    if sent == signal.SIGKILL:
        assert stored.unfinished == 2
    else:
        assert (run.returncode, stored.scores.method.tolist(), stored.unfinished) == (130, ["elm"], 1)


def test_a_killed_run_resumes_to_the_same_scores(study, fitted):
    config = study("params: {seconds: 0.02}")
    elmbench.run(config, repeats=3)
    fitted.clear()
    before = records()
    run = subprocess.Popen([*ELMBENCH, "run", config, "--repeats", "40", "--jobs", "1"], stderr=subprocess.DEVNULL)
    wait_for(lambda: len(records()) > len(before) + 2)
    run.kill()
    run.wait()
    assert before.items() <= records().items()
    stored = len(records())
    resumed = elmbench.run(config, repeats=40)
    assert len(fitted) == 80 - stored
    assert resumed.mse.tolist() == pytest.approx(elmbench.run(config, repeats=40, out="calm").mse.tolist(), rel=1e-9)


@pytest.mark.parametrize("room", [0, 3])
def test_a_full_disk_damages_nothing(study, fitted, monkeypatch, room):
    config = study("params: {}")
    before, write_draft, writes = elmbench.run(config, repeats=1), atomic._write_draft, iter(range(room))

    def until_full(draft, target, content, private):
        if next(writes, None) is None:
            write_draft(draft, target, content[:5], private)
            raise OSError(errno.ENOSPC, "No space left on device")
        write_draft(draft, target, content, private)

    monkeypatch.setattr(atomic, "_write_draft", until_full)
    with pytest.raises(InputError, match=r"cannot write .*No space left"):
        elmbench.run(config, repeats=2)
    pd.testing.assert_frame_equal(read_run(Path("results/runs/c")).scores, before)
    assert not list(Path().rglob("*.tmp"))


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, in a folder of their own and with no data cache."""
    distributed = pytest.importorskip("distributed")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    quiet = {"cwd": elsewhere, "stderr": subprocess.DEVNULL}
    dask, local = (
        [sys.executable, "-m", "dask"],
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", "s.json"],
    )
    processes = [subprocess.Popen([*dask, "scheduler", *local, "--port", "0"], **quiet)]
    processes += [
        subprocess.Popen([*dask, "worker", *local, "--nthreads", "1", nanny], **quiet)
        for nanny in ("--no-nanny", "--nanny")
    ]
    try:
        with distributed.Client(scheduler_file=str(elsewhere / "s.json"), timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield address, processes[1], processes[2]
    finally:
        for process in processes:
            for member in psutil.Process(process.pid).children(recursive=True) if process.poll() is None else ():
                member.kill()
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_scores_though_a_worker_dies(study, write, cluster, fitted):
    address, worker, survivor = cluster
    config = study("params: {seconds: 0.1}")
    expected = elmbench.run(config, out="local")
    run = subprocess.Popen([*ELMBENCH, "run", config, "--scheduler", address], stdout=subprocess.DEVNULL)
    wait_for(records)
    Path("faulty.py").rename("moved.py")  # the workers must not depend on this disk
    worker.kill()
    assert run.wait(120) == 0
    stored = read_run(Path("results/runs/c"))
    assert stored.scores.mse.tolist() == pytest.approx(expected.mse.tolist(), rel=1e-9)
    assert set(stored.scores.query("method == 'f'").n_neurons) == {1}
    assert set(stored.scores.machine) == set(stored.manifest.machines)

    Path("moved.py").rename("faulty.py")
    with pytest.raises(elmbench.InputError, match="no fit succeeded: stopped after"):
        elmbench.run(study("params: {fault: hang}"), methods="f", repeats=1, timeout=0.5, scheduler=address)

    Path("elsewhere/hanging").unlink()
    run = subprocess.Popen([*ELMBENCH, "run", "c.yaml", "--methods", "f", "--scheduler", address])
    wait_for(Path("elsewhere/hanging").exists)
    family = psutil.Process(survivor.pid).children(recursive=True)
    sleepers = [process for process in family if not gone(process) and "sleep(600)" in " ".join(process.cmdline())]
    run.kill()
    run.wait()
    assert sleepers
    wait_for(lambda: all(map(gone, sleepers)))
