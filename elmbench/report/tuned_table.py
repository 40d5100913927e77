"""What `tune` chose."""

import json
from collections import Counter

from elmbench.data.digest import to_text
from elmbench.report.table import Cell, Table
from elmbench.results.scores import case_column
from elmbench.results.stored import StoredRun


def tuned_table(run: StoredRun) -> Table:
    """A row for each tuned method, parameter and case. It has none unless the run tunes."""
    fits = run.scores[(run.scores.status == "ok") & (run.scores.tuned != "")]
    counts: dict[tuple[str, str], dict[object, Counter[str]]] = {}
    for case, method, tuned in zip(case_column(fits), fits.method, fits.tuned, strict=True):
        for parameter, value in json.loads(tuned).items():
            counts.setdefault((method, parameter), {}).setdefault(case, Counter())[to_text(value)] += 1
    titles, cases = run.titles, run.cases
    rows = [
        [
            Cell(titles[method]),
            Cell(parameter),
            Cell(run.case_title(case)),
            Cell(", ".join(f"{value} ({n})" for value, n in counts[method, parameter][case].most_common())),
        ]
        for method, parameter in sorted(counts, key=lambda key: list(titles).index(key[0]))
        for case in cases
        if case in counts[method, parameter]
    ]
    notes = ["In brackets, the number of splits. Each chose by cross-validation within its training rows."]
    return Table("tuned", "What tuning chose", ["Method", "Parameter", "Data set", "Chosen"], rows, notes, stubs=4)
