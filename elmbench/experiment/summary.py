"""A run's manifest and scores, from its plan and the outcomes so far."""

import platform
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from elmbench import __version__
from elmbench.config.methods import Preprocessing
from elmbench.config.schema import Protocol
from elmbench.data.case import Case
from elmbench.data.digest import digest_values
from elmbench.data.task import Task
from elmbench.experiment.outcome import Outcome
from elmbench.experiment.plan import Ended, Fit, Trial
from elmbench.experiment.profile import build_profile, last_forecasts
from elmbench.methods.recipe import IMPUTER_VERSIONS, NUMERICAL_PACKAGES, Recipe, versions
from elmbench.methods.resolve import Recipes
from elmbench.results.manifest import (
    ConfigRecord,
    CorruptionRecord,
    DatasetRecord,
    EstimatorRecord,
    Manifest,
    MethodRecord,
    MetricRecord,
    SweepRecord,
)
from elmbench.results.metrics import TRAINING
from elmbench.results.scores import scores_from

#: The shares of duplicates and new categories among the test rows are means of the first so many splits.
_SPLITS_FOR_SHARES = 10


def build_scores(results: Sequence[Ended], trials: Iterable[Trial]) -> pd.DataFrame:
    """With a column for each of the user's metrics, and each training score, that any of the `trials` has."""
    trials = list(trials)
    rows = (
        {
            **trial.case._asdict(),
            "method": method,
            "repeat": trial.repeat,
            "round": trial.round,
            "status": outcome.status,
            "machine": _machine_id(outcome),
            "message": outcome.message,
            **outcome.values,
            **{metric.name: outcome.values.get(metric.key) for metric in trial.own_metrics},
            **{TRAINING + name: outcome.values.get(key) for name, key in trial.training_keys.items()},
        }
        for trial, method, outcome in results
    )
    return scores_from(rows, [*_describe_metrics(trials), *(TRAINING + name for name in _training_metrics(trials))])


def build_manifest(
    config: Protocol,
    methods: dict[str, MethodRecord],
    packages: Iterable[str],
    trials: Sequence[Trial],
    results: Sequence[Ended],
) -> Manifest:
    """`trials` has an entry for each fit that was asked for, or kept from earlier runs."""
    by_dataset: dict[str, list[Trial]] = {}
    for trial in dict.fromkeys(trials):
        by_dataset.setdefault(trial.case.dataset, []).append(trial)
    installed = versions((*NUMERICAL_PACKAGES, *packages))
    return Manifest(
        n_scores=len(results),
        n_planned=len(trials),
        config=_describe_config(config, methods),
        packages={"elmbench": __version__, "python": platform.python_version(), **installed},
        machines={_machine_id(it.outcome): it.outcome.machine for it in results if it.outcome.machine},
        methods=methods,
        datasets={name: _describe_dataset(members) for name, members in by_dataset.items()},
        loo_paths=_loo_paths(results),
        forecasts=last_forecasts(results),
        own_metrics=_describe_metrics(trials),
        training_metrics=_training_metrics(trials),
        profile=build_profile(trials, results),
    )


def describe_methods(methods: Sequence[Recipes], fits: Sequence[Fit]) -> dict[str, MethodRecord]:
    """Those that have any of these fits."""
    tasks: dict[str, dict[Task, None]] = {}
    for fit in fits:
        tasks.setdefault(fit.recipe.name, {})[fit.recipe.task] = None
    return {it.name: _describe_method(it, list(tasks[it.name])) for it in methods if it.name in tasks}


def describe_preprocessing(preprocessing: Preprocessing) -> dict[str, Any]:
    setup = preprocessing.model_dump(include={*Preprocessing.model_fields, "overrides"}, exclude_defaults=True)
    if preprocessing.imputer in IMPUTER_VERSIONS:
        setup["imputer_version"] = IMPUTER_VERSIONS[preprocessing.imputer]
    return setup


def _describe_metrics(trials: Iterable[Trial]) -> dict[str, MetricRecord]:
    metrics = dict.fromkeys(metric for trial in trials for metric in trial.own_metrics)
    return {
        it.name: MetricRecord(task=it.task, higher_is_better=it.higher_is_better, digest=it.plugin.digest)
        for it in metrics
    }


def _training_metrics(trials: Iterable[Trial]) -> list[str]:
    return list(dict.fromkeys(name for trial in trials for name in trial.training_metrics))


def _machine_id(outcome: Outcome) -> str:
    return digest_values(outcome.machine)[:8] if outcome.machine else ""


def _describe_config(config: Protocol, names: Iterable[str]) -> ConfigRecord:
    """A protocol without methods of its own lists those of these `names`."""
    described = config.model_dump(exclude={"datasets", "methods"})
    described |= {"methods": [{"name": name} for name in names]}
    described |= config.model_dump(include={"datasets", "methods"}, exclude_defaults=True)
    for item in (*described["datasets"], *described["methods"]):
        for key in ("estimator", "path", "test_path"):
            if key in item:
                item[key] = _without_folders(item[key])
    for section, key in (
        (described, "metrics"),
        (described, "metrics_if_imbalanced"),
        (described.get("tuning"), "metric"),
    ):
        if section and section[key]:
            section[key] = list(map(_without_folders, section[key]))
    return ConfigRecord.model_validate({key: value for key, value in described.items() if value is not None})


def _without_folders(path: str) -> str:
    """A manifest holds no path of the user's machine."""
    return PurePath(path).name if PurePath(path).is_absolute() else path


def _describe_method(method: Recipes, tasks: list[Task]) -> MethodRecord:
    setup = describe_preprocessing(method.config)
    recipes = [method.for_task(task) for task in tasks]
    if searches := [recipe.search for recipe in recipes if recipe.search]:
        setup["tune"] = {key: values for recipe in recipes for key, values in recipe.preprocessing.tune.items()}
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
        params={key: value for key, value in recipe.resolved.items() if key not in recipe.preprocessing.tune},
    )


def _describe_dataset(trials: list[Trial]) -> DatasetRecord:
    first, scheme, dataset = trials[0], trials[0].scheme, trials[0].split.dataset
    splits = {trial.repeat: trial.split for trial in sorted(trials, key=lambda trial: -trial.case.horizon)}
    n_train = round(np.mean([len(it.train) for it in splits.values()]))
    n_test = max(1, round(np.mean([len(it.train) + len(it.test) for it in splits.values()])) - n_train)
    first_splits = list(splits.values())[:_SPLITS_FOR_SHARES]
    corruptions: dict[str, dict[int, CorruptionRecord]] = {}
    for trial in trials:
        for level, drawn in trial.corruptions.items():
            record = CorruptionRecord(digest=drawn.digest, counts=drawn.counts(trial.split.dataset))
            corruptions.setdefault(level.name, {})[trial.repeat] = record
    facts: dict[str, Any] = {"outputs": dataset.n_outputs} | first.problem.facts(first.split)
    return DatasetRecord(
        title=dataset.title,
        digest=dataset.digest,
        task=dataset.task,
        own=dataset.own,
        inputs=dataset.X.shape[1],
        class_counts=dataset.class_counts,
        positive_class=dataset.classes[dataset.positive] if len(dataset.classes) == 2 else "",
        rows=len(first.source.y),
        n_train=n_train,
        n_test=n_test,
        scaling=first.scaling,
        problem=first.problem.name,
        scheme=scheme.name,
        protocol=scheme.title.format(folds=first.folds, n_train=n_train),
        test_over_train=scheme.test_over_train(n_train, n_test),
        is_sequential=scheme.is_sequential,
        is_pooled=scheme.round_of is not None,
        extends=scheme.extends,
        folds=first.folds,
        groups=len(np.unique(dataset.groups)),
        splits={repeat: it.digest for repeat, it in splits.items()},
        test_copies=round(float(np.mean([it.test_copies for it in first_splits])), 4),
        test_new_categories=round(float(np.mean([it.test_new_categories for it in first_splits])), 4),
        corruptions=corruptions,
        **facts,
    )


def _loo_paths(results: Sequence[Ended]) -> dict[str, dict[str, str]]:
    """The first split's leave-one-out curves, so that their figure can be drawn without the data."""
    paths: dict[str, dict[str, str]] = {}
    for trial, method, outcome in results:
        if trial.repeat == 0 and trial.case == Case(trial.case.dataset) and "loo_path" in outcome.values:
            paths.setdefault(trial.case.dataset, {})[method] = outcome.values["loo_path"]
    return paths
