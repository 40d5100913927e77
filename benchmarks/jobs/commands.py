"""What a user of tables waits for. Each job gives its seconds, and uses only what release 0.3.0 has too."""

import subprocess
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from timeit import repeat

import numpy as np
import pandas as pd

import elmbench
from elmbench.errors import InputError


def table(n_rows, n_numbers, n_categories=0):
    rng = np.random.RandomState(0)
    rows = pd.DataFrame(rng.standard_normal((n_rows, n_numbers))).add_prefix("x")
    categories = {f"c{i}": rng.choice(["red", "green", "blue"], n_rows) for i in range(n_categories)}
    return rows.assign(**categories, y=np.sin(rows.x0) + rows.x1 * rows.x2 + 0.3 * rng.standard_normal(n_rows))


def seconds_of(call, *arguments, **keywords):
    start = perf_counter()
    call(*arguments, **keywords)
    return perf_counter() - start


def python(*words):
    subprocess.run([sys.executable, *map(str, words)], check=True, capture_output=True)


def compare_all():
    return seconds_of(python, "-m", "elmbench", "compare", "baseline:keel-imbalanced", "--against", "all")


def predict_one_row(shapes):
    """For each pair of a number of numeric columns and one of columns of categories."""

    def seconds(rows):
        model, row = elmbench.fit(rows, target="y", method="elm"), rows.drop(columns="y")[:1]
        return np.median(repeat(lambda: model.predict(row), number=1, repeat=10 + 3000 // rows.shape[1]))

    return [seconds(table(200, *shape)) for shape in shapes]


def explain(method, n_rows):
    rows = table(500 + n_rows, 300)
    model = elmbench.fit(rows[:500], target="y", method=method)
    with warnings.catch_warnings(action="ignore"):  # a few rows lie outside the training range
        return seconds_of(elmbench.explain, model, rows[500:])


def report():
    """All that follows the fits of a first run on a table, with the import of Matplotlib."""
    table(300, 8, 1).to_csv("table.csv", index=False)
    python("-m", "elmbench", "run", "quick", "--data=table.csv", "--target=y", "--methods=elm,trop-elm", "--out=run")
    from elmbench.cli import main
    from elmbench.report import write  # noqa: F401  (a run has imported it before its fits)

    sys.argv = ["elmbench", "report", "run"]
    start = perf_counter()
    with suppress(SystemExit):
        main()
    return perf_counter() - start


def refuse_classes():
    path, n_rows = Path("table.csv"), 10**6
    path.write_text("x,y\n" + "".join(f"{row % 97},id{row}\n" for row in range(n_rows)))
    fit, start = elmbench.fit, perf_counter()
    with suppress(InputError):
        fit(path, target="y", task="classification")
    return perf_counter() - start
