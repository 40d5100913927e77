"""A whole config. The comment on each key of each section goes into the manual."""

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
    """What every method of a run meets: the data, their splits and corruptions, and the metrics.

    A flag that is None is left out of a manifest, as False would not be.
    """

    #: Names the run's folder. By default the file's name.
    name: Name
    #: The random seed of the splits, the missing values, the noise and the models.
    seed: int = Field(0, ge=0)
    #: Names or groups from `elmbench datasets list`, or mappings with a data set's keys.
    datasets: list[DatasetConfig] = Field(min_length=1)
    #: How each data set's rows are split.
    splits: Splits = Splits()
    #: Input values to hide, in order to test methods on incomplete data.
    missing: Missing | None = None
    #: Noise to add, or a list of such mappings. Each level is combined with each rate of `missing`.
    noise: Noises | None = None
    #: `mean`, `knn` or `iterative`: fills in missing values for each method that cannot take them and has no `imputer`
    #: of its own.
    imputer: Imputer | None = None
    #: How the training rows scale the inputs: `standard` (the default) to zero mean and unit variance, `unit` to [0,
    #: 1], `symmetric` to [−1, 1], or `none`. Most built-in methods standardise again, unless you give them
    #: `standardize: false`.
    scaling: InputScaling | None = None
    #: With `true`, a file that has no `task` gets the one that its target suggests.
    infer_task: bool | None = None
    #: With `true`, every data set is a series, even without `horizons`.
    as_series: bool | None = None
    #: The metrics that the report shows. The first ranks the methods. By default the mean squared error, or the
    #: accuracy.
    metrics: Metrics | None = None
    #: Used in place of `metrics` if a data set's largest class has over three times the rows of its smallest.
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
    #: `trop-elm-2011` or `multi-elm-2021`: lay the tables out as in that paper, with its numbers beside ours.
    paper: Paper | None = None
    #: The search that all methods with a `tune` share.
    tuning: Tuning | None = None
    #: Names from `elmbench methods`, or mappings with a method's keys.
    methods: list[MethodConfig] = Field(min_length=1)

    def check_metrics(self) -> None:
        """Once the tasks are known, and before any fit."""
        for name in (*(self.metrics or ()), *self.training_metrics, *((self.tuning and self.tuning.metric) or ())):
            if name in METRICS and (task := METRICS[name].task) not in self.tasks:
                raise InputError(f"{name} is a metric of {task}, and {self.name} has no such data set")


AnyProtocol = TypeVar("AnyProtocol", bound=Protocol)
