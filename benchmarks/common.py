"""What the benchmarks share: the paper's data, a stopwatch, and tables for the terminal and the docs."""

import subprocess
import sys
from pathlib import Path
from time import perf_counter

import numpy as np

from elmbench.cli.output import show
from elmbench.config.datasets import DatasetConfig
from elmbench.config.loader import load_config
from elmbench.experiment.plan import plan_trials
from elmbench.report.formats.text import to_markdown
from elmbench.report.table import Cell, Table, number
from elmbench.solvers.samples.scaling import Scaler
from elmbench.training.encoder import Encoder

ROOT = Path(__file__).resolve().parents[1]
TROP = load_config("trop")[0]
PAPER_SETS = [entry.name for entry in TROP.datasets]
LARGEST = ["abalone", "ailerons", "elevators", "computer", "bank"]
#: Errors on these differ by such factors that they would rule a mean.
EXTREME = {"naval", "tecator"}
#: The leaderboards' sets on which nothing was tried until the adaptive ELM's design was fixed.
UNTOUCHED = {"moneyball", "cps88_wages", "cars", "esol", "biomass", "breast_w", "hepatitis", "vote", "glass", "segment"}


def training_sets(name, repeats):
    """Standardised training inputs, targets and model seed of each split, as `elmbench run trop` draws them."""
    for trial in plan_trials(TROP, DatasetConfig(name=name), repeats):
        X, y = trial.split.dataset.X[trial.split.train], trial.split.dataset.y[trial.split.train]
        yield Scaler.fit(X).transform(X), (y - y.mean()) / y.std(), trial.seed


def encoded(split):
    """Training inputs and targets, then those of the test rows, with the inputs as a run prepares them."""
    X, y = split.dataset.X, split.dataset.y
    encoder = Encoder.of(split.dataset)
    return encoder.fit_transform(X[split.train]), y[split.train], encoder.transform(X[split.test]), y[split.test]


def are_new(split):
    """Which test rows have no copy among the training rows."""
    hashes = split.dataset.row_hashes
    return ~np.isin(hashes[split.test], hashes[split.train])


def generated(n, d=20):
    rng = np.random.RandomState(0)
    X = rng.standard_normal((n, d))
    return X, np.sin(X[:, 0]) + X[:, 1] * X[:, 2] + 0.3 * rng.standard_normal(n)


def extract_commit(commit, folder):
    """Put that commit's files into the folder. It needs a clone."""
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)


def race(contenders, rounds=7, patience=1.0, least=1):
    """Median seconds of each callable. They take turns, so that a drift in the machine's speed hits all alike.

    One that has used `patience` seconds sits out the later rounds, once it has run `least` times.
    """
    times = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            if sum(times[name]) < patience or len(times[name]) < least:
                start = perf_counter()
                contender()
                times[name].append(perf_counter() - start)
    return {name: float(np.median(seconds)) for name, seconds in times.items()}


def print_rows(title, header, rows, notes=()):
    cells = [[Cell(value) if isinstance(value, str) else as_cell(value) for value in row] for row in rows]
    show([table := Table("benchmark", title, header, cells, notes)])
    return table


def as_cell(value):
    return value if isinstance(value, Cell) else number(value)


def fixed(value, form=".3f"):
    """A figure in this format, such as ".1%"."""
    return Cell(format(value, form), value)


def publish(name, title, header, rows, notes=()):
    """Print the table. With --docs, also put it between `<!-- measured:NAME -->` and `<!-- /measured -->`."""
    table = print_rows(title, header, rows, notes)
    if "--docs" not in sys.argv:
        return
    start, end = f"<!-- measured:{name} -->\n", "<!-- /measured -->"
    [page] = [page for page in (ROOT / "docs").rglob("*.md") if start in page.read_text(encoding="utf-8")]
    before, rest = page.read_text(encoding="utf-8").split(start)
    page.write_text(f"{before}{start}{to_markdown(table)}\n{rest[rest.index(end) :]}", encoding="utf-8")


def run_sections(sections, run=lambda section: section()):
    """Those that the command line names, or else all."""
    by_name = {section.__name__: section for section in sections}
    for name in [word for word in sys.argv[1:] if word != "--docs"] or by_name:
        run(by_name[name])
