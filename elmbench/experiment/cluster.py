"""Fits on a Dask cluster.

Each thread of a Dask worker hands its fits to a process of its own, as a local run does, so time-outs,
crashes and thread limits behave alike. Data and users' code travel with the tasks: no disk is shared.
"""

import logging
import multiprocessing
import threading
import uuid
import warnings
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from elmbench.data.dataset import Dataset
from elmbench.errors import InputError, missing_extra
from elmbench.experiment.local import Result, Results, Workers
from elmbench.experiment.outcome import Outcome
from elmbench.experiment.plan import Fit
from elmbench.experiment.registry import METHODS
from elmbench.files import write_atomically

CONNECT_SECONDS = 10

log = logging.getLogger("elmbench")


def run_on_cluster(fits: Sequence[Fit], address: str, timeout: float | None) -> Results:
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
                (run, timeout, fit.recipe.fingerprint, _method_versions()),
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
                result = Outcome("failed", message=f"on the cluster: {type(error).__name__}: {error}"[:500]), None
            yield futures.pop(future), result
    finally:
        with suppress(Exception):
            if client.status == "running":
                client.run(_end_run, run, on_error="ignore", callback_timeout=1)
        client.close(timeout=1)


def _hold(dataset: Dataset) -> Dataset:
    return dataset


def _with_dataset(fit: Fit, dataset: Any) -> Fit:
    return replace(fit, trial=replace(fit.trial, split=replace(fit.trial.split, dataset=dataset)))


def _method_versions() -> dict[str, int]:
    return {name: method.version for name, method in METHODS.items()}


# What follows runs on the Dask workers.

_lock = threading.Lock()
_runs: dict[str, tuple[ExitStack, dict[object, Any]]] = {}
_ended: set[str] = set()


def _carry_out(fit: Fit, dataset: Dataset, settings: tuple[str, float | None, str, dict[str, int]]) -> Result:
    run, timeout, fingerprint, method_versions = settings
    recipe = replace(fit.recipe)  # without the cached fingerprint, which this machine must arrive at too
    if recipe.fingerprint != fingerprint or method_versions != _method_versions():
        message = "this worker has other versions of elmbench or its numerical packages than the run"
        return Outcome("failed", message=message), None
    # Dask's nanny marks its worker as a daemon, which may start no process. Ours end with it all the same.
    multiprocessing.current_process().daemon = False
    with _lock:
        if run in _ended:
            return Outcome("failed", message="the run has ended"), None
        stack, owned = _runs.setdefault(run, (ExitStack(), {}))
        if (thread := threading.get_ident()) not in owned:
            owned[thread] = stack.enter_context(closing(Workers(1, timeout)))
        if (plugin := recipe.plugin) and plugin.sources:
            if plugin.digest not in owned:
                owned[plugin.digest] = stack.enter_context(TemporaryDirectory(prefix="elmbench-"))
                for name, content in plugin.sources.items():
                    write_atomically(Path(owned[plugin.digest], name), content)
            recipe = replace(recipe, plugin=replace(plugin, root=owned[plugin.digest]))
        future = owned[thread].submit(_with_dataset(replace(fit, recipe=recipe), dataset))
        stack.callback(future.cancel)  # frees this thread if the run ends first
    return owned[thread].result(future)


def _end_run(run: str) -> None:
    with _lock:
        _ended.add(run)
        stack, _ = _runs.pop(run, (ExitStack(), {}))
    threading.Thread(target=stack.close).start()  # not on the worker's event loop
