"""A whole config. docs/configs.md describes each key."""

from typing import Self, TypeVar

from pydantic import Field, model_validator

from elmbench.config.datasets import DatasetConfig, Missing, Noises, Splits
from elmbench.config.fields import Imputer, Metrics, Name, Paper, Section
from elmbench.config.methods import MethodConfig, Tuning
from elmbench.data.corruptions.kinds import CorruptionLevel
from elmbench.data.input_scaling import InputScaling
from elmbench.data.task import Task
from elmbench.errors import InputError, unknown
from elmbench.results.metrics import METRICS, TRAINING, short_name, trained_metric


class Protocol(Section):
    """What every method of a run meets: the data, their splits and corruptions, and the metrics."""

    name: Name
    seed: int = Field(0, ge=0)
    datasets: list[DatasetConfig] = Field(min_length=1)
    splits: Splits = Splits()
    missing: Missing | None = None
    noise: Noises | None = None
    imputer: Imputer | None = None
    scaling: InputScaling | None = None
    #: None is left out of a manifest, as False would not be.
    infer_task: bool | None = None
    #: Whether a file that `--data` names is a series, even without `lags` or `horizons`.
    as_series: bool | None = None
    metrics: Metrics | None = None
    metrics_if_imbalanced: Metrics | None = None

    @property
    def tasks(self) -> list[Task]:
        return list(dict.fromkeys(entry.resolved_task for entry in self.datasets))

    @property
    def training_metrics(self) -> list[str]:
        """The metrics that it wants on the training rows too."""
        return [base for name in self.metrics or () if (base := trained_metric(name))]

    @model_validator(mode="after")
    def _training_metrics_exist(self) -> Self:
        known = [*METRICS, *(short_name(name) for name in self.metrics or () if ":" in name)]
        for name in self.training_metrics:
            if name not in known:
                raise ValueError(unknown("metric", TRAINING + name, (TRAINING + it for it in known)))
            if name in METRICS and METRICS[name].needs_quantiles:
                raise ValueError(f"{name} has no training score, since intervals are made for later values")
        return self

    def masks(self, entry: DatasetConfig) -> list[CorruptionLevel]:
        missing = entry.missing or self.missing
        return missing.corruption_levels() if missing else [CorruptionLevel()]

    def noises(self, entry: DatasetConfig) -> list[CorruptionLevel]:
        levels = [
            it for noise in entry.noise or self.noise or () for it in noise.corruption_levels(entry.resolved_task)
        ]
        return list(dict.fromkeys(levels or [CorruptionLevel()]))


class Config(Protocol):
    paper: Paper | None = None
    tuning: Tuning | None = None
    methods: list[MethodConfig] = Field(min_length=1)

    def check_metrics(self) -> None:
        """Once the tasks are known, and before any fit."""
        for name in (*(self.metrics or ()), *self.training_metrics, *((self.tuning and self.tuning.metric) or ())):
            if name in METRICS and (task := METRICS[name].task) not in self.tasks:
                raise InputError(f"{name} is a metric of {task}, and {self.name} has no such data set")


AnyProtocol = TypeVar("AnyProtocol", bound=Protocol)
