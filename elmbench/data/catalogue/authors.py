"""The ten train/test splits that the OP-ELM authors published with hpelm."""

import csv
from functools import cache
from io import BytesIO

import numpy as np

from elmbench.data.catalogue.download import RemoteFile, fetch
from elmbench.data.catalogue.entries import find_entry, mirror_urls
from elmbench.data.dataset import Dataset
from elmbench.data.splits.split import Split
from elmbench.files import shipped

REPEATS = 10
_PARTS = ("xtrain", "ytrain", "xtest", "ytest")


@cache
def authors_files() -> dict[str, list[list[RemoteFile]]]:
    """For each data set and split, its four files."""
    files: dict[str, list[list[RemoteFile]]] = {}
    for row in csv.DictReader(shipped("datasets", "authors-splits.csv").read_text(encoding="ascii").splitlines()):
        paths = {part: f"{row['folder']}/{part}_{row['split']}.npy" for part in _PARTS}
        files.setdefault(row["dataset"], []).append(
            [
                RemoteFile(f"authors-splits/{path}", row[part], mirror_urls("hpelm", path))
                for part, path in paths.items()
            ]
        )
    return files


def authors_split(name: str, repeat: int) -> Split:
    """The files hold standardised rows and no row numbers, so each split brings its own copy of the data."""
    X_train, y_train, X_test, y_test = (
        np.load(BytesIO(fetch(file)), allow_pickle=False) for file in authors_files()[name][repeat]
    )
    y = np.concatenate([y_train, y_test]).ravel().astype(np.float64)
    entry = find_entry(name)
    dataset = Dataset(name, entry.title, np.vstack([X_train, X_test]).astype(np.float64), y)
    return Split(dataset, np.arange(len(y_train)), np.arange(len(y_train), len(y)), origin=dataset.digest)
