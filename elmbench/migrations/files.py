"""Run folders, folders of splits and model files of earlier format versions."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from elmbench.consent import TABLE_CHECKS
from elmbench.notices import log
from elmbench.writing.atomic import write_atomically


def keep_outdated_scores(folder: Path, current_version: int) -> None:
    """An earlier release's fits are not resumed, so its scores are copied to a subfolder before a run replaces them."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        files = {name: (folder / name).read_bytes() for name in ("manifest.json", "scores.csv")}
        if (version := json.loads(files["manifest.json"])["format_version"]) < current_version:
            kept = folder / f"format-{version}"
            kept.mkdir(exist_ok=True)
            write_atomically({kept / name: content for name, content in files.items()})
            log.warning("an earlier elmbench made these fits, so they run again; its scores are kept in %s", kept)


def splits_config(config: dict[str, Any], version: int) -> dict[str, Any]:
    """The config of a folder of splits. In version 1, tables had no checks, and series had plain windows."""
    if version > 1:
        return config
    entries = [dict(entry) for entry in config["datasets"]]
    for entry in entries:
        if "path" in entry:
            entry["accept"] = list(TABLE_CHECKS)
        if "lags" in entry if "path" in entry else entry["name"].startswith(("airline", "sunspots", "etth1", "aemo_")):
            entry["windows"] = "plain"
    return config | {"datasets": entries}


def first_model_checksum(body: bytes) -> str:
    """In version 1 of the model file, it covered only the bytes after the header."""
    return hashlib.sha256(body).hexdigest()
