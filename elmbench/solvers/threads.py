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
from typing import Any, TypeVar

import scipy.linalg  # noqa: F401  (loads both libraries, so that the controller finds them)
from joblib import effective_n_jobs
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

#: Each thread gets this many items ahead of the one whose result is awaited, which bounds the memory.
_ITEMS_AHEAD = 2


class _OneBlasThread:
    """The limit holds for the whole process, so of overlapping fits the first sets it and the last lifts it."""

    def __init__(self) -> None:
        self._libraries = ThreadpoolController().select(user_api="blas").lib_controllers
        self._lock, self._users = Lock(), 0
        self._before: list[int] = []

    def __enter__(self) -> None:
        with self._lock:
            if self._users == 0:
                self._before = [library.num_threads for library in self._libraries]
                for library in self._libraries:
                    library.set_num_threads(1)
            self._users += 1

    def __exit__(self, *error: Any) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                for library, count in zip(self._libraries, self._before, strict=True):
                    library.set_num_threads(count)


_ONE_BLAS_THREAD = _OneBlasThread()
#: A pool and its size. The pool's own threads do not see it, so work that they meet is not divided again.
_POOL: ContextVar[tuple[ThreadPoolExecutor, int] | None] = ContextVar("pool", default=None)


@contextmanager
def threads(n_jobs: int | None = 1) -> Iterator[None]:
    """Inside, BLAS has one thread and `in_order` has `n_jobs`, counted as joblib does."""
    count = effective_n_jobs(n_jobs)
    with _ONE_BLAS_THREAD:
        if count == 1:
            yield
            return
        with ThreadPoolExecutor(count) as pool:
            token = _POOL.set((pool, count))
            try:
                yield
            finally:
                _POOL.reset(token)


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
