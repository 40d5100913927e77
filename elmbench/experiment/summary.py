"""A run's manifest and scores, from its plan and the outcomes so far."""

import platform
from collections.abc import Sequence
from pathlib import PurePath

import numpy as np
import pandas as pd

from elmbench import __version__
from elmbench.config.methods import Treatment
from elmbench.config.schema import Config
from elmbench.data.case import Case
from elmbench.data.digest import digest_values
from elmbench.data.schemes import folds_of
from elmbench.data.task import Task
from elmbench.experiment.outcome import Outcome
from elmbench.experiment.plan import Fit, Trial
from elmbench.experiment.profile import build_profile, last_forecasts
from elmbench.methods.recipe import IMPUTER_VERSIONS, NUMERICAL_PACKAGES, Recipe, versions
from elmbench.methods.resolve import Recipes
from elmbench.results.manifest import (
    ConfigRecord,
    DamageRecord,
    DatasetRecord,
    EstimatorRecord,
    Manifest,
    MethodRecord,
    MetricRecord,
    SweepRecord,
)
from elmbench.results.migrations import with_rmse
from elmbench.results.scores import scores_from

#: The shares of duplicates and new categories among the test rows are means of the first so many splits.
_SPLITS_FOR_SHARES = 10

Results = Sequence[tuple[Fit, Outcome]]


def build_scores(results: Results, fits: Sequence[Fit]) -> pd.DataFrame:
    """With a column for each of the user's metrics that any of the `fits` has."""
    rows = (
        {
            **fit.trial.case._asdict(),
            "method": fit.recipe.name,
            "repeat": fit.trial.repeat,
            "round": fit.trial.round,
            "status": outcome.status,
            "machine": _machine_id(outcome),
            "message": outcome.message,
            **outcome.values,
            **{metric.name: outcome.values.get(metric.key) for metric in fit.own_metrics},
        }
        for fit, outcome in results
    )
    scores = scores_from(rows, _describe_metrics(fits))
    single = {fit.dataset for fit, _ in results if fit.trial.split.dataset.n_outputs == 1}
    return with_rmse(scores, scores.dataset.isin(single))


def build_manifest(config: Config, methods: Sequence[Recipes], fits: Sequence[Fit], results: Results) -> Manifest:
    """Describe `fits`: those that were asked for, and those kept from earlier runs."""
    trials: dict[str, dict[Trial, None]] = {}
    tasks: dict[str, dict[Task, None]] = {}
    for fit in fits:
        trials.setdefault(fit.dataset, {})[fit.trial] = None
        tasks.setdefault(fit.recipe.name, {})[fit.recipe.task] = None
    used = [method for method in methods if method.name in tasks]
    packages = (*NUMERICAL_PACKAGES, *(package for method in used for package in method.method.packages))
    return Manifest(
        n_scores=len(results),
        n_planned=len(fits),
        config=_describe_config(config),
        packages={"elmbench": __version__, "python": platform.python_version(), **versions(packages)},
        machines={_machine_id(outcome): outcome.machine for _, outcome in results if outcome.machine},
        methods={method.name: _describe_method(method, list(tasks[method.name])) for method in used},
        datasets={name: _describe_dataset(list(members), config) for name, members in trials.items()},
        loo_paths=_loo_paths(results),
        forecasts=last_forecasts(results),
        own_metrics=_describe_metrics(fits),
        profile=build_profile(fits, results),
    )


def _describe_metrics(fits: Sequence[Fit]) -> dict[str, MetricRecord]:
    metrics = dict.fromkeys(metric for fit in fits for metric in fit.own_metrics)
    return {
        it.name: MetricRecord(task=it.task, higher_is_better=it.higher_is_better, digest=it.plugin.digest)
        for it in metrics
    }


def _machine_id(outcome: Outcome) -> str:
    return digest_values(outcome.machine)[:8] if outcome.machine else ""


def _describe_config(config: Config) -> ConfigRecord:
    described = config.model_dump()
    described["datasets"] = [dataset.model_dump(exclude_defaults=True) for dataset in config.datasets]
    described["methods"] = [method.model_dump(exclude_defaults=True) for method in config.methods]
    for item in (*described["datasets"], *described["methods"]):
        for key in ("estimator", "path", "test_path"):
            if key in item:
                item[key] = _without_folders(item[key])
    for section, key in ((described, "metrics"), (described, "metrics_if_imbalanced"), (described["tuning"], "metric")):
        if section and section[key]:
            section[key] = list(map(_without_folders, section[key]))
    return ConfigRecord.model_validate({key: value for key, value in described.items() if value is not None})


def _without_folders(path: str) -> str:
    """A manifest holds no path of the user's machine."""
    return PurePath(path).name if PurePath(path).is_absolute() else path


def _describe_method(method: Recipes, tasks: list[Task]) -> MethodRecord:
    setup = method.config.model_dump(include={*Treatment.model_fields, "overrides"}, exclude_defaults=True)
    if method.config.imputer in IMPUTER_VERSIONS:
        setup["imputer_version"] = IMPUTER_VERSIONS[method.config.imputer]
    recipes = [method.for_task(task) for task in tasks]
    if searches := [recipe.search for recipe in recipes if recipe.search]:
        setup["tune"] = {key: values for recipe in recipes for key, values in recipe.treatment.tune.items()}
        metrics = [search.metric.name for search in searches if search.metric]
        setup["tuning"] = {"search": searches[0].kind, "budget": searches[0].budget, "metric": metrics}
    estimators = {recipe.task: _describe_estimator(recipe) for recipe in recipes}
    sweep = (
        SweepRecord(name=method.config.name, title=method.plain_title, values=method.swept) if method.swept else None
    )
    return MethodRecord(title=method.title, tasks=estimators, setup=setup, sweep=sweep)


def _describe_estimator(recipe: Recipe) -> EstimatorRecord:
    return EstimatorRecord(
        estimator=recipe.method.estimator,
        version=recipe.plugin.digest if recipe.plugin else recipe.method.version,
        params={key: value for key, value in recipe.resolved.items() if key not in recipe.treatment.tune},
    )


def _describe_dataset(trials: list[Trial], config: Config) -> DatasetRecord:
    split = trials[0].split
    splits = {trial.repeat: trial.split for trial in sorted(trials, key=lambda trial: -trial.case.horizon)}
    n_train = round(np.mean([len(it.train) for it in splits.values()]))
    first_splits = list(splits.values())[:_SPLITS_FOR_SHARES]
    corruptions: dict[str, dict[int, DamageRecord]] = {}
    for trial in trials:
        for dose, damage in trial.damage.items():
            record = DamageRecord(digest=damage.digest, counts=damage.counts(trial.split.dataset))
            corruptions.setdefault(dose.name, {})[trial.repeat] = record
    return DatasetRecord(
        title=split.dataset.title,
        digest=split.dataset.digest,
        task=split.dataset.task,
        own=split.dataset.own,
        inputs=split.dataset.X.shape[1],
        outputs=split.dataset.n_outputs,
        class_counts=split.dataset.class_counts,
        positive_class=split.dataset.classes[split.dataset.positive] if len(split.dataset.classes) == 2 else "",
        rows=len(split.dataset.source.y),
        n_train=n_train,
        n_test=max(1, round(np.mean([len(it.train) + len(it.test) for it in splits.values()])) - n_train),
        scheme=trials[0].scheme,
        folds=folds_of(trials[0].scheme, split.dataset, config.splits.folds),
        groups=len(np.unique(split.dataset.groups)),
        block=split.block,
        splits={repeat: it.digest for repeat, it in splits.items()},
        test_copies=round(float(np.mean([it.test_copies for it in first_splits])), 4),
        test_new_categories=round(float(np.mean([it.test_new_categories for it in first_splits])), 4),
        corruptions=corruptions,
    )


def _loo_paths(results: Results) -> dict[str, dict[str, str]]:
    """The first split's leave-one-out curves, so that their figure can be drawn without the data."""
    paths: dict[str, dict[str, str]] = {}
    for fit, outcome in results:
        if fit.trial.repeat == 0 and fit.trial.case == Case(fit.dataset) and "loo_path" in outcome.values:
            paths.setdefault(fit.dataset, {})[fit.recipe.name] = outcome.values["loo_path"]
    return paths
