"""manifest.json: what a run's scores rest on. It holds no path, user name or host name."""

import platform
from collections.abc import Iterable, Sequence
from typing import Any

from elmbench import __version__
from elmbench.data.digest import digest_values
from elmbench.experiment.machine import versions
from elmbench.experiment.outcome import Outcome
from elmbench.experiment.plan import Fit, Trial
from elmbench.experiment.recipe import NUMERICAL_PACKAGES, Recipes
from elmbench.experiment.schema import Config

FORMAT_VERSION = 1


def machine_id(outcome: Outcome) -> str:
    return digest_values(outcome.machine)[:8] if outcome.machine else ""


def build_manifest(
    config: Config, methods: Sequence[Recipes], fits: Sequence[Fit], outcomes: Iterable[Outcome]
) -> dict[str, Any]:
    """Describe `fits`: those that were asked for, and those kept from earlier runs."""
    trials: dict[str, dict[Trial, None]] = {}
    for fit in fits:
        trials.setdefault(fit.dataset, {})[fit.trial] = None
    names = {fit.recipe.name for fit in fits}
    used = [method for method in methods if method.config.name in names]
    packages = (*NUMERICAL_PACKAGES, *(package for method in used for package in method.method.packages))
    return {
        "format_version": FORMAT_VERSION,
        "config": config.model_dump(mode="json", exclude_none=True),
        "packages": {"elmbench": __version__, "python": platform.python_version(), **versions(packages)},
        "machines": {machine_id(outcome): outcome.machine for outcome in outcomes if outcome.machine},
        "methods": {
            method.config.name: {
                "title": method.title,
                "estimator": method.method.estimator,
                "version": method.method.version,
                "params": method.default.resolved,
            }
            for method in used
        },
        "datasets": {name: _describe_dataset(list(members)) for name, members in trials.items()},
    }


def _describe_dataset(trials: list[Trial]) -> dict[str, Any]:
    split = trials[0].split
    return {
        "title": split.dataset.title,
        "digest": split.dataset.digest,
        "inputs": split.dataset.X.shape[1],
        "n_train": len(split.train),
        "n_test": len(split.test),
        "target_variance": float(split.dataset.y.var(axis=0).mean()),
        "splits": {str(trial.repeat): trial.split.digest for trial in trials},
    }
