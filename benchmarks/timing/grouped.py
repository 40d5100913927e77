"""Repeated measurements: what leaving out whole groups is worth, and what it costs."""

from functools import partial

import numpy as np
from common import fixed, generated, publish, race

import elmbench
from elmbench.analysis.summary import geometric_mean

MODELS = {
    "TROP-ELM": elmbench.TROPELMRegressor,
    "OP-ELM": elmbench.OPELMRegressor,
    "Kernel ELM": elmbench.KernelELMRegressor,
    "RVFL": elmbench.RVFLRegressor,
    "Adaptive ELM": elmbench.AdaptiveELMRegressor,
}
SEEDS, N_GROUPS, N_NEW = range(20), 100, 2000
#: The rows of each group.
SIZES = {
    "3 rows": lambda rng, n: np.full(n, 3),
    "1 to 10 rows": lambda rng, n: rng.randint(1, 11, n),
    "1 to 40 rows, mostly few": lambda rng, n: np.minimum(np.ceil(rng.lognormal(1, 1, n)), 40).astype(int),
}


def specimens(rng, sizes):
    """Each is measured again and again with small errors, and has an effect of its own that no input explains."""
    group, X = np.repeat(np.arange(len(sizes)), sizes), rng.standard_normal((len(sizes), 4))
    y = X[:, 0] + np.sin(2 * X[:, 1]) + 0.7 * rng.standard_normal(len(sizes))
    return (
        X[group] + 0.02 * rng.standard_normal((len(group), 4)),
        y[group] + 0.1 * rng.standard_normal(len(group)),
        group,
    )


def trial(kind, draw_sizes, seed):
    """Without groups and with them: the MSE on new groups divided by that with one row per group, and the coverage."""
    rng = np.random.RandomState(seed)
    (X, y, group), (X_new, y_new, _) = specimens(rng, draw_sizes(rng, N_GROUPS)), specimens(rng, np.ones(N_NEW, int))
    first = np.unique(group, return_index=True)[1]
    single = kind(random_state=seed).fit(X[first], y[first])
    found = []
    for model in (kind(random_state=seed).fit(X, y, groups=given) for given in (None, group)):
        errors = [np.mean((it.predict(X_new) - y_new) ** 2) for it in (model, single)]
        lower, upper = model.predict_interval(X_new) if hasattr(model, "predict_interval") else (np.nan, np.nan)
        found.append([errors[0] / errors[1], np.mean((lower <= y_new) & (y_new <= upper))])
    return found


def groups():
    rows = []
    for title, kind in MODELS.items():
        found = [np.array([trial(kind, sizes, seed) for seed in SEEDS]) for sizes in SIZES.values()]
        columns = [found[0][:, 0], *(each[:, 1] for each in found)]
        rows.append([title, *(geometric_mean(column[:, 0]) for column in columns)])
    rows.append(["Its 90% intervals cover", *(fixed(column[:, 1].mean(), ".1%") for column in columns)])
    header = ["Model", "3 rows, groups not given", *SIZES]
    publish("groups", "MSE on new groups ÷ the same model's MSE with one row per group", header, rows)


def group_costs():
    for n in (300, 3000):
        X, y = generated(n, 8)
        ways = {"none": None, "3": np.arange(n) // 3, "12": np.arange(n) // 12, "blocks": np.arange(n) * 10 // n}
        for title, kind in MODELS.items():
            fits = {name: partial(kind(random_state=0).fit, X, y, groups=given) for name, given in ways.items()}
            without, *others = race(fits, rounds=9, patience=2).values()
            yield title, fixed(n, ","), without, *(seconds / without for seconds in others)
