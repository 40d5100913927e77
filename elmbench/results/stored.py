"""A stored run or baseline: its scores and its manifest. Everything else in its folder is derived."""

import json
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from elmbench.data.case import Case
from elmbench.data.digest import to_json
from elmbench.data.task import Task
from elmbench.errors import InputError
from elmbench.migrations.runs import migrate, with_rmse
from elmbench.results.manifest import FORMAT_VERSION, OWN_MACHINE, Manifest
from elmbench.results.metrics import METRICS, TRAINING, Metric, own_metric, short_name, trained_metric
from elmbench.results.scores import case_column, format_scores, parse_scores
from elmbench.writing.writer import Writer


@dataclass(frozen=True, eq=False)
class StoredRun:
    folder: Path
    scores: pd.DataFrame
    manifest: Manifest

    @property
    def name(self) -> str:
        return self.manifest.config.name

    @property
    def folder_name(self) -> str:
        """A baseline goes by this, and not by its config's `name`."""
        return self.folder.resolve().name

    @property
    def unfinished(self) -> int:
        """Fits that were asked for but have not ended, as after an interruption."""
        return self.manifest.n_planned - len(self.scores)

    @property
    def unfinished_notice(self) -> str:
        return f"the run {self.folder_name} is unfinished: {self.unfinished} of its fits never ended"

    @cached_property
    def cases(self) -> list[Case]:
        """With the data sets in the config's order."""
        datasets = list(self.manifest.datasets)
        found = dict.fromkeys(case_column(self.scores))
        return sorted(found, key=lambda case: (datasets.index(case.dataset), case.horizon, case.order))

    @cached_property
    def titles(self) -> dict[str, str]:
        """Each method's title, with its name where two share one. A method that was only ever skipped has none."""
        skipped = set(self.scores.method) - set(self.scores.method[self.scores.status != "skipped"])
        titles = {name: method.title for name, method in self.manifest.methods.items() if name not in skipped}
        if all(dataset.block for dataset in self.manifest.datasets.values()):
            titles |= {name: f"{titles[name]}, fitted once" for name in self.fitted_once if name in titles}
        uses = Counter(titles.values())
        return {name: f"{title} ({name})" if uses[title] > 1 else title for name, title in titles.items()}

    @property
    def fitted_once(self) -> list[str]:
        """The methods that met a stream, and learnt only its start."""
        streams = [name for name, dataset in self.manifest.datasets.items() if dataset.block]
        fits = self.scores[self.scores.dataset.isin(streams) & (self.scores.status == "ok")]
        return list(fits.method[fits.update_seconds.isna()].unique())

    @property
    def timed_by_user(self) -> list[str]:
        """The methods that ran outside elmbench."""
        return list(self.scores.method[self.scores.machine == OWN_MACHINE].unique())

    @property
    def metrics(self) -> dict[str, Metric]:
        """The built-in ones and the user's own, by their columns."""
        own = self.manifest.own_metrics
        return METRICS | {name: own_metric(name, it.task, it.higher_is_better) for name, it in own.items()}

    @property
    def asked_metrics(self) -> list[Metric]:
        """Those that its config or `--metric` named."""
        known, names = self.metrics, (trained_metric(it) or short_name(it) for it in self.manifest.config.metrics)
        return [known[name] for name in dict.fromkeys(names) if name in known]

    def training_column(self, metric: str) -> str | None:
        """That of the metric on the training rows, if the run has it."""
        return TRAINING + metric if metric in self.manifest.training_metrics else None

    def on_datasets(self, names: Collection[str]) -> "StoredRun":
        """As if it had run on these alone."""
        if self.manifest.datasets.keys() <= set(names):
            return self
        manifest, scores = self.manifest, self.scores[self.scores.dataset.isin(names)]
        changes: dict[str, Any] = {
            key: {name: it for name, it in getattr(manifest, key).items() if name in names}
            for key in ("datasets", "loo_paths", "forecasts")
        }
        changes |= {"n_scores": len(scores), "n_planned": len(scores) + self.unfinished}
        return StoredRun(self.folder, scores, manifest.model_copy(update=changes)).restricted_to(scores)

    def restricted_to(self, scores: pd.DataFrame) -> "StoredRun":
        """With these of its scores, and only their methods."""
        present = set(scores.method.unique())
        methods = {name: method for name, method in self.manifest.methods.items() if name in present}
        return StoredRun(self.folder, scores, self.manifest.model_copy(update={"methods": methods}))

    def task(self, case: Case) -> Task:
        return self.manifest.datasets[case.dataset].task

    def case_title(self, case: Case, kinds: bool = True) -> str:
        """Such as "Airline 12 ahead" and "Abalone 5% MCAR", or without `kinds` "Abalone 5%"."""
        words = [self.manifest.datasets[case.dataset].title]
        if case.horizon:
            words.append(f"{case.horizon} ahead")
        for corruption in case.corruption_levels:
            words.append(f"{100 * corruption.level:g}%")
            if kinds:
                words.append(corruption.definition.title)
        return " ".join(words)

    def texts(self) -> dict[str, str]:
        """The content of its two files."""
        manifest = to_json(self.manifest.model_dump(), indent=1) + "\n"
        return {"manifest.json": manifest, "scores.csv": format_scores(self.scores)}

    def write(self, writer: Writer) -> None:
        writer.write({self.folder / name: text for name, text in self.texts().items()})


def stored_files(*folders: Path) -> list[Path]:
    """The two files of each of these runs or baselines."""
    return [folder / name for folder in folders for name in ("manifest.json", "scores.csv")]


def unfinished_notices(*runs: StoredRun) -> list[str]:
    return list(dict.fromkeys(run.unfinished_notice for run in runs if run.unfinished))


class NewerFormatError(InputError):
    """A later release of elmbench wrote the run."""


def read_manifest(folder: Path) -> Manifest:
    path = folder / "manifest.json"
    text = _read(path)
    try:
        content = json.loads(text)
        if (version := content["format_version"]) > FORMAT_VERSION:
            raise NewerFormatError(
                f"{folder} has format version {version}, and this elmbench reads up to {FORMAT_VERSION}: upgrade it"
            )
        return Manifest.model_validate(migrate(content))
    except ValidationError as error:
        fault = error.errors()[0]
        raise _damaged(path, f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from error
    except KeyError as error:
        raise _damaged(path, f"it lacks {error}") from error
    except (json.JSONDecodeError, RecursionError, TypeError, AttributeError) as error:
        raise _damaged(path, str(error)) from error


def read_run(folder: Path) -> StoredRun:
    manifest, path = read_manifest(folder), folder / "scores.csv"
    text = _read(path)
    try:
        scores = parse_scores(text, [*manifest.own_metrics, *(TRAINING + name for name in manifest.training_metrics)])
        if len(scores) != manifest.n_scores:
            raise ValueError(f"it has {len(scores)} rows, and the manifest counts {manifest.n_scores}")
        is_listed = cache(partial(_is_listed, manifest))
        for case, method, repeat in zip(case_column(scores), scores.method.tolist(), scores.repeat, strict=True):
            if method not in manifest.methods or not is_listed(case, repeat):
                raise ValueError(f"the manifest does not list repeat {repeat} of {method} on {case.dataset}")
    except ValueError as error:
        raise _damaged(path, str(error).strip()) from error
    single = [name for name, dataset in manifest.datasets.items() if dataset.outputs == 1]
    return StoredRun(folder, with_rmse(scores, scores.dataset.isin(single)), manifest)


def _is_listed(manifest: Manifest, case: Case, repeat: int) -> bool:
    dataset = manifest.datasets.get(case.dataset)
    if dataset is None or repeat not in dataset.splits:
        return False
    return all(repeat in dataset.corruptions.get(corruption.name, {}) for corruption in case.corruption_levels)


def _damaged(path: Path, fault: str) -> InputError:
    has_records = (path.parent / "fits").is_dir()
    remedy = "The same `elmbench run` command repairs it from the stored fits" if has_records else "Restore the file"
    return InputError(f"{path} is damaged: {fault}. {remedy}.")


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise _damaged(path, "it is not UTF-8") from error
    except OSError as error:
        raise InputError(f"{path.parent} is not a stored run: cannot read {path.name} ({error.strerror})") from error
