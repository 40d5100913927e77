"""Statistics over the splits of a run."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from elmbench.experiment.scores import CASE
from elmbench.experiment.stored import StoredRun


class Case(NamedTuple):
    """A data set under one kind and rate of missing values."""

    dataset: str
    mechanism: str = "none"
    rate: float = 0.0


def cases(run: StoredRun) -> list[Case]:
    """The run's cases, with the data sets in the config's order."""
    order = list(run.manifest["datasets"])
    found = map(Case._make, run.scores[CASE].drop_duplicates().itertuples(index=False))
    return sorted(found, key=lambda case: (order.index(case.dataset), case.rate > 0, case))


def summarise(scores: pd.DataFrame, column: str) -> dict[tuple[Case, str], dict[str, float]]:
    """For each case and method: mean, std (the sample's), median, min, max and count over the fits that are ok."""
    groups = scores[scores.status == "ok"].dropna(subset=column).groupby([*CASE, "method"])[column]
    table = groups.agg(["mean", "std", "median", "min", "max", "count"])
    return {(Case(*key[:3]), key[3]): row for key, row in table.to_dict("index").items()}


def geometric_mean(values: ArrayLike) -> float:
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(np.exp(np.mean(np.log(values))))
