"""manifest.json: what a run's scores rest on. It holds no path, user name or host name."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from elmbench.data.input_scaling import STANDARD, InputScaling
from elmbench.data.task import Task

#: A change to what is stored needs a new number, and a step in `migrations` from the one before.
FORMAT_VERSION = 4
#: Classes are imbalanced if the commonest has over this many times the rows of the rarest.
IMBALANCE = 3
#: A run says so if more than this share of the test rows have a duplicate in training.
TOLERATED_COPIES = 0.05
#: The `machine` of a fit that the user ran and timed outside elmbench. Its times may be absent.
OWN_MACHINE = "user"
#: What a manifest gives as the estimator of a method that ran outside elmbench.
FROM_FILES = "predictions in files"


def is_imbalanced(class_counts: list[int]) -> bool:
    return bool(class_counts) and max(class_counts) > IMBALANCE * min(class_counts)


class Entry(BaseModel):
    """A data set or a method as the config lists it, with whatever keys it was given."""

    model_config = ConfigDict(extra="allow")

    name: str


class ConfigRecord(BaseModel):
    """The config, after the flags that replace parts of it."""

    model_config = ConfigDict(extra="allow")

    name: str
    seed: int
    paper: str | None = None
    metrics: list[str] = []
    datasets: list[Entry]
    splits: dict[str, Any]
    methods: list[Entry]


class EstimatorRecord(BaseModel):
    """What a method ran for one task. `version` is the registry's, or the digest of a plug-in's source."""

    estimator: str
    version: int | str
    params: dict[str, Any]


class SweepRecord(BaseModel):
    """The config's method that a `sweep` made this one from, and this one's values of the swept parameters."""

    name: str
    title: str
    values: dict[str, Any]


class MethodRecord(BaseModel):
    """`setup` holds what the config does around the estimator: imputer, tuning, overrides and the like."""

    title: str
    tasks: dict[Task, EstimatorRecord]
    setup: dict[str, Any]
    sweep: SweepRecord | None = None

    @property
    def is_bound(self) -> bool:
        """Whether it is spared the mask. It then shows what is lost to the mask, and is no rival."""
        return bool(self.setup.get("unmasked"))

    @property
    def is_naive(self) -> bool:
        return any(
            ":Persistence" in ran.estimator or ran.estimator.endswith(":SeasonalNaive") for ran in self.tasks.values()
        )

    @property
    def ran_outside(self) -> bool:
        """Whether `elmbench score` read its predictions from files."""
        return all(ran.estimator == FROM_FILES for ran in self.tasks.values())


class CorruptionRecord(BaseModel):
    """One draw of a corruption."""

    digest: str
    counts: dict[str, int] = {}


class Axes(BaseModel):
    """How a figure of a series is labelled: the names of its columns, and whether its times are days since 1970."""

    time: str = ""
    target: str = ""
    has_dates: bool = False


class DatasetRecord(BaseModel):
    """`splits` has each repeat's digest, and `corruptions` each repeat's draw by its kind and level."""

    title: str
    digest: str
    task: Task
    own: bool
    #: Whether it is a user's file that was read before tables had their checks.
    unchecked: bool = False
    inputs: int
    outputs: int = 1
    class_counts: list[int] = []
    #: Of two classes, the one whose recall is the sensitivity.
    positive_class: str = ""
    rows: int
    #: These two are means over the splits.
    n_train: int = Field(ge=1)
    n_test: int = Field(ge=1)
    scaling: InputScaling = STANDARD
    problem: str
    #: How its rows were split: the scheme's name, and the same in a few words.
    scheme: str
    protocol: str
    #: The corrected t-test's allowance for the splits' overlap, or None if they allow no such test.
    test_over_train: float | None = Field(gt=0)
    #: Whether each test row is predicted from the past alone, so that methods are compared by their errors over time.
    is_sequential: bool
    #: Whether several splits are scored together, and whether more repeats would leave the earlier splits as they are.
    is_pooled: bool
    extends: bool
    folds: int = Field(default=1, ge=1)
    #: Their number, if the splits keep groups whole. Format version 2 did not record it.
    groups: int = 0
    #: A stream's rows between two updates.
    block: int = 0
    axes: Axes = Axes()
    splits: dict[int, str]
    corruptions: dict[str, dict[int, CorruptionRecord]]
    #: The share of the test rows that have a duplicate among the training rows.
    test_copies: float = 0.0
    #: And of those with a category that no training row has.
    test_new_categories: float = 0.0

    @property
    def has_leaking_copies(self) -> bool:
        return self.test_copies > TOLERATED_COPIES

    @property
    def is_imbalanced(self) -> bool:
        return is_imbalanced(self.class_counts)


class ColumnRecord(BaseModel):
    """An input that is no plain number, or that has missing values."""

    name: str
    encoding: str
    n_categories: int
    n_missing: int


class Profile(BaseModel):
    """What the report of a single data set shows of it. `quartiles` run from the first target's lowest to its highest.

    `samples` has, by method, some test rows' true and predicted values, as `results.totals` writes them. A baseline has
    neither.
    """

    targets: list[str]
    log_target: bool
    classes: list[str]
    quartiles: list[float]
    columns: list[ColumnRecord]
    samples: dict[str, str]


class MetricRecord(BaseModel):
    """A user's own metric. `digest` is that of its source."""

    task: Task
    higher_is_better: bool
    digest: str


class Manifest(BaseModel):
    """`n_planned` counts the fits that were asked for, and `n_scores` those that have ended.

    `loo_paths` has the first split's leave-one-out curves by data set and method, as numbers between spaces.
    """

    format_version: int = FORMAT_VERSION
    n_scores: int
    n_planned: int
    config: ConfigRecord
    packages: dict[str, str | None]
    machines: dict[str, dict[str, Any]]
    methods: dict[str, MethodRecord]
    datasets: dict[str, DatasetRecord]
    loo_paths: dict[str, dict[str, str]]
    #: For a few series, by data set, horizon and method: the last values and their forecasts. See `results.forecasts`.
    forecasts: dict[str, dict[int, dict[str, str]]] = {}
    own_metrics: dict[str, MetricRecord] = {}
    #: The metrics that have a column `train_NAME` too.
    training_metrics: list[str] = []
    #: Only a run of one data set, without masks or noise, has this.
    profile: Profile | None = None
