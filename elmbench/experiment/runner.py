"""Carry out a config's plan in a run folder, fitting only what the folder does not hold."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile

import pandas as pd
from filelock import FileLock, Timeout
from joblib import cpu_count

from elmbench.config.flags import configure
from elmbench.config.loader import ConfigLike
from elmbench.config.options import Options
from elmbench.data.catalogue import groups
from elmbench.data.digest import digest_values
from elmbench.data.schemes import SCHEMES, folds_of
from elmbench.errors import InputError, counted
from elmbench.experiment.loading import Files
from elmbench.experiment.outcome import Outcome, Result
from elmbench.experiment.plan import Fit, check_holes, choose, plan_dataset, with_metrics_for
from elmbench.experiment.predictions import prediction_file, write_predictions
from elmbench.experiment.records import Records
from elmbench.experiment.summary import build_manifest, build_scores
from elmbench.experiment.workers.cluster import run_on_cluster
from elmbench.experiment.workers.local import run_locally
from elmbench.files import file_name
from elmbench.methods.own_metrics import resolve_metrics
from elmbench.methods.plugins import Plugin
from elmbench.methods.resolve import resolve_methods
from elmbench.notices import log
from elmbench.results.baselines import RUNS
from elmbench.results.stored import NewerFormatError, StoredRun, read_manifest, stored_files
from elmbench.results.tally import tally_kind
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
        configured, source, data_folder = configure(config, options)
        self._files = Files(data_folder, options.frames)
        self.config = self._files.with_inferred_tasks(configured)
        self.config.check_metrics()
        self._own_metrics = resolve_metrics(self.config, source)
        self._config_folder = source.folder
        self.options = options
        self.folder = Path(options.out or RUNS / file_name(self.config.name))
        self.records = Records(self.folder)
        self.methods = resolve_methods(self.config, source, options.imputer)
        if options.data is not None and options.methods is None:
            self._leave_out_unsuited()

        datasets = choose("data set", options.datasets, [entry.name for entry in self.config.datasets], groups())
        names = list(dict.fromkeys(name for method in self.methods for name in (method.config.name, method.name)))
        chosen = choose("method", options.methods, names, {})
        methods = [method.name for method in self.methods if method.name in chosen or method.config.name in chosen]
        own = {entry.name: entry.repeats or self.config.splits.repeats for entry in self.config.datasets}
        repeats = {name: options.repeats or own[name] for name in datasets}
        # Only repeats beyond the config's are noted, so that lowering its number takes effect.
        self._extra_repeats = {name: count if count > own[name] else 0 for name, count in repeats.items()}
        self._plan = self._plan_with_earlier(own, repeats, methods)
        loaded = {fit.dataset: fit.trial.split.dataset for fit in self._plan}
        splits = {
            entry.name: repeats[entry.name]
            * folds_of(self.config.scheme(entry), loaded[entry.name], self.config.splits.folds)
            for entry in self.config.datasets
            if entry.name in repeats and entry.name in loaded
        }
        self.selected = [fit for fit in self._plan if fit.among(splits, methods)]
        self.config = with_metrics_for(self.config, self._plan)
        check_holes(self.selected, self.methods)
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
    def is_self_contained(self) -> bool:
        """Whether the config names only built-in methods and the catalogue's data sets."""
        own_data = any(entry.path for entry in self.config.datasets)
        return not own_data and not any(fit.plugins for fit in self._plan)

    def notices_when_finished(self, finished: Finished) -> list[str]:
        """What the same run would say if it were started again."""
        skipped = finished.scores.message[finished.scores.status == "skipped"].unique()
        return [*(f"warning: left out: {reason}" for reason in skipped), self._tally(0)]

    def _tally(self, n_pending: int) -> str:
        stored = {fit.key for fit, outcome in self._results(self.selected) if outcome.status == "ok"}
        return f"{self.config.name}: {counted(n_pending, 'fit')} to run, {len(stored)} already stored"

    def pending(self) -> list[Fit]:
        """The selected fits that have no stored success, longest first."""
        done = set() if self.options.force else {key for key, found in self._stored.items() if found.status == "ok"}
        if self.options.save_predictions:
            done = {key for key in done if self.records.read_predictions(key) is not None}
        # An earlier release stored no tally, without which folds cannot be scored together.
        done -= {fit.key for fit in self.selected if fit.trial.round is not None and not self._has_tally(fit)}
        done -= {fit.key for fit in self.selected if fit.key in done and not self._has_own_metrics(fit)}
        distinct = {fit.key: fit for fit in self.selected if fit.key not in done}
        return sorted(distinct.values(), key=lambda fit: -fit.cost)

    def _has_tally(self, fit: Fit) -> bool:
        return fit.key in self._stored and tally_kind(fit.recipe.task)[0] in self._stored[fit.key].values

    def _has_own_metrics(self, fit: Fit) -> bool:
        return all(metric.key in self._stored[fit.key].values for metric in fit.own_metrics)

    def run(self, progress: Progress | None = None) -> Finished:
        with _own(self.folder):
            self.records.add_extra_repeats(self._draws, self._extra_repeats)
            if not self.is_self_contained:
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
            return Finished(run, build_scores(self._results(self.selected), self.selected))

    def _plan_with_earlier(self, own: dict[str, int], repeats: dict[str, int], methods: Sequence[str]) -> list[Fit]:
        """Plan the data sets of earlier runs in this folder too, so that a subset leaves their scores in place."""
        earlier = self._earlier_repeats()
        plan = []
        for entry in self.config.datasets:
            # A method that is not asked for need not suit the task.
            usable = [method for method in self.methods if method.name in methods or method.suits(entry.resolved_task)]
            most = max(own[entry.name], repeats.get(entry.name, 0), earlier.get(entry.name, 0))
            if entry.name in repeats:
                if not SCHEMES[self._files.scheme(self.config, entry)].extends:
                    most = repeats[entry.name]
                plan += plan_dataset(self.config, entry, usable, most, self._files, self._own_metrics)
            elif entry.name in earlier:
                try:
                    plan += plan_dataset(self.config, entry, usable, most, self._files, self._own_metrics)
                except InputError as error:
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
        log.info("%s", self._tally(len(fits)))
        if not fits:
            return
        progress(0, len(fits))
        keeps_predictions = self._keeps_predictions
        with closing(self._start(fits)) as results:
            for done, (fit, (outcome, predictions)) in enumerate(results, 1):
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

    def _results(self, fits: Sequence[Fit]) -> list[tuple[Fit, Outcome]]:
        return [(fit, self._outcomes[fit.key]) for fit in fits if fit.key in self._outcomes]

    def _summary(self) -> StoredRun:
        selected = set(self.selected)
        fits = [fit for fit in self._plan if fit in selected or fit.key in self._outcomes or fit.key in self._stored]
        results = self._results(fits)
        return StoredRun(
            self.folder, build_scores(results, fits), build_manifest(self.config, self.methods, fits, results)
        )

    def _write_results(self) -> StoredRun:
        run = self._summary()
        run.write(self._summary_writer)
        succeeded = [fit for fit, outcome in self._results(self._plan) if outcome.status == "ok"]
        write_predictions(self.folder, succeeded, self.records, self.writer)
        return run


def _notices(run: StoredRun) -> Iterator[str]:
    for name, dataset in run.manifest.datasets.items():
        if dataset.has_leaking_copies:
            yield f"{name}: {dataset.test_copies:.0%} of the test rows have a duplicate in training"
        if share := dataset.test_new_categories:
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
