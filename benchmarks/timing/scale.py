"""Growth in rows, neurons and workers, and the runner's own cost."""

import pickle
import subprocess
import sys
import tracemalloc
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pandas as pd
from common import fixed, generated, race
from timing.speed import floor

import elmbench
from elmbench import AdaptiveELMRegressor, TROPELMRegressor
from elmbench.data.formats.settings import Reading
from elmbench.data.tables.load import load_file


def rows():
    X, y = generated(2_000_000)
    models = {"TROP-ELM": (TROPELMRegressor, 200_000), "Adaptive ELM": (AdaptiveELMRegressor, 20_000)}
    for name, (kind, n) in models.items():
        model = kind(random_state=0)
        fits = {size: lambda size=size, model=model: model.fit(X[:size], y[:size]) for size in (n, 10 * n)}
        seconds = race(fits, rounds=3, patience=5)
        tracemalloc.start()
        fits[10 * n]()
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        yield name, fixed(10 * n, ","), seconds[10 * n], seconds[10 * n] / seconds[n], peak


def wide():
    X, y = generated(200, 2000)
    models = {d: AdaptiveELMRegressor(random_state=0) for d in (200, 2000)}
    seconds = race({d: partial(model.fit, X[:, :d], y) for d, model in models.items()}, rounds=3, patience=30)
    for d, model in models.items():
        yield fixed(d, ","), seconds[d], seconds[d] / seconds[200], len(pickle.dumps(model)) / 1e6


def neurons():
    X, y = generated(6000)
    for m in (100, 300, 1000):
        W, model = np.random.RandomState(0).standard_normal((20, m)), TROPELMRegressor(m, random_state=0)
        seconds = race({"floor": lambda W=W: floor(X, W), "ours": lambda model=model: model.fit(X, y)}, patience=3)
        yield fixed(m, ","), seconds["ours"], seconds["ours"] / seconds["floor"]


def run_seconds(fits, seconds, jobs):
    method = {"estimator": f"{Path(__file__).with_name('busy.py')}:Busy", "params": {"seconds": seconds}}
    with TemporaryDirectory() as folder:
        start = perf_counter()
        scores = elmbench.run({"datasets": ["sines"], "methods": [method]}, repeats=fits, jobs=jobs, out=folder)
        if set(scores.status) != {"ok"}:
            raise RuntimeError(scores.message.max())
        return perf_counter() - start


def runner():
    yield "10,000 fits that do nothing", run_seconds(10_000, 0.0, 1)
    yield "60 fits of a second, on one worker", run_seconds(60, 1.0, 1)
    yield "The same on two workers", run_seconds(60, 1.0, 2)
    command = [sys.executable, "-m", "elmbench", "--help"]
    yield "elmbench --help", race({"": lambda: subprocess.run(command, check=True, capture_output=True)})[""]


def million_rows(folder):
    path = Path(folder, "table.csv")
    block = pd.DataFrame(generated(100_000)[0].round(6)).add_prefix("x")
    path.write_text(block.to_csv(index=False) + 9 * block.to_csv(index=False, header=False))
    return path


def reading():
    with TemporaryDirectory() as folder:
        path = million_rows(folder)
        readers = {"pandas": lambda: pd.read_csv(path), "ours": lambda: load_file("table", path, Reading(target=-1))}
        seconds = race(readers, rounds=9, patience=10)
    yield "elmbench", seconds["ours"], seconds["ours"] / seconds["pandas"]
    yield "pandas.read_csv", seconds["pandas"], 1.0


def predicting():
    """Each side is a whole process, so both pay for their imports."""
    X, y = generated(10_000)
    with TemporaryDirectory() as folder:
        table, model, out = million_rows(folder), Path(folder, "model"), Path(folder, "out.csv")
        elmbench.fit(pd.DataFrame(X).add_prefix("x").assign(y=y), target="y", method="trop-elm").save(model)
        script = "import sys, pandas; pandas.read_csv(sys.argv[1]).x0.to_csv(sys.argv[2], index=False)"
        commands = {
            "pandas": [sys.executable, "-c", script, table, Path(folder, "pandas.csv")],
            "ours": [sys.executable, "-m", "elmbench", "predict", model, table, "--out", out],
        }
        run = partial(subprocess.run, check=True, capture_output=True)
        seconds = race({name: partial(run, command) for name, command in commands.items()}, rounds=7, patience=30)
    yield "elmbench predict, with TROP-ELM", seconds["ours"], seconds["ours"] / seconds["pandas"]
    yield "pandas: read the file, and write one column", seconds["pandas"], 1.0
