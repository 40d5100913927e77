"""The plan: every independent fit that a config asks for."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from elmbench.config.datasets import DatasetConfig
from elmbench.config.fields import MOST_SPLITS
from elmbench.config.schema import Config
from elmbench.data.case import Case
from elmbench.data.corruptions import MISSING, Damage, Dose
from elmbench.data.dataset import Dataset
from elmbench.data.digest import derive_seed, digest_values
from elmbench.data.lags import at_horizon, with_lags
from elmbench.data.schemes import SCHEMES, Request, folds_of
from elmbench.data.splits import Split, with_new_category
from elmbench.errors import InputError, unknown
from elmbench.experiment.loading import Files
from elmbench.methods.objects import ObjectPlugin
from elmbench.methods.own_metrics import OwnMetric
from elmbench.methods.plugins import Plugin
from elmbench.methods.recipe import Recipe
from elmbench.methods.resolve import Recipes
from elmbench.results.manifest import is_imbalanced
from elmbench.solvers.copies import has_equal_rows
from elmbench.solvers.scaling import Scaler

#: Raise this when the way that a fit is prepared or scored changes, so that stored fits run again.
PROTOCOL = 1


class Traits(NamedTuple):
    """What a split's rows have that an earlier release treated otherwise."""

    has_constant_column: bool
    has_equal_rows: bool
    has_new_category: bool


@dataclass(frozen=True, eq=False)
class Trial:
    """The rows and corruptions that every method meets in one repeat of a case, and the seed that each gets there.

    Trials of one `round` are scored together.
    """

    case: Case
    repeat: int
    split: Split
    damage: dict[Dose, Damage]
    seed: int
    round: int | None = None
    scheme: str = "random"
    _traits: dict[tuple[str, ...], Traits] = field(default_factory=dict, repr=False)

    def damaged(self, damage: Sequence[Damage]) -> Dataset:
        """The whole data set after this damage."""
        dataset = self.split.dataset
        for part in damage:
            dataset = part.apply(dataset)
        return dataset

    def traits(self, damage: Sequence[Damage]) -> Traits:
        if (key := tuple(part.digest for part in damage)) not in self._traits:
            dataset = self.damaged(damage)
            X, y = dataset.X[self.split.train], dataset.y[self.split.train]
            one_hot = set(dataset.categorical) - set(dataset.target_encoded)
            self._traits[key] = Traits(
                has_constant_column=not Scaler.of_inputs(X).used.all(),
                has_equal_rows=has_equal_rows(X, y.reshape(len(y), -1)),
                has_new_category=bool(with_new_category(dataset, self.split, one_hot).any()),
            )
        return self._traits[key]


@dataclass(frozen=True, eq=False)
class Fit:
    trial: Trial
    recipe: Recipe
    own_metrics: tuple[OwnMetric, ...] = ()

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
        split, dataset = self.trial.split, self.trial.split.dataset
        parts, traits = [damage.digest for damage in self.damage], self.trial.traits(self.damage)
        # An earlier release did none of these, so its fits stay valid only where there was no occasion.
        if traits.has_constant_column:
            parts.append("constant columns ignored")
        if traits.has_equal_rows and self.recipe.merges_copies:
            parts.append("copies merged, oversampled ones too")
        if traits.has_new_category:
            parts.append("new categories taken for the commonest")
        if self.recipe.takes_groups and (dataset.groups.size or dataset.times.size):
            parts.append("groups passed on")
        if dataset.target_encoded or dataset.dates or dataset.log_target:
            parts.append(digest_values(dataset.target_encoded, dataset.dates, dataset.log_target))
        if dataset.positive != 1:
            parts.append("the first class is positive")
        if self.trial.case.horizon:
            parts.append(f"horizon {self.trial.case.horizon}")
        return digest_values(
            PROTOCOL, split.dataset.digest, split.digest, self.trial.seed, self.recipe.fingerprint, *parts
        )

    @property
    def plugins(self) -> list[Plugin | ObjectPlugin]:
        """All the user's code that it runs."""
        searched = self.recipe.search and self.recipe.search.metric
        metrics = [metric for metric in (*self.own_metrics, searched) if isinstance(metric, OwnMetric)]
        return [plugin for plugin in (self.recipe.plugin, *(metric.plugin for metric in metrics)) if plugin]

    def with_plugins(self, placed: Callable[[Any], Any]) -> "Fit":
        """With each of those as `placed` gives it."""
        own = tuple(replace(metric, plugin=placed(metric.plugin)) for metric in self.own_metrics)
        search = self.recipe.search
        if search and isinstance(search.metric, OwnMetric):
            search = replace(search, metric=replace(search.metric, plugin=placed(search.metric.plugin)))
        return Fit(self.trial, replace(self.recipe, plugin=placed(self.recipe.plugin), search=search), own)

    @property
    def cost(self) -> float:
        return (
            self.recipe.method.cost
            * len(self.trial.split.train)
            * (self.recipe.search.budget if self.recipe.search else 1)
        )

    def among(self, repeats: Mapping[str, int], methods: Collection[str]) -> bool:
        """`repeats` has the number of splits wanted of each data set that is wanted."""
        return self.recipe.name in methods and self.trial.repeat < repeats.get(self.dataset, 0)


def model_seed(seed: int, dataset: Dataset, repeat: int) -> int:
    """Neither method nor corruption is in it, so OP-ELM and TROP-ELM get the same neurons."""
    return derive_seed("model", seed, dataset.identity, repeat)


def plan_trials(config: Config, entry: DatasetConfig, repeats: int, files: Files | None = None) -> Iterator[Trial]:
    """Load one data set, and draw its splits and corruptions."""
    files, splits = files or Files(), config.splits
    if repeats * (splits.folds or 1) > MOST_SPLITS:
        raise InputError(f"{repeats:,} repeats of {splits.folds:,} folds are more than {MOST_SPLITS:,} splits")
    request = Request(
        entry.name, partial(files.load, entry), config.seed, repeats, splits.train_fraction, splits.folds or 1
    )
    if stream := entry.resolved_stream:
        request = replace(request, start=stream.start, block=stream.block)
    name = files.scheme(config, entry)
    scheme, lagged = SCHEMES[name], cache(with_lags)
    for repeat, split in enumerate(scheme.deal(request)):
        folds = folds_of(name, split.dataset, splits.folds)
        its_round = scheme.round_of(repeat, folds) if scheme.round_of else None
        seed = model_seed(config.seed, split.dataset, repeat)
        for case in config.cases(entry):
            damage = {dose: dose.draw(split, config.seed, repeat) for dose in case.doses}
            met = at_horizon(split, lagged(split.dataset, case.horizon)) if case.horizon else split
            yield Trial(case, repeat, met, damage, seed, its_round, name)


def plan_dataset(
    config: Config,
    entry: DatasetConfig,
    methods: Sequence[Recipes],
    repeats: int,
    files: Files,
    own_metrics: Sequence[OwnMetric],
) -> list[Fit]:
    trials = plan_trials(config, entry, repeats, files)
    own = tuple(metric for metric in own_metrics if metric.task == entry.resolved_task)
    return [Fit(trial, method.on(trial.split.dataset, trial.case), own) for trial in trials for method in methods]


def choose(kind: str, chosen: str | Sequence[str] | None, known: list[str], grouped: dict[str, list[str]]) -> list[str]:
    """The name of a group stands for those of its members that are `known`."""
    if chosen is None:
        return known
    if isinstance(chosen, str):
        chosen = [chosen] if chosen in known else [name.strip() for name in chosen.split(",") if name.strip()]
    names = []
    for name in chosen or [""]:
        members = [name] if name in known else [member for member in grouped.get(name, ()) if member in known]
        if not members:
            raise InputError("in this config, " + unknown(kind, name, known))
        names += members
    return names


def with_metrics_for(config: Config, fits: Sequence[Fit]) -> Config:
    """A config without `metrics` takes its `metrics_if_imbalanced` if any of the data sets is."""
    datasets = {fit.trial.split.dataset for fit in fits}
    if config.metrics or not any(is_imbalanced(dataset.class_counts) for dataset in datasets):
        return config
    return config.model_copy(update={"metrics": config.metrics_if_imbalanced})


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
