"""The adaptive ELM's error and time on a leaderboard's splits, divided by those of an earlier commit.

    against_commit.py COMMIT [LEADERBOARD [DATASET...]]

Both are fitted in turn, on the same machine. It needs a clone.
"""

import pickle
import subprocess
import sys
from tempfile import TemporaryDirectory

import numpy as np
from common import EXTREME, ROOT, UNTOUCHED, are_new, encoded, extract_commit, print_rows
from joblib import Parallel, delayed

from elmbench.analysis.summary import geometric_mean
from elmbench.config.loader import load_config
from elmbench.experiment.plan import plan_trials

#: Run in a folder, this takes the package that lies there. It gives each test row's loss, and the fit's seconds.
FIT = """
import pickle, sys, time
import numpy as np
from threadpoolctl import threadpool_limits
from elmbench import AdaptiveELMClassifier, AdaptiveELMRegressor

def losses(task, seed, X, y, X_test, y_test):
    model = (AdaptiveELMRegressor if task == "regression" else AdaptiveELMClassifier)(random_state=seed)
    start = time.perf_counter()
    model.fit(X, y)
    seconds = time.perf_counter() - start
    if task == "regression":
        return (model.predict(X_test) - y_test) ** 2, seconds
    chances = np.sum(model.predict_proba(X_test) * (model.classes_ == y_test[:, None]), axis=1)
    return -np.log(np.maximum(chances, np.finfo(float).eps)), seconds

threadpool_limits(1)
pickle.dump([losses(*job) for job in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
"""


def means(folder, trials):
    """Over the splits: the loss on all test rows, that on those with no duplicate in training, and the seconds."""
    jobs = [(trial.split.dataset.task, trial.seed, *encoded(trial.split)) for trial in trials]
    fits = pickle.loads(subprocess.check_output([sys.executable, "-c", FIT], input=pickle.dumps(jobs), cwd=folder))
    found = [
        (losses.mean(), losses[are_new(trial.split)].mean(), seconds)
        for (losses, seconds), trial in zip(fits, trials, strict=True)
    ]
    return np.mean(found, axis=0)


def ratios(folder, config, entry):
    trials = list(plan_trials(config, entry, entry.repeats or config.splits.repeats))
    return means(ROOT, trials) / means(folder, trials)


def main(commit, leaderboard="leaderboard", *names):
    config = load_config(leaderboard)[0]
    entries = [entry for entry in config.datasets if (entry.name in names if names else entry.name not in EXTREME)]
    with TemporaryDirectory() as folder:
        extract_commit(commit, folder)
        found = Parallel(-1, prefer="threads")(delayed(ratios)(folder, config, entry) for entry in entries)
    by_name = {entry.name: row for entry, row in zip(entries, found, strict=True)}
    groups = {"all": set(by_name), "held out": set(by_name) & UNTOUCHED, "the others": set(by_name) - UNTOUCHED}
    rows = [[name, *row] for name, row in by_name.items()]
    for label, members in groups.items():
        if members:
            rows.append([label, *map(geometric_mean, np.transpose([by_name[name] for name in members]))])
    header = ["Data set", "Error, all test rows", "Error, those with no duplicate", "Time of a fit"]
    print_rows(f"Divided by the figures of {commit}", header, rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
