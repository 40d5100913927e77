"""A cross-validation that comes as a training file and a test file for each fold, as KEEL's do."""

import glob
from collections import Counter
from pathlib import Path

import numpy as np

from elmbench.data.columns.labels import sorted_labels
from elmbench.data.dataset import Dataset, Presplit, given_splits
from elmbench.data.formats.settings import Reading
from elmbench.data.tables.load import load_file
from elmbench.errors import InputError
from elmbench.solvers.samples.groups import held_out_in_turn


def matches(pattern: Path) -> dict[str, Path]:
    """The files of a pattern, by what the first * in its name stands for."""
    start, _, end = pattern.name.partition("*")
    found = pattern.parent.glob(f"{glob.escape(start)}*{glob.escape(end)}")
    return {path.name.removeprefix(start).removesuffix(end): path for path in found}


def load_pairs(name: str, train: Path, reading: Reading, test: Path, infer_task: bool) -> tuple[Dataset, str]:
    """One data set of the test files' rows. Every pair must hold the same table, and no row be tested twice."""
    trains, tests = matches(train), matches(test)
    if lone := trains.keys() ^ tests.keys():
        absent = test if min(lone) in trains else train
        raise InputError(f"there is no file {absent.with_name(absent.name.replace('*', min(lone), 1))}")
    if len(trains) < 2:
        raise InputError(f"{train} matches {len(trains)} file(s), and cross-validation needs two or more")
    folds = sorted_labels(trains)
    first, account = load_file(name, trains[folds[0]], reading, tests[folds[0]], infer_task)
    reading = reading.model_copy(update={"task": first.task})
    pairs = [first, *(load_file(name, trains[fold], reading, tests[fold])[0] for fold in folds[1:])]

    rows = Counter(first.row_hashes.tolist())
    for fold, pair in zip(folds, pairs, strict=True):
        if pair.classes != first.classes or Counter(pair.row_hashes.tolist()) != rows:
            raise InputError(
                f"{trains[fold].name} and {tests[fold].name} do not hold the same rows as the first pair, so they are "
                "no fold of one table. Files that were scaled or resampled fold by fold cannot be used"
            )
    tested = [given_splits(pair)[0][1] for pair in pairs]
    X, y, places, hashes = (
        np.concatenate([getattr(pair, field)[rows] for pair, rows in zip(pairs, tested, strict=True)])
        for field in ("X", "y", "places", "row_hashes")
    )
    if Counter(hashes.tolist()) != rows:
        raise InputError(f"the files {test.name} do not test each row once, so they are no cross-validation")
    splits = held_out_in_turn(np.repeat(np.arange(len(pairs)), list(map(len, tested))))
    dataset = Presplit.of(first, X=X, y=y, places=places, splits=tuple(splits))
    return dataset, f"{account}\n  that is the first of {len(pairs)} pairs of files, which are the folds of one table"
