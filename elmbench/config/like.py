"""`--like`: the keys of a config that give a stored run's data sets, splits, masks and noise."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from elmbench.errors import InputError, listed
from elmbench.results.stored import StoredRun

PROTOCOL_KEYS = ("seed", "datasets", "splits", "missing", "noise")


def protocol_of(run: StoredRun, folder: Path) -> dict[str, Any]:
    """With the data sets and repeats that it really holds. Its own files are looked for in `folder`, then here."""
    config = run.manifest.config.model_dump()
    entries = _held_entries(run)
    for entry in entries:
        for key in entry.keys() & {"path", "test_path"}:
            entry[key] = _located(entry[key], folder, run)
    return {key: config[key] for key in PROTOCOL_KEYS if config.get(key) is not None} | {"datasets": entries}


def stored_file_settings(run: StoredRun, given: Mapping[str, Any]) -> dict[str, Any]:
    """How the run read and split the file that `--data` stands for: the one of that name, or else its only one."""
    path = Path(given["path"])
    files = [entry for entry in _held_entries(run) if entry.get("path")]
    files = [entry for entry in files if Path(entry["path"]).name == path.name] or files
    if len(files) > 1:
        names = listed([entry["name"] for entry in files])
        raise InputError(f"--data may stand for any of {names} in {run.folder_name}; leave it out to run them all")
    if not files:
        return {}
    if "test_path" in files[0] and not os.path.exists(files[0]["test_path"]):  # it moved with the training file
        files[0]["test_path"] = str(path.with_name(Path(files[0]["test_path"]).name))
    return files[0]


def _held_entries(run: StoredRun) -> list[dict[str, Any]]:
    return [
        entry | {"repeats": max(1, len(held.splits) // held.folds)}
        for entry in run.manifest.config.model_dump()["datasets"]
        if (held := run.manifest.datasets.get(entry["name"]))
    ]


def _located(path: str, folder: Path, run: StoredRun) -> str:
    if (folder / Path(path).expanduser()).exists():
        return path
    if os.path.exists(path):
        return os.path.abspath(path)
    raise InputError(
        f"{run.folder_name} ran on the file {path}, which is neither beside the config nor here; "
        "put it there, or name it with --data"
    )
