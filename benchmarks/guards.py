"""What the guards for untidy data are worth: merged duplicates, `clip`, intervals and encodings."""

import logging
from dataclasses import replace
from io import BytesIO
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from common import PAPER_SETS, fixed, publish, run_sections
from scipy.special import expit
from sklearn.datasets import make_friedman1
from sklearn.metrics import log_loss
from timing.grouped import groups

import elmbench
from elmbench import (
    AdaptiveELMClassifier,
    AdaptiveELMRegressor,
    KernelELMRegressor,
    OPELMRegressor,
    RegularizedELMRegressor,
    TROPELMRegressor,
)
from elmbench.analysis.papers.published import overall_ratios
from elmbench.analysis.summary import geometric_mean
from elmbench.data.catalogue.download import fetch
from elmbench.data.catalogue.entries import find_entry
from elmbench.report.table import number
from elmbench.results.stored import read_run
from elmbench.solvers.adaptive.metric import Ingredients

SEEDS = range(10)
TRAIN_ROWS, TEST_ROWS = 200, 3000
COPIED = {
    "Twice": lambda n, rng: np.tile(np.arange(n), 2),
    "Three times": lambda n, rng: np.tile(np.arange(n), 3),
    "Bootstrap sample": lambda n, rng: rng.randint(n, size=n),
}
MERGING = {
    "OP-ELM": OPELMRegressor,
    "TROP-ELM": TROPELMRegressor,
    "Regularized ELM": RegularizedELMRegressor,
    "Kernel ELM": KernelELMRegressor,
    "Adaptive ELM": AdaptiveELMRegressor,
}


def inside(model, X, y):
    """Whether each target lies in its 90% interval, and that interval's width."""
    lower, upper = model.predict_interval(X, level=0.9)
    return (lower <= y) & (y <= upper), upper - lower


def with_copies(kind, copies, pick, seed):
    """The test MSE over that of a fit to the distinct rows, and the intervals' coverage if there are any."""
    X, y = make_friedman1(TRAIN_ROWS + TEST_ROWS, n_features=6, noise=1.0, random_state=seed)
    rows, test = pick(TRAIN_ROWS, np.random.RandomState(seed)), slice(TRAIN_ROWS, None)
    copied, distinct = (kind(copies=copies, random_state=seed).fit(X[at], y[at]) for at in (rows, np.unique(rows)))
    errors = [np.mean((model.predict(X[test]) - y[test]) ** 2) for model in (copied, distinct)]
    return errors[0] / errors[1], inside(copied, X[test], y[test])[0].mean() if kind is AdaptiveELMRegressor else np.nan


def copies():
    columns = [*(("merge", name) for name in COPIED), ("keep", "Twice")]
    rows = []
    for title, kind in MERGING.items():
        found = np.array([[with_copies(kind, how, COPIED[name], seed) for seed in SEEDS] for how, name in columns])
        rows.append([title, *map(geometric_mean, found[:, :, 0])])
    rows.append(["Its 90% intervals cover", *(fixed(share, ".1%") for share in found[:, :, 1].mean(axis=1))])
    publish(
        "copies", "MSE with duplicates ÷ MSE with each row once", ["Model", *COPIED, 'Twice, with copies="keep"'], rows
    )


def recurring(spread, seed):
    """Log losses where 300 distinct rows recur, and each one's logit lies off a smooth function by this `spread`."""
    rng = np.random.RandomState(seed)
    distinct = rng.standard_normal((300, 6))
    chances = expit(distinct[:, 0] + distinct[:, 1] * distinct[:, 2] + spread * rng.standard_normal(300))
    drawn = rng.randint(300, size=2000 + TEST_ROWS)
    X, y = distinct[drawn], rng.uniform(size=len(drawn)) < chances[drawn]
    models = [AdaptiveELMClassifier(copies=how, random_state=seed) for how in ("merge", "merge", "keep")]
    for model in models[1:]:
        model._ingredients = replace(model._ingredients, duplicates=False)
    return [log_loss(y[2000:], model.fit(X[:2000], y[:2000]).predict_proba(X[2000:])) for model in models]


def noisy_duplicates():
    kinds = {"a smooth function of the inputs": 0, "that, plus a random effect of the row": 2}
    rows = [[kind, *np.mean([recurring(spread, seed) for seed in SEEDS], axis=0)] for kind, spread in kinds.items()]
    header = ["A row's class probability is", "Default", "Without the counts", 'Without them, copies="keep"']
    publish("noisy_duplicates", "The adaptive classifier's test log loss, where 300 distinct rows recur", header, rows)


def in_two_halves(n, loud, seed):
    """Coverage where the first input is low and where it is high, and the mean width over that of one for all rows."""
    X, y = make_friedman1(n + TEST_ROWS, n_features=6, random_state=seed)
    high = X[:, 0] > 0.5
    y += np.where(high, loud, 1) * 0.5 * np.random.RandomState(seed).standard_normal(len(y))
    model, one_width = AdaptiveELMRegressor(random_state=seed), AdaptiveELMRegressor(random_state=seed)
    one_width._ingredients = Ingredients(uneven_noise=False)
    (covered, widths), (_, same) = (inside(fit.fit(X[:n], y[:n]), X[n:], y[n:]) for fit in (model, one_width))
    return covered[~high[n:]].mean(), covered[high[n:]].mean(), widths.mean() / same.mean()


def intervals():
    rows = []
    for (loud, label), n in product({5: "five times as large", 1: "the same"}.items(), (300, 1500)):
        quiet, other, width = np.mean([in_two_halves(n, loud, seed) for seed in SEEDS], axis=0)
        rows.append([label, fixed(n, ","), fixed(quiet, ".1%"), fixed(other, ".1%"), width])
    header = [
        "Noise in the other half",
        "Rows",
        "Coverage, quiet half",
        "Coverage, other half",
        "Mean width ÷ a constant one",
    ]
    publish("intervals", "90% intervals", header, rows)


def over_printed(params, seed):
    with TemporaryDirectory() as folder:
        config = {"datasets": PAPER_SETS, "methods": [{"method": "trop-elm", "params": params}]}
        elmbench.run(config, out=folder, seed=seed)
        return overall_ratios(read_run(Path(folder)), "trop-elm-2011")["trop-elm"]


def clip():
    def median(init, guard):
        return np.median([over_printed({"init": init, "clip": guard}, seed) for seed in SEEDS])

    rows = [[init, *(median(init, guard) for guard in (False, "auto", True))] for init in ("paper", "scaled")]
    header = ["init", "clip=False", 'clip="auto"', "clip=True"]
    publish("clip", "TROP-ELM's MSE ÷ the paper's, median of ten seeds", header, rows)


def encodings():
    """Bicycles hired in an hour, with the file's own calendar columns left out; and a made-up table of streets."""
    bikes = pd.read_csv(BytesIO(fetch(find_entry("bike_hourly").file)))
    bikes["when"] = pd.to_datetime(bikes.dteday) + pd.to_timedelta(bikes.hr, unit="h")
    bikes = bikes[["when", "weathersit", "temp", "hum", "windspeed", "cnt"]].rename(columns={"cnt": "y"})
    rng, n = np.random.RandomState(0), 1506
    X, y = make_friedman1(n, n_features=6, noise=1.0, random_state=0)
    street = rng.randint(800, size=n)
    streets = pd.DataFrame(X).add_prefix("x").assign(street=street, y=y + rng.randn(800)[street])
    cases = {
        "Bicycles, without the date": (bikes, {"drop": "when"}),
        "Bicycles, with dates": (bikes, {"dates": "when"}),
        "Bicycles, with dates and log_target": (bikes, {"dates": "when", "log_target": True}),
        "Streets, with one_hot": (streets, {"one_hot": "street"}),
        "Streets, target-encoded": (streets, {"categorical": "street"}),
    }
    rows = []
    for name, (table, settings) in cases.items():
        rmse, covered, seconds = np.mean([_held_out(table, settings, seed) for seed in range(3)], axis=0)
        rows.append([name, rmse, fixed(covered, ".1%"), number(seconds, 2)])
    header = ["Table", "RMSE", "90% intervals cover", "Fit seconds"]
    publish("encodings", "The adaptive ELM, on three random splits", header, rows)


def _held_out(table, settings, seed):
    train = table.sample(frac=2 / 3, random_state=seed)
    test, model = table.drop(train.index), elmbench.fit(train, target="y", seed=seed, **settings)
    found = elmbench.predict(model, test, interval=0.9)
    rmse = np.sqrt(np.mean((found.prediction - test.y) ** 2))
    return rmse, test.y.between(found.lower, found.upper).mean(), model.model.fit_seconds


if __name__ == "__main__":
    logging.getLogger("elmbench").setLevel(logging.ERROR)
    run_sections([groups, copies, noisy_duplicates, intervals, clip, encodings])
