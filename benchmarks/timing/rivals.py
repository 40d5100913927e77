"""The other randomized networks: what a tuned fit costs, and how they agree with their public implementations."""

import re
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
from common import fixed, generated, race
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from elmbench import RVFLRegressor, SWIMRegressor, load_dataset
from elmbench.data.catalogue.entries import find_entry
from elmbench.methods.registry import METHODS
from elmbench.solvers.samples.scaling import Scaler

RIVALS = ["rvfl", "edrvfl", "bls", "scn", "swim", "i-elm", "em-elm", "eem-elm", "cs-elm", "kernel-elm", "hist-gb-tuned"]
ROWS, NEURONS, SEEDS = 2000, 200, 10


def cost(name):
    """Seconds at both sizes, and the peak memory of this process in MB, as Linux counts it."""
    X, y = generated(10 * ROWS)
    model = resolve_name(METHODS[name].estimator)(random_state=0)
    with threadpool_limits(1):
        seconds = race({n: partial(model.fit, X[:n], y[:n]) for n in (ROWS, 10 * ROWS)}, rounds=1)
    peak_kib = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return *seconds.values(), int(peak_kib) * 1024 / 1e6


def rivals():
    for name in RIVALS:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            small, large, peak = fresh.submit(cost, name).result()
        yield METHODS[name].title, large, large / small, fixed(peak, ",.0f")


def swim_pair(seed):
    """Their least squares has a cut-off where ours has a penalty, so both get next to none."""
    from swimnetworks import Dense, Linear

    layer = Dense(layer_width=NEURONS, activation="tanh", parameter_sampler="tanh", random_seed=seed)
    ours = SWIMRegressor(NEURONS, activation="tanh", alpha=1e-8, random_state=seed)
    return ours, make_pipeline(layer, Linear())


def rvfl_pair(seed):
    """Their scheme is uniform within ±√(3/neurons). The sign of a bias makes no difference to tanh."""
    from gfdl.model import GFDLRegressor

    ours = RVFLRegressor(NEURONS, activation="tanh", scale=(3 / NEURONS) ** 0.5, alpha=1e-3, random_state=seed)
    return ours, GFDLRegressor((NEURONS,), "tanh", "lecun_uniform", seed=seed, reg_alpha=1e-3)


def peers():
    """Each seed has a split of its own. gfdl needs Python 3.12, and is passed over without it."""
    for title, package, pair in (("SWIM", "swimnetworks", swim_pair), ("RVFL", "gfdl", rvfl_pair)):
        for name in ("bank", "stocks", "puma8nh") if find_spec(package) else ():
            X, y = load_dataset(name)
            X, y, errors = Scaler.fit(X).transform(X), (y - y.mean()) / y.std(), []
            for seed in range(SEEDS):
                train, test = np.split(np.random.RandomState(seed).permutation(len(y)), [2 * len(y) // 3])
                fits = [model.fit(X[train], y[train]) for model in pair(seed)]
                outputs = [getattr(fit, "predict", None) or fit.transform for fit in fits]
                errors.append([np.mean((output(X[test]).ravel() - y[test]) ** 2) for output in outputs])
            ours, theirs = np.mean(errors, axis=0)
            yield f"{title}, {package}", find_entry(name).title, ours / theirs
