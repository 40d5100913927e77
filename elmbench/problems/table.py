"""A table: a model is fitted once, and predicts the test rows."""

from collections.abc import Callable

from elmbench.config.datasets import DatasetConfig
from elmbench.config.schema import Protocol
from elmbench.data.catalogue.entries import find_entry
from elmbench.data.dataset import Dataset
from elmbench.data.splits.schemes import SCHEMES, Scheme
from elmbench.problems.base import Problem


class TableProblem(Problem):
    name = "table"

    def claims(self, entry: DatasetConfig) -> bool:
        return True

    def scheme(self, protocol: Protocol, entry: DatasetConfig, load: Callable[[], Dataset]) -> Scheme:
        if entry.has_pairs:
            return SCHEMES["given-folds"]
        if not entry.path and not protocol.splits.folds and (suite := find_entry(entry.name).suite):
            return SCHEMES[suite.scheme]
        keys = {*entry.splitting_keys, *(["folds"] if protocol.splits.folds else [])}
        name = next((it.name for it in SCHEMES.values() if it.keys and keys >= set(it.keys)), protocol.splits.source)
        is_in_date_order = entry.path and name in ("random", "folds") and load().times.size
        return SCHEMES["date-order" if is_in_date_order else name]
