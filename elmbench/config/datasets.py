"""What a config may say of its data sets, their splits, missing values and noise."""

from pathlib import PurePath
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    Field,
    model_validator,
)

from elmbench.config.fields import MOST_SPLITS, Mechanism, Named, NoiseKind, Rate, Section, one_of
from elmbench.data.catalogue.authors import REPEATS
from elmbench.data.catalogue.entries import find_entry
from elmbench.data.corruptions.kinds import CORRUPTIONS, CorruptionLevel
from elmbench.data.formats.settings import SERIES_KEYS, Reading, as_list
from elmbench.data.splits.schemes import named_schemes
from elmbench.data.task import CLASSIFICATION, REGRESSION, Task

_OF_ANY_SERIES = {*SERIES_KEYS, "log_target"} - {"known_ahead"}
_OF_FILES_ONLY = {*Reading.model_fields, "test_path"} - {"task", "positive", "scaling", *_OF_ANY_SERIES}


def _as_path(value: Any) -> Any:
    return str(value) if isinstance(value, PurePath) else value


class Splits(Section):
    #: Random splits of each data set. With `folds`, the rounds of cross-validation, and then 1 by default.
    repeats: int = Field(default=10, ge=1, le=MOST_SPLITS)
    #: The share of the rows that train, rounded down. Each class keeps its share.
    train_fraction: float = Field(default=2 / 3, gt=0, lt=1)
    #: `authors` takes the authors' ten splits of the TROP-ELM paper's eleven data sets.
    source: Annotated[str, one_of("split scheme", named_schemes)] = "random"
    #: The folds of a cross-validation.
    folds: int | None = Field(default=None, ge=2, le=MOST_SPLITS)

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
    #: Missing completely at random (`mcar`), at random (`mar`) or not at random (`mnar`), `test-only`, or a list of
    #: these.
    mechanism: Annotated[list[Mechanism], BeforeValidator(as_list), Field(min_length=1)] = ["mcar"]
    #: The shares of the input values to hide, from 0 to below 1.
    rates: Annotated[list[Rate], BeforeValidator(as_list), Field(min_length=1)]

    def corruption_levels(self) -> list[CorruptionLevel]:
        """Each mechanism with each rate. At 0 all mechanisms are one: no mask."""
        masks = [CorruptionLevel(mechanism, rate) for mechanism in self.mechanism for rate in self.rates if rate]
        return list(dict.fromkeys([CorruptionLevel(), *masks] if 0 in self.rates else masks))


class Noise(Section):
    #: `gaussian`, `outliers`, `labels`, `inputs` or `irrelevant`, or a list of these.
    kind: Annotated[list[NoiseKind], BeforeValidator(as_list), Field(min_length=1)]
    #: How much of it to add. Include 0, since the report divides by the error at that level.
    levels: Annotated[list[Annotated[float, Field(ge=0)]], BeforeValidator(as_list), Field(min_length=1)]

    @model_validator(mode="after")
    def _levels_are_possible(self) -> Self:
        for kind in self.kind:
            if max(self.levels) > (most := CORRUPTIONS[kind].max_level):
                raise ValueError(f"a level of {kind} may be at most {most:g} (0.1 is 10%), not {max(self.levels):g}")
        return self

    def corruption_levels(self, task: Task) -> list[CorruptionLevel]:
        """Each kind that suits the task with each level. At 0 all kinds are one: no noise."""
        kinds = [kind for kind in self.kind if CORRUPTIONS[kind].task in (None, task)]
        noisy = [CorruptionLevel(kind, float(level)) for kind in kinds for level in self.levels if level]
        return [CorruptionLevel(), *noisy] if 0 in self.levels else noisy


#: Several, where kinds need levels of their own.
Noises = Annotated[list[Noise], BeforeValidator(as_list), Field(min_length=1)]


class Stream(Section):
    """The rows that train first, and those that are then predicted and learnt at a time. True takes the defaults."""

    #: The rows of the first training: by default a tenth, and at most 1,000.
    start: int | None = Field(default=None, ge=2)
    #: The rows that are then predicted and learnt at a time.
    block: int = Field(default=1, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _expand(cls, value: Any) -> Any:
        return {} if value is True else value


class DatasetConfig(Reading, Named):
    """A name from the catalogue, or a user's file at `path` with the settings of `Reading`."""

    #: Your file, relative to the config. Without it, `name` is a data set of the catalogue.
    path: str | None = None
    #: A file of test rows.
    test_path: Annotated[str | None, BeforeValidator(_as_path)] = None
    #: In place of `splits.repeats`.
    repeats: int | None = Field(default=None, ge=1, le=MOST_SPLITS)
    #: In place of the config's `missing`.
    missing: Missing | None = None
    #: In place of the config's `noise`.
    noise: Noises | None = None
    #: Makes the table a stream. `true` takes the defaults.
    stream: Stream | None = None

    @property
    def series_settings(self) -> dict[str, Any]:
        """Those that it gives, and that a series of the catalogue takes too."""
        return self.model_dump(include=_OF_ANY_SERIES, exclude_defaults=True)

    @property
    def resolved_reading(self) -> Reading:
        """For a series of the catalogue, its own settings with the config's in their place."""
        return self if self.path else Reading(**find_entry(self.name).series | self.series_settings)

    @property
    def is_series(self) -> bool:
        return self.forecasts if self.path else bool(find_entry(self.name).series)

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
        if self.stream and self.forecasts:
            raise ValueError("a data set is a series, with `lags`, or a `stream`, but not both")
        if len(rules := self.splitting_keys) > 1:
            or_series = ". To forecast several series, add `horizons`" if rules == ["time", "groups"] else ""
            raise ValueError(
                f"`{rules[0]}` and `{rules[1]}` each decide the splits; keep one, and `drop` a spare column{or_series}"
            )
        return self

    @property
    def splitting_keys(self) -> list[str]:
        keys = ["horizons" if self.lags is None else "lags", "stream", "fold_column", "test_path"]
        if not self.forecasts:  # a series has both, and a stream may have a time
            keys += ["groups"] if self.stream else ["time", "groups"]
        return [key for key in keys if getattr(self, key) is not None]

    @property
    def is_in_time(self) -> bool:
        return self.forecasts or self.stream is not None

    @property
    def decides_splits(self) -> bool:
        return self.has_pairs or bool(set(self.splitting_keys) - {"test_path"})

    @property
    def has_pairs(self) -> bool:
        """Whether a * in both its paths stands for the number of a fold."""
        return "*" in PurePath(self.path or "").name and "*" in PurePath(self.test_path or "").name
