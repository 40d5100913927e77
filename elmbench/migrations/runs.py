"""Runs of earlier format versions, brought up to date in memory. The files on disk stay as they are."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from elmbench.migrations.modules import present_name

Json = dict[str, Any]

#: By scheme: its description, and letters for: has a t-test, is sequential, is pooled, extends.
_SCHEMES = {
    "random": ("random splits", "te"),
    "authors": ("the authors' splits", "te"),
    "given-splits": ("published splits", "te"),
    "groups": ("random splits by groups", "te"),
    "given-folds": ("{folds}-fold cross-validation on given folds", "tpe"),
    "group-folds": ("{folds}-fold cross-validation by groups", "tpe"),
    "folds": ("{folds}-fold cross-validation", "tpe"),
    "test-file": ("a fixed test file", "e"),
    "time": ("rolling origins in time", "p"),
    "series": ("forecasts from rolling origins", "sp"),
    "last-fifth": ("forecasts of the last fifth", "se"),
    "stream": ("a stream, predicted and then learnt {block} row(s) at a time, after {n_train}", "se"),
}
_PROBLEMS = {"series": "series", "last-fifth": "series", "stream": "stream"}
#: By the start of an estimator's class: its arguments that have another name now, or are gone.
_ARGUMENTS: dict[tuple[str, ...], dict[str, str | None]] = {
    ("PenalizedELM",): {"groups": "neuron_groups"},
    ("AdaptiveELM", "TunedBoosting", "CatBoost"): {"standardize": None},
}


def migrate(manifest: Json) -> Json:
    """Raises `KeyError`, `TypeError` or `AttributeError` for a damaged one."""
    while (version := manifest["format_version"]) in _STEPS:
        manifest = _STEPS[version](manifest) | {"format_version": version + 1}
    return manifest


def with_later_columns(cells: pd.DataFrame) -> pd.DataFrame:
    """The text of scores.csv, with the parts of a case that versions 1 and 2 did not have."""
    later = {"noise_kind": "none", "noise_level": "0", "horizon": "0"}
    return cells.assign(**{column: value for column, value in later.items() if column not in cells})


def with_rmse(scores: pd.DataFrame, single_output: pd.Series) -> pd.DataFrame:
    """Fits of version 1 lack the RMSE. With a single output, it is the root of their MSE."""
    return scores.assign(rmse=scores.rmse.fillna(np.sqrt(scores.mse.where(single_output))))


def _from_version_1(manifest: Json) -> Json:
    config = manifest["config"]
    files = {entry["name"]: entry for entry in config["datasets"] if "path" in entry}
    tasks = dict.fromkeys(dataset["task"] for dataset in manifest["datasets"].values())
    methods = {
        name: {
            "title": method["title"],
            "tasks": {task: _estimator_for(task, name, method, config) for task in tasks},
            "setup": method["setup"],
            "sweep": _sweep(name, method, config),
        }
        for name, method in manifest["methods"].items()
    }
    datasets = {
        name: dataset
        | {
            "own": name in files,
            "rows": dataset["n_train"] + dataset["n_test"],
            "outputs": sum(len(str(column).split(",")) for column in files[name]["target"]) if name in files else 1,
            "scheme": config["splits"]["source"],
            "corruptions": _masks(dataset),
        }
        for name, dataset in manifest["datasets"].items()
    }
    return manifest | {"methods": methods, "datasets": datasets}


def _estimator_for(task: str, name: str, method: Json, config: Json) -> Json:
    """Version 1 described one task only. For the other, a built-in method ran its twin, whose defaults are lost."""
    recorded = {key: method[key] for key in ("estimator", "version", "params")}
    endings = {"regression": "Regressor", "classification": "Classifier"}
    is_plugin = isinstance(method["version"], str)
    if is_plugin or method["estimator"].endswith(endings[task]):
        return recorded
    stem = method["estimator"].removesuffix("Regressor").removesuffix("Classifier")
    entry = _entry(name, config)
    given = {*entry.get("params", {}), *entry.get("sweep", {})}
    params = {key: value for key, value in method["params"].items() if key in given}
    return recorded | {"estimator": stem + endings[task], "params": params}


def _entry(name: str, config: Json) -> Json:
    """The config's entry that made this method. A sweep's methods are named like `elm[n_neurons=50]`."""
    for entry in config["methods"]:
        if name.startswith(f"{entry['name']}[") if entry.get("sweep") else name == entry["name"]:
            return dict(entry)
    return {}


def _sweep(name: str, method: Json, config: Json) -> Json | None:
    entry = _entry(name, config)
    if not entry.get("sweep"):
        return None
    title = method["title"].removesuffix(name.removeprefix(entry["name"]))
    return {"name": entry["name"], "title": title, "values": {key: method["params"][key] for key in entry["sweep"]}}


def _masks(dataset: Json) -> Json:
    def record(mask: Json) -> Json:
        return {"digest": mask["digest"], "counts": {key: mask[key] for key in ("missing_cells", "incomplete_rows")}}

    return {name: {repeat: record(mask) for repeat, mask in masks.items()} for name, masks in dataset["masks"].items()}


def _from_version_3(manifest: Json) -> Json:
    for name, method in manifest["methods"].items():
        for ran in method["tasks"].values():
            if ran["estimator"].startswith("elmbench") and isinstance(ran["version"], int):
                _rename(ran, _entry(name, manifest["config"]))
    datasets = {name: dataset | _facts(dataset) for name, dataset in manifest["datasets"].items()}
    for entry in manifest["config"]["datasets"]:
        if datasets.get(entry["name"], {}).get("problem") == "series":
            entry["windows"] = "plain"
    for by_horizon in manifest.get("forecasts", {}).values():
        for by_method in by_horizon.values():
            by_method |= {method: _with_steps(text.split()) for method, text in by_method.items()}
    return manifest | {"datasets": datasets}


def _with_steps(pairs: list[str]) -> str:
    """Forecasts had neither times nor bounds."""
    return " ".join(f"{step}>{pair}>nan>nan" for step, pair in enumerate(pairs, 1 - len(pairs)))


def _rename(ran: Json, entry: Json) -> None:
    """Give a built-in estimator and its arguments today's names, in its record and in its config's entry."""
    module, name = present_name(*ran["estimator"].split(":"))
    ran["estimator"] = f"{module}:{name}"
    if (name, ran["version"]) == ("AdaptiveELMRegressor", 3):  # one number now serves it and its classifier
        ran["version"] = 4
    renamed = next((names for starts, names in _ARGUMENTS.items() if name.startswith(starts)), {})
    for params in (ran["params"], entry.get("params", {})):
        for old in renamed.keys() & params.keys():
            value = params.pop(old)
            if new := renamed[old]:
                params[new] = value


def _facts(dataset: Json) -> Json:
    """What earlier versions looked up by the scheme's name."""
    title, letters = _SCHEMES[dataset["scheme"]]
    return {
        "unchecked": dataset["own"],
        "problem": _PROBLEMS.get(dataset["scheme"], "table"),
        "protocol": title.format(**{"folds": 1} | dataset),
        "test_over_train": dataset["n_test"] / max(dataset["n_train"], 1) if "t" in letters else None,
        "is_sequential": "s" in letters,
        "is_pooled": "p" in letters,
        "extends": "e" in letters,
    }


#: Each step leads from its version to the next.
_STEPS: dict[int, Callable[[Json], Json]] = {
    1: _from_version_1,
    2: dict,  # version 3 only adds columns and records that may be absent
    3: _from_version_3,
}
