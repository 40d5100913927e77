"""A stored run or baseline: its scores and its manifest. Everything else in its folder is derived."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import BaseModel, ValidationError

from elmbench.errors import InputError
from elmbench.experiment.manifest import FORMAT_VERSION, mask_name
from elmbench.experiment.scores import format_scores, parse_scores
from elmbench.files import decode_text, write_together


@dataclass(frozen=True, eq=False)
class StoredRun:
    folder: Path
    scores: pd.DataFrame
    manifest: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.manifest["config"]["name"])

    @property
    def folder_name(self) -> str:
        """A baseline goes by this, and not by its config's `name`."""
        return self.folder.resolve().name

    def texts(self) -> dict[str, str]:
        """The content of its two files."""
        manifest = json.dumps(self.manifest, indent=1, default=repr) + "\n"
        return {"manifest.json": manifest, "scores.csv": format_scores(self.scores)}

    def write(self) -> None:
        write_together({self.folder / name: text for name, text in self.texts().items()})

    @property
    def unfinished(self) -> int:
        """Fits that were asked for but never ended, as after an interruption."""
        return int(self.manifest["n_planned"]) - len(self.scores)


class _Named(BaseModel):
    name: str


class _Config(_Named):
    seed: int
    splits: dict[str, Any]
    methods: list[_Named]


class _Method(BaseModel):
    title: str
    estimator: str
    params: dict[str, Any]
    setup: dict[str, Any]


class _Mask(BaseModel):
    digest: str
    missing_cells: int
    incomplete_rows: int


class _Dataset(BaseModel):
    title: str
    digest: str
    task: str
    inputs: int
    n_train: int
    n_test: int
    splits: dict[int, str]
    masks: dict[str, dict[int, _Mask]]


class _Manifest(BaseModel):
    """The parts of a manifest that its readers rely on."""

    format_version: int
    n_scores: int
    n_planned: int
    config: _Config
    packages: dict[str, str | None]
    machines: dict[str, dict[str, Any]]
    methods: dict[str, _Method]
    datasets: dict[str, _Dataset]
    loo_paths: dict[str, dict[str, str]]


class NewerFormatError(InputError):
    """A later release of elmbench wrote the run."""


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / "manifest.json"
    try:
        manifest = json.loads(_read(path))
        version = manifest.get("format_version") if isinstance(manifest, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise NewerFormatError(
                f"{folder} has format version {version}, and this elmbench reads up to {FORMAT_VERSION}: upgrade it"
            )
        _Manifest.model_validate(manifest)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{path} is damaged: {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from error
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is damaged: {error}") from error
    return manifest


def read_run(folder: Path) -> StoredRun:
    manifest, path = read_manifest(folder), folder / "scores.csv"
    text = _read(path)
    try:
        scores = parse_scores(text)
        if len(scores) != manifest["n_scores"]:
            raise ValueError(f"it has {len(scores)} rows, and the manifest counts {manifest['n_scores']}")
        for row in scores.itertuples():
            dataset = manifest["datasets"].get(row.dataset, {"splits": {}, "masks": {}})
            masks = dataset["masks"].get(mask_name(row.missing_mechanism, row.missing_rate), {})
            listed = str(row.repeat) in dataset["splits"] and (row.missing_rate == 0 or str(row.repeat) in masks)
            if not listed or row.method not in manifest["methods"]:
                raise ValueError(f"the manifest does not list repeat {row.repeat} of {row.method} on {row.dataset}")
    except ValueError as error:
        raise InputError(f"{path} is damaged: {str(error).strip()}") from error
    return StoredRun(folder, scores, manifest)


def _read(path: Path) -> str:
    try:
        return decode_text(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path.parent} is not a stored run: cannot read {path.name} ({error.strerror})") from error
