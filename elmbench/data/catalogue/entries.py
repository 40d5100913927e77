"""The named data sets, as `datasets/catalogue.yaml` describes them."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from io import StringIO
from typing import Any, Literal
from urllib.parse import quote

import numpy as np
import pandas as pd
import yaml

from elmbench.consent import TABLE_CHECKS
from elmbench.data.catalogue.builtin import BUILTIN, GENERATED_SERIES
from elmbench.data.catalogue.download import RemoteFile, cache_folder, fetch
from elmbench.data.catalogue.suites import READERS, competition
from elmbench.data.columns.labels import sorted_labels
from elmbench.data.dataset import Dataset, Presplit
from elmbench.data.formats.arff import parse_arff
from elmbench.data.formats.reader import File
from elmbench.data.formats.settings import Reading
from elmbench.data.tables.load import load_file
from elmbench.data.task import CLASSIFICATION, REGRESSION, Task
from elmbench.errors import InputError, unknown
from elmbench.files import shipped
from elmbench.solvers.arrays import Array


@dataclass(frozen=True)
class TableSpec:
    """An entry's `table`."""

    target: str | int | None = None
    drop: list[str | int] = field(default_factory=list)
    categorical: list[str | int] | Literal["all"] = field(default_factory=list)
    separator: str = ","
    header: bool = True


@dataclass(frozen=True)
class Suite:
    """Its members come with splits, of the kind that `scheme` names. The catalogue explains the other fields."""

    name: str
    prefix: str
    cache: str
    files: list[str]
    scheme: str
    about: str
    credit: str
    licence: str
    caveat: str
    task: Task = CLASSIFICATION
    series: dict[str, Any] = field(default_factory=dict)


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
    table: TableSpec = field(default_factory=TableSpec)
    series: dict[str, Any] = field(default_factory=dict)
    period: str = ""
    stream: dict[str, int] = field(default_factory=dict)
    suite: Suite | None = None
    #: A suite's member has these after its `file`.
    more_files: tuple[RemoteFile, ...] = ()

    @property
    def files(self) -> list[RemoteFile]:
        return [self.file, *self.more_files] if self.file else []


@cache
def _content() -> dict[str, Any]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # ten times as fast, where PyYAML has it
    return yaml.load(shipped("datasets", "catalogue.yaml").read_text(encoding="utf-8"), loader)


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
        if "table" in fields:
            fields["table"] = TableSpec(**fields["table"])
        return Entry(name, **fields)

    entries = [build(name, dict(fields)) for name, fields in _content()["datasets"].items()]
    entries += [entry for name, fields in _content()["suites"].items() for entry in _members(Suite(name, **fields))]
    return {entry.name: entry for entry in entries}


def _members(suite: Suite) -> Iterator[Entry]:
    for row in csv.DictReader(shipped("datasets", f"{suite.name}.csv").read_text(encoding="ascii").splitlines()):
        title, names = row["name"], [pattern.format(**row) for pattern in suite.files]
        first, *more = (
            RemoteFile(
                f"{suite.cache.format(**row)}/{name}", digest, mirror_urls(suite.name, f"{row['folder']}/{name}")
            )
            for name, digest in zip(names, row["sha256"].split(), strict=True)
        )
        sizes, notes = (int(row["rows"]), int(row["inputs"])), (suite.about, suite.credit, suite.licence)
        yield Entry(
            suite.prefix + title,
            title,
            *sizes,
            *notes,
            first,
            task=suite.task,
            series=suite.series,
            suite=suite,
            more_files=tuple(more),
        )


@cache
def groups() -> dict[str, list[str]]:
    """The names of each group's data sets. A suite is a group too."""
    suites = {
        name: [entry.name for entry in catalogue().values() if entry.suite and entry.suite.name == name]
        for name in _content()["suites"]
    }
    return _content()["groups"] | suites


def find_entry(name: str) -> Entry:
    if name not in catalogue():
        raise InputError(unknown("data set", name, catalogue()))
    return catalogue()[name]


def load_dataset(name: str, task: Task | None = None, **series: Any) -> Dataset:
    """A catalogued data set, downloaded first if need be. `task` and the settings of a `series` replace its own."""
    entry = find_entry(name)
    if series and not entry.series:
        raise InputError(f"`{next(iter(series))}` is for a series, and {name} is none")
    if entry.series:
        return _from_series(entry, Reading(task=task, **entry.series | series))
    if entry.suite:
        dataset = _from_suite(entry, entry.suite)
    elif entry.file:
        dataset = _from_file(entry, entry.file)
    else:
        X, y = BUILTIN[name]()
        dataset = Dataset(name, entry.title, X, y.astype(np.float64))
    if task == REGRESSION and dataset.classes:
        raise InputError(f"the target of {name} is a class, so its task cannot be regression")
    return dataset.as_classes() if (task or entry.task) != dataset.task else dataset


def _cells(file: RemoteFile, spec: TableSpec) -> pd.DataFrame:
    """The file's table as text, with NaN for a missing value."""
    text = fetch(file).decode()
    if file.path.endswith(".arff"):
        arff = parse_arff(text, file.path)
        return pd.DataFrame(arff.rows(), columns=arff.names)
    header = 0 if spec.header else None
    return pd.read_csv(
        StringIO(text), sep=spec.separator, header=header, dtype=str, keep_default_na=False, na_values="?"
    )


def _from_file(entry: Entry, file: RemoteFile) -> Dataset:
    spec = entry.table
    cells = _cells(file, spec).head(entry.rows).replace({value: str(code) for value, code in entry.codes.items()})
    target = cells.columns[-1] if spec.target is None else spec.target
    inputs = cells.drop(columns=[target, *spec.drop])
    categorical = tuple(
        place for place, name in enumerate(inputs) if spec.categorical == "all" or name in spec.categorical
    )
    columns = [
        _codes(inputs[name])[0] if place in categorical else _numbers(inputs[name]) for place, name in enumerate(inputs)
    ]
    y, classes = _codes(cells[target]) if entry.task == CLASSIFICATION else (_numbers(cells[target]), ())
    return Dataset(entry.name, entry.title, np.column_stack(columns), y, classes, categorical)


def _from_series(entry: Entry, reading: Reading) -> Dataset:
    """It is read as a user's table is, but passes the checks as it stands."""
    table: File
    if entry.file is None:
        table = pd.DataFrame({"x": GENERATED_SERIES[entry.name]()}).rename_axis("step")
    elif entry.period:
        table = competition(fetch(entry.file), entry.period)
    else:
        fetch(entry.file)
        table = cache_folder() / entry.file.path
    dataset, _ = load_file(entry.name, table, reading.model_copy(update={"accept": list(TABLE_CHECKS)}))
    return replace(dataset, title=entry.title, schema=None)


def _from_suite(entry: Entry, suite: Suite) -> Dataset:
    cells, categorical, splits = READERS[suite.name]([fetch(file).decode() for file in entry.files])
    *inputs, target = (column for _, column in cells.items())
    columns = [_codes(column)[0] if place in categorical else _numbers(column) for place, column in enumerate(inputs)]
    classes = sorted_labels(set(target))
    y = target.map(classes.index).to_numpy(dtype=np.float64)
    return Presplit(entry.name, entry.title, np.column_stack(columns), y, classes, categorical, splits=tuple(splits))


def _numbers(cells: pd.Series) -> Array:
    """By Python's own parser, so that the digest does not depend on the version of pandas."""
    return np.array([float(cell) for cell in cells.fillna("nan").tolist()])


def _codes(cells: pd.Series) -> tuple[Array, tuple[str, ...]]:
    """Each cell's place among the sorted values, and those values."""
    codes, values = pd.factorize(cells, sort=True)
    return np.where(codes < 0, np.nan, codes), tuple(values)
