"""The fits that a folder of splits stands for, and the manifest by which they are planned again."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from elmbench.config.flags import configure, with_accepted
from elmbench.config.loader import ConfigLike, validated
from elmbench.config.methods import MethodConfig
from elmbench.config.options import Options
from elmbench.config.schema import Config
from elmbench.config.yaml_loader import Source
from elmbench.consent import TABLE_CHECKS
from elmbench.data.catalogue import groups
from elmbench.data.digest import derive_seed, digest_values
from elmbench.errors import InputError
from elmbench.experiment.loading import Files
from elmbench.experiment.plan import Fit, choose, plan_dataset, with_metrics_for
from elmbench.experiment.predictions import case_name
from elmbench.files import path_from
from elmbench.methods.own_metrics import resolve_metrics
from elmbench.methods.resolve import Recipes, resolve_methods

#: A change to the folder's layout needs a new number, and `read_index` must go on reading the earlier ones.
SPLITS_FORMAT_VERSION = 2
INDEX = "manifest.json"
#: The plan needs a method in the user's place. This one takes any task and missing values, and is never fitted.
_STAND_IN = "dummy"
_NOT_OF_THE_PROTOCOL = {"methods", "tuning", "paper"}


class SplitRecord(BaseModel):
    """`digest` covers the data, the rows dealt, the mask and the noise. `files` has each file's SHA-256."""

    digest: str
    files: dict[str, str]


class _Version(BaseModel):
    splits_format_version: int = SPLITS_FORMAT_VERSION


class Index(_Version):
    """The folder's manifest. The paths in `config` start from `config_folder`, and that from the manifest's."""

    config: dict[str, Any]
    config_folder: str
    splits: dict[str, SplitRecord]


@dataclass(frozen=True)
class Plan:
    """`fits` go by the names of their files."""

    config: Config
    folder: Path
    method: Recipes
    fits: dict[str, Fit]
    #: The user's files that were read for it.
    inputs: list[Path]

    def index(self, out: Path, files: dict[str, dict[str, str]]) -> Index:
        return Index(
            config=self.config.model_dump(mode="json", exclude_defaults=True, exclude=_NOT_OF_THE_PROTOCOL),
            config_folder=path_from(out, self.folder),
            splits={name: SplitRecord(digest=rows_digest(fit), files=files[name]) for name, fit in self.fits.items()},
        )


def rows_digest(fit: Fit) -> str:
    split = fit.trial.split
    return digest_values(split.dataset.digest, split.digest, *(damage.digest for damage in fit.damage))


def split_id(fit: Fit) -> int:
    """Ties predictions to their split. It is short enough for a spreadsheet to keep."""
    return derive_seed("split id", rows_digest(fit), fit.trial.case.horizon, fit.recipe.treatment.imputer)


def plan_splits(config: ConfigLike, options: Options) -> Plan:
    """Of a config, whose own methods play no part, or of "baseline:NAME"."""
    if isinstance(config, str) and config.startswith("baseline:"):
        options = replace(options, like=config)
        config = {"name": config.removeprefix("baseline:")}
    stand_in = {"name": "the method outside", "method": _STAND_IN}
    parsed, source, _ = configure(config, replace(options, estimators=[stand_in]))
    names = choose("data set", options.datasets, [entry.name for entry in parsed.datasets], groups())
    entries = [
        entry.model_copy(update={"repeats": options.repeats or entry.repeats or parsed.splits.repeats})
        for entry in parsed.datasets
        if entry.name in names
    ]
    for entry in entries:
        if entry.resolved_stream:
            raise InputError(f"{entry.name} is a stream, whose method must be told each test target; write a plug-in")
    changes = {"datasets": entries, "imputer": options.imputer or parsed.imputer}
    return _plan(parsed.model_copy(update=changes), source, stand_in["name"])


def plan_again(folder: Path, index: Index, name: str) -> Plan:
    """For the user's method of this name."""
    source = Source(str(folder / INDEX), Path(os.path.normpath(folder.resolve() / index.config_folder)))
    content = index.config | {"name": name, "methods": [{"name": name, "method": _STAND_IN}]}
    config = validated(content, source)
    if index.splits_format_version == 1:  # tables had no checks then
        config = with_accepted(config, TABLE_CHECKS)
    return _plan(config, source, name)


def read_index(folder: Path) -> Index:
    try:
        content = (folder / INDEX).read_bytes()
        if _Version.model_validate_json(content).splits_format_version > SPLITS_FORMAT_VERSION:
            raise InputError(f"a later release of elmbench wrote {folder}: upgrade this one")
        return Index.model_validate_json(content)
    except OSError as error:
        raise InputError(f"{folder} is no folder of `elmbench splits`: cannot read its {INDEX}") from error
    except ValidationError as error:
        raise InputError(f"{folder / INDEX} is damaged, or `elmbench splits` did not write it") from error


def _plan(config: Config, source: Source, name: str) -> Plan:
    files = Files(source.folder)
    stand_in = MethodConfig(name=name, method=_STAND_IN, imputer=config.imputer)
    config = files.with_inferred_tasks(config).model_copy(update={"methods": [stand_in]})
    [method], own_metrics = resolve_methods(config, source), resolve_metrics(config, source)
    fits = [
        fit
        for entry in config.datasets
        for fit in plan_dataset(config, entry, [method], entry.repeats or 1, files, own_metrics)
    ]
    named = {f"{case_name(fit.trial.case)}--{fit.trial.repeat}": fit for fit in fits}
    return Plan(with_metrics_for(config, fits), source.folder, method, named, files.paths(config.datasets))
