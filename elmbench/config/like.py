"""`--like`: the keys of a config that give a stored run's data sets, splits, masks and noise."""

import os
from pathlib import Path
from typing import Any

from elmbench.errors import InputError
from elmbench.results.stored import StoredRun

PROTOCOL_KEYS = ("seed", "datasets", "splits", "missing", "noise")


def protocol_of(run: StoredRun, folder: Path) -> dict[str, Any]:
    """With the data sets and repeats that it really holds. Its own files are looked for in `folder`, then here."""
    config = run.manifest.config.model_dump()
    entries = []
    for entry in config["datasets"]:
        if not (held := run.manifest.datasets.get(entry["name"])):
            continue
        for key in entry.keys() & {"path", "test_path"}:
            entry[key] = _located(entry[key], folder, run)
        entries.append(entry | {"repeats": max(1, len(held.splits) // held.folds)})
    return {key: config[key] for key in PROTOCOL_KEYS if config.get(key) is not None} | {"datasets": entries}


def _located(path: str, folder: Path, run: StoredRun) -> str:
    if (folder / Path(path).expanduser()).exists():
        return path
    if os.path.exists(path):
        return os.path.abspath(path)
    raise InputError(
        f"{run.folder_name} ran on the file {path}, which is neither beside the config nor here; "
        "put it there, or name it with --data"
    )
