"""What the benchmarks share: the paper's data, a stopwatch and table output."""

from time import perf_counter

import numpy as np

from elmbench.cli.output import show
from elmbench.config.loader import load_config
from elmbench.config.schema import DatasetConfig
from elmbench.experiment.plan import plan_trials
from elmbench.report.table import Cell, Table, number
from elmbench.solvers.scaling import Scaler

TROP = load_config("trop")[0]
PAPER_SETS = [entry.name for entry in TROP.datasets]
LARGEST = ["abalone", "ailerons", "elevators", "computer", "bank"]


def training_sets(name, repeats):
    """Standardised training inputs, targets and model seed of each split, as `elmbench run trop` draws them."""
    for trial in plan_trials(TROP, DatasetConfig(name=name), repeats):
        X, y = trial.split.dataset.X[trial.split.train], trial.split.dataset.y[trial.split.train]
        yield Scaler.fit(X).transform(X), (y - y.mean()) / y.std(), trial.seed


def generated(n, d=20):
    rng = np.random.RandomState(0)
    X = rng.standard_normal((n, d))
    return X, np.sin(X[:, 0]) + X[:, 1] * X[:, 2] + 0.3 * rng.standard_normal(n)


def race(contenders, rounds=7, patience=1.0, least=1):
    """Median seconds of each callable. They take turns, so that a drift in the machine's speed hits all alike.

    One that has used `patience` seconds sits out the later rounds, once it has run `least` times.
    """
    times = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            if sum(times[name]) < patience or len(times[name]) < least:
                start = perf_counter()
                contender()
                times[name].append(perf_counter() - start)
    return {name: float(np.median(seconds)) for name, seconds in times.items()}


def print_rows(title, header, rows, notes=()):
    cells = [[Cell(value) if isinstance(value, str) else number(value) for value in row] for row in rows]
    show([Table("benchmark", title, header, cells, notes)])
