"""Long fits through `elmbench.fit`. Each job returns its processor seconds."""

from time import process_time

import numpy as np
import pandas as pd

import elmbench

LEVELS = (2, 3, 5, 8, 12, 60, 400, 3000)
TEST_ROWS = 30_000


def table_with_categories(n_rows, seed=0):
    """Eight numbers, and categories of `LEVELS` unequally common levels. Those shift the target and its slopes."""
    rng = np.random.RandomState(seed)
    X = rng.standard_normal((n_rows, 8))
    table, effects = pd.DataFrame(X).add_prefix("x"), []
    for count in LEVELS:
        odds = 1 / np.arange(1, count + 1)
        codes = rng.choice(count, n_rows, p=odds / odds.sum())
        table[f"of_{count}"] = np.char.add("level ", codes.astype(str))
        effects.append(rng.standard_normal(count)[codes])
    smooth = np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2] + np.abs(X[:, 3]) * effects[2] + np.tanh(X[:, 4] * effects[4])
    rules = (X[:, 5] > 0.5) * effects[3] + effects[1] * effects[5] / 2
    return table.assign(y=smooth + rules + sum(effects) / 3 + 0.5 * rng.standard_normal(n_rows))


def fit_categories(n_rows):
    """Also returns the mean squared error on further rows."""
    table = table_with_categories(n_rows + TEST_ROWS)
    train, test = table[:n_rows], table[n_rows:]
    fit, start = elmbench.fit, process_time()  # the name's first use imports the package
    model = fit(train, target="y")
    seconds = process_time() - start
    return seconds, float(np.mean((model.predict(test) - test["y"]) ** 2))


def hourly(n_steps, seed=0):
    """A daily and a weekly season on a level that wanders."""
    rng, steps = np.random.RandomState(seed), np.arange(n_steps)
    seasons = 10 * np.sin(2 * np.pi * steps / 24) + 4 * np.sin(2 * np.pi * steps / 168)
    load = 200 + seasons + np.cumsum(0.3 * rng.standard_normal(n_steps)) + rng.standard_normal(n_steps)
    return pd.DataFrame({"time": pd.date_range("2020-01-01", periods=n_steps, freq="h"), "load": load})


def fit_series(n_steps):
    table = hourly(n_steps)
    fit, start = elmbench.fit, process_time()
    model = fit(table, target="load", time="time", lags=24, horizons=list(range(1, 25)))
    seconds = process_time() - start
    model.predict_interval(table)
    return seconds
