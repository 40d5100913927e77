"""Long waits: a large table, a series with many horizons, and tuned boosting beside a busy core."""

import subprocess
import sys
from functools import partial

from common import generated, race
from jobs.large import fit_categories, fit_series
from threadpoolctl import threadpool_limits
from timing.cores import use, use_on_one_thread
from timing.release import now_and_released

import elmbench


def categories():
    (seconds, error), (seconds_then, error_then) = now_and_released(fit_categories, 220_000, rounds=1)
    yield "Fit the adaptive ELM to 220,000 rows with categories", seconds, seconds / seconds_then, "0.3.0", 0.5
    yield "The mean squared error of that fit", seconds, error / error_then, "0.3.0", 1.0


def series():
    seconds, then = now_and_released(fit_series, 200, rounds=1)
    yield "Fit a series of 200 steps with intervals and 24 horizons", seconds, seconds / then, "0.3.0", 0.2


def busy_core():
    """Run it with no limit on threads. Another process keeps one core busy meanwhile."""
    X, y = generated(4000, 10)
    busy = subprocess.Popen([sys.executable, "-c", "while True: pass"])
    try:
        model = elmbench.TunedBoostingRegressor(random_state=0)
        one = partial(use_on_one_thread, model, X, y, partial(threadpool_limits, 1))
        seconds = race({"free": partial(use, model, X, y), "one": one}, rounds=3, patience=8)
        yield "Tuned boosting beside a busy core", seconds["free"], seconds["free"] / seconds["one"], "one thread", 1.3
    finally:
        busy.kill()
        busy.wait()
