"""How often each t-test calls one of two equally good methods better, on ten overlapping splits."""

import numpy as np

from elmbench.analysis.significance import ALPHA, corrected_t_test, log_ratios


def false_positive_rates(studies, n=150, seed=0):
    """Each method is a line through one of two inputs that tell equally much, so neither is better in truth."""
    rng, n_train, found = np.random.RandomState(seed), 2 * n // 3, []
    for _ in range(studies):
        X = rng.standard_normal((n, 2))
        y = X.sum(axis=1) + rng.standard_normal(n)
        errors = []
        for train, test in (np.split(rng.permutation(n), [n_train]) for _ in range(10)):
            slopes = y[train] @ X[train] / np.sum(X[train] ** 2, axis=0)
            errors.append(np.mean((X[test] * slopes - y[test, None]) ** 2, axis=0))
        logs = log_ratios(*np.transpose(errors))
        found.append([corrected_t_test(logs, overlap).p_value < ALPHA for overlap in ((n - n_train) / n_train, 0)])
    return dict(zip(("corrected", "plain"), np.mean(found, axis=0), strict=True))


if __name__ == "__main__":
    for test, rate in false_positive_rates(4000).items():
        print(f"{test} t-test: {rate:.1%} false positives at a nominal {ALPHA:.0%}")
