"""Notes on the settings by which one of the papers' methods differs from its paper."""

from typing import Any

from elmbench.errors import listed
from elmbench.results.stored import StoredRun

_PLAIN = ("elmbench:ELM", "elmbench:MultiELM")
_OF_THE_PAPERS = (*_PLAIN, "elmbench:OPELM", "elmbench:TROPELM")


def departure_notes(run: StoredRun) -> list[str]:
    """Whether each plain ELM is Huang's, and which methods guard against far rows or merge duplicates."""
    methods: dict[str, dict[str, None]] = {}
    for name, title in run.titles.items():
        method = run.manifest.methods[name]
        for ran in method.tasks.values():
            if ran.estimator.startswith(_OF_THE_PAPERS):
                for note in _notes(ran.estimator, ran.params, "alpha" in method.setup.get("tune", {})):
                    methods.setdefault(note, {})[title] = None
    return [f"{note}: {listed(list(titles))}." for note, titles in methods.items()]


def _notes(estimator: str, params: dict[str, Any], tunes_penalty: bool) -> list[str]:
    notes = []
    if estimator.startswith(_PLAIN):
        notes.append(_solution(estimator, params, tunes_penalty))
    guards = {
        "far inputs held back (clip)": params.get("clip"),
        "duplicates merged (copies)": params.get("copies") == "merge",
    }
    if used := [guard for guard, is_on in guards.items() if is_on]:
        notes.append(f"Unlike the papers, with {' and '.join(used)}")
    return notes


def _solution(estimator: str, params: dict[str, Any], tunes_penalty: bool) -> str:
    alpha = params.get("alpha", 0)
    if alpha is None and params.get("n_neurons") == "auto" and "MultiELM" not in estimator:
        alpha = 0
    if alpha == 0 and not tunes_penalty:
        return "Huang's solution, without a penalty"
    if alpha in (None, "auto"):
        return "With a ridge penalty chosen by leave-one-out error, unlike Huang's solution"
    return "With a ridge penalty, unlike Huang's solution"
