"""Fits in worker processes on this machine. A hang or a crash costs one fit, not the run."""

import signal
from collections.abc import Generator, Sequence
from concurrent.futures import Future
from contextlib import closing
from multiprocessing import Pipe, get_context
from queue import Empty, SimpleQueue

import joblib  # noqa: F401 (it registers the start method "loky")
from pebble import ProcessExpired, ProcessPool

from elmbench.experiment.fit import carry_out
from elmbench.experiment.outcome import Outcome, Result
from elmbench.experiment.plan import Fit
from elmbench.experiment.workers.startup import start_worker

#: On Windows, before Python 3.14, Ctrl-C cannot interrupt a wait. So the run never waits longer than this at a time.
WAKE_SECONDS = 0.2


class Workers:
    def __init__(self, count: int, timeout: float | None) -> None:
        self._timeout = timeout
        self._lifeline, self._held = Pipe(duplex=False)
        # loky starts clean processes and, unlike "spawn", does not run the caller's script again in them.
        self._pool = ProcessPool(
            count, initializer=start_worker, initargs=[self._lifeline], context=get_context("loky")
        )

    def submit(self, fit: Fit) -> Future[Result]:
        return self._pool.schedule(carry_out, [fit], timeout=self._timeout)

    def result(self, future: Future[Result]) -> Result:
        try:
            return future.result()
        except TimeoutError:
            return Result(Outcome("timeout", message=f"stopped after {self._timeout:g} seconds"))
        except ProcessExpired as error:
            return Result(Outcome("failed", message=_cause_of_death(error.exitcode)))

    def close(self) -> None:
        self._pool.stop()
        self._held.close()
        self._pool.join()
        self._lifeline.close()


def run_locally(fits: Sequence[Fit], jobs: int, timeout: float | None) -> Generator[tuple[Fit, Result], None, None]:
    """Yield each fit with its result as it ends. Closing the generator stops the workers."""
    with closing(Workers(min(jobs, len(fits)), timeout)) as workers:
        futures = {workers.submit(fit): fit for fit in fits}
        ended: SimpleQueue[Future[Result]] = SimpleQueue()
        for future in futures:
            future.add_done_callback(ended.put)
        while futures:
            try:
                future = ended.get(timeout=WAKE_SECONDS)
            except Empty:
                continue
            yield futures.pop(future), workers.result(future)


def _cause_of_death(code: int) -> str:
    if -code not in set(signal.Signals):
        return f"the worker process ended with exit code {code}"
    name = signal.Signals(-code).name
    hint = ", perhaps for want of memory" if name == "SIGKILL" else ""
    return f"the worker process was killed by {name}{hint}"
