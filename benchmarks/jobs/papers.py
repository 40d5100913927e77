"""One repeat of `make reproduce-tables`."""

import pandas as pd

import elmbench


def fit_seconds(methods):
    """The summed seconds of all fits, and then of each of `methods`. A worker fits on one core."""
    scores = pd.concat([elmbench.run(config, repeats=1, jobs=1) for config in ("trop", "multi")])
    if (scores.status != "ok").any():
        raise RuntimeError(f"Not every fit ran:\n{scores[scores.status != 'ok']}")
    seconds = scores.groupby("method").fit_seconds.sum()
    return [seconds.sum(), *seconds[methods]]
