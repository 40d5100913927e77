"""A run's errors on the forecasting competitions, beside those that the benchmark library fev publishes."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from elmbench.data.catalogue.entries import catalogue
from elmbench.files import shipped
from elmbench.results.stored import StoredRun

CITATION = "Shchur and colleagues (2025)"
#: The published model by whose errors all are divided.
NAIVE = "seasonal_naive"


class Entrant(NamedTuple):
    """`ratios` has a row for each data set: the `seasonal_mase` and the `wql` over the seasonal naive forecast's."""

    method: str
    published: bool
    ratios: pd.DataFrame
    #: Whether a published model was trained on any of these series.
    has_seen_them: bool = False

    def mean(self, metric: str, prefix: str | tuple[str, ...] = "") -> float:
        """The geometric mean over the data sets whose names start so. NaN if any lacks the metric."""
        chosen = self.ratios[metric][self.ratios.index.str.startswith(prefix)]
        return float(np.exp(np.log(chosen).mean(skipna=False)))


def entrants(run: StoredRun) -> list[Entrant]:
    """The run's methods and the published ones, best first: on the sets that all have, under the usual protocol."""
    names = [entry.name for entry in run.manifest.config.datasets if _has_published_protocol(run, entry.model_dump())]
    fits = run.scores[run.scores.dataset.isin(names) & run.scores.seasonal_mase.notna()]
    counts = fits.groupby("dataset").method.nunique()
    if not (names := [name for name in names if counts.get(name) == fits.method.nunique()]):
        return []
    metrics = ["seasonal_mase", "wql"]
    table = pd.read_csv(shipped("results", "published", "fev-2025.csv"), index_col="dataset").loc[names]
    naive = table[table.model == NAIVE][metrics]
    found = [
        Entrant(str(method), False, own.groupby("dataset")[metrics].mean().loc[names] / naive)
        for method, own in fits.groupby("method")
    ]
    found += [
        Entrant(str(model), True, own[metrics] / naive, bool(own.trained_on_it.any()))
        for model, own in table.groupby("model")
    ]
    return sorted(found, key=lambda entrant: entrant.mean("seasonal_mase"))


def _has_published_protocol(run: StoredRun, entry: dict[str, object]) -> bool:
    """The lags may differ, since they are part of a method."""
    name = str(entry["name"])
    is_competition = (
        name in run.manifest.datasets and not entry.get("path") and name in catalogue() and catalogue()[name].period
    )
    return bool(is_competition) and not entry.keys() & {"horizons", "season", "origins"}
