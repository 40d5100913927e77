"""A limit on the OpenMP threads of scikit-learn and PyTorch.

Those threads wait for each other after every short loop. Beside one busy core, a fit takes several times as long with
them as without.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from threadpoolctl import LibController, ThreadpoolController


@contextmanager
def openmp_threads(count: int = 1) -> Iterator[None]:
    """Inside, the OpenMP libraries that are already loaded give the calling thread so many threads."""
    before = [(library, library.get_num_threads()) for library in _libraries(len(sys.modules))]
    try:
        for library, _ in before:
            library.set_num_threads(count)
        yield
    finally:
        for library, threads in before:
            library.set_num_threads(threads)


@lru_cache(maxsize=1)
def _libraries(n_modules: int) -> list[LibController]:
    """The search takes milliseconds, so it is repeated only after an import, which may have loaded another."""
    return list(ThreadpoolController().select(user_api="openmp").lib_controllers)
