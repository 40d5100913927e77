"""Finding stored runs and baselines by name, and saving a run as a baseline."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from elmbench.errors import InputError, unknown
from elmbench.files import file_name, is_shipped, shipped
from elmbench.notices import log
from elmbench.results.sharing import without_data
from elmbench.results.stored import StoredRun, read_run, stored_files
from elmbench.writing.writer import Writer

RUNS, BASELINES = Path("results", "runs"), Path("results", "baselines")


def _stored_in(folder: Path) -> dict[str, Path]:
    return {path.name: path for path in sorted(folder.glob("*")) if _is_stored(path)}


def _is_stored(folder: Path) -> bool:
    """A folder of `elmbench splits` has a manifest too."""
    has_manifest = os.path.exists(folder / "manifest.json") and not os.path.isdir(folder / "splits")
    return has_manifest or os.path.exists(folder / "scores.csv")


def baselines() -> dict[str, Path]:
    """By name. One in ./results/baselines hides a shipped one."""
    return _stored_in(shipped("results", "baselines")) | _stored_in(BASELINES)


def open_run(reference: str, baseline: bool = False) -> StoredRun:
    """Open a folder, a run's name or a baseline's name. With `baseline`, a name that is both means the baseline."""
    if not reference:
        raise InputError("the name of a run or baseline is empty")
    name = reference.removeprefix("baseline:")
    known = baselines()
    found = {f"baseline:{name}": known[file_name(name)]} if file_name(name) in known else {}
    if name == reference and not (baseline and found):
        if _is_stored(Path(name)) or (os.path.isdir(name) and not found and not _is_stored(RUNS / file_name(name))):
            found[name if os.sep in name else f".{os.sep}{name}"] = Path(name)
        elif _is_stored(RUNS / file_name(name)):
            found[str(RUNS / file_name(name))] = RUNS / file_name(name)
    if len(found) > 1:
        raise InputError(f"{name!r} is both a baseline and a run: write {' or '.join(found)}")
    if not found:
        if name != reference:
            raise InputError(unknown("baseline", name, known))
        raise InputError(unknown("run or baseline", name, [*_stored_in(RUNS), *known]))
    [folder] = found.values()
    log.info(
        "opened %s", f"the shipped baseline {folder.name}" if is_shipped(folder) and folder.is_absolute() else folder
    )
    return read_run(folder)


def open_baselines(references: Sequence[str]) -> list[StoredRun]:
    """From the values of `--baseline`, each of which may list several with commas."""
    names = [
        name for text in references for name in ([text] if os.path.isdir(text) else map(str.strip, text.split(",")))
    ]
    opened = [open_run(name, baseline=True) for name in names]
    return list({run.folder.resolve(): run for run in opened}.values())


def is_baseline(folder: Path) -> bool:
    return is_shipped(folder) or folder.resolve().parent == BASELINES.resolve()


def output_folder(run: StoredRun) -> Path:
    """Where to write what is derived from a run: its own folder, unless it is a baseline, which stays as it is."""
    return Path("results", "reports", run.folder_name) if is_baseline(run.folder) else run.folder


def save_baseline(run: StoredRun, name: str, force: bool) -> Path:
    """Copy the run's scores and manifest to ./results/baselines/NAME, without the values that they hold of its data."""
    if file_name(name) != name:
        raise InputError(f"a baseline's name is letters, digits, '_', '-' and '.', not {name!r}")
    if name in baselines() and not force:
        raise InputError(f"there is already a baseline {name!r}; choose another name, or replace it with --force")
    if not (run.scores.status == "ok").any():
        raise InputError(f"{run.folder} has no successful fit to save")
    if unfinished := int((run.scores.status != "ok").sum()):
        log.warning("%d of the run's fits did not succeed, and are saved as such", unfinished)
    if run.unfinished:
        log.warning("%s", run.unfinished_notice)
    writer = Writer("baseline save", inputs=stored_files(run.folder), is_own=lambda _: force)
    replace(without_data(run), folder=BASELINES / name).write(writer)
    return BASELINES / name
