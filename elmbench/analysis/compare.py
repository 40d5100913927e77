"""A run against baselines, or its methods against each other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from elmbench.analysis.lineup import Lineup, line_up
from elmbench.analysis.measure import Measure, choose_measures, require_recorded
from elmbench.analysis.pairing import NO_TEST, WORSE, Overall, Pairing, across_datasets, pair_up
from elmbench.analysis.papers.classifiers import Placing, comparable_accuracies, placings
from elmbench.analysis.pool import Pool, pool
from elmbench.analysis.summary import on_chosen, on_shared_splits, same_table_notices
from elmbench.data.case import Case
from elmbench.data.input_scaling import IN_WORDS
from elmbench.errors import listed
from elmbench.results.metrics import METRICS, Metric
from elmbench.results.scores import CASE
from elmbench.results.stored import StoredRun, unfinished_notices

#: Tested when neither a flag nor a config names a metric, beside those that the main table shows.
ALWAYS_TESTED = ("mse", "log_loss", "accuracy")


@dataclass(frozen=True)
class Comparison:
    """`shown` holds the methods of the main table, in its order, on the cases where the run meets another method."""

    run: StoredRun
    baselines: Sequence[StoredRun]
    pool: Pool
    lineup: Lineup
    shown: StoredRun
    measures: list[Measure]
    metrics: list[Metric]
    pairings: list[Pairing]
    overall: list[Overall]

    @property
    def baseline_names(self) -> list[str]:
        return [baseline.folder_name for baseline in self.baselines]

    @cached_property
    def published(self) -> list[Placing]:
        """The variant first. Empty unless its accuracy is compared on splits that have published accuracies."""
        accuracies = comparable_accuracies(self.shown)
        return placings(accuracies) if METRICS["accuracy"] in self.metrics and self.lineup.variant in accuracies else []

    def regressions(self) -> list[str]:
        """Why a regression gate should trip."""
        name, title = self.pool.control_name, self.run.case_title
        reasons = [
            f"{p.method} is worse than {name(p.control)} on {title(p.case)} in {p.metric.title}"
            for p in self.pairings
            if p.verdict == WORSE
        ]
        reasons += [
            f"{o.method} is worse than {name(o.control)} across the data sets"
            for o in self.overall
            if o.verdict == WORSE
        ]
        failed = self.run.scores[self.run.scores.status.isin(["failed", "timeout"])].method.value_counts()
        reasons += [f"{count} of the fits of {method} failed or timed out" for method, count in failed.items()]
        if self.run.unfinished:
            reasons.append(self.run.unfinished_notice)
        if not self.pairings:
            reasons.append(self.why_empty())
        return reasons

    def why_empty(self) -> str:
        def held(run: StoredRun) -> str:
            done = replace(run, scores=run.scores[run.scores.status == "ok"]).cases
            return listed([run.case_title(case) for case in done]) or "none"

        for method in dict.fromkeys(method for pair in self.lineup.pairs for method in pair):
            fits = self.pool.merged.scores[self.pool.merged.scores.method == method]
            if not fits.empty and (fits.status != "ok").all():
                return f"nothing to compare: no fit of {method} succeeded ({fits.message.iloc[0]})"
        holdings = [f"The run has {held(self.run)}", *(f"{b.folder_name} has {held(b)}" for b in self.baselines)]
        return (
            "nothing to compare: no method and its control both have a successful fit on the same data, split, "
            f"mask and noise. {'; '.join(holdings)}"
        )

    @cached_property
    def warnings(self) -> list[str]:
        warnings = unfinished_notices(self.run, *self.baselines)
        warnings += same_table_notices(self.run) + self.scaling_notices + _about_machines(self.pool.merged)
        if self.pairings and (left_out := self._fits_left_out()):
            warnings.append(
                f"{left_out} of the run's {len(self.run.scores)} fits did not succeed, lack the metric "
                "or have no partner, and are left out"
            )
        untested = dict.fromkeys(p.case for p in self.pairings if p.verdict == NO_TEST)
        if tables := dict.fromkeys(case.dataset for case in untested if not case.horizon):
            warnings.append(f"the splits of {listed(list(tables))} allow no significance test")
        if horizons := [f"{case.dataset} {case.horizon} ahead" for case in untested if case.horizon]:
            warnings.append(
                f"there is no significance test for {listed(horizons)}: it needs a test period of about six times the "
                "horizon, and a metric of squared or absolute errors"
            )
        if any(p.test.p_value is None and p.verdict != NO_TEST for p in self.pairings):
            warnings.append("a single pair of splits allows no test, and counts as a tie")
        return warnings

    @property
    def scaling_notices(self) -> list[str]:
        titles: dict[str, list[str]] = {}
        for baseline in self.baselines:
            for name, ours in self.run.manifest.datasets.items():
                if (theirs := baseline.manifest.datasets.get(name, ours)).scaling != ours.scaling:
                    how = (
                        f"{IN_WORDS[ours.scaling]} in the run, but {IN_WORDS[theirs.scaling]} in {baseline.folder_name}"
                    )
                    titles.setdefault(how, []).append(ours.title)
        return [f"the inputs of {listed(names)} are {how}" for how, names in titles.items()]

    def _fits_left_out(self) -> int:
        """Of the run's methods that are compared, on the data sets that the metrics are about."""
        wanted = {method for pair in self.lineup.pairs for method in pair}
        tasks = {metric.task for metric in self.metrics}
        datasets = [name for name, dataset in self.run.manifest.datasets.items() if dataset.task in tasks]
        fits = self.run.scores[self.run.scores.method.isin(wanted) & self.run.scores.dataset.isin(datasets)]
        used: dict[tuple[Case, str], int] = {}
        own = set(self.pool.own)
        for pairing in self.pairings:
            for method in {pairing.method, pairing.control} & own:
                used[pairing.case, method] = max(used.get((pairing.case, method), 0), pairing.n_fits)
        return len(fits) - sum(used.values())


def compare(
    run: StoredRun,
    baselines: Sequence[StoredRun] = (),
    against: Sequence[str] = (),
    methods: Sequence[str] = (),
    metrics: Sequence[str] = (),
    datasets: Sequence[str] = (),
) -> Comparison:
    """The arguments are the command's flags. Raises `InputError` if the runs cannot be compared so."""
    run = on_chosen(run, datasets)
    pooled = pool(run, baselines)
    lineup = line_up(pooled, against, methods)
    shown = _shown(pooled, lineup)
    _require_in_each(run, baselines, [METRICS[name] for name in metrics if name in METRICS and not METRICS[name].needs])
    measures = choose_measures(pooled.merged, metrics) if metrics else choose_measures(shown)
    tested = [metric for measure in measures for metric in measure.metrics]
    if not metrics and not shown.asked_metrics:
        tested = list(dict.fromkeys([*(METRICS[name] for name in ALWAYS_TESTED), *tested]))
    pairings = []
    for metric in tested:
        # Several controls are met on the main table's splits. A single one is met wherever the two overlap.
        source = pooled.merged if lineup.has_one_control_each else on_same_splits(pooled.merged, lineup, metric)
        pairings += pair_up(source, lineup.pairs, metric)
    overall = across_datasets(run, pairings)
    return Comparison(run, baselines, pooled, lineup, shown, measures, tested, pairings, overall)


def on_same_splits(run: StoredRun, lineup: Lineup, metric: Metric) -> StoredRun:
    """The lineup's methods, each case cut down to the splits on which all of them have this metric."""
    methods = {*lineup.shown, *(method for pair in lineup.pairs for method in pair)}
    return replace(run, scores=on_shared_splits(run.scores[run.scores.method.isin(methods)], metric.name))


def _shown(pooled: Pool, lineup: Lineup) -> StoredRun:
    merged = pooled.merged
    scores = merged.scores[merged.scores.method.isin(lineup.shown)]
    if pooled.stored_names:
        met = merged.scores[merged.scores.method.isin(pooled.stored_names)]
        scores = scores.merge(met[CASE].drop_duplicates())
    methods = {name: merged.manifest.methods[name] for name in lineup.shown}
    present = set(scores.dataset.unique())
    datasets = {name: dataset for name, dataset in merged.manifest.datasets.items() if name in present}
    return StoredRun(
        merged.folder, scores, merged.manifest.model_copy(update={"methods": methods, "datasets": datasets})
    )


def _require_in_each(run: StoredRun, baselines: Sequence[StoredRun], metrics: list[Metric]) -> None:
    """For metrics that every method has. One that needs probabilities leaves a cell empty instead."""
    for baseline in (run, *baselines):
        shared = run.manifest.datasets.keys() & baseline.manifest.datasets.keys()
        tasks = {run.manifest.datasets[name].task for name in shared}
        for metric in metrics:
            if metric.task in tasks:
                require_recorded(baseline, metric)


def _about_machines(merged: StoredRun) -> list[str]:
    if merged.timed_by_user:
        return [f"the times of {listed(merged.timed_by_user)} are the user's own, so time ratios are rough"]
    machines = list(merged.manifest.machines.values())
    differences = []
    for key in dict.fromkeys(key for machine in machines for key in machine):
        values = (machine.get(key) for machine in machines)
        if len(found := dict.fromkeys(map(str, values))) > 1:
            differences.append("other linear algebra libraries" if key == "blas" else f"{key}: {' and '.join(found)}")
    if not differences:
        return []
    return [f"the times come from different machines ({'; '.join(differences)}), so time ratios are rough"]
