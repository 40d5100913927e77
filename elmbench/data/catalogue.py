"""The named data sets, as `datasets/catalogue.yaml` describes them."""

import csv
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import quote

import numpy as np
import yaml

from elmbench.data.arff import parse_arff
from elmbench.data.builtin import BUILTIN
from elmbench.data.dataset import Dataset
from elmbench.data.download import RemoteFile, fetch
from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.errors import InputError, unknown
from elmbench.files import shipped
from elmbench.solvers.arrays import Array


@dataclass(frozen=True)
class Entry:
    """One data set. The catalogue's header explains the fields."""

    name: str
    title: str
    rows: int
    inputs: int
    about: str
    credit: str
    licence: str
    file: RemoteFile | None = None
    codes: dict[str, float] = field(default_factory=dict)
    task: Task = REGRESSION
    columns: list[int] | None = None


@cache
def _content() -> dict[str, Any]:
    return yaml.safe_load(shipped("datasets", "catalogue.yaml").read_text(encoding="utf-8"))


def mirror_urls(mirror: str, path: str) -> tuple[str, ...]:
    """The file's address at each host that serves the mirror."""
    place = _content()["mirrors"][mirror]
    prefixes = [place] if isinstance(place, str) else [host.format(**place) for host in _content()["hosts"]]
    return tuple(prefix + quote(path, safe="/()") for prefix in prefixes)


@cache
def catalogue() -> dict[str, Entry]:
    def build(name: str, fields: dict[str, Any]) -> Entry:
        if path := fields.pop("file", None):
            urls = (url for key, there in fields.pop("at").items() for url in mirror_urls(key, there))
            fields["file"] = RemoteFile(path, fields.pop("sha256"), tuple(urls))
        return Entry(name, **fields)

    return {name: build(name, dict(fields)) for name, fields in _content()["datasets"].items()}


def find_entry(name: str) -> Entry:
    if name not in catalogue():
        raise InputError(unknown("data set", name, catalogue()))
    return catalogue()[name]


def load_dataset(name: str, task: Task | None = None) -> Dataset:
    """A catalogued data set, downloaded first if need be. `task` replaces the entry's own."""
    entry = find_entry(name)
    X, y = _decode(entry, entry.file) if entry.file else BUILTIN[name]()
    dataset = Dataset(name, entry.title, X, y.astype(np.float64))
    return dataset.as_classes() if (task or entry.task) == CLASSIFICATION else dataset


def _decode(entry: Entry, file: RemoteFile) -> tuple[Array, Array]:
    text = fetch(file).decode("ascii")
    if file.path.endswith(".arff"):
        rows = parse_arff(text, file.path)[1]
    else:
        rows = list(csv.reader(text.splitlines()[1:], delimiter=";"))
    codes = {"?": np.nan, **entry.codes}
    table = np.array([[float(codes.get(cell, cell)) for cell in row] for row in rows[: entry.rows]])
    if entry.columns:
        table = table[:, entry.columns]
    return np.ascontiguousarray(table[:, :-1]), table[:, -1].copy()
