"""The trials that a folder of splits stands for, and the manifest by which they are planned again."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from elmbench.config.choices import choose
from elmbench.config.flags import configure
from elmbench.config.loader import ConfigLike, validated
from elmbench.config.methods import Preprocessing
from elmbench.config.options import Options
from elmbench.config.schema import Protocol
from elmbench.config.yaml_loader import Source
from elmbench.data.catalogue.entries import groups
from elmbench.data.digest import derive_seed, digest_values
from elmbench.errors import InputError
from elmbench.experiment.plan import Trial, plan_trials, with_metrics_for
from elmbench.experiment.predictions import case_name
from elmbench.files import path_from
from elmbench.methods.own_metrics import resolve_metrics
from elmbench.migrations.files import splits_config
from elmbench.problems.files import Files

#: A change to the folder's layout needs a new number, and `read_index` must go on reading the earlier ones.
SPLITS_FORMAT_VERSION = 2
INDEX = "manifest.json"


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
    """`trials` go by the names of their files."""

    config: Protocol
    folder: Path
    trials: dict[str, Trial]
    #: The user's files that were read for it.
    inputs: list[Path]

    @property
    def preprocessing(self) -> Preprocessing:
        return Preprocessing(imputer=self.config.imputer)

    def split_id(self, trial: Trial) -> int:
        """Ties predictions to their split. It is short enough for a spreadsheet to keep."""
        return derive_seed(
            "split id", rows_digest(trial), trial.case.horizon, self.config.imputer, *trial.unusual_scaling
        )

    def index(self, out: Path, files: dict[str, dict[str, str]]) -> Index:
        return Index(
            config=self.config.model_dump(mode="json", exclude_defaults=True),
            config_folder=path_from(out, self.folder),
            splits={name: SplitRecord(digest=rows_digest(it), files=files[name]) for name, it in self.trials.items()},
        )


def rows_digest(trial: Trial) -> str:
    split = trial.split
    return digest_values(split.dataset.digest, split.digest, *(it.digest for it in trial.corruptions.values()))


def plan_splits(config: ConfigLike, options: Options) -> Plan:
    """Of a config, whose own methods play no part, or of "baseline:NAME"."""
    if isinstance(config, str) and config.startswith("baseline:"):
        options = replace(options, like=config)
        config = {"name": config.removeprefix("baseline:")}
    parsed, source, _ = configure(Protocol, config, options)
    names = choose("data set", options.datasets, [entry.name for entry in parsed.datasets], groups(), options.like)
    entries = [
        entry.model_copy(update={"repeats": options.repeats or entry.repeats or parsed.splits.repeats})
        for entry in parsed.datasets
        if entry.name in names
    ]
    return _plan(parsed.model_copy(update={"datasets": entries, "imputer": options.imputer or parsed.imputer}), source)


def plan_again(folder: Path, index: Index, name: str) -> Plan:
    """For the user's method of this name."""
    source = Source(str(folder / INDEX), Path(os.path.normpath(folder.resolve() / index.config_folder)))
    content = splits_config(index.config, index.splits_format_version)
    return _plan(validated(Protocol, content | {"name": name}, source), source)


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


def _plan(config: Protocol, source: Source) -> Plan:
    files = Files(source.folder)
    config = files.with_inferred_tasks(config)
    own_metrics = resolve_metrics(config, source)
    trials = [
        it for entry in config.datasets for it in plan_trials(config, entry, entry.repeats or 1, files, own_metrics)
    ]
    named = {f"{case_name(trial.case)}--{trial.repeat}": trial for trial in trials}
    return Plan(with_metrics_for(config, trials), source.folder, named, files.paths(config.datasets))
