"""How often each t-test calls one of two equally good methods better, under each split scheme that has a test."""

import numpy as np
from common import fixed, publish

from elmbench.analysis.significance import ALPHA, corrected_t_test, log_ratios
from elmbench.data.dataset import Dataset
from elmbench.data.schemes import SCHEMES, Request

N_ROWS, N_GROUPS = 150, 30
#: Each gives ten splits, but the last: a scheme, its folds and its repeats.
PROTOCOLS = {
    "10 random splits": ("random", 1, 10),
    "10 folds": ("folds", 10, 1),
    "5 folds, twice": ("folds", 5, 2),
    "10 splits by groups": ("groups", 1, 10),
    "5 folds by groups, twice": ("group-folds", 5, 2),
    "5 folds, ten times": ("folds", 5, 10),
}


def sample(rng, grouped):
    """Two inputs that tell equally much of the target. Rows of one group share half of their variance."""
    groups, draws = np.arange(N_ROWS) % N_GROUPS, rng.standard_normal((N_ROWS, 3))
    if grouped:
        draws = (draws + rng.standard_normal((N_GROUPS, 3))[groups]) / np.sqrt(2)
    return Dataset("study", "Study", draws[:, :2], draws.sum(axis=1), groups=groups)


def false_positive_rates(studies, scheme="random", folds=1, repeats=10):
    """Each method is a line through one of the two inputs, so neither is better in truth."""
    rng, found = np.random.RandomState(0), []
    for study in range(studies):
        data = sample(rng, grouped="groups" in SCHEMES[scheme].keys)
        splits = SCHEMES[scheme].deal(Request("study", lambda data=data: data, study, repeats, 2 / 3, folds))
        errors = []
        for split in splits:
            X, y = data.X[split.train], data.y[split.train]
            slopes = y @ X / np.sum(X**2, axis=0)
            errors.append(np.mean((data.X[split.test] * slopes - data.y[split.test, None]) ** 2, axis=0))
        logs = log_ratios(*np.transpose(errors))
        overlap = SCHEMES[scheme].test_over_train(*np.mean([(len(s.train), len(s.test)) for s in splits], axis=0))
        found.append([corrected_t_test(logs, term).p_value < ALPHA for term in (overlap, 0)])
    return dict(zip(("corrected", "plain"), np.mean(found, axis=0), strict=True))


def main():
    rows = [
        [name, *(fixed(rate, ".1%") for rate in false_positive_rates(4000, *protocol).values())]
        for name, protocol in PROTOCOLS.items()
    ]
    title = f"False positives in 4,000 studies at a nominal {ALPHA:.0%}"
    publish("false-positives", title, ["Scheme", "Corrected t-test", "Plain t-test"], rows)


if __name__ == "__main__":
    main()
