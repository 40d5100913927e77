"""How a fit uses the processor: one BLAS thread, and threads of our own over independent parts.

NumPy and SciPy each bring a BLAS with a pool of threads. The solvers alternate between the two, and an idle pool
spins against the busy one, so that two cores can take five times as long as one.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import TypeVar

import scipy.linalg  # noqa: F401  (loads both libraries, so that the controller finds them)
from joblib import effective_n_jobs
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

#: Each thread gets this many items ahead of the one whose result is awaited, which bounds the memory.
_ITEMS_AHEAD = 2


_BLAS = ThreadpoolController().select(user_api="blas")
#: The limit holds for the whole process, and only the thread that set it may lift it. So one call holds it at a time.
_LIMITING = Lock()
#: A pool and its size. The pool's own threads do not see it, so work that they meet is not divided again.
_POOL: ContextVar[tuple[ThreadPoolExecutor, int] | None] = ContextVar("pool", default=None)


@contextmanager
def threads(n_jobs: int | None = 1) -> Iterator[None]:
    """Inside, BLAS has one thread and `in_order` has `n_jobs`, counted as joblib does."""
    count = effective_n_jobs(n_jobs)
    with _one_blas_thread():
        if count == 1:
            yield
            return
        with ThreadPoolExecutor(count) as pool:
            token = _POOL.set((pool, count))
            try:
                yield
            finally:
                _POOL.reset(token)


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    with ExitStack() as stack:
        if _LIMITING.acquire(blocking=False):
            stack.callback(_LIMITING.release)
            stack.enter_context(_BLAS.limit(limits=1))
        yield


def in_order(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`. The results keep their order, so their sum has the same rounding with any number of threads."""
    items = list(items)
    if (shared := _POOL.get()) is None or len(items) < 2:
        yield from map(function, items)
        return
    pool, count = shared
    pending: deque[Future[Result]] = deque()
    for item in items:
        pending.append(pool.submit(function, item))
        if len(pending) > _ITEMS_AHEAD * count:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
