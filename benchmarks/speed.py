"""Fit times on one thread: our solvers beside the reference solver, hpelm and the floor."""

from contextlib import redirect_stdout
from io import StringIO

import hpelm
import numpy as np
from common import LARGEST, PAPER_SETS, print_rows, race, training_sets
from threadpoolctl import threadpool_limits

from elmbench import ELMRegressor, OPELMRegressor, TROPELMRegressor
from elmbench.analysis.summary import geometric_mean

NEURONS = 100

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
            "floor": lambda: floor(X, W),
            "ELM": lambda: ELMRegressor(random_state=seed).fit(X, y),
            "OP": lambda: OPELMRegressor(random_state=seed).fit(X, y),
            "TROP": lambda: TROPELMRegressor(random_state=seed).fit(X, y),
            "hpelm": lambda: hpelm_op(X, y, layer),
            "reference": lambda: TROPELMRegressor(solver="reference", random_state=seed).fit(X, y),
        }
    )


def main():
    times = {}
    for name in PAPER_SETS:
        splits = [time_split(*split) for split in training_sets(name, 3)]
        times[name] = {who: geometric_mean([split[who] for split in splits]) for who in splits[0]}
    contenders = list(times[LARGEST[0]])
    for label, names in {"five largest": LARGEST, "six others": set(PAPER_SETS) - set(LARGEST)}.items():
        times[label] = {who: geometric_mean([times[name][who] for name in names]) for who in contenders}
    rows = [
        [
            name,
            *(1e3 * t[who] for who in contenders),
            t["TROP"] / t["floor"],
            t["hpelm"] / t["TROP"],
            t["reference"] / t["TROP"],
        ]
        for name, t in times.items()
    ]
    header = ["Data set", *contenders, "TROP/floor", "hpelm/TROP", "reference/TROP"]
    print_rows("Milliseconds for one fit, and ratios", header, rows, ["Geometric means over three splits."])


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
