"""What each method's defaults gain over its source's plain form, on two splits of the leaderboards' data sets.

defaults.py [METHOD ...]
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from common import fixed, publish
from joblib import Parallel, delayed

from elmbench.analysis.summary import geometric_mean
from elmbench.config.options import Options
from elmbench.experiment.fit import scored
from elmbench.experiment.runner import Runner
from elmbench.methods.registry import METHODS

#: The plain form has no `clip`, and these settings.
PLAIN = {
    "edrvfl": {"normalize": "before", "tune_layers": 1},
    **{name: {"max_neurons": None} for name in ("rvfl", "bls", "swim", "i-elm")},
    **{name: {"alpha": 0} for name in ("elm", "multi-elm")},
    **{name: {} for name in ("op-elm", "trop-elm", "regularized-elm", "penalized-elm", "kernel-elm", "os-elm")},
    **{name: {} for name in ("weighted-elm", "weighted-kernel-elm", "em-elm", "eem-elm", "cs-elm", "scn")},
    **{name: {} for name in ("ridge", "gp", "svm", "mlp")},
}
BOARDS = {"regression": "leaderboard", "classification": "leaderboard-classification"}
#: As on the leaderboards, since their time grows with the cube of the rows.
SHARED = {name: {"max_rows": 8000} for name in ("kernel-elm", "weighted-kernel-elm", "gp")}


def errors(fit, model):
    values, _ = scored(fit, *model.answer(fit.trial.split.dataset, fit.trial.split.test)[:3])
    return [values.get("mse", np.nan), values.get("log_loss", np.nan), 1 - values.get("accuracy", np.nan)]


def both(fit):
    """The errors with the defaults, then in the plain form. `clip` and `decide` act only on predictions."""
    split, plain = fit.trial.split, PLAIN[fit.recipe.name]

    def trained(params):
        recipe = replace(fit.recipe, params=fit.recipe.params | params)
        return fit.trial.trainer([]).fit(recipe, split.train)

    model = trained({})
    with_defaults = errors(fit, model)
    if plain:
        model = trained(plain)
    for estimator in (model.estimator, getattr(model.estimator, "regressor_", model.estimator)):
        estimator.clip, estimator.decide = False, "probability"
    return [fit.dataset, *with_defaults, *errors(fit, model)]


def ratios(name):
    """For the MSE, the log loss and the error rate: the geometric mean over the data sets."""
    rows = []
    for task, board in BOARDS.items():
        if METHODS[name].does(task):
            config = {"imputer": "mean", "methods": [{"method": name, "params": SHARED.get(name, {})}]}
            fits = Runner(config, Options(like=f"baseline:{board}", repeats=2)).selected
            rows += Parallel(-1)(delayed(both)(fit) for fit in sorted(fits, key=lambda fit: -fit.cost))
    new, plain = np.hsplit(pd.DataFrame(rows).groupby(0).mean().to_numpy(), 2)
    for ours, theirs in zip(new.T, plain.T, strict=True):
        usable = (ours > 0) & (theirs > 0)
        yield fixed(geometric_mean(ours[usable] / theirs[usable])) if usable.any() else ""


def main():
    rows = []
    for name in [word for word in sys.argv[1:] if word != "--docs"] or PLAIN:
        rows.append([METHODS[name].title, *ratios(name)])
        print(name, *(getattr(cell, "text", cell) for cell in rows[-1][1:]), file=sys.stderr, flush=True)
    publish(
        "defaults", "Error with the defaults ÷ in the plain form", ["Method", "MSE", "Log loss", "Error rate"], rows
    )


if __name__ == "__main__":
    main()
