"""What a config may say. docs/configs.md describes each key."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    WrapValidator,
    model_validator,
)

from elmbench.config.space import dimension
from elmbench.data.authors import REPEATS
from elmbench.data.case import Case
from elmbench.data.catalogue import find_entry
from elmbench.data.corruptions import CORRUPTIONS, MISSING, NOISE, Dose, kinds_along
from elmbench.data.schemes import named_schemes, scheme_for
from elmbench.data.tables.settings import SERIES_KEYS, Reading, as_list
from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.errors import InputError, unknown
from elmbench.results.metrics import METRICS

_OF_ANY_SERIES = {*SERIES_KEYS, "log_target"} - {"known_ahead"}
_OF_FILES_ONLY = {*Reading.model_fields, "test_path"} - {"task", *_OF_ANY_SERIES}


def _printable(name: str) -> str:
    if not name.strip() or not name.replace("\u200c", "").replace("\u200d", "").isprintable() or len(name) > 120:
        raise ValueError("a name must be one line of 1 to 120 printable characters")
    return name


def _as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _as_path(value: Any) -> Any:
    return str(value) if isinstance(value, PurePath) else value


def _rate(value: float) -> float:
    if not 0 <= value < 1:
        raise ValueError(f"a rate must be at least 0 and below 1 (0.15 for 15%), not {value:g}")
    return float(value)


def _metric(name: str) -> str:
    """One with a colon is a user's function."""
    if ":" not in name and name not in METRICS:
        raise ValueError(unknown("metric", name, METRICS))
    return name


def _searchable(given: Any) -> Any:
    dimension(given)
    return given


def _one_of(kind: str, known: Callable[[], Collection[str]]) -> AfterValidator:
    """Holds a name to the entries of one of the tables of choices."""

    def check(name: str) -> str:
        if name not in known():
            raise ValueError(unknown(kind, name, known()))
        return name

    return AfterValidator(check)


Mechanism = Annotated[str, _one_of("mechanism", lambda: kinds_along(MISSING))]
NoiseKind = Annotated[str, _one_of("kind of noise", lambda: kinds_along(NOISE))]
MetricName = Annotated[str, AfterValidator(_metric)]
Metrics = Annotated[list[MetricName], BeforeValidator(as_list), Field(min_length=1)]
Imputer = Literal["mean", "knn", "iterative"]
Paper = Literal["trop-elm-2011", "multi-elm-2021"]
Rate = Annotated[float, AfterValidator(_rate)]
Grid = dict[str, Annotated[list[Any], Field(min_length=1)]]
Space = dict[str, Annotated[Any, AfterValidator(_searchable)]]
Name = Annotated[str, BeforeValidator(_as_text), AfterValidator(_printable)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class Named(Section):
    """A list item that may be written as just its name."""

    name: Name

    @model_validator(mode="before")
    @classmethod
    def _expand(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value


class Splits(Section):
    repeats: int = Field(default=10, ge=1, le=100_000)
    train_fraction: float = Field(default=2 / 3, gt=0, lt=1)
    source: Annotated[str, _one_of("split scheme", named_schemes)] = "random"
    folds: int | None = Field(default=None, ge=2, le=100_000)

    @model_validator(mode="before")
    @classmethod
    def _folds_are_dealt_once(cls, value: Any) -> Any:
        return {"repeats": 1, **value} if isinstance(value, dict) and value.get("folds") else value

    @model_validator(mode="after")
    def _authors_are_fixed(self) -> Self:
        if self.source == "authors" and (self.repeats > REPEATS or self.train_fraction != 2 / 3):
            raise ValueError(f"the authors published {REPEATS} splits, each with two thirds of the rows for training")
        if self.folds and self.source != "random":
            raise ValueError(f"`folds` deals the rows anew, which `source: {self.source}` forbids")
        return self


class Missing(Section):
    mechanism: Annotated[list[Mechanism], BeforeValidator(as_list), Field(min_length=1)] = ["mcar"]
    rates: Annotated[list[Rate], BeforeValidator(as_list), Field(min_length=1)]

    def doses(self) -> list[Dose]:
        """Each mechanism with each rate. At 0 all mechanisms are one: no mask."""
        masks = [Dose(mechanism, rate) for mechanism in self.mechanism for rate in self.rates if rate]
        return list(dict.fromkeys([Dose(), *masks] if 0 in self.rates else masks))


class Noise(Section):
    kind: Annotated[list[NoiseKind], BeforeValidator(as_list), Field(min_length=1)]
    levels: Annotated[list[Annotated[float, Field(ge=0)]], BeforeValidator(as_list), Field(min_length=1)]

    @model_validator(mode="after")
    def _levels_are_possible(self) -> Self:
        for kind in self.kind:
            if max(self.levels) > (most := CORRUPTIONS[kind].max_level):
                raise ValueError(f"a level of {kind} may be at most {most:g} (0.1 is 10%), not {max(self.levels):g}")
        return self

    def doses(self, task: Task) -> list[Dose]:
        """Each kind that suits the task with each level. At 0 all kinds are one: no noise."""
        kinds = [kind for kind in self.kind if CORRUPTIONS[kind].task in (None, task)]
        noisy = [Dose(kind, float(level)) for kind in kinds for level in self.levels if level]
        return [Dose(), *noisy] if 0 in self.levels else noisy


#: Several, where kinds need levels of their own.
Noises = Annotated[list[Noise], BeforeValidator(as_list), Field(min_length=1)]


class Stream(Section):
    """The rows that train first, and those that are then predicted and learnt at a time. True takes the defaults."""

    start: int | None = Field(default=None, ge=2)
    block: int = Field(default=1, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _expand(cls, value: Any) -> Any:
        return {} if value is True else value


class DatasetConfig(Reading, Named):
    """A name from the catalogue, or a user's file at `path` with the settings of `Reading`."""

    path: str | None = None
    test_path: Annotated[str | None, BeforeValidator(_as_path)] = None
    repeats: int | None = Field(default=None, ge=1, le=100_000)
    missing: Missing | None = None
    noise: Noises | None = None
    stream: Stream | None = None

    @property
    def series_settings(self) -> dict[str, Any]:
        """Those that it gives, and that a series of the catalogue takes too."""
        return self.model_dump(include=_OF_ANY_SERIES, exclude_defaults=True)

    @property
    def is_series(self) -> bool:
        return bool(self.lags if self.path else find_entry(self.name).series)

    @property
    def resolved_stream(self) -> Stream | None:
        catalogued = {} if self.path else find_entry(self.name).stream
        return self.stream or (Stream(**catalogued) if catalogued else None)

    @property
    def resolved_task(self) -> Task:
        return self.task or (REGRESSION if self.path else find_entry(self.name).task)

    @model_validator(mode="before")
    @classmethod
    def _name_after_file(cls, value: Any) -> Any:
        if isinstance(value, dict) and isinstance(value.get("path"), str | PurePath):
            stem = PurePath(value["path"]).name.split(".")[0]
            if "*" in stem and "*" in str(value.get("test_path")):
                stem = stem.partition("*")[0].rstrip("-_")
            return {"name": stem or "data", **value, "path": str(value["path"])}
        return value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.path is None and (given := self.model_fields_set & _OF_FILES_ONLY):
            raise ValueError(f"`{min(given)}` is for a file of your own, which needs a `path`")
        if self.log_target and self.task == CLASSIFICATION:
            raise ValueError("`log_target` is for a target of numbers, not of classes")
        if self.stream and self.lags:
            raise ValueError("a data set is a series, with `lags`, or a `stream`, but not both")
        if len(rules := self.splitting_keys) > 1:
            raise ValueError(
                f"`{rules[0]}` and `{rules[1]}` each decide the splits; keep one, and `drop` a spare column"
            )
        return self

    @property
    def splitting_keys(self) -> list[str]:
        keys = ["lags", "stream", "fold_column", "test_path"]
        if not self.lags:  # a series has both, and a stream may have a time
            keys += ["groups"] if self.stream else ["time", "groups"]
        return [key for key in keys if getattr(self, key) is not None]

    @property
    def has_pairs(self) -> bool:
        """Whether a * in both its paths stands for the number of a fold."""
        return "*" in PurePath(self.path or "").name and "*" in PurePath(self.test_path or "").name


class Override(Section):
    """Parameters for one data set, one missing rate, one task, or several of these at once."""

    dataset: Name | None = None
    rate: Rate | None = None
    task: Task | None = None
    params: dict[str, Any]

    def matches(self, case: Case, task: Task | None) -> bool:
        return (
            self.dataset in (None, case.dataset)
            and self.rate in (None, case.missing_rate)
            and self.task in (None, task)
        )


class Treatment(Section):
    """What is done around an estimator."""

    imputer: Imputer | None = None
    indicators: bool = False
    train_on: Literal["all", "complete"] = "all"
    unmasked: bool = False
    tune: Space = {}


class Tuning(Section):
    """How every method with a `tune` searches. `metric` has at most one for each task."""

    metric: Metrics | None = None
    budget: int = Field(default=50, ge=1, le=100_000)
    search: Annotated[str, _one_of("search", lambda: ("random", "grid", "tpe"))] = "random"


@dataclass(frozen=True)
class Given:
    """An estimator object or class in a config. It is wrapped, since some refuse to say whether they are true."""

    estimator: Any


def method_name(estimator: object) -> str:
    return estimator.__name__ if isinstance(estimator, type) else type(estimator).__name__


def _estimator(value: Any) -> Any:
    if isinstance(value, str | Given | None):
        return value
    if not hasattr(value, "fit"):
        raise ValueError(f'give "file.py:Class", or an object with the methods fit and predict, not {value!r:.60}')
    return Given(value)


def _space_or_flag(value: Any, validate: Callable[[Any], Any]) -> Any:
    return (value or {}) if isinstance(value, bool) else validate(value)


def _estimator_as_text(value: Any) -> Any:
    return method_name(value.estimator) if isinstance(value, Given) else value


class MethodConfig(Treatment, Named):
    title: Name | None = None
    method: str | None = None
    estimator: Annotated[Any, BeforeValidator(_estimator), PlainSerializer(_estimator_as_text)] = None
    params: dict[str, Any] = {}
    sweep: Grid = {}
    overrides: list[Override] = []
    #: True stands for a built-in method's own space.
    tune: Annotated[Space, WrapValidator(_space_or_flag), PlainSerializer(lambda space: space)] = {}

    @property
    def tuned_keys(self) -> set[str]:
        """Those that the config itself lists."""
        return set(self.tune) if isinstance(self.tune, dict) else set()

    @model_validator(mode="before")
    @classmethod
    def _name_after_method(cls, value: Any) -> Any:
        if hasattr(value, "fit"):
            value = {"estimator": value}
        if not isinstance(value, dict) or "name" in value:
            return value
        named = value.get("method") or value.get("estimator")
        if named is None:
            return value
        return {"name": named.rpartition(":")[2] if isinstance(named, str) else method_name(named), **value}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.method and self.estimator:
            raise ValueError("give either `method` or `estimator`, not both")
        if self.indicators and not self.imputer:
            raise ValueError("`indicators` needs an `imputer`")
        fixed = {*self.params, *(key for override in self.overrides for key in override.params)}
        if twice := (fixed & {*self.sweep, *self.tuned_keys}) | (self.sweep.keys() & self.tuned_keys):
            raise ValueError(f"{min(twice)!r} may be in only one of `params`, `sweep` and `tune`")
        return self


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
