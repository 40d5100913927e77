"""A config as a run's flags and arguments change it."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from elmbench.config.datasets import DatasetConfig
from elmbench.config.like import PROTOCOL_KEYS, protocol_of, stored_file_settings
from elmbench.config.loader import ConfigLike, file_entry, read_config, validated
from elmbench.config.options import Options
from elmbench.config.schema import AnyProtocol
from elmbench.config.yaml_loader import Source
from elmbench.consent import Accept, accepted
from elmbench.data.formats.settings import as_list
from elmbench.errors import InputError, unknown
from elmbench.notices import log
from elmbench.results.baselines import open_run
from elmbench.results.metrics import METRICS, metric_names, short_name, trained_metric
from elmbench.results.stored import StoredRun, stored_files


def configure(kind: type[AnyProtocol], config: ConfigLike, options: Options) -> tuple[AnyProtocol, Source, Path]:
    """The config, where it came from, and the folder from which the paths of its data start."""
    content, source = read_config(config)
    if options.like is not None:
        run = open_run(os.fspath(options.like), baseline=True)
        source.files += stored_files(run.folder)
        if options.data is not None:
            options = replace(options, data=stored_file_settings(run, options.data) | dict(options.data))
        content = _like(content, source, run, options)
    if options.data is not None:
        content.setdefault("datasets", [dict(options.data)])
    if options.estimators:
        listed = content.get("methods", [])
        content["methods"] = [*listed, *options.estimators] if isinstance(listed, list) else listed
    if options.metric:
        content["metrics"] = _metrics(options.metric, content.get("metrics"))
    parsed, folder = validated(kind, content, source), source.folder
    if options.seed is not None:
        parsed = parsed.model_copy(update={"seed": options.seed})
    if options.data is not None:
        parsed, folder = _on_file(parsed, options), Path()
    parsed = with_accepted(_with_folds(_with_structure(parsed, options), options.folds), options.accept)
    return parsed, source, folder


def with_accepted(config: AnyProtocol, accept: Accept) -> AnyProtocol:
    """These checks let each of the config's own files pass."""
    names = accepted(accept)
    entries = [
        entry.model_copy(update={"accept": sorted(names.union(entry.accept))}) if entry.path and names else entry
        for entry in config.datasets
    ]
    return config.model_copy(update={"datasets": entries})


def _metrics(asked: Any, listed: Any) -> list[str]:
    """For `--metric`. A function that the config lists goes by its name, and another by its path from here."""
    own = {short_name(name): name for name in as_list(listed or []) if isinstance(name, str) and ":" in name}
    given = list(asked) if isinstance(asked, list | tuple) else [asked]
    if not all(isinstance(name, str) for name in given):
        raise InputError('a metric is named by text, such as "rmse" or "file.py:function"')
    metrics = []
    for name in metric_names(given):
        path, colon, function = name.rpartition(":")
        if (base := trained_metric(name)) in own:
            metrics.append(own[base])
        elif not colon and not base and name not in METRICS | own:
            raise InputError(unknown("metric", name, [*METRICS, *own]))
        metrics.append(f"{os.path.abspath(path)}:{function}" if os.path.isfile(path) else own.get(name, name))
    return metrics


def _like(content: dict[str, Any], source: Source, run: StoredRun, options: Options) -> dict[str, Any]:
    if options.data is not None:
        stored = run.manifest.config.model_dump()
        protocol = {key: stored[key] for key in PROTOCOL_KEYS if key != "datasets" and stored.get(key) is not None}
        protocol["splits"] |= {"source": "random"}
    else:
        protocol = protocol_of(run, source.folder)
    if "scaling" in content and "datasets" in protocol:
        protocol["datasets"] = [entry | {"scaling": None} for entry in protocol["datasets"]]
    if replaced := [key for key in PROTOCOL_KEYS if key in content]:
        log.info("the %s of %s replace the config's", ", ".join(replaced), run.folder_name)
    # A variant is filled in, tuned and scored as its rivals were, unless its config says otherwise.
    alike = {key: run.manifest.config.model_dump().get(key) for key in ("imputer", "tuning", "scaling")}
    if metrics := [name for name in run.manifest.config.metrics if name in METRICS]:
        alike["metrics"] = metrics
    return alike | {key: value for key, value in content.items() if key not in PROTOCOL_KEYS} | protocol


def _on_file(config: AnyProtocol, options: Options) -> AnyProtocol:
    """The config's methods, splits and corruptions on one file instead of its data sets, under a name of its own."""
    entry = file_entry(options.data or {})
    if config.as_series and entry.lags is None and not entry.stream:
        entry = entry.model_copy(update={"lags": "auto"})
    splits = config.splits.model_copy(update={"source": "random"})
    changes = {"name": f"{config.name}-{entry.name}", "datasets": [entry], "splits": splits, "paper": None}
    return config.model_copy(update=changes)


def _with_structure(config: AnyProtocol, options: Options) -> AnyProtocol:
    """Flags such as `--groups` and `--test` apply to each of the config's own files; `--lags` also to each series."""
    test_path = (
        options.test if options.test is None or options.test in options.frames else os.path.abspath(options.test)
    )
    given = {"groups": options.groups, "time": options.time, "test_path": test_path, "positive": options.positive}
    given = {key: value for key, value in given.items() if value is not None}
    series = {key: value for key in ("lags", "horizons") if (value := getattr(options, key)) is not None}
    if given and not any(entry.path for entry in config.datasets):
        raise InputError(f"--{next(iter(given)).removesuffix('_path')} is for a file of your own, so it needs --data")
    if series and not any(entry.path or entry.is_series for entry in config.datasets):
        raise InputError(f"--{next(iter(series))} is for a series, and this config has none; name a file with --data")

    def changed(entry: DatasetConfig) -> DatasetConfig:
        changes = given | series if entry.path else series if entry.is_series else {}
        return file_entry(entry.model_dump(exclude_defaults=True) | changes) if changes else entry

    return config.model_copy(update={"datasets": list(map(changed, config.datasets))})


def _with_folds(config: AnyProtocol, folds: int | None) -> AnyProtocol:
    if folds is None:
        return config
    if config.splits.source != "random":
        raise InputError(f"--folds deals the rows anew, which the config's `source: {config.splits.source}` forbids")
    if config.splits.folds:
        return config.model_copy(update={"splits": config.splits.model_copy(update={"folds": folds})})
    # The config's repeats counted single splits, and would multiply the folds.
    splits = config.splits.model_copy(update={"folds": folds, "repeats": 1})
    entries = [entry.model_copy(update={"repeats": None}) for entry in config.datasets]
    return config.model_copy(update={"splits": splits, "datasets": entries})
