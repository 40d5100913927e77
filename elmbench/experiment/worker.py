"""Setting up a worker process. NumPy is imported only after the thread limits are in the environment."""

import os
import signal

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def start_worker() -> None:
    # A handler written in Python would wait for C code to return.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.dup2(2, 1)  # standard output is for results, not for what an estimator prints
    limit_threads()
    warm_up()


def limit_threads() -> None:
    """One thread, in the libraries already loaded and in those to come: times are comparable and scores equal."""
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)


def warm_up() -> None:
    """Pay for lazy imports and BLAS buffers before the clock runs."""
    import numpy as np

    from elmbench.models.pruned import TROPELMRegressor

    X = np.random.RandomState(0).standard_normal((300, 3))
    TROPELMRegressor(random_state=0).fit(X, X[:, 0] ** 2).predict(X)
