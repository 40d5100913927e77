"""Carry out a config's plan in a run folder, fitting only what the folder does not hold."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from tempfile import TemporaryFile

import pandas as pd
from filelock import FileLock, Timeout
from joblib import cpu_count

from elmbench.config.choices import choose
from elmbench.config.flags import configure
from elmbench.config.loader import ConfigLike
from elmbench.config.options import Options
from elmbench.config.schema import Config
from elmbench.data.catalogue.entries import groups
from elmbench.data.digest import digest_values
from elmbench.errors import InputError, counted
from elmbench.experiment.outcome import Outcome, Result
from elmbench.experiment.plan import (
    Ended,
    Fit,
    check_missing_values,
    plan_fits,
    plan_trials,
    sharing_a_model,
    with_metrics_for,
    with_naive_rivals,
)
from elmbench.experiment.predictions import prediction_file, write_predictions
from elmbench.experiment.records import Records
from elmbench.experiment.summary import build_manifest, build_scores, describe_methods
from elmbench.experiment.workers.cluster import run_on_cluster
from elmbench.experiment.workers.local import run_locally
from elmbench.files import file_name
from elmbench.methods.own_metrics import resolve_metrics
from elmbench.methods.plugins import Plugin
from elmbench.methods.resolve import resolve_methods
from elmbench.migrations.files import keep_outdated_scores
from elmbench.notices import log
from elmbench.problems.files import Files
from elmbench.problems.kinds import problem_of
from elmbench.results.baselines import RUNS
from elmbench.results.manifest import FORMAT_VERSION
from elmbench.results.stored import NewerFormatError, StoredRun, read_manifest, stored_files
from elmbench.writing.writer import Writer

#: Called with the number of fits done and the number to do.
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Finished:
    """`run` is the whole folder; `scores` are the rows that this call asked for."""

    run: StoredRun
    scores: pd.DataFrame

    @property
    def why_nothing_was_fitted(self) -> str | None:
        """None if one of these fits has succeeded, now or before."""
        if (self.scores.status == "ok").any():
            return None
        return f"no fit succeeded: {self.scores.message.iloc[0]}"


class Runner:
    """Building one loads the data, and checks the config and the output paths. It writes nothing yet."""

    def __init__(self, config: ConfigLike, options: Options) -> None:
        configured, source, data_folder = configure(Config, config, options)
        if options.data is not None:
            configured = with_naive_rivals(configured)
        self._files = Files(data_folder, options.frames)
        self.config = self._files.with_inferred_tasks(configured)
        self.config.check_metrics()
        self._own_metrics = resolve_metrics(self.config, source)
        self._config_folder = source.folder
        self.options = options
        self.folder = Path(options.out or RUNS / file_name(self.config.name))
        self.records = Records(self.folder)
        imputer = options.imputer or self.config.imputer
        self.methods = resolve_methods(self.config.methods, self.config.tuning, self.config.tasks, source, imputer)
        if options.data is not None and options.methods is None:
            self._leave_out_unsuited()

        datasets = choose(
            "data set", options.datasets, [entry.name for entry in self.config.datasets], groups(), options.like
        )
        names = list(dict.fromkeys(name for method in self.methods for name in (method.config.name, method.name)))
        chosen = choose("method", options.methods, names, {})
        methods = [method.name for method in self.methods if method.name in chosen or method.config.name in chosen]
        own = {entry.name: entry.repeats or self.config.splits.repeats for entry in self.config.datasets}
        repeats = {name: options.repeats or own[name] for name in datasets}
        # Only repeats beyond the config's are noted, so that lowering its number takes effect.
        self._extra_repeats = {name: count if count > own[name] else 0 for name, count in repeats.items()}
        self._plan = self._plan_with_earlier(own, repeats, methods)
        splits = {fit.dataset: repeats.get(fit.dataset, 0) * fit.trial.folds for fit in self._plan}
        self.selected = [fit for fit in self._plan if fit.among(splits, methods)]
        self.config = with_metrics_for(self.config, {fit.trial for fit in self._plan})
        check_missing_values(self.selected, self.methods)
        self._stored = {fit.key: found for fit in self._plan if (found := self.records.read(fit.key))}
        #: What the summary shows. A fit that is to run again is not among these until it has.
        self._outcomes = dict(self._stored)
        plugins = {plugin for fit in self._plan for plugin in fit.plugins if isinstance(plugin, Plugin)}
        code = [path for plugin in plugins for path in plugin.paths]
        inputs = [*source.files, *self._files.paths(self.config.datasets), *code]
        self.writer = Writer("run", options.overwrite, inputs)
        # Beside the records, the scores and the manifest are the run's even if damaged, since it can repair them.
        self._summary_writer = replace(self.writer, is_own=lambda _: self.records.exist)
        self._check_folder()

    def _check_folder(self) -> None:
        for path in stored_files(self.folder):
            self._summary_writer.check(path)
        if self._keeps_predictions:
            self.writer.check_within(self.folder, map(prediction_file, self._plan))

    @property
    def _keeps_predictions(self) -> bool:
        """Once a folder has predictions, new fits keep theirs too, lest its files fall behind its scores."""
        return self.options.save_predictions or self.records.has_predictions

    def _leave_out_unsuited(self) -> None:
        """The config was written for other data, so a method that cannot do this file's task is no fault of it."""
        task = self.config.datasets[0].resolved_task
        if 0 < len(unsuited := [method for method in self.methods if not method.suits(task)]) < len(self.methods):
            log.warning("left out, as they do no %s: %s", task, ", ".join(method.name for method in unsuited))
            self.methods = [method for method in self.methods if method not in unsuited]

    @property
    def _is_self_contained(self) -> bool:
        """Whether the config names only built-in methods and the catalogue's data sets."""
        own_data = any(entry.path for entry in self.config.datasets)
        return not own_data and not any(fit.plugins for fit in self._plan)

    def _count(self, n_pending: int) -> str:
        stored = {fit.key for fit in self._succeeded(self.selected)}
        return f"{self.config.name}: {counted(n_pending, 'fit')} to run, {len(stored)} already stored"

    def pending(self) -> list[Fit]:
        """The selected fits that have no stored success, longest first."""
        done = set() if self.options.force else {key for key, found in self._stored.items() if found.status == "ok"}
        if self.options.save_predictions:
            done = {key for key in done if self.records.read_predictions(key) is not None}
        done -= {fit.key for fit in self.selected if fit.key in done and not self._has_all_columns(fit)}
        distinct = {fit.key: fit for fit in self.selected if fit.key not in done}
        return sorted(distinct.values(), key=lambda fit: -fit.cost)

    def _has_all_columns(self, fit: Fit) -> bool:
        return all(column in self._stored[fit.key].values for column in fit.trial.further_columns)

    def run(self, progress: Progress | None = None) -> Finished:
        with _own(self.folder):
            keep_outdated_scores(self.folder, FORMAT_VERSION)
            self.records.add_extra_repeats(self._draws, self._extra_repeats)
            if not self._is_self_contained:
                self.records.write_config_folder(self._config_folder)
            fits = self._set_aside_unavailable(self.pending())
            for fit in fits:
                self._outcomes.pop(fit.key, None)
            if fits:
                # From now on the folder says that it is unfinished, however this process ends.
                self._summary().write(self._summary_writer)
            try:
                self._fit(fits, progress or (lambda done, total: None))
            except (KeyboardInterrupt, BrokenPipeError):
                self._write_results()
                raise
            run = self._write_results()
            for notice in _notices(run):
                log.warning("%s", notice)
            return Finished(run, build_scores(self._results(self.selected), (fit.trial for fit in self.selected)))

    def _plan_with_earlier(self, own: dict[str, int], repeats: dict[str, int], methods: Sequence[str]) -> list[Fit]:
        """Plan the data sets of earlier runs in this folder too, so that a subset leaves their scores in place."""
        earlier = self._earlier_repeats()
        plan = []
        for entry in self.config.datasets:
            # A method that is not asked for need not suit the task.
            usable = [method for method in self.methods if method.name in methods or method.suits(entry.resolved_task)]
            most = max(own[entry.name], repeats.get(entry.name, 0), earlier.get(entry.name, 0))
            if entry.name not in repeats and entry.name not in earlier:
                continue
            try:
                scheme = problem_of(entry).scheme(self.config, entry, partial(self._files.load, entry))
                count = most if scheme.extends else repeats.get(entry.name, most)
                plan += plan_fits(plan_trials(self.config, entry, count, self._files, self._own_metrics), usable)
            except InputError as error:
                if entry.name in repeats:
                    raise
                log.warning("%s leaves the tables until it can be read again: %s", entry.name, error)
        return plan

    def _earlier_repeats(self) -> dict[str, int]:
        """How many repeats of each data set were asked for in this folder, under this seed and these splits."""
        try:
            if (seed := read_manifest(self.folder).config.seed) != self.config.seed:
                log.warning("%s showed seed %d, whose fits are kept but leave the tables; use --out", self.folder, seed)
        except NewerFormatError:
            raise
        except InputError:
            pass  # a first run, or a damaged summary that this run will write again from the records
        return self.records.read_extra_repeats(self._draws)

    @property
    def _draws(self) -> str:
        return digest_values(self.config.seed, self.config.splits.model_dump(exclude={"repeats"}, exclude_none=True))

    def _set_aside_unavailable(self, fits: list[Fit]) -> list[Fit]:
        """Mark the fits that need an extra which is not installed as skipped, and return the others."""
        obstacles = {method: method.unavailable() for method in {fit.recipe.method for fit in fits}}
        for obstacle in filter(None, obstacles.values()):
            log.warning("left out: %s", obstacle)
        for fit in fits:
            if reason := obstacles[fit.recipe.method]:
                self._outcomes[fit.key] = Outcome("skipped", message=reason)
        return [fit for fit in fits if not obstacles[fit.recipe.method]]

    def _fit(self, fits: list[Fit], progress: Progress) -> None:
        log.info("%s", self._count(len(fits)))
        if not fits:
            return
        progress(0, len(fits))
        keeps_predictions = self._keeps_predictions
        jobs = sharing_a_model(fits)
        with closing(self._start(list(jobs))) as results:
            ended = (
                (fit, own)
                for job, result in results
                for fit, own in zip(jobs[job], chain([result], result.others, repeat(result)), strict=False)
            )
            for done, (fit, (outcome, predictions, _)) in enumerate(ended, 1):
                earlier = self._stored.get(fit.key)
                # A failure is reported, but does not replace a stored success.
                if outcome.status == "ok" or not earlier or earlier.status != "ok":
                    self.records.write(fit.key, outcome, predictions if keeps_predictions else None)
                self._outcomes[fit.key] = outcome
                progress(done, len(fits))

    def _start(self, fits: list[Fit]) -> Generator[tuple[Fit, Result], None, None]:
        if self.options.scheduler:
            return run_on_cluster(fits, self.options.scheduler, self.options.timeout)
        return run_locally(fits, self.options.jobs or cpu_count(), self.options.timeout)

    def _results(self, fits: Sequence[Fit]) -> list[Ended]:
        return [Ended(fit.trial, fit.recipe.name, self._outcomes[fit.key]) for fit in fits if fit.key in self._outcomes]

    def _succeeded(self, fits: Sequence[Fit]) -> list[Fit]:
        return [fit for fit in fits if fit.key in self._outcomes and self._outcomes[fit.key].status == "ok"]

    def _summary(self) -> StoredRun:
        selected = set(self.selected)
        fits = [fit for fit in self._plan if fit in selected or fit.key in self._outcomes or fit.key in self._stored]
        results, trials = self._results(fits), [fit.trial for fit in fits]
        packages = dict.fromkeys(package for fit in fits for package in fit.recipe.method.packages)
        manifest = build_manifest(self.config, describe_methods(self.methods, fits), packages, trials, results)
        return StoredRun(self.folder, build_scores(results, trials), manifest)

    def _write_results(self) -> StoredRun:
        run = self._summary()
        run.write(self._summary_writer)
        write_predictions(self.folder, self._succeeded(self._plan), self.records, self.writer)
        return run


def _notices(run: StoredRun) -> Iterator[str]:
    for name, dataset in run.manifest.datasets.items():
        if dataset.has_leaking_copies:
            yield f"{name}: {dataset.test_copies:.0%} of the test rows have a duplicate in training"
        if (share := dataset.test_new_categories) and not dataset.block:
            yield f"{name}: {100 * share:.3g}% of the test rows have a new category, which their training rows lack"


@contextmanager
def _own(folder: Path) -> Iterator[None]:
    """Make the run folder, prove that it is writable, and keep a second run out of it."""
    lock = FileLock(folder / ".lock", timeout=0)
    try:
        (folder / "fits").mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder / "fits").close()
        lock.acquire()
    except Timeout:
        raise InputError(f"another run is using {folder}; wait for it, or choose another --out") from None
    except OSError as error:
        raise InputError(f"cannot write to the folder {folder}: {error.strerror}") from error
    try:
        yield
    finally:
        lock.release()
