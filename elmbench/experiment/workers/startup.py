"""Setting up a worker process. NumPy is imported only after the thread limits are in the environment."""

import gc
import os
import signal
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from elmbench.experiment.workers import guardian

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def start_worker(lifeline: Connection) -> None:
    """The worker, and all that it starts, ends when the other end of `lifeline` closes."""
    # A handler written in Python would wait for C code to return.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if os.name == "posix":
        _start_guardian(lifeline)
    os.dup2(2, 1)  # standard output is for results, not for what an estimator prints
    with suppress(OSError):  # when memory runs out, Linux is to kill a worker and not the run
        Path("/proc/self/oom_score_adj").write_text("1000")
    gc.disable()  # what imports make stays, so it need never be searched for garbage
    _limit_threads()
    _warm_up()
    gc.freeze()
    gc.enable()


def _start_guardian(lifeline: Connection) -> None:
    os.setpgid(0, 0)
    reader, writer = os.pipe()
    command = [sys.executable, "-I", "-S", guardian.__file__, str(os.getpid()), str(reader)]
    ignored = signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # inherited, so that it may write to the terminal
    subprocess.Popen(command, stdin=lifeline.fileno(), stdout=subprocess.DEVNULL, pass_fds=[reader])
    signal.signal(signal.SIGTTOU, ignored)
    os.dup2(writer, 2)
    os.dup2(null := os.open(os.devnull, os.O_RDONLY), 0)
    for descriptor in (reader, writer, null):
        os.close(descriptor)
    sys.stdout = sys.stderr


def _limit_threads() -> None:
    """One thread, in the libraries already loaded and in those to come: times are comparable and scores equal."""
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)


def _warm_up() -> None:
    """Pay for imports and BLAS buffers before any fit's clock or time-out runs."""
    import numpy as np

    import elmbench.experiment.fit  # noqa: F401
    from elmbench.estimators.elm.pruned import TROPELMRegressor

    X = np.random.RandomState(0).standard_normal((300, 3))
    TROPELMRegressor(random_state=0).fit(X, X[:, 0] ** 2).predict(X)
