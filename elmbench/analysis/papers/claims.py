"""A paper's claim as data: a number for each of its cases, and where that must lie. See `results/published/`."""

from typing import Literal

from elmbench.analysis.papers.published import about, paper_cases
from elmbench.config.fields import Section
from elmbench.data.case import Case
from elmbench.data.corruptions.kinds import NOISE, NONE, CorruptionLevel

_STATISTICS = {"mean": "mean", "std": "standard deviation of"}
_COLUMNS = {
    "mse": "MSE",
    "fit_seconds": "fit time",
    "n_neurons": "neuron count",
    "mse_standardized": "standardised MSE",
}


class Claim(Section):
    """docs/reference/audit.md explains the keys."""

    says: str
    method: str
    against: str = ""
    measure: Literal["ratio", "printed", "within", "equal", "growth", "beats", "rise"] = "ratio"
    column: str = "mse"
    statistic: Literal["mean", "std"] = "mean"
    datasets: list[str] | None = None
    missing_mechanism: str = "mcar"
    noise_kind: str = NONE
    noise_level: float = 0.0
    over: Literal["every", "most", "mean"] = "every"
    enough: int | None = None
    at_least: float | None = None
    at_most: float | None = None
    reason: str = ""
    #: The shipped config that judges it, if that is not the paper's own experiment.
    config: str = ""
    #: Where the paper's data can be read in several ways, the one that this claim is about.
    reading: str = ""

    @property
    def methods(self) -> list[str]:
        return [name for name in (self.method, self.against) if name]

    @property
    def noise(self) -> CorruptionLevel:
        return CorruptionLevel(self.noise_kind, float(self.noise_level))

    @property
    def is_tested(self) -> bool:
        """Whether a case counts only if the corrected t-test finds the method better."""
        return self.measure in ("beats", "growth")

    def cases(self, paper: str) -> list[Case]:
        named = [case for case in paper_cases(paper) if self.datasets is None or case.dataset in self.datasets]
        masked = [
            case._replace(missing_mechanism=self.missing_mechanism) if case.missing_rate else case for case in named
        ]
        return [case.along(NOISE, self.noise) for case in masked]

    def allows(self, value: float) -> bool:
        return (self.at_least is None or value >= self.at_least) and (self.at_most is None or value <= self.at_most)

    def required(self, n_cases: int) -> int:
        """How many cases must be met."""
        return self.enough or (n_cases // 2 + 1 if self.over == "most" else n_cases)

    def rule(self, n_cases: int) -> str:
        if self.over == "mean":
            scope = f"on average over {n_cases} cases"
        elif self.required(n_cases) == n_cases:
            scope = f"in each of {n_cases} cases"
        else:
            scope = f"in {self.required(n_cases)} or more of {n_cases} cases"
        return f"{self._condition()} {scope}"

    def _condition(self) -> str:
        column, limits = _COLUMNS[self.column], (("at least", self.at_least), ("at most", self.at_most))
        bounds = " and ".join(f"{word} {bound:g}" for word, bound in limits if bound is not None)
        if self.measure == "within":
            return f"the printed {column} lies within the range of {self.method}'s experiments"
        if self.measure == "equal":
            return f"the share of splits with {self.method}'s {column} equal to {self.against}'s is {bounds}"
        if self.measure == "rise":
            rise = "the factor by which the leave-one-out error rises after its minimum"
            return f"{rise}, {self.method}'s over {self.against}'s, is {bounds}"
        if self.measure == "growth":
            column += f" growth from {100 * self.noise_level:g}% {self.noise.definition.title}"
        if self.is_tested:
            return f"the corrected t-test finds {self.method}'s {column} below {self.against}'s"
        other = "the printed one" if self.measure == "printed" else f"{self.against}'s"
        return f"{self.method}'s {_STATISTICS[self.statistic]} {column} over {other} is {bounds}"


def claims_of(paper: str) -> list[Claim]:
    """Each once for every reading of the paper's data."""
    readings = [{"reading": name, "datasets": datasets} for name, datasets in about(paper).get("readings", {}).items()]
    return [Claim(**claim, **reading) for claim in about(paper)["claims"] for reading in readings or [{}]]
