"""The commands and functions for tables, against release 0.3.0 or against the imports that they cannot avoid."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from common import race
from jobs import commands as jobs
from timing.release import now_and_released

import elmbench

RELEASE = "0.3.0"


def _against_release(what, target, job, *arguments, rounds=3):
    now, released = now_and_released(job, *arguments, rounds=rounds)
    return what, now, now / released, RELEASE, target


def reports():
    yield _against_release("Compare all pairs of keel-imbalanced", 0.2, jobs.compare_all, rounds=1)
    yield _against_release("The report after a small run", 0.5, jobs.report)


def one_row():
    cases = {"10 numbers": (10, 0, 0.2), "10 numbers and 3 categories": (10, 3, 0.2), "1,000 numbers": (1000, 0, 0.1)}
    times = now_and_released(jobs.predict_one_row, [case[:2] for case in cases.values()])
    for (columns, (*_, target)), now, released in zip(cases.items(), *times, strict=True):
        yield f"Predict a DataFrame of one row of {columns}", now, now / released, RELEASE, target


def explaining():
    for method, n_rows in (("trop-elm", 1000), ("adaptive-elm-light", 500), ("adaptive-elm", 300)):
        yield _against_release(f"Explain {method} with 300 columns", 0.2, jobs.explain, method, n_rows, rounds=1)


def predict_command():
    with TemporaryDirectory() as folder:
        rows, model, file = jobs.table(400, 8, 1), Path(folder, "model"), Path(folder, "new.csv")
        elmbench.fit(rows[:300], target="y").save(model)
        rows[300:].to_csv(file, index=False)
        calls = {
            "predict": partial(jobs.python, "-m", "elmbench", "predict", model, file),
            "imports": partial(jobs.python, "-c", "import pandas, sklearn"),
        }
        seconds = race(calls, least=5)
    ratio = seconds["predict"] / seconds["imports"]
    yield "elmbench predict on 100 rows", seconds["predict"], ratio, "importing pandas and scikit-learn", 1.15


def refusing():
    yield _against_release("Refuse a million classes", 0.2, jobs.refuse_classes, rounds=1)
