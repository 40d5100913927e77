"""What each ingredient of the adaptive ELM is worth, how it does with missing values, and its intervals' coverage."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import print_rows
from joblib import Parallel, delayed

import elmbench
from elmbench.analysis.summary import geometric_mean
from elmbench.config.loader import load_config
from elmbench.data.catalogue import find_entry
from elmbench.experiment.plan import plan_trials

SMALL, LARGE = ["auto_price", "cpu", "servo", "boston"], ["computer", "bank", "bank32nh", "wine_red"]
WITHOUT = ["input_scales+full_metric", "full_metric", "ranks", "boxes", "growth", "logarithm"]


def mean_errors(config):
    with TemporaryDirectory() as folder:
        scores = elmbench.run(config, out=folder)
    if set(scores.status) != {"ok"}:
        raise RuntimeError(scores.message.max())
    return scores.pivot_table("mse", "method", "dataset")


def ablation():
    estimator = f"{Path(__file__).with_name('ablated.py')}:Ablated"
    methods = [{"name": name, "estimator": estimator, "params": {"without": name}} for name in ["nothing", *WITHOUT]]
    errors = mean_errors({"datasets": [*SMALL, *({"name": name, "repeats": 2} for name in LARGE)], "methods": methods})
    ratios = errors / errors.loc["nothing"]
    rows = [[name, *(f"{geometric_mean(ratios.loc[name, group]):.3f}" for group in (SMALL, LARGE))] for name in WITHOUT]
    print_rows("MSE over the whole model's", ["Without", "Small sets", "Large sets"], rows)


def missing_values():
    names = ["abalone", "wine_white", "boston", "computer"]
    methods = [
        "adaptive-elm",
        {"name": "after mean imputation", "method": "adaptive-elm", "imputer": "mean"},
        "hist-gb",
    ]
    datasets = [{"name": name, "repeats": 10 if name == "boston" else 3} for name in names]
    errors = mean_errors({"datasets": datasets, "missing": {"rates": [0.15]}, "methods": methods})[names]
    ratios = errors / errors.loc["adaptive-elm"]
    rows = [[name, *ratios.loc[name], geometric_mean(ratios.loc[name])] for name in ratios.index[1:]]
    print_rows("15% MCAR: MSE over the adaptive ELM's", ["Method", *names, "All"], rows)


def covered(trial):
    X, y, train, test = trial.split.dataset.X, trial.split.dataset.y, trial.split.train, trial.split.test
    lower, upper = (
        elmbench.AdaptiveELMRegressor(random_state=trial.seed).fit(X[train], y[train]).predict_interval(X[test])
    )
    return trial.split.dataset.name, np.mean((lower <= y[test]) & (y[test] <= upper))


def coverage():
    """On the paper's and the extended sets: one split of the large ones, ten of the small."""
    config = load_config(
        {"datasets": ["paper", *(it.name for it in load_config("extended")[0].datasets)], "methods": ["elm"]}
    )[0]
    splits = {entry.name: 1 if find_entry(entry.name).rows > 1000 else 10 for entry in config.datasets}
    trials = [trial for entry in config.datasets for trial in plan_trials(config, entry, splits[entry.name])]
    found = Parallel(-1)(delayed(covered)(trial) for trial in trials)
    means = [np.mean([share for name, share in found if name == entry.name]) for entry in config.datasets]
    print_rows(
        "Coverage of 90% intervals",
        ["Sets", "Mean", "Lowest", "Highest"],
        [["all", np.mean(means), min(means), max(means)]],
    )


if __name__ == "__main__":
    ablation()
    missing_values()
    coverage()
