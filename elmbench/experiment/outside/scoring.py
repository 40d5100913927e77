"""From a folder's predictions to an ordinary run."""

import os
import re
from hashlib import file_digest
from pathlib import Path

import numpy as np

from elmbench.consent import SCORED_BEFORE, Accept, accepted, require
from elmbench.data.digest import digest_arrays, digest_values
from elmbench.errors import InputError, listed
from elmbench.experiment.fit import scored
from elmbench.experiment.outcome import Outcome, failure_message
from elmbench.experiment.outside.plan import INDEX, Index, Plan, plan_again, read_index, rows_digest
from elmbench.experiment.outside.saved import read_saved
from elmbench.experiment.outside.splits import unscaled_target
from elmbench.experiment.outside.stale import ScoredFiles
from elmbench.experiment.plan import Ended, Trial
from elmbench.experiment.summary import build_manifest, build_scores, describe_preprocessing
from elmbench.methods.matlab.answers import Returned, are_probabilities, checked_answers
from elmbench.notices import log
from elmbench.results.baselines import is_baseline
from elmbench.results.manifest import FROM_FILES, OWN_MACHINE, EstimatorRecord, MethodRecord
from elmbench.results.stored import StoredRun, read_manifest, stored_files
from elmbench.training.model import Answers, for_all_classes
from elmbench.writing.writer import Writer


def score_folder(
    folder: Path,
    predictions: str | os.PathLike[str],
    name: str,
    out: Path,
    overwrite: bool = False,
    accept: Accept = None,
) -> tuple[StoredRun, Writer]:
    """The run for `out`, and a writer that may put it there.

    A faulty file fails its fit, and a missing one leaves the run unfinished.
    """
    index = read_index(folder)
    plan = plan_again(folder, index, name)
    _check_splits(folder, index, plan)
    files = _prediction_files(folder / predictions, plan)
    inputs = [folder / INDEX, *plan.inputs, *(path for paths in files.values() for path in paths)]
    writer = _checked_writer(out, plan, overwrite, inputs)
    saved: dict[Trial, Returned] = {}
    outcomes: dict[Trial, Outcome] = {}
    before, passed = ScoredFiles(folder / predictions), accepted(accept)
    for stem, paths in files.items():
        try:
            if (other := before.method_of(paths[0])) not in (None, name):
                cause = f"it was scored as {other!r}, and has not been written since"
                require(SCORED_BEFORE, passed, cause, "Predict this split again")
            saved[plan.trials[stem]] = _read(paths, plan, plan.trials[stem])
        except ValueError as error:
            outcomes[plan.trials[stem]] = Outcome("failed", message=f"{paths[0].name}: {error}"[:500])
    # Decided for all files at once, since a linear model's outputs look like probabilities in some splits.
    all_probabilities = all(are_probabilities(it.scores) for it in saved.values() if it.scores is not None)
    outcomes |= {trial: _outcome(trial, it, all_probabilities) for trial, it in saved.items()}

    before.record((files[stem][0] for stem in files if plan.trials[stem] in saved), name)
    trials = list(plan.trials.values())
    results = [Ended(trial, name, outcomes[trial]) for trial in trials if trial in outcomes]
    version = digest_values(*(digest_arrays(it.predictions) for it in saved.values()))
    tasks = dict.fromkeys(plan.config.tasks, EstimatorRecord(estimator=FROM_FILES, version=version, params={}))
    method = MethodRecord(title=name, tasks=tasks, setup=describe_preprocessing(plan.preprocessing))
    manifest = build_manifest(plan.config, {name: method}, (), trials, results)
    return StoredRun(out, build_scores(results, trials), manifest), writer


def _check_splits(folder: Path, index: Index, plan: Plan) -> None:
    """A split's file may have been deleted, but not changed."""
    remedy = "Write the splits again, and predict those"
    for name in dict.fromkeys([*index.splits, *plan.trials]):
        if (
            name not in plan.trials
            or name not in index.splits
            or index.splits[name].digest != rows_digest(plan.trials[name])
        ):
            raise InputError(f"the data or the split behind {name} no longer match the manifest of {folder}. {remedy}")
        for file, digest in index.splits[name].files.items():
            if os.path.isfile(path := folder / "splits" / file) and _sha256(path) != digest:
                raise InputError(f"{path} no longer matches the manifest. {remedy}")


def _sha256(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def _checked_writer(out: Path, plan: Plan, overwrite: bool, inputs: list[Path]) -> Writer:
    try:
        earlier = read_manifest(out)
    except InputError:
        earlier = None
    is_own = bool(earlier and not is_baseline(out) and all(method.ran_outside for method in earlier.methods.values()))
    writer = Writer("score", overwrite, inputs, lambda _: is_own)
    for path in stored_files(out):
        writer.check(path)
    if earlier and (others := [name for name in earlier.methods if name != plan.config.name]):
        raise InputError(f"{out} holds the scores of {listed(others)}; choose another --out, and compare the two runs")
    planned = {entry.name for entry in plan.config.datasets}
    if earlier and not overwrite and (lost := [name for name in earlier.datasets if name not in planned]):
        raise InputError(f"{out} holds the scores of {listed(lost)}, which these splits lack; choose another --out")
    return writer


def _prediction_files(folder: Path, plan: Plan) -> dict[str, list[Path]]:
    """By the name of their split, in the plan's order."""
    found: dict[str, list[Path]] = {}
    for path in sorted(folder.glob("[!.]*")):
        if path.suffix.lower() in (".mat", ".csv"):
            found.setdefault(path.stem, []).append(path)
    strays = [stem for stem in found if stem not in plan.trials]
    for stem in strays:
        # Random splits have equally many test rows, so nothing else would show that all files are off by one.
        if (first := re.sub(r"--\d+$", "--0", stem)) in plan.trials and first not in found:
            raise InputError(f"there is no split {stem}, and no prediction for {first}: the splits count from 0")
    if len(strays) == len(found):
        raise InputError(f"{folder} has no predictions, such as {next(iter(plan.trials))}.mat or .csv")
    if strays:
        log.warning("left out, as no split has their name: %s", listed([found[stem][0].name for stem in strays]))
    return {name: found[name] for name in plan.trials if name in found}


def _read(paths: list[Path], plan: Plan, trial: Trial) -> Returned:
    if len(paths) > 1:
        raise ValueError(f"{paths[1].name} is for the same split; remove one of them")
    trainer = trial.trainer(trial.corruptions.values())
    split, dataset = trial.split, trainer.dataset
    n_rows = len(split.test)
    found = read_saved(paths[0], n_rows, dataset.n_outputs)
    if "y_pred" not in found:
        raise ValueError("it has no y_pred")
    if (found.get("split_id", np.empty(0)) != plan.split_id(trial)).any():
        raise ValueError("its split_id is that of another split; delete the file, and predict this split")
    _, training_targets, _ = trainer.arguments(split.train)
    saved = checked_answers(found, n_rows, training_targets, len(dataset.classes))
    if dataset.classes:
        return saved
    return saved._replace(predictions=unscaled_target(dataset, training_targets).inverse(saved.predictions))


def _outcome(trial: Trial, saved: Returned, as_probabilities: bool) -> Outcome:
    probabilities = scores = None
    if saved.scores is not None:
        n_classes = len(trial.split.dataset.classes)
        filled = for_all_classes(saved.scores, saved.scored_classes, n_classes, as_probabilities)
        probabilities, scores = (filled, None) if as_probabilities else (None, filled)
    try:
        with np.errstate(over="raise"):
            values, _ = scored(trial, Answers(saved.predictions, probabilities, scores, np.nan))
    except Exception as error:  # a user's own metric may raise anything
        return Outcome("failed", message=failure_message(error))
    return Outcome("ok", values | {"fit_seconds": saved.seconds, "machine": OWN_MACHINE})
