"""Fits on a Dask cluster.

Each thread of a Dask worker hands its fits to a process of its own, as a local run does, so time-outs,
crashes and thread limits behave alike. Data and users' code travel with the tasks: no disk is shared.
"""

import multiprocessing
import threading
import uuid
import warnings
from collections.abc import Generator, Sequence
from concurrent.futures import wait
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from elmbench import __version__
from elmbench.data.dataset import Dataset
from elmbench.errors import InputError, missing_extra
from elmbench.experiment.outcome import Outcome, Result
from elmbench.experiment.plan import PROTOCOL, Fit
from elmbench.experiment.workers.local import Workers
from elmbench.methods.plugins import Plugin
from elmbench.methods.registry import latest_versions
from elmbench.notices import log
from elmbench.writing.atomic import write_atomically

CONNECT_SECONDS = 10
#: A Dask worker's helper process ends after this long without a fit.
IDLE_SECONDS = 10


def run_on_cluster(
    fits: Sequence[Fit], address: str, timeout: float | None
) -> Generator[tuple[Fit, Result], None, None]:
    """Yield each fit with its result as it ends. Dask runs a lost worker's fits again."""
    try:
        import distributed
    except ImportError as error:
        raise InputError(missing_extra("--scheduler", "dask")) from error
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    run = uuid.uuid4().hex
    try:
        if not client.nthreads():
            log.info("the scheduler has no workers yet; the fits will wait for them")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # A task rather than scattered data, so that the scheduler can supply it again when a worker is lost.
            datasets = dict.fromkeys(fit.trial.split.dataset for fit in fits)
            held = {dataset: client.submit(_hold, dataset, key=f"data-{run}-{i}") for i, dataset in enumerate(datasets)}
        futures = {
            client.submit(
                _carry_out,
                _with_dataset(fit, None),
                held[fit.trial.split.dataset],
                (run, timeout, fit.recipe.fingerprint, _code_versions()),
                key=f"fit-{run}-{place}",
                priority=-place,
            ): fit
            for place, fit in enumerate(fits)
        }
        for future in distributed.as_completed(futures, loop=client.loop):
            if future.cancelled():
                raise InputError(
                    f"lost the scheduler at {address}; finished fits are kept, and the same command resumes"
                )
            try:
                result = future.result()
            except Exception as error:  # such as workers without elmbench, or several that died of this fit
                result = Result(Outcome("failed", message=f"on the cluster: {type(error).__name__}: {error}"[:500]))
            yield futures.pop(future), result
    finally:
        client.close(timeout=1)


def _hold(dataset: Dataset) -> Dataset:
    return dataset


def _with_dataset(fit: Fit, dataset: Any) -> Fit:
    return replace(fit, trial=replace(fit.trial, split=replace(fit.trial.split, dataset=dataset)))


def _code_versions() -> tuple[object, ...]:
    return __version__, PROTOCOL, *(f"{name} {version}" for name, version in latest_versions().items())


# What follows runs on the Dask workers. It cleans up by itself, since a client that is killed says no goodbye.

_thread = threading.local()


class _Helper:
    """One Dask thread's worker process for one run, and the plug-ins' files that it has been sent."""

    def __init__(self, run: str, timeout: float | None) -> None:
        # Dask's nanny marks its worker as a daemon, which may start no process. Ours end with it all the same.
        multiprocessing.current_process().daemon = False
        self.run, self.closed, self._stack = run, False, ExitStack()
        self._folder = Path(self._stack.enter_context(TemporaryDirectory(prefix="elmbench-")))
        self._workers = self._stack.enter_context(closing(Workers(1, timeout)))
        self._timer: threading.Timer | None = None

    def wake(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._stack.close()

    def _placed(self, plugin: object) -> object:
        """With its source files on this machine."""
        if not isinstance(plugin, Plugin) or not plugin.sources:
            return plugin
        if not (root := self._folder / plugin.digest).exists():
            write_atomically({root / name: content for name, content in plugin.sources.items()})
        return replace(plugin, root=str(root))

    def carry_out(self, fit: Fit) -> Result:
        from distributed import get_worker

        future, worker = self._workers.submit(fit.with_plugins(self._placed)), get_worker()
        task = worker.state.tasks[worker.get_current_task()]
        while not wait([future], 0.2).done:
            if task.state == "cancelled":
                self.close()
                return Result(Outcome("failed", message="the run has ended"))
        self._timer = threading.Timer(IDLE_SECONDS, self.close)
        self._timer.daemon = True
        self._timer.start()
        return self._workers.result(future)


def _carry_out(fit: Fit, dataset: Dataset, settings: tuple[str, float | None, str, tuple[object, ...]]) -> Result:
    run, timeout, fingerprint, versions = settings
    # `replace` drops the cached fingerprint, which this machine must arrive at too.
    if replace(fit.recipe).fingerprint != fingerprint or tuple(versions) != _code_versions():
        message = "this worker has other versions of elmbench or its numerical packages than the run"
        return Result(Outcome("failed", message=message))
    if helper := getattr(_thread, "helper", None):
        helper.wake()
        if helper.run != run:
            helper.close()
    if not helper or helper.closed:
        helper = _thread.helper = _Helper(run, timeout)
    return helper.carry_out(_with_dataset(fit, dataset))
