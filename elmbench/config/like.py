"""`--like`: the keys of a config that give a stored run's data sets, splits, masks and noise."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from elmbench.consent import TABLE_CHECKS
from elmbench.data.tables.pairs import matches
from elmbench.errors import InputError, listed
from elmbench.results.stored import StoredRun

PROTOCOL_KEYS = ("seed", "datasets", "splits", "missing", "noise")


def protocol_of(run: StoredRun, folder: Path) -> dict[str, Any]:
    """With the data sets and repeats that it really holds. Its own files are looked for in `folder`, then here."""
    config = run.manifest.config.model_dump()
    entries = [_as_it_was_read(run, entry) for entry in _held_entries(run)]
    for entry in entries:
        for key in entry.keys() & {"path", "test_path"}:
            entry[key] = _located(entry[key], folder, run)
    return {key: config[key] for key in PROTOCOL_KEYS if config.get(key) is not None} | {"datasets": entries}


def stored_file_settings(run: StoredRun, given: Mapping[str, Any]) -> dict[str, Any]:
    """How the run read and split the file that `--data` stands for."""
    entry = stored_file_entry(run, given["path"], "; leave --data out to run them all")
    entry = entry and _as_it_was_read(run, entry)
    if "test_path" in entry and not _exists(Path(entry["test_path"])):  # it moved with the training file
        entry["test_path"] = str(Path(given["path"]).with_name(Path(entry["test_path"]).name))
    return entry


def stored_file_entry(run: StoredRun, path: str | None, advice: str) -> dict[str, Any]:
    """The run's entry for the file of that name, or else for its only file. Empty if it ran on none."""
    files = [entry for entry in _held_entries(run) if entry.get("path")]
    files = [entry for entry in files if path and Path(entry["path"]).name == Path(path).name] or files
    if len(files) > 1:
        names = listed([entry["name"] for entry in files])
        raise InputError(f"the file may stand for any of {names} in {run.folder_name}{advice}")
    return files[0] if files else {}


def _held_entries(run: StoredRun) -> list[dict[str, Any]]:
    return [
        entry | {"repeats": max(1, len(held.splits) // held.folds)}
        for entry in run.manifest.config.model_dump()["datasets"]
        if (held := run.manifest.datasets.get(entry["name"]))
    ]


def _as_it_was_read(run: StoredRun, entry: dict[str, Any]) -> dict[str, Any]:
    """A check that came after the run would change its inputs or its splits."""
    return entry | {"accept": list(TABLE_CHECKS)} if run.manifest.datasets[entry["name"]].unchecked else entry


def _exists(path: Path) -> bool:
    return path.exists() or ("*" in path.name and bool(matches(path)))


def _located(path: str, folder: Path, run: StoredRun) -> str:
    if _exists(folder / Path(path).expanduser()):
        return path
    if _exists(Path(path)):
        return os.path.abspath(path)
    raise InputError(
        f"{run.folder_name} ran on the file {path}, which is neither beside the config nor here; "
        "put it there, or name it with --data"
    )
