"""Times on one thread: our solvers beside the reference solver, hpelm, CatBoost and the floor."""

from contextlib import redirect_stdout
from functools import partial
from io import StringIO

import hpelm
import numpy as np
from common import LARGEST, PAPER_SETS, race, training_sets

from elmbench import AdaptiveELMRegressor, ELMRegressor, OPELMRegressor, TROPELMRegressor
from elmbench.analysis.summary import geometric_mean

#: The estimators' default, so that the floor does the same work.
NEURONS = 100
PREDICTED_ROWS = 10_000
PAIRS = [
    ("ELM", "the floor"),
    ("OP-ELM", "the floor"),
    ("TROP-ELM", "the floor"),
    ("hpelm", "TROP-ELM"),
    ("Reference solver", "TROP-ELM"),
]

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
            "the floor": lambda: floor(X, W),
            "ELM": lambda: ELMRegressor(random_state=seed).fit(X, y),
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
    for label, names in {"five largest sets": LARGEST, "six small sets": set(PAPER_SETS) - set(LARGEST)}.items():
        mean = {who: geometric_mean([times[name][who] for name in names]) for who in times[LARGEST[0]]}
        for slower, faster in PAIRS:
            yield f"{slower} over {faster}, {label}", mean[slower] / mean[faster], mean[slower]


def adaptive():
    from catboost import CatBoostRegressor

    rival = CatBoostRegressor(thread_count=1, verbose=False, allow_writing_files=False)
    ours = AdaptiveELMRegressor(random_state=0)
    contenders = {"ours": ours, "rival": rival}
    times = {}
    for name in LARGEST:
        for X, y, _ in training_sets(name, 2):
            new = np.resize(X, (PREDICTED_ROWS, X.shape[1]))
            fits = {who: partial(model.fit, X, y) for who, model in contenders.items()}
            times.setdefault(("Fit", name), []).append(race(fits, rounds=1))
            for job, rows in {"Predicting 10,000 rows": new, "Predicting one row": new[:1]}.items():
                calls = {"ours": partial(ours.predict, rows), "rival": partial(rival.predict, rows, thread_count=1)}
                times.setdefault((job, name), []).append(race(calls, rounds=15))
    for job in ("Fit", "Predicting 10,000 rows", "Predicting one row"):
        for label, names in {"five largest sets": LARGEST, "Computer": ["computer"]}.items():
            splits = [split for name in names for split in times[job, name]]
            mine, theirs = (geometric_mean([split[who] for split in splits]) for who in contenders)
            yield f"{job}, {label}", mine / theirs, mine
