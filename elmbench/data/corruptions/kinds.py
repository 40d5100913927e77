"""The ways in which a run can spoil its data on purpose. A new one is a function and an entry in `CORRUPTIONS`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from elmbench.data.corruptions import masks, noise
from elmbench.data.dataset import Dataset
from elmbench.data.digest import derive_seed
from elmbench.data.splits.split import Split
from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.errors import InputError

#: The kind of a case that is not corrupted along an axis.
NONE = "none"


class Corruption(Protocol):
    """A corruption as it was drawn for one split. Every method meets the same."""

    @property
    def digest(self) -> str: ...

    def apply(self, dataset: Dataset) -> Dataset:
        """A spoilt copy, with the same rows in the same order."""

    def counts(self, dataset: Dataset) -> dict[str, int]:
        """What the manifest records of it."""


class Axis(NamedTuple):
    """A family of corruptions, of which a case has at most one. `noun` names its draws, in messages and in seeds."""

    noun: str
    kind_column: str
    level_column: str


MISSING = Axis("mask", "missing_mechanism", "missing_rate")
NOISE = Axis("noise", "noise_kind", "noise_level")
AXES = (MISSING, NOISE)


@dataclass(frozen=True)
class CorruptionKind:
    """`draw` takes the split, the level and a seeded generator. `level_title` says what the level measures.

    `task` is the only one that it suits, if there is such a limit.
    """

    title: str
    axis: Axis
    level_title: str
    draw: Callable[[Split, float, np.random.RandomState], Corruption]
    task: Task | None = None
    max_level: float = 1.0


_CELLS = "Share of the input cells that are missing"

CORRUPTIONS = {
    "mcar": CorruptionKind("MCAR", MISSING, _CELLS, masks.completely_at_random),
    "mar": CorruptionKind("MAR", MISSING, _CELLS, masks.at_random),
    "mnar": CorruptionKind("MNAR", MISSING, _CELLS, masks.not_at_random),
    "test-only": CorruptionKind(
        "test-only MCAR", MISSING, "Share of the test rows' input cells that are missing", masks.in_test_rows
    ),
    "gaussian": CorruptionKind(
        "Gaussian noise", NOISE, "Deviation of the noise over the target's", noise.gaussian, REGRESSION, math.inf
    ),
    "outliers": CorruptionKind(
        "outliers", NOISE, "Share of the training rows made outliers", noise.outliers, REGRESSION
    ),
    "labels": CorruptionKind(
        "wrong labels", NOISE, "Share of the training labels that are wrong", noise.wrong_labels, CLASSIFICATION
    ),
    "inputs": CorruptionKind(
        "input noise", NOISE, "Deviation of the noise over each input's", noise.noisy_inputs, max_level=math.inf
    ),
    "irrelevant": CorruptionKind(
        "irrelevant inputs", NOISE, "Added noise inputs over the real ones", noise.irrelevant_inputs, max_level=100
    ),
}


def kinds_along(axis: Axis) -> list[str]:
    return [name for name, corruption in CORRUPTIONS.items() if corruption.axis == axis]


class CorruptionLevel(NamedTuple):
    """A kind of corruption at one level. The default is no corruption."""

    kind: str = NONE
    level: float = 0.0

    @property
    def name(self) -> str:
        """Its key in a manifest."""
        return f"{self.kind} {float(self.level)}"

    @property
    def definition(self) -> CorruptionKind:
        return CORRUPTIONS[self.kind]

    def draw(self, split: Split, seed: int, repeat: int) -> Corruption:
        """It depends on nothing but these arguments, so no draw changes with what else a config holds."""
        parts = (self.definition.axis.noun, seed, split.dataset.identity, repeat, self.kind, float(self.level))
        try:
            return self.definition.draw(split, self.level, np.random.RandomState(derive_seed(*parts)))
        except InputError as error:
            raise InputError(f"{self.kind} at {self.level:g} does not suit {split.dataset.name}: {error}") from error
