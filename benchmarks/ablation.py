"""The adaptive ELM's ingredients, how it does with duplicates and missing values, and its coverage."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from ablated import Ablated, AblatedClassifier
from common import UNTOUCHED, are_new, encoded, fixed, publish, run_sections
from joblib import Parallel, delayed
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.metrics import log_loss

import elmbench
from elmbench.analysis.summary import geometric_mean
from elmbench.config.datasets import DatasetConfig
from elmbench.config.loader import load_config
from elmbench.data.catalogue.entries import find_entry
from elmbench.experiment.plan import plan_trials

SMALL = ["auto_price", "cpu", "servo", "boston", "pyrim", "triazines"]
LARGE = ["computer", "bank", "bank32nh", "house_8l", "pol", "wine_red"]
#: The flags of `Ingredients` that are turned off, and what the model then lacks.
WITHOUT = {
    "input_scales+full_metric": "any learnt metric",
    "full_metric": "the full metric",
    "ranks": "the inputs' ranks",
    "boxes": "the Manhattan distance",
    "growth": "growth",
    "logarithm": "the logarithm",
    "steps_on_target": "steps on the target",
    "steps_on_errors": "steps on the errors",
    "steps_on_target+steps_on_errors": "any steps",
    "neighbours": "the neighbours",
}
#: The same for classes. The last adds what is off in the classifier.
FOR_CLASSES = {
    "even_indicators": "standardised indicators",
    "aimed_steps": "thresholds not drawn near errors",
    "steps_on_errors": "no steps on the errors",
    "duplicates": "no counts of duplicates",
    "boxes+logarithm": "with the Manhattan distance and the logarithm",
}


def titles(names):
    return ", ".join(find_entry(name).title for name in names)


def mean_errors(config, metric="mse"):
    with TemporaryDirectory() as folder:
        scores = elmbench.run(config, out=folder)
    if set(scores.status) != {"ok"}:
        raise RuntimeError(scores.message.max())
    return scores.pivot_table(metric, "method", "dataset")


def variants(plug_in, switches):
    estimator = f"{Path(__file__).with_name('ablated.py')}:{plug_in}"
    return [{"name": name, "estimator": estimator, "params": {"switch": name}} for name in ["nothing", *switches]]


def ablation():
    datasets = [*SMALL, *({"name": name, "repeats": 2} for name in LARGE)]
    errors = mean_errors({"datasets": datasets, "methods": variants("Ablated", WITHOUT)})
    ratios = errors / errors.loc["nothing"]
    rows = [
        [lacks, *(fixed(geometric_mean(ratios.loc[name, group])) for group in (SMALL, LARGE))]
        for name, lacks in WITHOUT.items()
    ]
    note = f"Geometric means. Small: {titles(SMALL)}, with ten splits. Large: {titles(LARGE)}, with two."
    publish("ablation", "Test MSE ÷ the whole model's", ["Without", "Small sets", "Large sets"], rows, [note])


def class_ablation():
    names = [entry.name for entry in load_config("leaderboard-classification")[0].datasets if entry.name != "letter"]
    datasets = [{"name": name, "repeats": 3 if find_entry(name).rows > 1000 else 10} for name in names]
    errors = mean_errors({"datasets": datasets, "methods": variants("AblatedClassifier", FOR_CLASSES)}, "log_loss")
    ratios, guided, held_out = (
        errors / errors.loc["nothing"],
        sorted({*names} - UNTOUCHED),
        sorted({*names} & UNTOUCHED),
    )
    rows = [
        [
            change,
            *(fixed(geometric_mean(ratios.loc[name, group])) for group in (guided, held_out)),
            f"{ratios.loc[name].max():.2f} on {titles([ratios.loc[name].idxmax()])}",
        ]
        for name, change in FOR_CLASSES.items()
    ]
    header = ["Variant", f"{len(guided)} sets that guided the design", f"{len(held_out)} held out", "Highest"]
    note = "Geometric means over the leaderboard's sets but Letter, with ten splits, or three above 1,000 rows."
    publish("class_ablation", "Test log loss ÷ the classifier's", header, rows, [note])


def losses_by_indicators(trial, rows=2000):
    X, y, X_test, y_test = encoded(trial.split)
    middle = np.median(y[:rows])
    models = (AblatedClassifier(switch, random_state=trial.seed) for switch in ("nothing", "even_indicators"))
    probabilities = [model.fit(X[:rows], y[:rows] > middle).predict_proba(X_test) for model in models]
    return [log_loss(y_test > middle, each) for each in probabilities]


def categories():
    """On all the regression leaderboard's sets that have categories, as two classes."""
    config = load_config("leaderboard")[0]
    entries = [entry for entry in config.datasets if find_entry(entry.name).table.categorical]
    ratios = []
    for entry in entries:
        losses = Parallel(-1)(delayed(losses_by_indicators)(trial) for trial in plan_trials(config, entry, 5))
        even, standardised = np.mean(losses, axis=0)
        ratios.append(fixed(standardised / even))
    header = ["Variant", *(titles([entry.name]) for entry in entries)]
    note = "The target is cut at its median. Five splits, with at most 2,000 training rows."
    publish("categories", "Test log loss ÷ the classifier's", header, [["standardised indicators", *ratios]], [note])


def errors_by_copies(model, trial):
    X, y, X_test, y_test = encoded(trial.split)
    squares, new = (model(random_state=trial.seed).fit(X, y).predict(X_test) - y_test) ** 2, are_new(trial.split)
    return squares.mean(), squares[new].mean()


def copies():
    """On the leaderboard's splits of the wines."""
    config, rows = load_config("leaderboard")[0], []
    models = {
        "Adaptive ELM": Ablated,
        "without the neighbours": partial(Ablated, "neighbours"),
        "Extra trees": ExtraTreesRegressor,
    }
    for name in ("wine_red", "wine_white"):
        trials = list(plan_trials(config, DatasetConfig(name=name), config.splits.repeats))
        for label, model in models.items():
            errors = Parallel(-1)(delayed(errors_by_copies)(model, trial) for trial in trials)
            rows.append([titles([name]), label, *np.mean(errors, axis=0)])
    publish(
        "wines",
        "Test MSE on the wines",
        ["Data set", "Model", "All test rows", "Those with no duplicate in training"],
        rows,
    )


def missing_values():
    names = ["abalone", "wine_white", "boston", "computer"]
    methods = [
        "adaptive-elm",
        {"name": "itself after mean imputation", "method": "adaptive-elm", "imputer": "mean"},
        {"name": "histogram boosting", "method": "hist-gb"},
    ]
    datasets = [{"name": name, "repeats": 10 if name == "boston" else 3} for name in names]
    errors = mean_errors({"datasets": datasets, "missing": {"rates": [0.15]}, "methods": methods})[names]
    ratios = errors / errors.loc["adaptive-elm"]
    rows = [[name, *ratios.loc[name], geometric_mean(ratios.loc[name])] for name in ratios.index.drop("adaptive-elm")]
    header = ["Method", *(find_entry(name).title for name in names), "Geometric mean"]
    publish("missing_values", "Test MSE ÷ the adaptive ELM's, with 15% of the cells missing", header, rows)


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
    rows = [[f"{len(means)} of the leaderboard's", *(fixed(summary(means), ".1%") for summary in (np.mean, min, max))]]
    publish("coverage", "Test rows within their 90% intervals", ["Data sets", "Mean", "Lowest", "Highest"], rows)


if __name__ == "__main__":
    run_sections([ablation, class_ablation, categories, copies, missing_values, coverage])
