"""A run against a baseline, split by split."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from elmbench.analysis.significance import ALPHA, PairedTest, corrected_t_test, holm, log_ratios, wilcoxon
from elmbench.analysis.summary import Case, by_repeat, cases, geometric_mean
from elmbench.errors import InputError, unknown
from elmbench.experiment.scores import CASE
from elmbench.experiment.stored import StoredRun

DEFAULT_CONTROL = "trop-elm"
METRICS = {"mse": "MSE", "log_loss": "log loss", "accuracy": "accuracy"}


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
        return [
            *(
                f"{p.method} is worse than {p.control} on {p.case.title(self.run)} in {METRICS[p.metric]}"
                for p in self.pairings
                if p.test.verdict == "worse"
            ),
            *(
                f"{o.method} is worse than {o.control} across the data sets"
                for o in self.overall
                if o.verdict == "worse"
            ),
            *(
                f"{count} fit(s) of {method} failed or timed out"
                for method, count in failed.method.value_counts().items()
            ),
            *[f"the run is unfinished: {self.run.unfinished} fit(s) never ended"] * bool(self.run.unfinished),
            *([] if self.pairings else [self.why_empty()]),
        ]

    def why_empty(self) -> str:
        def held(run: StoredRun) -> str:
            done = cases(replace(run, scores=run.scores[run.scores.status == "ok"]))
            return ", ".join(case.title(run) for case in done[:12]) + ", ..." * (len(done) > 12) or "none"

        return (
            "nothing to compare: no method and its control both have a successful fit on the same data, split and "
            f"mask. The run has {held(self.run)}; the baseline has {held(self.baseline)}"
        )


def compare(run: StoredRun, baseline: StoredRun, against: str | None = None) -> Comparison:
    """Raises `InputError` if the two call different data, splits or masks by the same name."""
    _check_comparable(run, baseline)
    controls = {method: _control(method, baseline, against) for method in run.manifest["methods"]}
    pairings = [pairing for metric in METRICS for pairing in pair_up(run, baseline, controls, metric)]
    overall = _overall(pairings)
    return Comparison(run, baseline, pairings, overall, _merge(run, baseline), _warnings(run, baseline, pairings))


def _control(method: str, baseline: StoredRun, against: str | None) -> str:
    known = baseline.manifest["methods"]
    control = against or (method if method in known else DEFAULT_CONTROL)
    if control not in known:
        advice = "" if against else f"the baseline has no {method!r}, so name a control with --against: "
        raise InputError(advice + unknown("baseline method", control, known))
    return control


def _check_comparable(run: StoredRun, baseline: StoredRun) -> None:
    def refuse(what: str, name: str, setting: str = "") -> InputError:
        def drawn(stored: StoredRun) -> dict[str, Any]:
            return {**stored.manifest["config"]["splits"], "seed": stored.manifest["config"]["seed"]}

        ours, theirs = drawn(run), drawn(baseline)
        keys = [key for key in setting.split() if ours.get(key) != theirs.get(key)]
        causes = "".join(f"; {key} is {ours.get(key)} in the run and {theirs.get(key)} in the baseline" for key in keys)
        return InputError(f"cannot compare: the {what} of {name} differ{causes}")

    sources = {stored.manifest["config"]["splits"].get("source") for stored in (run, baseline)}
    for name, ours in run.manifest["datasets"].items():
        if theirs := baseline.manifest["datasets"].get(name):
            if ours["digest"] != theirs["digest"] and len(sources) == 1:
                raise refuse("data", name)
            if any(theirs["splits"].get(repeat, digest) != digest for repeat, digest in ours["splits"].items()):
                raise refuse("splits", name, "source seed train_fraction")
            for mask, repeats in ours["masks"].items():
                others = theirs["masks"].get(mask, {})
                if any(others.get(repeat, drawn)["digest"] != drawn["digest"] for repeat, drawn in repeats.items()):
                    raise refuse(f"{mask} masks", name, "seed")


def pair_up(run: StoredRun, baseline: StoredRun, controls: dict[str, str], metric: str = "mse") -> list[Pairing]:
    """Each method of `run` against its control in `baseline`, wherever both succeeded."""
    ours, theirs = by_repeat(run.scores, metric), by_repeat(baseline.scores, metric)
    our_times, their_times = by_repeat(run.scores, "fit_seconds"), by_repeat(baseline.scores, "fit_seconds")
    pairings = []
    for method, control in controls.items():
        for case in cases(run):
            a, b = (case, method), (case, control)
            if a not in ours or b not in theirs or (repeats := ours[a].index.intersection(theirs[b].index)).empty:
                continue
            scores, others, sizes = ours[a][repeats], theirs[b][repeats], run.manifest["datasets"][case.dataset]
            test = corrected_t_test(log_ratios(scores, others), sizes["n_test"] / sizes["n_train"])
            test = test._replace(higher_is_better=metric == "accuracy")
            time_ratio = float(np.exp(log_ratios(our_times[a][repeats].mean(), their_times[b][repeats].mean())))
            log_of_means = float(log_ratios(scores.mean(), others.mean()))
            pairings.append(Pairing(case, metric, method, control, len(repeats), test, time_ratio, log_of_means))
    return pairings


def count_pairs(pairings: list[Pairing]) -> int:
    return sum({(p.case, p.method): p.n_pairs for p in pairings}.values())


def _overall(pairings: list[Pairing]) -> list[Overall]:
    groups: dict[tuple[str, str], list[Pairing]] = {}
    for pairing in pairings:
        groups.setdefault((pairing.method, pairing.metric), []).append(pairing)
    # The cases of one data set are not independent, so they count as one.
    logs = {
        key: pd.Series([p.log_of_means for p in group], [p.case.dataset for p in group]).groupby(level=0).mean()
        for key, group in groups.items()
    }
    adjusted: dict[tuple[str, str], float] = {}
    for metric in METRICS:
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
    trial, methods = [*CASE, "repeat"], run.manifest["methods"]
    shared = run.scores[trial].drop_duplicates().merge(baseline.scores[trial].drop_duplicates())
    suffixes = {name: " (baseline)" * (name in methods) for name in baseline.manifest["methods"]}
    theirs = baseline.scores.assign(method=baseline.scores.method.map(lambda name: name + suffixes[name]))
    described = {
        name + suffixes[name]: m | {"title": m["title"] + suffixes[name]}
        for name, m in baseline.manifest["methods"].items()
    }
    scores = pd.concat([run.scores.merge(shared), theirs.merge(shared)], ignore_index=True)
    return StoredRun(run.folder, scores, run.manifest | {"methods": methods | described})


def _in_words(value: object) -> str:
    return " + ".join(value) if isinstance(value, list) else str(value)


def _warnings(run: StoredRun, baseline: StoredRun, pairings: list[Pairing]) -> list[str]:
    warnings = [
        f"{stored.folder} is unfinished: {stored.unfinished} fit(s) never ended"
        for stored in (run, baseline)
        if stored.unfinished
    ]
    machines = run.manifest["machines"] | baseline.manifest["machines"]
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
