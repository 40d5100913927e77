"""The adaptive ELM's MSE on the regression leaderboard's splits, over that of an earlier commit.

    against_commit.py COMMIT

Today's errors are the stored baseline's, so refresh that first. It needs a clone.
"""

import pickle
import subprocess
import sys
from tempfile import TemporaryDirectory

import numpy as np
from common import EXTREME, ROOT, UNTOUCHED, are_new, encoded, print_rows
from joblib import Parallel, delayed

from elmbench.analysis.summary import geometric_mean
from elmbench.config.loader import load_config
from elmbench.experiment.plan import plan_trials
from elmbench.results.stored import read_run

#: Run in a folder, this takes the package that lies there.
FIT = """
import pickle, sys
from threadpoolctl import threadpool_limits
from elmbench import AdaptiveELMRegressor

threadpool_limits(1)
jobs = pickle.load(sys.stdin.buffer)
found = [AdaptiveELMRegressor(random_state=seed).fit(X, y).predict(new) for seed, X, y, new, _ in jobs]
pickle.dump(found, sys.stdout.buffer)
"""


def errors(folder, trials):
    """The mean over the splits of the MSE on all test rows, and on those without a copy in training."""
    jobs = [(trial.seed, *encoded(trial.split)) for trial in trials]
    output = subprocess.check_output([sys.executable, "-c", FIT], input=pickle.dumps(jobs), cwd=folder)
    squares = [(predictions - job[-1]) ** 2 for predictions, job in zip(pickle.loads(output), jobs, strict=True)]
    return np.mean(
        [(part.mean(), part[are_new(trial.split)].mean()) for part, trial in zip(squares, trials, strict=True)], axis=0
    )


def ratios(folder, config, entry, stored):
    """On all test rows, and, where many have a copy in training, on the others."""
    trials = list(plan_trials(config, entry, entry.repeats or config.splits.repeats))
    on_all, on_new = errors(folder, trials)
    today = stored.scores.query("method == 'adaptive-elm' and dataset == @entry.name").mse.mean()
    has_copies = stored.manifest.datasets[entry.name].has_leaking_copies
    return today / on_all, errors(ROOT, trials)[1] / on_new if has_copies else ""


def main(commit):
    config, stored = load_config("leaderboard")[0], read_run(ROOT / "results" / "baselines" / "leaderboard")
    entries = [entry for entry in config.datasets if entry.name not in EXTREME]
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit, "elmbench"], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
        found = Parallel(-1, prefer="threads")(delayed(ratios)(folder, config, entry, stored) for entry in entries)
    by_name = {entry.name: pair for entry, pair in zip(entries, found, strict=True)}
    groups = {"all": set(by_name), "untouched": set(by_name) & UNTOUCHED, "the others": set(by_name) - UNTOUCHED}
    rows = [[name, *pair] for name, pair in by_name.items()]
    rows += [[label, geometric_mean([by_name[name][0] for name in names]), ""] for label, names in groups.items()]
    print_rows(f"MSE over that of {commit}", ["Data set", "All test rows", "Those without a copy"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
