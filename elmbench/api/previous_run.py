"""`fit --from`: the best method of a stored run, and the settings with which that run read its file."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from elmbench.analysis.measure import choose_measures
from elmbench.analysis.standings import leader
from elmbench.config.like import stored_file_entry
from elmbench.config.loader import parsed_as
from elmbench.config.methods import MethodConfig, Tuning
from elmbench.config.yaml_loader import Source
from elmbench.data.case import Case
from elmbench.data.formats.settings import Reading, as_list
from elmbench.errors import InputError
from elmbench.experiment.records import Records
from elmbench.notices import log
from elmbench.results.stored import StoredRun


@dataclass(frozen=True)
class PreviousRun:
    """A stored run, and its config's `entry` for the file to train on, which is empty if it ran on no user's file."""

    run: StoredRun
    entry: dict[str, Any]

    @classmethod
    def of(cls, run: StoredRun, path: str | None) -> "PreviousRun":
        if run.unfinished:
            log.warning("%s", run.unfinished_notice)
        return cls(run, stored_file_entry(run, path, "; run the one that you mean by itself"))

    @property
    def folder(self) -> Path:
        """The folder from which the paths in its config start."""
        return Records(self.run.folder).read_config_folder()

    def settings(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """How it read the file, but for what is `given`. Its task holds for its own target only."""
        stored = {
            key: value
            for key, value in self.entry.items()
            if key in Reading.model_fields and key not in ("task", "origins")
        }
        if self.entry:
            stored["scaling"] = self.run.manifest.datasets[self.entry["name"]].scaling
        if self.entry and as_list(given.get("target", stored.get("target"))) == as_list(stored.get("target")):
            stored["task"] = self.run.manifest.datasets[self.entry["name"]].task
        else:
            stored.pop("positive", None)
        return stored | dict(given)

    def path(self) -> str:
        stored = self.entry.get("path")
        for folder in (self.folder, Path()) if stored else ():
            if os.path.isfile(path := folder / Path(str(stored)).expanduser()):
                return str(path)
        where = f"ran on {stored}, which is not here" if stored else "ran on no file of yours"
        raise InputError(f"{self.run.folder_name} {where}; name the file to train on")

    def best_method(self) -> str:
        """By the metric that its report ranks by; on that file alone, if it ran on it."""
        run = self.run
        if self.entry:
            name = self.entry["name"]
            manifest = run.manifest.model_copy(update={"datasets": {name: run.manifest.datasets[name]}})
            run = replace(run, scores=run.scores[run.scores.dataset == name], manifest=manifest)
        measure = choose_measures(run)[0]
        if (method := leader(run, measure)) is None:
            raise InputError(f"{run.folder_name} has no scores to choose a method by; name one with --method")
        log.info("the best method of %s by the test %s is %s", run.folder_name, measure.title, method)
        return method

    def tuning(self, entry: Mapping[str, Any]) -> Tuning | None:
        """The run's `tuning`, if the method of this config's entry is tuned."""
        stored = self.run.manifest.config.model_dump().get("tuning")
        return parsed_as(Tuning, stored, Source(self.run.folder_name)) if stored and entry.get("tune") else None

    def method_entry(self, name: str) -> dict[str, Any]:
        """A config's entry for one of its methods, with the values of its sweep and the overrides that applied."""
        record = self.run.manifest.methods[name]
        if record.ran_outside:
            raise InputError(f"{name} ran outside elmbench, which has only its scores; name another method")
        stem = record.sweep.name if record.sweep else name
        [stored] = [entry.model_dump() for entry in self.run.manifest.config.methods if entry.name == stem]
        if stored.get("estimator", ":").isidentifier():
            raise InputError(f"{name} was an estimator object, which a run does not store; pass it as `method`")
        params = stored.get("params", {}) | (record.sweep.values if record.sweep else {})
        case = Case(self.entry.get("name", ""))
        overrides = [
            override.model_dump(include={"task", "params"})
            for override in MethodConfig.model_validate(stored).overrides
            if override.matches(case, override.task)
        ]
        changes = {"params": params, "overrides": overrides, "sweep": {}, "imputer": record.setup.get("imputer")}
        if "estimator" not in stored:
            changes["method"] = stored.get("method", stem)
        return stored | changes | {"name": name}
