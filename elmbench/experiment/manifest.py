"""manifest.json: what a run's scores rest on. It holds no path, user name or host name."""

import platform
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import numpy as np

from elmbench import __version__
from elmbench.data.digest import digest_values
from elmbench.experiment.machine import versions
from elmbench.experiment.methods import Recipes
from elmbench.experiment.outcome import Outcome
from elmbench.experiment.plan import Fit, Trial
from elmbench.experiment.recipe import NUMERICAL_PACKAGES
from elmbench.experiment.schema import Config, Treatment

FORMAT_VERSION = 1


def machine_id(outcome: Outcome) -> str:
    return digest_values(outcome.machine)[:8] if outcome.machine else ""


def mask_name(mechanism: str, rate: float) -> str:
    return f"{mechanism} {float(rate)}"


def build_manifest(
    config: Config, methods: Sequence[Recipes], fits: Sequence[Fit], results: Sequence[tuple[Fit, Outcome]]
) -> dict[str, Any]:
    """Describe `fits`: those that were asked for, and those kept from earlier runs."""
    trials: dict[str, dict[Trial, None]] = {}
    for fit in fits:
        trials.setdefault(fit.dataset, {})[fit.trial] = None
    names = {fit.recipe.name for fit in fits}
    used = [method for method in methods if method.name in names]
    packages = (*NUMERICAL_PACKAGES, *(package for method in used for package in method.method.packages))
    return {
        "format_version": FORMAT_VERSION,
        "n_scores": len(results),
        "n_planned": len(fits),
        "config": _describe_config(config),
        "packages": {"elmbench": __version__, "python": platform.python_version(), **versions(packages)},
        "machines": {machine_id(outcome): outcome.machine for _, outcome in results if outcome.machine},
        "methods": {method.name: _describe_method(method) for method in used},
        "datasets": {name: _describe_dataset(list(members)) for name, members in trials.items()},
        "loo_paths": _loo_paths(results),
    }


def _describe_config(config: Config) -> dict[str, Any]:
    described = config.model_dump()
    described["datasets"] = [dataset.model_dump(exclude_defaults=True) for dataset in config.datasets]
    described["methods"] = [method.model_dump(exclude_defaults=True) for method in config.methods]
    for item in (*described["datasets"], *described["methods"]):
        for key in ("estimator", "path"):
            if key in item and PurePath(item[key]).is_absolute():
                item[key] = PurePath(item[key]).name
    return {key: value for key, value in described.items() if value is not None}


def _describe_method(method: Recipes) -> dict[str, Any]:
    recipe = method.default
    return {
        "title": method.title,
        "estimator": recipe.method.estimator,
        "version": recipe.plugin.digest if recipe.plugin else recipe.method.version,
        "params": {key: value for key, value in recipe.resolved.items() if key not in recipe.treatment.tune},
        "setup": method.config.model_dump(include={*Treatment.model_fields, "overrides"}, exclude_defaults=True),
    }


def _describe_dataset(trials: list[Trial]) -> dict[str, Any]:
    split = trials[0].split
    masks: dict[str, dict[str, Any]] = {}
    for trial in trials:
        if trial.holes:
            missing = trial.holes.hidden | np.isnan(trial.split.dataset.X)
            masks.setdefault(mask_name(trial.mechanism, trial.rate), {})[str(trial.repeat)] = {
                "digest": trial.holes.digest,
                "missing_cells": int(missing.sum()),
                "incomplete_rows": int(missing.any(axis=1).sum()),
            }
    return {
        "title": split.dataset.title,
        "digest": split.dataset.digest,
        "task": split.dataset.task,
        "inputs": split.dataset.X.shape[1],
        "n_train": len(split.train),
        "n_test": len(split.test),
        "splits": {str(trial.repeat): trial.split.digest for trial in trials},
        "masks": masks,
    }


def _loo_paths(results: Sequence[tuple[Fit, Outcome]]) -> dict[str, dict[str, str]]:
    """The first split's leave-one-out curves, so that their figure can be drawn without the data."""
    paths: dict[str, dict[str, str]] = {}
    for fit, outcome in results:
        if fit.trial.repeat == 0 and not fit.trial.holes and "loo_path" in outcome.values:
            paths.setdefault(fit.dataset, {})[fit.recipe.name] = outcome.values["loo_path"]
    return paths
