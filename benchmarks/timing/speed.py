"""Times on one thread: our solvers beside the reference solver, hpelm, CatBoost and a bare hidden layer."""

from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from operator import call
from unittest.mock import patch

import hpelm
import numpy as np
from common import LARGEST, PAPER_SETS, race, training_sets

from elmbench import AdaptiveELMRegressor, ELMRegressor, OPELMRegressor, TROPELMRegressor
from elmbench.analysis.summary import geometric_mean
from elmbench.solvers.adaptive import fast

#: The estimators' default, so that the floor does the same work.
NEURONS = 100
PREDICTED_ROWS = 10_000

np.linalg.linalg = np.linalg  # hpelm looks for LinAlgError where NumPy 1 kept it


def floor(X, W):
    """What any ELM must do: H = tanh(XW) and HᵀH."""
    H = X @ W
    np.tanh(H, out=H)
    return H.T @ H


def hpelm_op(X, y, layer):
    """hpelm's OP-ELM with leave-one-out pruning, on our neurons."""
    d, kinds = X.shape[1], np.array(layer.activations)
    tanh, rbf = layer.weights[kinds == "tanh"], layer.weights[kinds == "rbf"]
    widths = -1 / rbf[:, -1]
    model = hpelm.ELM(d, 1)
    model.add_neurons(d, "lin")
    model.add_neurons(len(tanh), "tanh", tanh[:, :d].T, tanh[:, d])
    model.add_neurons(len(rbf), "rbf_l2", rbf[:, :d].T * widths / 2, widths)
    with redirect_stdout(StringIO()):
        model.train(X, y, "OP", "LOO", "r")


def time_split(X, y, seed):
    W = np.random.RandomState(seed).standard_normal((X.shape[1], NEURONS))
    layer = OPELMRegressor(random_state=seed).fit(X, y).layer_
    return race(
        {
            "The hidden layer alone": lambda: floor(X, W),
            "ELM": lambda: ELMRegressor(alpha=0, random_state=seed).fit(X, y),
            "OP-ELM": lambda: OPELMRegressor(random_state=seed).fit(X, y),
            "TROP-ELM": lambda: TROPELMRegressor(random_state=seed).fit(X, y),
            "hpelm": lambda: hpelm_op(X, y, layer),
            "Reference solver": lambda: TROPELMRegressor(solver="reference", random_state=seed).fit(X, y),
        }
    )


def solvers():
    times = {}
    for name in PAPER_SETS:
        splits = [time_split(*split) for split in training_sets(name, 3)]
        times[name] = {who: geometric_mean([split[who] for split in splits]) for who in splits[0]}
    groups = LARGEST, set(PAPER_SETS) - set(LARGEST)
    for who in times[LARGEST[0]]:
        yield who, *(value for names in groups for value in against([times[name] for name in names], who, "TROP-ELM"))


def against(races, who, other):
    """One contender's seconds, and those divided by another's, as geometric means over the races."""
    mine, theirs = (geometric_mean([seconds[name] for seconds in races]) for name in (who, other))
    return mine, mine / theirs


def without_the_extra(predict):
    with patch.object(fast, "loops", None):
        predict()


def adaptive():
    from catboost import CatBoostRegressor

    if fast.loops is None:
        raise SystemExit("This section needs the fast extra.")
    rival = CatBoostRegressor(thread_count=1, verbose=False, allow_writing_files=False)
    ours, times = AdaptiveELMRegressor(random_state=0), {}
    for name in LARGEST:
        for X, y, _ in training_sets(name, 2):
            many = np.resize(X, (PREDICTED_ROWS, X.shape[1]))
            tasks = {
                "Fit": (partial(ours.fit, X, y), partial(rival.fit, X, y)),
                "Predict 10,000 rows, with the fast extra": predictions(ours, rival, many),
                "Predict 10,000 rows, without it": predictions(ours, rival, many, without_the_extra),
                "Predict one row": predictions(ours, rival, many[:1]),
            }
            for task, (mine, theirs) in tasks.items():
                seconds = race({"ours": mine, "rival": theirs}, rounds=1 if task == "Fit" else 15)
                times.setdefault(task, {}).setdefault(name, []).append(seconds)
    for task, by_name in times.items():
        everywhere = [seconds for splits in by_name.values() for seconds in splits]
        yield task, *against(everywhere, "ours", "rival"), *against(by_name["computer"], "ours", "rival")


def predictions(ours, rival, rows, run=call):
    return partial(run, partial(ours.predict, rows)), partial(rival.predict, rows, thread_count=1)
