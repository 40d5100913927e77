"""A run's errors on `aemo` beside those of Gao et al. (2022), which are recomputed from their stored forecasts."""

import numpy as np
import pandas as pd

from elmbench.analysis.summary import summarise
from elmbench.files import shipped
from elmbench.results.stored import StoredRun

CITATION = "Gao et al. (2022)"
REFERENCE = "edRVFL"


def beside_published(run: StoredRun) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The run's RMSEs one step ahead, and the published ones, each divided by that of the authors' edRVFL.

    Both have a column for each method, and a row for each series on which all the run's methods have a score.
    """
    names = [name for name, dataset in run.manifest.datasets.items() if dataset.scheme == "last-fifth"]
    fits = run.scores[run.scores.dataset.isin(names) & (run.scores.horizon == 1) & (run.scores.status == "ok")]
    if fits.empty:
        return pd.DataFrame(), pd.DataFrame()
    means = {(case.dataset, method): row["mean"] for (case, method), row in summarise(fits, "rmse").items()}
    ours = pd.Series(means).unstack().dropna()
    published = pd.read_csv(shipped("results", "published", "gao-2022.csv"))
    theirs = published.pivot(index="dataset", columns="method", values="rmse").loc[ours.index]
    reference = np.asarray(theirs[REFERENCE])[:, None]
    return ours / reference, theirs / reference
