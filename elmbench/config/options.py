"""How to run a config: the flags of `elmbench run`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral
from typing import Any, Self, get_args

from elmbench.config.fields import MOST_SPLITS, Imputer
from elmbench.consent import Accept
from elmbench.errors import InputError, unknown


@dataclass(frozen=True)
class Options:
    out: str | os.PathLike[str] | None = None
    datasets: str | Sequence[str] | None = None
    methods: str | Sequence[str] | None = None
    repeats: int | None = None
    jobs: int | None = None
    seed: int | None = None
    timeout: float | None = None
    scheduler: str | None = None
    force: bool = False
    overwrite: bool = False
    save_predictions: bool = False
    imputer: str | None = None
    #: A file's `path`, `target` and other settings, to replace the config's data sets.
    data: Mapping[str, Any] | None = None
    #: DataFrames, under the paths that stand for them.
    frames: Mapping[str, Any] = field(default_factory=dict)
    #: Entries to add to the config's methods.
    estimators: Sequence[Mapping[str, Any]] = ()
    like: str | None = None
    folds: int | None = None
    groups: str | int | None = None
    time: str | int | list[str | int] | None = None
    test: str | None = None
    metric: str | Sequence[str] | None = None
    lags: int | str | None = None
    horizons: int | str | Sequence[int] | None = None
    positive: str | int | None = None
    accept: Accept = None

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any], **converted: Any) -> Self:
        """Those of a function's `arguments` that are options, with some `converted` ones in their place."""
        given = {option.name: arguments[option.name] for option in fields(cls) if option.name in arguments}
        return cls(**given | converted)

    def __post_init__(self) -> None:
        for name, least in (("repeats", 1), ("jobs", 1), ("seed", 0), ("folds", 2)):
            if (value := getattr(self, name)) is None:
                continue
            if not isinstance(value, Integral) or int(value) < least:
                raise InputError(f"--{name} must be an integer of at least {least}, not {value!r}")
            object.__setattr__(self, name, int(value))  # a NumPy integer would hash to another seed
        for name in ("repeats", "folds"):
            if (getattr(self, name) or 0) > MOST_SPLITS:
                raise InputError(f"--{name} must be at most {MOST_SPLITS:,}, not {getattr(self, name):,}")
        if self.imputer not in (None, *get_args(Imputer)):
            raise InputError(unknown("imputer", self.imputer, get_args(Imputer)))
        if self.timeout is not None and not self.timeout > 0:
            raise InputError(f"--timeout must be a positive number of seconds, not {self.timeout!r}")
