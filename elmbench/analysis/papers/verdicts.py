"""The papers' claims, judged from a run's scores."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from elmbench.analysis.papers.claims import Claim, claims_of
from elmbench.analysis.papers.evidence import MIN_TESTED_SPLITS, Observed, observe
from elmbench.analysis.papers.published import about, on_papers_data
from elmbench.analysis.papers.spread import MIN_EXPERIMENTS, PAPER_SPLITS, Spread, extended
from elmbench.analysis.summary import geometric_mean
from elmbench.config.loader import load_config
from elmbench.config.methods import MethodConfig
from elmbench.data.case import Case
from elmbench.data.corruptions.kinds import NOISE, CorruptionLevel
from elmbench.files import shipped
from elmbench.results.scores import CASE
from elmbench.results.stored import StoredRun

REPRODUCED, PARTLY, NOT_REPRODUCED, UNDECIDED = "reproduced", "partly", "not reproduced", "cannot be judged"


@dataclass(frozen=True)
class Judgement:
    """`evidence` is one line, and `details` name the cases that fall short. `totals` is the count behind "partly"."""

    claim: Claim
    verdict: str
    evidence: str
    details: str = ""
    totals: str = ""
    has_range: bool = False

    def __str__(self) -> str:
        return f"{self.verdict} ({self.totals})" if self.verdict == PARTLY else self.verdict


def judge_paper(run: StoredRun, paper: str) -> list[Judgement]:
    return [judge(run, paper, claim) for claim in claims_of(paper)]


def judge(run: StoredRun, paper: str, claim: Claim) -> Judgement:
    if obstacle := _obstacle(run, claim):
        return Judgement(claim, UNDECIDED, obstacle)
    source = shared = _on_shared_splits(on_papers_data(run), claim.methods)
    if claim.column != "fit_seconds" and claim.measure != "rise":  # times and curves belong to the run itself
        source = extended(shared, paper, claim.methods)
    observed, n_cases = observe(source, paper, claim), len(claim.cases(paper))
    if len(observed) < n_cases:
        least = MIN_EXPERIMENTS * PAPER_SPLITS if claim.measure == "within" else 2
        splits = f"{MIN_TESTED_SPLITS if claim.is_tested else least} or more splits of {' and '.join(claim.methods)}"
        return Judgement(claim, UNDECIDED, f"only {len(observed)} of {n_cases} cases have {splits}")

    found = _on_average(claim, observed) if claim.over == "mean" else _case_by_case(run, claim, observed)
    splits = source.scores.groupby([*CASE, "method"]).size().min()
    caveats = [f"on as few as {splits} splits"] if splits < PAPER_SPLITS else []
    caveats += [
        f"{name} is not set up as in the shipped config" for name in claim.methods if _is_altered(run, paper, name)
    ]
    basis = f"{splits} splits of {'this run' if source is shared else f'the baseline {source.folder_name}'}"
    if claim.measure == "rise":
        basis = "the first split of this run"
    details = "; ".join(filter(None, [basis, found.details]))
    return replace(
        found,
        evidence="; ".join([found.evidence, *caveats]),
        details=details,
        has_range=_by_case(observed).shape[1] > 1,
    )


def _on_average(claim: Claim, observed: dict[Case, Observed]) -> Judgement:
    """The median experiment must meet the bound; if only others do, the claim holds partly."""
    means = _by_case(observed).mean(axis=0).tolist()
    spread, met = Spread.of(means), sum(map(claim.allows, means))
    verdict = REPRODUCED if claim.allows(spread.median) else PARTLY if met else NOT_REPRODUCED
    details = f"the claimed figure lies {'within' if 0 < met < len(means) else 'outside'} the range"
    return Judgement(
        claim, verdict, f"ratio {_figure(means)}", details if len(means) > 1 else "", f"{met} of {len(means)}"
    )


def _case_by_case(run: StoredRun, claim: Claim, observed: dict[Case, Observed]) -> Judgement:
    medians = {case: float(np.median(found.values)) for case, found in observed.items()}
    short = [case for case, found in observed.items() if not found.met]
    met, values = len(observed) - len(short), _by_case(observed)
    verdict = REPRODUCED if met >= claim.required(len(observed)) else PARTLY if met else NOT_REPRODUCED
    totals = f"{met} of {len(observed)}"
    if claim.measure == "within":
        evidence = f"{totals} in range; ratio {_figure([geometric_mean(experiment) for experiment in values.T])}"
    else:
        counts = [sum(map(claim.allows, experiment)) for experiment in values.T]
        evidence = f"{totals} ({min(counts)} to {max(counts)})" if len(counts) > 1 else totals
        kind = "shares" if claim.measure == "equal" else "ratios"
        ends = " to ".join(dict.fromkeys(_short(end(medians.values())) for end in (min, max)))
        evidence += f"; {kind if len(medians) > 1 else kind[:-1]} {ends}"
    named = (
        f"{run.case_title(case.along(NOISE, CorruptionLevel()), kinds=False)} ({medians[case]:.3g})" for case in short
    )
    return Judgement(claim, verdict, evidence, f"not on {', '.join(named)}" if short else "", totals)


def _by_case(observed: dict[Case, Observed]) -> Any:
    """Shape (cases, experiments), for as many experiments as every case has."""
    count = min(len(found.values) for found in observed.values())
    return np.array([found.values[:count] for found in observed.values()])


def _short(value: float) -> str:
    return f"{value:.2f}" if 0.1 <= value < 10 else f"{value:.0f}" if value >= 10 else f"{value:.2g}"


def _figure(by_experiment: list[float]) -> str:
    median, low, high = Spread.of(by_experiment)
    return f"{median:.2f} ({low:.2f} to {high:.2f})" if len(by_experiment) > 1 else f"{median:.2f}"


def _obstacle(run: StoredRun, claim: Claim) -> str | None:
    for name in claim.methods:
        if name not in run.titles:
            return f"it has no {name}"
        if not all(
            ran.estimator.startswith(("elmbench:", "elmbench.")) for ran in run.manifest.methods[name].tasks.values()
        ):
            return f"its {name} is not elmbench's estimator"
    if abs(run.manifest.config.splits.get("train_fraction", 0) - 2 / 3) > 0.01:
        return "it does not train on two thirds of the rows"
    return None


def _on_shared_splits(run: StoredRun, methods: list[str]) -> StoredRun:
    """Means over different splits cannot be compared."""
    scores = run.scores[(run.scores.status == "ok") & run.scores.method.isin(methods)]
    return replace(run, scores=scores[scores.groupby([*CASE, "repeat"]).method.transform("size") == len(methods)])


def _is_altered(run: StoredRun, paper: str, name: str) -> bool:
    """Arguments that the run's release did not yet have do not count."""
    used = {key: value for ran in run.manifest.methods[name].tasks.values() for key, value in ran.params.items()}
    shipped_methods = (method for config in about(paper)["configs"] for method in _methods_of(config))
    standard = next((it.model_dump(exclude_defaults=True) for it in shipped_methods if it.name == name), None)
    ours = next((entry.model_dump() for entry in run.manifest.config.methods if entry.name == name), None)
    if not standard or not ours:
        return standard != ours

    def settings(entry: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
        given = defaults | entry.get("params", {})
        params = {key: value for key, value in given.items() if key in used and key != "copies"}
        return {"method": name, **entry, "title": None, "params": params}

    # The shipped config spells out settings that a run may have had by default.
    return settings(ours, {key: used.get(key) for key in standard.get("params", {})}) != settings(standard, {})


@cache
def _methods_of(config: str) -> list[MethodConfig]:
    return load_config(shipped("configs", f"{config}.yaml"))[0].methods
