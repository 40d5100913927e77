"""What the models of a table and of a series share."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from elmbench.consent import Accept, accepted
from elmbench.data.formats.settings import Reading
from elmbench.data.tables.schema import Schema
from elmbench.data.task import CLASSIFICATION
from elmbench.errors import InputError
from elmbench.files import Place
from elmbench.fitted import model_file
from elmbench.methods.plugins import Plugin
from elmbench.training.model import Model
from elmbench.writing.writer import Writer


class FittedModel(ABC):
    #: The checks that the user let pass when it was fitted.
    accepted: frozenset[str] = frozenset()

    def __init__(self, header: model_file.Header, plugin: Plugin | None) -> None:
        self.header = header
        self.plugin = plugin

    @property
    @abstractmethod
    def first_model(self) -> Model:
        """Its only model, or that of a series' first horizon."""

    @property
    @abstractmethod
    def _has_intervals(self) -> bool: ...

    @abstractmethod
    def tabulate(self, data: Any, reading: Reading, level: float | None, keep: Sequence[str | int]) -> pd.DataFrame:
        """What `elmbench predict` writes."""

    @abstractmethod
    def _to_save(self) -> tuple[object, set[str]]:
        """What the model file pickles, and what that holds of the training data."""

    @property
    def method(self) -> str:
        return self.header.method

    @property
    def task(self) -> str:
        return self.header.task

    @property
    def schema(self) -> Schema:
        return self.header.table

    @property
    def estimator_(self) -> Any:
        return self.first_model.estimator

    def save(self, path: Place, *, overwrite: bool = False, accept: Accept = None) -> None:
        """Write the model file, which `elmbench.load_model` and `elmbench predict` open.

        A file that is no model file is replaced only with `overwrite`. `accept="local-code"` lets the file hold the
        modules of yours that a plug-in imports.
        """
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"a model file is named by its path, not by a {type(path).__name__}")
        model_file.check_local_code(self.plugin, self.accepted | accepted(accept))
        self.write(Path(path), model_file.model_writer(overwrite))

    def write(self, path: Path, writer: Writer) -> None:
        model_file.save(path, writer, self.header, *self._to_save(), self.plugin)

    def _check_level(self, level: object) -> None:
        if self.task == CLASSIFICATION:
            raise InputError("an interval is for numbers, and this model predicts classes")
        if not isinstance(level, Real) or not 0 < float(level) < 1:
            raise InputError(f"an interval's level must lie between 0 and 1, such as 0.9 for 90%, not {level!r}")
        if not self._has_intervals:
            raise InputError(f"this model of {self.method} has no intervals, since its cross-validation failed")
