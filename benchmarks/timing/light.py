"""The light adaptive ELM beside TROP-ELM, in one run on the leaderboards' splits."""

from pathlib import Path
from tempfile import TemporaryDirectory

from common import EXTREME, PAPER_SETS, ROOT

import elmbench
from elmbench.analysis.summary import geometric_mean
from elmbench.results.stored import read_run

LIGHT = "adaptive-elm-light"
#: The light model keeps near the training range by itself, so TROP-ELM gets that guard too.
METHODS = [LIGHT, {"method": "trop-elm", "overrides": [{"task": "regression", "params": {"clip": True}}]}]


def means(baseline, metric):
    """Each data set's mean error and seconds, by method. The full model's are the stored ones."""
    with TemporaryDirectory() as folder:
        scores = elmbench.run({"methods": METHODS, "imputer": "mean"}, like=f"baseline:{baseline}", out=folder, jobs=1)
        manifest = read_run(Path(folder)).manifest
    stored = read_run(ROOT / "results" / "baselines" / baseline)
    if set(scores.status) != {"ok"}:
        raise RuntimeError(scores.message.max())
    if any(dataset.splits != stored.manifest.datasets[name].splits for name, dataset in manifest.datasets.items()):
        raise RuntimeError(f"These are not the splits of {baseline}.")
    errors, seconds = (scores.pivot_table(column, "dataset", "method") for column in (metric, "fit_seconds"))
    return errors.assign(full=stored.scores.pivot_table(metric, "dataset", "method")["adaptive-elm"]), seconds


def summary(errors, seconds):
    columns = errors[LIGHT] / errors["trop-elm"], errors[LIGHT] / errors.full, seconds[LIGHT]
    return map(geometric_mean, (*columns, seconds[LIGHT] / seconds["trop-elm"]))


def light():
    errors, seconds = means("leaderboard", "mse")
    others = sorted(set(errors.index) - set(PAPER_SETS) - EXTREME)
    yield f"The paper's {len(PAPER_SETS)}, by MSE", *summary(errors.loc[PAPER_SETS], seconds.loc[PAPER_SETS])
    yield f"{len(others)} more, by MSE", *summary(errors.loc[others], seconds.loc[others])
    errors, seconds = means("leaderboard-classification", "log_loss")
    yield f"{len(errors)} with classes, by log loss", *summary(errors, seconds)
