"""Fits in worker processes on this machine. A hang or a crash costs one fit, not the run."""

from collections.abc import Generator, Sequence
from concurrent.futures import Future, as_completed

from loky.backend import get_context
from pebble import ProcessExpired, ProcessPool

from elmbench.experiment.fit import carry_out
from elmbench.experiment.outcome import Outcome
from elmbench.experiment.plan import Fit
from elmbench.experiment.worker import start_worker
from elmbench.solvers.arrays import Array

Result = tuple[Outcome, Array | None]


def run_locally(fits: Sequence[Fit], jobs: int, timeout: float | None) -> Generator[tuple[Fit, Result], None, None]:
    """Yield each fit with its result as it ends. Closing the generator stops the workers."""
    # loky starts clean processes and, unlike "spawn", does not run the caller's script again in them.
    pool = ProcessPool(min(jobs, len(fits)), initializer=start_worker, context=get_context("loky"))
    try:
        futures: dict[Future[Result], Fit] = {pool.schedule(carry_out, [fit], timeout=timeout): fit for fit in fits}
        for future in as_completed(futures):
            yield futures.pop(future), _result(future, timeout)
    finally:
        pool.stop()
        pool.join()


def _result(future: Future[Result], timeout: float | None) -> Result:
    try:
        return future.result()
    except TimeoutError:
        return Outcome("timeout", message=f"stopped after {timeout:g} seconds"), None
    except ProcessExpired as error:
        return Outcome("failed", message=f"the worker process ended with exit code {error.exitcode}"), None
