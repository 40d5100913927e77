"""A method's place among the 179 classifiers of Fernández-Delgado et al. (2014), by their published accuracies."""

from dataclasses import dataclass
from functools import cache

import pandas as pd

from elmbench.data.case import Case
from elmbench.data.catalogue.entries import catalogue
from elmbench.files import shipped
from elmbench.results.stored import StoredRun

CITATION = "Fernández-Delgado et al. (2014)"
#: The paper's figures are means over this many splits, in percent, with this many decimals.
_SPLITS, _DECIMALS = 4, 1


@dataclass(frozen=True)
class Placing:
    """Among the published classifiers and one more. `accuracy` is the mean over the data sets, as a fraction."""

    method: str
    published: bool
    place: int
    mean_rank: float
    accuracy: float
    n_datasets: int


@cache
def published_accuracies() -> pd.DataFrame:
    """In percent, with a row for each set of `uci121`. A run that failed gets the mean of its row's others."""
    table = pd.read_csv(shipped("results", "published", "fernandez-delgado-2014.csv"), index_col="dataset")
    return table.T.fillna(table.mean(axis=1)).T.add_prefix("uci_", axis=0)


def comparable_accuracies(run: StoredRun) -> pd.DataFrame:
    """In percent, a column a method: on the sets where all have the paper's splits, without masks or noise."""
    names = [name for name in published_accuracies().index if _has_published_splits(run, name)]
    clean = pd.DataFrame([Case(name) for name in names], columns=Case._fields)
    fits = run.scores[run.scores.status == "ok"].merge(clean) if names else run.scores[:0]
    by_method = fits.groupby(["dataset", "method"]).accuracy
    means = (100 * by_method.mean())[by_method.count() == _SPLITS].unstack()
    return means[[method for method in run.manifest.methods if method in means]].dropna()


def _has_published_splits(run: StoredRun, name: str) -> bool:
    dataset, suite = run.manifest.datasets.get(name), catalogue()[name].suite
    return bool(dataset and suite and not dataset.own and dataset.scheme == suite.scheme)


def placings(accuracies: pd.DataFrame) -> list[Placing]:
    """Each of these methods alone among the published ones; then those, as they rank beside the first method."""
    if accuracies.empty:
        return []
    fields = [_field(accuracies[method]) for method in accuracies]
    return [*(field[0] for field in fields), *fields[0][1:]]


def _field(newcomer: pd.Series) -> list[Placing]:
    """The newcomer comes first. It is rounded as the others were, or it would never tie with one."""
    table = pd.concat([newcomer.round(_DECIMALS), published_accuracies().loc[newcomer.index]], axis=1)
    mean_ranks = table.rank(axis=1, ascending=False).mean()
    columns = zip(table.columns, mean_ranks.rank(method="min"), mean_ranks, table.mean(), strict=True)
    return [
        Placing(name, position > 0, int(place), rank, percent / 100, len(table))
        for position, (name, place, rank, percent) in enumerate(columns)
    ]
