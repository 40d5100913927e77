"""A run against a baseline, split by split."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from elmbench.analysis.significance import ALPHA, PairedTest, corrected_t_test, holm, log_ratios, wilcoxon
from elmbench.analysis.summary import by_repeat, distinct_cases, geometric_mean, originals
from elmbench.data.case import Case
from elmbench.errors import InputError, listed, unknown
from elmbench.results.metrics import METRICS
from elmbench.results.scores import CASE
from elmbench.results.stored import StoredRun

DEFAULT_CONTROL = "trop-elm"
COMPARED = ("mse", "log_loss", "accuracy")


@dataclass(frozen=True)
class Pairing:
    """One method against its control in one case. `log_of_means` is ln(mean score / control's mean score)."""

    case: Case
    metric: str
    method: str
    control: str
    n_pairs: int
    test: PairedTest
    time_ratio: float
    log_of_means: float


@dataclass(frozen=True)
class Overall:
    """One method against its control in all cases. `p_value` is Wilcoxon's over data sets, adjusted by Holm."""

    method: str
    control: str
    metric: str
    wins: int
    ties: int
    losses: int
    n_datasets: int
    ratio: float
    time_ratio: float
    p_value: float | None
    verdict: str


@dataclass(frozen=True)
class Comparison:
    """`merged` holds both runs' scores on the splits that they share, for ranks and figures."""

    run: StoredRun
    baseline: StoredRun
    pairings: list[Pairing]
    overall: list[Overall]
    merged: StoredRun
    warnings: list[str]

    def regressions(self) -> list[str]:
        """Why a regression gate should trip."""
        failed = self.run.scores[self.run.scores.status.isin(["failed", "timeout"])]
        reasons = [
            f"{p.method} is worse than {p.control} on {self.run.case_title(p.case)} in {METRICS[p.metric].title}"
            for p in self.pairings
            if p.test.verdict == "worse"
        ]
        reasons += [
            f"{o.method} is worse than {o.control} across the data sets" for o in self.overall if o.verdict == "worse"
        ]
        reasons += [
            f"{count} fit(s) of {name} failed or timed out" for name, count in failed.method.value_counts().items()
        ]
        if self.run.unfinished:
            reasons.append(self.run.unfinished_notice)
        if not self.pairings:
            reasons.append(self.why_empty())
        return reasons

    def why_empty(self) -> str:
        def held(run: StoredRun) -> str:
            done = replace(run, scores=run.scores[run.scores.status == "ok"]).cases
            return listed([run.case_title(case) for case in done]) or "none"

        return (
            "nothing to compare: no method and its control both have a successful fit on the same data, split and "
            f"mask. The run has {held(self.run)}; the baseline has {held(self.baseline)}"
        )


def compare(run: StoredRun, baseline: StoredRun, against: str | None = None) -> Comparison:
    """Raises `InputError` if the two call different data, splits or masks by the same name."""
    _check_comparable(run, baseline)
    controls = {method: _control(method, baseline, against) for method in run.manifest.methods}
    if run.folder.resolve() == baseline.folder.resolve():
        # A method is tested against itself only where there is nothing else to do.
        controls = {method: control for method, control in controls.items() if method != control} or controls
    pairings = [pairing for metric in COMPARED for pairing in pair_up(run, baseline, controls, metric)]
    overall = _overall(run, pairings)
    return Comparison(run, baseline, pairings, overall, _merge(run, baseline), _warnings(run, baseline, pairings))


def _control(method: str, baseline: StoredRun, against: str | None) -> str:
    known = baseline.manifest.methods
    control = against or (method if method in known else DEFAULT_CONTROL)
    if control not in known:
        advice = "" if against else f"the baseline has no {method!r}, so name a control with --against: "
        raise InputError(advice + unknown("baseline method", control, known))
    return control


def _check_comparable(run: StoredRun, baseline: StoredRun) -> None:
    def refuse(what: str, name: str, setting: str = "") -> InputError:
        def drawn(stored: StoredRun) -> dict[str, Any]:
            return {**stored.manifest.config.splits, "seed": stored.manifest.config.seed}

        ours, theirs = drawn(run), drawn(baseline)
        keys = [key for key in setting.split() if ours.get(key) != theirs.get(key)]
        causes = "".join(f"; {key} is {ours.get(key)} in the run and {theirs.get(key)} in the baseline" for key in keys)
        return InputError(f"cannot compare: the {what} of {name} differ{causes}")

    for name, ours in run.manifest.datasets.items():
        if not (theirs := baseline.manifest.datasets.get(name)):
            continue
        if ours.digest != theirs.digest and ours.scheme == theirs.scheme:
            raise refuse("data", name)
        if any(theirs.splits.get(repeat, digest) != digest for repeat, digest in ours.splits.items()):
            raise refuse("splits", name, "source seed train_fraction")
        for dose, draws in ours.corruptions.items():
            others = theirs.corruptions.get(dose, {})
            if any(others.get(repeat, drawn).digest != drawn.digest for repeat, drawn in draws.items()):
                raise refuse(f"{dose} masks", name, "seed")


def pair_up(run: StoredRun, baseline: StoredRun, controls: dict[str, str], metric: str = "mse") -> list[Pairing]:
    """Each method of `run` against its control in `baseline`, wherever both succeeded."""
    ours, theirs = by_repeat(run.scores, metric), by_repeat(baseline.scores, metric)
    our_times, their_times = by_repeat(run.scores, "fit_seconds"), by_repeat(baseline.scores, "fit_seconds")
    pairings = []
    for method, control in controls.items():
        for case in run.cases:
            a, b = (case, method), (case, control)
            if a not in ours or b not in theirs or (repeats := ours[a].index.intersection(theirs[b].index)).empty:
                continue
            scores, others = ours[a][repeats], theirs[b][repeats]
            test = corrected_t_test(
                log_ratios(scores, others), run.manifest.datasets[case.dataset].test_over_train or 0.0
            )
            test = test._replace(higher_is_better=METRICS[metric].higher_is_better)
            time_ratio = float(np.exp(log_ratios(our_times[a][repeats].mean(), their_times[b][repeats].mean())))
            log_of_means = float(log_ratios(scores.mean(), others.mean()))
            pairings.append(Pairing(case, metric, method, control, len(repeats), test, time_ratio, log_of_means))
    return pairings


def count_pairs(pairings: list[Pairing]) -> int:
    return sum({(p.case, p.method): p.n_pairs for p in pairings}.values())


def _overall(run: StoredRun, pairings: list[Pairing]) -> list[Overall]:
    groups: dict[tuple[str, str], list[Pairing]] = {}
    for pairing in pairings:
        groups.setdefault((pairing.method, pairing.metric), []).append(pairing)
    logs = {}
    for key, group in groups.items():
        distinct = distinct_cases(run, (p.case for p in group))
        groups[key] = group = [p for p in group if p.case in distinct]
        # The cases of one data set are not independent, so they count as one.
        logs[key] = pd.Series([p.log_of_means for p in group], list(distinct.values())).groupby(level=0).mean()
    adjusted: dict[tuple[str, str], float] = {}
    for metric in COMPARED:
        raw = {key: p for key in groups if key[1] == metric and (p := wilcoxon(logs[key].to_numpy())) is not None}
        for key, p in zip(raw, holm(list(raw.values())), strict=True):
            # Holm's factor, and data sets with no difference, can put 0.05 out of reach even of a clean sweep.
            differing = np.count_nonzero(logs[key])
            if p < ALPHA or not differing or len(raw) * 2.0 ** (1 - differing) < ALPHA:
                adjusted[key] = p

    overall = []
    for key, group in groups.items():
        first, verdicts, p_value = group[0], [p.test.verdict for p in group], adjusted.get(key)
        # The direction is the test's own: that of the signed ranks, which one wild data set cannot turn.
        higher = (np.sign(logs[key]) * logs[key].abs().rank()).sum() > 0
        direction = "better" if higher == first.test.higher_is_better else "worse"
        verdict = "too few data sets" if p_value is None else "tie" if p_value >= ALPHA else direction
        wins, ties, losses = map(verdicts.count, ("better", "tie", "worse"))
        ratios = float(np.exp(logs[key].mean())), geometric_mean([p.time_ratio for p in group])
        overall.append(
            Overall(
                first.method, first.control, first.metric, wins, ties, losses, len(logs[key]), *ratios, p_value, verdict
            )
        )
    return overall


def _merge(run: StoredRun, baseline: StoredRun) -> StoredRun:
    trial = [*CASE, "repeat"]
    shared = run.scores[trial].drop_duplicates().merge(baseline.scores[trial].drop_duplicates())
    ours, theirs = run.scores.merge(shared), baseline.scores.merge(shared)
    methods, parts = dict(run.manifest.methods), [ours]
    for name, method in baseline.manifest.methods.items():
        rows = theirs[theirs.method == name]
        if name in methods and _same_scores(ours[ours.method == name], rows):
            continue
        suffix = " (baseline)" if name in methods else ""
        methods[name + suffix] = method.model_copy(update={"title": method.title + suffix})
        parts.append(rows.assign(method=name + suffix))
    return StoredRun(
        run.folder, pd.concat(parts, ignore_index=True), run.manifest.model_copy(update={"methods": methods})
    )


def _same_scores(ours: pd.DataFrame, theirs: pd.DataFrame) -> bool:
    columns = [*CASE, "repeat", *COMPARED]
    return bool(ours[columns].reset_index(drop=True).equals(theirs[columns].reset_index(drop=True)))


def _in_words(value: object) -> str:
    return " + ".join(value) if isinstance(value, list) else str(value)


def _warnings(run: StoredRun, baseline: StoredRun, pairings: list[Pairing]) -> list[str]:
    warnings = list(dict.fromkeys(stored.unfinished_notice for stored in (run, baseline) if stored.unfinished))
    copies: dict[str, list[str]] = {}
    for name, original in originals(run).items():
        copies.setdefault(original, []).append(name)
    warnings += [
        f"{listed(names)} hold the same table, so they count once across the data sets"
        for names in copies.values()
        if len(names) > 1
    ]
    machines = run.manifest.machines | baseline.manifest.machines
    if len(machines) > 1:
        keys = dict.fromkeys(key for machine in machines.values() for key in machine)
        values = {key: dict.fromkeys(_in_words(machine.get(key)) for machine in machines.values()) for key in keys}
        differences = "; ".join(f"{key}: {' and '.join(found)}" for key, found in values.items() if len(found) > 1)
        warnings.append(f"the times come from different machines ({differences}), so time ratios are rough")
    if pairings and (unpaired := len(run.scores) - count_pairs(pairings)):
        warnings.append(
            f"{unpaired} of the run's {len(run.scores)} fits did not succeed or have no partner, and are left out"
        )
    if any(p.n_pairs == 1 for p in pairings):
        warnings.append("a single pair of splits allows no test, and counts as a tie")
    return warnings
