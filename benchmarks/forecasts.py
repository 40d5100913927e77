"""Forecasts: how often their intervals hold, what `fit` costs, and how they fare on random walks."""

from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
import pandas as pd
from common import ROOT, fixed, publish, run_sections

import elmbench
from elmbench.analysis.significance import ALPHA
from elmbench.analysis.summary import geometric_mean
from elmbench.data.catalogue.entries import load_dataset
from elmbench.methods.registry import METHODS
from elmbench.results.stored import read_run

WITH_INTERVALS = ["adaptive-elm-light", "trop-elm", "ridge"]
ON_WALKS = ["adaptive-elm", "adaptive-elm-light", "trop-elm", "op-elm", "elm", "ridge"]
N_WALKS, N_STEPS = 40, 600


def coverage():
    config = {"datasets": [{"name": "aemo", "horizons": [1, 12]}], "metrics": ["coverage"], "methods": WITH_INTERVALS}
    with TemporaryDirectory() as folder:
        scores = elmbench.run(config, repeats=1, out=folder)
    rows = [
        [METHODS[method].title, str(horizon), *(fixed(share, ".0%") for share in shares.agg(["mean", "min", "max"]))]
        for (method, horizon), shares in scores.groupby(["method", "horizon"]).coverage
    ]
    header = ["Method", "Steps ahead", "Mean of the 20 series", "Lowest", "Highest"]
    publish("forecast-coverage", "Test values of aemo within the 80% intervals", header, rows)


def growing():
    """Ten series whose noise is a tenth of a level that grows twentyfold. The first 400 of 500 values train."""
    rows = []
    for method in WITH_INTERVALS:
        held = []
        for noise in np.random.RandomState(0).normal(1, 0.1, (10, 500)):
            table = pd.DataFrame({"t": range(500), "y": np.geomspace(10, 200, 500) * noise})
            model = elmbench.fit(table[:400], time="t", horizons=1, method=method)
            for end in range(400, 500, 4):
                lower, upper = model.predict_interval(table[:end], 0.9)
                held.append(lower <= table.y[end] <= upper)
        rows.append([METHODS[method].title, fixed(np.mean(held), ".0%")])
    title = "The highest fifth of series whose noise grows with their level"
    publish("forecast-growing", title, ["Method", "Values within the 90% intervals"], rows)


def through_fit():
    """The competitions as a user's long tables: from `elmbench.fit` to the forecasts with their intervals."""
    seconds, ratios = 0, []
    naive = read_run(ROOT / "results/baselines/competitions").scores.query("method == 'seasonal-naive'")
    for name, naive_error in zip(naive.dataset, naive.seasonal_mase, strict=True):
        data = load_dataset(name)
        table, season = pd.DataFrame({"id": data.groups, "t": data.times, "y": data.y}), data.settings.season
        is_tested = table.groupby("id").cumcount(ascending=False) < max(data.settings.horizons)
        past, start = table[~is_tested], process_time()
        settings = {"time": "t", "groups": "id", "season": season, "horizons": list(data.settings.horizons)}
        forecasts = elmbench.fit(past, method="adaptive-elm-light", **settings).forecast(past, 0.8)
        seconds += process_time() - start
        errors = (table.y[is_tested] - forecasts.prediction.to_numpy()).abs().groupby(table.id).mean()
        ratios.append((errors / past.groupby("id").y.diff(season).abs().groupby(past.id).mean()).mean() / naive_error)
    header = ["Data sets", "MASE ÷ the seasonal naive forecast's", "CPU seconds"]
    rows = [[str(len(ratios)), fixed(geometric_mean(ratios)), fixed(seconds, ".0f")]]
    publish("forecast-fit", "The light adaptive ELM through `fit` and `forecast`, with intervals", header, rows)


def walks():
    with TemporaryDirectory() as folder:
        entries = []
        for number, steps in enumerate(np.random.RandomState(0).standard_normal((N_WALKS, N_STEPS))):
            path = f"{folder}/walk{number}.csv"
            pd.DataFrame({"t": range(N_STEPS), "y": steps.cumsum()}).to_csv(path, index=False)
            entries.append({"path": path, "time": "t", "lags": 24, "horizons": [1, 20]})
        elmbench.run({"datasets": entries, "methods": [*ON_WALKS, "persistence"]}, repeats=1, out=f"{folder}/run")
        pairs = elmbench.compare(f"{folder}/run", against="all", metric="mse").comparisons
    rows = [
        [
            METHODS[method].title,
            str(horizon),
            fixed(geometric_mean(found.ratio), ".2f"),
            fixed((found.verdict == "better").sum(), "d"),
        ]
        for (method, horizon), found in pairs[pairs.control == "persistence"].groupby(["method", "horizon"], sort=False)
    ]
    header = ["Method", "Steps ahead", "MSE ÷ persistence's", f"Walks where it wins at p < {ALPHA}"]
    publish("walks", f"{N_WALKS} random walks of {N_STEPS} steps, with 24 lags", header, rows)


if __name__ == "__main__":
    run_sections([coverage, growing, through_fit, walks])
