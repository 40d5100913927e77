"""Where the classes are now that released pickles and manifests name.

Importing `elmbench` installs the finder, so that `pickle.load` can follow the old names.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

#: Old and new names below `elmbench`. The longest match counts, so a package's entry covers its other modules.
MOVED = {
    "data.clock": "data.series.clock",
    "data.tables.kinds": "data.columns.kinds",
    "models": "estimators",
    "models.adaptive": "estimators.adaptive.regressor",
    "models.boosting": "estimators.rivals.boosting",
    "models.catboost": "estimators.rivals.catboost",
    "models.classifiers": "estimators.elm.classifiers",
    "models.elm": "estimators.elm.plain",
    "models.forecasters": "estimators.rivals.forecasters",
    "models.gp": "estimators.rivals.gp",
    "models.gp_torch": "estimators.rivals.gp_torch",
    "models.imputer": "estimators.rivals.imputer",
    "models.kernel": "estimators.elm.kernel",
    "models.mlp": "estimators.rivals.mlp",
    "models.multi": "estimators.elm.multi",
    "models.networks": "estimators.networks",
    "models.no_intercept": "estimators.elm.no_intercept",
    "models.online": "estimators.elm.online",
    "models.online.OSELMClassifier": "estimators.elm.online_classifier.OSELMClassifier",
    "models.penalized": "estimators.elm.penalized",
    "models.pruned": "estimators.elm.pruned",
    "models.regularized": "estimators.elm.regularized",
    "models.ridge": "estimators.rivals.ridge",
    "models.svm": "estimators.rivals.svm",
    "models.weighted": "estimators.elm.weighted",
    "solvers.adaptive.factors": "solvers.adaptive.inputs.factors",
    "solvers.adaptive.finish": "solvers.adaptive.outputs.finish",
    "solvers.adaptive.holes": "solvers.adaptive.inputs.imputation",
    "solvers.adaptive.neighbours": "solvers.adaptive.outputs.neighbours",
    "solvers.adaptive.noise": "solvers.adaptive.outputs.noise",
    "solvers.adaptive.odds": "solvers.adaptive.outputs.odds",
    "solvers.adaptive.tallies": "solvers.adaptive.outputs.duplicates",
    "solvers.adaptive.views": "solvers.adaptive.inputs.views",
    "solvers.bounds": "solvers.samples.bounds",
    "solvers.design": "solvers.linear.design",
    "solvers.gaussian": "solvers.elm.gaussian",
    "solvers.layer": "solvers.elm.layer",
    "solvers.least_squares": "solvers.linear.least_squares",
    "solvers.online": "solvers.elm.online",
    "solvers.rows": "solvers.samples.rows",
    "solvers.scaling": "solvers.samples.scaling",
    "solvers.secondary": "solvers.elm.secondary",
    "training.forecasting": "problems.series.training",
    "training.model_file": "fitted.model_file",
    "training.series_model": "fitted.series",
    "training.table_model": "fitted.table",
    "models.adaptive.AdaptiveELMClassifier": "estimators.adaptive.classifier.AdaptiveELMClassifier",
    "solvers.adaptive.tallies.Tallies": "solvers.adaptive.outputs.duplicates.DuplicateCounts",
    "training.series_model.Horizons": "migrations.forecasters.Horizons",
}


def present_name(module: str, name: str) -> tuple[str, str]:
    """The module and the name that a class has today."""
    parts = [*module.split("."), name]
    for end in range(len(parts), 1, -1) if parts[0] == "elmbench" else ():
        if moved := MOVED.get(".".join(parts[1:end])):
            module, _, name = ".".join(["elmbench", moved, *parts[end:]]).rpartition(".")
            break
    return module, name


class _Finder:
    """Gives a module of an earlier release as an empty one that looks each of its classes up."""

    def find_spec(self, module: str, path: object, target: object = None) -> ModuleSpec | None:
        has_moved = present_name(module, "_") != (module, "_")
        return ModuleSpec(module, self, is_package=True) if has_moved else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        def look_up(name: str) -> Any:
            if not name[0].isupper():
                raise AttributeError(name)
            place, name = present_name(module.__name__, name)
            return getattr(import_module(place), name)

        module.__getattr__ = look_up  # type: ignore[method-assign]


def install_finder() -> None:
    sys.meta_path.append(_Finder())
