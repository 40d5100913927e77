"""A whole config. docs/configs.md describes each key."""

from pydantic import (
    Field,
)

from elmbench.config.datasets import DatasetConfig, Missing, Noises, Splits
from elmbench.config.fields import Imputer, Metrics, Name, Paper, Section
from elmbench.config.methods import MethodConfig, Tuning
from elmbench.data.case import Case
from elmbench.data.catalogue import find_entry
from elmbench.data.corruptions import MISSING, NOISE, Dose
from elmbench.data.schemes import scheme_for
from elmbench.errors import InputError
from elmbench.results.metrics import METRICS


class Config(Section):
    name: Name
    seed: int = Field(0, ge=0)
    paper: Paper | None = None
    datasets: list[DatasetConfig] = Field(min_length=1)
    splits: Splits = Splits()
    missing: Missing | None = None
    noise: Noises | None = None
    imputer: Imputer | None = None
    #: None is left out of a manifest, as False would not be.
    infer_task: bool | None = None
    metrics: Metrics | None = None
    metrics_if_imbalanced: Metrics | None = None
    tuning: Tuning | None = None
    methods: list[MethodConfig] = Field(min_length=1)

    def check_metrics(self) -> None:
        """Once the tasks are known, and before any fit."""
        tasks = {entry.resolved_task for entry in self.datasets}
        for name in (*(self.metrics or ()), *((self.tuning and self.tuning.metric) or ())):
            if name in METRICS and (task := METRICS[name].task) not in tasks:
                raise InputError(f"{name} is a metric of {task}, and {self.name} has no such data set")

    def scheme(self, entry: DatasetConfig) -> str:
        """The name of the split scheme of one of the data sets."""
        if entry.has_pairs:
            return "given-folds"
        if entry.resolved_stream and not entry.is_series:
            return "stream"
        if not entry.path and not self.splits.folds and (suite := find_entry(entry.name).suite):
            return suite.scheme
        if entry.is_series:
            return "series"
        keys = [*entry.splitting_keys, "folds"] if self.splits.folds else entry.splitting_keys
        return scheme_for(keys, self.splits.source)

    def cases(self, entry: DatasetConfig) -> list[Case]:
        """The cases of one of the data sets."""
        missing = entry.missing or self.missing
        masks = missing.doses() if missing else [Dose()]
        noises = [dose for noise in entry.noise or self.noise or () for dose in noise.doses(entry.resolved_task)]
        if entry.is_series:
            if missing or noises or entry.stream:
                raise InputError(f"{entry.name} is a series, which takes no `missing`, `noise` or `stream`")
            return [Case(entry.name, horizon=horizon) for horizon in entry.horizons or [1]]
        return [
            Case(entry.name).along(MISSING, mask).along(NOISE, noise)
            for mask in masks
            for noise in dict.fromkeys(noises or [Dose()])
        ]
