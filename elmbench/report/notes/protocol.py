"""A stored run in a line or two."""

from elmbench.data.corruptions.kinds import CORRUPTIONS
from elmbench.errors import counted, listed
from elmbench.results.manifest import OWN_MACHINE
from elmbench.results.stored import StoredRun


def contents(run: StoredRun) -> str:
    sizes = {"data set": len(run.manifest.datasets), "method": len(run.manifest.methods), "fit": len(run.scores)}
    return ", ".join(counted(size, noun) for noun, size in sizes.items())


def protocol(run: StoredRun) -> str:
    """The seed, splits, masks and noise that another run must share to pair with it."""
    counts: dict[str, set[int]] = {}
    for dataset in run.manifest.datasets.values():
        counts.setdefault(dataset.protocol, set()).add(len(dataset.splits))
    parts = [f"seed {run.manifest.config.seed}"]
    parts += [f"{name} ({' or '.join(map(str, sorted(found)))})" for name, found in counts.items()]
    corruption_levels = {corruption for case in run.cases for corruption in case.corruption_levels}
    for kind, corruption in CORRUPTIONS.items():
        if levels := sorted(corruption.level for corruption in corruption_levels if corruption.kind == kind):
            parts.append(f"{corruption.title} {', '.join(f'{100 * level:g}' for level in levels)}%")
    return "; ".join(parts)


def tests_within(run: StoredRun) -> str:
    """The name of the test that compares two methods on one of its data sets."""
    names = {False: "corrected resampled t-test", True: "Diebold–Mariano test"}
    return " or ".join(dict.fromkeys(names[dataset.is_sequential] for dataset in run.manifest.datasets.values()))


def machine_notes(run: StoredRun) -> list[str]:
    """Names the methods whose times are not from the kind of machine that made most of the fits."""
    fits = run.scores[(run.scores.status == "ok") & ~run.scores.machine.isin(["", OWN_MACHINE])]
    others = set(fits.method[fits.machine != fits.machine.mode()[0]]) if len(fits) else set()
    groups = {
        "Timed on another kind of machine, in all or some fits": others,
        "Times are the user's own, measured outside elmbench": set(run.timed_by_user),
    }
    return [
        f"{words}: {listed([title for method, title in run.titles.items() if method in methods])}."
        for words, methods in groups.items()
        if methods
    ]
