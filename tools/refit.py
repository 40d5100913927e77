"""Fit some methods of a shipped baseline again, and keep the rows of the others.

    refit.py BASELINE METHOD,METHOD,...

The times are published, so run it on an otherwise idle machine.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from elmbench.config.options import Options
from elmbench.experiment.runner import Runner
from elmbench.files import shipped
from elmbench.results.scores import KEY
from elmbench.results.sharing import without_data
from elmbench.results.stored import StoredRun, read_run
from elmbench.writing.writer import Writer


def with_rows_of(new: StoredRun, old: StoredRun, order: list[str]) -> StoredRun:
    """`old` with the methods of `new` in place of its own. `order` names the config's methods."""
    if set(new.scores.status) != {"ok"}:
        sys.exit(f"a fit did not succeed: {new.scores.message.max()}")
    for name, dataset in new.manifest.datasets.items():
        stored = old.manifest.datasets.get(name)
        if not stored or any(
            getattr(dataset, key) != getattr(stored, key) for key in ("digest", "splits", "corruptions")
        ):
            sys.exit(f"the data, splits or corruptions of {name} have changed, so run the whole baseline again")
    kept = old.scores[old.scores.method.isin(order) & ~old.scores.method.isin(new.scores.method)]
    scores = pd.concat([kept, new.scores]).sort_values(KEY, ignore_index=True)
    methods, machines = old.manifest.methods | new.manifest.methods, old.manifest.machines | new.manifest.machines
    paths = {
        name: old.manifest.loo_paths.get(name, {}) | new.manifest.loo_paths.get(name, {})
        for name in old.manifest.datasets
    }
    changes = {
        "n_scores": len(scores),
        "n_planned": len(scores),
        "packages": old.manifest.packages | new.manifest.packages,
        "machines": {key: machine for key, machine in machines.items() if key in set(scores.machine)},
        "methods": {name: methods[name] for name in order},
        "loo_paths": {name: curves for name, curves in paths.items() if curves},
    }
    return StoredRun(old.folder, scores, new.manifest.model_copy(update=changes))


def main(baseline: str, methods: str) -> None:
    with TemporaryDirectory() as folder:
        runner = Runner(shipped("configs", f"{baseline}.yaml"), Options(out=Path(folder), methods=methods))
        new = runner.run().run
    old = read_run(shipped("results", "baselines", baseline))
    merged = with_rows_of(new, old, [method.name for method in runner.methods])
    without_data(merged).write(Writer("baseline save", is_own=lambda _: True))


if __name__ == "__main__":
    main(*sys.argv[1:])
