"""A config's data sets. Each is read once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from elmbench.config.datasets import DatasetConfig
from elmbench.config.schema import AnyProtocol
from elmbench.data.catalogue.entries import load_dataset
from elmbench.data.dataset import Dataset
from elmbench.data.positive import positive_place
from elmbench.data.tables.load import load_file
from elmbench.data.tables.pairs import load_pairs, matches
from elmbench.data.task import CLASSIFICATION
from elmbench.errors import InputError
from elmbench.notices import log


@dataclass(frozen=True, eq=False)
class Files:
    """Where a config's own tables are: under `folder`, or in memory as the `frames` of those paths."""

    folder: Path = Path()
    frames: Mapping[str, Any] = field(default_factory=dict)
    _loaded: dict[str, Dataset] = field(default_factory=dict, repr=False)

    def with_inferred_tasks(self, config: AnyProtocol) -> AnyProtocol:
        """Under `infer_task`, a file without a `task` gets the one that its target suggests."""
        if not config.infer_task:
            return config
        return config.model_copy(update={"datasets": list(map(self.with_task, config.datasets))})

    def with_task(self, entry: DatasetConfig) -> DatasetConfig:
        if entry.task or not entry.path:
            return entry
        return entry.model_copy(update={"task": self.load(entry, infer_task=True).task})

    def load(self, entry: DatasetConfig, infer_task: bool = False) -> Dataset:
        if entry.name not in self._loaded:
            self._loaded[entry.name] = _with_positive(_checked(self._read(entry, infer_task)), entry.positive)
        return self._loaded[entry.name]

    def paths(self, entries: Iterable[DatasetConfig]) -> list[Path]:
        """The user's files that these data sets are read from."""
        found: list[Path] = []
        for entry in entries:
            for path in (entry.path, entry.test_path):
                if path is not None and path not in self.frames:
                    found += matches(self._file(path)).values() if entry.has_pairs else [self._file(path)]
        return found

    def _read(self, entry: DatasetConfig, infer_task: bool) -> Dataset:
        if entry.path is None:
            return load_dataset(entry.name, entry.task, **entry.series_settings)
        test = None if entry.test_path is None else self._file(entry.test_path)
        load: Any = load_pairs if entry.has_pairs else load_file
        dataset, account = load(entry.name, self._file(entry.path), entry, test, infer_task)
        log.info("%s", account)
        return dataset

    def _file(self, path: str) -> Any:
        return self.frames[path] if path in self.frames else self.folder / Path(path).expanduser()


def _checked(dataset: Dataset) -> Dataset:
    n_classes, n_rows = len(dataset.classes), len(dataset.y)
    if dataset.task == CLASSIFICATION and not 2 <= n_classes <= n_rows / 2:
        raise InputError(f"{dataset.name} has {n_classes} classes in {n_rows} rows, which is no classification task")
    return dataset


def _with_positive(dataset: Dataset, given: str | None) -> Dataset:
    return replace(dataset, positive=positive_place(dataset.name, dataset.classes, dataset.class_counts, given))
