"""The papers' claims, judged from a run's scores. The claims are data in `results/published/`."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

import numpy as np

from elmbench.analysis.measure import Measure
from elmbench.analysis.pairing import WORSE, pair_up
from elmbench.analysis.published import about, on_papers_data, paper_cases, printed
from elmbench.analysis.robustness import noise_costs
from elmbench.analysis.significance import as_shown
from elmbench.analysis.summary import by_repeat, summarise
from elmbench.config.loader import load_config
from elmbench.config.schema import MethodConfig, Section
from elmbench.data.case import Case
from elmbench.data.corruptions import NOISE, NONE, Dose
from elmbench.files import shipped
from elmbench.results.manifest import MethodRecord
from elmbench.results.metrics import METRICS
from elmbench.results.scores import CASE
from elmbench.results.stored import StoredRun

HOLDS, FAILS, UNDECIDED = "holds", "does not hold", "cannot be judged from this run"

#: Fewer splits than this would let a test pass for want of power.
MIN_SPLITS = {"ratio": 2, "printed": 2, "equal": 2, "growth": 2, "test": 5}

_STATISTICS = {"mean": "mean", "std": "standard deviation of"}
_COLUMNS = {"mse": "MSE", "fit_seconds": "fit time", "n_neurons": "neuron count"}


class Claim(Section):
    """A number for each of the paper's cases (`measure`), and where it must lie (`over`, `at_least`, `at_most`)."""

    says: str
    method: str
    against: str = ""
    measure: Literal["ratio", "printed", "equal", "growth", "test"] = "ratio"
    column: str = "mse"
    statistic: Literal["mean", "std"] = "mean"
    datasets: list[str] | None = None
    noise_kind: str = NONE
    noise_level: float = 0.0
    over: Literal["every", "most", "mean"] = "every"
    at_least: float | None = None
    at_most: float | None = None

    @property
    def noise(self) -> Dose:
        return Dose(self.noise_kind, float(self.noise_level))

    def allows(self, value: float) -> bool:
        return (self.at_least is None or value >= self.at_least) and (self.at_most is None or value <= self.at_most)

    def rule(self, n_cases: int) -> str:
        if self.measure == "test":
            return f"the corrected t-test finds {self.method} worse than {self.against} in none of {n_cases} cases"
        bounds = [
            f"{word} {bound:g}"
            for word, bound in (("at least", self.at_least), ("at most", self.at_most))
            if bound is not None
        ]
        scope = {"every": "in each of", "most": "in more than half of", "mean": "on average over"}[self.over]
        other = "the printed one" if self.measure == "printed" else f"{self.against}'s"
        quantity = f"{_STATISTICS[self.statistic]} {_COLUMNS[self.column]}"
        if self.measure == "growth":
            noise = f"{100 * self.noise_level:g}% {self.noise.corruption.title}"
            quantity = f"{_COLUMNS[self.column]} growth from {noise}"
        if self.measure == "equal":
            share = f"the share of splits with {self.method}'s {_COLUMNS[self.column]} equal to {other}"
            return f"{share} is {' and '.join(bounds)} {scope} {n_cases} cases"
        return f"{self.method}'s {quantity} over {other} is {' and '.join(bounds)} {scope} {n_cases} cases"


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    rule: str
    verdict: str
    evidence: str


def judge_paper(run: StoredRun, paper: str) -> list[Judgement]:
    return [judge(run, paper, Claim(**claim)) for claim in about(paper)["claims"]]


def judge(run: StoredRun, paper: str, claim: Claim) -> Judgement:
    """One counter-example refutes a claim about every case; any other verdict needs all its cases."""
    needed = [case for case in paper_cases(paper) if claim.datasets is None or case.dataset in claim.datasets]
    needed = [case.along(NOISE, claim.noise) for case in needed]
    rule = claim.rule(len(needed))
    involved = {
        name: run.manifest.methods[name] for name in (claim.method, claim.against) if name in run.manifest.methods
    }
    if foreign := [name for name, method in involved.items() if not _is_ours(method)]:
        return Judgement(claim, rule, UNDECIDED, f"its {foreign[0]} is not elmbench's estimator")
    if abs(run.manifest.config.splits.get("train_fraction", 0) - 2 / 3) > 0.01:
        return Judgement(claim, rule, UNDECIDED, "it does not train on two thirds of the rows")
    run = _on_shared_splits(on_papers_data(run), list(involved))
    measured = {case: found for case, found in _measure(run, paper, claim).items() if case in needed}
    against = {case: value for case, (value, fine) in measured.items() if not fine}
    values = [value for value, _ in measured.values()]

    if len(measured) < len(needed) and not (against and claim.over == "every"):
        methods = " and ".join(filter(None, [claim.method, claim.against]))
        evidence = f"only {len(measured)} of those cases have {MIN_SPLITS[claim.measure]} or more splits of {methods}"
        return Judgement(claim, rule, UNDECIDED, evidence)
    if claim.over == "mean":
        holds, evidence = claim.allows(float(np.mean(values))), f"mean ratio {np.mean(values):.2f}; "
    else:
        holds = not against if claim.over == "every" else 2 * len(against) < len(measured)
        evidence = f"met in {len(measured) - len(against)} of {len(measured)}; "
    evidence += f"{'shares' if claim.measure == 'equal' else 'ratios'} from {min(values):.3g} to {max(values):.3g}"
    if against and claim.over != "mean":
        evidence += "; not on " + ", ".join(
            f"{run.case_title(case.along(NOISE, Dose()), kinds=False)} ({value:.3g})" for case, value in against.items()
        )
    if (splits := run.scores.groupby([*CASE, "method"]).size().min()) < 10:
        evidence += f"; on as few as {splits} splits"
    evidence += "".join(
        f"; {name} is not set up as in the shipped config" for name in involved if _is_altered(run, paper, name)
    )
    return Judgement(claim, rule, HOLDS if holds else FAILS, evidence)


def _is_ours(method: MethodRecord) -> bool:
    return all(ran.estimator.startswith("elmbench:") for ran in method.tasks.values())


def _on_shared_splits(run: StoredRun, methods: list[str]) -> StoredRun:
    """Means over different splits cannot be compared."""
    scores = run.scores[(run.scores.status == "ok") & run.scores.method.isin(methods)]
    return replace(run, scores=scores[scores.groupby([*CASE, "repeat"]).method.transform("size") == len(methods)])


def _is_altered(run: StoredRun, paper: str, name: str) -> bool:
    def settings(entry: dict[str, Any]) -> dict[str, Any]:
        return {"method": name, **entry, "title": None}

    standard = [
        method.model_dump(exclude_defaults=True) for config in about(paper)["configs"] for method in _methods_of(config)
    ]
    ours, theirs = (
        [settings(entry) for entry in entries if entry["name"] == name]
        for entries in ([entry.model_dump() for entry in run.manifest.config.methods], standard)
    )
    return ours[:1] != theirs[:1]


@cache
def _methods_of(config: str) -> list[MethodConfig]:
    return load_config(shipped("configs", f"{config}.yaml"))[0].methods


def _measure(run: StoredRun, paper: str, claim: Claim) -> dict[Case, tuple[float, bool]]:
    """Each case's ratio, and whether it supports the claim."""
    least = MIN_SPLITS[claim.measure]
    if claim.measure == "test":
        pairings = pair_up(run, [(claim.method, claim.against)], METRICS[claim.column])
        return {p.case: (as_shown(p.test.mean, False), p.verdict != WORSE) for p in pairings if p.n_pairs >= least}
    if claim.measure == "growth":
        costs = noise_costs(run, Measure((METRICS[claim.column],)), least)
        growths = {
            case: as_shown(costs[case, claim.method] - costs[case, claim.against], False)
            for case in run.cases
            if (case, claim.method) in costs and (case, claim.against) in costs
        }
        return {case: (growth, claim.allows(growth)) for case, growth in growths.items()}
    if claim.measure == "equal":
        values = by_repeat(run.scores, claim.column)
        gaps = {
            case: (mine - values[case, claim.against]).dropna()
            for (case, method), mine in values.items()
            if method == claim.method and (case, claim.against) in values
        }
        shares = {case: float((gap == 0).mean()) for case, gap in gaps.items() if len(gap) >= least}
        return {case: (share, claim.allows(share)) for case, share in shares.items()}
    ours = {
        key: row[claim.statistic] for key, row in summarise(run.scores, claim.column).items() if row["count"] >= least
    }
    if claim.measure == "printed":
        theirs = {
            case: cell.value for (case, method), cell in printed(paper, claim.column).items() if method == claim.method
        }
    else:
        theirs = {case: value for (case, method), value in ours.items() if method == claim.against}
    ratios = {
        case: ours[case, claim.method] / theirs[case]
        for case in run.cases
        if (case, claim.method) in ours and theirs.get(case)
    }
    return {case: (ratio, claim.allows(ratio)) for case, ratio in ratios.items()}
