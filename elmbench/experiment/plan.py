"""The plan: every independent fit that a config asks for."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from elmbench.config.datasets import DatasetConfig
from elmbench.config.fields import MOST_SPLITS
from elmbench.config.methods import MethodConfig
from elmbench.config.schema import AnyProtocol, Config, Protocol
from elmbench.data.case import Case
from elmbench.data.corruptions.kinds import MISSING, Corruption, CorruptionLevel
from elmbench.data.dataset import Dataset
from elmbench.data.digest import derive_seed, digest_values
from elmbench.data.input_scaling import STANDARD, InputScaling
from elmbench.data.splits.schemes import Request, Scheme
from elmbench.data.splits.split import Split
from elmbench.errors import InputError
from elmbench.experiment.outcome import Outcome
from elmbench.methods.matlab.plugin import MatlabPlugin
from elmbench.methods.objects import ObjectPlugin
from elmbench.methods.own_metrics import OwnMetric
from elmbench.methods.plugins import Plugin
from elmbench.methods.recipe import Recipe
from elmbench.methods.resolve import Recipes
from elmbench.problems.base import Problem
from elmbench.problems.files import Files
from elmbench.problems.kinds import problem_of
from elmbench.results.manifest import is_imbalanced
from elmbench.results.metrics import METRICS, TRAINING
from elmbench.training.trainer import Trainer

#: Raise this when the way that a fit is prepared or scored changes, so that stored fits run again.
PROTOCOL = 2


@dataclass(frozen=True, eq=False)
class Trial:
    """One repeat of a case: the rows, corruptions and seed that every method gets, and the user's own metrics.

    `source` is the data set as it was read, and `split` has the rows that its problem has made of it. A repeat of
    the config has `folds` trials.
    """

    problem: Problem
    scheme: Scheme
    source: Dataset
    case: Case
    repeat: int
    folds: int
    split: Split
    corruptions: dict[CorruptionLevel, Corruption]
    seed: int
    own_metrics: tuple[OwnMetric, ...] = ()
    #: The config's metrics that are computed only when asked for.
    on_demand: tuple[str, ...] = ()
    #: And those that it wants on the training rows too.
    training_metrics: tuple[str, ...] = ()
    scaling: InputScaling = STANDARD

    @property
    def training_keys(self) -> dict[str, str]:
        """For each of those, the key under which a fit stores its value."""
        own = {metric.name: metric.key for metric in self.own_metrics}
        return {name: TRAINING + own.get(name, name) for name in self.training_metrics}

    @property
    def unusual_scaling(self) -> list[str]:
        """For digests, which the default must leave as they were stored."""
        return [] if self.scaling == STANDARD else [self.scaling]

    @property
    def further_columns(self) -> list[str]:
        """What a stored fit must have beside the usual scores, or else run again."""
        return [*(metric.key for metric in self.own_metrics), *self.on_demand, *self.training_keys.values()]

    @property
    def round(self) -> int | None:
        """Trials of one round are scored together."""
        return self.scheme.round_of(self.repeat, self.folds) if self.scheme.round_of else None

    def trainer(self, corruptions: Iterable[Corruption]) -> Trainer:
        """For the split's data set after these corruptions."""
        dataset = self.split.dataset
        for corruption in corruptions:
            dataset = corruption.apply(dataset)
        trainer = self.problem.trainer(dataset, self.seed, meets_nan=bool(np.isnan(dataset.X).any()))
        return replace(trainer, scaling=self.scaling)


@dataclass(frozen=True, eq=False)
class Fit:
    """The `others` are trials of further cases that the same fitted model is to serve."""

    trial: Trial
    recipe: Recipe
    others: tuple[Trial, ...] = ()

    @property
    def dataset(self) -> str:
        return self.trial.case.dataset

    @property
    def is_masked(self) -> bool:
        return self.trial.case.missing_rate > 0 and not self.recipe.preprocessing.unmasked

    @property
    def corruptions(self) -> list[Corruption]:
        """The trial's, without a mask that this method is spared."""
        drawn = self.trial.corruptions.items()
        return [corruption for level, corruption in drawn if self.is_masked or level.definition.axis != MISSING]

    @property
    def shared_by(self) -> Hashable:
        return self.trial.problem.shared_by(self.recipe, self.trial.split)

    @cached_property
    def key(self) -> str:
        """Equal keys give equal scores, so a stored result under this key is this fit's."""
        trial, dataset = self.trial, self.trial.split.dataset
        rows = dataset.digest, trial.split.digest, trial.case.horizon, [it.digest for it in self.corruptions]
        roles = dataset.target_encoded, dataset.dates, dataset.log_target, dataset.positive, *trial.unusual_scaling
        return digest_values(
            PROTOCOL, trial.problem.name, rows, roles, trial.seed, self.recipe.fingerprint, self.shared_by
        )

    @property
    def plugins(self) -> list[Plugin | ObjectPlugin]:
        """All the user's code that it runs."""
        searched = self.recipe.search and self.recipe.search.metric
        metrics = [metric for metric in (*self.trial.own_metrics, searched) if isinstance(metric, OwnMetric)]
        return [plugin for plugin in (self.recipe.plugin, *(metric.plugin for metric in metrics)) if plugin]

    def with_plugins(self, placed: Callable[[Any], Any]) -> "Fit":
        """With each of those as `placed` gives it."""
        own = tuple(replace(metric, plugin=placed(metric.plugin)) for metric in self.trial.own_metrics)
        search = self.recipe.search
        if search and isinstance(search.metric, OwnMetric):
            search = replace(search, metric=replace(search.metric, plugin=placed(search.metric.plugin)))
        first, *others = (replace(trial, own_metrics=own) for trial in (self.trial, *self.others))
        return Fit(first, replace(self.recipe, plugin=placed(self.recipe.plugin), search=search), tuple(others))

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


def plan_trials(
    protocol: Protocol,
    entry: DatasetConfig,
    repeats: int,
    files: Files | None = None,
    own_metrics: Sequence[OwnMetric] = (),
) -> Iterator[Trial]:
    """Load one data set, and draw its splits and corruptions."""
    problem, load, asked = problem_of(entry), partial((files or Files()).load, entry), protocol.splits
    if repeats * (asked.folds or 1) > MOST_SPLITS:
        raise InputError(f"{repeats:,} repeats of {asked.folds:,} folds are more than {MOST_SPLITS:,} splits")
    cases, scheme = problem.cases(protocol, entry), problem.scheme(protocol, entry, load)
    splits = scheme.deal(Request(entry.name, load, protocol.seed, repeats, asked.train_fraction, asked.folds or 1))
    prepared = problem.prepare(splits, cases)
    on_demand = tuple(name for name in protocol.metrics or () if name in METRICS and METRICS[name].on_demand)
    own = tuple(metric for metric in own_metrics if metric.task == entry.resolved_task)
    suited = [it.name for it in (*METRICS.values(), *(it.metric for it in own)) if it.task == entry.resolved_task]
    in_training = tuple(name for name in protocol.training_metrics if name in suited)
    asked_for = own, on_demand, in_training, entry.scaling or protocol.scaling or STANDARD
    for repeat, source in enumerate(split.dataset for split in splits):
        folds, seed = scheme.folds(source, asked.folds), model_seed(protocol.seed, source, repeat)
        for case in cases:
            split = prepared[case][repeat]
            corruptions = {level: level.draw(split, protocol.seed, repeat) for level in case.corruption_levels}
            yield Trial(problem, scheme, source, case, repeat, folds, split, corruptions, seed, *asked_for)


def plan_fits(trials: Iterable[Trial], methods: Sequence[Recipes]) -> list[Fit]:
    return [Fit(it, it.problem.recipe(method, it.split.dataset, it.case)) for it in trials for method in methods]


def sharing_a_model(fits: Iterable[Fit]) -> dict[Fit, list[Fit]]:
    """What to send to the workers, each with the fits that it stands for."""
    groups: dict[Hashable, list[Fit]] = {}
    for fit in fits:
        groups.setdefault((fit.dataset, fit.trial.repeat, fit.recipe.name) if fit.shared_by else fit, []).append(fit)
    return {
        replace(first, others=tuple(fit.trial for fit in rest)) if rest else first: [first, *rest]
        for first, *rest in groups.values()
    }


def with_naive_rivals(config: Config) -> Config:
    """For a config that was written for other data than the user's file."""
    listed = {name for method in config.methods for name in (method.name, method.method)}
    names = [name for entry in config.datasets for name in problem_of(entry).naive_rivals if name not in listed]
    return config.model_copy(update={"methods": [*config.methods, *(MethodConfig(name=name) for name in names)]})


def with_metrics_for(config: AnyProtocol, trials: Collection[Trial]) -> AnyProtocol:
    """Without `metrics`, a config takes those that all its problems call for, or else any `metrics_if_imbalanced`."""
    if config.metrics:
        return config
    if len(usual := {trial.problem.metrics for trial in trials}) == 1 and any(usual):
        return config.model_copy(update={"metrics": list(usual.pop())})
    if any(is_imbalanced(dataset.class_counts) for dataset in {trial.source for trial in trials}):
        return config.model_copy(update={"metrics": config.metrics_if_imbalanced})
    return config


def check_missing_values(fits: Sequence[Fit], methods: Sequence[Recipes]) -> None:
    """Refuse a method that would meet NaN and has no way to deal with it."""
    datasets = {fit.trial.split.dataset for fit in fits}
    incomplete = {dataset for dataset in datasets if np.isnan(dataset.X).any()}
    for fit in fits:
        meets_nan = fit.is_masked or fit.trial.split.dataset in incomplete
        if meets_nan and not (fit.recipe.takes_nan or fit.recipe.preprocessing.imputer):
            method = next(method for method in methods if method.name == fit.recipe.name)
            advice = "give it an imputer (mean, knn or iterative) in the config or with --imputer, or use multi-elm"
            if isinstance(fit.recipe.plugin, MatlabPlugin):
                advice += "; a function that takes NaN says so with the comment `% elmbench: allow_nan`"
            elif fit.recipe.plugin:
                advice += "; an estimator that takes NaN says so with scikit-learn's allow_nan tag"
            raise method.error(f"it takes no missing values, which it would meet in {fit.dataset}: {advice}")


class Ended(NamedTuple):
    """What became of the `method` of this name in a trial: one row of scores.csv."""

    trial: Trial
    method: str
    outcome: Outcome
