"""How a fit uses the processor: one BLAS thread, and threads of our own over independent parts.

NumPy and SciPy each bring a BLAS with a pool of threads. The solvers alternate between the two, and an idle pool
spins against the busy one, so that two cores can take five times as long as one.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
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
    with OneBlasThread():
        if count == 1:
            yield
            return
        with ThreadPoolExecutor(count) as pool:
            token = _POOL.set((pool, count))
            try:
                yield
            finally:
                _POOL.reset(token)


class OneBlasThread:
    """A context in which BLAS has one thread. threadpoolctl's own takes longer than learning a row."""

    def __enter__(self) -> None:
        self._is_holder = _LIMITING.acquire(blocking=False)
        self._counts = [(it, it.get_num_threads()) for it in _BLAS.lib_controllers] if self._is_holder else []
        for library, count in self._counts:
            if count != 1:
                library.set_num_threads(1)

    def __exit__(self, *_: object) -> None:
        for library, count in self._counts:
            if count != 1:
                library.set_num_threads(count)
        if self._is_holder:
            _LIMITING.release()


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
