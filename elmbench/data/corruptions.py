"""The ways in which a run can spoil its data on purpose. A new one is a function and an entry in `CORRUPTIONS`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from elmbench.data import masks
from elmbench.data.dataset import Dataset
from elmbench.data.digest import derive_seed
from elmbench.data.splits import Split
from elmbench.errors import InputError

#: The kind of a case that is not corrupted along an axis.
NONE = "none"


class Damage(Protocol):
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
AXES = (MISSING,)


@dataclass(frozen=True)
class Corruption:
    """`draw` takes the split, the level and a seeded generator. `level_title` says what the level measures."""

    title: str
    axis: Axis
    level_title: str
    draw: Callable[[Split, float, np.random.RandomState], Damage]


_CELLS = "Share of the input cells that are missing"

CORRUPTIONS = {
    "mcar": Corruption("MCAR", MISSING, _CELLS, masks.completely_at_random),
    "mar": Corruption("MAR", MISSING, _CELLS, masks.at_random),
    "mnar": Corruption("MNAR", MISSING, _CELLS, masks.not_at_random),
}


def kinds_along(axis: Axis) -> list[str]:
    return [name for name, corruption in CORRUPTIONS.items() if corruption.axis == axis]


class Dose(NamedTuple):
    """A kind of corruption at one level. The default is no corruption."""

    kind: str = NONE
    level: float = 0.0

    @property
    def name(self) -> str:
        """Its key in a manifest."""
        return f"{self.kind} {float(self.level)}"

    @property
    def corruption(self) -> Corruption:
        return CORRUPTIONS[self.kind]

    def draw(self, split: Split, seed: int, repeat: int) -> Damage:
        """It depends on nothing but these arguments, so no draw changes with what else a config holds."""
        parts = (self.corruption.axis.noun, seed, split.dataset.identity, repeat, self.kind, float(self.level))
        try:
            return self.corruption.draw(split, self.level, np.random.RandomState(derive_seed(*parts)))
        except InputError as error:
            raise InputError(f"{self.kind} at {self.level:g} does not suit {split.dataset.name}: {error}") from error
