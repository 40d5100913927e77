"""The plan: every independent fit that a config asks for."""

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from elmbench.config.schema import Config, DatasetConfig
from elmbench.data.case import Case
from elmbench.data.catalogue import load_dataset
from elmbench.data.corruptions import MISSING, Damage, Dose
from elmbench.data.dataset import Dataset
from elmbench.data.digest import derive_seed, digest_values
from elmbench.data.schemes import SCHEMES, Request
from elmbench.data.splits import Split
from elmbench.data.tables.load import infer_task, load_file
from elmbench.data.task import CLASSIFICATION
from elmbench.errors import InputError
from elmbench.methods.recipe import Recipe
from elmbench.methods.resolve import Recipes
from elmbench.solvers.copies import has_equal_rows
from elmbench.solvers.scaling import Scaler

#: Raise this when the way that a fit is prepared or scored changes, so that stored fits run again.
PROTOCOL = 1

log = logging.getLogger("elmbench")


@dataclass(frozen=True, eq=False)
class Files:
    """Where a config's own tables are: under `folder`, or in memory as the `frames` of those paths."""

    folder: Path = Path()
    frames: Mapping[str, Any] = field(default_factory=dict)

    def __getitem__(self, path: str) -> Any:
        return self.frames[path] if path in self.frames else self.folder / Path(path).expanduser()


@dataclass(frozen=True, eq=False)
class Trial:
    """The rows and corruptions that every method meets in one repeat of a case, and the seed that each gets there."""

    case: Case
    repeat: int
    split: Split
    damage: dict[Dose, Damage]
    seed: int
    _quirks: dict[tuple[str, ...], tuple[bool, bool]] = field(default_factory=dict, repr=False)

    def damaged(self, damage: Sequence[Damage]) -> Dataset:
        """The whole data set after this damage."""
        dataset = self.split.dataset
        for part in damage:
            dataset = part.apply(dataset)
        return dataset

    def quirks(self, damage: Sequence[Damage]) -> tuple[bool, bool]:
        """Whether the training rows, after this damage, have a constant column, and whether they have equal rows."""
        if (key := tuple(part.digest for part in damage)) not in self._quirks:
            dataset = self.damaged(damage)
            X, y = dataset.X[self.split.train], dataset.y[self.split.train]
            self._quirks[key] = not Scaler.of_inputs(X).used.all(), has_equal_rows(X, y.reshape(len(y), -1))
        return self._quirks[key]


@dataclass(frozen=True, eq=False)
class Fit:
    trial: Trial
    recipe: Recipe

    @property
    def dataset(self) -> str:
        return self.trial.case.dataset

    @property
    def is_masked(self) -> bool:
        return self.trial.case.missing_rate > 0 and not self.recipe.treatment.unmasked

    @property
    def damage(self) -> list[Damage]:
        """The trial's, without a mask that this method is spared."""
        drawn = self.trial.damage.items()
        return [damage for dose, damage in drawn if self.is_masked or dose.corruption.axis != MISSING]

    @cached_property
    def key(self) -> str:
        """Equal keys give equal scores, so a stored result under this key is this fit's."""
        split, parts = self.trial.split, [damage.digest for damage in self.damage]
        # Format version 1 did neither of these, so its fits stay valid only where there was no occasion.
        has_constant, has_equal = self.trial.quirks(self.damage)
        if has_constant:
            parts.append("constant columns ignored")
        if has_equal and self.recipe.merges_copies:
            parts.append("copies merged")
        return digest_values(
            PROTOCOL, split.dataset.digest, split.digest, self.trial.seed, self.recipe.fingerprint, *parts
        )

    @property
    def cost(self) -> float:
        return self.recipe.method.cost * len(self.trial.split.train)

    def among(self, repeats: Mapping[str, int], methods: Collection[str]) -> bool:
        """`repeats` has the number of splits wanted of each data set that is wanted."""
        return self.recipe.name in methods and self.trial.repeat < repeats.get(self.dataset, 0)


def with_inferred_tasks(config: Config, files: Files) -> Config:
    """Under `infer_task`, a file without a `task` gets the one that its target suggests."""
    if not config.infer_task:
        return config
    entries = []
    for entry in config.datasets:
        if entry.path and not entry.task:
            task, reason = infer_task(files[entry.path], entry)
            log.info("%s: taken as %s, since %s; `task` (--task) changes that", entry.name, task, reason)
            entry = entry.model_copy(update={"task": task})
        entries.append(entry)
    return config.model_copy(update={"datasets": entries})


def plan_trials(config: Config, entry: DatasetConfig, repeats: int, files: Files | None = None) -> Iterator[Trial]:
    """Load one data set, and draw its splits and corruptions."""
    load, splits = partial(_load, entry, files or Files()), config.splits
    request = Request(entry.name, load, config.seed, repeats, splits.train_fraction, splits.folds or 1)
    for repeat, split in enumerate(SCHEMES[config.scheme(entry)].deal(request)):
        # Neither method nor corruption is in the seed, so OP-ELM and TROP-ELM get the same neurons.
        seed = derive_seed("model", config.seed, split.dataset.identity, repeat)
        for case in config.cases(entry):
            damage = {dose: dose.draw(split, config.seed, repeat) for dose in case.doses}
            yield Trial(case, repeat, split, damage, seed)


def _load(entry: DatasetConfig, files: Files) -> Dataset:
    if entry.path is None:
        dataset = load_dataset(entry.name, entry.task)
    else:
        test = None if entry.test_path is None else files[entry.test_path]
        dataset, account = load_file(entry.name, files[entry.path], entry, test)
        log.info("%s", account)
    if dataset.task == CLASSIFICATION and not 2 <= len(dataset.classes) <= len(dataset.y) / 2:
        raise InputError(
            f"{entry.name} has {len(dataset.classes)} classes in {len(dataset.y)} rows, which is no classification task"
        )
    return dataset


def plan_dataset(
    config: Config, entry: DatasetConfig, methods: Sequence[Recipes], repeats: int, files: Files
) -> list[Fit]:
    trials = plan_trials(config, entry, repeats, files)
    return [Fit(trial, method.on(trial.split.dataset, trial.case)) for trial in trials for method in methods]


def check_holes(fits: Sequence[Fit], methods: Sequence[Recipes]) -> None:
    """Refuse a method that would meet NaN and has no way to deal with it."""
    datasets = {fit.trial.split.dataset for fit in fits}
    incomplete = {dataset for dataset in datasets if np.isnan(dataset.X).any()}
    for fit in fits:
        meets_nan = fit.is_masked or fit.trial.split.dataset in incomplete
        if meets_nan and not (fit.recipe.takes_nan or fit.recipe.treatment.imputer):
            method = next(method for method in methods if method.name == fit.recipe.name)
            advice = "give it an imputer (mean, knn or iterative) in the config or with --imputer, or use multi-elm"
            if fit.recipe.plugin:
                advice += "; an estimator that takes NaN says so with scikit-learn's allow_nan tag"
            raise method.error(f"it takes no missing values, which it would meet in {fit.dataset}: {advice}")
