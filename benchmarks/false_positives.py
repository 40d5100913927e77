"""How often each test calls one of two equally good methods better: under each split scheme, and on series."""

import numpy as np
from common import fixed, publish
from scipy.signal import lfilter

from elmbench.analysis.over_time import joined, sequential_test
from elmbench.analysis.pooling import Round
from elmbench.analysis.significance import ALPHA, by_distinct_split, corrected_t_test, log_ratios
from elmbench.data.dataset import Dataset
from elmbench.data.splits.schemes import SCHEMES, Request
from elmbench.results.metrics import METRICS, Predicted
from elmbench.results.totals import Sums
from elmbench.results.trace import Trace

N_ROWS = 150
#: A scheme, its folds, its repeats and the number of groups.
PROTOCOLS = {
    "10 random splits": ("random", 1, 10),
    "10 folds": ("folds", 10, 1),
    "5 folds, twice": ("folds", 5, 2),
    "5 folds, ten times": ("folds", 5, 10),
    **{f"10 splits of {n} groups": ("groups", 1, 10, n) for n in (30, 10, 5, 4, 3)},
    **{f"5 folds of {n} groups, twice": ("group-folds", 5, 2, n) for n in (30, 5)},
    **{f"{n} folds of {n} groups": ("group-folds", n, 1, n) for n in (4, 3)},
    **{f"2 folds of {n} groups, five times": ("group-folds", 2, 5, n) for n in (5, 4, 3)},
}
#: The test times of a series, the horizon, and the autocorrelation of the errors one step ahead.
SERIES = [
    (30, 1, 0),
    (30, 1, 0.5),
    (100, 1, 0.5),
    (100, 12, 0),
    (300, 1, 0),
    (300, 1, 0.9),
    (300, 12, 0.5),
    (500, 1, 0.97),
    (3000, 24, 0.9),
]
#: As by default.
WINDOWS = 10


def sample(rng, n_groups):
    """Two inputs that tell equally much of the target. Rows of one group share half of their variance."""
    draws = rng.standard_normal((N_ROWS, 3))
    if not n_groups:
        return Dataset("study", "Study", draws[:, :2], draws.sum(axis=1))
    groups = np.arange(N_ROWS) % n_groups
    draws = (draws + rng.standard_normal((n_groups, 3))[groups]) / np.sqrt(2)
    return Dataset("study", "Study", draws[:, :2], draws.sum(axis=1), groups=groups)


def all_totals(split):
    """Each method is a line through one of the two inputs, so neither is better in truth."""
    X, y = split.dataset.X, split.dataset.y
    predictions = X[split.test] * (y[split.train] @ X[split.train]) / np.sum(X[split.train] ** 2, axis=0)
    return [Sums.of(y[split.test, None], column[:, None]) for column in predictions.T]


def false_positive_rates(studies, scheme="random", folds=1, repeats=10, n_groups=0):
    """The test as `compare` does it, and the plain t-test on every split's log ratio."""
    rng, found, mse = np.random.RandomState(0), [], METRICS["mse"].compute
    for study in range(studies):
        data = sample(rng, n_groups)
        splits = SCHEMES[scheme].deal(Request("study", lambda data=data: data, study, repeats, 2 / 3, folds))
        both = list(zip(*map(all_totals, splits), strict=True))
        rounds = (
            [Round.of(side[first : first + folds], mse) for side in both] for first in range(0, len(splits), folds)
        )
        logs = np.concatenate([ours.against(theirs, by_difference=False).pseudo_values for ours, theirs in rounds])
        overlap = SCHEMES[scheme].test_over_train(*np.mean([(len(s.train), len(s.test)) for s in splits], axis=0))
        ours = corrected_t_test(by_distinct_split(logs, [split.digest for split in splits]), overlap, n_groups)
        plain = corrected_t_test(log_ratios(*([mse(totals) for totals in side] for side in both)), 0)
        found.append([test.p_value is not None and test.p_value < ALPHA for test in (ours, plain)])
    return dict(zip(("corrected", "plain"), np.mean(found, axis=0), strict=True))


def in_windows(errors):
    """The trace of these errors (n, 1), stored window by window and joined."""
    windows = np.array_split(errors, WINDOWS)
    traces = [Trace.of(Predicted(0 * it, it, np.ones(1)), "regression", np.arange(len(it))) for it in windows]
    return joined(map(str, traces), map(str, range(WINDOWS)))


def forecast_rates(studies, n_times, horizon, correlation):
    """The test as `compare` does it, and the plain t-test on the differences of the squared errors."""
    rng, found = np.random.RandomState(0), []
    for _ in range(studies):
        errors = lfilter(np.ones(horizon), [1, -correlation], rng.standard_normal((2, n_times + 100)))[:, 100:, None]
        traces = map(in_windows, errors)
        squares = errors[:, :, 0] ** 2
        ours = sequential_test(*traces, METRICS["mse"], float(log_ratios(*squares.mean(axis=1))), horizon)
        found.append([test.p_value < ALPHA for test in (ours, corrected_t_test(squares[0] - squares[1], 0))])
    return np.mean(found, axis=0)


def main():
    rows = [
        [name, *(fixed(rate, ".1%") for rate in false_positive_rates(4000, *protocol).values())]
        for name, protocol in PROTOCOLS.items()
    ]
    title = f"False positives in 4,000 studies at a nominal {ALPHA:.0%}"
    publish("false-positives", title, ["Scheme", "Corrected t-test", "Plain t-test"], rows)
    rows = [[*map(str, series), *(fixed(rate, ".1%") for rate in forecast_rates(4000, *series))] for series in SERIES]
    header = ["Test values", "Steps ahead", "Errors' autocorrelation", "Diebold–Mariano test", "Plain t-test"]
    publish("false-positives-series", title, header, rows)


if __name__ == "__main__":
    main()
