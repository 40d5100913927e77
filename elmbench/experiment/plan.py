"""The plan: every independent fit that a config asks for."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from elmbench.data.catalogue import load_dataset
from elmbench.data.dataset import Dataset
from elmbench.data.digest import derive_seed, digest_values
from elmbench.data.splits import Split, draw_split
from elmbench.experiment.recipe import Recipe, Recipes
from elmbench.experiment.schema import Config, DatasetConfig

#: Raise this when the way that a fit is prepared or scored changes, so that stored fits run again.
PROTOCOL = 1


@dataclass(frozen=True, eq=False)
class Trial:
    """The rows that every method meets in one repeat, and the seed that every method gets there."""

    split: Split
    repeat: int
    seed: int


@dataclass(frozen=True, eq=False)
class Fit:
    trial: Trial
    recipe: Recipe

    @property
    def dataset(self) -> str:
        return self.trial.split.dataset.name

    @cached_property
    def key(self) -> str:
        """Equal keys give equal scores, so a stored result under this key is this fit's."""
        split = self.trial.split
        return digest_values(PROTOCOL, split.dataset.digest, split.digest, self.trial.seed, self.recipe.fingerprint)

    @property
    def cost(self) -> float:
        return self.recipe.method.cost * len(self.trial.split.train)

    def among(self, datasets: Collection[str], methods: Collection[str], repeats: int) -> bool:
        return self.dataset in datasets and self.recipe.name in methods and self.trial.repeat < repeats


def plan_trials(config: Config, dataset: Dataset, repeats: int) -> Iterator[Trial]:
    for repeat in range(repeats):
        split = draw_split(dataset, config.seed, repeat, config.splits.train_fraction)
        # Neither method nor mask is in the seed, so OP-ELM and TROP-ELM get the same neurons.
        yield Trial(split, repeat, derive_seed("model", config.seed, dataset.name, repeat))


def plan_dataset(config: Config, entry: DatasetConfig, methods: Sequence[Recipes], repeats: int) -> list[Fit]:
    """Load one data set and list its fits."""
    recipes = [method.on(entry.name) for method in methods]
    return [
        Fit(trial, recipe) for trial in plan_trials(config, load_dataset(entry.name), repeats) for recipe in recipes
    ]
