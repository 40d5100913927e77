"""The plan: every independent fit that a config asks for."""

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from elmbench.data.authors import REPEATS, authors_split
from elmbench.data.catalogue import load_dataset
from elmbench.data.digest import derive_seed, digest_values
from elmbench.data.masks import Holes, draw_holes
from elmbench.data.own.load import load_file
from elmbench.data.splits import Split, draw_split
from elmbench.errors import InputError
from elmbench.experiment.methods import Recipes
from elmbench.experiment.recipe import Recipe
from elmbench.experiment.schema import Config, DatasetConfig

#: Raise this when the way that a fit is prepared or scored changes, so that stored fits run again.
PROTOCOL = 1

log = logging.getLogger("elmbench")


@dataclass(frozen=True, eq=False)
class Trial:
    """The rows and holes that every method meets in one repeat, and the seed that every method gets there."""

    split: Split
    holes: Holes | None
    repeat: int
    seed: int

    @property
    def mechanism(self) -> str:
        return self.holes.mechanism if self.holes else "none"

    @property
    def rate(self) -> float:
        return self.holes.rate if self.holes else 0.0


@dataclass(frozen=True, eq=False)
class Fit:
    trial: Trial
    recipe: Recipe

    @property
    def dataset(self) -> str:
        return self.trial.split.dataset.name

    @property
    def holes(self) -> Holes | None:
        return None if self.recipe.treatment.unmasked else self.trial.holes

    @cached_property
    def key(self) -> str:
        """Equal keys give equal scores, so a stored result under this key is this fit's."""
        split, mask = self.trial.split, [self.holes.digest] if self.holes else []
        return digest_values(
            PROTOCOL, split.dataset.digest, split.digest, self.trial.seed, self.recipe.fingerprint, *mask
        )

    @property
    def cost(self) -> float:
        return self.recipe.method.cost * len(self.trial.split.train)

    def among(self, repeats: Mapping[str, int], methods: Collection[str]) -> bool:
        """`repeats` has the number wanted of each data set that is wanted."""
        return self.recipe.name in methods and self.trial.repeat < repeats.get(self.dataset, 0)


def plan_trials(config: Config, entry: DatasetConfig, repeats: int, folder: Path = Path()) -> Iterator[Trial]:
    """Load one data set, and draw its splits and masks. A file's path starts from `folder`."""
    missing = entry.missing or config.missing
    for repeat, split in enumerate(_splits(config, entry, repeats, folder)):
        # Neither method nor mask is in the seed, so OP-ELM and TROP-ELM get the same neurons.
        seed = derive_seed("model", config.seed, split.dataset.identity, repeat)
        if not missing or 0 in missing.rates:
            yield Trial(split, None, repeat, seed)
        for mechanism, rate in missing.masks() if missing else ():
            yield Trial(split, draw_holes(split.dataset, config.seed, repeat, mechanism, rate), repeat, seed)


def _splits(config: Config, entry: DatasetConfig, repeats: int, folder: Path) -> list[Split]:
    if config.splits.source == "authors":
        if repeats > REPEATS:
            raise InputError(f"the authors published {REPEATS} splits, so there cannot be {repeats} repeats")
        return [authors_split(entry.name, repeat) for repeat in range(repeats)]
    if entry.path is None:
        dataset = load_dataset(entry.name, entry.task)
    else:
        dataset, account = load_file(entry.name, folder / Path(entry.path).expanduser(), entry)
        log.info("%s", account)
    if dataset.classes and not 2 <= len(dataset.classes) <= len(dataset.y) / 2:
        raise InputError(
            f"{entry.name} has {len(dataset.classes)} classes in {len(dataset.y)} rows, which is no classification task"
        )
    return [draw_split(dataset, config.seed, repeat, config.splits.train_fraction) for repeat in range(repeats)]


def plan_dataset(
    config: Config, entry: DatasetConfig, methods: Sequence[Recipes], repeats: int, folder: Path
) -> list[Fit]:
    trials = plan_trials(config, entry, repeats, folder)
    return [Fit(trial, method.on(trial.split.dataset, trial.rate)) for trial in trials for method in methods]


def check_holes(fits: Sequence[Fit], methods: Sequence[Recipes]) -> None:
    """Refuse a method that would meet NaN and has no way to deal with it."""
    datasets = {fit.trial.split.dataset for fit in fits}
    incomplete = {dataset for dataset in datasets if np.isnan(dataset.X).any()}
    for fit in fits:
        meets_nan = fit.holes or fit.trial.split.dataset in incomplete
        if meets_nan and not (fit.recipe.takes_nan or fit.recipe.treatment.imputer):
            method = next(method for method in methods if method.name == fit.recipe.name)
            advice = "give it an imputer (mean, knn or iterative) in the config or with --imputer, or use multi-elm"
            if fit.recipe.plugin:
                advice += "; an estimator that takes NaN says so with scikit-learn's allow_nan tag"
            raise method.error(f"it takes no missing values, which it would meet in {fit.dataset}: {advice}")
