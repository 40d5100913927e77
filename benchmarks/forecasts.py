"""Forecasts: how often their intervals hold, and how they fare on random walks, where nothing can be learnt."""

from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from common import fixed, publish, run_sections
from joblib import Parallel, delayed

import elmbench
from elmbench.analysis.significance import ALPHA
from elmbench.analysis.summary import geometric_mean
from elmbench.config.loader import load_config
from elmbench.experiment.plan import plan_trials
from elmbench.methods.registry import METHODS
from elmbench.methods.resolve import resolve_methods

LEVEL = 0.9
WITH_INTERVALS = ["adaptive-elm", "trop-elm", "ridge"]
ON_WALKS = ["adaptive-elm", "adaptive-elm-light", "trop-elm", "op-elm", "elm", "ridge"]
N_WALKS, N_STEPS = 40, 600


def covered(recipes, trial):
    """The share of the test rows within the margins that `elmbench fit` would find from the training rows."""
    table, train, test = trial.split.dataset, trial.split.train, trial.split.test
    trainer, recipe = trial.trainer([]), trial.problem.recipe(recipes, table, trial.case)
    model = trainer.fit(recipe, train)
    margin = trainer.margins(recipe, model, train).at(LEVEL) * model.target.scaler.scale
    return np.mean(np.abs(model.answer(table, test).predictions[:, 0] - table.y[test]) <= margin)


def coverage():
    config, source = load_config("aemo")
    trials = [trial for entry in config.datasets for trial in plan_trials(config, entry, 1)]
    rows = []
    for recipes in (
        it for it in resolve_methods(config.methods, None, config.tasks, source) if it.name in WITH_INTERVALS
    ):
        shares = pd.Series(Parallel(2)(delayed(covered)(recipes, trial) for trial in trials))
        for horizon, found in shares.groupby([trial.case.horizon for trial in trials]):
            cells = (fixed(share, ".0%") for share in (found.mean(), found.min(), found.max()))
            rows.append([recipes.method.title, str(horizon), *cells])
    header = ["Method", "Steps ahead", "Mean of the 20 series", "Lowest", "Highest"]
    publish("forecast-coverage", f"Test values of aemo within the {LEVEL:.0%} intervals", header, rows)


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
    run_sections([coverage, walks])
