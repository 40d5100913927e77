"""The papers' claims, judged from a run's scores. The claims are data in `results/published/`."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from elmbench.analysis.compare import pair_up
from elmbench.analysis.published import about, paper_cases, printed
from elmbench.analysis.summary import Case, cases, summarise
from elmbench.experiment.schema import Section
from elmbench.experiment.stored import StoredRun

HOLDS, FAILS, UNDECIDED = "holds", "does not hold", "cannot be judged from this run"

#: Fewer splits than this would let a test pass for want of power.
MIN_SPLITS = {"ratio": 2, "printed": 2, "test": 5}

_STATISTICS = {"mean": "mean", "std": "standard deviation of"}
_COLUMNS = {"mse": "MSE", "fit_seconds": "fit time", "n_neurons": "neuron count"}


class Claim(Section):
    """A number for each of the paper's cases (`measure`), and where it must lie (`over`, `at_least`, `at_most`)."""

    says: str
    method: str
    against: str = ""
    measure: Literal["ratio", "printed", "test"] = "ratio"
    column: str = "mse"
    statistic: Literal["mean", "std"] = "mean"
    datasets: list[str] | None = None
    over: Literal["every", "most", "mean"] = "every"
    at_least: float | None = None
    at_most: float | None = None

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
    measured = {case: found for case, found in _measure(run, paper, claim).items() if case in needed}
    against = {case: value for case, (value, fine) in measured.items() if not fine}
    values = [value for value, _ in measured.values()]

    if len(measured) < len(needed) and not (against and claim.over == "every"):
        methods = " and ".join(filter(None, [claim.method, claim.against]))
        evidence = f"{len(measured)} of the cases have {MIN_SPLITS[claim.measure]} or more splits of {methods}"
        return Judgement(claim, claim.rule(len(needed)), UNDECIDED, evidence)
    if claim.over == "mean":
        holds, evidence = claim.allows(float(np.mean(values))), f"mean ratio {np.mean(values):.2f}; "
    else:
        holds = not against if claim.over == "every" else 2 * len(against) < len(measured)
        evidence = f"met in {len(measured) - len(against)} of {len(measured)}; "
    evidence += f"ratios from {min(values):.3g} to {max(values):.3g}"
    if against and claim.over != "mean":
        evidence += "; not on " + ", ".join(
            f"{case.title(run, False)} ({value:.3g})" for case, value in against.items()
        )
    return Judgement(claim, claim.rule(len(needed)), HOLDS if holds else FAILS, evidence)


def _measure(run: StoredRun, paper: str, claim: Claim) -> dict[Case, tuple[float, bool]]:
    """Each case's ratio, and whether it supports the claim."""
    least = MIN_SPLITS[claim.measure]
    if claim.measure == "test":
        pairings = pair_up(run, run, {claim.method: claim.against}, claim.column)
        return {p.case: (p.test.ratio, p.test.verdict != "worse") for p in pairings if p.n_pairs >= least}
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
        for case in cases(run)
        if (case, claim.method) in ours and theirs.get(case)
    }
    return {case: (ratio, claim.allows(ratio)) for case, ratio in ratios.items()}
